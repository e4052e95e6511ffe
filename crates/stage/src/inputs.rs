use std::cell::OnceCell;

use minamo_click_wave::Stencil;
use minamo_core::Result;
use minamo_renderer::{Green, Image, Sky};
use wgpu::{Device, Queue, TextureView};

/// The user's own inputs. Each pane takes those that it has a use for.
#[derive(Clone, Default)]
pub struct Inputs {
    /// The picture.
    pub image: Option<TextureView>,
    /// The sky.
    pub sky: Option<Sky>,
    /// Water's normal map.
    pub normal_map: Option<TextureView>,
    /// click-wave's obstacles.
    pub obstacles: Option<Stencil>,
    /// click-wave's wet mask.
    pub mask: Option<Stencil>,
}

/// The built-in inputs, each decoded and uploaded when it is first asked for.
pub struct Defaults {
    /// The device that they are on.
    pub device: Device,
    /// Its queue.
    pub queue: Queue,
    pebbles: OnceCell<Result<TextureView>>,
    sprite: OnceCell<Result<TextureView>>,
    normal_map: OnceCell<Result<TextureView>>,
    sky: OnceCell<Result<Sky>>,
}

impl Defaults {
    /// Loads nothing yet.
    pub fn new(device: &Device, queue: &Queue) -> Self {
        let (pebbles, sprite, normal_map, sky) = Default::default();
        Self { device: device.clone(), queue: queue.clone(), pebbles, sprite, normal_map, sky }
    }

    /// A bed of pebbles.
    pub fn pebbles(&self) -> Result<TextureView> {
        self.pebbles.get_or_init(|| Image::decode(minamo_assets::PEBBLES)?.upload(&self.device, &self.queue)).clone()
    }

    /// A postage stamp with alpha.
    pub fn sprite(&self) -> Result<TextureView> {
        self.sprite.get_or_init(|| Image::decode(minamo_assets::SPRITE)?.upload(&self.device, &self.queue)).clone()
    }

    /// Ripples, as a normal map.
    pub fn normal_map(&self) -> Result<TextureView> {
        let load = || Image::decode(minamo_assets::NORMAL_MAP)?.upload_normal_map(&self.device, &self.queue, Green::Up);
        self.normal_map.get_or_init(load).clone()
    }

    /// A summer sky.
    pub fn sky(&self) -> Result<Sky> {
        self.sky.get_or_init(|| Sky::from_image(&self.device, &self.queue, &Image::decode(minamo_assets::SKY)?)).clone()
    }
}
