//! What the sun and the sky give every pixel of a view. The sky is only on the GPU, so that works it out.

use bytemuck::Zeroable;
use glam::{Vec2, Vec3, Vec4};
use minamo_core::{Result, Target};
use minamo_renderer::gpu::{self, Bindings, Blend, Pipelines, Prepared, Recipe, Uniform, slot};
use minamo_renderer::gpu_struct;
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Device, Queue, TextureFormat, TextureUsages, TextureView};

use crate::Lighting;
use crate::surface::{Moment, Surface};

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
        let (bytes, usage) = (size_of::<DaylightUniform>(), TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC);
        Ok(Self {
            buffer: gpu::buffer(device, "the daylight", bytes, wgpu::BufferUsages::UNIFORM),
            texels: gpu::texture(device, &gpu::describe("the daylight", [bytes as u32 / 16, 1], FORMAT, usage))?,
            inputs: Uniform::new(device),
            made_from: (DayInputs::zeroed(), None),
            bindings: Bindings::default(),
        })
    }

    /// Records nothing while the light stays as it is.
    pub fn update(
        &mut self,
        surface: &Surface,
        moment: &Moment,
        lighting: &Lighting,
        queue: &Queue,
        encoder: &mut CommandEncoder,
    ) -> Result<()> {
        let inputs = DayInputs {
            sky_from_world: lighting.sky_columns(),
            sun: moment.sun.direction.normalize_or(Vec3::Y),
            sky_gain: lighting.sky_gain(),
            sun_color: (moment.sun.color * lighting.exposure).clamp(Vec3::ZERO, Vec3::splat(1e12)),
            sun_from_sky: moment.takes_sun_from_sky().into(),
        };
        if bytemuck::bytes_of(&inputs) == bytemuck::bytes_of(&self.made_from.0)
            && self.made_from.1 == Some(surface.sky_version)
        {
            return Ok(());
        }
        self.inputs.write(queue, &inputs);
        let (pipelines, recipe) = (&surface.shared.daylight, Recipe { blend: Blend::Replace, ..Default::default() });
        let pipeline = pipelines.get(minamo_shaders::WATER_DAYLIGHT, &Target::new(FORMAT), &recipe)?;
        let bound = [
            self.inputs.binding(),
            View(&surface.sky),
            Sampler(&pipelines.samplers.mipmapped),
            View(&surface.sun_finder.found),
        ];
        Prepared { pipeline, group: self.bindings.get(&pipelines.layout, &bound)? }.fill(encoder, &self.texels);
        let (texture, to) =
            (self.texels.texture(), wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout: Default::default() });
        encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        self.made_from = (inputs, Some(surface.sky_version));
        Ok(())
    }
}
