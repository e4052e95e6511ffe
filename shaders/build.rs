//! For the web, where every byte is fetched, copies the shaders without comments or indentation. Lines keep their
//! numbers. Elsewhere the sources are used as they are.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let mut folder = Path::new(&env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("src");
    if env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family.contains("wasm")) {
        let out = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
        copy_stripped(&folder, &out)?;
        folder = out;
    }
    println!("cargo::rerun-if-changed=src");
    println!("cargo::rustc-env=WGSL_FOLDER={}", folder.display());
    Ok(())
}

fn copy_stripped(from: &Path, to: &Path) -> io::Result<()> {
    if from.is_dir() {
        fs::create_dir_all(to)?;
        return fs::read_dir(from)?
            .try_for_each(|entry| entry.and_then(|entry| copy_stripped(&entry.path(), &to.join(entry.file_name()))));
    }
    let text = fs::read_to_string(from)?;
    fs::write(
        to,
        text.lines().flat_map(|line| [line.split("//").next().unwrap_or_default().trim(), "\n"]).collect::<String>(),
    )
}
