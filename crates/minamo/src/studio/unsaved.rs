//! Unsaved work is only ever dropped by the user's own choice.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use egui::{Key, Modifiers};
use minamo_stage::PaneSpec;

use super::Studio;
use super::files::unused_name;
use crate::scene::{Role, as_preset};

/// What would lose the scene.
pub enum Leave {
    Quit,
    /// Opening this other one.
    Open(PathBuf),
}

impl Studio {
    /// Whether a pane's parameters, or with `None` any part of the scene but its touches, are in no file.
    pub(super) fn has_unsaved_settings(&self, pane: Option<usize>) -> bool {
        let [now, saved] = [&self.scene, &self.saved];
        if let Some(pane) = pane {
            return saved.panes.get(pane).is_none_or(|saved| as_preset(saved) != as_preset(&now.panes[pane]));
        }
        (&now.panes, now.layout, now.files.green) != (&saved.panes, saved.layout, saved.files.green)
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

    /// Quits, or first asks about unsaved work.
    pub(super) fn ask_to_quit(&mut self) {
        self.leave(Leave::Quit);
    }

    pub(super) fn leave(&mut self, leave: Leave) {
        match self.has_unsaved_work() {
            true => self.leaving = Some(leave),
            false => self.leave_now(leave),
        }
    }

    fn leave_now(&mut self, leave: Leave) {
        match leave {
            Leave::Quit => self.quit = true,
            Leave::Open(path) => self.open_scene(&path),
        }
    }

    pub(super) fn ask_before_leaving(&mut self, ui: &egui::Ui) {
        let Some(leave) = self.leaving.take() else { return };
        let [mut save, mut discard, mut cancel] = [false; 3];
        egui::Modal::new(egui::Id::unique("unsaved")).show(ui.ctx(), |ui| {
            ui.heading("Save this scene first?");
            ui.label("It has settings or touches that are in no file.");
            ui.add_space(6.0);
            let is_typing = ui.text_edit_singleline(&mut self.files.scene_name).has_focus();
            if let Some(error) = self.error() {
                ui.colored_label(ui.visuals().error_fg_color, error);
            }
            ui.add_space(6.0);
            ui.horizontal(|ui| {
                let buttons = [("Save (Enter)", Key::Enter), ("Don't save (D)", Key::D), ("Cancel (Esc)", Key::Escape)];
                [save, discard, cancel] = buttons.map(|(label, key)| {
                    ui.button(label).clicked()
                        || !is_typing && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
                });
            });
        });
        if save {
            self.save_scene();
        }
        if discard || !self.has_unsaved_work() {
            self.leave_now(leave);
        } else if !cancel {
            self.leaving = Some(leave);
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
