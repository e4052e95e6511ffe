//! The widely taught eight-neighbour sum and cosine drop, in cells and steps.

use glam::Vec2;
use minamo_core::{Result, StepClock};

use super::{Splashes, Stroke, WaveModel};
use crate::ClickWaveParams;
use crate::grid::Grid;
use crate::solver::nine_point::{NinePoint, Weights};
use crate::solver::{Backend, Hardware};
use crate::terrain::Sponge;

const DROP_CELLS: f32 = 20.0;

pub struct Classic {
    pub params: ClickWaveParams,
    pub grid: Grid,
}

fn weights(params: &ClickWaveParams, _: &Grid) -> Weights {
    let keep = 1.0 - params.loss;
    Weights { edge: keep / 4.0, corner: keep / 4.0, center: 0.0, back: keep, limit: keep }
}

impl WaveModel for Classic {
    fn clock(&self) -> StepClock {
        StepClock { rate: self.params.rate.into() }
    }

    fn decay(&self) -> f64 {
        f64::from(1.0 - self.params.loss).ln() / 2.0
    }

    /// It goes on long after that, to match its formula.
    fn quiet(&self) -> f64 {
        1e-5
    }

    fn sponge(&self) -> Option<Sponge> {
        Sponge::new(&self.grid, self.drop_radius(), weights(&self.params, &self.grid).cells_a_step())
    }

    fn drop_radius(&self) -> f32 {
        DROP_CELLS
    }

    fn drops_add(&self) -> bool {
        false
    }

    fn drip_after(&self, time: f64) -> f64 {
        self.clock().seconds_at(self.clock().steps_by_seconds(time) + 1)
    }

    fn drop(&self, out: &mut Splashes<'_>, time: f64, center: Vec2, size: f32, strength: f32) {
        out.add(time, (center + 0.5).floor(), DROP_CELLS * size, strength, |_| strength);
    }

    fn stroke(&self, out: &mut Splashes<'_>, stroke: Stroke<'_>) -> bool {
        if !stroke.is_held {
            self.drop(out, stroke.times[1], stroke.to, 1.0, 1.0);
        }
        false
    }

    fn bump_height(&self, strength: f32) -> f32 {
        strength
    }

    fn refraction(&self, _: f32) -> Vec2 {
        Vec2::splat(-self.params.strength / self.grid.cells_a_unit())
    }

    fn backend(&self, hardware: &Hardware) -> Result<Box<dyn Backend>> {
        Ok(Box::new(NinePoint::new(hardware, &self.grid, weights)?))
    }
}
