//! What level water mirrors of the host's frame. `screen_mirror.wesl` has the method.

use glam::{Mat4, UVec2, Vec2, Vec4};
use minamo_core::{Camera, Result, Target};
use minamo_renderer::gpu::{self, Bindings, Blend, Pipelines, Recipe, Uniform, slot};
use minamo_renderer::{Picture, PictureUniform, gpu_struct};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Device, Queue, TextureFormat, TextureUsages, TextureView};

use crate::mirror;

/// A ray crosses about this many blocks from the foot of the frame to its top.
const BLOCKS_DOWN: u32 = 27;

/// A thing's back is taken to be this many times as far away as its front.
const THICKNESS: f32 = 1.08;

gpu_struct! {
    pub struct MirrorUniform as "Mirror" {
        clip_from_world: Mat4,
        world_from_clip: Mat4,
        clearance: Vec4,
        picture: PictureUniform,
        thickness: Vec2,
        columns: u32,
        height: f32,
        near: f32,
        block: f32,
        unused: Vec2,
    }
}

pub fn pipelines(device: &Device) -> Pipelines {
    Pipelines::new(device, &[slot::UNIFORM, slot::SAMPLER, slot::TEXTURE, slot::INTEGERS, slot::INTEGERS])
}

/// A grab, and how it was seen.
pub struct Frame<'a> {
    pub color: &'a Picture,
    pub depths: &'a TextureView,
    /// Says what the colour's numbers mean.
    pub target: &'a Target,
    pub camera: &'a Camera,
    pub height: f32,
}

pub struct ScreenMirror {
    pub picture: TextureView,
    blocks: TextureView,
    size: [u32; 2],
    uniform: Uniform<MirrorUniform>,
    bindings: [Bindings; 2],
}

fn block_side([_, rows]: [u32; 2]) -> u32 {
    (rows / BLOCKS_DOWN).max(8).next_multiple_of(4)
}

impl ScreenMirror {
    /// `old`, if that was made for frames of this size.
    pub fn fit(old: Option<Self>, device: &Device, size: [u32; 2]) -> Result<Self> {
        if let Some(old) = old.filter(|old| old.size == size) {
            return Ok(old);
        }
        let create = |shrink: u32, format| {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            gpu::texture(
                device,
                &gpu::describe("the water's mirror", size.map(|side| side.div_ceil(shrink)), format, usage),
            )
        };
        let picture = create(2, TextureFormat::Rgba16Float)?;
        let blocks = create(block_side(size), TextureFormat::Rg32Uint)?;
        Ok(Self { picture, blocks, size, uniform: Uniform::new(device), bindings: Default::default() })
    }

    pub fn record(
        &mut self,
        pipelines: &Pipelines,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        frame: Frame<'_>,
    ) -> Result<()> {
        let Frame { color, depths, target, camera, height } = frame;
        let world_from_clip = camera.view.inverse() * camera.projection.inverse();
        let reversed_z = target.is_reversed_z(camera);
        let plane = world_from_clip.row(1) - world_from_clip.row(3) * height;
        let size = UVec2::from(self.size).as_vec2();
        let clearance =
            Vec4::new(2.0 * plane.x / size.x, -2.0 * plane.y / size.y, plane.z, plane.w - plane.x + plane.y);
        let [a, b, c, d] = camera.depth_terms().to_array();
        let (factor, term) = match camera.is_orthographic() {
            true => (THICKNESS, (THICKNESS - 1.0) * b / a),
            false => (1.0 / THICKNESS, (1.0 / THICKNESS - 1.0) * d / c),
        };
        let squares = self.blocks.texture().size();
        let uniform = MirrorUniform {
            clip_from_world: camera.view_projection(),
            world_from_clip,
            clearance: clearance * mirror::side_of(camera, height),
            picture: color.uniform(),
            thickness: Vec2::new(factor, if reversed_z { -term } else { term }),
            columns: squares.width,
            height,
            near: reversed_z.into(),
            block: block_side(self.size) as f32,
            unused: Vec2::ZERO,
        };
        self.uniform.write(queue, &uniform);
        let color = color.clone().encoding(color.encoding_in(target));
        // The first pass writes the blocks, so it binds something else in their place.
        let passes = [
            (["covering_vertex", "measure_block"], &self.blocks, depths, 3),
            (["place_square", "reflect_frame"], &self.picture, &self.blocks, 6 * squares.width * squares.height),
        ];
        for (([vertex, fragment], output, blocks, vertices), bindings) in passes.into_iter().zip(&mut self.bindings) {
            let recipe = Recipe {
                vertex,
                fragment: Some(fragment),
                blend: Blend::Replace,
                picture: Some(&color),
                ..Default::default()
            };
            let pipeline =
                pipelines.get(minamo_shaders::WATER_SCREEN_MIRROR, &Target::new(output.texture().format()), &recipe)?;
            let inputs = [
                self.uniform.binding(),
                Sampler(&pipelines.samplers.flat),
                View(color.view()),
                View(depths),
                View(blocks),
            ];
            let mut pass = gpu::pass(encoder, gpu::attachment(output, Some(wgpu::Color::TRANSPARENT)));
            gpu::Prepared { pipeline, group: bindings.get(&pipelines.layout, &inputs)? }.set(&mut pass);
            pass.draw(0..vertices, 0..1);
        }
        Ok(())
    }
}
