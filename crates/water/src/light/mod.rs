//! The light of one view, apart from anything that it falls on. Its WGSL is in `shaders/src/water/light`.

pub mod daylight;
pub mod lighting;
pub mod sky;
pub mod sun_finder;
pub mod uniform;

use minamo_core::Result;
use minamo_renderer::Sun;
use minamo_renderer::gpu::{self, Pipelines, Uniform};
use wgpu::{CommandEncoder, CompareFunction, Device, Queue, TextureFormat, TextureView};

use self::daylight::Daylight;
use self::lighting::Lighting;
use self::sky::SkyLight;
use self::uniform::LightsUniform;
use crate::viewpoint::Viewpoint;

/// What the lights of all views share.
#[derive(Clone)]
pub struct SharedLight {
    pub sun_finder: Pipelines,
    pub daylight: Pipelines,
    /// For ordinary depth, and for reversed.
    shadow_samplers: [wgpu::Sampler; 2],
    /// Of one layer, and of several.
    no_shadows: [TextureView; 2],
    no_depths: TextureView,
}

impl SharedLight {
    pub fn new(device: &Device) -> Self {
        let shadow_sampler = |compare| {
            device.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: wgpu::FilterMode::Linear,
                min_filter: wgpu::FilterMode::Linear,
                compare: Some(compare),
                ..Default::default()
            })
        };
        Self {
            sun_finder: sun_finder::pipelines(device),
            daylight: daylight::pipelines(device),
            shadow_samplers: [CompareFunction::LessEqual, CompareFunction::GreaterEqual].map(shadow_sampler),
            no_shadows: [1, 2].map(|layers| gpu::placeholder_layers(device, TextureFormat::Depth16Unorm, layers)),
            no_depths: gpu::placeholder(device, TextureFormat::R32Uint),
        }
    }
}

/// Daylight, shadows, lamps, fog and the grabbed depth. Its public fields are what `light/bindings.wesl` binds.
pub struct ViewLight {
    pub lights: Box<Uniform<LightsUniform>>,
    pub daylight: Daylight,
    pub shadow_sampler: wgpu::Sampler,
    /// Of one layer, and of several. One of the two is a placeholder.
    pub shadows: [TextureView; 2],
    pub depths: TextureView,
    shared: SharedLight,
}

impl ViewLight {
    pub fn new(shared: &SharedLight) -> Result<Self> {
        let device = &shared.daylight.device;
        Ok(Self {
            lights: Box::new(Uniform::new(device)),
            daylight: Daylight::new(device)?,
            shadow_sampler: shared.shadow_samplers[0].clone(),
            shadows: shared.no_shadows.clone(),
            depths: shared.no_depths.clone(),
            shared: shared.clone(),
        })
    }

    /// With no `sun`, it takes the one in the sky.
    pub fn update(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        sky: &SkyLight,
        sun: Option<Sun>,
        lighting: &Lighting,
        viewpoint: &Viewpoint,
    ) -> Result<()> {
        self.lights.write(queue, &LightsUniform::new(lighting, &sky.view, viewpoint));
        let before = std::mem::replace(&mut self.shadows, self.shared.no_shadows.clone());
        if let Some(shadow) = &lighting.shadow {
            let texture = shadow.depths.texture();
            let all_layers =
                wgpu::TextureViewDescriptor { aspect: wgpu::TextureAspect::DepthOnly, ..Default::default() };
            let known = before.into_iter().find(|view| view.texture() == texture);
            self.shadows[usize::from(shadow.has_layers())] = known.unwrap_or_else(|| texture.create_view(&all_layers));
            self.shadow_sampler = self.shared.shadow_samplers[usize::from(shadow.reversed_z)].clone();
        }
        self.daylight.update(&self.shared.daylight, sky, sun, lighting, queue, encoder)
    }

    pub fn set_depths(&mut self, grabbed: Option<TextureView>) {
        self.depths = grabbed.unwrap_or_else(|| self.shared.no_depths.clone());
    }
}
