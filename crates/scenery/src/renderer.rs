//! Draws a place: one sun with a shadow map, light from the sky, and haze.

use std::time::Duration;

use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use minamo_core::{Camera, Phases, Result, Target};
use minamo_flow::Land;
use minamo_renderer::gpu::{self, Bindings, Blend, Canvas, DepthUse, Layout, Recipe, Uniform, slot};
use minamo_renderer::{Field, Mesh, Sky, gpu_struct};
use minamo_water::{Falloff, Fog, PlanarReflection, SunShadow, Water};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Queue, TextureFormat, TextureUsages, TextureView};

use crate::earthworks::Earthworks;
use crate::model::{Corner, Model};
use crate::plan::{Moment, Plan};
use crate::{LightParams, Orbit, Place, Valley, coasts, props, valleys};

/// The most crates that are drawn.
pub const MAX_CRATES: usize = 64;

const SHADOW_SIZE: u32 = 2048;

/// The bindings that casting shadows needs come first.
const SHADOW_SLOTS: usize = 4;

const BUFFERS: [wgpu::VertexBufferLayout<'static>; 2] = [
    wgpu::VertexBufferLayout {
        array_stride: size_of::<Corner>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4],
    },
    wgpu::VertexBufferLayout {
        array_stride: size_of::<Mat4>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x4],
    },
];

gpu_struct! {
    pub struct WorldUniform as "World" {
        clip_from_world: Mat4,
        direction_from_clip: Mat4,
        shadow_from_world: Mat4,
        ripple_area: Vec4,
        bed_area: Vec4,
        land_area: Vec4,
        field_area: Vec4,
        eye: Vec3,
        fog: f32,
        sun: Vec3,
        shadow_texel: f32,
        sun_color: Vec3,
        ripple_height: f32,
        fog_color: Vec3,
        grey_fog: f32,
        sky_turn: Vec2,
        brightness: f32,
        exposure: f32,
        kind: Vec4,
    }
}

/// A sky, ground and props, for an effect to be drawn among.
pub struct Scenery {
    /// The camera.
    pub orbit: Orbit,
    /// Moves the point that it circles.
    pub focus: Vec3,
    /// The sun, exposure, fog and field of view.
    pub light: LightParams,
    /// Adds to the density of the place's own haze.
    pub extra_fog: f32,
    /// Makes the motion repeat after this long.
    pub loop_period: Option<Duration>,
    /// The poses of wooden crates of side 1.
    pub crates: Vec<Mat4>,
    crate_mesh: Option<Mesh>,
    /// `None` for the user's own land.
    place: Option<Place>,
    earthworks: Option<Earthworks>,
    plan: Plan,
    target: Target,
    sky: Sky,
    /// The picture on the bed, and the width and depth that one copy of it covers.
    bed: (TextureView, Vec2),
    has_own_bed: bool,
    /// The fixed parts, and then each prop.
    meshes: Vec<Mesh>,
    poses: wgpu::Buffer,
    /// For the camera, and for the mirror.
    uniforms: [Uniform<WorldUniform>; 2],
    /// What the water mirrors.
    mirror: Option<Canvas>,
    device: wgpu::Device,
    shadow_map: TextureView,
    nothing: TextureView,
    samplers: [wgpu::Sampler; 2],
    /// For the shadow pass, and for the main one.
    layouts: [Layout; 2],
    bindings: [Bindings; 3],
    /// For the main pass, as of the last `prepare`.
    group: Option<wgpu::BindGroup>,
    shadow_pipeline: wgpu::RenderPipeline,
    sky_pipeline: wgpu::RenderPipeline,
    pipeline: wgpu::RenderPipeline,
}

impl Scenery {
    /// `target` needs reversed depth. `pebbles` is a picture that tiles.
    pub fn new(device: &wgpu::Device, target: &Target, place: Place, sky: &Sky, pebbles: &TextureView) -> Result<Self> {
        Self::with(device, target, Some(place), place.build(), sky, pebbles)
    }

    /// The same for land of the user's own, which lies about the origin.
    pub fn on_land(
        device: &wgpu::Device,
        target: &Target,
        land: &Land,
        sky: &Sky,
        pebbles: &TextureView,
    ) -> Result<Self> {
        let mut model = Model::default();
        let plan = valleys::own_land::build(land, &mut model);
        Self::with(device, target, None, (model, plan), sky, pebbles)
    }

    /// The same for a coast of the user's own, which has sand up to a little above `level`.
    pub fn on_coast(
        device: &wgpu::Device,
        target: &Target,
        land: &Land,
        level: f32,
        sky: &Sky,
        pebbles: &TextureView,
    ) -> Result<Self> {
        let mut model = Model::default();
        let plan = coasts::own(land, level, &mut model);
        Self::with(device, target, None, (model, plan), sky, pebbles)
    }

