use std::sync::Arc;
use std::time::Duration;

use glam::{DVec2, Mat4, Vec2, Vec3, Vec3Swizzles};
use minamo_core::{Camera, Error, Inspect, Params, Result, StepClock, Target, check_finite, check_transform};
use minamo_renderer::{Backdrop, Field, Geometry, Sun};
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use crate::base::Base;
use crate::base::host_mesh::HostMesh;
use crate::mesh::drawn::Drawn;
use crate::moment::Moment;
use crate::sea::{FOAM_MEMORY, foam_clock};
use crate::shared::Shared;
use crate::spray::keep_lasting;
use crate::state::State;
use crate::waves::Recipe;
use crate::{Burst, Hull, Lighting, MirrorCamera, Model, Patch, Ripples, SurfacePoint, WaterParams, WaterView, Waves};

/// A water surface. Its public fields take effect at the next `prepare`.
pub struct Water {
    /// How it moves and looks.
    pub params: WaterParams,
    /// The scene's camera.
    pub camera: Camera,
    /// Draws a debug view in place of the effect.
    pub inspect: Inspect,
    /// Places the water, and may tilt bounded water. Endless water lies level at its y. Waves rise along the world's y.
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
    /// More of those, for water that is seen in several places. Each [`WaterView`] draws one, and queries feel them all.
    pub more_disturbances: Vec<Patch>,
    /// Where the surface flows: red and green, from 0 to 1, are -1 to 1 times `flow_speed` along x and z.
    pub flow: Option<Patch>,
    /// The depth of the water in red, in metres, and less than 0 on land, where there is no water. Waves die down over
    /// it, and a spectral sea breaks. Beyond its edges, it goes on as it is there.
    pub bed: Option<Patch>,
    /// Simulated water over land, as `minamo-flow` makes it. It takes the place of the plane or the mesh, of `flow` and
    /// `flow_speed`, and of `bed`. A coast's only takes that of the last three, and the sea goes on round it. Set it
    /// again in each frame.
    pub field: Option<Field>,
    /// Splashes and spray. Push one, and it is removed when it has ended.
    pub bursts: Vec<Burst>,
    /// Makes the motion repeat after this long, for a looping clip.
    pub loop_period: Option<Duration>,
    /// For a spectral sea whose `depth` changes, or whose lengths change over a `bed`: each parameter's mean since time
    /// 0. Phases then follow these, and crests neither jump nor race.
    pub mean_params: Option<WaterParams>,
    /// Where the host's (0, 0) lies among the waves.
    origin: DVec2,
    state: State,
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
        let State { shared, textures, .. } = &self.state;
        Self::sharing(shared.clone(), self.view.target(), &textures.sky.view, &textures.normal_map)
    }

    fn sharing(shared: Shared, target: &Target, sky: &TextureView, normal_map: &TextureView) -> Result<Self> {
        let camera = target.orient(Camera::perspective([0.0, 2.0, 8.0], Vec3::ZERO, 50.0, 16.0 / 9.0));
        Ok(Self {
            params: WaterParams::DEFAULT,
            camera,
            transform: Mat4::IDENTITY,
            sun: Sun::default(),
            lighting: Lighting::default(),
            hulls: vec![],
            disturbance: None,
            more_disturbances: vec![],
            flow: None,
            bed: None,
            field: None,
            bursts: vec![],
            loop_period: None,
            mean_params: None,
            inspect: Inspect::Off,
            origin: DVec2::ZERO,
            view: WaterView::new(&shared, target, camera)?,
            state: State::new(shared, sky, normal_map)?,
        })
    }

    /// Draws into another kind of pass from the next `prepare` on.
    pub fn set_target(&mut self, target: &Target) -> Result<()> {
        self.view.set_target(target).map(|()| self.camera = target.orient(self.camera))
    }

    /// Another look at the same water, with a camera, a target and lighting of its own. They start as this one's.
    pub fn new_view(&self, target: &Target) -> Result<WaterView> {
        let mut view = WaterView::new(&self.state.shared, target, target.orient(self.camera))?;
        view.lighting.clone_from(&self.lighting);
        Ok(view)
    }

    /// Replaces the sky and the normal map. Call it also after writing new texels to either.
    pub fn set_textures(&mut self, sky: &TextureView, normal_map: &TextureView) -> Result<()> {
        self.state.textures.set(self.state.shared.device(), sky, normal_map)
    }

    /// Uses the host's own mesh, placed by `transform`, in place of the square or the endless one. It may slope.
    pub fn set_mesh(&mut self, geometry: Option<&Geometry>) -> Result<()> {
        let mesh = geometry.map(HostMesh::new);
        self.state.meshes.set_host(self.state.shared.device(), mesh.as_ref())?;
        self.state.waves.lay_on(mesh.map(Arc::new));
        Ok(())
    }

    /// Says that the host has moved its world's origin, so that what was at `p` is now at `p - by`. It moves
    /// `transform` and the patches, and the waves go on as they were. Move the camera, the lamps and the hulls yourself.
    pub fn shift_origin(&mut self, by: impl Into<Vec3>) -> Result<()> {
        let by = by.into();
        check_finite("the shift of the origin", by.as_ref())?;
        self.origin += by.xz().as_dvec2();
        self.transform = Mat4::from_translation(-by) * self.transform;
        let patches = [&mut self.disturbance, &mut self.flow, &mut self.bed].into_iter().flatten();
        patches.chain(&mut self.more_disturbances).for_each(|patch| patch.center -= by.xz());
        self.field.iter_mut().for_each(|field| field.shift_origin(by));
        self.bursts.iter_mut().for_each(|burst| burst.at -= by);
        self.state.waves.shift_origin(by);
        self.state.readers.ripples.shift_origin(by.xz());
        // It is out of place until the next `prepare`.
        self.view.lattice = None;
        Ok(())
    }

    /// How many render pipelines it and its siblings have compiled. A frame in which this grows is a slow one.
    pub fn pipeline_count(&self) -> usize {
        self.state.shared.pipeline_count()
    }

    /// The device that it is on.
    pub fn device(&self) -> &Device {
        self.state.shared.device()
    }

    /// The waves as of the last `prepare`. They do not depend on any camera, as a game's server needs.
    pub fn waves(&self) -> &Waves {
        &self.state.waves
    }

    /// Brings only those waves to `time`, for physics that runs before `prepare`. It does nothing on the GPU.
    pub fn update_waves(&mut self, time: Duration) -> Result<&Waves> {
        self.validate()?;
        let Self { params, transform, origin, loop_period, .. } = *self;
        self.state.waves.follow(Recipe {
            params,
            means: self.mean_params.unwrap_or(params),
            transform,
            origin,
            time,
            loop_period,
        });
        self.state.lay_patches(self.bed.as_ref().filter(|_| self.field.is_none()), self.flow.as_ref());
        self.state.waves.set_field(self.field.clone());
        Ok(&self.state.waves)
    }

    /// The disturbance alone, to add to [`waves`](Self::waves). It is read back from the GPU while this is being called.
    pub fn ripples(&self) -> &Ripples {
        self.state.readers.note_query();
        &self.state.readers.ripples
    }

    /// The surface over or under `point`, as [`surface_at`](Self::surface_at) gives it. It is `None` where there is no
    /// water: beside bounded water or below its floor, and on the land of a `bed` or a `field`.
    pub fn water_at(&self, point: impl Into<Vec3>) -> Option<SurfacePoint> {
        self.drawn(&self.view).water_at(point.into())
    }

    /// As [`water_at`](Self::water_at), as `view` draws it.
    pub fn water_in(&self, view: &WaterView, point: impl Into<Vec3>) -> Option<SurfacePoint> {
        self.drawn(view).water_at(point.into())
    }

    /// The surface over a world x and z, just as the last `prepare` drew it, with its disturbance and its flow. It
    /// answers everywhere, as if the water went on.
    ///
    /// Far from the camera, that lacks the waves that the mesh is too coarse for. The disturbance is read back from the
    /// GPU once there have been queries, so its part is a frame or two behind.
    pub fn surface_at(&self, at: impl Into<Vec2>) -> SurfacePoint {
        self.surface_in(&self.view, at)
    }

    /// As [`surface_at`](Self::surface_at), as `view` draws it.
    pub fn surface_in(&self, view: &WaterView, at: impl Into<Vec2>) -> SurfacePoint {
        self.drawn(view).surface_at(self.waves().over(at.into()))
    }

    /// The world's y of the surface there.
    pub fn height_at(&self, at: impl Into<Vec2>) -> f32 {
        self.drawn(&self.view).height_at(self.waves().over(at.into()))
    }

    /// The surface's unit normal there.
    pub fn normal_at(&self, at: impl Into<Vec2>) -> Vec3 {
        self.surface_at(at).normal
    }

    /// What to draw a [`PlanarReflection`](crate::PlanarReflection) with, for the water as `camera` sees it.
    pub fn mirror_camera(&self, camera: &Camera) -> MirrorCamera {
        let reversed_z =
            if camera.is_orthographic() { self.view.target().is_reversed_z(camera) } else { camera.is_reversed_z() };
        let middle = Base::middle_of(&self.state.waves.base.parts, &self.transform);
        MirrorCamera::new(camera, reversed_z, middle.y, self.params.height() / 2.0)
    }

    /// Brings the water to `time`, to be alpha-blended over the scene. Call it once for each submit, before the pass.
    pub fn prepare(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.update(queue, encoder, time)?;
        self.prepare_own_view(queue, encoder, None, false)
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
        self.prepare_own_view(queue, encoder, Some(backdrop), false)
    }

    /// As [`prepare_over`](Self::prepare_over), or with no backdrop as [`prepare`](Self::prepare), and in their place. It
    /// also compiles all that diving, ripples, lamps, hulls, fog, rain and spray may need later, so call it behind a loading screen.
    ///
    /// Set the model, the quality, the mesh, the bed, the flow, the field, the shadow map and the reflection first.
    pub fn warm_up(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        time: Duration,
        backdrop: Option<Backdrop<'_>>,
    ) -> Result<()> {
        self.update(queue, encoder, time)?;
        self.prepare_own_view(queue, encoder, backdrop, true)
    }

    /// The same for a view, in place of [`prepare_view`](Self::prepare_view).
    pub fn warm_up_view(
        &self,
        view: &mut WaterView,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        backdrop: Option<Backdrop<'_>>,
    ) -> Result<()> {
        view.prepare(&self.state, queue, encoder, backdrop, true)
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
    pub fn foam_clock(&self) -> Option<(StepClock, Duration)> {
        (self.params.model == Model::Spectral).then(|| (foam_clock(self.loop_period), FOAM_MEMORY))
    }

    /// Readies `view` to draw the water as of the last `update` or `prepare`, over a `backdrop` or blended.
    pub fn prepare_view(
        &self,
        view: &mut WaterView,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        backdrop: Option<Backdrop<'_>>,
    ) -> Result<()> {
        view.prepare(&self.state, queue, encoder, backdrop, false)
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

    fn drawn<'a>(&'a self, view: &'a WaterView) -> Drawn<'a> {
        Drawn { waves: self.waves(), ripples: self.ripples(), lattice: view.lattice.as_ref() }
    }

    fn bring_to(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration, is_shown: bool) -> Result<()> {
        self.update_waves(time)?;
        let is_drawable =
            |field: &Field| field.textures.as_ref().is_some_and(|own| own.shore.is_some() == field.shore.is_some());
        if !self.field.iter().all(is_drawable) {
            return Err(Error::Texture(
                "the field has no textures to draw; make it with `Flow::new` or `Coast::new` and a device, and call `prepare`".into(),
            ));
        }
        // A wrong one is refused once, and does not spoil every later frame.
        let refused = self.bursts.extract_if(.., |burst| burst.validate().is_err()).last();
        refused.iter().try_for_each(Burst::validate)?;
        keep_lasting(&mut self.bursts, time, self.loop_period);
        let moment = Moment {
            params: self.params,
            transform: self.transform,
            origin: self.origin,
            sun: self.sun,
            disturbances: self.disturbances().cloned().collect(),
            flow: self.flow.clone().filter(|_| self.field.is_none()),
            bed: self.bed.clone().filter(|_| self.field.is_none()),
            field: self.field.clone().filter(|field| field.shore.is_none()),
            surf: self.field.clone().filter(|field| field.shore.is_some()),
            bursts: self.bursts.clone(),
            hulls: self.hulls.clone(),
            time,
            loop_period: self.loop_period,
        };
        self.state.update(queue, encoder, moment, is_shown)
    }

    fn disturbances(&self) -> impl Iterator<Item = &Patch> {
        self.disturbance.iter().chain(&self.more_disturbances)
    }

    fn prepare_own_view(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        backdrop: Option<Backdrop<'_>>,
        is_warm_up: bool,
    ) -> Result<()> {
        self.view.camera = self.camera;
        self.view.inspect = self.inspect;
        self.view.lighting.clone_from(&self.lighting);
        self.view.prepare(&self.state, queue, encoder, backdrop, is_warm_up)
    }

    fn validate(&self) -> Result<()> {
        if self.state.moment.as_ref().is_none_or(|passed| passed.params != self.params) {
            self.params.validate()?;
        }
        self.mean_params.iter().try_for_each(Params::validate)?;
        let device = self.device();
        check_transform("the water's transform", &self.transform)?;
        self.hulls.iter().try_for_each(|hull| check_transform("a hull's transform", &hull.transform))?;
        check_finite("the sun", [self.sun.direction.to_array(), self.sun.color.to_array()].as_flattened())?;
        self.field.iter().try_for_each(|field| check_finite("the field's pace", &[field.pace]))?;
        self.disturbances().try_for_each(|patch| patch.validate(device, "the disturbance"))?;
        self.bed.iter().try_for_each(|patch| patch.validate(device, "the bed"))?;
        self.flow.iter().try_for_each(|patch| patch.validate(device, "the flow map"))
    }
}
