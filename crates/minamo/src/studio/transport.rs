//! The bar under the panes: pause, step and speed, the timeline, and a line of help.

use egui::{Button, RichText};

use super::state::Studio;
use super::timeline::Side;

impl Studio {
    pub(super) fn transport(&mut self, ui: &mut egui::Ui) {
        ui.add_space(3.0);
        ui.horizontal(|ui| {
            if ui.add_sized([52.0, 20.0], Button::new(if self.clock.playing { "Pause" } else { "Play" })).clicked() {
                self.clock.playing ^= true;
            }
            for (label, hint, frames) in [("<", "One frame back", -1.0), (">", "One frame on", 1.0)] {
                if ui.button(label).on_hover_text(hint).clicked() {
                    self.clock.step(frames);
                }
            }
            for (speed, label) in [(0.1, "0.1x"), (0.25, "0.25x"), (1.0, "1x")] {
                ui.selectable_value(&mut self.clock.speed, speed, label);
            }
            if ui.button("Restart").on_hover_text("Go back to 0 and forget the recorded touches").clicked() {
                self.restart();
            }
            for (label, hint, side) in
                [("< Key", "To the key before (,)", Side::Before), ("Key >", "To the next key (.)", Side::After)]
            {
                if ui.add_enabled(self.key_on(side).is_some(), Button::new(label)).on_hover_text(hint).clicked() {
                    self.jump_to_key(side);
                }
            }
        });
        self.timeline(ui);
        ui.add(egui::Label::new(RichText::new(self.help()).size(11.5)).truncate());
    }
}
