//! What every drop, stroke and body becomes before it reaches a solver.

use glam::Vec2;

/// A bump that is stamped on the water before `step`.
#[derive(Debug, Clone, Copy)]
pub struct Impulse {
    pub step: u64,
    pub time: f64,
    /// In cells.
    pub center: Vec2,
    pub radius: f32,
    pub height: f32,
    /// 1 for the strongest impulse of an ordinary drop.
    pub strength: f32,
    /// Only the dispersive model is given any but the default.
    pub shape: Shape,
}

/// How a body's impulse differs from a drop's.
#[derive(Debug, Clone, Copy)]
pub struct Shape {
    /// Along its length, and as long as it is times its width.
    pub length: Vec2,
    /// A dome adds water. The usual bump takes from a ring round it what it adds in its middle.
    pub is_dome: bool,
    /// The foam that it leaves in its middle, from 0 to 1.
    pub foam: f32,
}

impl Default for Shape {
    fn default() -> Self {
        Self { length: Vec2::X, is_dome: false, foam: 0.0 }
    }
}
