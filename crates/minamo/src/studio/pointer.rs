//! From the mouse and fingers in the window to events in a pane.

use egui::{Event, PointerButton, Pos2, Rect, TouchPhase, vec2};
use glam::Vec2;
use minamo_stage::Action;

use crate::scene::Cell;

const MOUSE: u64 = 0;

/// The fingers of a touch screen are numbered from here, clear of a scene's typed touches.
const FIRST_FINGER: u64 = 1 << 20;

/// Where the frame lies in the window.
pub struct Placement {
    pub rect: Rect,
    pub pixels_a_point: f32,
    pub cells: Vec<Cell>,
}

impl Placement {
    pub fn pixel(&self, point: Pos2) -> Vec2 {
        Vec2::new(point.x - self.rect.left(), point.y - self.rect.top()) * self.pixels_a_point
    }

    pub fn point(&self, cell: &Cell, uv: Vec2) -> Pos2 {
        let rect = cell.rect;
        self.rect.min
            + vec2(rect.x as f32 + uv.x * rect.width as f32, rect.y as f32 + uv.y * rect.height as f32)
                / self.pixels_a_point
    }

    pub fn cell_at(&self, point: Pos2) -> Option<Cell> {
        self.cells.iter().copied().find(|cell| cell.shows(self.pixel(point)))
    }
}

#[derive(Default)]
pub struct Fingers {
    /// Each pointer that is down, and the pane that it went down in.
    pub down: Vec<(u64, Cell)>,
}

impl Fingers {
    pub fn events(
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
