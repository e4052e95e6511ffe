//! Opening files, and opening them again when they change.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::clock::Clock;
use super::roles::likely_roles;
use super::state::{Leave, Studio};
use crate::scene::{self, Saved, Scene, SceneOptions};

impl Studio {
    /// Opens a file that was chosen or dropped on the window. A bad one shows its error and changes nothing.
    pub fn open(&mut self, path: &Path) {
        let opened = if self.scene.panes.is_empty() {
            Err(anyhow!("this example takes its files as options; see --help"))
        } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            match scene::open(path) {
                Ok(Saved::Scene(_)) => return self.leave(Leave::Open(path.into())),
                saved => saved.and_then(|saved| self.take(saved, path, self.selected, &SceneOptions::default())),
            }
        } else {
            self.open_picture(path)
        };
        if opened.is_ok() {
            self.files.note(path);
        }
        self.tell(opened);
    }

    /// Gives the file the first role that it can have.
    fn open_picture(&mut self, path: &Path) -> Result<String> {
        let mut opened = Ok(String::new());
        for role in self.files.open_as.map_or_else(|| likely_roles(path).to_vec(), |role| vec![role]) {
            opened = self
                .open_input(|scene| scene.files[role] = Some(path.into()))
                .map(|()| format!("Opened {} as the {}.", path.display(), role.key().replace('_', " ")));
            if opened.is_ok() {
                break;
            }
        }
        opened
    }

    /// Opens a scene in place of this one, whatever is unsaved.
    pub(super) fn open_scene(&mut self, path: &Path) {
        let opened =
            scene::open(path).and_then(|saved| self.take(saved, path, self.selected, &SceneOptions::default()));
        if opened.is_ok() {
            self.clock = Clock::new(Duration::ZERO);
            self.files.scene_name = path.display().to_string();
            self.files.note(path);
            self.select_shown_pane();
        }
        self.tell(opened);
    }

    /// Opens the file whose name is typed in the panel, or with none, asks for one.
    pub(super) fn open_typed(&mut self) {
        match self.files.open_name.trim() {
            "" => self.browse(),
            name => self.open(&PathBuf::from(name)),
        }
    }

    /// Shows the system's file dialog. It is waited for on a thread, so the window stays live.
    pub(super) fn browse(&mut self) {
        self.files.dialog.get_or_insert_with(|| {
            let chosen =
                rfd::AsyncFileDialog::new().set_title("Open a picture, a video, a preset or a scene").pick_file();
            std::thread::spawn(move || pollster::block_on(chosen).map(Into::into))
        });
    }

    pub(super) fn follow_file_dialog(&mut self, ui: &egui::Ui) {
        match self.files.dialog.take_if(|dialog| dialog.is_finished()).map(|dialog| dialog.join()) {
            Some(Ok(Some(path))) => self.open(&path),
            // A desktop with no file dialog answers as if it had been cancelled.
            Some(_) => self.tell(Ok("No file was chosen. You can also type its path beside Open.".into())),
            None if self.files.dialog.is_some() => ui.ctx().request_repaint_after(Duration::from_millis(100)),
            None => {}
        }
    }

    fn open_input(&mut self, change: impl FnOnce(&mut Scene)) -> Result<()> {
        self.edit(|scene| {
            change(scene);
            scene.files.revision += 1;
            Ok(())
        })
    }

    /// Shows what was read from `path`. A preset goes to `pane`.
    fn take(&mut self, saved: Saved, path: &Path, pane: usize, options: &SceneOptions) -> Result<String> {
        let is_preset = matches!(saved, Saved::Preset(_));
        let mut demonstrating = self.demonstrating;
        self.edit(|scene| {
            match saved {
                Saved::Scene(opened) => {
                    *scene = options.apply(*opened)?;
                    demonstrating = scene.track.is_none();
                }
                Saved::Preset(preset) => {
                    scene.panes[pane].take_preset(&preset);
                    scene.set_source(Some(pane), path);
                }
            }
            options.set.iter().try_for_each(|assignment| scene.set(assignment))
        })?;
        match is_preset {
            true => self.note_preset_is_saved(pane),
            false => (self.saved, self.is_new, self.demonstrating) = (self.scene.clone(), false, demonstrating),
        }
        Ok(format!("Opened {}.", path.display()))
    }

    /// Reads again each scene, preset and input that has changed on disk, and says whether one had.
    pub fn reload_changed_files(&mut self) -> bool {
        if self.files.checked.elapsed() < Duration::from_millis(200) || self.scene.panes.is_empty() {
            return false;
        }
        self.files.checked = Instant::now();
        let mut changed = self.scene.files_read();
        changed.retain(|path| self.files.has_changed(path));
        for path in &changed {
            let outcome = self.reload(path);
            self.tell(outcome);
        }
        !changed.is_empty()
    }

    fn reload(&mut self, path: &Path) -> Result<String> {
        let options = self.files.options.clone();
        let mut said = format!("Reloaded {}.", path.display());
        let panes: Vec<_> =
            self.scene.sources.iter().filter(|(source, _)| source == path).map(|(_, pane)| *pane).collect();
        if panes.is_empty() {
            self.open_input(|_| {})?;
        }
        for pane in panes {
            let saved = scene::open(path)?;
            if self.has_unsaved_settings(pane) {
                said += &format!(" What you had changed here is in {}.", self.save_rescue_copy()?.display());
            }
            self.take(saved, path, pane.unwrap_or(0), &options)?;
        }
        Ok(said)
    }
}
