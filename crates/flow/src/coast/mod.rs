//! Surf: an open sea's long waves, which go on in the solver near land.

mod chart;
mod params;
mod run;
mod window;

use std::collections::BTreeMap;
use std::time::Duration;

use glam::{Vec2, Vec3, Vec3Swizzles};
use minamo_core::{Camera, Error, Params, Result, Solver, check_finite};
use minamo_renderer::gpu::choose_solver;
use minamo_renderer::{Field, OpenSea, Shore, ShoreTextures, ThrowCount};
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use self::chart::{Chart, Weather};
pub use self::params::CoastParams;
use self::run::{HIGHEST_WAVE, Run, Scene};
use self::window::Window;
use crate::course::Tick;
use crate::land::HIGHEST;
use crate::solver::Backend;
use crate::state::CLOCK;
use crate::{Land, Saving, Spring, gpu};

/// The focus lies where a camera looks at the sea, and at most this many times its height away. So one that stands on
/// the beach can turn round, and the surf stays where it is.
const AHEAD: f32 = 3.0;

/// The surf of a sea along land of any length, in metres and seconds.
///
/// It moves in ticks of a 60th of a second, so the frame rate does not change it, and it starts with its waves breaking.
pub struct Coast {
    /// They take effect at the next tick.
    pub params: CoastParams,
    /// The world's x and z round which surf is simulated, where the land is wider than `reach`. It starts in the middle.
    pub focus: Vec2,
    land: Land,
    springs: BTreeMap<u64, Spring>,
    device: Option<Device>,
    solver: Solver,
    /// Both are made at the first tick.
    chart: Option<Chart>,
    run: Option<Run>,
    chart_view: Option<TextureView>,
    shown: [Vec2; 2],
}

impl Coast {
    /// Surf to be drawn. The land runs on under the sea, and sinks beyond its edges.
    pub fn new(device: &Device, land: Land, params: CoastParams) -> Result<Self> {
        Self::with(Some(device), choose_solver(device, params.solver, gpu::can_compute_surf)?, land, params)
    }

    /// Surf on the CPU alone, for a server or a tool. Call [`run_until`](Self::run_until) on it.
    pub fn without_device(land: Land, params: CoastParams) -> Result<Self> {
        Self::with(None, Solver::Cpu, land, params)
    }

    fn with(device: Option<&Device>, solver: Solver, land: Land, params: CoastParams) -> Result<Self> {
        params.validate()?;
        let focus = land.center.xz();
        let (_, shown) = Window::about(focus, &land, &params, None)?;
        let device = device.cloned();
        Ok(Self {
            params,
            focus,
            land,
            springs: BTreeMap::new(),
            device,
            solver,
            chart: None,
            run: None,
            chart_view: None,
            shown,
        })
    }

    /// Where it runs: [`Solver::Gpu`] or [`Solver::Cpu`].
    pub fn solver(&self) -> Solver {
        self.solver
    }

    /// All of it.
    pub fn land(&self) -> &Land {
        &self.land
    }

    /// Changes the land under the water, as when a breakwater is built. That takes some tens of milliseconds.
    pub fn set_land(&mut self, land: Land) {
        if (land.center, land.size()) != (self.land.center, self.land.size()) {
            self.reset();
        }
        self.land = land;
        self.chart = None;
    }

    /// Puts the focus before a camera.
    pub fn follow(&mut self, camera: &Camera) {
        let ray = camera.ray([0.5, 0.5]);
        let height = ray.origin.y - self.chart.as_ref().map_or(0.0, |chart| chart.weather.level);
        let to_the_sea = height.abs() / (-ray.direction.y).max(1e-6);
        let ahead = to_the_sea.min(AHEAD * height.abs());
        self.focus = (ray.origin + ray.direction * ahead).xz();
    }

    /// Starts, moves or changes a river's spring, or with `None` stops it. It runs while it is within reach of the focus.
    ///
    /// That takes about 10 ms, so do not call it in every frame.
    pub fn set_spring(&mut self, id: u64, spring: Option<Spring>) -> Result<()> {
        spring.iter().try_for_each(|spring| spring.validate(&self.land))?;
        self.springs.remove(&id);
        self.springs.extend(spring.map(|spring| (id, spring)));
        self.run.iter_mut().for_each(|run| run.weather = None);
        Ok(())
    }

    /// Adds a spring of `rate` cubic metres a second at a world x and z, and returns its number.
    pub fn add_spring(&mut self, at: impl Into<Vec2>, rate: f32) -> Result<u64> {
        let id = (0..=u64::MAX).rev().find(|id| !self.springs.contains_key(id)).unwrap_or(0);
        self.set_spring(id, Some(Spring::new(at, rate))).map(|()| id)
    }

    /// Says that the host has moved its world's origin, so that what was at `p` is now at `p - by`. A shift along y
    /// starts the surf afresh.
    pub fn shift_origin(&mut self, by: impl Into<Vec3>) -> Result<()> {
        let by = by.into();
        check_finite("the shift of the origin", by.as_ref())?;
        self.land.center -= by;
        self.focus -= by.xz();
        self.springs.values_mut().for_each(|spring| spring.at -= by.xz());
        self.chart = None;
        if by.y != 0.0 {
            self.reset();
        }
        Ok(())
    }