    fn with(
        device: &wgpu::Device,
        target: &Target,
        place: Option<Place>,
        (fixed, plan): (Model, Plan),
        sky: &Sky,
        pebbles: &TextureView,
    ) -> Result<Self> {
        let models = std::iter::once(&fixed)
            .chain(plan.props.iter().map(|prop| &prop.model))
            .filter(|model| !model.indices.is_empty());
        let meshes: Vec<Mesh> =
            models.map(|model| Mesh::new(device, &model.corners, &model.indices)).collect::<Result<_>>()?;

        let depths = slot::texture(wgpu::TextureSampleType::Depth, wgpu::TextureViewDimension::D2);
        let comparison = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let slots = [
            slot::UNIFORM,
            slot::SAMPLER,
            slot::TEXTURE,
            slot::TEXTURE,
            slot::CUBE,
            slot::TEXTURE,
            slot::TEXTURE,
            slot::TEXTURE,
            depths,
            comparison,
        ];
        let layouts = [Layout::new(device, &slots[..SHADOW_SLOTS]), Layout::new(device, &slots)];
        let source = minamo_shaders::SCENERY;
        let switches = &[gpu::encode_switch(target)];
        let solid =
            Recipe { buffers: &BUFFERS, switches, blend: Blend::Replace, depth: DepthUse::Write, ..Default::default() };
        let shadow = Recipe { vertex: "cast_shadow", fragment: None, ..solid.clone() };
        let backdrop = Recipe {
            vertex: "sky_vertex",
            fragment: Some("sky_fragment"),
            buffers: &[],
            depth: DepthUse::Test,
            ..solid.clone()
        };

        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let (linear, compare) = (wgpu::FilterMode::Linear, Some(wgpu::CompareFunction::LessEqual));
        let comparer =
            wgpu::SamplerDescriptor { mag_filter: linear, min_filter: linear, compare, ..Default::default() };
        Ok(Self {
            orbit: plan.orbit,
            focus: Vec3::ZERO,
            earthworks: None,
            light: LightParams::DEFAULT,
            extra_fog: 0.0,
            loop_period: None,
            crates: vec![],
            crate_mesh: None,
            place,
            target: *target,
            sky: sky.clone(),
            bed: (pebbles.clone(), Vec2::splat(plan.pebble_size)),
            has_own_bed: false,
            poses: gpu::buffer(
                device,
                "poses",
                (plan.props.len() + 1 + MAX_CRATES) * size_of::<Mat4>(),
                wgpu::BufferUsages::VERTEX,
            ),
            uniforms: [Uniform::new(device), Uniform::new(device)],
            mirror: None,
            device: device.clone(),
            shadow_map: gpu::texture(
                device,
                &gpu::describe("the shadow map", [SHADOW_SIZE; 2], TextureFormat::Depth32Float, usage),
            )?,
            nothing: gpu::placeholder(device, TextureFormat::Rgba8Unorm),
            samplers: [gpu::sampler(device, wgpu::AddressMode::Repeat, 8), device.create_sampler(&comparer)],
            shadow_pipeline: layouts[0].render(
                source,
                &Target::new(target.format).depth(TextureFormat::Depth32Float),
                &shadow,
            )?,
            sky_pipeline: layouts[1].render(source, target, &backdrop)?,
            pipeline: layouts[1].render(source, target, &solid)?,
            bindings: Default::default(),
            group: None,
            layouts,
            meshes,
            plan,
        })
    }

    /// Lays a picture on the bed in place of the pebbles, at least 8 m across.
    pub fn set_floor(&mut self, picture: &TextureView) {
        let size = Vec2::new(picture.texture().width() as f32, picture.texture().height() as f32);
        self.bed = (picture.clone(), size / size.min_element() * 8.0);
        self.has_own_bed = true;
    }

    /// Moves the camera, and the view that [`rewind`](Self::rewind) returns to.
    pub fn start_from(&mut self, camera: Orbit) {
        let start = &mut self.plan.orbit;
        (start.yaw, start.pitch, start.distance) = (camera.yaw, camera.pitch, camera.distance);
        self.rewind();
    }

    /// Returns the camera to where it started.
    pub fn rewind(&mut self) {
        self.orbit = self.plan.orbit;
    }

    /// What it draws into.
    pub fn target(&self) -> Target {
        self.target
    }

    /// Its sky.
    pub fn sky(&self) -> &Sky {
        &self.sky
    }

    /// Which place it is, unless it is the user's own land.
    pub fn place(&self) -> Option<Place> {
        self.place
    }

