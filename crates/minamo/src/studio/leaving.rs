//! Quitting, and opening another scene. Unsaved work and exports are only ever dropped by the user's own choice.

use egui::{Key, Modifiers, Ui};

use super::exporting::show_progress;
use super::state::{Leave, Studio};

impl Studio {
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
            Leave::Quit => self.quitting = true,
            Leave::Open(path) => self.open_scene(&path),
        }
    }

    pub(super) fn ask_before_leaving(&mut self, ui: &Ui) {
        let Some(leave) = self.leaving.take() else { return };
        let [mut save, mut discard, mut cancel] = [false; 3];
        ask(ui, "Save this scene first?", |ui| {
            ui.label("It has settings or touches that are in no file.");
            ui.add_space(6.0);
            let is_typing = ui.text_edit_singleline(&mut self.files.scene_name).has_focus();
            if let Some(error) = self.error() {
                ui.colored_label(ui.visuals().error_fg_color, error);
            }
            ui.add_space(6.0);
            let buttons = [("Save (Enter)", Key::Enter), ("Don't save (D)", Key::D), ("Cancel (Esc)", Key::Escape)];
            [save, discard, cancel] = answer(ui, buttons, is_typing);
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

    pub(super) fn show_wait_for_export(&mut self, ui: &Ui) {
        let Some(job) = self.export.as_ref().filter(|_| self.quitting && self.leaving.is_none()) else { return };
        ask(ui, "Quitting after this export", |ui| {
            show_progress(ui, job);
            ui.add_space(6.0);
            let [cancel, stay] =
                answer(ui, [("Cancel it and quit (C)", Key::C), ("Don't quit (Esc)", Key::Escape)], false);
            if cancel {
                job.cancel();
            }
            self.quitting = !stay;
        });
    }
}

fn ask(ui: &Ui, heading: &str, contents: impl FnOnce(&mut Ui)) {
    let width = (ui.ctx().content_rect().width() - 32.0).clamp(0.0, 300.0);
    egui::Modal::new(egui::Id::unique(heading)).show(ui.ctx(), |ui| {
        ui.set_width(width);
        ui.heading(heading);
        contents(ui);
    });
}

/// A row of buttons. Says which was clicked, or had its key pressed.
fn answer<const N: usize>(ui: &mut Ui, buttons: [(&str, Key); N], is_typing: bool) -> [bool; N] {
    let row = ui.horizontal_wrapped(|ui| {
        buttons.map(|(label, key)| {
            ui.button(label).clicked() || !is_typing && ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
        })
    });
    row.inner
}
