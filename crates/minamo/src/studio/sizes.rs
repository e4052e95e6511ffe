//! How large the window and its parts are. Lengths are in points unless they are whole numbers.

use egui::{Vec2, vec2};

pub const PANEL_WIDTH: f32 = 344.0;

/// The bar under the panes, with no lanes of keys.
pub const BAR_HEIGHT: f32 = 72.0;

/// The smallest window that has room for the controls.
pub const LEAST_WINDOW: Vec2 = vec2(500.0, 320.0);

/// A window with controls starts no lower than this, for the panel's sake.
const PANEL_HEIGHT: f32 = 720.0;

/// How much of a screen a new window may take. Its title bar and the desktop's own bars need the rest.
const SCREEN_SHARE: Vec2 = vec2(0.95, 0.85);

/// The largest frame of this shape in `room`.
pub fn fit(shape: [u32; 2], room: [u32; 2]) -> [u32; 2] {
    let scale = (f64::from(room[0]) / f64::from(shape[0])).min(f64::from(room[1]) / f64::from(shape[1]));
    shape.map(|side| ((f64::from(side) * scale).round() as u32).max(1))
}

/// A window that shows `frame` whole, or as large as the screen lets it.
pub fn first_window(frame: Vec2, has_controls: bool, screen: Option<Vec2>) -> Vec2 {
    let most = screen.map_or(Vec2::INFINITY, |screen| (screen * SCREEN_SHARE).floor());
    let (controls, least) = match has_controls {
        true => (vec2(PANEL_WIDTH, BAR_HEIGHT), vec2(LEAST_WINDOW.x, PANEL_HEIGHT)),
        false => (Vec2::ZERO, Vec2::splat(1.0)),
    };
    (frame * ((most - controls) / frame).min_elem().clamp(0.0, 1.0) + controls).max(least).min(most)
}
