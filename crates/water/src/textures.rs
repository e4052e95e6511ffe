//! The sky, the normal map, and what is made from them.

use minamo_core::{Error, Result};
use minamo_renderer::gpu::{Layout, slot};
use minamo_renderer::{check_cubemap, check_sampled};
use wgpu::BindingResource::TextureView as View;
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use crate::lens_map::LensMap;
use crate::light::sky::SkyLight;
use crate::moment::Moment;
use crate::shared::Shared;
use crate::{Model, noise};

pub struct Textures {
    pub sky: SkyLight,
    pub normal_map: TextureView,
    pub noise: TextureView,
    pub lens_map: LensMap,
}

fn check(device: &Device, sky: &TextureView, normal_map: &TextureView) -> Result<()> {
    check_cubemap(device, sky)?;
    check_sampled(device, "the normal map", normal_map)?;
    if normal_map.texture().format().is_srgb() {
        return Err(Error::Texture("the normal map is in an sRGB format, which bends it; use Rgba8Unorm".into()));
    }
    // Only binding a view tells its dimension.
    Layout::new(device, &[slot::CUBE, slot::TEXTURE]).bind(&[View(sky), View(normal_map)])?;
    Ok(())
}

impl Textures {
    pub fn new(shared: &Shared, sky: &TextureView, normal_map: &TextureView) -> Result<Self> {
        let device = shared.device();
        check(device, sky, normal_map)?;
        Ok(Self {
            sky: SkyLight::new(device, sky)?,
            normal_map: normal_map.clone(),
            noise: shared.no_color.clone(),
            lens_map: LensMap::new(device)?,
        })
    }

    pub fn set(&mut self, device: &Device, sky: &TextureView, normal_map: &TextureView) -> Result<()> {
        if (sky, normal_map) != (&self.sky.view, &self.normal_map) {
            check(device, sky, normal_map)?;
        }
        self.sky.set(sky);
        self.normal_map = normal_map.clone();
        self.lens_map.is_current = false;
        Ok(())
    }

    /// Makes what the moment needs.
    pub fn update(
        &mut self,
        shared: &Shared,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        moment: &Moment,
    ) -> Result<()> {
        self.sky.update(&shared.light.sun_finder, encoder, moment.given_sun().is_none())?;
        if moment.params.model == Model::Classic {
            return Ok(());
        }
        self.noise = shared.noise.get_or_init(|| noise::upload(shared.device(), queue)).clone()?;
        if moment.params.caustics > 0.0 {
            self.lens_map.update(&shared.lens_map, &shared.repeated[0], encoder, &self.normal_map)?;
        }
        Ok(())
    }
}
