//! A device to draw with.

use std::sync::LazyLock;
use std::time::Duration;

use glam::Vec4;
use minamo_core::{Encoding, Result, Target, srgb_to_linear};
use minamo_renderer::Picture;
use minamo_renderer::gpu::{Canvas, Finish, Present, Readback};
use wgpu::{CommandEncoder, TextureFormat, TextureView};

use crate::Shot;

pub fn secs(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

pub fn adapter(backends: wgpu::Backends) -> wgpu::Adapter {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    pollster::block_on(instance.request_adapter(&Default::default())).expect("no adapter; scripts/test installs one")
}

pub static ADAPTER: LazyLock<wgpu::Adapter> = LazyLock::new(|| adapter(wgpu::Backends::PRIMARY));

/// A mistake in the use of its device panics.
pub struct Rig {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Rig {
    /// Default limits, and no optional feature.
    #[allow(clippy::new_without_default)]
    pub fn new() -> Self {
        Self::with_limits(Default::default())
    }

    pub fn with_limits(limits: wgpu::Limits) -> Self {
        Self::on(&ADAPTER, limits)
    }

    pub fn on(adapter: &wgpu::Adapter, required_limits: wgpu::Limits) -> Self {
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        Self { device, queue }
    }

    /// Submits what `record` records, even if it fails.
    pub fn submit<T>(&self, record: impl FnOnce(&mut CommandEncoder) -> Result<T>) -> Result<T> {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let recorded = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        recorded
    }

    pub fn wait(&self) {
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    /// The rows of `texture`, with no padding.
    pub fn read(&self, texture: &wgpu::Texture) -> Vec<u8> {
        let pitch = Readback::row_pitch(texture, texture.width());
        let row = (texture.width() * texture.format().block_copy_size(None).unwrap()) as usize;
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut readback = Readback::new(&self.device, pitch * texture.height() as usize).unwrap();
        readback.request_texture(&mut encoder, texture);
        self.queue.submit([encoder.finish()]);
        self.wait();
        readback
            .take(|bytes: &[u8]| bytes.chunks(pitch).flat_map(|padded| &padded[..row]).copied().collect())
            .unwrap()
            .unwrap()
    }

    pub fn canvas(&self, size: [u32; 2]) -> Canvas {
        Canvas::new(&self.device, &Canvas::flat_target(), size).unwrap()
    }

    pub fn depth_canvas(&self, size: [u32; 2]) -> Canvas {
        Canvas::new(&self.device, &Canvas::flat_target().depth(TextureFormat::Depth32Float), size).unwrap()
    }

    pub fn paint(&self, encoder: &mut CommandEncoder, canvas: &Canvas, picture: &TextureView) -> Result<()> {
        let mut pass = canvas.clear(encoder, wgpu::Color::TRANSPARENT);
        Present::new(&self.device, &canvas.target)?.draw(
            &self.queue,
            &mut pass,
            &Picture::new(picture),
            Finish::default(),
        )
    }

    pub fn frame(&self, canvas: &Canvas, record: impl FnOnce(&mut CommandEncoder) -> Result<()>) -> Shot {
        self.submit(record).unwrap();
        self.shot(&canvas.color, canvas.target.encoding)
    }

    pub fn shot(&self, view: &TextureView, encoding: Encoding) -> Shot {
        let (bytes, format) = (self.read(view.texture()), view.texture().format());
        let decode = |texel: &[u8]| {
            let mut pixel: [f32; 4] = std::array::from_fn(|i| match format {
                TextureFormat::Rgba16Float => half::f16::from_le_bytes([texel[2 * i], texel[2 * i + 1]]).to_f32(),
                TextureFormat::Rgb10a2Unorm => {
                    (u32::from_le_bytes(texel.try_into().unwrap()) >> (10 * i) & 1023) as f32 / [1023.0, 3.0][i / 3]
                }
                TextureFormat::Bgra8UnormSrgb => f32::from(texel[[2, 1, 0, 3][i]]) / 255.0,
                TextureFormat::R8Unorm => f32::from(texel[0]) / 255.0,
                _ => f32::from(texel[i]) / 255.0,
            });
            if format.is_srgb() || encoding == Encoding::Srgb {
                pixel[..3].iter_mut().for_each(|channel| *channel = srgb_to_linear(*channel));
            }
            Vec4::from(pixel)
        };
        let pixels = bytes.chunks(format.block_copy_size(None).unwrap() as usize).map(decode).collect();
        Shot { size: [view.texture().width(), view.texture().height()], pixels }
    }
}

pub fn plain_target() -> Target {
    Target::new(TextureFormat::Rgba8UnormSrgb)
}
