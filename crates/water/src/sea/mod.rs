//! A spectral sea's textures, and the foam that it remembers.

mod backend;
mod cpu;
mod gpu;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

pub use gpu::StepUniform;
use minamo_core::{Result, Solver, StepClock};
use minamo_renderer::gpu::{Kernels, choose_solver, describe, texture};
use minamo_shaders::water::sea::cascades::{FOAM_CASCADE, FOAM_TICKS};
use minamo_shaders::water::sea::transform::THREADS;
use wgpu::{CommandEncoder, Device, Queue, TextureUsages, TextureView};

use self::backend::{Backend, Foaming, REMEMBERED_TICKS};
use crate::waves::spectral::{LEVELS, SIDE, Spectral, Spectrum};

/// Foam is laid this often a second, whatever the frame rate.
const TICK_RATE: f64 = 15.0;

/// How long foam lasts, and a tick more.
pub const FOAM_MEMORY: Duration = Duration::from_millis((REMEMBERED_TICKS as u64 + 1) * 1000 / TICK_RATE as u64);

/// The clock on whose steps foam is laid. A loop holds a whole number of them.
pub fn foam_clock(loop_period: Option<Duration>) -> StepClock {
    let period = loop_period.map(|period| period.as_secs_f64()).filter(|period| *period > 0.0);
    StepClock { rate: period.map_or(TICK_RATE, |period| (TICK_RATE * period).round().max(1.0) / period) }
}

pub struct Sea {
    /// Four layers of offsets, with foam beside the second, and four of slopes and squeezes.
    pub maps: TextureView,
    wanted: Solver,
    backend: Box<dyn Backend>,
    spectrum: Option<Arc<Spectrum>>,
    /// The last tick that the foam has had, and the rate of its clock.
    tick: Option<(i64, f64)>,
    /// What `maps` shows: the time, the sea's turn, its chop and wind, and whether it was worked out at all.
    shown: Option<(Duration, u32, [f32; 2], bool)>,
}

impl Sea {
    /// `old`, if that is on the solver that is wanted.
    pub fn fit(old: Option<Self>, device: &Device, kernels: &Kernels, wanted: Solver) -> Result<Self> {
        if let Some(old) = old.filter(|old| old.wanted == wanted) {
            return Ok(old);
        }
        let can_compute = |limits: &wgpu::Limits| {
            limits.max_compute_invocations_per_workgroup >= THREADS
                && limits.max_storage_textures_per_shader_stage >= LEVELS as u32
        };
        let on_gpu = choose_solver(device, wanted, can_compute)? == Solver::Gpu;
        let usage = TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC
            | if on_gpu { TextureUsages::STORAGE_BINDING } else { TextureUsages::COPY_DST };
        let mut descriptor = describe("the sea", [SIDE as u32; 2], wgpu::TextureFormat::Rgba16Float, usage);
        descriptor.size.depth_or_array_layers = 8;
        descriptor.mip_level_count = LEVELS as u32;
        let maps = texture(device, &descriptor)?;
        let backend: Box<dyn Backend> = if on_gpu {
            Box::new(gpu::GpuSea::new(device, kernels, &maps)?)
        } else {
            Box::new(cpu::CpuSea::new(&maps))
        };
        Ok(Self { maps, wanted, backend, spectrum: None, tick: None, shown: None })
    }

    pub fn update(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        sea: &Spectral,
        time: Duration,
        loop_period: Option<Duration>,
        is_shown: bool,
    ) {
        let is_new =
            !self.spectrum.replace(sea.spectrum.clone()).is_some_and(|before| Arc::ptr_eq(&before, &sea.spectrum));
        let before = self.shown.replace((time, sea.turn(), [sea.chop, sea.wind_speed], is_shown));
        if is_new {
            self.backend.set_spectrum(queue, &sea.spectrum);
        } else if before == self.shown {
            return;
        }

        let clock @ StepClock { rate } = foam_clock(loop_period);
        let elapsed = time.as_secs_f64() * rate;
        let tick = clock.steps_by(time) as i64;
        let missed = |(last, last_rate): (i64, f64)| {
            (last_rate == rate && (tick - REMEMBERED_TICKS..=tick).contains(&last)).then_some(last + 1..tick + 1)
        };
        // With the clock standing still, new parameters must show at once.
        let is_edit = before.is_some_and(|(shown, .., was_shown)| shown == time && was_shown);
        let ticks: Option<Range<i64>> = self.tick.replace((tick, rate)).and_then(missed).filter(|_| !is_edit);
        let foaming = Foaming {
            continues: ticks.is_some(),
            turns: ticks
                .unwrap_or(tick - REMEMBERED_TICKS..tick + 1)
                .map(|tick| sea.turn_at(tick as f64 / rate))
                .collect(),
            gain: sea.spectrum.lost_slopes[FOAM_CASCADE as usize].w.sqrt().max(1e-9).recip(),
            threshold: threshold(sea.wind_speed),
            left: (-(elapsed - tick as f64) as f32 / FOAM_TICKS).exp(),
            is_shown,
        };
        self.backend.run(queue, encoder, sea, &foaming);
    }
}

/// How many standard deviations a crest must pinch to foam, for whitecaps to cover the share of the sea that Monahan
/// found at this wind. The numbers are fitted to that, from 7 to 22 m/s.
fn threshold(wind_speed: f32) -> f32 {
    let cover = 3.84e-6 * wind_speed.powf(3.41);
    (6.34 - 1.71 * (cover.max(1e-12) / 0.0099).ln()).max(0.3).sqrt()
}
