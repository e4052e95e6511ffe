//! Water on which each length of wave has its own speed, in metres.
//!
//! A step multiplies each wave by the cosine of the angle that it turns through. That cosine, as a function of the wave
//! number, is fitted with a Chebyshev series in the nine-point stencil. Each term is one pass that stops at walls.

use std::f64::consts::{PI, TAU};

use glam::Vec2;
use minamo_core::{Result, StepClock};

use super::smooth::{self, WAVELENGTH};
use super::{Splashes, Stroke, WaveModel};
use crate::ClickWaveParams;
use crate::grid::{Grid, MIN_DROP_CELLS};
use crate::solver::dispersive::{Equations, Pace, Series, SeriesBackend};
use crate::solver::{Backend, Hardware};
use crate::terrain::Sponge;

const GRAVITY: f64 = 9.81;

/// Of clean water, over its density, in m³/s² and m²/s.
const TENSION: f64 = 7.3e-5;
const VISCOSITY: f64 = 1e-6;

/// The one bump of a drop is this many times as high as each of the smooth model's eight.
const DROP_HEIGHT: f32 = 3.6;

/// Impulses along a wake lie this many radii apart.
const WAKE_SPACING: f32 = 0.1;

/// The most steps a second. Past that, the water runs slower than was asked.
const MAX_RATE: f64 = 960.0;

/// The radians through which the quickest wave may turn in a step. In a shorter step, rounding and the squeeze of the
/// series would outweigh the water's own motion, so slower water takes fewer steps. The longest is only met once, as the
/// rate changes.
const LEAST_TURN: f64 = 0.02;
const MOST_TURN: f64 = 2.4;

pub struct Dispersive {
    params: ClickWaveParams,
    grid: Grid,
    /// Real seconds in one of the clock's.
    time_scale: f64,
    rate: f64,
}

impl Dispersive {
    pub fn new(params: ClickWaveParams, grid: Grid) -> Self {
        let mut model = Self { params, grid, time_scale: params.time_scale.into(), rate: 60.0 };
        if params.time_scale == 0.0 {
            let number = model.drop_number();
            let group_speed = (model.frequency(number * 1.01) - model.frequency(number)) / (0.01 * number);
            model.time_scale = f64::from(params.speed * params.size) / group_speed;
        }
        // No wave that matters may turn through more than two radians in a step.
        model.time_scale = model.time_scale.min(2.0 * MAX_RATE / model.quickest());
        model.rate = (model.quickest() * model.time_scale / 120.0).ceil().max(1.0) * 60.0;
        model
    }

    /// Radians a real second, of a wave with this many radians a metre.
    fn frequency(&self, number: f64) -> f64 {
        let tension = TENSION * f64::from(self.params.tension);
        ((GRAVITY * number + tension * number.powi(3)) * (number * f64::from(self.params.depth)).tanh()).sqrt()
    }

    /// Of waves a 64th of the side long.
    fn quickest_number(&self) -> f64 {
        400.0 / f64::from(self.params.size)
    }

    fn quickest(&self) -> f64 {
        self.frequency(self.quickest_number())
    }

    /// Of the waves that hold most of a drop.
    fn drop_number(&self) -> f64 {
        TAU / f64::from(WAVELENGTH * self.params.drop_size * self.params.size)
    }

    pub fn pace(&self) -> Pace {
        let quickest = self.quickest();
        Pace { tick: self.time_scale / self.rate, shortest: LEAST_TURN / quickest, longest: MOST_TURN / quickest }
    }

    /// The natural logarithm of the factor by which waves shrink in a step. Water that stands does not fade.
    fn step_decay(&self) -> f64 {
        0.1_f64.ln() / (f64::from(self.params.fade) * self.rate)
    }

