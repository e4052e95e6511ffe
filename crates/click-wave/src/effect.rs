use std::ops::{Deref, DerefMut};
use std::time::Duration;

use glam::{Mat4, Vec2};
use minamo_core::{Camera, Inspect, Result, Target, check_transform};
use minamo_renderer::gpu::{Pipelines, slot};
use minamo_renderer::{Geometry, Picture, check_cubemap, parallel};
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use crate::view::{Shown, Switches};
use crate::{ClickWaveParams, ClickWaveView, Simulation};

/// A picture under simulated water. It fills the viewport, or lies on a [mesh](Self::set_mesh).
///
/// It dereferences to its [`Simulation`], which has `params`, `drop`, `stroke` and the rest of the water's verbs.
pub struct ClickWave {
    /// Looks at the mesh. It is unused without one.
    pub camera: Camera,
    /// Draws a debug view in place of the effect.
    pub inspect: Inspect,
    /// Places the mesh in the world.
    pub transform: Mat4,
    water: Simulation,
    shown: Shown,
    view: ClickWaveView,
}

impl ClickWave {
    /// Calm water over `picture`, with the default parameters.
    pub fn new(device: &Device, target: &Target, picture: impl Into<Picture>) -> Result<Self> {
        let picture = picture.into();
        picture.validate(device)?;
        let texture = slot::TEXTURE;
        let sampler = slot::SAMPLER;
        let pipelines =
            Pipelines::new(device, &[slot::UNIFORM, texture, sampler, texture, sampler, texture, slot::CUBE]);
        let water = Simulation::new(device, picture.aspect(), ClickWaveParams::DEFAULT)?;
        Self::sharing(pipelines, water, target, picture)
    }

    /// As [`new`](Self::new) with this one's target and picture, but it shares this one's compiled shaders.
    pub fn new_sibling(&self) -> Result<Self> {
        let water = self.water.new_sibling(self.shown.picture.aspect(), ClickWaveParams::DEFAULT)?;
        Self::sharing(self.shown.pipelines.clone(), water, self.view.target(), self.shown.picture.clone())
    }

    fn sharing(pipelines: Pipelines, mut water: Simulation, target: &Target, picture: Picture) -> Result<Self> {
        water.has_scale = false;
        let camera = target.orient(Camera::flat(1.0, picture.aspect()));
        let mut view = ClickWaveView::new(&pipelines.device, target, camera)?;
        let shown = Shown::new(pipelines, picture);
        view.bind(&shown, &water)?;
        Ok(Self { camera, inspect: Inspect::Off, transform: Mat4::IDENTITY, water, shown, view })
    }

    /// Draws into another kind of pass from the next `prepare` on. The waves go on.
    pub fn set_target(&mut self, target: &Target) -> Result<()> {
        self.view.set_target(target).map(|()| self.camera = target.orient(self.camera))
    }

    /// Another look at the same water, with a camera and a target of its own.
    pub fn new_view(&self, target: &Target) -> Result<ClickWaveView> {
        ClickWaveView::new(&self.shown.pipelines.device, target, target.orient(self.camera))
    }

    /// Replaces the picture. One of another shape also sets `aspect`, which calms the water.
    pub fn set_picture(&mut self, picture: impl Into<Picture>) -> Result<()> {
        let picture = picture.into();
        picture.validate(&self.shown.pipelines.device)?;
        let before = std::mem::replace(&mut self.shown.picture, picture);
        self.view.bind(&self.shown, &self.water).inspect_err(|_| self.shown.picture = before.clone())?;
        if before.aspect() != self.shown.picture.aspect() {
            self.water.aspect = self.shown.picture.aspect();
        }
        Ok(())
    }

    /// Sets a cubemap for the slopes to mirror, in place of a plain gradient.
    pub fn set_sky(&mut self, sky: Option<&TextureView>) -> Result<()> {
        sky.map_or(Ok(()), |sky| check_cubemap(&self.shown.pipelines.device, sky))?;
        let before = std::mem::replace(&mut self.shown.sky, sky.cloned());
        self.view.bind(&self.shown, &self.water).map(drop).inspect_err(|_| self.shown.sky = before)
    }

    /// Lays the picture on a mesh by its UVs, seen through `camera`. It tests and writes the target's depth.
    pub fn set_mesh(&mut self, geometry: Option<&Geometry>) -> Result<()> {
        let upload = |geometry: &Geometry| Ok((geometry.clone(), geometry.upload(&self.shown.pipelines.device)?));
        self.shown.mesh = geometry.map(upload).transpose()?;
        Ok(())
    }

    /// The picture's UV under a point of the viewport, which runs from (0, 0) at its top left to (1, 1).
    pub fn pick(&self, screen: impl Into<Vec2>) -> Option<Vec2> {
        match &self.shown.mesh {
            Some((geometry, _)) => geometry.pick(&self.camera.ray(screen), &self.transform).map(|hit| hit.uv),
            None => Some(screen.into()),
        }
    }

    /// Whether frames stay the same until the next drop. In a wind they never do.
    pub fn is_calm(&self) -> bool {
        self.water.is_calm() && self.params.horizon * self.params.wind == 0.0
    }

    /// Brings the water to `time`. Call it once for each submit, before the pass that draws.
    pub fn prepare(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.view.camera = self.camera;
        self.view.inspect = self.inspect;
        if self.view.is_prepared() {
            self.update(queue, encoder, time)?;
        } else {
            // Both have shaders to compile.
            let switches = Switches::new(&self.water);
            let device = &self.shown.pipelines.device;
            let simulate = || self.water.prepare(queue, encoder, time);
            parallel::both(device, simulate, || self.view.pipeline(&self.shown, switches)).0?;
            self.show(queue, time)?;
        }
        self.view.prepare(&self.shown, &self.water, queue)
    }

    /// Brings the water to `time` for any number of views. Call it once for each submit, in place of `prepare`.
    pub fn update(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.water.prepare(queue, encoder, time)?;
        self.show(queue, time)
    }

    /// Readies `view` to draw the water as of the last `update` or `prepare`.
    pub fn prepare_view(&self, view: &mut ClickWaveView, queue: &Queue, _encoder: &mut CommandEncoder) -> Result<()> {
        view.prepare(&self.shown, &self.water, queue)
    }

    /// Draws the picture through the water, as of the last `prepare`.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.view.draw(pass);
    }

    fn show(&mut self, queue: &Queue, time: Duration) -> Result<()> {
        if self.shown.mesh.is_some() {
            check_transform("the mesh's transform", &self.transform)?;
        }
        self.shown.update(queue, &self.water, self.transform, time)
    }
}

impl Deref for ClickWave {
    type Target = Simulation;

    fn deref(&self) -> &Simulation {
        &self.water
    }
}

impl DerefMut for ClickWave {
    fn deref_mut(&mut self) -> &mut Simulation {
        &mut self.water
    }
}
