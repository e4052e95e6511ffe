use std::time::Duration;

use glam::{Vec2, Vec3};
use minamo_core::{Error, Params, Result, Solver, check_finite};
use minamo_renderer::Field;
use minamo_renderer::gpu::choose_solver;
use wgpu::{CommandEncoder, Device, Queue};

use crate::course::{Course, Event};
use crate::gpu;
use crate::solver::Backend;
use crate::state::CLOCK;
use crate::{Edit, FlowParams, FlowState, Land, Saving, Spring};

/// The most cells along a side. Game engines make their largest height maps a little over 8,192.
const MAX_SIDE: u32 = 8200;

/// The most that is poured at once, in cubic metres.
const LARGEST_POUR: f32 = 1e4;

/// Water that runs over land, in metres and seconds.
///
/// It moves in ticks of a 60th of a second from time 0, so the frame rate does not change it. It never runs backwards:
/// at an earlier time it stays as it is, and [`restore`](Self::restore) goes back.
pub struct Flow {
    /// They take effect at the next tick.
    pub params: FlowParams,
    course: Course,
    solver: Backend,
    device: Option<Device>,
}

impl Flow {
    /// A flow to be drawn, which starts from a [`Land`] or a [`FlowState`].
    pub fn new(device: &Device, start: impl Into<FlowState>, params: FlowParams) -> Result<Self> {
        let solver = choose_solver(device, params.solver, gpu::can_compute)?;
        Self::with(Some(device), solver, &start.into(), params)
    }

    /// A flow on the CPU alone, for a server or a tool. Call [`run_until`](Self::run_until) on it.
    pub fn without_device(start: impl Into<FlowState>, params: FlowParams) -> Result<Self> {
        Self::with(None, Solver::Cpu, &start.into(), params)
    }

    fn with(device: Option<&Device>, solver: Solver, start: &FlowState, params: FlowParams) -> Result<Self> {
        params.validate()?;
        let cells = start.land().cells;
        if cells.max_element() > MAX_SIDE {
            return Err(Error::Limit(format!(
                "the land has {} x {} cells, and a flow at most {MAX_SIDE} along a side; lower its resolution",
                cells.x, cells.y
            )));
        }
        let solver = Backend::new(device, solver, start, params.edges, false)?;
        Ok(Self { params, course: Course::new(start.setting.clone(), params.edges), solver, device: device.cloned() })
    }

    /// Where it runs: [`Solver::Gpu`] or [`Solver::Cpu`].
    pub fn solver(&self) -> Solver {
        if matches!(self.solver, Backend::Gpu(_)) { Solver::Gpu } else { Solver::Cpu }
    }

    /// With the edits whose time has come.
    pub fn land(&self) -> &Land {
        &self.course.setting.land
    }

    /// Grows whenever [`land`](Self::land) has changed, so that a mesh of it need only be built then.
    pub fn land_version(&self) -> u64 {
        self.course.land_version
    }

    /// How far it has come, to a 60th of a second.
    pub fn time(&self) -> Duration {
        self.course.setting.time()
    }

    /// Adds a spring of `rate` cubic metres a second at a world x and z, from now on. Below 0 it is a drain.
    /// It returns the spring's number, for [`set_spring`](Self::set_spring).
    pub fn add_spring(&mut self, at: impl Into<Vec2>, rate: f32) -> Result<u64> {
        let id = self.course.number_a_spring();
        self.set_spring(id, Some(Spring::new(at, rate)), Duration::ZERO).map(|()| id)
    }

    /// Starts, moves or changes a spring at `time`, or with `None` stops it. Any number under 2⁶³ names one.
    pub fn set_spring(&mut self, id: u64, spring: Option<Spring>, time: Duration) -> Result<()> {
        spring.iter().try_for_each(|spring| spring.validate(self.land()))?;
        self.course.add(Event::Spring(id, spring), time)
    }

