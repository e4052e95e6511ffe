//! The twins of what the shaders share.

/// As smoothstep, with the edges in either order.
pub fn ease(start: f32, end: f32, x: f32) -> f32 {
    let t = ((x - start) / (end - start)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
