//! Opening, watching, saving and exporting.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, anyhow, bail, ensure};

use super::{Clock, Studio};
use crate::cli::SceneOptions;
use crate::export::Export;
use crate::scene::{self, Role, Saved, Scene};
use crate::{Gpu, Player, staging};

pub struct Files {
    pub scene_name: String,
    pub preset_name: String,
    pub clip_name: String,
    pub clip_seconds: f64,
    pub clip_loops: bool,
    /// What a dropped picture becomes; `None` goes by its name and kind.
    pub drop_as: Option<Role>,
    pub unsaved: bool,
    options: SceneOptions,
    /// When each file that was read or written here had last changed.
    seen: HashMap<PathBuf, Option<SystemTime>>,
    checked: Instant,
    /// An existing file that the user has been asked about.
    to_replace: Option<PathBuf>,
    /// The export under way, and how many thousandths of it are done.
    export: Option<(JoinHandle<Result<String>>, Arc<AtomicU64>)>,
}

fn modified(path: &Path) -> Option<SystemTime> {
    std::fs::metadata(path).and_then(|file| file.modified()).ok()
}

/// `stem.extension`, or the first of `stem-2.extension` and so on that does not exist.
fn unused_name(folder: &Path, stem: &str, extension: &str) -> PathBuf {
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
            drop_as: None,
            unsaved: false,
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

    fn note(&mut self, path: &Path) {
        self.seen.insert(path.into(), modified(path));
    }
}

impl Drop for Files {
    /// Closing the window must not cut an export short.
    fn drop(&mut self) {
        if let Some(Ok(outcome)) = self.export.take().map(|(thread, _)| thread.join()) {
            eprintln!("{}", outcome.unwrap_or_else(|error| format!("minamo: {error:#}")));
        }
    }
}

fn guess_role(path: &Path) -> Role {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let has = |words: &[&str]| name.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word));
    if path.is_dir() || has(&["hdr", "exr", "skybox", "cubemap", "panorama", "equirect"]) {
        Role::Sky
    } else if name.contains("normal") || has(&["nrm"]) {
        Role::NormalMap
    } else {
        Role::Image
    }
}

impl Studio {
    /// Opens a file that was dropped on the window. A bad one shows its error and changes nothing.
    pub fn open_dropped(&mut self, path: &Path) {
        let opened = if self.scene.panes.is_empty() {
            Err(anyhow!("this example takes its files as options; see --help"))
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            self.open_toml(path, self.selected, &SceneOptions::default()).inspect(|_| {
                if self.scene.sources.contains(&(path.into(), None)) {
                    (self.clock, self.files.scene_name) = (Clock::new(Duration::ZERO), path.display().to_string());
                }
            })
        } else {
            let role = self.files.drop_as.unwrap_or_else(|| guess_role(path));
            self.open_input(|scene| scene.files[role] = Some(path.into()))
                .map(|()| format!("Opened {} as the {}.", path.display(), role.key().replace('_', " ")))
        };
        if opened.is_ok() {
            self.files.note(path);
        }
        self.tell(opened);
    }

    fn open_input(&mut self, change: impl FnOnce(&mut Scene)) -> Result<()> {
        self.edit(|scene| {
            change(scene);
            scene.files.revision += 1;
            Ok(())
        })
    }

    /// A preset goes to `pane`.
    fn open_toml(&mut self, path: &Path, pane: usize, options: &SceneOptions) -> Result<String> {
        let saved = scene::open(path)?;
        self.demonstrating &= matches!(saved, Saved::Preset(_));
        self.edit(|scene| {
            match saved {
                Saved::Scene(opened) => *scene = options.apply(*opened)?,
                Saved::Preset(settings) => {
                    if scene.panes[pane].settings.schema() != settings.schema() {
                        scene.panes[pane] = settings.clone().into();
                    }
                    scene.panes[pane].settings = settings;
                    scene.set_source(Some(pane), path);
                }
            }
            options.set.iter().try_for_each(|assignment| scene.set(assignment))
        })?;
        Ok(format!("Opened {}.", path.display()))
    }

