//! One file for each frame.

use std::io::Cursor;

use anyhow::Result;
use half::slice::HalfFloatSliceExt;
use image::codecs::jpeg::JpegEncoder;
use image::codecs::openexr::OpenExrEncoder;
use image::{ExtendedColorType, ImageEncoder};
use minamo_renderer::decode::GLOW_ALPHA;

use super::names::{Format, Staged};
use super::{Encoder, Write};

pub struct Stills {
    pub files: Staged,
    pub format: Format,
    pub size: [u32; 2],
}

impl Encoder for Stills {
    fn encode(&self, frame: u64, pixels: Vec<u8>) -> Result<Write<'_>> {
        let bytes = match self.format {
            Format::Jpeg => {
                let mut bytes = vec![];
                JpegEncoder::new_with_quality(&mut bytes, 93).write_image(
                    &without_alpha(&pixels),
                    self.size[0],
                    self.size[1],
                    ExtendedColorType::Rgb8,
                )?;
                bytes
            }
            Format::Exr => {
                let mut light = bytemuck::pod_collect_to_vec::<u8, half::f16>(&pixels).to_f32_vec();
                // So little alpha was only there to carry light that covers nothing.
                light
                    .iter_mut()
                    .skip(3)
                    .step_by(4)
                    .filter(|alpha| **alpha < 1.5 * GLOW_ALPHA)
                    .for_each(|alpha| *alpha = 0.0);
                exr(&light, self.size, ExtendedColorType::Rgba32F)?
            }
            _ => png(&pixels, self.size, true)?,
        };
        std::fs::write(self.files.of(frame), bytes)?;
        Ok(Box::new(|| Ok(())))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(())
    }
}

pub fn without_alpha(pixels: &[u8]) -> Vec<u8> {
    pixels.as_chunks::<4>().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<_>>().into_flattened()
}

/// An RGBA PNG encoder that favours speed, since rippled pictures compress little either way.
pub fn png_encoder<W: std::io::Write>(to: W, [width, height]: [u32; 2], is_color: bool) -> png::Encoder<'static, W> {
    let mut encoder = png::Encoder::new(to, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    if is_color {
        encoder.set_source_srgb(png::SrgbRenderingIntent::Perceptual);
    }
    encoder
}

pub fn png(pixels: &[u8], size: [u32; 2], is_color: bool) -> Result<Vec<u8>> {
    let mut bytes = vec![];
    let mut writer = png_encoder(&mut bytes, size, is_color).write_header()?;
    writer.write_image_data(pixels)?;
    writer.finish()?;
    Ok(bytes)
}

pub fn exr(channels: &[f32], [width, height]: [u32; 2], layout: ExtendedColorType) -> Result<Vec<u8>> {
    let mut bytes = Cursor::new(vec![]);
    OpenExrEncoder::new(&mut bytes).write_image(bytemuck::cast_slice(channels), width, height, layout)?;
    Ok(bytes.into_inner())
}
