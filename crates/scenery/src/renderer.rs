//! Draws a place: one sun with a shadow map, light from the sky, and haze.

use std::time::Duration;

use bytemuck::Zeroable;
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat3, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};
use minamo_core::{Phases, Result, Target};
use minamo_renderer::gpu::{self, Bindings, DepthUse, Layout, Recipe, Uniform, slot};
use minamo_renderer::{Mesh, Sky, gpu_struct};
use minamo_water::{Water, Waves};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Queue, TextureFormat, TextureUsages, TextureView};

use crate::model::Corner;
use crate::plan::{Moment, Plan};
use crate::{Orbit, Place};

const SHADOW_SIZE: u32 = 2048;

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
        eye: Vec3,
        fog: f32,
        sun: Vec3,
        shadow_texel: f32,
        sun_color: Vec3,
        ripple_height: f32,
        murk: Vec4,
        own_bed: Vec4,
    }
}

/// A sky, ground and props, for an effect to be drawn among.
pub struct Scenery {
    /// The camera.
    pub orbit: Orbit,
    /// Adds to the density of the place's own haze.
    pub extra_fog: f32,
    /// Makes the motion repeat after this long.
    pub loop_period: Option<Duration>,
    place: Place,
    plan: Plan,
    target: Target,
    sky: Sky,
    /// The picture on the bed, and the width and depth that one copy of it covers.
    bed: (TextureView, Vec2),
    has_own_bed: bool,
    /// The fixed parts, and then each prop.
    meshes: Vec<Mesh>,
    poses: wgpu::Buffer,
    uniform: Uniform<WorldUniform>,
    shadow_map: TextureView,
    no_ripples: TextureView,
    samplers: [wgpu::Sampler; 2],
    /// For the shadow pass, and for the main one.
    layouts: [Layout; 2],
    bindings: [Bindings; 2],
    /// For the main pass, as of the last `prepare`.
    group: Option<wgpu::BindGroup>,
    shadow_pipeline: wgpu::RenderPipeline,
    sky_pipeline: wgpu::RenderPipeline,
    pipeline: wgpu::RenderPipeline,
}

impl Scenery {
    /// `target` needs reversed depth. `pebbles` is a picture that tiles.
    pub fn new(device: &wgpu::Device, target: &Target, place: Place, sky: &Sky, pebbles: &TextureView) -> Result<Self> {
        let (fixed, plan) = place.build();
        let models = std::iter::once(&fixed).chain(plan.props.iter().map(|prop| &prop.model));
        let meshes: Vec<Mesh> =
            models.map(|model| Mesh::new(device, &model.corners, &model.indices)).collect::<Result<_>>()?;

        let depths = slot::texture(wgpu::TextureSampleType::Depth, wgpu::TextureViewDimension::D2);
        let comparison = wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison);
        let slots = [slot::UNIFORM, slot::SAMPLER, slot::TEXTURE, slot::CUBE, slot::TEXTURE, depths, comparison];
        let layouts = [Layout::new(device, &slots[..3]), Layout::new(device, &slots)];
        let source = minamo_shaders::SCENERY;
        let switches = &[gpu::encode_switch(target)];
        let solid = Recipe { buffers: &BUFFERS, switches, blend: false, depth: DepthUse::Write, ..Default::default() };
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
            extra_fog: 0.0,
            loop_period: None,
            place,
            target: *target,
            sky: sky.clone(),
            bed: (pebbles.clone(), Vec2::splat(plan.pebble_size)),
            has_own_bed: false,
            poses: gpu::buffer(device, "poses", meshes.len() * size_of::<Mat4>(), wgpu::BufferUsages::VERTEX),
            uniform: Uniform::new(device),
            shadow_map: gpu::texture(
                device,
                &gpu::describe("the shadow map", [SHADOW_SIZE; 2], TextureFormat::Depth32Float, usage),
            )?,
            no_ripples: gpu::placeholder(device, TextureFormat::Rgba8Unorm),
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

    /// Which place it is.
    pub fn place(&self) -> Place {
        self.place
    }

