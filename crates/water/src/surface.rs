//! What every view of one water shows.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use glam::Mat4;
use minamo_core::{Error, Result};
use minamo_renderer::gpu::{self, Layout, Pipelines, slot};
use minamo_renderer::{Geometry, Mesh, Sun, check_cubemap, check_sampled};
use wgpu::BindingResource::TextureView as View;
use wgpu::{Device, Queue, TextureFormat, TextureView};

use crate::{Model, Patch, WaterParams, Waves, horizon_mesh, noise};

/// What siblings have in common.
#[derive(Clone)]
pub struct Shared {
    pub pipelines: Pipelines,
    pub repeated: wgpu::Sampler,
    pub no_color: TextureView,
    pub no_depth: TextureView,
    /// Made at the first `update` that needs it.
    pub noise: Arc<OnceLock<Result<TextureView>>>,
}

impl Shared {
    pub fn new(device: &Device) -> Self {
        let slots =
            [&[slot::UNIFORM][..], &[slot::SAMPLER; 3], &[slot::CUBE], &[slot::TEXTURE; 5], &[slot::INTEGERS]].concat();
        Self {
            pipelines: Pipelines::new(device, &slots),
            repeated: gpu::sampler(device, wgpu::AddressMode::Repeat, 8),
            no_color: gpu::placeholder(device, TextureFormat::Rgba8Unorm),
            no_depth: gpu::placeholder(device, TextureFormat::R32Uint),
            noise: Arc::default(),
        }
    }

    pub fn device(&self) -> &Device {
        &self.pipelines.device
    }
}

/// The water's public fields, as the last `update` found them.
pub struct Moment {
    pub params: WaterParams,
    pub transform: Mat4,
    pub sun: Sun,
    pub disturbance: Option<Patch>,
    pub flow: Option<Patch>,
    pub time: Duration,
    pub loop_period: Option<Duration>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Endless,
    /// With its cells along a side.
    Square(u32),
    Own,
}

pub struct Surface {
    pub shared: Shared,
    pub sky: TextureView,
    pub normal_map: TextureView,
    pub noise: TextureView,
    pub waves: Waves,
    pub moment: Option<Moment>,
    own_mesh: Option<Mesh>,
    built_mesh: Option<(Shape, Mesh)>,
}

impl Surface {
    pub fn new(shared: Shared, sky: &TextureView, normal_map: &TextureView) -> Self {
        Self {
            sky: sky.clone(),
            normal_map: normal_map.clone(),
            noise: shared.no_color.clone(),
            waves: Waves::new(&WaterParams::DEFAULT, Mat4::IDENTITY, Duration::ZERO, None),
            moment: None,
            own_mesh: None,
            built_mesh: None,
            shared,
        }
    }

    pub fn set_textures(&mut self, sky: &TextureView, normal_map: &TextureView) -> Result<()> {
        let device = self.shared.device();
        if (sky, normal_map) != (&self.sky, &self.normal_map) || self.moment.is_none() {
            check_cubemap(device, sky)?;
            check_sampled(device, "the normal map", normal_map)?;
            if normal_map.texture().format().is_srgb() {
                return Err(Error::Texture(
                    "the normal map is in an sRGB format, which bends it; use Rgba8Unorm".into(),
                ));
            }
            // Only binding a view tells its dimension.
            Layout::new(device, &[slot::CUBE, slot::TEXTURE]).bind(&[View(sky), View(normal_map)])?;
        }
        (self.sky, self.normal_map) = (sky.clone(), normal_map.clone());
        Ok(())
    }

    pub fn set_mesh(&mut self, geometry: Option<&Geometry>) -> Result<()> {
        self.own_mesh = geometry.map(|geometry| geometry.upload(self.shared.device())).transpose()?;
        Ok(())
    }

    pub fn mesh(&self) -> Option<(Shape, &Mesh)> {
        let built = self.built_mesh.as_ref().map(|(shape, mesh)| (*shape, mesh));
        self.own_mesh.as_ref().map(|mesh| (Shape::Own, mesh)).or(built)
    }

    pub fn update(&mut self, queue: &Queue, moment: Moment) -> Result<()> {
        let (device, params) = (self.shared.device(), &moment.params);
        let waves = Waves::new(params, moment.transform, moment.time, moment.loop_period);
        let shape = if params.is_endless() { Shape::Endless } else { Shape::Square(waves.cells(params)) };
        if self.own_mesh.is_none() && self.built_mesh.as_ref().is_none_or(|(built, _)| *built != shape) {
            let cells = if let Shape::Square(cells) = shape { cells } else { horizon_mesh::BLOCK_CELLS };
            self.built_mesh = Some((shape, Geometry::grid(cells).upload(device)?));
        }
        if params.model != Model::Classic {
            self.noise = self.shared.noise.get_or_init(|| noise::upload(device, queue)).clone()?;
        }
        (self.waves, self.moment) = (waves, Some(moment));
        Ok(())
    }
}
