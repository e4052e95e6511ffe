//! For the web, where every byte is fetched, copies the shaders without comments or needless spaces.
//! Elsewhere the sources are used as they are.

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
    fs::write(to, stripped(&fs::read_to_string(from)?))
}

fn stripped(source: &str) -> String {
    // Two names, or two operators, would run together into one.
    let kinds: [fn(char) -> bool; 2] = [|c| c.is_alphanumeric() || c == '_', |c| "+-*/<>=&|!".contains(c)];
    let words = source.lines().flat_map(|line| line.split("//").next().unwrap_or_default().split_whitespace());
    words.fold(String::new(), |text, word| {
        let would_join = kinds.iter().any(|kind| text.ends_with(kind) && word.starts_with(kind));
        text + if would_join { " " } else { "" } + word
    })
}