    /// Reads again each scene, preset and input that has changed on disk, and says whether one had.
    pub fn reload_changed_files(&mut self) -> bool {
        if self.files.checked.elapsed() < Duration::from_millis(200) || self.scene.panes.is_empty() {
            return false;
        }
        self.files.checked = Instant::now();
        // An editor may remove a file for a moment while it saves.
        let mut has_changed = |path: &PathBuf| {
            modified(path).is_some_and(|now| {
                self.files.seen.insert(path.clone(), Some(now)).is_some_and(|then| then != Some(now))
            })
        };
        let changed: Vec<PathBuf> = self.scene.files_read().into_iter().filter(|path| has_changed(path)).collect();
        for path in &changed {
            let (options, sources) = (self.files.options.clone(), self.scene.sources.clone());
            let mut uses = sources.iter().filter(|(source, _)| source == path).peekable();
            let outcome = match uses.peek() {
                Some(_) => uses.try_for_each(|(_, pane)| self.open_toml(path, pane.unwrap_or(0), &options).map(|_| ())),
                None => self.open_input(|_| {}),
            };
            self.tell(outcome.map(|()| format!("Reloaded {}.", path.display())));
        }
        !changed.is_empty()
    }

    fn snapshot(&self) -> Scene {
        Scene { time: Some(self.clock.now), ..self.scene.clone() }
    }

    pub(super) fn save_scene(&mut self) {
        let saved = self.files.confirm(&self.files.scene_name.clone(), self.scene.source_of(None)).and_then(|path| {
            let presets: Vec<PathBuf> =
                self.scene.sources.iter().filter(|(_, pane)| pane.is_some()).map(|(path, _)| path.clone()).collect();
            staging::check_destination(&path, &presets)?;
            self.snapshot().save(&path)?;
            self.scene.set_source(None, &path);
            self.files.note(&path);
            self.files.unsaved = false;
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
                staging::check_destination(&path, &others.files_read())?;
                staging::write_text(&path, &self.scene.panes[self.selected].settings.to_toml())?;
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
            let export = Export { out: Some(path.clone()), duration, looping, ..Default::default() };
            let (scene, output, done) = (self.snapshot(), export.output()?, Arc::new(AtomicU64::new(0)));
            let progress = done.clone();
            let thread = std::thread::spawn(move || {
                let mut player = Player::new(&Gpu::headless()?, output);
                player.load(&scene)?;
                export
                    .run(&mut player, &scene, &|done, total| progress.store(done * 1000 / total, Ordering::Relaxed))?;
                Ok(format!("Exported {}.", path.display()))
            });
            self.files.export = Some((thread, done));
            Ok("Exporting".into())
        });
        self.tell(started);
    }

    pub(super) fn follow_export(&mut self, ui: &egui::Ui) {
        if let Some((thread, _)) = self.files.export.take_if(|(thread, _)| thread.is_finished()) {
            self.tell(thread.join().unwrap_or_else(|_| Err(anyhow!("the export crashed"))));
        } else if let Some((_, done)) = &self.files.export {
            if self.error().is_none() {
                self.tell(Ok(format!("Exporting: {}%", done.load(Ordering::Relaxed) / 10)));
            }
            ui.ctx().request_repaint_after(Duration::from_millis(200));
        }
    }

    /// Saves what is unsaved before `error` closes the window, and adds where to its message.
    pub fn rescue(&self, error: anyhow::Error) -> anyhow::Error {
        if !self.files.unsaved || self.scene.panes.is_empty() {
            return error;
        }
        let beside = Path::new(&self.files.scene_name).parent().unwrap_or(Path::new("")).to_path_buf();
        let mut places =
            [beside, std::env::temp_dir()].into_iter().map(|folder| unused_name(&folder, "rescued-scene", "toml"));
        match places.find(|path| self.snapshot().save(path).is_ok()) {
            Some(path) => anyhow!("{error:#}; your scene was saved as {}", path.display()),
            None => error,
        }
    }
}
