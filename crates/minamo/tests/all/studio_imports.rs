//! The studio's files import each other one way.

#[test]
fn no_imports_run_in_a_circle() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/studio")).unwrap();
    let read = |path: std::path::PathBuf| {
        (path.file_stem().unwrap().display().to_string(), std::fs::read_to_string(path).unwrap())
    };
    let mut left: Vec<(String, String)> = folder.map(|entry| read(entry.unwrap().path())).collect();
    let imports = |text: &str, name: &str| {
        let lines = text.split("use super::").skip(1).filter_map(|rest| rest.split(';').next());
        lines.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_')).any(|word| word == name)
    };
    assert!(left.iter().any(|(_, text)| imports(text, "state")));
    // Takes away each file that imports none of those that are left.
    while let Some(index) = left.iter().position(|(_, text)| left.iter().all(|(name, _)| !imports(text, name))) {
        left.remove(index);
    }
    assert_eq!(left.into_iter().map(|(name, _)| name).collect::<Vec<_>>(), [""; 0]);
}
