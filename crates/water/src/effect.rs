use std::time::Duration;

use glam::{Mat4, Vec2, Vec3};
use minamo_core::{Camera, Error, Inspect, Params, Result, Target, check_finite, check_transform};
use minamo_renderer::gpu::{self, DepthUse, Layout, Recipe, Uniform, Variants, slot};
use minamo_renderer::{Backdrop, Geometry, Grab, Mesh, Picture, Sun, Vertex, check_cubemap, check_sampled};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Device, Queue, TextureFormat, TextureView};

use crate::uniform::WaterUniform;
use crate::{Model, Patch, WaterParams, Waves, horizon_mesh, noise};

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
    device: Device,
    target: Target,
    sky: TextureView,
    normal_map: TextureView,
    waves: Waves,
    mesh: Option<(Shape, Mesh)>,
    instances: u32,
    grab: Grab,
    /// Made at the first `prepare` that needs it.
    noise: Option<TextureView>,
    no_color: TextureView,
    no_depth: TextureView,
    uniform: Uniform<WaterUniform>,
    samplers: [wgpu::Sampler; 3],
    layout: Layout,
    variants: Variants<12>,
    /// The bind group, and the views in it.
    bound: Option<(wgpu::BindGroup, [TextureView; 7])>,
    pipeline: Option<wgpu::RenderPipeline>,
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Endless,
    /// With its cells along a side.
    Square(u32),
    Own,
}

impl Water {
    /// Endless water at y = 0, with the default parameters. `sky` is a Cube view, and `normal_map` a tiling,
    /// linear, mipmapped one with green up.
    pub fn new(device: &Device, target: &Target, sky: &TextureView, normal_map: &TextureView) -> Result<Self> {
        let slots =
            [&[slot::UNIFORM][..], &[slot::SAMPLER; 3], &[slot::CUBE], &[slot::TEXTURE; 5], &[slot::INTEGERS]].concat();
        let layout = Layout::new(device, &slots);
        let mut camera = Camera::perspective([0.0, 2.0, 8.0], Vec3::ZERO, 50.0, 16.0 / 9.0);
        if target.is_reversed_z(&camera) {
            camera = camera.reverse_z();
        }
        let mut water = Self {
            params: WaterParams::DEFAULT,
            camera,
            transform: Mat4::IDENTITY,
            sun: Sun::default(),
            disturbance: None,
            flow: None,
            loop_period: None,
            inspect: Inspect::Off,
            device: device.clone(),
            target: *target,
            sky: sky.clone(),
            normal_map: normal_map.clone(),
            waves: Waves::new(&WaterParams::DEFAULT, Mat4::IDENTITY, Duration::ZERO, None),
            mesh: None,
            instances: 0,
            grab: Grab::new(device, target),
            noise: None,
            no_color: gpu::placeholder(device, TextureFormat::Rgba8Unorm),
            no_depth: gpu::placeholder(device, TextureFormat::R32Uint),
            uniform: Uniform::new(device),
            samplers: [
                gpu::sampler(device, wgpu::AddressMode::ClampToEdge, 1),
                gpu::sampler(device, wgpu::AddressMode::Repeat, 8),
                gpu::flat_sampler(device, wgpu::AddressMode::ClampToEdge),
            ],
            variants: Variants::new(&layout, minamo_shaders::WATER, target)?,
            layout,
            bound: None,
            pipeline: None,
        };
        water.set_textures(sky, normal_map)?;
        Ok(water)
    }

    /// Replaces the sky and the normal map.
    pub fn set_textures(&mut self, sky: &TextureView, normal_map: &TextureView) -> Result<()> {
        check_cubemap(&self.device, sky)?;
        check_sampled(&self.device, "the normal map", normal_map)?;
        if normal_map.texture().format().is_srgb() {
            return Err(Error::Texture("the normal map is in an sRGB format, which bends it; use Rgba8Unorm".into()));
        }
        let none = &self.no_color;
        self.bind([sky, normal_map, none, none, none, none, &self.no_depth].map(Clone::clone))?;
        (self.sky, self.normal_map, self.pipeline) = (sky.clone(), normal_map.clone(), None);
        Ok(())
    }

    /// Uses the host's own mesh, placed by `transform`, in place of the square or the endless one.
    pub fn set_mesh(&mut self, geometry: Option<&Geometry>) -> Result<()> {
        self.mesh = geometry.map(|geometry| geometry.upload(&self.device)).transpose()?.map(|mesh| (Shape::Own, mesh));
        self.pipeline = None;
        Ok(())
    }

    /// The shape of the water as of the last `prepare`.
    pub fn waves(&self) -> &Waves {
        &self.waves
    }

    /// The world's y of the surface over a world x and z, as of the last `prepare`.
    pub fn height_at(&self, at: impl Into<Vec2>) -> f32 {
        self.waves.height_at(at)
    }

    /// The surface's unit normal there.
    pub fn normal_at(&self, at: impl Into<Vec2>) -> Vec3 {
        self.waves.normal_at(at)
    }