    /// Brings the place to `time`, for a frame of this width over height, and casts its shadows. Props float on `water`.
    pub fn prepare(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        time: Duration,
        aspect: f32,
        water: Option<&Water>,
    ) -> Result<()> {
        let waves = water.map(|water| Waves::new(&water.params, water.transform, time, self.loop_period));
        let moment = Moment { phases: Phases::new(time, self.loop_period), waves: waves.as_ref() };
        let poses = self.plan.props.iter().map(|prop| {
            let mut pose = (prop.pose)(&moment);
            pose.x_axis.w = prop.rocking;
            pose
        });
        let poses: Vec<Mat4> = std::iter::once(Mat4::IDENTITY).chain(poses).collect();
        queue.write_buffer(&self.poses, 0, bytemuck::cast_slice(&poses));
        let uniform = self.describe(aspect, water.zip(waves.as_ref()));
        self.uniform.write(queue, &uniform);
        let [shadow_group, group] =
            self.bind(water.and_then(|water| water.disturbance.as_ref()).map(|patch| &patch.view))?;

        let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
        let shadow_map =
            wgpu::RenderPassDepthStencilAttachment { view: &self.shadow_map, depth_ops, stencil_ops: None };
        let descriptor =
            wgpu::RenderPassDescriptor { depth_stencil_attachment: Some(shadow_map), ..Default::default() };
        self.draw_meshes(&mut encoder.begin_render_pass(&descriptor), &self.shadow_pipeline, &shadow_group);
        self.group = Some(group);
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

    fn draw_meshes(&self, pass: &mut wgpu::RenderPass<'_>, pipeline: &wgpu::RenderPipeline, group: &wgpu::BindGroup) {
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, group, &[]);
        for (index, mesh) in self.meshes.iter().enumerate() {
            pass.set_vertex_buffer(1, self.poses.slice((index * size_of::<Mat4>()) as u64..));
            mesh.draw(pass, 0..1);
        }
    }

    fn describe(&self, aspect: f32, water: Option<(&Water, &Waves)>) -> WorldUniform {
        let (camera, sun, reach) = (self.orbit.camera(aspect), self.sky.sun, self.plan.shadow_reach);
        let from_sun = look_at_mat4(sun.direction * reach * 2.0, Vec3::ZERO, sun.direction.any_orthonormal_vector());
        let mut uniform = WorldUniform {
            clip_from_world: camera.view_projection(),
            direction_from_clip: Mat4::from_mat3(Mat3::from_mat4(camera.view).transpose())
                * camera.projection.inverse(),
            shadow_from_world: directx::orthographic(-reach, reach, -reach, reach, 0.0, reach * 5.0) * from_sun,
            bed_area: (1.0 / self.bed.1, Vec2::splat(0.5)).into(),
            own_bed: Vec4::X * f32::from(self.has_own_bed),
            eye: camera.eye(),
            fog: self.plan.haze + self.extra_fog,
            sun: sun.direction,
            shadow_texel: 2.0 * reach / SHADOW_SIZE as f32,
            sun_color: sun.color,
            ..Zeroable::zeroed()
        };
        if let Some((water, waves)) = water {
            let params = &water.params;
            if let Some(patch) = &water.disturbance {
                uniform.ripple_area = patch.uv_from_world();
                uniform.ripple_height = patch.height_unit() * params.disturbance;
            }
            if uniform.eye.y < waves.height_at(uniform.eye.xz()) {
                let murk = params.deep_color.linear().lerp(params.shallow_color.linear() * 0.45, 0.15);
                uniform.murk = (murk * 0.85).with_w(0.65 / params.clarity);
            }
        }
        uniform
    }

    fn bind(&mut self, ripples: Option<&TextureView>) -> Result<[wgpu::BindGroup; 2]> {
        let views = [ripples.unwrap_or(&self.no_ripples), &self.bed.0];
        let ([repeated, comparer], [ripples, bed]) = (self.samplers.each_ref().map(Sampler), views.map(View));
        let resources =
            [self.uniform.binding(), repeated, ripples, View(&self.sky.view), bed, View(&self.shadow_map), comparer];
        let [for_shadows, for_all] = &mut self.bindings;
        Ok([for_shadows.get(&self.layouts[0], &resources[..3])?, for_all.get(&self.layouts[1], &resources)?])
    }
}
