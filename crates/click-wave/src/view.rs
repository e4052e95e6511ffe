//! How one camera sees the water.

use std::time::Duration;

use glam::{Mat4, UVec2};
use minamo_core::{Camera, Error, Inspect, Phases, Result, Target};
use minamo_renderer::gpu::{self, Bindings, DepthUse, Pipelines, Prepared, Recipe, Uniform};
use minamo_renderer::{Geometry, Mesh, Picture, Vertex};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{Device, Queue, TextureFormat, TextureView};

use crate::look::Look;
use crate::{Model, Simulation, Stencil};

/// What every view of one effect shows.
pub struct Shown {
    pub pipelines: Pipelines,
    pub picture: Picture,
    pub sky: Option<TextureView>,
    pub mesh: Option<(Geometry, Mesh)>,
    no_sky: TextureView,
    /// The mask on the GPU, and what it was made from.
    mask: (TextureView, Option<Stencil>),
    /// As of the last `update`, with the mesh's transform.
    moment: Option<(Look, Switches, Mat4)>,
}

/// The shader's features that the parameters choose.
#[derive(Clone, Copy)]
pub struct Switches {
    classic: bool,
    mask: bool,
    fringe: bool,
    light: bool,
    bicubic: bool,
    shore: bool,
    hard_pixels: bool,
}

impl Switches {
    pub fn new(water: &Simulation) -> Self {
        let params = &water.params;
        Self {
            classic: params.model == Model::Classic,
            bicubic: params.model == Model::Dispersive || params.horizon > 0.0,
            shore: params.horizon > 0.0,
            hard_pixels: params.hard_pixels,
            mask: water.mask().is_some(),
            fringe: params.fringe > 0.0,
            light: params.caustics + params.reflection + params.highlight > 0.0,
        }
    }
}

impl Shown {
    pub fn new(pipelines: Pipelines, picture: Picture) -> Self {
        let no_sky = gpu::placeholder_cube(&pipelines.device);
        let mask = (gpu::placeholder(&pipelines.device, TextureFormat::R8Unorm), None);
        Self { pipelines, picture, sky: None, mesh: None, no_sky, mask, moment: None }
    }

    pub fn update(&mut self, queue: &Queue, water: &Simulation, transform: Mat4, time: Duration) -> Result<()> {
        self.upload_mask(queue, water.mask())?;
        self.moment = Some((Look::new(water, Phases::new(time, water.loop_period)), Switches::new(water), transform));
        Ok(())
    }

    fn upload_mask(&mut self, queue: &Queue, wanted: Option<&Stencil>) -> Result<()> {
        let device = &self.pipelines.device;
        if let Some(mask) = wanted.filter(|mask| !self.mask.1.as_ref().is_some_and(|made_from| made_from.is(mask))) {
            let size = mask.size().map(|side| side.min(device.limits().max_texture_dimension_2d));
            let old = self.mask.0.texture();
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
            if self.mask.1.is_none() || [old.width(), old.height()] != size {
                self.mask.0 =
                    gpu::texture(device, &gpu::describe("the wet mask", size, TextureFormat::R8Unorm, usage))?;
            }
            gpu::write_rows(queue, self.mask.0.texture().as_image_copy(), size[0], &mask.sampled(size));
        }
        self.mask.1 = wanted.cloned();
        Ok(())
    }
}

/// One camera's look at a [`ClickWave`](crate::ClickWave), from its `new_view`.
pub struct ClickWaveView {
    /// Looks at the mesh. It is unused without one.
    pub camera: Camera,
    /// Draws a debug view in place of the effect.
    pub inspect: Inspect,
    target: Target,
    uniform: Uniform<Look>,
    bindings: Bindings,
    prepared: Option<(Prepared, Option<Mesh>)>,
}

impl ClickWaveView {
    pub(crate) fn new(device: &Device, target: &Target, camera: Camera) -> Result<Self> {
        target.validate()?;
        let uniform = Uniform::new(device);
        let bindings = Bindings::default();
        Ok(Self { camera, inspect: Inspect::Off, target: *target, uniform, bindings, prepared: None })
    }

    pub(crate) fn target(&self) -> &Target {
        &self.target
    }

    /// Draws into another kind of pass, once it has been prepared again.
    pub fn set_target(&mut self, target: &Target) -> Result<()> {
        target.validate()?;
        if *target != self.target {
            self.target = *target;
            self.camera = target.orient(self.camera);
            self.prepared = None;
        }
        Ok(())
    }

    /// Draws the picture through the water, as of the last `prepare_view`.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        let Some((prepared, mesh)) = &self.prepared else { return };
        prepared.set(pass);
        match mesh {
            Some(mesh) => mesh.draw(pass, 0..1),
            None => pass.draw(0..3, 0..1),
        }
    }

    pub(crate) fn is_prepared(&self) -> bool {
        self.prepared.is_some()
    }

    pub(crate) fn prepare(&mut self, shown: &Shown, water: &Simulation, queue: &Queue) -> Result<()> {
        let (mut look, switches, transform) = shown.moment.ok_or_else(Error::not_updated)?;
        if shown.mesh.is_some() {
            self.target.check_camera(&self.camera)?;
        }
        let prepared = Prepared { pipeline: self.pipeline(shown, switches)?, group: self.bind(shown, water)? };
        look.clip_from_mesh = self.camera.view_projection() * transform;
        look.picture = shown.picture.uniform();
        look.pixels = UVec2::from(shown.picture.size()).as_vec2();
        self.uniform.write(queue, &look);
        self.prepared = Some((prepared, shown.mesh.as_ref().map(|(_, mesh)| mesh.clone())));
        Ok(())
    }

    pub(crate) fn pipeline(&self, shown: &Shown, switches: Switches) -> Result<wgpu::RenderPipeline> {
        let Switches { classic, mask, fringe, light, bicubic, shore, hard_pixels } = switches;
        let mut recipe = Recipe {
            vertex: "fill_viewport",
            switches: &[
                ("CLASSIC", classic),
                ("MASK", mask),
                ("FRINGE", fringe),
                ("LIGHT", light),
                ("BICUBIC", bicubic),
                ("SHORE", shore),
                ("HARD_PIXELS", hard_pixels),
                ("SKY", shown.sky.is_some()),
            ],
            inspect: self.inspect,
            picture: Some(&shown.picture),
            keeps_colors: !light && !shore,
            ..Default::default()
        };
        if shown.mesh.is_some() {
            recipe = Recipe { vertex: "place_mesh", buffers: &[Vertex::LAYOUT], depth: DepthUse::Write, ..recipe };
        }
        shown.pipelines.get(minamo_shaders::CLICK_WAVE_DRAW, &self.target, &recipe)
    }

    pub(crate) fn bind(&mut self, shown: &Shown, water: &Simulation) -> Result<wgpu::BindGroup> {
        let samplers = &shown.pipelines.samplers;
        let inputs = [
            self.uniform.binding(),
            View(shown.picture.view()),
            Sampler(shown.picture.sampler(samplers)),
            View(water.field()),
            Sampler(if water.grid().wraps() { &samplers.flat_repeated } else { &samplers.flat }),
            View(&shown.mask.0),
            View(shown.sky.as_ref().unwrap_or(&shown.no_sky)),
        ];
        self.bindings.get(&shown.pipelines.layout, &inputs)
    }
}
