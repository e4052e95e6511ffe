use std::time::Duration;

use glam::{Mat4, Vec2, Vec3};
use minamo_core::{Camera, Inspect, Params, Result, Target, check_finite, check_transform};
use minamo_renderer::{Backdrop, Geometry, Sun};
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use crate::shared::Shared;
use crate::surface::{Moment, Surface};
use crate::{Hull, Lighting, MirrorCamera, Patch, SurfacePoint, WaterParams, WaterView, Waves};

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
    /// The light that glitters on it. While it is `Sun::default()`, the water finds the sun in its sky.
    pub sun: Sun,
    /// The host's exposure, fog, shadows, lamps and planar reflection.
    pub lighting: Lighting,
    /// Volumes that the water stays out of.
    pub hulls: Vec<Hull>,
    /// Local ripples: height in red, and slopes along x and z in green and blue, as click-wave's field has them.
    /// Heights are in hundredths of the patch's longer side.
    pub disturbance: Option<Patch>,
    /// Where the surface flows: red and green, from 0 to 1, are -1 to 1 times `flow_speed` along x and z.
    pub flow: Option<Patch>,
    /// The depth of the water in red, in metres, and less than 0 on land. A spectral sea shoals and breaks over it.
    /// Beyond its edges, it goes on as it is there.
    pub bed: Option<Patch>,
    /// Makes the motion repeat after this long, for a looping clip.
    pub loop_period: Option<Duration>,
    /// For a spectral sea whose `depth` changes, or whose lengths change over a `bed`: each parameter's mean since time
    /// 0. Phases then follow these, and crests neither jump nor race.
    pub mean_params: Option<WaterParams>,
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
            lighting: Lighting::default(),
            hulls: vec![],
            disturbance: None,
            flow: None,
            bed: None,
            loop_period: None,
            mean_params: None,
            inspect: Inspect::Off,
            view: WaterView::new(shared.device(), target, camera)?,
            surface: Surface::new(shared, sky, normal_map)?,
        };
        water.set_textures(sky, normal_map)?;
        Ok(water)
    }

    /// Draws into another kind of pass from the next `prepare` on.
    pub fn set_target(&mut self, target: &Target) -> Result<()> {
        self.view.set_target(target).map(|()| self.camera = target.orient(self.camera))
    }

    /// Another look at the same water, with a camera, a target and lighting of its own. They start as this one's.
    pub fn new_view(&self, target: &Target) -> Result<WaterView> {
        let mut view = WaterView::new(self.surface.shared.device(), target, target.orient(self.camera))?;
        view.lighting.clone_from(&self.lighting);
        Ok(view)
    }

    /// Replaces the sky and the normal map. Call it also after writing new texels to either.
    pub fn set_textures(&mut self, sky: &TextureView, normal_map: &TextureView) -> Result<()> {
        self.surface.set_textures(sky, normal_map)
    }

    /// Uses the host's own mesh, placed by `transform`, in place of the square or the endless one.
    pub fn set_mesh(&mut self, geometry: Option<&Geometry>) -> Result<()> {
        self.surface.set_mesh(geometry)
    }

    /// The waves as of the last `prepare`. They do not depend on any camera, as a game's server needs.
    pub fn waves(&self) -> &Waves {
        &self.surface.waves
    }

    /// The disturbance alone, to add to [`waves`](Self::waves). It is read back from the GPU while this is being called.
    pub fn ripples(&self) -> &crate::Ripples {
        self.surface.ripples()
    }

    /// The surface over a world x and z, just as the last `prepare` drew it, with its disturbance and its flow.
    ///
    /// Far from the camera, that lacks the waves that the mesh is too coarse for. The patches are read back from the
    /// GPU once there have been queries, so their part is a frame or two behind.
    pub fn surface_at(&self, at: impl Into<Vec2>) -> SurfacePoint {
        self.surface_in(&self.view, at)
    }

    /// As [`surface_at`](Self::surface_at), as `view` draws it.
    pub fn surface_in(&self, view: &WaterView, at: impl Into<Vec2>) -> SurfacePoint {
        let at = at.into();
        self.surface
            .floating(view.focus())
            .map_or_else(|| self.waves().surface_at(at), |surface| surface.surface_at(at))
    }

    /// The world's y of the surface there.
    pub fn height_at(&self, at: impl Into<Vec2>) -> f32 {
        let at = at.into();
        self.surface
            .floating(self.view.focus())
            .map_or_else(|| self.waves().height_at(at), |surface| surface.height_at(at))
    }

    /// The surface's unit normal there.
    pub fn normal_at(&self, at: impl Into<Vec2>) -> Vec3 {
        self.surface_at(at).normal
    }

    /// What to draw a [`PlanarReflection`](crate::PlanarReflection) with, for the water as `camera` sees it.
    pub fn mirror_camera(&self, camera: &Camera) -> MirrorCamera {
        let reversed_z =
            if camera.is_orthographic() { self.view.target().is_reversed_z(camera) } else { camera.is_reversed_z() };
        MirrorCamera::new(camera, reversed_z, self.surface.level(&self.transform), self.params.height() / 2.0)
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
    pub fn update(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.bring_to(queue, encoder, time, true)
    }

    /// As [`update`](Self::update), and in its place, for a moment that is not shown: it only lays a sea's foam.
    pub fn advance(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.bring_to(queue, encoder, time, false)
    }

    /// For a sea, the clock on whose steps foam is laid, and how long it lasts. Where parameters change, frames are the
    /// same at any frame rate if the water is brought to each of those steps with the parameters of that step.
    pub fn foam_clock(&self) -> Option<(minamo_core::StepClock, Duration)> {
        (self.params.model == crate::Model::Spectral)
            .then(|| (crate::sea::foam_clock(self.loop_period), crate::sea::FOAM_MEMORY))
    }

    fn bring_to(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration, is_shown: bool) -> Result<()> {
        self.validate()?;
        let means = self.mean_params.unwrap_or(self.params);
        let Self { params, transform, sun, loop_period, .. } = *self;
        let (disturbance, flow) = (self.disturbance.clone(), self.flow.clone());
        let (bed, hulls) = (self.bed.clone(), self.hulls.clone());
        self.surface.update(
            queue,
            encoder,
            Moment { params, means, is_shown, transform, sun, disturbance, flow, bed, hulls, time, loop_period },
        )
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

    /// Puts the scene under water wherever the camera is. It needs `prepare_over`, and may come before or after `draw`.
    /// For a camera that is clear of the water it draws nothing.
    pub fn draw_underwater(&self, pass: &mut wgpu::RenderPass<'_>) {
        self.view.draw_underwater(pass);
    }

    fn prepare_own_view(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        backdrop: Option<Backdrop<'_>>,
    ) -> Result<()> {
        (self.view.camera, self.view.inspect) = (self.camera, self.inspect);
        self.view.lighting.clone_from(&self.lighting);
        self.view.prepare(&self.surface, queue, encoder, backdrop)
    }

    fn validate(&self) -> Result<()> {
        if self.surface.moment.as_ref().is_none_or(|passed| passed.params != self.params) {
            self.params.validate()?;
        }
        self.mean_params.iter().try_for_each(Params::validate)?;
        let device = self.surface.shared.device();
        check_transform("the water's transform", &self.transform)?;
        self.hulls.iter().try_for_each(|hull| check_transform("a hull's transform", &hull.transform))?;
        check_finite("the sun", [self.sun.direction.to_array(), self.sun.color.to_array()].as_flattened())?;
        self.disturbance.iter().try_for_each(|patch| patch.validate(device, "the disturbance"))?;
        self.bed.iter().try_for_each(|patch| patch.validate(device, "the bed"))?;
        self.flow.iter().try_for_each(|patch| patch.validate(device, "the flow map"))
    }
}
