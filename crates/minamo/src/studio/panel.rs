//! The panel beside the panes.

use egui::{ComboBox, ScrollArea, Ui};
use minamo_core::Settings;
use minamo_stage::Effect;

use super::shortcuts::VIEWS;
use super::state::Studio;
use super::widgets::choose;
use super::{framing, sliders};
use crate::scene::{self, Layout, MAX_PANES, Role};

/// In points: a row of controls, and what the panel needs beside its lists of panes and inputs.
const ROW_HEIGHT: f32 = 24.0;
const FIXED_HEIGHT: f32 = 420.0;

const LISTED_PANES: usize = 6;

impl Studio {
    /// With room, only the parameters scroll. Without, everything does.
    pub(super) fn panel(&mut self, ui: &mut Ui) {
        let inputs = Role::ALL.into_iter().filter(|role| self.scene.files[*role].is_some()).count();
        let rows = self.scene.panes.len().min(LISTED_PANES) + inputs;
        let scrolling = |id: &str| ScrollArea::vertical().id_salt(id).auto_shrink(false).min_scrolled_height(0.0);
        if ui.available_height() >= FIXED_HEIGHT + ROW_HEIGHT * rows as f32 {
            self.pane_rows(ui);
            egui::Panel::bottom("files").frame(egui::Frame::NONE).resizable(false).show(ui, |ui| self.file_rows(ui));
            self.effect_rows(ui);
            scrolling("params").show(ui, |ui| self.parameter_rows(ui));
        } else {
            scrolling("all").show(ui, |ui| {
                self.pane_rows(ui);
                egui::CollapsingHeader::new(egui::RichText::new("Frame and files").strong())
                    .show_unindented(ui, |ui| self.file_rows(ui));
                ui.separator();
                self.effect_rows(ui);
                self.parameter_rows(ui);
            });
        }
    }

    fn pane_rows(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        self.layout_rows(ui);
        ui.separator();
        self.pane_list(ui);
        ui.separator();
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
        let height = ROW_HEIGHT * self.scene.panes.len().min(LISTED_PANES) as f32;
        let list = ScrollArea::vertical().id_salt("panes").max_height(height).min_scrolled_height(height);
        list.auto_shrink([false, true]).show(ui, |ui| {
            for index in 0..self.scene.panes.len() {
                let cost = self.player.cost(index);
                let label = self.scene.panes[index].label();
                let gpu = cost.gpu.map_or("n/a".into(), |microseconds| format!("{:.2}", microseconds / 1000.0));
                let (is_clicked, _) = egui::Sides::new().shrink_left().truncate().show(
                    ui,
                    |ui| ui.selectable_label(index == self.selected, label).clicked(),
                    |ui| {
                        ui.weak(format!("GPU {gpu}  CPU {:.2} ms", cost.cpu / 1000.0))
                            .on_hover_text("A frame of this pane, its scenery included")
                    },
                );
                if is_clicked {
                    self.select(index);
                }
            }
        });
        ui.horizontal(|ui| {
            let count = self.scene.panes.len();
            let selected = self.selected;
            if ui.add_enabled(count < MAX_PANES, egui::Button::new("Duplicate pane")).clicked() {
                self.apply(|scene| scene.panes.push(scene.panes[selected].clone()));
                self.select(self.scene.panes.len() - 1);
            }
            if ui.add_enabled(count > 1, egui::Button::new("Remove pane")).clicked() {
                self.apply(|scene| scene.remove_pane(selected));
            }
        });
    }

    fn effect_rows(&mut self, ui: &mut Ui) {
        let mut pane = self.scene.panes[self.selected].clone();
        let effect = pane.effect();
        let schema = pane.settings.schema();
        ui.horizontal(|ui| {
            let effects = Effect::ALL.map(|effect| (effect.schema().effect, ""));
            if let Some(index) = choose(ui, "effect", 108.0, schema.effect, &effects) {
                pane = Settings::new(Effect::SCHEMAS[index]).into();
            }
            if let Some(index) = choose(ui, "preset", 120.0, pane.settings.preset_name(), schema.presets) {
                pane.settings =
                    Settings::preset(schema, schema.presets[index].0).unwrap_or_else(|_| Settings::new(schema));
            }
            let sceneries: Vec<(&str, &str)> = effect.sceneries().iter().map(|name| (*name, "")).collect();
            if let Some(index) =
                (!sceneries.is_empty()).then(|| choose(ui, "scenery", 80.0, pane.scenery_name(), &sceneries)).flatten()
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
        self.replace_selected(pane);
    }

    fn parameter_rows(&mut self, ui: &mut Ui) {
        let mut pane = self.scene.panes[self.selected].clone();
        let settings = pane.settings.clone();
        let seconds = self.clock.now.as_secs_f64();
        let camera = self.player.camera(self.selected);
        let setup = sliders::Setup { is_3d: camera.is_some(), has_backdrop: !pane.is_alone() };
        pane.settings = sliders::show(ui, &mut pane, settings, setup, seconds);
        if let Some(camera) = camera {
            sliders::show_light(ui, &mut pane, setup, seconds);
            framing::show(ui, &mut pane, camera, seconds);
        }
        self.replace_selected(pane);
    }
}
