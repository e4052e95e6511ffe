use std::time::Duration;

use minamo_core::{Camera, Error, Inspect, Params, Result, Target};
use minamo_renderer::Backdrop;
use minamo_renderer::gpu::{Pipelines, slot};
use wgpu::{CommandEncoder, Device, Queue};

use crate::view::Moment;
use crate::{GrabRippleParams, GrabRippleView, Ripple};

/// The most ripples that can exist at once.
pub const MAX_RIPPLES: usize = 4096;

/// Ripples that bend the frame behind them: one triangle each, in one draw, over one grab.
pub struct GrabRipple {
    /// Takes effect at the next `prepare`.
    pub params: GrabRippleParams,
    /// The scene's camera. Ripples that lie on the screen do not use it.
    pub camera: Camera,
    /// Draws a debug view in place of the effect.
    pub inspect: Inspect,
    /// Add, move and remove them freely. `prepare` removes those whose lifetime is over.
    pub ripples: Vec<Ripple>,
    /// Makes the motion repeat after this long, for a looping clip.
    pub loop_period: Option<Duration>,
    pipelines: Pipelines,
    moment: Option<Moment>,
    view: GrabRippleView,
}

impl GrabRipple {
    /// No ripples yet, and the default parameters.
    pub fn new(device: &Device, target: &Target) -> Result<Self> {
        let slots = [slot::UNIFORM, slot::FLOATS, slot::INTEGERS, slot::TEXTURE, slot::SAMPLER, slot::INTEGERS];
        Self::sharing(Pipelines::new(device, &slots), target)
    }

    /// As [`new`](Self::new) with this one's target, but it shares this one's compiled shaders.
    pub fn new_sibling(&self) -> Result<Self> {
        Self::sharing(self.pipelines.clone(), self.view.target())
    }

    fn sharing(pipelines: Pipelines, target: &Target) -> Result<Self> {
        let camera = target.orient(Camera::flat(2.0, 1.0));
        Ok(Self {
            params: GrabRippleParams::DEFAULT,
            camera,
            ripples: vec![],
            loop_period: None,
            inspect: Inspect::Off,
            moment: None,
            view: GrabRippleView::new(&pipelines.device, target, camera)?,
            pipelines,
        })
    }

    /// Draws into another kind of pass from the next `prepare` on. The ripples go on.
    pub fn set_target(&mut self, target: &Target) -> Result<()> {
        self.view.set_target(target).map(|()| self.camera = target.orient(self.camera))
    }

    /// Another look at the same ripples, with a camera, a target and a grab of its own.
    pub fn new_view(&self, target: &Target) -> Result<GrabRippleView> {
        GrabRippleView::new(&self.pipelines.device, target, target.orient(self.camera))
    }

    /// Grabs the part of the frame that the ripples need. Call it once for each submit, after the pass that draws
    /// the scene and before the one that draws the ripples.
    pub fn prepare<'a>(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        time: Duration,
        backdrop: impl Into<Backdrop<'a>>,
    ) -> Result<()> {
        // The last frame's grab must not be drawn over this one.
        self.update(queue, encoder, time).inspect_err(|_| self.view.hide())?;
        (self.view.camera, self.view.inspect) = (self.camera, self.inspect);
        self.view.prepare(&self.pipelines, self.moment.as_ref(), queue, encoder, backdrop.into())
    }

    /// Brings the ripples to `time` for any number of views. Call it once for each submit, in place of `prepare`.
    pub fn update(&mut self, _queue: &Queue, _encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.ripples.retain(|ripple| !ripple.has_ended(time));
        self.validate()?;
        let mut ripples = self.moment.take().map(|moment| moment.ripples).unwrap_or_default();
        ripples.clone_from(&self.ripples);
        self.moment = Some(Moment { params: self.params, ripples, time, loop_period: self.loop_period });
        Ok(())
    }

    /// Grabs what `view` needs to draw the ripples as of the last `update` or `prepare`.
    pub fn prepare_view<'a>(
        &self,
        view: &mut GrabRippleView,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        backdrop: impl Into<Backdrop<'a>>,
    ) -> Result<()> {
        view.prepare(&self.pipelines, self.moment.as_ref(), queue, encoder, backdrop.into())
    }

    /// Draws every ripple in one call, over the frame that `prepare` grabbed.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.view.draw(pass);
    }

    fn validate(&self) -> Result<()> {
        self.params.validate()?;
        if self.ripples.len() > MAX_RIPPLES {
            return Err(Error::Limit(format!(
                "{} ripples are too many; the limit is {MAX_RIPPLES}",
                self.ripples.len()
            )));
        }
        let check = |(index, ripple): (usize, &Ripple)| {
            ripple.validate().map_err(|error| Error::Value(format!("in `ripples[{index}]`, {error}")))
        };
        self.ripples.iter().enumerate().try_for_each(check)
    }
}
