//! The timeline, and under it a lane for each keyed parameter of the selected pane.

use egui::{Align2, Color32, CursorIcon, DragValue, FontId, Rangef, Rect, Sense, Shape, Ui, pos2, vec2};
use minamo_stage::{Keys, PaneSpec};

use super::state::Studio;
use crate::scene::MAX_SECONDS;

/// In points.
const NAME_WIDTH: f32 = 104.0;
const RULER_HEIGHT: f32 = 22.0;
const LANE_HEIGHT: f32 = 16.0;
const KEY_RADIUS: f32 = 6.0;

/// In seconds.
const SHORTEST: f64 = 10.0;

/// A key nearer than this is at the present time, which the clock keeps in microseconds.
const SAME_TIME: f64 = 1e-6;

#[derive(Clone, Copy)]
pub enum Side {
    Before,
    After,
}

/// Where each time lies across the window.
#[derive(Clone, Copy)]
struct Scale {
    xs: Rangef,
    end: f64,
}

impl Scale {
    fn x(self, seconds: f64) -> f32 {
        egui::lerp(self.xs, (seconds / self.end).min(1.0) as f32)
    }

    fn seconds(self, x: f32) -> f64 {
        f64::from(egui::remap_clamp(x, self.xs, 0.0..=1.0)) * self.end
    }
}

impl Studio {
    /// What the lanes add to the bar's height. Past a quarter of the window they scroll.
    pub(super) fn lanes_height(&self, ui: &Ui) -> f32 {
        let most = (ui.ctx().content_rect().height() / 4.0 / LANE_HEIGHT).floor();
        (self.scene.panes[self.selected].keys.len() as f32).min(most) * LANE_HEIGHT
    }

