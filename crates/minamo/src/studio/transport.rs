//! The bar under the panes: pause, step, speed, scrubbing and the keys.

use std::time::Duration;

use egui::{Button, RichText, Slider};

use super::Studio;

impl Studio {
    pub(super) fn transport(&mut self, ui: &mut egui::Ui) {
        ui.add_space(5.0);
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

            let (mut seconds, end) = (self.clock.now.as_secs_f64(), self.clock.furthest.as_secs_f64().max(10.0));
            ui.spacing_mut().slider_width = (ui.available_width() - 84.0).max(40.0);
            let scrubber =
                ui.add(Slider::new(&mut seconds, 0.0..=end).show_value(false).smart_aim(false).trailing_fill(true));
            if scrubber.changed() && (scrubber.dragged() || scrubber.clicked()) {
                self.clock.playing = false;
                self.clock.seek(Duration::from_secs_f64(seconds));
            }
            let (rail, keys) = (
                scrubber.rect.shrink2(egui::vec2(scrubber.rect.height() / 2.5, 0.0)),
                self.scene.panes.get(self.selected),
            );
            for time in
                keys.into_iter().flat_map(|pane| &pane.keys).flat_map(|keys| keys.times()).filter(|time| *time <= end)
            {
                ui.painter().circle_filled(
                    rail.lerp_inside(egui::vec2((time / end) as f32, 0.5)),
                    3.5,
                    egui::Color32::GOLD,
                );
            }
            ui.monospace(format!("{seconds:7.2} s"));
        });
        ui.add(egui::Label::new(RichText::new(self.help()).size(11.5)).truncate());
    }
}
