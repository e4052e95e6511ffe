//! A canvas of linear, premultiplied colour.

use std::path::Path;

use glam::{Vec2, Vec3, Vec4};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, Rgb, Rgb32FImage, Rgba, RgbaImage};
use minamo_core::{Color, linear_to_srgb};
use rayon::prelude::*;

pub struct Canvas {
    pub width: u32,
    pub pixels: Vec<Vec4>,
}

impl Canvas {
    /// Asks `color` for the centre of each pixel.
    pub fn from_fn(width: u32, height: u32, color: impl Fn(Vec2) -> Vec4 + Sync) -> Self {
        let pixel = |index: u32| color(Vec2::new((index % width) as f32, (index / width) as f32) + 0.5);
        Self { width, pixels: (0..width * height).into_par_iter().map(pixel).collect() }
    }

    fn height(&self) -> u32 {
        self.pixels.len() as u32 / self.width
    }

    fn at(&self, x: u32, y: u32) -> Vec4 {
        self.pixels[(y * self.width + x) as usize]
    }

    pub fn halved(&self) -> Self {
        Self::from_fn(self.width / 2, self.height() / 2, |at| {
            (0..4).map(|i| self.at(at.x as u32 * 2 + i % 2, at.y as u32 * 2 + i / 2)).sum::<Vec4>() / 4.0
        })
    }

    pub fn to_srgb(&self) -> RgbaImage {
        RgbaImage::from_fn(self.width, self.height(), |x, y| {
            let pixel = self.at(x, y);
            let color = (pixel.truncate() / pixel.w.max(1e-6)).map(linear_to_srgb);
            Rgba((color.extend(pixel.w) * 255.0).round().to_array().map(|channel| channel as u8))
        })
    }

    pub fn to_linear(&self) -> Rgb32FImage {
        Rgb32FImage::from_fn(self.width, self.height(), |x, y| Rgb(self.at(x, y).truncate().into()))
    }

    pub fn save_jpeg(&self, path: &Path) -> image::ImageResult<()> {
        let file = std::io::BufWriter::new(std::fs::File::create(path)?);
        DynamicImage::from(self.to_srgb()).to_rgb8().write_with_encoder(JpegEncoder::new_with_quality(file, 90))
    }
}

pub fn rgb(hex: u32) -> Vec3 {
    Color::hex(hex).linear().truncate()
}

pub fn ease(start: f32, end: f32, x: f32) -> f32 {
    let t = ((x - start) / (end - start)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}
