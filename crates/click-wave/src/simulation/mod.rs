mod in_metres;

use std::time::Duration;

use glam::Vec2;
use minamo_core::{Error, Params, Result, StepClock, check_finite};
use minamo_renderer::gpu::{self, Kernels};
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use crate::grid::Grid;
use crate::impulse::Impulse;
use crate::model::{self, WaveModel};
use crate::placement::Placement;
use crate::probes::Probes;
use crate::solver::{Backend, Hardware, Stretch, can_compute};
use crate::sources::{Event, Setting, Sources};
use crate::terrain::{Sponge, Terrain};
use crate::{ClickWaveParams, Heights, Model, Sample, Solver, Stencil};

/// After a longer gap between two frames, the water starts calm this many steps before the frame.
const MAX_CATCH_UP_STEPS: u64 = 16_384;

/// The same, in raindrops.
const MAX_CATCH_UP_DROPS: f64 = 20_000.0;

const MAX_PROBES: usize = 65_536;

/// On water that is wider than this many metres, a drop is wider too, but has no more energy than here.
const POND_SIZE: f32 = 8.0;

/// A frame within this many seconds of a step falls on it. Frame times are cut to whole nanoseconds.
const ON_A_STEP: f64 = 1e-6;

/// The water without a picture, for hosts that only want its [`field`](Self::field) for their own materials.
///
/// [`ClickWave`](crate::ClickWave) dereferences to one, so every field and method here is one of its own too.
pub struct Simulation {
    /// Takes effect at the next `prepare`. A new `resolution`, `tilt`, `horizon`, `model`, `edges` or `solver` calms the water.
    pub params: ClickWaveParams,
    /// The water's width over its height. Cells stay square.
    pub aspect: f32,
    /// Makes the rain repeat after this long, for a looping clip.
    pub loop_period: Option<Duration>,
    /// Whether the host lays it on water in metres. A picture has no scale.
    pub(crate) has_scale: bool,
    hardware: Hardware,
    /// The parameters and aspect that `grid`, `model` and `backend` were made for.
    applied: (ClickWaveParams, f32),
    grid: Grid,
    model: Box<dyn WaveModel>,
    backend: Box<dyn Backend>,
    obstacles: Option<Stencil>,
    obstacles_move: bool,
    mask: Option<Stencil>,
    /// Rebuilt when it is `None` or its sponge is out of date.
    terrain: Option<(Terrain, Option<Sponge>)>,
    /// The walls before they last moved, and when that was.
    moved_from: Option<(Terrain, f64)>,
    sources: Sources,
    placement: Placement,
    no_foam: TextureView,
    time: Duration,
    liveliness: Liveliness,
    probes: Probes,
    impulses: Vec<Impulse>,
}

/// An upper estimate of the energy in the water. It tells when to sleep, with no reading back from the GPU.
#[derive(Default)]
struct Liveliness {
    energy: f64,
    step: u64,
}

impl Liveliness {
    fn at(&self, step: u64, model: &dyn WaveModel) -> f64 {
        self.energy * (2.0 * model.decay() * step.saturating_sub(self.step) as f64).exp()
    }
}

impl Simulation {
    /// Calm water of this width over height.
    pub fn new(device: &Device, aspect: f32, params: ClickWaveParams) -> Result<Self> {
        Self::sharing(device, Kernels::default(), aspect, params)
    }

    /// As [`new`](Self::new), but it shares this one's compiled shaders.
    pub fn new_sibling(&self, aspect: f32, params: ClickWaveParams) -> Result<Self> {
        Self::sharing(&self.hardware.device, self.hardware.kernels.clone(), aspect, params)
    }

    fn sharing(device: &Device, kernels: Kernels, aspect: f32, params: ClickWaveParams) -> Result<Self> {
        let grid = checked_grid(device, &params, aspect)?;
        let hardware = Hardware {
            device: device.clone(),
            kernels,
            solver: gpu::choose_solver(device, params.solver, can_compute)?,
        };
        let model = model::choose(&params, &grid);
        Ok(Self {
            params,
            aspect,
            loop_period: None,
            has_scale: true,
            applied: (params, aspect),
            backend: model.backend(&hardware)?,
            hardware,
            grid,
            model,
            obstacles: None,
            obstacles_move: false,
            mask: None,
            terrain: None,
            moved_from: None,
            sources: Sources::default(),
            placement: Placement::default(),
            no_foam: gpu::placeholder(device, wgpu::TextureFormat::R8Unorm),
            time: Duration::ZERO,
            liveliness: Liveliness::default(),
            probes: Probes::default(),
            impulses: vec![],
        })
    }

