//! What the studio knows of its files, and what has been typed about them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Instant, SystemTime};

use anyhow::{Result, bail, ensure};

use crate::scene::{self, Role, Scene, SceneOptions};

pub struct Files {
    pub open_name: String,
    pub scene_name: String,
    pub preset_name: String,
    pub clip_name: String,
    pub clip_seconds: f64,
    pub clip_loops: bool,
    /// As typed. Empty is the usual.
    pub clip_size: String,
    pub clip_rate: String,
    /// The frame's size, while it is being typed.
    pub frame_size: Option<String>,
    /// What an opened picture becomes; `None` goes by its name and kind.
    pub open_as: Option<Role>,
    /// The system's file dialog, while it is open.
    pub dialog: Option<JoinHandle<Option<PathBuf>>>,
    pub options: SceneOptions,
    /// When each file that was read or written here had last changed.
    seen: HashMap<PathBuf, Option<SystemTime>>,
    pub checked: Instant,
    /// An existing file that the user has been asked about.
    to_replace: Option<PathBuf>,
}

fn modified(path: &Path) -> Option<SystemTime> {
    std::fs::metadata(path).and_then(|file| file.modified()).ok()
}

/// `stem.extension`, or the first of `stem-2.extension` and so on that does not exist.
pub fn unused_name(folder: &Path, stem: &str, extension: &str) -> PathBuf {
    let name = |count: u32| {
        folder.join(if count == 1 { format!("{stem}.{extension}") } else { format!("{stem}-{count}.{extension}") })
    };
    (1..).map(name).find(|name| !name.exists()).unwrap_or_default()
}

impl Files {
    pub fn new(scene: &Scene, options: SceneOptions) -> Self {
        let name = |stem: &str, extension: &str| unused_name(Path::new(""), stem, extension).display().to_string();
        let opened = scene.source_of(None).map(|path| path.display().to_string());
        Self {
            scene_name: opened.unwrap_or_else(|| name("scene", "toml")),
            preset_name: name("preset", "toml"),
            clip_name: name("clip", "mp4"),
            clip_seconds: 4.0,
            clip_loops: false,
            clip_size: String::new(),
            clip_rate: String::new(),
            frame_size: None,
            open_name: String::new(),
            open_as: None,
            dialog: None,
            options,
            seen: scene.files_read().into_iter().map(|path| (path.clone(), modified(&path))).collect(),
            checked: Instant::now(),
            to_replace: None,
        }
    }

    /// Asks once before replacing any file but `own`, which is where the same thing was read or last saved.
    pub fn confirm(&mut self, name: &str, own: Option<&PathBuf>) -> Result<PathBuf> {
        let path = PathBuf::from(name.trim());
        ensure!(path.file_name().is_some(), "type a file name first");
        // One that no longer opens cannot be changed line by line, and someone is probably editing it.
        let is_own = own == Some(&path) && scene::open(&path).is_ok();
        if path.exists() && !is_own && self.to_replace.replace(path.clone()).as_ref() != Some(&path) {
            bail!("{} exists; do that again to replace it", path.display());
        }
        self.to_replace = None;
        Ok(path)
    }

    pub fn note(&mut self, path: &Path) {
        self.seen.insert(path.into(), modified(path));
    }

    /// Whether the file has changed since it was last noted or asked about.
    pub fn has_changed(&mut self, path: &Path) -> bool {
        // An editor may remove a file for a moment while it saves.
        modified(path).is_some_and(|now| self.seen.insert(path.into(), Some(now)).is_some_and(|then| then != Some(now)))
    }
}
