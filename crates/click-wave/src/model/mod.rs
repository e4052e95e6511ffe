//! The equations of the water. A model says what a gesture does to the water, and which backend steps it.

mod classic;
mod dispersive;
mod smooth;

pub use dispersive::Dispersive;
use glam::Vec2;
use minamo_core::{Result, StepClock};
pub use smooth::WAVELENGTH;

use crate::grid::Grid;
use crate::solver::{Backend, Workshop};
use crate::terrain::{Sponge, Terrain};
use crate::{ClickWaveParams, Model};

/// The model that `params` chooses, for these parameters on this grid.
pub fn choose(params: &ClickWaveParams, grid: &Grid) -> Box<dyn WaveModel> {
    let (params, grid) = (*params, *grid);
    match params.model {
        Model::Smooth => Box::new(smooth::Smooth::new(params, grid)),
        Model::Dispersive => Box::new(dispersive::Dispersive::new(params, grid)),
        Model::Classic => Box::new(classic::Classic { params, grid }),
    }
}

pub trait WaveModel: Send + Sync {
    fn clock(&self) -> StepClock;
    /// The natural logarithm of the factor by which waves shrink in a step.
    fn decay(&self) -> f64;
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
    fn backend(&self, workshop: &Workshop) -> Result<Box<dyn Backend>>;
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
    fn every(&mut self, spacing: f32, mut visit: impl FnMut(f64, Vec2)) -> bool {
        let ([start, end], length) = (self.times, self.from.distance(self.to));
        let count = ((*self.travelled + length) / spacing) as u32;
        for index in (1..=count).take(1 << 14) {
            let share = ((index as f32 * spacing - *self.travelled) / length).clamp(0.0, 1.0);
            visit(start + (end - start) * f64::from(share) + WAKE_DELAY, self.from.lerp(self.to, share));
        }
        *self.travelled += length - count as f32 * spacing;
        count > 0
    }
}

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

/// Takes a model's impulses, and keeps them off the walls.
pub struct Splashes<'a> {
    pub grid: &'a Grid,
    pub terrain: &'a Terrain,
    pub impulses: &'a mut Vec<Impulse>,
}

impl Splashes<'_> {
    /// `height` is given the radius that fits.
    fn add(&mut self, time: f64, center: Vec2, radius: f32, strength: f32, height: impl Fn(f32) -> f32) {
        let outside = (center - center.clamp(Vec2::ZERO, self.grid.cells.as_vec2())).length();
        if let Some((center, radius)) = self.terrain.fit(center, radius).filter(|_| outside < radius) {
            self.impulses.push(Impulse {
                step: 0,
                time,
                center,
                radius,
                height: height(radius),
                strength,
                shape: Shape::default(),
            });
        }
    }
}
