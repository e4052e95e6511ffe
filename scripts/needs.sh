# Sourced by the other scripts: notes what is missing with `need`, and installs it with `install_missing`.

missing=()

has_program() { command -v "$1" >/dev/null; }
has_library() { PATH="$PATH:/sbin:/usr/sbin" ldconfig -p | grep "$1" >/dev/null; }
has_display() { [ "$(uname)" != Linux ] || [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; }
has_vulkan_driver() {
    [ -n "${VK_DRIVER_FILES:-}${VK_ICD_FILENAMES:-}" ] ||
        compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null || compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null
}

# need 'DEBIAN PACKAGES' CHECK...: the packages are missing if the check fails. Other systems come with a driver.
need() {
    [ "$(uname)" != Linux ] || "${@:2}" || read -ra missing <<<"${missing[*]:-} $1"
}

need_graphics() {
    need gcc has_program cc
    need libvulkan1 has_library libvulkan.so.1
    need mesa-vulkan-drivers has_vulkan_driver
}

need_x11() {
    need libxkbcommon-x11-0 has_library libxkbcommon-x11.so.0
    need libxcursor1 has_library libXcursor.so.1
    need libxi6 has_library libXi.so.6
    need libx11-xcb1 has_library libX11-xcb.so.1
}

install_missing() {
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! has_program apt-get; then
        echo "Install your system's counterparts of these Debian packages: ${missing[*]}" >&2
        exit 1
    fi
    if [ -t 0 ]; then
        read -rp "Install ${missing[*]} with apt-get? [Y/n] " answer
        [[ "$answer" =~ ^([Yy].*)?$ ]] || exit 1
    fi
    echo "Installing ${missing[*]}" >&2
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
    missing=()
}

# Cargo's target folder, as an absolute path.
target_folder() { mkdir -p "${CARGO_TARGET_DIR:-target}" && (cd "${CARGO_TARGET_DIR:-target}" && pwd); }

# Builds the command in the tests' profile, to share their build, and puts its path in $minamo.
build_minamo() {
    cargo build --locked --workspace --bins --tests
    minamo="$(target_folder)/debug/minamo"
}

# Mesa complains where this is unset, as in a container.
export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}"
