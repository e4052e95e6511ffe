use std::ops::{Deref, DerefMut};
use std::time::Duration;

use glam::{Mat4, Vec2};
use minamo_core::{Camera, Inspect, Result, Target, check_transform};
use minamo_renderer::gpu::{self, DepthUse, Layout, Recipe, Uniform, Variants, slot};
use minamo_renderer::{Geometry, Mesh, Picture, Vertex, check_cubemap, parallel};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{AddressMode, CommandEncoder, Device, Queue, TextureFormat, TextureView};

use crate::look::Look;
use crate::{ClickWaveParams, Model, Simulation, Stencil};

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
    device: Device,
    target: Target,
    picture: Picture,
    sky: Option<TextureView>,
    no_sky: TextureView,
    mesh: Option<(Geometry, Mesh)>,
    /// The mask on the GPU, and what it was made from.
    mask: (TextureView, Option<Stencil>),
    uniform: Uniform<Look>,
    layout: Layout,
    variants: Variants<5>,
    /// The bind group, and the views in it.
    bound: Option<(wgpu::BindGroup, [TextureView; 4])>,
    pipeline: Option<wgpu::RenderPipeline>,
}

impl ClickWave {
    /// Calm water over `picture`, with the default parameters.
    pub fn new(device: &Device, target: &Target, picture: impl Into<Picture>) -> Result<Self> {
        let picture = picture.into();
        picture.validate(device)?;
        let (texture, sampler) = (slot::TEXTURE, slot::SAMPLER);
        let layout = Layout::new(device, &[slot::UNIFORM, texture, sampler, texture, sampler, texture, slot::CUBE]);
        let mut wave = Self {
            camera: Camera::flat(1.0, picture.aspect()),
            transform: Mat4::IDENTITY,
            water: Simulation::new(device, picture.aspect(), ClickWaveParams::DEFAULT)?,
            inspect: Inspect::Off,
            device: device.clone(),
            target: *target,
            picture,
            sky: None,
            no_sky: gpu::placeholder_cube(device),
            mesh: None,
            mask: (gpu::placeholder(device, TextureFormat::R8Unorm), None),
            uniform: Uniform::new(device),
            variants: Variants::new(&layout, minamo_shaders::CLICK_WAVE_DRAW, target)?,
            layout,
            bound: None,
            pipeline: None,
        };
        wave.bind()?;
        Ok(wave)
    }

    /// Replaces the picture. One of another shape also sets `aspect`, which calms the water.
    pub fn set_picture(&mut self, picture: impl Into<Picture>) -> Result<()> {
        let picture = picture.into();
        picture.validate(&self.device)?;
        let before = std::mem::replace(&mut self.picture, picture);
        self.bind().inspect_err(|_| self.picture = before.clone())?;
        if before.aspect() != self.picture.aspect() {
            self.water.aspect = self.picture.aspect();
        }
        Ok(())
    }

    /// Sets a cubemap for the slopes to mirror, in place of a plain gradient.
    pub fn set_sky(&mut self, sky: Option<&TextureView>) -> Result<()> {
        sky.map_or(Ok(()), |sky| check_cubemap(&self.device, sky))?;
        let before = std::mem::replace(&mut self.sky, sky.cloned());
        self.bind().inspect_err(|_| self.sky = before)
    }

    /// Lays the picture on a mesh by its UVs, seen through `camera`. It tests and writes the target's depth.
    pub fn set_mesh(&mut self, geometry: Option<&Geometry>) -> Result<()> {
        self.mesh = geometry.map(|geometry| Ok((geometry.clone(), geometry.upload(&self.device)?))).transpose()?;
        self.pipeline = None;
        Ok(())
    }

    /// The picture's UV under a point of the viewport, which runs from (0, 0) at its top left to (1, 1).
    pub fn pick(&self, screen: impl Into<Vec2>) -> Option<Vec2> {
        match &self.mesh {
            Some((geometry, _)) => geometry.pick(&self.camera.ray(screen), &self.transform).map(|hit| hit.uv),
            None => Some(screen.into()),
        }
    }

