use std::cell::OnceCell;

use minamo_core::Result;
use minamo_renderer::{Green, Image, Sky};
use minamo_stage::BuiltIn;
use wgpu::{Device, Queue, TextureView};

/// The built-in inputs, each decoded and uploaded when it is first asked for.
pub struct Defaults {
    device: Device,
    queue: Queue,
    pebbles: OnceCell<Result<TextureView>>,
    sprite: OnceCell<Result<TextureView>>,
    normal_map: OnceCell<Result<TextureView>>,
    sky: OnceCell<Result<Sky>>,
}

impl Defaults {
    pub fn new(device: &Device, queue: &Queue) -> Self {
        let (pebbles, sprite, normal_map, sky) = Default::default();
        Self { device: device.clone(), queue: queue.clone(), pebbles, sprite, normal_map, sky }
    }
}

impl BuiltIn for Defaults {
    fn pebbles(&self) -> Result<TextureView> {
        self.pebbles.get_or_init(|| Image::decode(minamo_assets::PEBBLES)?.upload(&self.device, &self.queue)).clone()
    }

    fn sprite(&self) -> Result<TextureView> {
        self.sprite.get_or_init(|| Image::decode(minamo_assets::SPRITE)?.upload(&self.device, &self.queue)).clone()
    }

    fn normal_map(&self) -> Result<TextureView> {
        let load = || Image::decode(minamo_assets::NORMAL_MAP)?.upload_normal_map(&self.device, &self.queue, Green::Up);
        self.normal_map.get_or_init(load).clone()
    }

    fn sky(&self) -> Result<Sky> {
        self.sky.get_or_init(|| Sky::from_image(&self.device, &self.queue, &Image::decode(minamo_assets::SKY)?)).clone()
    }
}
