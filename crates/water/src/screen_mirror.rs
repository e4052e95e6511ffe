//! What level water mirrors of the host's frame. `screen_mirror.wgsl` has the method.

use glam::{Mat4, Vec4};
use minamo_core::{Camera, Result, Target};
use minamo_renderer::gpu::{self, Bindings, Blend, Pipelines, Recipe, Uniform, slot};
use minamo_renderer::{Picture, PictureUniform, gpu_struct};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Device, Queue, TextureFormat, TextureUsages, TextureView};

use crate::mirror;

/// A ray crosses about this many blocks from the foot of the frame to its top.
const BLOCKS_DOWN: u32 = 40;

gpu_struct! {
    pub struct MirrorUniform as "Mirror" {
        clip_from_world: Mat4,
        world_from_clip: Mat4,
        depth_terms: Vec4,
        picture: PictureUniform,
        level: f32,
        side: f32,
        near: f32,
        block: f32,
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
    pub level: f32,
}

pub struct ScreenMirror {
    pub picture: TextureView,
    blocks: TextureView,
    size: [u32; 2],
    uniform: Uniform<MirrorUniform>,
    bindings: [Bindings; 2],
}

fn block_side([_, height]: [u32; 2]) -> u32 {
    (height / BLOCKS_DOWN).max(8).next_multiple_of(2)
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
        let (picture, blocks) =
            (create(2, TextureFormat::Rgba16Float)?, create(block_side(size), TextureFormat::Rg32Uint)?);
        Ok(Self { picture, blocks, size, uniform: Uniform::new(device), bindings: Default::default() })
    }

    pub fn record(
        &mut self,
        pipelines: &Pipelines,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        frame: Frame<'_>,
    ) -> Result<()> {
        let Frame { color, depths, target, camera, level } = frame;
        let uniform = MirrorUniform {
            clip_from_world: camera.view_projection(),
            world_from_clip: camera.view.inverse() * camera.projection.inverse(),
            depth_terms: camera.depth_terms(),
            picture: color.uniform(),
            level,
            side: mirror::side_of(camera, level),
            near: target.is_reversed_z(camera).into(),
            block: block_side(self.size) as f32,
        };
        self.uniform.write(queue, &uniform);
        let color = color.clone().encoding(color.encoding_in(target));
        // The first pass writes the blocks, so it binds something else in their place.
        let passes = [("measure_block", &self.blocks, depths), ("reflect_frame", &self.picture, &self.blocks)];
        for ((entry, output, blocks), bindings) in passes.into_iter().zip(&mut self.bindings) {
            let recipe =
                Recipe { fragment: Some(entry), blend: Blend::Replace, picture: Some(&color), ..Default::default() };
            let pipeline =
                pipelines.get(minamo_shaders::WATER_SCREEN_MIRROR, &Target::new(output.texture().format()), &recipe)?;
            let inputs = [
                self.uniform.binding(),
                Sampler(&pipelines.samplers.flat),
                View(color.view()),
                View(depths),
                View(blocks),
            ];
            gpu::Prepared { pipeline, group: bindings.get(&pipelines.layout, &inputs)? }.fill(encoder, output);
        }
        Ok(())
    }
}
