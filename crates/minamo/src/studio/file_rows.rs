//! The foot of the panel: the frame, the inputs, and opening, saving and exporting.

use std::time::Duration;

use egui::{DragValue, TextEdit, Ui};

use super::state::Studio;
use super::widgets::{choose, is_edit, was_entered};
use crate::scene::{MAX_SECONDS, Role, parse_size};

impl Studio {
    pub(super) fn file_rows(&mut self, ui: &mut Ui) {
        let [width, height] = self.player.natural_size(&self.scene);
        let size = format!("{width}x{height}");
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            self.size_field(ui, &size);
            self.still_field(ui);
        });
        self.input_rows(ui);
        self.name_rows(ui);
        self.clip_row(ui, &size);
        ui.add_space(4.0);
    }

    fn size_field(&mut self, ui: &mut Ui, size: &str) {
        let chosen = || self.scene.size.map(|_| size.into()).unwrap_or_default();
        let mut text = self.files.frame_size.take().unwrap_or_else(chosen);
        ui.label("Frame");
        let field = ui
            .add(TextEdit::singleline(&mut text).id_salt("size").hint_text(size).desired_width(80.0))
            .on_hover_text("The scene's size, such as 1920x1080. The window shows its shape.");
        if field.has_focus() {
            self.files.frame_size = Some(text);
        } else if field.lost_focus() && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            match (!text.trim().is_empty()).then(|| parse_size(&text)).transpose() {
                Ok(size) if size == self.scene.size => {}
                Ok(size) => self.apply(|scene| scene.size = size),
                Err(error) => self.tell(Err(error)),
            }
        }
    }

    fn still_field(&mut self, ui: &mut Ui) {
        let hint = "The moment that a rendered still shows";
        ui.label("Still at").on_hover_text(hint);
        let mut time = self.scene.time;
        if let Some(time) = &mut time {
            let mut seconds = time.as_secs_f64();
            ui.add(DragValue::new(&mut seconds).range(0.0..=MAX_SECONDS).speed(0.02).max_decimals(3).suffix(" s"));
            if is_edit(time.as_secs_f64(), seconds, 3) {
                *time = Duration::from_secs_f64(seconds);
            }
        }
        let label = if time.is_some() { "Now" } else { "Set to now" };
        if ui.button(label).on_hover_text("Make a rendered still show this moment").clicked() {
            time = Some(self.clock.now);
        }
        if time != self.scene.time {
            self.apply(|scene| scene.time = time);
        }
    }

    fn input_rows(&mut self, ui: &mut Ui) {
        for role in Role::ALL {
            let Some(name) = self.scene.files[role]
                .as_ref()
                .and_then(|path| path.file_name())
                .map(|name| name.display().to_string())
            else {
                continue;
            };
            ui.horizontal(|ui| {
                if ui.small_button("Clear").clicked() {
                    self.apply(|scene| scene.files[role] = None);
                }
                ui.add(egui::Label::new(format!("{}: {name}", role.key())).truncate());
            });
        }
        ui.horizontal(|ui| {
            ui.label("Open or drop a file as");
            let roles: Vec<(&str, &str)> =
                ["whatever it is"].into_iter().chain(Role::ALL.map(Role::key)).map(|name| (name, "")).collect();
            if let Some(index) = choose(ui, "role", 120.0, self.files.open_as.map_or(roles[0].0, Role::key), &roles) {
                self.files.open_as = index.checked_sub(1).map(|index| Role::ALL[index]);
            }
        });
    }

    fn name_rows(&mut self, ui: &mut Ui) {
        type Action = fn(&mut Studio);
        let rows: [(&str, &mut String, &str, Action); 4] = [
            ("Open", &mut self.files.open_name, "a path, or nothing to browse", Self::open_typed),
            ("Save scene", &mut self.files.scene_name, "", Self::save_scene),
            ("Save preset", &mut self.files.preset_name, "", Self::save_preset),
            ("Export clip", &mut self.files.clip_name, "", Self::export_clip),
        ];
        let mut chosen = None;
        for (label, name, hint, action) in rows {
            ui.horizontal(|ui| {
                let button = ui.add_sized([84.0, 18.0], egui::Button::new(label));
                let field =
                    ui.add(TextEdit::singleline(name).id_salt(label).hint_text(hint).desired_width(f32::INFINITY));
                if button.clicked() || was_entered(&field) {
                    chosen = Some(action);
                }
            });
        }
        if let Some(action) = chosen {
            action(self);
        }
    }

    fn clip_row(&mut self, ui: &mut Ui, size: &str) {
        ui.horizontal(|ui| {
            ui.add(DragValue::new(&mut self.files.clip_seconds).range(0.1..=3600.0).speed(0.1).suffix(" s"))
                .on_hover_text("The clip's length, from time 0");
            for (text, hint, width) in
                [(&mut self.files.clip_size, size, 80.0), (&mut self.files.clip_rate, "fps", 40.0)]
            {
                ui.add(TextEdit::singleline(text).hint_text(hint).desired_width(width))
                    .on_hover_text("The clip's size, such as 1920x1080, and its frames a second");
            }
            ui.checkbox(&mut self.files.clip_loops, "Loop");
        });
    }
}
