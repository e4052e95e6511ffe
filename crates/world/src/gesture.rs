use std::time::Duration;

use glam::Vec2;
use minamo_click_wave::Simulation;
use minamo_core::Result;

/// What a pointer or game code does to ripples. Any number names a finger.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Gesture {
    /// A drop.
    Drop {
        /// Beside the usual, from 0.1 to 10.
        size: f32,
        /// Beside the usual, from -10 to 10.
        strength: f32,
    },
    /// A finger comes down.
    Press(u64),
    /// It moves, and leaves a wake.
    Stroke(u64),
    /// It goes.
    Lift(u64),
}

impl Gesture {
    /// Does it to any simulation, at a UV of its picture.
    pub fn apply(self, ripples: &mut Simulation, uv: Vec2, time: Duration) -> Result<()> {
        match self {
            Self::Drop { size, strength } => ripples.drop_scaled(uv, time, size, strength),
            Self::Press(finger) => ripples.press(finger, uv, time),
            Self::Stroke(finger) => ripples.stroke(finger, uv, time),
            Self::Lift(finger) => ripples.lift(finger, time),
        }
    }
}
