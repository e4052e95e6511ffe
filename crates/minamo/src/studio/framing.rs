//! The camera. Moving it changes the pane, so a saved scene and an export start from the view that was chosen.

use std::time::Duration;

use egui::{DragValue, Ui};
use glam::Vec2;
use minamo_scenery::Orbit;
use minamo_stage::{Action, CAMERA, Effect, PaneSpec, Pointer, Steering};

use super::state::Studio;
use super::widgets::{is_edit, key_button};

/// Whether the main button orbits this pane's camera, as there is no water to stir with it.
pub fn orbits_by_main_button(pane: &PaneSpec) -> bool {
    matches!(pane.effect(), Effect::Water | Effect::Coast | Effect::GrabRipple)
}

impl Studio {
    /// Moves each 3D pane's camera by the frame's events, and returns those that are left to record.
    pub(super) fn steer(&mut self, mut events: Vec<(Action, u64, Vec2)>) -> Vec<(Action, u64, Vec2)> {
        // An example's own pane has no settings to keep its camera in.
        if self.scene.panes.is_empty() || events.is_empty() {
            return events;
        }
        let pointers = events.iter().map(|&(action, finger, at)| Pointer { time: Duration::ZERO, action, finger, at });
        let mut panes = self.scene.panes.clone();
        let gripping = self.steering;
        for (index, pane) in panes.iter_mut().enumerate() {
            let Some(before) = self.player.camera(index) else { continue };
            let mut camera = before;
            let mut steering = gripping;
            for pointer in pointers.clone() {
                match orbits_by_main_button(pane) {
                    true => steering.follow(&mut camera, &pointer),
                    false => Steering::follow_secondary(&mut camera, &pointer),
                }
            }
            if camera != before {
                // Else a drag would leave a key in every frame.
                self.clock.playing &= pane.keys_of(CAMERA).is_none();
                pane.frame(self.clock.now.as_secs_f64(), camera);
            }
        }
        pointers.for_each(|pointer| self.steering.follow(&mut Orbit::new(0.0, 0.0, 1.0), &pointer));
        if panes != self.scene.panes {
            self.apply(|scene| scene.panes = panes);
        }
        events.retain(|(action, ..)| !matches!(action, Action::Turn | Action::Zoom));
        events
    }
}

/// The camera's row in the panel.
pub fn show(ui: &mut Ui, pane: &mut PaneSpec, shown: Orbit, seconds: f64) {
    ui.horizontal(|ui| {
        let key = key_button(ui, true, pane.keys_of(CAMERA).is_some());
        let mut camera = shown;
        ui.label("camera").on_hover_text("Yaw, pitch and distance");
        ui.add(DragValue::new(&mut camera.yaw).range(-1e4..=1e4).max_decimals(1).suffix("°"));
        ui.add(DragValue::new(&mut camera.pitch).range(-90.0..=90.0).speed(0.3).max_decimals(1).suffix("°"));
        ui.add(
            DragValue::new(&mut camera.distance).range(0.3..=Orbit::FURTHEST).speed(0.1).max_decimals(1).suffix(" m"),
        );
        let numbers = [(shown.yaw, camera.yaw), (shown.pitch, camera.pitch), (shown.distance, camera.distance)];
        if key.clicked() {
            pane.set_camera_key(seconds, camera);
        } else if key.secondary_clicked() && pane.keys_of(CAMERA).is_some() {
            pane.remove_keys(CAMERA);
            pane.frame(seconds, camera);
        } else if numbers.into_iter().any(|(before, after)| is_edit(before.into(), after.into(), 1)) {
            pane.frame(seconds, camera);
        }
    });
}
