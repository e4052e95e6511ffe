//! Pixels on the CPU, and the textures made from them.

#[cfg(feature = "image")]
pub mod decode;
mod mipmap;
mod normal_map;
mod sky;
#[cfg(feature = "image")]
mod sky_files;

use glam::Vec4;
use minamo_core::{Error, Result};
pub use normal_map::Green;
pub use sky::{Sky, Sun};

use mipmap::{Plane, Texel};

/// An image's pixels, row by row from the top left, with straight alpha.
#[derive(Debug, Clone, PartialEq)]
pub enum Pixels {
    /// sRGB-encoded bytes.
    Srgb(Vec<[u8; 4]>),
    /// Linear light, which may be brighter than 1.
    Linear(Vec<[f32; 4]>),
}

/// A picture on the CPU.
#[derive(Debug, Clone, PartialEq)]
pub struct Image {
    size: [u32; 2],
    pixels: Pixels,
}

impl Image {
    /// The most pixels that an image may have: 16,384 squared.
    pub const MAX_PIXELS: u64 = 1 << 28;

    /// From `width * height` pixels.
    pub fn new(width: u32, height: u32, pixels: Pixels) -> Result<Self> {
        Self::check_size(width, height)?;
        let count = match &pixels {
            Pixels::Srgb(pixels) => pixels.len(),
            Pixels::Linear(pixels) => pixels.len(),
        };
        if count != width as usize * height as usize {
            return Err(Error::Value(format!("a {width} x {height} image cannot have {count} pixels")));
        }
        Ok(Self { size: [width, height], pixels })
    }

    /// From four sRGB bytes a pixel.
    pub fn from_rgba8(width: u32, height: u32, bytes: &[u8]) -> Result<Self> {
        Self::new(width, height, Pixels::Srgb(bytes.as_chunks().0.into()))
    }

    /// From the sRGB bytes that `pixel` gives for each x and y.
    pub fn from_fn(width: u32, height: u32, mut pixel: impl FnMut(u32, u32) -> [u8; 4]) -> Result<Self> {
        Self::check_size(width, height)?;
        Self::new(width, height, Pixels::Srgb((0..width * height).map(|i| pixel(i % width, i / width)).collect()))
    }

    /// Refuses a size that no image may have, before its pixels are made.
    pub fn check_size(width: u32, height: u32) -> Result<()> {
        if (1..=Self::MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
            return Ok(());
        }
        Err(Error::Limit(format!("the image is {width} x {height}; it must have from 1 pixel to 268 megapixels")))
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The pixels.
    pub fn pixels(&self) -> &Pixels {
        &self.pixels
    }

    /// The pixels as sRGB bytes. Light brighter than 1 is clipped.
    pub fn to_srgb(&self) -> std::borrow::Cow<'_, [[u8; 4]]> {
        match &self.pixels {
            Pixels::Srgb(pixels) => pixels.into(),
            Pixels::Linear(pixels) => pixels.iter().map(|pixel| Texel::store(pixel.load())).collect(),
        }
    }

    /// Linear, premultiplied colour at a pixel.
    fn load(&self, x: u32, y: u32) -> Vec4 {
        let index = y as usize * self.size[0] as usize + x as usize;
        match &self.pixels {
            Pixels::Srgb(pixels) => pixels[index].load(),
            Pixels::Linear(pixels) => pixels[index].load(),
        }
    }

    /// A mipmapped picture texture: `Rgba8UnormSrgb`, or `Rgba16Float` for linear pixels.
    /// An image past the device's size limit is scaled to fit.
    pub fn upload(&self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<wgpu::TextureView> {
        match &self.pixels {
            Pixels::Srgb(pixels) => mipmap::upload(device, queue, &[Plane::new(self.size, pixels)]),
            Pixels::Linear(pixels) => mipmap::upload(device, queue, &[Plane::new(self.size, pixels)]),
        }
    }

    /// Replaces the contents of a texture that [`upload`](Self::upload) made from a like image, as for a video.
    pub fn upload_into(&self, queue: &wgpu::Queue, view: &wgpu::TextureView) -> Result<()> {
        match &self.pixels {
            Pixels::Srgb(pixels) => mipmap::fill(queue, view.texture(), &[Plane::new(self.size, pixels)]),
            Pixels::Linear(pixels) => mipmap::fill(queue, view.texture(), &[Plane::new(self.size, pixels)]),
        }
    }
}