    /// Its land and its water, where that runs downhill.
    pub fn valley(&self) -> Option<&Valley> {
        self.plan.valley.as_ref()
    }

    /// Its land, where the sea breaks on that.
    pub fn coast(&self) -> Option<&Land> {
        self.plan.coast.as_ref()
    }

    /// Shows how `land` has been edited since it was `original`.
    pub fn show_edits(&mut self, queue: &Queue, original: &Land, land: &Land) -> Result<()> {
        let kept = self.earthworks.take().filter(|earthworks| earthworks.fits(land));
        self.earthworks.insert(kept.map_or_else(|| Earthworks::new(&self.device, original), Ok)?).show(queue, land);
        Ok(())
    }

    /// The camera for a frame of this width over height.
    pub fn camera(&self, aspect: f32) -> Camera {
        let camera = self.orbit.camera(aspect, self.light.fov);
        Camera { view: camera.view * Mat4::from_translation(-self.focus), ..camera }
    }

    /// Brings the place to `time` for a frame of this size, and casts its shadows. Props float on `water`, which is
    /// given the camera and the light.
    pub fn prepare(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        time: Duration,
        size: [u32; 2],
        mut water: Option<&mut Water>,
    ) -> Result<()> {
        let waves = water.as_mut().map(|water| water.update_waves(time)).transpose()?;
        let moment = Moment { phases: Phases::new(time, self.loop_period), waves };
        let poses = self.plan.props.iter().map(|prop| {
            let mut pose = (prop.pose)(&moment);
            pose.x_axis.w = prop.rocking;
            pose
        });
        let poses: Vec<Mat4> =
            std::iter::once(Mat4::IDENTITY).chain(poses).chain(self.crates.iter().copied().take(MAX_CRATES)).collect();
        if self.crate_mesh.is_none() && !self.crates.is_empty() {
            let model = props::wooden_crate();
            self.crate_mesh = Some(Mesh::new(&self.device, &model.corners, &model.indices)?);
        }
        queue.write_buffer(&self.poses, 0, bytemuck::cast_slice(&poses));
        let camera = self.camera(size[0] as f32 / size[1] as f32);
        let world = self.describe(&camera, water.as_deref());
        self.uniforms[0].write(queue, &world);
        let [shadow_group, group, mirror_group] = self.bind(water.as_deref())?;

        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
        let shadow_map =
            wgpu::RenderPassDepthStencilAttachment { view: &self.shadow_map, depth_ops, stencil_ops: None };
        let descriptor =
            wgpu::RenderPassDescriptor { depth_stencil_attachment: Some(shadow_map), ..Default::default() };
        let has_shadows = self.shown_meshes() + self.crates.len() > 0;
        if has_shadows {
            self.draw_meshes(&mut encoder.begin_render_pass(&descriptor), &self.shadow_pipeline, &shadow_group);
        }
        self.group = (self.place != Some(Place::Nowhere)).then_some(group);

        let Some(water) = water else { return Ok(()) };
        (water.camera, (water.sun, water.lighting.sky_from_world)) = (camera, self.light.sun(self.sky.sun));
        water.lighting.exposure = world.exposure;
        // Endless water has a haze of its own, and a valley's has the land's.
        let density = if self.plan.valley.is_some() { world.fog } else { self.light.fog };
        water.lighting.fog = (density > 0.0)
            .then(|| Fog::new(world.fog_color * world.brightness * world.exposure, Falloff::Exponential(density)));
        water.lighting.shadow = has_shadows.then(|| SunShadow::new(&self.shadow_map, [world.shadow_from_world]));
        water.lighting.reflection = None;
        if self.plan.is_mirrored && water.params.mirror_scene {
            let camera = water.mirror_camera(&camera).camera;
            self.uniforms[1].write(queue, &self.describe(&camera, Some(water)));
            // Ripples blur a reflection, so half the frame's size will do.
            let size = size.map(|side| side.div_ceil(2));
            let mut kept = self.mirror.take();
            let canvas = Canvas::fit(&mut kept, &self.device, &self.target, size)?;
            self.draw_meshes(&mut canvas.clear(encoder, wgpu::Color::TRANSPARENT), &self.pipeline, &mirror_group);
            water.lighting.reflection = Some(PlanarReflection { view: canvas.color.clone(), camera });
            self.mirror = kept;
        }
        Ok(())
    }

