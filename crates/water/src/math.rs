//! Small pieces that several files need.

pub const GRAVITY: f32 = 9.81;

/// As smoothstep, with the edges in either order.
pub fn ease(start: f32, end: f32, x: f32) -> f32 {
    let t = ((x - start) / (end - start)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The left, right, lower and upper planes of a view, facing inwards.
pub fn sides_of_view(clip_from_world: &glam::Mat4) -> [glam::Vec4; 4] {
    let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
    [w + x, w - x, w + y, w - y]
}
