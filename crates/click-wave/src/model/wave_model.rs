//! What a model tells the rest, and what it is given.

use glam::Vec2;
use minamo_core::{Result, StepClock};

use crate::grid::Grid;
use crate::impulse::{Impulse, Shape};
use crate::solver::{Backend, Hardware};
use crate::terrain::{Sponge, Terrain};

pub trait WaveModel: Send + Sync {
    fn clock(&self) -> StepClock;
    /// The natural logarithm of the factor by which waves shrink in a tick of the clock.
    fn decay(&self) -> f64;
    /// The share of the clock's ticks on which the water steps. It is under 1 only near a standstill.
    fn step_share(&self) -> f64 {
        1.0
    }
    /// The strength of a drop that moves no pixel.
    fn quiet(&self) -> f64;
    /// The band that absorbs waves at the edge, if any does.
    fn sponge(&self) -> Option<Sponge>;
    /// Of an ordinary drop, in cells.
    fn drop_radius(&self) -> f32;
    /// Whether drops add to the water. If they replace it, their order matters.
    fn drops_add(&self) -> bool;
    /// When a finger that is held still at `time` drops again.
    fn drip_after(&self, time: f64) -> f64;
    /// `size` and `strength` are 1 for an ordinary drop.
    fn drop(&self, out: &mut Splashes<'_>, time: f64, center: Vec2, size: f32, strength: f32);
    /// Returns whether the stroke stirred the water, so that a held finger need not drip.
    fn stroke(&self, out: &mut Splashes<'_>, stroke: Stroke<'_>) -> bool;
    /// The height of a bump of an ordinary drop's radius, for this strength.
    fn bump_height(&self, strength: f32) -> f32;
    /// From the field's slope to an offset in the UV of a picture of this shape.
    fn refraction(&self, aspect: f32) -> Vec2;
    fn backend(&self, hardware: &Hardware) -> Result<Box<dyn Backend>>;
}

/// A finger's move, in cells and seconds.
pub struct Stroke<'a> {
    pub from: Vec2,
    pub to: Vec2,
    pub times: [f64; 2],
    pub is_held: bool,
    /// Along the finger's path since its last impulse.
    pub travelled: &'a mut f32,
}

/// A wake trails its finger by this long, so that the path between two pointer events is known before it is due.
pub const WAKE_DELAY: f64 = 1.0 / 24.0;

impl Stroke<'_> {
    /// Calls `visit` with the time and the place of a point every `spacing` cells, and returns whether there was any.
    pub fn every(&mut self, spacing: f32, mut visit: impl FnMut(f64, Vec2)) -> bool {
        let [start, end] = self.times;
        let length = self.from.distance(self.to);
        let count = ((*self.travelled + length) / spacing) as u32;
        for index in (1..=count).take(1 << 14) {
            let share = ((index as f32 * spacing - *self.travelled) / length).clamp(0.0, 1.0);
            visit(start + (end - start) * f64::from(share) + WAKE_DELAY, self.from.lerp(self.to, share));
        }
        *self.travelled += length - count as f32 * spacing;
        count > 0
    }
}

/// Takes a model's impulses, and keeps them off the walls.
pub struct Splashes<'a> {
    pub grid: &'a Grid,
    pub terrain: &'a Terrain,
    /// Multiplies every height.
    pub gain: f32,
    pub impulses: &'a mut Vec<Impulse>,
}

impl Splashes<'_> {
    /// `height` is given the radius that fits.
    pub fn add(&mut self, time: f64, center: Vec2, radius: f32, strength: f32, height: impl Fn(f32) -> f32) {
        let outside = (center - center.clamp(Vec2::ZERO, self.grid.cells.as_vec2())).length();
        if let Some((center, radius)) = self.terrain.fit(center, radius).filter(|_| outside < radius) {
            self.impulses.push(Impulse {
                step: 0,
                time,
                center,
                radius,
                height: height(radius) * self.gain,
                strength,
                shape: Shape::default(),
            });
        }
    }
}