    /// Covers a pass whose depth has been cleared to 0.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        if let Some(group) = &self.group {
            self.draw_meshes(pass, &self.pipeline, group);
            pass.set_pipeline(&self.sky_pipeline);
            pass.draw(0..3, 0..1);
        }
    }

    fn shown_meshes(&self) -> usize {
        self.meshes.len().min(if self.light.props { usize::MAX } else { usize::from(self.place != Some(Place::Ocean)) })
    }

    fn draw_meshes(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline, group: &wgpu::BindGroup) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        for (index, mesh) in self.meshes.iter().take(self.shown_meshes()).enumerate() {
            pass.set_vertex_buffer(1, self.poses.slice((index * size_of::<Mat4>()) as u64..));
            mesh.draw(pass, 0..1);
        }
        if let Some(mesh) = &self.crate_mesh {
            pass.set_vertex_buffer(1, self.poses.slice(((self.plan.props.len() + 1) * size_of::<Mat4>()) as u64..));
            mesh.draw(pass, 0..self.crates.len().min(MAX_CRATES) as u32);
        }
    }

    fn describe(&self, camera: &Camera, water: Option<&Water>) -> WorldUniform {
        let (sun, sky_from_world) = self.light.sun(self.sky.sun);
        // The user's land may be of any size, and seen from any distance.
        let reach =
            self.plan.shadow_reach.min(if self.place.is_none() { 20.0 + 3.0 * self.orbit.distance } else { f32::MAX });
        let from_sun =
            look_at_mat4(self.focus + sun.direction * reach * 2.0, self.focus, sun.direction.any_orthonormal_vector());
        let ripples = water.and_then(|water| Some((water.disturbance.as_ref()?, water.params.disturbance)));
        let (brightness, fog) =
            (self.sky.sun.color.max_element().max(1e-6), self.plan.haze + self.extra_fog + self.light.fog);
        WorldUniform {
            clip_from_world: camera.view_projection(),
            direction_from_clip: Mat4::from_mat3(Mat3::from_mat4(camera.view).transpose())
                * camera.projection.inverse(),
            shadow_from_world: directx::orthographic(-reach, reach, -reach, reach, 0.0, reach * 5.0) * from_sun,
            ripple_area: ripples.map_or(Vec4::ZERO, |(patch, _)| patch.uv_from_world()),
            bed_area: (1.0 / self.bed.1, Vec2::splat(0.5)).into(),
            land_area: self.earthworks.as_ref().map_or(Vec4::ZERO, Earthworks::area),
            field_area: water.and_then(|water| water.field.as_ref()).map_or(Vec4::ZERO, Field::uv_from_world),
            eye: camera.eye(),
            fog,
            sun: sun.direction,
            shadow_texel: 2.0 * reach / SHADOW_SIZE as f32,
            sun_color: sun.color / brightness * (sun.direction.y * 12.0 + 0.6).clamp(0.0, 1.0),
            ripple_height: ripples.map_or(0.0, |(patch, strength)| patch.height_unit() * strength),
            fog_color: Vec3::new(0.6, 0.65, 0.7).lerp(self.sky.sun.color / brightness * 0.65, 0.5),
            grey_fog: self.light.fog,
            sky_turn: Vec2::new(sky_from_world.x_axis.x, sky_from_world.x_axis.z),
            brightness,
            exposure: self.light.exposure.exp2(),
            kind: Vec4::new(
                self.has_own_bed.into(),
                (self.plan.valley.is_some() || self.plan.coast.is_some()).into(),
                self.plan.is_stony.into(),
                self.plan.coast.is_some().into(),
            ),
        }
    }

    /// For the shadows, the camera and the mirror.
    fn bind(&mut self, water: Option<&Water>) -> Result<[wgpu::BindGroup; 3]> {
        let [repeated, comparer] = self.samplers.each_ref().map(Sampler);
        let field = water.and_then(|water| water.field.as_ref()?.textures.as_ref());
        let [ripples, earthworks, shape, motion] = [
            water.and_then(|water| Some(&water.disturbance.as_ref()?.view)),
            self.earthworks.as_ref().map(|earthworks| &earthworks.view),
            field.map(|field| &field.shape),
            field.map(|field| &field.motion),
        ]
        .map(|view| View(view.unwrap_or(&self.nothing)));
        let [sky, bed, shadows] = [&self.sky.view, &self.bed.0, &self.shadow_map].map(View);
        let mut inputs =
            [self.uniforms[0].binding(), repeated, ripples, earthworks, sky, bed, shape, motion, shadows, comparer];
        let [for_shadows, for_camera, for_mirror] = &mut self.bindings;
        let groups =
            (for_shadows.get(&self.layouts[0], &inputs[..SHADOW_SLOTS])?, for_camera.get(&self.layouts[1], &inputs)?);
        inputs[0] = self.uniforms[1].binding();
        Ok([groups.0, groups.1, for_mirror.get(&self.layouts[1], &inputs)?])
    }
}
