//! Saving the scene, and a pane's preset.

use super::state::Studio;
use crate::scene::Scene;

impl Studio {
    /// The scene to save. A new one keeps what the window shows; one from a file gains nothing from being played.
    pub(super) fn snapshot(&self) -> Scene {
        let scene = self.scene.clone();
        match self.is_new {
            true => Scene { time: scene.time.or(Some(self.clock.now)), ..scene },
            false => Scene { track: scene.track.filter(|_| !self.demonstrating), ..scene },
        }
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
                self.scene.save_preset(self.selected, &path)?;
                self.note_preset_is_saved(self.selected);
                self.scene.set_source(Some(self.selected), &path);
                self.files.note(&path);
                Ok(format!("Saved {}.", path.display()))
            });
        self.tell(saved);
    }
}
