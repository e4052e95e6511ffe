//! Saving and exporting, and what the studio knows of its files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, anyhow, bail, ensure};

use super::Studio;
use crate::export::{Export, FrameRate};
use crate::gpu::Gpu;
use crate::media::Staging;
use crate::player::Player;
use crate::scene::{Role, Scene, SceneOptions, as_preset, parse_size};

type Exporting = (JoinHandle<Result<String>>, Arc<AtomicU64>, Arc<AtomicBool>);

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
    /// The export under way, how many thousandths of it are done, and whether it has been cancelled.
    pub export: Option<Exporting>,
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
            open_name: String::new(),
            open_as: None,
            dialog: None,
            options,
            seen: scene.files_read().into_iter().map(|path| (path.clone(), modified(&path))).collect(),
            checked: Instant::now(),
            to_replace: None,
            export: None,
        }
    }

    /// Asks once before replacing any file but `own`, which is where the same thing was read or last saved.
    fn confirm(&mut self, name: &str, own: Option<&PathBuf>) -> Result<PathBuf> {
        let path = PathBuf::from(name.trim());
        ensure!(path.file_name().is_some(), "type a file name first");
        if path.exists() && own != Some(&path) && self.to_replace.replace(path.clone()).as_ref() != Some(&path) {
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

impl Drop for Files {
    /// Closing the window must not cut an export short.
    fn drop(&mut self) {
        if let Some(Ok(outcome)) = self.export.take().map(|(thread, ..)| thread.join()) {
            eprintln!("{}", outcome.unwrap_or_else(|error| format!("minamo: {error:#}")));
        }
    }
}

impl Studio {
    pub(super) fn snapshot(&self) -> Scene {
        Scene { time: Some(self.clock.now), ..self.scene.clone() }
    }

    pub(super) fn save_scene(&mut self) {
        let saved = self.files.confirm(&self.files.scene_name.clone(), self.scene.source_of(None)).and_then(|path| {
            self.snapshot().save(&path)?;
            self.scene.set_source(None, &path);
            self.files.note(&path);
            self.saved = self.scene.clone();
            Ok(format!("Saved {}.", path.display()))
        });
        self.tell(saved);
    }

    pub(super) fn save_preset(&mut self) {
        let saved = self
            .files
            .confirm(&self.files.preset_name.clone(), self.scene.source_of(Some(self.selected)))
            .and_then(|path| {
                let mut others = self.scene.clone();
                others.sources.retain(|(_, pane)| pane.is_none());
                Staging::new(&others.files_read()).write(&path, &as_preset(&self.scene.panes[self.selected]))?;
                self.note_preset_is_saved(self.selected);
                self.scene.set_source(Some(self.selected), &path);
                self.files.note(&path);
                Ok(format!("Saved {}.", path.display()))
            });
        self.tell(saved);
    }

    /// Renders on a thread and a device of its own, so the window stays live.
    pub(super) fn export_clip(&mut self) {
        let started = self.files.confirm(&self.files.clip_name.clone(), None).and_then(|path| {
            ensure!(self.files.export.is_none(), "an export is already under way");
            let (duration, looping) = (Some(Duration::from_secs_f64(self.files.clip_seconds)), self.files.clip_loops);
            let [size, rate] = [&self.files.clip_size, &self.files.clip_rate]
                .map(|text| Some(text.trim()).filter(|text| !text.is_empty()));
            let export = Export {
                out: Some(path.clone()),
                duration,
                looping,
                fps: rate.map(FrameRate::parse).transpose()?,
                ..Default::default()
            };
            let scene = Scene { size: size.map(parse_size).transpose()?.or(self.scene.size), ..self.snapshot() };
            let (output, done, cancelled) =
                (export.output()?, Arc::new(AtomicU64::new(0)), Arc::new(AtomicBool::new(false)));
            let (progress, stop) = (done.clone(), cancelled.clone());
            let thread = std::thread::spawn(move || {
                let mut player = Player::new(&Gpu::headless()?, output);
                player.cancelled = stop;
                player.load(&scene)?;
                export
                    .run(&mut player, &scene, &|done, total| progress.store(done * 1000 / total, Ordering::Relaxed))?;
                Ok(format!("Exported {}.", path.display()))
            });
            self.files.export = Some((thread, done, cancelled));
            Ok("Exporting".into())
        });
        self.tell(started);
    }

    pub(super) fn follow_export(&mut self, ui: &egui::Ui) {
        if let Some((thread, ..)) = self.files.export.take_if(|(thread, ..)| thread.is_finished()) {
            self.tell(thread.join().unwrap_or_else(|_| Err(anyhow!("the export crashed"))));
        } else if let Some((_, done, _)) = &self.files.export {
            if self.error().is_none() {
                self.tell(Ok(format!("Exporting: {}%", done.load(Ordering::Relaxed) / 10)));
            }
            ui.ctx().request_repaint_after(Duration::from_millis(200));
        }
    }
}
