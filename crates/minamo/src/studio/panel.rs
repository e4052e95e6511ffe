//! The panel beside the panes.

use egui::{ComboBox, Ui};
use minamo_core::Settings;
use minamo_stage::Effect;

use super::keys::VIEWS;
use super::{Studio, framing, sliders};
use crate::scene::{self, Layout, MAX_PANES, Role};

impl Studio {
    pub(super) fn panel(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        self.layout_rows(ui);
        ui.separator();
        self.pane_list(ui);
        ui.separator();
        egui::Panel::bottom("files").frame(egui::Frame::NONE).resizable(false).show(ui, |ui| self.file_rows(ui));
        self.selected_pane(ui);
    }

    fn layout_rows(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let wipe = Layout::Wipe { left: self.selected, at: 0.5 };
            for (layout, label) in [(Layout::Grid, "Grid"), (Layout::Single(self.selected), "Enlarge"), (wipe, "Wipe")]
            {
                let is_current = std::mem::discriminant(&layout) == std::mem::discriminant(&self.scene.layout);
                if ui.selectable_label(is_current, label).clicked() {
                    self.scene.layout = layout;
                }
            }
            ui.separator();
            ComboBox::from_id_salt("view").selected_text(VIEWS[self.player.inspect as usize].1).show_ui(ui, |ui| {
                for (view, label) in VIEWS {
                    ui.selectable_value(&mut self.player.inspect, view, label);
                }
            });
        });
    }

    fn pane_list(&mut self, ui: &mut Ui) {
        egui::ScrollArea::vertical().id_salt("panes").max_height(130.0).auto_shrink([false, true]).show(ui, |ui| {
            for index in 0..self.scene.panes.len() {
                ui.horizontal(|ui| {
                    if ui.selectable_label(index == self.selected, self.scene.panes[index].label()).clicked() {
                        self.select(index);
                    }
                    let cost = self.player.cost(index);
                    let gpu = cost.gpu.map_or("n/a".into(), |microseconds| format!("{:.2}", microseconds / 1000.0));
                    ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                        ui.weak(format!("GPU {gpu}  CPU {:.2} ms", cost.cpu / 1000.0))
                            .on_hover_text("A frame of this pane, its scenery included");
                    });
                });
            }
        });
        ui.horizontal(|ui| {
            let (count, selected) = (self.scene.panes.len(), self.selected);
            if ui.add_enabled(count < MAX_PANES, egui::Button::new("Duplicate pane")).clicked() {
                self.apply(|scene| scene.panes.push(scene.panes[selected].clone()));
                self.select(self.scene.panes.len() - 1);
            }
            if ui.add_enabled(count > 1, egui::Button::new("Remove pane")).clicked() {
                self.apply(|scene| scene.remove_pane(selected));
            }
        });
    }

    fn selected_pane(&mut self, ui: &mut Ui) {
        let mut pane = self.scene.panes[self.selected].clone();
        let (effect, schema) = (pane.effect(), pane.settings.schema());
        ui.horizontal(|ui| {
            let effects = Effect::ALL.map(|effect| (effect.schema().effect, ""));
            if let Some(index) = choose(ui, "effect", schema.effect, &effects) {
                pane = Settings::new(Effect::SCHEMAS[index]).into();
            }
            if let Some(index) = choose(ui, "preset", pane.settings.preset_name(), schema.presets) {
                pane.settings =
                    Settings::preset(schema, schema.presets[index].0).unwrap_or_else(|_| Settings::new(schema));
            }
            let sceneries: Vec<(&str, &str)> = effect.sceneries().iter().map(|name| (*name, "")).collect();
            if let Some(index) =
                (!sceneries.is_empty()).then(|| choose(ui, "scenery", pane.scenery_name(), &sceneries)).flatten()
            {
                pane.scenery = Some(sceneries[index].0);
            }
        });
        ui.horizontal(|ui| {
            if ui.button("Reset").on_hover_text("Return to the preset").clicked() {
                pane.settings.reset();
                pane.keys.clear();
            }
            let copies = [
                ("Copy as Rust", scene::as_rust(&pane.settings)),
                ("Copy as command", scene::as_command(&pane, &self.scene.files)),
            ];
            for (label, text) in copies {
                if ui.button(label).on_hover_text(egui::RichText::new(&text).monospace()).clicked() {
                    ui.ctx().copy_text(text);
                    self.tell(Ok("Copied to the clipboard.".into()));
                }
            }
        });
        egui::ScrollArea::vertical().id_salt("params").auto_shrink(false).show(ui, |ui| {
            let (settings, seconds) = (pane.settings.clone(), self.clock.now.as_secs_f64());
            let camera = self.player.camera(self.selected);
            let setup = sliders::Setup { is_3d: camera.is_some(), has_backdrop: !pane.is_alone() };
            pane.settings = sliders::show(ui, &mut pane, settings, setup, seconds);
            if let Some(camera) = camera {
                sliders::show_light(ui, &mut pane, setup, seconds);
                framing::show(ui, &mut pane, camera, seconds);
            }
        });
        if pane != self.scene.panes[self.selected] {
            let selected = self.selected;
            self.apply(|scene| scene.panes[selected] = pane);
        }
    }

    fn file_rows(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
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
            if let Some(index) = choose(ui, "role", self.files.open_as.map_or(roles[0].0, Role::key), &roles) {
                self.files.open_as = index.checked_sub(1).map(|index| Role::ALL[index]);
            }
        });
        let mut clicked = [false; 4];
        let rows = [
            ("Open", &mut self.files.open_name),
            ("Save scene", &mut self.files.scene_name),
            ("Save preset", &mut self.files.preset_name),
            ("Export clip", &mut self.files.clip_name),
        ];
        for ((label, name), clicked) in rows.into_iter().zip(&mut clicked) {
            ui.horizontal(|ui| {
                *clicked = ui.add_sized([84.0, 18.0], egui::Button::new(label)).clicked();
                let hint = if label == "Open" { "a path, or nothing to browse" } else { "" };
                ui.add(egui::TextEdit::singleline(name).hint_text(hint).desired_width(f32::INFINITY));
            });
        }
        ui.horizontal(|ui| {
            ui.add(egui::DragValue::new(&mut self.files.clip_seconds).range(0.1..=3600.0).speed(0.1).suffix(" s"))
                .on_hover_text("The clip's length, from time 0");
            for (text, hint, width) in
                [(&mut self.files.clip_size, "as shown", 72.0), (&mut self.files.clip_rate, "fps", 40.0)]
            {
                ui.add(egui::TextEdit::singleline(text).hint_text(hint).desired_width(width))
                    .on_hover_text("The clip's size, such as 1920x1080, and its frames a second");
            }
            ui.checkbox(&mut self.files.clip_loops, "Loop");
            if let Some((_, _, cancelled)) = &self.files.export
                && ui.button("Cancel").clicked()
            {
                cancelled.store(true, std::sync::atomic::Ordering::Relaxed);
            }
        });
        ui.add_space(4.0);
        for (action, _) in [Self::open_typed, Self::save_scene, Self::save_preset, Self::export_clip]
            .into_iter()
            .zip(clicked)
            .filter(|(_, clicked)| *clicked)
        {
            action(self);
        }
    }
}

/// A menu of names with their tooltips. Returns the index of one that was just chosen.
pub fn choose(ui: &mut Ui, id: &str, current: &str, choices: &[(&str, &str)]) -> Option<usize> {
    let mut chosen = None;
    ComboBox::from_id_salt(id).width(92.0).selected_text(current).show_ui(ui, |ui| {
        for (index, (name, hint)) in choices.iter().enumerate() {
            let item = ui.selectable_label(*name == current, *name);
            if (if hint.is_empty() { item } else { item.on_hover_text(hint.trim()) }).clicked() && *name != current {
                chosen = Some(index);
            }
        }
    });
    chosen
}
