//! The wave equation, in units of the picture and in seconds, with drops that add up.

use glam::Vec2;
use minamo_core::{Result, StepClock};

use super::{Splashes, Stroke, WaveModel};
use crate::ClickWaveParams;
use crate::grid::{Grid, MIN_DROP_CELLS};
use crate::solver::nine_point::{NinePoint, Weights};
use crate::solver::{Backend, Hardware};
use crate::terrain::Sponge;

/// A real drop bobs, and each bob sends out a ring. These are the heights of its half bobs.
const TRAIN: [f32; 8] = [-0.5, 0.85, -1.0, 0.95, -0.8, 0.6, -0.38, 0.16];

/// The waves from an impulse are about this many of its radii long.
pub const WAVELENGTH: f32 = 1.23;

/// Impulses along a wake lie this many radii apart, close enough to merge.
const WAKE_SPACING: f32 = 0.2;

pub struct Smooth {
    params: ClickWaveParams,
    grid: Grid,
    cells_a_second: f32,
    rate: f64,
}

impl Smooth {
    pub fn new(params: ClickWaveParams, grid: Grid) -> Self {
        let cells_a_second = params.speed * grid.cells_a_side;
        // The stencil is stable up to 0.866 cells a step. A multiple of 60 gives each frame as many steps as the last.
        let rate = ((f64::from(cells_a_second) / 0.8 / 60.0).ceil() * 60.0).max(120.0);
        Self { params, grid, cells_a_second, rate }
    }

    /// The isotropic nine-point Laplacian, `(4 E + C - 20 h) / 6`.
    fn weights(&self) -> Weights {
        let courant2 = (f64::from(self.cells_a_second) / self.rate).powi(2);
        let keep = self.decay().exp();
        // A faint spring to the rest level outweighs the rounding of the weights, which could make the level run away.
        let spring = 1e-6;
        let [edge, corner, center, back] =
            [courant2 * 4.0 / 6.0, courant2 / 6.0, 2.0 - courant2 * 20.0 / 6.0 - spring, keep]
                .map(|w| (w * keep) as f32);
        Weights { edge, corner, center, back, limit: f32::MAX }
    }

    fn half_period(&self, radius: f32) -> f64 {
        f64::from(WAVELENGTH * radius / 2.0 / self.cells_a_second)
    }
}

impl WaveModel for Smooth {
    fn clock(&self) -> StepClock {
        StepClock { rate: self.rate }
    }

    fn decay(&self) -> f64 {
        0.1_f64.ln() / (f64::from(self.params.fade) * self.rate)
    }

    fn quiet(&self) -> f64 {
        5e-3
    }

    fn sponge(&self) -> Option<Sponge> {
        Sponge::new(&self.grid, self.drop_radius(), self.weights().cells_a_step())
    }

    fn drop_radius(&self) -> f32 {
        (self.params.drop_size * self.grid.cells_a_side).max(MIN_DROP_CELLS)
    }

    fn drops_add(&self) -> bool {
        true
    }

    fn drip_after(&self, time: f64) -> f64 {
        time + self.half_period(self.drop_radius()) * TRAIN.len() as f64
    }

    fn drop(&self, out: &mut Splashes<'_>, mut time: f64, center: Vec2, size: f32, strength: f32) {
        for (index, bob) in TRAIN.into_iter().enumerate() {
            // Short ripples outrun long ones on real water, so the outer rings are the finest.
            let radius = (self.drop_radius() * size * (0.72 + 0.07 * index as f32)).max(MIN_DROP_CELLS);
            out.add(time, center, radius, bob * strength, |radius| {
                height(&self.params, &self.grid, radius, size, bob * strength)
            });
            time += self.half_period(radius);
        }
    }

    fn stroke(&self, out: &mut Splashes<'_>, mut stroke: Stroke<'_>) -> bool {
        let radius = self.drop_radius();
        let strength = -0.7 * WAKE_SPACING;
        stroke.every(radius * WAKE_SPACING, |time, center| {
            out.add(time, center, radius, strength, |radius| height(&self.params, &self.grid, radius, 1.0, strength));
        })
    }

    fn bump_height(&self, strength: f32) -> f32 {
        height(&self.params, &self.grid, self.drop_radius(), 1.0, strength)
    }

    fn refraction(&self, aspect: f32) -> Vec2 {
        refraction(&self.params, aspect)
    }

    fn backend(&self, hardware: &Hardware) -> Result<Box<dyn Backend>> {
        Ok(Box::new(NinePoint::new(hardware, &self.grid, |params, grid| Self::new(*params, *grid).weights())?))
    }
}

/// In proportion to its radius, so that drops of every size are as steep. A coarse grid widens a drop, even to more than
/// the picture, and must not raise it as far.
pub fn height(params: &ClickWaveParams, grid: &Grid, radius: f32, size: f32, strength: f32) -> f32 {
    let widest = 1.25 * params.drop_size.max(ClickWaveParams::DEFAULT.drop_size) * grid.cells_a_side;
    1.15 * strength * radius.min(widest * size) / grid.cells_a_unit()
}

/// As strong as the classic model on 256 cells, and towards a crest, as a lens bends.
pub fn refraction(params: &ClickWaveParams, aspect: f32) -> Vec2 {
    params.strength / 2.56 * aspect.max(1.0) / Vec2::new(aspect, 1.0)
}
