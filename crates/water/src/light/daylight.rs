//! What the sun and the sky give every pixel of a view. The sky is only on the GPU, so that works it out.

use bytemuck::Zeroable;
use glam::{Vec2, Vec3, Vec4};
use minamo_core::{Result, Target};
use minamo_renderer::gpu::{self, Bindings, Pipelines, Prepared, Recipe, Uniform, slot};
use minamo_renderer::{Sun, gpu_struct};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Device, Queue, TextureFormat, TextureUsages, TextureView};

use super::lighting::Lighting;
use super::sky::SkyLight;

const FORMAT: TextureFormat = TextureFormat::Rgba32Uint;

gpu_struct! {
    pub struct DayInputs as "DayInputs" {
        sky_from_world: [Vec4; 3],
        sun: Vec3,
        sky_gain: f32,
        sun_color: Vec3,
        sun_from_sky: u32,
    }
}

gpu_struct! {
    pub struct DaylightUniform as "Daylight" {
        sun: Vec3,
        brightest_sky: f32,
        sun_color: Vec3,
        sun_share: f32,
        ambient: Vec3,
        sun_taken_in: f32,
        slant: Vec2,
        heading: Vec2,
    }
}

pub fn pipelines(device: &Device) -> Pipelines {
    Pipelines::new(device, &[slot::UNIFORM, slot::CUBE, slot::SAMPLER, slot::INTEGERS])
}

pub struct Daylight {
    pub buffer: wgpu::Buffer,
    texels: TextureView,
    inputs: Uniform<DayInputs>,
    /// What `buffer` was made from, with the version of the sky.
    made_from: (DayInputs, Option<u64>),
    bindings: Bindings,
}

impl Daylight {
    pub fn new(device: &Device) -> Result<Self> {
        let bytes = size_of::<DaylightUniform>();
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        Ok(Self {
            buffer: gpu::buffer(device, "the daylight", bytes, wgpu::BufferUsages::UNIFORM),
            texels: gpu::texture(device, &gpu::describe("the daylight", [bytes as u32 / 16, 1], FORMAT, usage))?,
            inputs: Uniform::new(device),
            made_from: (DayInputs::zeroed(), None),
            bindings: Bindings::default(),
        })
    }

    /// Records nothing while the light stays as it is. With no `sun`, it takes the one in the sky.
    pub fn update(
        &mut self,
        pipelines: &Pipelines,
        sky: &SkyLight,
        sun: Option<Sun>,
        lighting: &Lighting,
        queue: &Queue,
        encoder: &mut CommandEncoder,
    ) -> Result<()> {
        let inputs = DayInputs {
            sky_from_world: lighting.sky_columns(),
            sun: sun.unwrap_or_default().direction.normalize_or(Vec3::Y),
            sky_gain: lighting.sky_gain(),
            sun_color: (sun.unwrap_or_default().color * lighting.exposure).clamp(Vec3::ZERO, Vec3::splat(1e12)),
            sun_from_sky: sun.is_none().into(),
        };
        if bytemuck::bytes_of(&inputs) == bytemuck::bytes_of(&self.made_from.0) && self.made_from.1 == Some(sky.version)
        {
            return Ok(());
        }
        self.inputs.write(queue, &inputs);
        let pipeline = pipelines.get(minamo_shaders::WATER_DAYLIGHT, &Target::new(FORMAT), &Recipe::covering())?;
        let bound = [
            self.inputs.binding(),
            View(&sky.view),
            Sampler(&pipelines.samplers.mipmapped),
            View(&sky.sun_finder.found),
        ];
        Prepared { pipeline, group: self.bindings.get(&pipelines.layout, &bound)? }.fill(encoder, &self.texels);
        let texture = self.texels.texture();
        let to = wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout: Default::default() };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        self.made_from = (inputs, Some(sky.version));
        Ok(())
    }
}