    /// Tips `volume` cubic metres (up to 10,000) out over a disc at `time`. Below 0, it scoops up what there is of that.
    pub fn pour(&mut self, at: impl Into<Vec2>, radius: f32, volume: f32, time: Duration) -> Result<()> {
        if !(-LARGEST_POUR..=LARGEST_POUR).contains(&volume) {
            return Err(Error::Value(format!("at most {LARGEST_POUR} m³ can be poured at once, not {volume}")));
        }
        let spring = Spring { at: at.into(), rate: volume * CLOCK.rate as f32, radius };
        spring.validate(self.land())?;
        self.course.add(Event::Pour(spring), time)
    }

    /// Changes the land at `time`. No water is lost by it.
    pub fn edit(&mut self, edit: Edit, time: Duration) -> Result<()> {
        edit.validate(self.land())?;
        self.course.add(Event::Edit(edit), time)
    }

    /// Whether an edit, a spring or a pour still waits for its time. A saved state does not hold those.
    pub fn has_waiting(&self) -> bool {
        !self.course.waiting.is_empty()
    }

    /// Says that the host has moved its world's origin, so that what was at `p` is now at `p - by`.
    pub fn shift_origin(&mut self, by: impl Into<Vec3>) -> Result<()> {
        let by = by.into();
        check_finite("the shift of the origin", by.as_ref()).map(|()| self.course.shift_origin(by))
    }

    /// Runs the CPU solver all the way to `time`. It is an error on the GPU's.
    pub fn run_until(&mut self, time: Duration) -> Result<()> {
        self.params.validate()?;
        let Backend::Cpu(solver) = &mut self.solver else { return Err(on_the_gpu("advance")) };
        while self.course.setting.tick < CLOCK.steps_by(time) {
            solver.run(&self.course.ticks_towards(time, &self.params));
        }
        Ok(())
    }

    /// Brings the water to `time`, and readies its [`field`](Self::field). Call it once for each submit.
    ///
    /// One call catches up at most two seconds, and later calls do the rest.
    pub fn prepare(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.bring_to(queue, encoder, time, true)
    }

    /// As [`prepare`](Self::prepare), and in its place, for a moment that is not shown.
    pub fn advance(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.bring_to(queue, encoder, time, false)
    }

    fn bring_to(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration, is_shown: bool) -> Result<()> {
        self.params.validate()?;
        let ticks = self.course.ticks_towards(time, &self.params);
        self.solver.run(queue, encoder, &ticks, is_shown)
    }

    /// The surface, to draw and to ask. Its textures are as of the last `prepare`.
    pub fn field(&mut self) -> Field {
        self.solver.field(&mut self.course)
    }

    /// The CPU solver's state. It is an error on the GPU's.
    pub fn state(&self) -> Result<FlowState> {
        let Backend::Cpu(solver) = &self.solver else { return Err(on_the_gpu("save")) };
        Ok(solver.state(self.course.setting.clone()))
    }

    /// Starts to save the state, on either solver.
    pub fn save(&self, encoder: &mut CommandEncoder) -> Result<Saving> {
        self.solver.save(encoder, &self.course).map(Saving)
    }

    /// Goes on from `state`, with its land, its springs and its time. What was waiting is forgotten.
    pub fn restore(&mut self, state: &FlowState) -> Result<()> {
        let land_version = self.land_version() + 1;
        let has_same_grid = (self.land().cells, self.land().cell) == (state.land().cells, state.land().cell);
        match &mut self.solver {
            Backend::Gpu(solver) if has_same_grid => solver.restore(state, self.params.edges),
            Backend::Cpu(solver) if has_same_grid => solver.restore(state, self.params.edges),
            _ => *self = Self::with(self.device.as_ref(), self.solver(), state, self.params)?,
        }
        self.course = Course::new(state.setting.clone(), self.params.edges);
        self.course.land_version = land_version;
        Ok(())
    }
}

pub fn on_the_gpu(instead: &str) -> Error {
    Error::Value(format!("this flow runs on the GPU; call `{instead}` with an encoder, or set `solver` to cpu"))
}
