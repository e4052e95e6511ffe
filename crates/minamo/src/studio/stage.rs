//! The panes on screen, and the pointer on them. One pointer is mirrored to all.

use std::time::{Duration, Instant};

use anyhow::Result;
use egui::emath::GuiRounding;
use egui::{Color32, Pos2, Rect, Sense, pos2, vec2};
use glam::Vec2;
use minamo_stage::{Action, Effect, Pointer};

use super::pointer::Placement;
use super::sizes;
use super::state::Studio;
use crate::player::UiRenderer;
use crate::scene::Layout;

/// Round the frame. It is not black, so that a dark or transparent frame still shows its shape.
const SURROUND: Color32 = Color32::from_gray(16);

impl Studio {
    pub(super) fn stage(&mut self, ui: &mut egui::Ui, renderer: &mut UiRenderer) -> Result<()> {
        let room = ui.max_rect();
        let pixels_a_point = ui.pixels_per_point();
        let pixels = [room.width(), room.height()].map(|side| ((side * pixels_a_point).round() as u32).max(1));
        // It is drawn at the size that it is seen, in the middle and on whole pixels.
        let size = self.frame_size().map_or(pixels, |frame| sizes::fit(frame, pixels));
        let [margin, extent] = [[0, 1].map(|axis| (pixels[axis] - size[axis]) / 2), size]
            .map(|[x, y]| vec2(x as f32, y as f32) / pixels_a_point);
        let rect = Rect::from_min_size(room.min.round_to_pixels(pixels_a_point) + margin, extent);
        let placement = Placement { rect, pixels_a_point, cells: self.player.cells(&self.scene, size) };
        ui.painter().rect_filled(room, 0.0, SURROUND);
        ui.painter().rect_filled(rect, 0.0, Color32::BLACK);
        let response = ui.interact(rect, ui.scope_id().with("stage"), Sense::click_and_drag());
        let on_wipe = self.drag_wipe(ui, rect);

        let before = self.clock.now;
        self.clock.tick(Instant::now());
        let events = self.fingers.events(ui, &placement, &response, on_wipe);
        if let Some((_, cell)) = self.fingers.down.first() {
            self.selected = cell.pane;
        }
        let events = self.steer(events);
        let events = self.with_tools(ui, events);
        self.record(before, events);

        let track = self.scene.track.as_ref().expect("the studio's scene always has a track");
        let frame = self.player.render(&self.scene, track, size, self.clock.now)?;
        let is_busy =
            !self.player.is_calm(&self.scene) || track.events().last().is_some_and(|event| event.time > self.clock.now);
        // While a slider is held, letting it go will bring the next frame.
        if self.clock.playing && is_busy || self.outdated && !ui.input(|input| input.pointer.any_down()) {
            ui.ctx().request_repaint();
        } else {
            self.clock.rest();
        }

        let texture = self.texture_of(frame, renderer);
        ui.painter().image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        self.decorate(ui, &placement, response.hover_pos());
        Ok(())
    }

    /// In a flow, or an example that may be one, Shift makes a press dig, and Ctrl makes it build. A flow's events are
    /// placed on its land, so that they stay there when the camera moves.
    fn with_tools(&self, ui: &egui::Ui, mut events: Vec<(Action, u64, Vec2)>) -> Vec<(Action, u64, Vec2)> {
        let has_tools = self.scene.panes.get(self.selected).is_none_or(|pane| pane.effect() == Effect::Flow);
        let keys = ui.input(|input| input.modifiers);
        for (action, _, at) in events.iter_mut().filter(|_| has_tools) {
            *at = self.player.locate(self.selected, *at);
            *action = match *action {
                Action::Press if keys.shift => Action::Dig,
                Action::Press if keys.command => Action::Build,
                other => other,
            };
        }
        events
    }

    fn texture_of(&mut self, frame: wgpu::TextureView, renderer: &mut UiRenderer) -> egui::TextureId {
        if let Some((old, _)) = self.texture.take_if(|(_, shown)| *shown != frame) {
            renderer.0.free_texture(&old);
        }
        let device = &self.player.gpu().device;
        let register = || (renderer.0.register_native_texture(device, &frame, wgpu::FilterMode::Nearest), frame);
        self.texture.get_or_insert_with(register).0
    }

    /// Adds the frame's events to the track, spread over the time since the last frame.
    fn record(&mut self, before: Duration, events: Vec<(Action, u64, Vec2)>) {
        let (Some(track), count @ 1..) = (&mut self.scene.track, events.len() as u32) else { return };
        if std::mem::take(&mut self.demonstrating) {
            *track = track.until(before);
        }
        // Each event needs its own moment after the last frame, even while paused.
        self.clock.seek(self.clock.now.max(before + Duration::from_micros(count.into())));
        let gap = Duration::from_micros((self.clock.now - before).as_micros() as u64 / u64::from(count));
        for (index, (action, finger, at)) in (1..).zip(events) {
            track.insert(Pointer { time: before + gap * index, action, finger, at });
        }
        // After scrubbing back, a pane that is out of sight may be ahead of these events.
        self.player.rewind_past(before);
    }

    /// Lets the wipe's line be dragged, and says whether the pointer is on it.
    fn drag_wipe(&mut self, ui: &egui::Ui, rect: Rect) -> bool {
        let Layout::Wipe { at, .. } = &mut self.scene.layout else { return false };
        let grip =
            Rect::from_center_size(pos2(rect.left() + *at * rect.width(), rect.center().y), vec2(24.0, rect.height()));
        let response = ui
            .interact(grip, ui.scope_id().with("wipe"), Sense::drag())
            .on_hover_cursor(egui::CursorIcon::ResizeHorizontal);
        if let Some(point) = response.interact_pointer_pos() {
            *at = ((point.x - rect.left()) / rect.width()).clamp(0.02, 0.98);
        }
        response.contains_pointer() || response.dragged()
    }

    fn decorate(&self, ui: &egui::Ui, placement: &Placement, hover: Option<Pos2>) {
        let painter = ui.painter().with_clip_rect(placement.rect);
        let white = egui::Stroke::new(1.5, Color32::WHITE);
        if let (Layout::Wipe { .. }, [_, right]) = (self.scene.layout, &placement.cells[..]) {
            let middle = pos2(
                placement.rect.left() + right.shown.x as f32 / placement.pixels_a_point,
                placement.rect.center().y,
            );
            painter.vline(middle.x, placement.rect.y_range(), white);
            painter.circle(middle, 11.0, Color32::from_black_alpha(190), white);
            return;
        }
        let hovered = hover.and_then(|point| Some((placement.cell_at(point)?, placement.pixel(point))));
        for cell in placement.cells.iter().filter(|_| placement.cells.len() > 1) {
            if let Some((under, pixel)) = hovered.filter(|(under, _)| under != cell) {
                painter.circle(placement.point(cell, under.uv(pixel)), 5.0, Color32::from_black_alpha(90), white);
            }
            if cell.pane == self.selected && self.shows_controls {
                let outline = Rect::from_min_max(placement.point(cell, Vec2::ZERO), placement.point(cell, Vec2::ONE));
                painter.rect_stroke(outline, 0.0, (2.0, Color32::from_rgb(90, 200, 255)), egui::StrokeKind::Inside);
            }
        }
    }
}