    /// Lets a drop fall at `uv` of the picture. It lands before the first step later than `time`.
    pub fn drop(&mut self, uv: impl Into<Vec2>, time: Duration) -> Result<()> {
        self.drop_scaled(uv, time, 1.0, 1.0)
    }

    /// A drop of `size` (0.1 to 10) times the usual radius and `strength` (-10 to 10) times the usual steepness.
    pub fn drop_scaled(&mut self, uv: impl Into<Vec2>, time: Duration, size: f32, strength: f32) -> Result<()> {
        if !(0.1..=10.0).contains(&size) || !(-10.0..=10.0).contains(&strength) {
            let problem = format!(
                "a drop's size must be from 0.1 to 10 and its strength from -10 to 10, not {size} and {strength}"
            );
            return Err(Error::Value(problem));
        }
        self.sources.push(time.as_secs_f64(), Event::Drop { uv: checked_uv(uv.into())?, size, strength })
    }

    /// Puts a finger down: a drop, and more of them for as long as it is held still. Any number names a finger.
    pub fn press(&mut self, finger: u64, uv: impl Into<Vec2>, time: Duration) -> Result<()> {
        self.sources.push(time.as_secs_f64(), Event::Press { finger, uv: checked_uv(uv.into())? })
    }

    /// Moves a finger, which leaves a wake from where it last was. It need not be pressed: a mouse can hover.
    pub fn stroke(&mut self, finger: u64, uv: impl Into<Vec2>, time: Duration) -> Result<()> {
        self.sources.push(time.as_secs_f64(), Event::Stroke { finger, uv: checked_uv(uv.into())? })
    }

    /// Takes a finger away.
    pub fn lift(&mut self, finger: u64, time: Duration) -> Result<()> {
        self.sources.push(time.as_secs_f64(), Event::Lift { finger })
    }

    /// The foam that bodies and splashes have left, from 0 to 1 in red. It lies as the field does, and is replaced when that is.
    pub fn foam(&self) -> &TextureView {
        self.backend.foam().unwrap_or(&self.no_foam)
    }

    /// Sets the shapes that waves bounce off. The waves that are under way go on.
    pub fn set_obstacles(&mut self, obstacles: Option<Stencil>) {
        self.obstacles = obstacles;
        self.obstacles_move = false;
        self.terrain = None;
        self.moved_from = None;
    }

    /// As [`set_obstacles`](Self::set_obstacles), for shapes that have moved there by `time`: they push the water.
    pub fn move_obstacles(&mut self, obstacles: Stencil, time: Duration) {
        let before =
            self.moved_from.take().map(|(terrain, _)| terrain).or(self.terrain.take().map(|(terrain, _)| terrain));
        self.obstacles = Some(obstacles);
        self.obstacles_move = true;
        self.moved_from = before.map(|terrain| (terrain, time.as_secs_f64()));
    }

    /// Confines the water to a shape. Waves die at its shore, and the picture outside it stays still.
    pub fn set_mask(&mut self, mask: Option<Stencil>) {
        self.mask = mask;
        self.terrain = None;
    }

    /// Sets the UVs, up to 65,536, that [`samples`](Self::samples) tells about.
    pub fn set_probes(&mut self, uvs: &[Vec2]) -> Result<()> {
        if uvs.len() > MAX_PROBES {
            return Err(Error::Limit(format!("{} probes are too many; the limit is {MAX_PROBES}", uvs.len())));
        }
        self.probes.set(uvs.iter().copied().map(checked_uv).collect::<Result<_>>()?);
        Ok(())
    }

    /// The water at each probe. The CPU solver answers for this frame, and the GPU's is a frame or two behind.
    ///
    /// A probe that is new, or has jumped more than 0.05 from where it was answered, reads flat until its own answer.
    pub fn samples(&self) -> &[Sample] {
        &self.probes.samples
    }

    /// The time and the UVs that [`samples`](Self::samples) answers for. A probe with no answer yet has NaN.
    pub fn probed(&self) -> (Duration, &[Vec2]) {
        (self.probes.time, &self.probes.answered)
    }

    /// An `Rgba16Float` texture of the grid: height in red, slopes along u and v in green and blue, and curvature (the
    /// Laplacian) in alpha. Lengths are in hundredths of the picture's longer side.
    ///
    /// `prepare` replaces the view when it makes a new grid, so compare it with the one that you have bound.
    pub fn field(&self) -> &TextureView {
        self.backend.field()
    }

