//! The shaders' plain numbers as Rust constants, in modules of the same names, for their twins on the CPU.

use std::path::Path;

/// For a line such as `const NAME = 1.5;`, with a float, an unsigned integer or a vector of floats.
fn constant(line: &str) -> Option<String> {
    let (name, value) = line.strip_prefix("const ")?.strip_suffix(';')?.split_once(" = ")?;
    let is_float = |text: &str| text.contains(['.', 'e']) && text.parse::<f32>().is_ok();
    if is_float(value) {
        return Some(format!("pub const {name}: f32 = {value};\n"));
    }
    if let Some(whole) = value.strip_suffix('u').and_then(|digits| digits.parse::<u32>().ok()) {
        return Some(format!("pub const {name}: u32 = {whole};\n"));
    }
    let (count, parts) = value.strip_prefix("vec")?.strip_suffix(')')?.split_once("f(")?;
    let is_whole = parts.split(", ").all(is_float) && parts.split(", ").count().to_string() == count;
    is_whole.then(|| format!("pub const {name}: [f32; {count}] = [{parts}];\n"))
}

pub fn declare(folder: &Path) -> std::io::Result<String> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    paths.sort();
    let mut rust = String::new();
    for path in paths.iter().filter(|path| path.extension().is_none_or(|extension| extension == "wesl")) {
        let body = match path.is_dir() {
            true => declare(path)?,
            false => std::fs::read_to_string(path)?.lines().filter_map(constant).collect(),
        };
        if !body.is_empty() {
            let name = path.file_stem().unwrap_or_default().display();
            rust += &format!("#[allow(missing_docs, clippy::all)]\npub mod {name} {{\n{body}}}\n");
        }
    }
    Ok(rust)
}
