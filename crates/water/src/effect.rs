use std::time::Duration;

use glam::{Mat4, Vec2, Vec3};
use minamo_core::{Camera, Inspect, Params, Result, Target, check_finite, check_transform};
use minamo_renderer::{Backdrop, Geometry, Sun};
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use crate::surface::{Moment, Shared, Surface};
use crate::{Patch, WaterParams, WaterView, Waves};

/// A water surface. Its public fields take effect at the next `prepare`.
pub struct Water {
    /// How it moves and looks.
    pub params: WaterParams,
    /// The scene's camera.
    pub camera: Camera,
    /// Draws a debug view in place of the effect.
    pub inspect: Inspect,
    /// Places the water. Its translation's y is the rest level, and waves always rise along the world's y.
    pub transform: Mat4,
    /// The light that glitters on it. [`Sky::sun`](crate::Sky::sun) matches a sky.
    pub sun: Sun,
    /// Local ripples: height in red, and slopes along x and z in green and blue, as click-wave's field has them.
    /// Heights are in hundredths of the patch's longer side.
    pub disturbance: Option<Patch>,
    /// Where the surface flows: red and green, from 0 to 1, are -1 to 1 times `flow_speed` along x and z.
    pub flow: Option<Patch>,
    /// Makes the motion repeat after this long, for a looping clip.
    pub loop_period: Option<Duration>,
    surface: Surface,
    view: WaterView,
}

impl Water {
    /// Endless water at y = 0, with the default parameters. `sky` is a Cube view, and `normal_map` a tiling,
    /// linear, mipmapped one with green up.
    pub fn new(device: &Device, target: &Target, sky: &TextureView, normal_map: &TextureView) -> Result<Self> {
        Self::sharing(Shared::new(device), target, sky, normal_map)
    }

    /// As [`new`](Self::new) with this one's target and textures, but it shares this one's compiled shaders.
    pub fn new_sibling(&self) -> Result<Self> {
        Self::sharing(self.surface.shared.clone(), self.view.target(), &self.surface.sky, &self.surface.normal_map)
    }

    fn sharing(shared: Shared, target: &Target, sky: &TextureView, normal_map: &TextureView) -> Result<Self> {
        let camera = target.orient(Camera::perspective([0.0, 2.0, 8.0], Vec3::ZERO, 50.0, 16.0 / 9.0));
        let mut water = Self {
            params: WaterParams::DEFAULT,
            camera,
            transform: Mat4::IDENTITY,
            sun: Sun::default(),
            disturbance: None,
            flow: None,
            loop_period: None,
            inspect: Inspect::Off,
            view: WaterView::new(shared.device(), target, camera)?,
            surface: Surface::new(shared, sky, normal_map),
        };
        water.set_textures(sky, normal_map)?;
        Ok(water)
    }

    /// Draws into another kind of pass from the next `prepare` on.
    pub fn set_target(&mut self, target: &Target) -> Result<()> {
        self.view.set_target(target).map(|()| self.camera = target.orient(self.camera))
    }

    /// Another look at the same water, with a camera and a target of its own.
    pub fn new_view(&self, target: &Target) -> Result<WaterView> {
        WaterView::new(self.surface.shared.device(), target, target.orient(self.camera))
    }

    /// Replaces the sky and the normal map.
    pub fn set_textures(&mut self, sky: &TextureView, normal_map: &TextureView) -> Result<()> {
        self.surface.set_textures(sky, normal_map)
    }

    /// Uses the host's own mesh, placed by `transform`, in place of the square or the endless one.
    pub fn set_mesh(&mut self, geometry: Option<&Geometry>) -> Result<()> {
        self.surface.set_mesh(geometry)
    }

    /// The shape of the water as of the last `prepare`.
    pub fn waves(&self) -> &Waves {
        &self.surface.waves
    }

    /// The world's y of the surface over a world x and z, as of the last `prepare`.
    pub fn height_at(&self, at: impl Into<Vec2>) -> f32 {
        self.waves().height_at(at)
    }

    /// The surface's unit normal there.
    pub fn normal_at(&self, at: impl Into<Vec2>) -> Vec3 {
        self.waves().normal_at(at)
    }

    /// Brings the water to `time`, to be alpha-blended over the scene. Call it once for each submit, before the pass.
    pub fn prepare(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.update(queue, encoder, time)?;
        self.prepare_own_view(queue, encoder, None)
    }

    /// As [`prepare`](Self::prepare), and grabs the scene's colour and depth for refraction, shores, caustics and
    /// reflections. Call it after the pass that draws the scene, and draw the water in a second pass.
    pub fn prepare_over(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        time: Duration,
        backdrop: Backdrop<'_>,
    ) -> Result<()> {
        self.update(queue, encoder, time)?;
        self.prepare_own_view(queue, encoder, Some(backdrop))
    }

    /// Brings the water to `time` for any number of views. Call it once for each submit, in place of `prepare`.
    pub fn update(&mut self, queue: &Queue, _encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.validate()?;
        let Self { params, transform, sun, loop_period, .. } = *self;
        let (disturbance, flow) = (self.disturbance.clone(), self.flow.clone());
        self.surface.update(queue, Moment { params, transform, sun, disturbance, flow, time, loop_period })
    }

    /// Readies `view` to draw the water as of the last `update` or `prepare`, over a `backdrop` or blended.
    pub fn prepare_view(
        &self,
        view: &mut WaterView,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        backdrop: Option<Backdrop<'_>>,
    ) -> Result<()> {
        view.prepare(&self.surface, queue, encoder, backdrop)
    }

    /// Draws the water as of the last `prepare`. It tests and writes the target's depth.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.view.draw(pass);
    }

    fn prepare_own_view(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        backdrop: Option<Backdrop<'_>>,
    ) -> Result<()> {
        (self.view.camera, self.view.inspect) = (self.camera, self.inspect);
        self.view.prepare(&self.surface, queue, encoder, backdrop)
    }

    fn validate(&self) -> Result<()> {
        if self.surface.moment.as_ref().is_none_or(|passed| passed.params != self.params) {
            self.params.validate()?;
        }
        let device = self.surface.shared.device();
        check_transform("the water's transform", &self.transform)?;
        check_finite("the sun", [self.sun.direction.to_array(), self.sun.color.to_array()].as_flattened())?;
        self.disturbance.iter().try_for_each(|patch| patch.validate(device, "the disturbance"))?;
        self.flow.iter().try_for_each(|patch| patch.validate(device, "the flow map"))
    }
}
