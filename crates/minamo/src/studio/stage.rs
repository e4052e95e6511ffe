//! The panes on screen, and the pointer on them. One pointer is mirrored to all.

use std::time::{Duration, Instant};

use anyhow::Result;
use egui::{Color32, Event, PointerButton, Pos2, Rect, Sense, TouchPhase, pos2, vec2};
use glam::Vec2;
use minamo_stage::{Action, Pointer};

use super::Studio;
use crate::player::UiRenderer;
use crate::scene::Cell;
use crate::scene::Layout;

const MOUSE: u64 = 0;

/// The fingers of a touch screen are numbered from here, clear of a scene's typed touches.
const FIRST_FINGER: u64 = 1 << 20;

#[derive(Default)]
pub struct Stage {
    texture: Option<(egui::TextureId, wgpu::TextureView)>,
    /// Each pointer that is down, and the pane that it went down in.
    down: Vec<(u64, Cell)>,
}

/// Where the frame lies in the window.
struct Placement {
    rect: Rect,
    pixels_a_point: f32,
    cells: Vec<Cell>,
}

impl Placement {
    fn pixel(&self, point: Pos2) -> Vec2 {
        Vec2::new(point.x - self.rect.left(), point.y - self.rect.top()) * self.pixels_a_point
    }

    fn point(&self, cell: &Cell, uv: Vec2) -> Pos2 {
        let rect = cell.rect;
        self.rect.min
            + vec2(rect.x as f32 + uv.x * rect.width as f32, rect.y as f32 + uv.y * rect.height as f32)
                / self.pixels_a_point
    }

    fn cell_at(&self, point: Pos2) -> Option<Cell> {
        self.cells.iter().copied().find(|cell| cell.shows(self.pixel(point)))
    }
}

impl Studio {
    pub(super) fn stage(&mut self, ui: &mut egui::Ui, renderer: &mut UiRenderer) -> Result<()> {
        let (room, pixels_a_point) = (ui.max_rect(), ui.pixels_per_point());
        let size = [room.width(), room.height()].map(|side| ((side * pixels_a_point).round() as u32).max(1));
        let rect = Rect::from_min_size(room.min, vec2(size[0] as f32, size[1] as f32) / pixels_a_point);
        let placement = Placement { rect, pixels_a_point, cells: self.player.cells(&self.scene, size) };
        self.outdated |= self.scene.size.replace(size) != Some(size);
        let response = ui.interact(rect, ui.scope_id().with("stage"), Sense::click_and_drag());
        let on_wipe = self.drag_wipe(ui, rect);

        let before = self.clock.now;
        self.clock.tick(Instant::now());
        let events = self.stage.pointer_events(ui, &placement, &response, on_wipe);
        if let Some((_, cell)) = self.stage.down.first() {
            self.selected = cell.pane;
        }
        let events = self.steer(events);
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

        let texture = self.stage.texture(&self.player.gpu().device, renderer, frame);
        ui.painter().image(texture, rect, Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)), Color32::WHITE);
        self.decorate(ui, &placement, response.hover_pos());
        Ok(())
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
        let (painter, white) = (ui.painter().with_clip_rect(placement.rect), egui::Stroke::new(1.5, Color32::WHITE));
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

impl Stage {
    fn texture(
        &mut self,
        device: &wgpu::Device,
        renderer: &mut UiRenderer,
        frame: wgpu::TextureView,
    ) -> egui::TextureId {
        if let Some((old, _)) = self.texture.take_if(|(_, shown)| *shown != frame) {
            renderer.0.free_texture(&old);
        }
        self.texture
            .get_or_insert_with(|| {
                (renderer.0.register_native_texture(device, &frame, wgpu::FilterMode::Nearest), frame)
            })
            .0
    }

    fn pointer_events(
        &mut self,
        ui: &egui::Ui,
        placement: &Placement,
        response: &egui::Response,
        on_wipe: bool,
    ) -> Vec<(Action, u64, Vec2)> {
        let (raw, scroll) = ui.input(|input| (input.events.clone(), input.smooth_scroll_delta.y));
        // egui reports the first finger as the mouse too.
        let touching = raw.iter().any(|event| matches!(event, Event::Touch { .. }));
        let is_free = |point: Pos2| !on_wipe && ui.ctx().layer_id_at(point).is_none_or(|layer| layer == ui.layer_id());
        let mut events = vec![];
        for event in raw {
            let (action, finger, point) = match event {
                Event::Touch { id, phase: TouchPhase::Start, pos, .. } => {
                    (Action::Press, FIRST_FINGER + id.0 % FIRST_FINGER, pos)
                }
                Event::Touch { id, phase: TouchPhase::Move, pos, .. } => {
                    (Action::Move, FIRST_FINGER + id.0 % FIRST_FINGER, pos)
                }
                Event::Touch { id, pos, .. } => (Action::Lift, FIRST_FINGER + id.0 % FIRST_FINGER, pos),
                Event::PointerButton { button: PointerButton::Primary, pressed, pos, .. } if !touching => {
                    (if pressed { Action::Press } else { Action::Lift }, MOUSE, pos)
                }
                Event::PointerMoved(pos) if !touching => (Action::Move, MOUSE, pos),
                _ => continue,
            };
            let held = self.down.extract_if(.., |(held, _)| *held == finger).next().map(|(_, cell)| cell);
            let cell = if action == Action::Press { placement.cell_at(point).filter(|_| is_free(point)) } else { held };
            self.down.extend(cell.filter(|_| action != Action::Lift).map(|cell| (finger, cell)));
            events.extend(cell.map(|cell| (action, finger, cell.uv(placement.pixel(point)))));
        }

        let drag = response.drag_delta() / placement.rect.size();
        if response.dragged_by(PointerButton::Secondary) && drag != egui::Vec2::ZERO {
            events.push((Action::Turn, MOUSE, Vec2::new(drag.x, drag.y)));
        }
        if response.hovered() && scroll != 0.0 {
            events.push((Action::Zoom, MOUSE, Vec2::Y * scroll / 300.0));
        }
        events
    }
}