    pub(super) fn timeline(&mut self, ui: &mut Ui) {
        // It must not stretch under the pointer.
        if !ui.input(|input| input.pointer.any_down() || input.pointer.any_released()) {
            self.timeline_end = self.last_second();
        }
        let across = ui.available_rect_before_wrap().x_range();
        let xs = Rangef::new(across.min + NAME_WIDTH + KEY_RADIUS, across.max - 2.0 * KEY_RADIUS);
        let scale = Scale { xs, end: self.timeline_end.max(SHORTEST) };
        let mut pane = self.scene.panes[self.selected].clone();
        let height = self.lanes_height(ui);
        let rows = ui.scope(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            self.ruler(ui, scale);
            egui::ScrollArea::vertical().id_salt("lanes").max_height(height).min_scrolled_height(height).show(
                ui,
                |ui| {
                    pane.keys.clone().iter().for_each(|keys| self.lane(ui, scale, &mut pane, keys));
                },
            );
        });
        let x = scale.x(self.clock.now.as_secs_f64());
        let ys = rows.response.rect.y_range();
        let color = Color32::from_rgb(90, 200, 255);
        ui.painter().vline(x, ys, (1.5, color));
        ui.painter().circle_filled(pos2(x, ys.min + RULER_HEIGHT - 5.0), 4.5, color);
        self.replace_selected(pane);
    }

    /// It reaches every key and touch, with room to drag the last key further.
    fn last_second(&self) -> f64 {
        let keys = self.scene.panes.iter().flat_map(|pane| &pane.keys).flat_map(Keys::times).map(|time| time * 1.1);
        let touch = self.scene.track.as_ref().filter(|_| !self.demonstrating).and_then(|track| track.events().last());
        let others = [Some(self.clock.furthest), self.scene.time, touch.map(|event| event.time)];
        keys.chain(others.into_iter().flatten().map(|time| time.as_secs_f64())).fold(SHORTEST, f64::max)
    }

    fn ruler(&mut self, ui: &mut Ui, scale: Scale) {
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), RULER_HEIGHT));
        let (name, rail) = row.split_left_right_at_x(row.left() + NAME_WIDTH);
        let mut seconds = self.clock.now.as_secs_f64();
        let field = DragValue::new(&mut seconds).speed(0.02).fixed_decimals(2).suffix(" s").update_while_editing(false);
        let field = ui.place(name.shrink2(vec2(0.0, 2.0)).with_max_x(name.right() - 8.0), field);
        if field.gained_focus() {
            self.clock.playing = false;
        }
        if field.on_hover_text("Click to type a time").changed() {
            self.clock.jump(seconds.min(MAX_SECONDS));
        }
        self.scrub(ui, rail, scale, "ruler");

        let painter = ui.painter();
        let line = ui.visuals().widgets.inactive.bg_fill;
        let y = rail.bottom() - 5.0;
        painter.hline(scale.xs, y, (4.0, line));
        let step = tick_step(scale);
        for seconds in (0..=(scale.end / step) as u32).map(|tick| f64::from(tick) * step) {
            let x = scale.x(seconds);
            painter.vline(x, rail.top() + 3.0..=y, (1.0, line));
            let label =
                painter.layout_no_wrap(seconds.to_string(), FontId::proportional(10.0), ui.visuals().text_color());
            if x + 3.0 + label.size().x <= rail.right() {
                painter.galley(pos2(x + 3.0, rail.top() + 1.0), label, Color32::PLACEHOLDER);
            }
        }
    }

    fn scrub(&mut self, ui: &Ui, rail: Rect, scale: Scale, name: &str) {
        let response = ui.interact(rail, egui::Id::unique(("scrub", name)), Sense::CLICK | Sense::DRAG);
        if let Some(point) = response.interact_pointer_pos() {
            self.clock.jump(scale.seconds(point.x));
        }
    }

    fn lane(&mut self, ui: &mut Ui, scale: Scale, pane: &mut PaneSpec, keys: &Keys) {
        let (_, row) = ui.allocate_space(vec2(ui.available_width(), LANE_HEIGHT));
        let name = keys.name;
        let font = FontId::proportional(11.5);
        let y = row.center().y;
        ui.painter().text(row.left_center(), Align2::LEFT_CENTER, name, font, ui.visuals().text_color());
        ui.painter().hline(scale.xs, y, ui.visuals().widgets.noninteractive.bg_stroke);
        self.scrub(ui, row.with_min_x(row.left() + NAME_WIDTH), scale, name);
        for (index, time) in keys.times().enumerate() {
            let middle = pos2(scale.x(time), y);
            let grip = Rect::from_center_size(middle, vec2(2.0 * KEY_RADIUS, LANE_HEIGHT));
            let key = ui
                .interact(grip, egui::Id::unique(("key", name, index)), Sense::CLICK | Sense::DRAG)
                .on_hover_cursor(CursorIcon::ResizeHorizontal)
                .on_hover_text(format!(
                    "{name} at {time} s\nClick to go there, drag to move it, right click to remove it"
                ));
            let is_lit = key.hovered() || key.dragged() || self.is_now(time);
            let corners =
                [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0)].map(|(x, y)| middle + vec2(x, y) * KEY_RADIUS);
            let outline = if is_lit { Color32::WHITE } else { ui.visuals().panel_fill };
            ui.painter().add(Shape::convex_polygon(corners.into(), Color32::GOLD, (1.0, outline)));

            // egui takes a long press for a drag, and that must not nudge the key.
            let has_moved = key.drag_delta().x != 0.0;
            if key.clicked() {
                self.clock.jump(time);
            } else if key.secondary_clicked() {
                pane.remove_key(name, index);
            } else if let Some(point) = key.interact_pointer_pos().filter(|_| has_moved) {
                pane.move_key(name, index, scale.seconds(point.x));
            }
        }
    }

    fn is_now(&self, seconds: f64) -> bool {
        (seconds - self.clock.now.as_secs_f64()).abs() < SAME_TIME
    }

    /// The time of the selected pane's nearest key on one side of the present.
    pub(super) fn key_on(&self, side: Side) -> Option<f64> {
        let now = self.clock.now.as_secs_f64();
        let times = self.scene.panes.get(self.selected)?.keys.iter().flat_map(Keys::times);
        let others = times.filter(|time| !self.is_now(*time));
        match side {
            Side::Before => others.filter(|time| *time < now).reduce(f64::max),
            Side::After => others.filter(|time| *time > now).reduce(f64::min),
        }
    }

    pub(super) fn jump_to_key(&mut self, side: Side) {
        if let Some(seconds) = self.key_on(side) {
            self.clock.jump(seconds);
        }
    }

    /// Removes the selected pane's keys at the present time.
    pub(super) fn remove_keys_here(&mut self) {
        let Some(mut pane) = self.scene.panes.get(self.selected).cloned() else { return };
        for keys in pane.keys.clone() {
            if let Some(index) = keys.times().position(|time| self.is_now(time)) {
                pane.remove_key(keys.name, index);
            }
        }
        self.replace_selected(pane);
    }
}

/// The shortest round number of seconds that leaves room for a label.
fn tick_step(scale: Scale) -> f64 {
    let least = (scale.end * f64::from(70.0 / scale.xs.span())).max(1.0);
    let power = 10f64.powi(least.log10() as i32);
    [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|step| *step >= least).unwrap_or(10.0 * power)
}
