use minamo_core::Result;
use minamo_renderer::gpu::{self, Pipelines};
use wgpu::{CommandEncoder, Device, TextureView};

use super::sun_finder::SunFinder;

/// The sky that all of a water's views are lit by.
pub struct SkyLight {
    pub view: TextureView,
    /// Counts up whenever it may have changed.
    pub version: u64,
    pub sun_finder: SunFinder,
}

impl SkyLight {
    pub fn new(device: &Device, view: &TextureView) -> Result<Self> {
        Ok(Self { view: view.clone(), version: 0, sun_finder: SunFinder::new(device)? })
    }

    pub fn set(&mut self, view: &TextureView) {
        self.view = view.clone();
        self.version += 1;
    }

    pub fn update(&mut self, finder: &Pipelines, encoder: &mut CommandEncoder, needs_sun: bool) -> Result<()> {
        self.version += u64::from(gpu::may_be_drawn_to(&self.view));
        if needs_sun { self.sun_finder.update(finder, encoder, &self.view, self.version) } else { Ok(()) }
    }
}