    /// Brings the water to `time`. Call it once for each submit, before the pass that draws.
    pub fn prepare(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        let mut recipe = Recipe { vertex: "fill_viewport", inspect: self.inspect, ..Default::default() };
        if self.mesh.is_some() {
            self.target.check_camera(&self.camera)?;
            check_transform("the mesh's transform", &self.transform)?;
            recipe = Recipe { vertex: "place_mesh", buffers: &[Vertex::LAYOUT], depth: DepthUse::Write, ..recipe };
        }
        let params = self.water.params;
        let is_lit = params.caustics + params.reflection + params.highlight > 0.0;
        let switches = [
            ("CLASSIC", params.model == Model::Classic),
            ("MASK", self.water.mask().is_some()),
            ("FRINGE", params.fringe > 0.0),
            ("LIGHT", is_lit),
            ("SKY", self.sky.is_some()),
        ];
        let recipe = Recipe { picture: Some(&self.picture), keeps_colors: !is_lit, ..recipe };
        let mut simulate = || self.water.prepare(queue, encoder, time);
        let choose_pipeline = || self.variants.get(switches, recipe);
        let (simulated, pipeline) = match self.pipeline {
            Some(_) => (simulate(), choose_pipeline()),
            // Both have shaders to compile.
            None => parallel::both(&self.device, simulate, choose_pipeline),
        };
        simulated?;
        self.upload_mask(queue)?;
        self.bind()?;

        let clip_from_mesh = self.camera.view_projection() * self.transform;
        let look = Look::new(&params, self.water.grid(), self.water.aspect, self.picture.uniform(), clip_from_mesh);
        self.uniform.write(queue, &look);
        self.pipeline = Some(pipeline?);
        Ok(())
    }

    /// Draws the picture through the water, as of the last `prepare`.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        let (Some(pipeline), Some((group, _))) = (&self.pipeline, &self.bound) else { return };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        match &self.mesh {
            Some((_, mesh)) => mesh.draw(pass, 0..1),
            None => pass.draw(0..3, 0..1),
        }
    }

    fn upload_mask(&mut self, queue: &Queue) -> Result<()> {
        let wanted = self.water.mask();
        if let Some(mask) = wanted.filter(|mask| !self.mask.1.as_ref().is_some_and(|made_from| made_from.is(mask))) {
            let size = mask.size().map(|side| side.min(self.device.limits().max_texture_dimension_2d));
            let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
            self.mask.0 =
                gpu::texture(&self.device, &gpu::describe("the wet mask", size, TextureFormat::R8Unorm, usage))?;
            let uv =
                |i: u32| (glam::uvec2(i % size[0], i / size[0]).as_vec2() + 0.5) / glam::UVec2::from(size).as_vec2();
            let coverage: Vec<u8> = (0..size[0] * size[1]).map(|i| mask.most(uv(i), uv(i))).collect();
            gpu::write_rows(queue, self.mask.0.texture().as_image_copy(), size[0], &coverage);
        }
        self.mask.1 = wanted.cloned();
        Ok(())
    }

    fn bind(&mut self) -> Result<()> {
        let views = [self.picture.view(), self.water.field(), &self.mask.0, self.sky.as_ref().unwrap_or(&self.no_sky)];
        if self.bound.as_ref().is_some_and(|(_, bound)| bound.each_ref() == views) {
            return Ok(());
        }
        let address = if self.water.grid().wraps() { AddressMode::Repeat } else { AddressMode::ClampToEdge };
        let samplers = [self.picture.sampler(&self.device), gpu::flat_sampler(&self.device, address)];
        let ([picture, field, mask, sky], [sampler, field_sampler]) =
            (views.map(View), samplers.each_ref().map(Sampler));
        let group = self.layout.bind(&[self.uniform.binding(), picture, sampler, field, field_sampler, mask, sky])?;
        self.bound = Some((group, views.map(Clone::clone)));
        Ok(())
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