    /// Brings the water to `time`, to be alpha-blended over the scene. Call it once for each submit, before the pass.
    pub fn prepare(&mut self, queue: &Queue, _encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.validate()?;
        self.update(queue, time, None)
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
        self.validate()?;
        if !backdrop.has_depth() {
            return Err(Error::Texture(
                "the water's backdrop has no depth; add it with `Backdrop::depth`, or call `prepare`".into(),
            ));
        }
        if self.params.model == Model::Classic {
            return self.update(queue, time, None);
        }
        let color = self.grab.capture(encoder, backdrop)?;
        let depths = self.grab.capture_depth(encoder, &backdrop, backdrop.rect(), self.is_reversed_z())?;
        self.update(queue, time, Some((color, depths)))
    }

    /// Draws the water as of the last `prepare`. It tests and writes the target's depth.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        let (Some(pipeline), Some((group, _)), Some((_, mesh))) = (&self.pipeline, &self.bound, &self.mesh) else {
            return;
        };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        mesh.draw(pass, 0..self.instances);
    }

    pub(crate) fn sky_side(&self) -> u32 {
        self.sky.texture().width()
    }

    pub(crate) fn has_own_mesh(&self) -> bool {
        matches!(self.mesh, Some((Shape::Own, _)))
    }

    pub(crate) fn is_reversed_z(&self) -> bool {
        self.target.is_reversed_z(&self.camera)
    }

    fn validate(&self) -> Result<()> {
        // The waves keep the last parameters that passed.
        if self.params != self.waves.params {
            self.params.validate()?;
        }
        self.target.check_camera(&self.camera)?;
        check_transform("the water's transform", &self.transform)?;
        check_finite("the sun", [self.sun.direction.to_array(), self.sun.color.to_array()].as_flattened())?;
        self.disturbance.iter().try_for_each(|patch| patch.validate(&self.device, "the disturbance"))?;
        self.flow.iter().try_for_each(|patch| patch.validate(&self.device, "the flow map"))
    }

    fn update(&mut self, queue: &Queue, time: Duration, backdrop: Option<(Picture, TextureView)>) -> Result<()> {
        let params = self.params;
        self.waves = Waves::new(&params, self.transform, time, self.loop_period);
        let shape = self.fit_mesh()?;
        if self.noise.is_none() && params.model == Model::Natural {
            self.noise = Some(noise::upload(&self.device, queue)?);
        }
        let noise = self.noise.as_ref().unwrap_or(&self.no_color);
        let [flow, disturbance] =
            [&self.flow, &self.disturbance].map(|patch| patch.as_ref().map_or(&self.no_color, |patch| &patch.view));
        let (color, depths) =
            backdrop.as_ref().map_or((&self.no_color, &self.no_depth), |(color, depths)| (color.view(), depths));
        self.bind([&self.sky, &self.normal_map, noise, flow, disturbance, color, depths].map(Clone::clone))?;
        let picture = backdrop.as_ref().map(|(color, _)| color);
        let mut uniform = WaterUniform::new(self, time, picture);
        self.instances = if shape == Shape::Endless { uniform.choose_blocks() } else { 1 };
        self.uniform.write(queue, &uniform);

        let switches = [
            ("CLASSIC", params.model == Model::Classic),
            ("ENDLESS", shape == Shape::Endless),
            ("WAVES", params.wave_height > 0.0),
            ("NORMALS", params.normal_strength > 0.0),
            ("TWO_PHASES", params.flow_speed > 0.0 || self.loop_period.is_some()),
            ("FLOW_MAP", self.flow.is_some()),
            ("DISTURBED", self.disturbance.is_some()),
            ("BACKDROP", backdrop.is_some()),
            ("FOAM", params.foam > 0.0),
            ("CAUSTICS", params.caustics > 0.0),
            ("MIRROR", params.mirror_scene),
            ("ACCENTS", params.rim + params.specular_gain > 0.0),
        ];
        let recipe = Recipe {
            buffers: &[Vertex::LAYOUT],
            depth: DepthUse::Write,
            inspect: self.inspect,
            picture,
            ..Default::default()
        };
        self.pipeline = Some(self.variants.get(switches, recipe)?);
        Ok(())
    }

    fn fit_mesh(&mut self) -> Result<Shape> {
        let params = &self.params;
        let shape = match params.model {
            _ if self.has_own_mesh() => Shape::Own,
            _ if params.is_endless() => Shape::Endless,
            Model::Classic => Shape::Square(128),
            // The shortest moving wave, under half of `wave_length`, needs about ten cells.
            Model::Natural => {
                Shape::Square(((24.0 * params.size / params.wave_length) as u32).clamp(64, 512).next_multiple_of(64))
            }
        };
        if self.mesh.as_ref().is_none_or(|(made, _)| *made != shape) {
            let cells = if let Shape::Square(cells) = shape { cells } else { horizon_mesh::BLOCK_CELLS };
            self.mesh = Some((shape, Geometry::grid(cells).upload(&self.device)?));
        }
        Ok(shape)
    }

    fn bind(&mut self, views: [TextureView; 7]) -> Result<()> {
        if self.bound.as_ref().is_none_or(|(_, bound)| *bound != views) {
            let inputs = self.samplers.iter().map(Sampler).chain(views.iter().map(View));
            let group = self.layout.bind(&[self.uniform.binding()].into_iter().chain(inputs).collect::<Vec<_>>())?;
            self.bound = Some((group, views));
        }
        Ok(())
    }
}