    /// For a step of this many real seconds.
    pub fn series(&self, step: f64) -> Series {
        const NODES: usize = 256;
        let cell = f64::from(self.params.size / self.grid.cells_a_side);
        let count = ((self.grid.cells_a_side * 3.0 / 64.0 - 1e-3).ceil() as usize).max(4);
        let angles = (0..NODES).map(|node| PI * (node as f64 + 0.5) / NODES as f64);
        let cosines = angles.map(|angle| {
            // Minus the Laplacian there, and the wave number that has it, less the stencil's own error.
            let curvature = (1.0 - angle.cos()) * 8.0 / 3.0;
            let number = (curvature + curvature.powi(2) / 12.0 + curvature.powi(3) / 90.0).sqrt() / cell;
            (angle, (self.frequency(number) * step).min(2.8).cos())
        });
        let cosines: Vec<(f64, f64)> = cosines.collect();
        let term = |j: usize| {
            let sum: f64 = cosines.iter().map(|(angle, cosine)| (j as f64 * angle).cos() * cosine).sum();
            // Without the taper, the group speed wobbles.
            sum / NODES as f64 * if j == 0 { 1.0 } else { 2.0 } * (1.0 - (j as f64 / count as f64).powi(2))
        };
        let mut terms: Vec<f64> = (0..count).map(term).collect();

        // A wave grows wherever the series leaves -1 to 1, so it is squeezed inside.
        let value = |angle: f64| (0..).zip(&terms).map(|(j, term)| term * (f64::from(j) * angle).cos()).sum::<f64>();
        let values = (0..=32 * count).map(|node| value(PI * node as f64 / (32 * count) as f64));
        let (least, most) =
            values.fold((1.0_f64, -1.0_f64), |(least, most), value| (least.min(value), most.max(value)));
        let low = least.max(-0.999);
        let high = most.min(1.0 - 1e-5);
        let scale = ((high - low) / (most - least).max(1e-12)).max(0.0);
        terms.iter_mut().for_each(|term| *term *= scale);
        terms[0] += high - scale * most;

        let drop_curvature = (self.drop_number().min(self.quickest_number()) * cell).powi(2).min(1.0);
        Series {
            terms: terms.into_iter().map(|term| term as f32).collect(),
            keep: (2.0 * self.step_decay()).exp() as f32,
            blur: (32.0 / 3.0 * VISCOSITY * f64::from(self.params.viscosity) * step / (cell * cell)).min(0.5) as f32,
            // Foam lasts about as long as the waves do.
            foam_keep: self.step_decay().exp() as f32,
            drop_angle: (1.0 - drop_curvature * 3.0 / 8.0).acos(),
        }
    }
}

impl WaveModel for Dispersive {
    fn clock(&self) -> StepClock {
        StepClock { rate: self.rate }
    }

    fn decay(&self) -> f64 {
        self.step_decay() * self.step_share()
    }

    fn step_share(&self) -> f64 {
        let Pace { tick, shortest, .. } = self.pace();
        (shortest / tick).ceil().recip()
    }

    fn quiet(&self) -> f64 {
        5e-3
    }

    fn sponge(&self) -> Option<Sponge> {
        let width = (0.1 * self.grid.cells_a_side).min(self.grid.cells.min_element() as f32 / 4.0);
        Sponge::shaped(&self.grid, width, (0.16 * (self.quickest() * self.pace().tick).max(LEAST_TURN)) as f32)
    }

    fn drop_radius(&self) -> f32 {
        (self.params.drop_size * self.grid.cells_a_side).max(MIN_DROP_CELLS)
    }

    fn drops_add(&self) -> bool {
        true
    }

    fn drip_after(&self, time: f64) -> f64 {
        time + (4.0 * TAU / (self.frequency(self.drop_number()) * self.time_scale)).max(0.1)
    }

    fn drop(&self, out: &mut Splashes<'_>, time: f64, center: Vec2, size: f32, strength: f32) {
        let radius = (self.drop_radius() * size).max(MIN_DROP_CELLS);
        let strength = -DROP_HEIGHT * strength;
        out.add(time, center, radius, strength, |radius| {
            smooth::height(&self.params, &self.grid, radius, size, strength)
        });
    }

    fn stroke(&self, out: &mut Splashes<'_>, mut stroke: Stroke<'_>) -> bool {
        let radius = self.drop_radius();
        let strength = -1.3 * WAKE_SPACING;
        stroke.every(radius * WAKE_SPACING, |time, center| {
            out.add(time, center, radius, strength, |radius| {
                smooth::height(&self.params, &self.grid, radius, 1.0, strength)
            });
        })
    }

    fn bump_height(&self, strength: f32) -> f32 {
        smooth::height(&self.params, &self.grid, self.drop_radius(), 1.0, strength)
    }

    fn refraction(&self, aspect: f32) -> Vec2 {
        smooth::refraction(&self.params, aspect)
    }

    fn backend(&self, hardware: &Hardware) -> Result<Box<dyn Backend>> {
        let equations = Equations {
            pace: |params, grid| Self::new(*params, *grid).pace(),
            series: |params, grid, step| Self::new(*params, *grid).series(step),
        };
        Ok(Box::new(SeriesBackend::new(hardware, &self.grid, equations)?))
    }
}
