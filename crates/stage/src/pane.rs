use std::time::Duration;

use glam::Vec2;
use minamo_click_wave::Stencil;
use minamo_core::{Inspect, Result, Settings, StepClock, Target};
use minamo_flow::FlowState;
use minamo_renderer::gpu::Canvas;
use minamo_scenery::Scenery;
use minamo_water::Water;
use minamo_world::Gesture;

use crate::DropSpec;

minamo_core::choice! {
    /// What a pointer did.
    pub enum Action {
        /// A finger or the main button went down.
        Press = "press",
        /// It moved while down.
        Move = "move",
        /// It came up.
        Lift = "lift",
        /// The other button dragged by `at`.
        Turn = "turn",
        /// The wheel turned by `at.y`.
        Zoom = "zoom",
        /// It went down to dig, in a flow.
        Dig = "dig",
        /// It went down to build, in a flow.
        Build = "build",
    }
}

/// One event of a mouse or a finger.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pointer {
    /// When.
    pub time: Duration,
    /// What.
    pub action: Action,
    /// Which finger. The mouse is 0.
    pub finger: u64,
    /// Where, in the pane's UV, or for a flow across its land.
    pub at: Vec2,
}

impl Pointer {
    /// What it does to ripples, if it is over the water or beside it.
    pub fn gesture(&self, is_over_water: bool) -> Option<Gesture> {
        match self.action {
            Action::Press if is_over_water => Some(Gesture::Press(self.finger)),
            Action::Move if is_over_water => Some(Gesture::Stroke(self.finger)),
            Action::Lift | Action::Move => Some(Gesture::Lift(self.finger)),
            _ => None,
        }
    }
}

/// What a pane needs to record one moment.
pub struct Frame<'a> {
    /// For uploads.
    pub queue: &'a wgpu::Queue,
    /// It is submitted before the pane is called again.
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// What to draw into.
    pub canvas: &'a Canvas,
    /// The moment.
    pub time: Duration,
    /// The pointer events since the last call, in order.
    pub pointers: &'a [Pointer],
    /// Those before this time move a 3D scene's camera. In a loop only the first round does, or the moves would add up.
    pub steers_until: Duration,
    /// The length of the loop, in a looping clip.
    pub loop_period: Option<Duration>,
    /// A debug view to draw in place of the effect.
    pub inspect: Inspect,
}

impl Frame<'_> {
    /// Whether an event may move the camera.
    pub fn steers(&self, pointer: &Pointer) -> bool {
        pointer.time < self.steers_until
    }

    /// Clears the canvas, and draws `scenery` with its props afloat on `water`.
    pub fn draw_scenery(&mut self, scenery: &mut Scenery, water: Option<&mut Water>) -> Result<()> {
        scenery.loop_period = self.loop_period;
        scenery.prepare(self.queue, self.encoder, self.time, self.canvas.size(), water)?;
        scenery.draw(&mut self.canvas.clear(self.encoder, wgpu::Color::TRANSPARENT));
        Ok(())
    }
}

type Spread = Box<dyn FnOnce(&FlowState) -> Result<FlowState>>;

/// Heights over a pane's UV.
pub enum HeightMap {
    /// A simulated grid, on its way from the solver.
    Grid(minamo_click_wave::Heights),
    /// Rows at the size that was asked for, and the width and depth that they cover, in the heights' own unit.
    Sampled(Vec<f32>, Vec2),
    /// A flow's land and water, on their way from the solver.
    Flow(minamo_flow::Saving),
    /// A coast's surf on its way from the solver, and what then spreads it over all the land.
    Coast(minamo_flow::Saving, Spread),
}

/// An effect in a scene. Its frames depend only on their time and the pointer events before it.
pub trait Pane {
    /// The canvas that it draws into.
    fn target(&self) -> Target;

    /// Draws the moment.
    fn draw(&mut self, frame: &mut Frame<'_>) -> Result<()>;

    /// Takes in a moment that is not shown.
    fn skip(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.draw(frame)
    }

    /// Takes new parameters.
    fn set_params(&mut self, _settings: &Settings) -> Result<()> {
        Ok(())
    }

    /// Takes the mean of each keyed parameter over time.
    fn set_mean_params(&mut self, _means: &Settings) -> Result<()> {
        Ok(())
    }

    /// The clock of a pane that remembers its parameters only as they were on those steps.
    fn trace_clock(&mut self, _loop_period: Option<Duration>) -> Option<StepClock> {
        None
    }

    /// As [`skip`](Self::skip), on a step of that clock.
    fn leave_trace(&mut self, frame: &mut Frame<'_>) -> Result<()> {
        self.skip(frame)
    }

    /// Its scenery, if it is 3D.
    fn scenery(&mut self) -> Option<&mut Scenery> {
        None
    }

    /// Takes the crates that fall into its 3D water.
    fn set_drops(&mut self, _drops: &[DropSpec]) {}

    /// Replaces the picture of a pane that one fills.
    fn set_picture(&mut self, _picture: minamo_renderer::Picture) {}

    /// Replaces the obstacles and the mask of a pane that has them.
    fn set_stencils(&mut self, _obstacles: Option<Stencil>, _mask: Option<Stencil>) {}

    /// Gives it the next frame of either, where they come from video. Obstacles push the water at `time`.
    fn move_stencils(&mut self, _obstacles: Option<Stencil>, _mask: Option<Stencil>, _time: Duration) {}

    /// Returns to time 0.
    fn rewind(&mut self) {}

    /// Returns to a moment that it took in, at or before `time`, and says which. `None` is as after a rewind.
    fn go_back(&mut self, _time: Duration) -> Option<Duration> {
        self.rewind();
        None
    }

    /// What a [`Pointer`] holds for this point of its picture.
    fn locate(&self, uv: Vec2, _aspect: f32) -> Vec2 {
        uv
    }

    /// Whether all of its past still shows, however long ago.
    fn never_forgets(&self) -> bool {
        false
    }

    /// Whether its frames depend on when it began, so that it has to begin at 0, and a loop has to be closed by a fade.
    fn never_repeats(&self) -> bool {
        self.never_forgets()
    }

    /// Whether frames stay the same until the next pointer event.
    fn is_calm(&self) -> bool {
        false
    }

    /// Whether it draws light brighter than white, which a screen should roll off.
    fn is_hdr(&self) -> bool {
        false
    }

    /// How long the past takes to fade from it.
    fn memory(&self) -> Duration {
        Duration::ZERO
    }

    /// Its heights as last drawn, if it has any. Those that are not on a grid are sampled at `size`.
    fn heights(&self, _encoder: &mut wgpu::CommandEncoder, _size: [u32; 2]) -> Result<Option<HeightMap>> {
        Ok(None)
    }
}
