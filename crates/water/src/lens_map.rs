//! What caustics need of the normal map, drawn once from it. `lens_map.wesl` has the method.

use minamo_core::{Result, Target};
use minamo_renderer::gpu::{self, Bindings, Pipelines, Prepared, Recipe, slot};
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{CommandEncoder, Device, TextureFormat, TextureUsages, TextureView};

const FORMAT: TextureFormat = TextureFormat::Rgba16Float;

const SIDE: u32 = minamo_shaders::water::lens_map::SIDE as u32;

/// The last is for ripples of most of a tile, which focus nothing.
const LEVELS: u32 = 7;

pub fn pipelines(device: &Device) -> Pipelines {
    Pipelines::new(device, &[slot::TEXTURE, slot::SAMPLER])
}

pub struct LensMap {
    pub view: TextureView,
    /// Whether it is of the normal map as that is now.
    pub is_current: bool,
    levels: Vec<TextureView>,
    bindings: Bindings,
}

impl LensMap {
    pub fn new(device: &Device) -> Result<Self> {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        let descriptor = gpu::describe("the caustics' lenses", [SIDE; 2], FORMAT, usage);
        let view = gpu::texture(device, &wgpu::TextureDescriptor { mip_level_count: LEVELS, ..descriptor })?;
        let level = |base_mip_level: u32| {
            view.texture().create_view(&wgpu::TextureViewDescriptor {
                base_mip_level,
                mip_level_count: Some(1),
                ..Default::default()
            })
        };
        Ok(Self { levels: (0..LEVELS).map(level).collect(), view, is_current: false, bindings: Bindings::default() })
    }

    pub fn update(
        &mut self,
        pipelines: &Pipelines,
        repeated: &wgpu::Sampler,
        encoder: &mut CommandEncoder,
        normal_map: &TextureView,
    ) -> Result<()> {
        if !self.is_current {
            let prepared = Prepared {
                pipeline: pipelines.get(minamo_shaders::WATER_LENS_MAP, &Target::new(FORMAT), &Recipe::covering())?,
                group: self.bindings.get(&pipelines.layout, &[View(normal_map), Sampler(repeated)])?,
            };
            self.levels.iter().for_each(|level| prepared.fill(encoder, level));
        }
        self.is_current = !gpu::may_be_drawn_to(normal_map);
        Ok(())
    }
}
