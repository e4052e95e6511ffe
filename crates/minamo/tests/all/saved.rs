//! Files as released versions saved them. Add a folder for each format version, and never edit one.

use minamo::scene::{self, Saved};

#[test]
fn what_a_release_saved_opens_whole() {
    let (folder, mut count) = (tempfile::tempdir().unwrap(), 0);
    let list = |path: std::path::PathBuf| std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    for path in list(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/saved").into()).flat_map(list) {
        let (saved, copy) =
            (std::fs::read_to_string(&path).unwrap(), folder.path().canonicalize().unwrap().join("copy.toml"));
        std::fs::write(&copy, &saved).unwrap();
        let again = match scene::open(&copy).unwrap() {
            Saved::Preset(preset) => {
                scene::Scene { panes: vec![preset.clone()], ..Default::default() }.save_preset(0, &copy).unwrap();
                assert_eq!(std::fs::read_to_string(&copy).unwrap(), saved);
                scene::as_preset(&preset)
            }
            Saved::Scene(scene) => {
                scene.save(&copy).unwrap();
                assert_eq!(std::fs::read_to_string(&copy).unwrap(), saved);
                // With no file to start from, all that is written has been read.
                std::fs::remove_file(&copy).unwrap();
                scene.save(&copy).map(|()| std::fs::read_to_string(&copy).unwrap()).unwrap()
            }
        };
        // Today's file may have more lines, but it has each of the old ones, in order.
        let mut lines = again.lines();
        for line in saved.lines().filter(|line| !line.starts_with("version = ")) {
            assert!(lines.any(|kept| kept == line), "{} lost `{line}`", path.display());
        }
        count += 1;
    }
    assert!(count >= 4);
}

#[test]
fn a_pond_of_version_1_keeps_its_smooth_ripples() {
    let is_smooth = |version: &str| {
        let text = format!("{version}\neffect = 'pond'\npreset = 'rain'");
        minamo_core::Settings::from_toml(&text, &minamo_stage::Effect::SCHEMAS)
            .unwrap()
            .to_toml()
            .contains("model = \"smooth\"")
    };
    assert_eq!(["version = 1", "version = 2", ""].map(is_smooth), [true, false, false]);
}