    /// Forgets the water. The next call starts it afresh, the same for the same sea and time.
    pub fn reset(&mut self) {
        self.run = None;
    }

    /// Runs the CPU solver all the way to `time`, or in its first call starts it there. It is an error on the GPU's.
    pub fn run_until(&mut self, time: Duration, sea: &impl OpenSea) -> Result<()> {
        if self.solver == Solver::Gpu {
            return Err(crate::flow::on_the_gpu("advance"));
        }
        let last = CLOCK.steps_by(time) as i64;
        loop {
            let reached = self.run.as_ref().and_then(|run| run.reached);
            let tick = reached.map_or(last, |reached| last.min(reached + CLOCK.rate as i64));
            let (run, ticks) = self.ticks_to(tick, sea)?;
            if let Backend::Cpu(solver) = &mut run.solver {
                solver.run(&ticks);
            }
            if tick == last {
                return Ok(());
            }
        }
    }

    /// Brings the surf of `sea` to `time`, and readies its [`field`](Self::field). Call it once for each submit.
    ///
    /// One call catches up at most two seconds. Of a longer stall, the rest is left out.
    pub fn prepare(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        time: Duration,
        sea: &impl OpenSea,
    ) -> Result<()> {
        self.bring_to(queue, encoder, time, sea, true)
    }

    /// As [`prepare`](Self::prepare), and in its place, for a moment that is not shown.
    pub fn advance(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        time: Duration,
        sea: &impl OpenSea,
    ) -> Result<()> {
        self.bring_to(queue, encoder, time, sea, false)
    }

    fn bring_to(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        time: Duration,
        sea: &dyn OpenSea,
        is_shown: bool,
    ) -> Result<()> {
        let (run, ticks) = self.ticks_to(CLOCK.steps_by(time) as i64, sea)?;
        run.solver.run(queue, encoder, &ticks, is_shown)?;
        if let Some((chart, device)) =
            self.chart.as_ref().zip(self.device.as_ref()).filter(|_| self.chart_view.is_none())
        {
            self.chart_view = Some(chart.upload(device, queue)?);
        }
        Ok(())
    }

    fn ticks_to(&mut self, tick: i64, sea: &dyn OpenSea) -> Result<(&mut Run, Vec<Tick>)> {
        self.params.validate()?;
        check_finite("the coast's focus", self.focus.as_ref())?;
        let state = sea.sea_state();
        check_finite(
            "the sea",
            &[state.level, state.height, state.period, state.direction.to_angle(), state.shortest],
        )?;
        if state.height > HIGHEST_WAVE || state.level.abs() > HIGHEST {
            return Err(Error::Limit(format!(
                "a coast takes waves of up to {HIGHEST_WAVE} m, at a level within 100 km of 0"
            )));
        }
        let (window, shown) =
            Window::about(self.focus, &self.land, &self.params, self.run.as_ref().map(|run| run.window))?;
        self.shown = shown;
        let kept = self.run.take().filter(|run| (run.window.cells, run.window.cell) == (window.cells, window.cell));
        let run = self.run.insert(kept.map_or_else(|| Run::new(self.device.as_ref(), self.solver, window), Ok)?);
        let weather = Weather::of(&state);
        if self.chart.as_ref().is_none_or(|chart| chart.weather != weather) {
            self.chart = None;
            self.chart_view = None;
            run.weather = None;
        }
        let chart = self.chart.get_or_insert_with(|| Chart::new(&self.land, weather));
        let Self { ref land, ref springs, params: CoastParams { friction, .. }, .. } = *self;
        let ticks = run.ticks_to(tick, &Scene { land, chart, window, springs, friction, sea, state });
        // The solver has not had the ticks that were counted, so it has to start afresh.
        let ticks = ticks.inspect_err(|_| self.run = None)?;
        let run = self.run.as_mut().ok_or_else(Error::not_updated)?;
        Ok((run, ticks))
    }

    /// The surf, for `Water::field` and for wet sand. It is `None` before the first `prepare` or `run_until`.
    pub fn field(&mut self) -> Option<Field> {
        let (run, chart) = self.run.as_mut().zip(self.chart.as_ref())?;
        let mut field = run.solver.field(&mut run.course);
        let throws = match &run.solver {
            Backend::Cpu(solver) => solver.throws.clone().map(|(throws, count)| (throws, ThrowCount::Known(count))),
            Backend::Gpu(solver) => solver.throws(),
        };
        if let Some(textures) = &mut field.textures {
            textures.shore = self.chart_view.clone().zip(throws).map(|(chart, throws)| ShoreTextures { chart, throws });
        }
        let (bed, offing) = (chart.bed.clone(), chart.offing.clone());
        field.shore = Some(Shore {
            bed,
            offing,
            has_rivers: !self.springs.is_empty(),
            level: chart.weather.level,
            shown: self.shown,
        });
        Some(field)
    }

    /// Starts to read the simulated water back, on its own grid. The open sea beyond the surf is dry in it.
    pub fn save(&self, encoder: &mut CommandEncoder) -> Result<Saving> {
        let run = self.run.as_ref().ok_or_else(Error::not_updated)?;
        run.solver.save(encoder, &run.course).map(Saving)
    }
}
