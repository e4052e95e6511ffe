//! What siblings and their views have in common.

use std::sync::{Arc, OnceLock};

use minamo_core::Result;
use minamo_renderer::gpu::{self, Kernels, Pipelines, slot};
use minamo_shaders::WaterBindings;
use wgpu::{Device, TextureFormat, TextureView};

use crate::lens_map;
use crate::light::SharedLight;
use crate::patches::reader;
use crate::view::screen_mirror;

#[derive(Clone)]
pub struct Shared {
    pub pipelines: Pipelines,
    pub screen_mirror: Pipelines,
    pub lens_map: Pipelines,
    pub patch_reader: Pipelines,
    pub kernels: Kernels,
    pub light: SharedLight,
    /// For each quality.
    pub repeated: [wgpu::Sampler; 3],
    /// Placeholders have the formats of what they stand for, as Mesa's software driver compiles for each format.
    pub no_color: TextureView,
    pub no_foam: TextureView,
    pub no_sea: TextureView,
    pub no_levels: TextureView,
    /// Made at the first `update` that needs it.
    pub noise: Arc<OnceLock<Result<TextureView>>>,
}

impl Shared {
    pub fn new(device: &Device) -> Self {
        Self {
            pipelines: Pipelines::new(device, &WaterBindings::KINDS.map(slot::of)),
            screen_mirror: screen_mirror::pipelines(device),
            lens_map: lens_map::pipelines(device),
            patch_reader: reader::pipelines(device),
            kernels: Kernels::default(),
            light: SharedLight::new(device),
            repeated: [1, 4, 8].map(|anisotropy| gpu::sampler(device, wgpu::AddressMode::Repeat, anisotropy)),
            no_color: gpu::placeholder(device, TextureFormat::Rgba16Float),
            no_foam: gpu::placeholder(device, TextureFormat::R8Unorm),
            no_sea: gpu::placeholder_layers(device, TextureFormat::Rgba16Float, 2),
            no_levels: gpu::placeholder(device, TextureFormat::R32Uint),
            noise: Arc::default(),
        }
    }

    pub fn pipeline_count(&self) -> usize {
        let Self { pipelines, screen_mirror, lens_map, patch_reader, light, .. } = self;
        [pipelines, screen_mirror, lens_map, patch_reader, &light.sun_finder, &light.daylight]
            .map(Pipelines::count)
            .iter()
            .sum()
    }

    pub fn device(&self) -> &Device {
        &self.pipelines.device
    }
}
