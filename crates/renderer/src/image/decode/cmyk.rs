//! Pictures for print. The `image` crate mixes their inks by a rule of thumb, before a profile could be applied.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, RgbImage};
use minamo_core::Result;
use moxcms::{ColorProfile, DataColorSpace, Layout};
use tiff::decoder::DecodingResult;
use zune_jpeg::zune_core::{self, bytestream::ZCursor, options::DecoderOptions};

use super::{ColorSpace, damaged};
use crate::parallel;

/// The file as sRGB, if it has four inks and a profile for them.
pub fn decode(file: &[u8], format: ImageFormat, size: [u32; 2], space: &ColorSpace) -> Result<Option<DynamicImage>> {
    const RUN: usize = 4096;
    let profile = match space {
        ColorSpace::Profile(profile) if profile.color_space == DataColorSpace::Cmyk => profile,
        _ => return Ok(None),
    };
    // Four inks lie as RGBA does.
    let transform =
        profile.create_transform_8bit(Layout::Rgba, &ColorProfile::new_srgb(), Layout::Rgb, Default::default());
    let inks = match format {
        ImageFormat::Jpeg => jpeg_inks(file)?,
        ImageFormat::Tiff => tiff_inks(file).map_err(damaged)?,
        _ => vec![],
    };
    let mut rgb = RgbImage::new(size[0], size[1]);
    let Some(transform) = transform.ok().filter(|_| inks.len() * 3 == rgb.len() * 4) else { return Ok(None) };
    parallel::for_each_chunk(&mut rgb, 3 * RUN, |index, rgb| {
        let _ = transform.transform(&inks[index * 4 * RUN..][..rgb.len() / 3 * 4], rgb);
    });
    Ok(Some(rgb.into()))
}

fn jpeg_inks(file: &[u8]) -> Result<Vec<u8>> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = zune_jpeg::JpegDecoder::new_with_options(ZCursor::new(file), options);
    decoder.decode_headers().map_err(damaged)?;
    if decoder.input_colorspace().is_none_or(|space| space.num_components() != 4) {
        return Ok(vec![]);
    }
    decoder.set_options(options.jpeg_set_out_colorspace(zune_core::colorspace::ColorSpace::CMYK));
    // A JPEG holds 255 for no ink.
    Ok(decoder.decode().map_err(damaged)?.into_iter().map(|ink| !ink).collect())
}

fn tiff_inks(file: &[u8]) -> tiff::TiffResult<Vec<u8>> {
    let mut decoder = tiff::decoder::Decoder::new(Cursor::new(file))?.with_limits(tiff::decoder::Limits::unlimited());
    Ok(match (decoder.colortype()?, decoder.read_image()?) {
        (tiff::ColorType::CMYK(_), DecodingResult::U8(inks)) => inks,
        (tiff::ColorType::CMYK(_), DecodingResult::U16(inks)) => inks.iter().map(|ink| (ink >> 8) as u8).collect(),
        _ => vec![],
    })
}
