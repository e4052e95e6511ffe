//! A picture's numbers with all their digits, for heights.

use std::path::Path;

use image::{DynamicImage, ImageFormat};
use minamo_core::Result;

use super::{Content, exr, format_of, samples_of, tiff};

/// What a file holds, as it holds it.
#[derive(Debug, Clone)]
pub struct Numbers {
    /// Pixels across and down.
    pub size: [u32; 2],
    /// One for grey, or else three, each in rows. They are NaN where the file is transparent or says that it has no data.
    pub channels: Vec<Vec<f32>>,
    /// Whether they were unsigned whole numbers, and now run from 0 to 1.
    pub are_shares: bool,
}

impl Numbers {
    /// Decodes the file with these bytes and this name.
    pub fn decode(bytes: &[u8], name: Option<&Path>) -> Result<Self> {
        match format_of(bytes, name) {
            Some(ImageFormat::OpenExr) => exr::numbers(bytes),
            Some(ImageFormat::Tiff) => tiff::numbers(bytes),
            format => samples_of(bytes, format, Content::Numbers).map(|(samples, _)| Self::from_samples(samples)),
        }
    }

    pub(super) fn from_samples(samples: DynamicImage) -> Self {
        let are_shares = !matches!(samples, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_));
        let (size, is_grey) = ([samples.width(), samples.height()], !samples.color().has_color());
        Self::from_pixels(size, bytemuck::cast_slice(&samples.into_rgba32f()), is_grey, are_shares)
    }

    pub(super) fn from_pixels(size: [u32; 2], pixels: &[[f32; 4]], is_grey: bool, are_shares: bool) -> Self {
        let channel = |channel: usize| {
            pixels.iter().map(|pixel| if pixel[3] == 0.0 { f32::NAN } else { pixel[channel] }).collect()
        };
        Self { size, channels: (0..if is_grey { 1 } else { 3 }).map(channel).collect(), are_shares }
    }
}
