//! Finds the sun in a sky that is only on the GPU, and leaves it there for the water's shader.

use minamo_core::{Result, Target};
use minamo_renderer::gpu::{self, Bindings, Blend, Pipelines, Prepared, Recipe, slot};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Device, TextureFormat, TextureUsages, TextureView};

const FORMAT: TextureFormat = TextureFormat::Rgba32Uint;

pub fn pipelines(device: &Device) -> Pipelines {
    Pipelines::new(device, &[slot::CUBE, slot::SAMPLER])
}

pub struct SunFinder {
    pub found: TextureView,
    /// Whether `found` is of the sky as it is now.
    pub is_current: bool,
    bindings: Bindings,
}

impl SunFinder {
    pub fn new(device: &Device) -> Result<Self> {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let found = gpu::texture(device, &gpu::describe("the sky's sun", [2, 1], FORMAT, usage))?;
        Ok(Self { found, is_current: false, bindings: Bindings::default() })
    }

    pub fn update(&mut self, pipelines: &Pipelines, encoder: &mut CommandEncoder, sky: &TextureView) -> Result<()> {
        if !self.is_current {
            let recipe = Recipe { blend: Blend::Replace, ..Default::default() };
            let pipeline = pipelines.get(minamo_shaders::WATER_SUN_FINDER, &Target::new(FORMAT), &recipe)?;
            let group = self.bindings.get(&pipelines.layout, &[View(sky), Sampler(&pipelines.samplers.mipmapped)])?;
            Prepared { pipeline, group }.fill(encoder, &self.found);
        }
        // A sky that can be drawn to may change in any frame.
        self.is_current =
            !sky.texture().usage().intersects(TextureUsages::RENDER_ATTACHMENT | TextureUsages::STORAGE_BINDING);
        Ok(())
    }
}