    /// Whether the water is flat and nothing is about to fall. Until the next input, frames are all the same.
    pub fn is_calm(&self) -> bool {
        self.backend.is_calm()
            && self.sources.is_idle()
            && self.placement.is_idle()
            && self.moved_from.is_none()
            && self.params.rain == 0.0
    }

    /// The solver in use, never `Auto`.
    pub fn solver(&self) -> Solver {
        self.hardware.solver
    }

    /// Steps a second, as of the last `prepare`.
    pub fn step_rate(&self) -> f64 {
        self.model.clock().rate
    }

    /// Makes the water calm, forgets all input, and turns the clock back to 0.
    pub fn reset(&mut self) {
        self.sources = Sources::default();
        self.placement = Placement::default();
        self.time = Duration::ZERO;
        self.moved_from = None;
        self.calm();
    }

    /// Records a copy of the grid's heights, in full precision. After `advance`, they are those of the last whole step.
    pub fn read_heights(&self, encoder: &mut CommandEncoder) -> Result<Heights> {
        self.backend.read_heights(encoder)
    }

    /// Runs the steps up to `time`, and updates the field and the samples. Call it once for each submit.
    pub fn prepare(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.run(queue, encoder, time, true)?;
        self.backend.resolve(queue, encoder);
        if self.backend.is_calm() {
            self.probes.calm(time);
        } else if !self.probes.uvs.is_empty()
            && let Some((question, samples)) = self.backend.probe(queue, encoder, self.probes.ask(time))?
        {
            self.probes.answer(question, samples);
        }
        Ok(())
    }

    /// As [`prepare`](Self::prepare), and in its place, for a moment that is not shown: it only runs the steps.
    ///
    /// If `time` runs backwards, the water stays as it is and goes on from there.
    pub fn advance(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.run(queue, encoder, time, false)
    }

    fn run(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration, is_shown: bool) -> Result<()> {
        self.apply_params()?;
        let clock = self.model.clock();
        let mut from = clock.steps_by(self.time);
        let to = clock.steps_by(time);
        let phases = [self.time.min(time), time].map(|time| phase(clock, time));
        if time < std::mem::replace(&mut self.time, time) {
            self.liveliness = Liveliness { energy: self.liveliness.at(from, &*self.model), step: to };
            self.sources.restart(time.as_secs_f64());
            self.placement.forget_bodies();
            from = to;
        }

        let (terrain, sponge) = self.current_terrain(queue);
        let loop_seconds = self.loop_period.map(|period| period.as_secs_f64()).filter(|seconds| *seconds >= 1e-3);
        let most_steps = self.most_steps();
        let skips = to - from > most_steps;
        if skips {
            from = to - most_steps;
            self.calm();
        }
        let setting = Setting {
            params: &self.params,
            grid: &self.grid,
            terrain: &terrain,
            model: &*self.model,
            clock,
            loop_seconds,
            drop_gain: self.drop_gain(),
        };
        if skips {
            self.sources.skip_to(&setting, clock.seconds_at(from));
            self.placement.skip_to(clock.seconds_at(from));
        }
        if let Some((before, time)) = self.moved_from.take() {
            self.sources.sweep(&setting, &before, time);
        }
        self.sources.collect(&setting, from, to, &mut self.impulses);
        self.placement.collect(&setting, from, to, &mut self.impulses);
        let foreseen = is_shown.then(|| {
            let mut impulses = self.sources.foresee(&setting, to + 1);
            self.placement.foresee(&setting, to + 1, &mut impulses);
            impulses
        });
        self.terrain = Some((terrain, sponge));

        let Some((first_step, first_impulse)) = self.last_waking(from, to) else { return Ok(()) };
        let stretch = Stretch {
            params: &self.params,
            steps: first_step..to + 1,
            impulses: &self.impulses[first_impulse..],
            scrolls: &self.placement.scrolls,
            phases,
            foreseen: foreseen.as_deref(),
        };
        self.backend.run(queue, encoder, stretch).inspect_err(|_| self.calm())
    }

    /// A drop's energy goes as the square of its height times its radius, and both grow with the grid.
    fn drop_gain(&self) -> f32 {
        let is_in_metres = self.has_scale && self.params.model != Model::Classic;
        if is_in_metres { (POND_SIZE / self.params.size).min(1.0).powi(2) } else { 1.0 }
    }

    /// The most steps that one frame catches up.
    fn most_steps(&self) -> u64 {
        if self.params.rain == 0.0 {
            return MAX_CATCH_UP_STEPS;
        }
        // Rain never lets the water sleep, but what fell long ago has shrunk to a hundred-thousandth.
        let rate = self.model.clock().rate;
        let remembered = 1e-5_f64.ln() / self.model.decay().min(-1e-12) + 2.0 * rate;
        let affordable = MAX_CATCH_UP_DROPS / f64::from(self.params.rain) * rate;
        MAX_CATCH_UP_STEPS.min(remembered.min(affordable) as u64)
    }

