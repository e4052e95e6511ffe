//! What siblings and their views have in common.

use std::sync::{Arc, OnceLock};

use minamo_core::Result;
use minamo_renderer::gpu::{self, Kernels, Pipelines, slot};
use wgpu::{CompareFunction, Device, TextureFormat, TextureSampleType, TextureView, TextureViewDimension};

use crate::{daylight, lens_map, patch_reader, screen_mirror, sun_finder};

#[derive(Clone)]
pub struct Shared {
    pub pipelines: Pipelines,
    pub screen_mirror: Pipelines,
    pub sun_finder: Pipelines,
    pub daylight: Pipelines,
    pub lens_map: Pipelines,
    pub patch_reader: Pipelines,
    pub kernels: Kernels,
    /// For each quality.
    pub repeated: [wgpu::Sampler; 3],
    pub no_sea: TextureView,
    /// For ordinary depth, and for reversed.
    pub shadow_samplers: [wgpu::Sampler; 2],
    pub no_color: TextureView,
    pub no_integers: TextureView,
    /// Of one layer, and of several.
    pub no_shadows: [TextureView; 2],
    /// Made at the first `update` that needs it.
    pub noise: Arc<OnceLock<Result<TextureView>>>,
}

impl Shared {
    pub fn new(device: &Device) -> Self {
        let slots = [
            &[slot::UNIFORM; 2][..],
            &[slot::SAMPLER; 3],
            &[wgpu::BindingType::Sampler(wgpu::SamplerBindingType::Comparison), slot::CUBE],
            &[slot::TEXTURE; 6],
            &[slot::INTEGERS, slot::UNIFORM],
            &[TextureViewDimension::D2, TextureViewDimension::D2Array]
                .map(|dimension| slot::texture(TextureSampleType::Depth, dimension)),
            &[slot::texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2Array)],
            &[slot::TEXTURE; 4],
        ];
        let shadow_sampler = |compare| {
            let (mag_filter, min_filter) = (wgpu::FilterMode::Linear, wgpu::FilterMode::Linear);
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter,
                min_filter,
                compare: Some(compare),
                ..Default::default()
            })
        };
        Self {
            pipelines: Pipelines::new(device, &slots.concat()),
            screen_mirror: screen_mirror::pipelines(device),
            sun_finder: sun_finder::pipelines(device),
            daylight: daylight::pipelines(device),
            lens_map: lens_map::pipelines(device),
            patch_reader: patch_reader::pipelines(device),
            kernels: Kernels::default(),
            no_sea: gpu::placeholder_layers(device, TextureFormat::Rgba8Unorm, 2),
            repeated: [1, 4, 8].map(|anisotropy| gpu::sampler(device, wgpu::AddressMode::Repeat, anisotropy)),
            shadow_samplers: [CompareFunction::LessEqual, CompareFunction::GreaterEqual].map(shadow_sampler),
            no_color: gpu::placeholder(device, TextureFormat::Rgba8Unorm),
            no_integers: gpu::placeholder(device, TextureFormat::R32Uint),
            no_shadows: [1, 2].map(|layers| gpu::placeholder_layers(device, TextureFormat::Depth16Unorm, layers)),
            noise: Arc::default(),
        }
    }

    pub fn device(&self) -> &Device {
        &self.pipelines.device
    }
}
