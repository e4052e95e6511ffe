//! Finds the sun in a sky that is only on the GPU, and leaves it there for the water's shader.

use minamo_core::{Result, Target};
use minamo_renderer::gpu::{self, Bindings, Pipelines, Prepared, Recipe, slot};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Device, TextureFormat, TextureUsages, TextureView};

const FORMAT: TextureFormat = TextureFormat::Rgba32Uint;

pub fn pipelines(device: &Device) -> Pipelines {
    Pipelines::new(device, &[slot::CUBE, slot::SAMPLER])
}

pub struct SunFinder {
    pub found: TextureView,
    /// The version of the sky that it was found in.
    version: Option<u64>,
    bindings: Bindings,
}

impl SunFinder {
    pub fn new(device: &Device) -> Result<Self> {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let found = gpu::texture(device, &gpu::describe("the sky's sun", [2, 1], FORMAT, usage))?;
        Ok(Self { found, version: None, bindings: Bindings::default() })
    }

    pub fn update(
        &mut self,
        pipelines: &Pipelines,
        encoder: &mut CommandEncoder,
        sky: &TextureView,
        version: u64,
    ) -> Result<()> {
        if self.version != Some(version) {
            let pipeline =
                pipelines.get(minamo_shaders::WATER_SUN_FINDER, &Target::new(FORMAT), &Recipe::covering())?;
            let group = self.bindings.get(&pipelines.layout, &[View(sky), Sampler(&pipelines.samplers.mipmapped)])?;
            Prepared { pipeline, group }.fill(encoder, &self.found);
        }
        self.version = Some(version);
        Ok(())
    }
}