    /// The first step and the first impulse that matter to step `to`, or `None` if the water sleeps by then.
    /// Whatever came before the water last slept has left no trace.
    fn last_waking(&mut self, from: u64, to: u64) -> Option<(u64, usize)> {
        let quiet = self.model.quiet();
        let mut waking = (from + 1, 0);
        for index in 0..self.impulses.len() {
            let Impulse { step, strength, .. } = self.impulses[index];
            if self.liveliness.at(step - 1, &*self.model) < quiet * quiet {
                self.calm();
                waking = (step, index);
            }
            let energy = self.liveliness.at(step - 1, &*self.model) + f64::from(strength * strength);
            self.liveliness = Liveliness { energy, step: step - 1 };
        }
        if self.liveliness.at(to, &*self.model) < quiet * quiet {
            self.calm();
            return None;
        }
        Some(waking)
    }

    fn calm(&mut self) {
        self.backend.calm();
        self.liveliness = Liveliness::default();
        self.probes.calm(self.time);
    }

    fn apply_params(&mut self) -> Result<()> {
        if (self.params, self.aspect) == self.applied {
            return Ok(());
        }
        let grid = checked_grid(&self.hardware.device, &self.params, self.aspect)?;
        let model = model::choose(&self.params, &grid);
        let solver = gpu::choose_solver(&self.hardware.device, self.params.solver, can_compute)?;
        if (grid, solver) != (self.grid, self.hardware.solver) {
            self.backend = model.backend(&Hardware { solver, ..self.hardware.clone() })?;
            self.grid = grid;
            self.hardware.solver = solver;
            self.terrain = None;
            self.moved_from = None;
            self.calm();
            self.sources.restart(self.time.as_secs_f64());
            self.placement.forget_bodies();
        }
        let energy = self.liveliness.at(self.model.clock().steps_by(self.time), &*self.model);
        self.sources.retime(self.time.as_secs_f64(), &*self.model, &*model);
        self.model = model;
        self.liveliness = Liveliness { energy, step: self.model.clock().steps_by(self.time) };
        self.applied = (self.params, self.aspect);
        Ok(())
    }

    fn current_terrain(&mut self, queue: &Queue) -> (Terrain, Option<Sponge>) {
        let sponge = self.model.sponge();
        self.terrain.take().filter(|(_, made_with)| *made_with == sponge).unwrap_or_else(|| {
            let mut terrain = Terrain::new(&self.grid, sponge, self.obstacles.as_ref(), self.mask.as_ref());
            if self.obstacles_move {
                terrain.soften_walls();
            }
            self.backend.set_terrain(queue, &terrain);
            (terrain, sponge)
        })
    }

    /// The dispersive model's numbers, for the benchmark's plain kernel.
    #[doc(hidden)]
    pub fn series(&self) -> crate::solver::dispersive::Series {
        let model = model::Dispersive::new(self.params, self.grid);
        model.series(model.pace().tick)
    }

    pub(crate) fn grid(&self) -> &Grid {
        &self.grid
    }

    pub(crate) fn model(&self) -> &dyn WaveModel {
        &*self.model
    }

    pub(crate) fn mask(&self) -> Option<&Stencil> {
        self.mask.as_ref()
    }
}

/// How far `time` lies past a step, from 0 to 1.
fn phase(clock: StepClock, time: Duration) -> f64 {
    let seconds = time.as_secs_f64() - clock.seconds_at(clock.steps_by(time));
    if seconds > ON_A_STEP { (seconds * clock.rate).min(1.0) } else { 0.0 }
}

fn checked_grid(device: &Device, params: &ClickWaveParams, aspect: f32) -> Result<Grid> {
    params.validate()?;
    if !(1e-5..=1e5).contains(&aspect) {
        return Err(Error::Value(format!("the water's aspect must be its width over its height, not {aspect}")));
    }
    let grid = Grid::new(params, aspect);
    gpu::check_size(device, "the grid that `resolution` asks for", grid.cells.into()).map(|()| grid)
}

/// A point far outside disturbs nothing, wherever exactly it is, so it is brought near enough for safe arithmetic.
fn checked_uv(uv: Vec2) -> Result<Vec2> {
    check_finite("a position on the water", uv.as_ref())?;
    Ok(uv.clamp(Vec2::splat(-4.0), Vec2::splat(5.0)))
}
