//! What is in no file yet, and saving it when the user cannot be asked.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use minamo_stage::PaneSpec;

use super::files::unused_name;
use super::state::Studio;
use crate::scene::{Role, as_preset};

impl Studio {
    /// Whether a pane's parameters, or with `None` any part of the scene but its touches, are in no file.
    pub(super) fn has_unsaved_settings(&self, pane: Option<usize>) -> bool {
        let [now, saved] = [&self.scene, &self.saved];
        if let Some(pane) = pane {
            return saved.panes.get(pane).is_none_or(|saved| as_preset(saved) != as_preset(&now.panes[pane]));
        }
        (&now.panes, now.layout, now.files.green) != (&saved.panes, saved.layout, saved.files.green)
            || (now.size, now.time) != (saved.size, saved.time)
            || Role::ALL.into_iter().any(|role| now.files[role] != saved.files[role])
    }

    /// Whether there are settings or recorded touches that are in no file.
    pub fn has_unsaved_work(&self) -> bool {
        let has_touches =
            !self.demonstrating && self.scene.track.as_ref().is_some_and(|track| !track.events().is_empty());
        let has_new_touches = has_touches && self.scene.track != self.saved.track;
        // An example's own pane cannot be saved.
        !self.scene.panes.is_empty() && (has_new_touches || self.has_unsaved_settings(None))
    }

    pub(super) fn note_preset_is_saved(&mut self, pane: usize) {
        if let Some(saved) = self.saved.panes.get_mut(pane) {
            let now = &self.scene.panes[pane];
            saved.take_preset(&PaneSpec { keys: now.parameter_keys().cloned().collect(), ..now.clone() });
        }
    }

    /// Saves the scene under a new name, for when the user cannot be asked.
    pub(super) fn save_rescue_copy(&self) -> Result<PathBuf> {
        let beside = Path::new(&self.files.scene_name).parent().unwrap_or(Path::new("")).to_path_buf();
        let mut places =
            [beside, std::env::temp_dir()].into_iter().map(|folder| unused_name(&folder, "rescued-scene", "toml"));
        places.find(|path| self.snapshot().save(path).is_ok()).context("your changes could not be saved")
    }

    /// Saves what is unsaved before `error` closes the window, and adds where to its message.
    pub fn rescue(&self, error: anyhow::Error) -> anyhow::Error {
        match self.has_unsaved_work().then(|| self.save_rescue_copy()) {
            Some(Ok(path)) => anyhow!("{error:#}; your scene was saved as {}", path.display()),
            Some(Err(failure)) => anyhow!("{error:#}; {failure}"),
            None => error,
        }
    }
}
