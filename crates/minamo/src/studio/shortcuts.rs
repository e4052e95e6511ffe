//! The keyboard.

use egui::{Key, Modifiers};
use minamo_core::Inspect;
use minamo_stage::Effect;

use super::framing::orbits_by_main_button;
use super::state::Studio;
use super::timeline::Side;
use crate::scene::Layout;

pub const VIEWS: [(Inspect, &str); 4] =
    [(Inspect::Off, "Effect"), (Inspect::Height, "Height"), (Inspect::Normal, "Normals"), (Inspect::Offset, "Offset")];

impl Studio {
    /// What the bar under the panes lists: only what does something to those that show.
    pub(super) fn help(&mut self) -> String {
        let pointer = match (self.player.camera(self.selected), self.scene.panes.get(self.selected)) {
            (Some(_), Some(pane)) if orbits_by_main_button(pane) => "Drag orbits · Wheel zooms",
            (Some(_), Some(pane)) if pane.effect() == Effect::Flow => {
                "Drag pours · Shift digs · Ctrl builds · Right drag orbits"
            }
            (Some(_), _) => "Click ripples · Right drag orbits",
            (None, _) => "Click ripples",
        };
        let panes = if self.scene.panes.len() > 1 { "G grid · E enlarge · W wipe · N next pane · " } else { "" };
        format!(
            "{pointer} · Space pause · Left, Right step · S slow · R restart · {panes}V view · H hide · Ctrl+Z undo · Ctrl+S save"
        )
    }

    pub(super) fn follow_keys(&mut self, ui: &egui::Ui) {
        let pressed = |modifiers: Modifiers, key: Key| ui.input_mut(|input| input.consume_key(modifiers, key));
        let has_settings = !self.scene.panes.is_empty();
        if pressed(Modifiers::COMMAND, Key::Q) {
            self.ask_to_quit();
        }
        if pressed(Modifiers::COMMAND, Key::O) && has_settings {
            self.browse();
        }
        if pressed(Modifiers::COMMAND, Key::S) && has_settings {
            self.save_scene();
        }
        if ui.ctx().egui_wants_keyboard_input() || self.leaving.is_some() || self.quitting {
            return;
        }
        if has_settings
            && (pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) || pressed(Modifiers::COMMAND, Key::Y))
        {
            self.redo();
        } else if has_settings && pressed(Modifiers::COMMAND, Key::Z) {
            self.undo();
        }
        use Key::*;
        let shortcuts = [Space, ArrowLeft, ArrowRight, Comma, Period, Delete, Backspace, S, R, G, E, W, N, V, H];
        // Each press counts, and in its order, however many a slow frame has gathered.
        let presses: Vec<Key> = ui.input_mut(|input| {
            let shortcut = |event: &egui::Event| match *event {
                egui::Event::Key { key, pressed: true, modifiers, .. } => {
                    (shortcuts.contains(&key) && modifiers.matches_logically(Modifiers::NONE)).then_some(key)
                }
                _ => None,
            };
            input
                .events
                .extract_if(.., |event| shortcut(event).is_some())
                .filter_map(|event| shortcut(&event))
                .collect()
        });
        for key in presses {
            match key {
                Space => self.clock.playing ^= true,
                ArrowLeft => self.clock.step(-1.0),
                ArrowRight => self.clock.step(1.0),
                Comma => self.jump_to_key(Side::Before),
                Period => self.jump_to_key(Side::After),
                Delete | Backspace => self.remove_keys_here(),
                S => self.clock.speed = if self.clock.speed == 1.0 { 0.25 } else { 1.0 },
                R => self.restart(),
                G => self.scene.layout = Layout::Grid,
                E => self.scene.layout = Layout::Single(self.selected),
                W => self.scene.layout = Layout::Wipe { left: self.selected, at: 0.5 },
                N => self.select((self.selected + 1) % self.scene.panes.len().max(1)),
                V => self.player.inspect = VIEWS[(self.player.inspect as usize + 1) % VIEWS.len()].0,
                _ => self.shows_controls ^= has_settings,
            }
        }
    }
}
