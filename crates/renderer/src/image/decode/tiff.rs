//! TIFF. The `image` crate reads its RGB and inks, but no palette, no grey with alpha, and no premultiplied colour.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageFormat, LumaA, Rgba, RgbaImage};
use minamo_core::{Error, Result};
use tiff::ColorType;
use tiff::decoder::{DecodingResult, Limits};
use tiff::tags::{ByteOrder, ExtraSamples, PhotometricInterpretation as Photometric, Tag, Type};

use super::{ColorSpace, Content, Numbers, cmyk, damaged, straighten, unsupported};
use crate::Image;

type Decoder<'a> = tiff::decoder::Decoder<Cursor<&'a [u8]>>;
type Levels = ImageBuffer<LumaA<u16>, Vec<u16>>;

pub fn samples(file: &[u8], content: Content) -> Result<(DynamicImage, ColorSpace)> {
    let mut tiff = open(file)?;
    let (width, height) = tiff.dimensions().map_err(refused)?;
    Image::check_size(width, height)?;
    let profile = tiff.get_tag_u8_vec(Tag::IccProfile).map(|profile| ColorSpace::from_icc(&profile));
    let space = profile.unwrap_or(ColorSpace::Srgb).if_color(content);
    let mut first_of = |tag| tiff.find_tag_unsigned_vec::<u16>(tag).ok().flatten()?.first().copied();
    let [photometric, extra, orientation] =
        [Tag::PhotometricInterpretation, Tag::ExtraSamples, Tag::Orientation].map(&mut first_of);
    let extra = extra.and_then(ExtraSamples::from_u16);
    let has_alpha = matches!(extra, Some(ExtraSamples::AssociatedAlpha | ExtraSamples::UnassociatedAlpha));

    let mut samples = match photometric.and_then(Photometric::from_u16) {
        Some(Photometric::RGBPalette) => from_palette(file, &mut tiff, has_alpha)?,
        Some(Photometric::BlackIsZero | Photometric::WhiteIsZero) => from_grey(&mut tiff, has_alpha)?,
        _ => match cmyk::decode(file, ImageFormat::Tiff, [width, height], &space)? {
            Some(rgb) => rgb,
            None => from_color(file, tiff.colortype().map_err(refused)?)?,
        },
    };
    if extra == Some(ExtraSamples::AssociatedAlpha) {
        samples = straightened(samples, content);
    }
    let orientation = orientation.and_then(|code| Orientation::from_exif(code.try_into().ok()?));
    samples.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    Ok((samples, space))
}

/// Surveys come as one band of floats or of signed numbers, with a tag for the number that means "no data".
pub fn numbers(file: &[u8]) -> Result<Numbers> {
    let mut tiff = open(file)?;
    let (width, height) = tiff.dimensions().map_err(refused)?;
    Image::check_size(width, height)?;
    let no_data: Option<f32> =
        tiff.get_tag_ascii_string(Tag::GdalNodata).ok().and_then(|text| text.trim().parse().ok());
    let stored = match tiff.colortype() {
        Ok(ColorType::Gray(16..)) => Some(tiff.read_image().map_err(refused)?),
        _ => None,
    };
    let (values, whole): (Vec<f32>, _) = match stored {
        Some(DecodingResult::F16(values)) => (values.into_iter().map(f32::from).collect(), None),
        Some(DecodingResult::F32(values)) => (values, None),
        Some(DecodingResult::F64(values)) => (values.into_iter().map(|value| value as f32).collect(), None),
        Some(DecodingResult::I16(values)) => (values.into_iter().map(f32::from).collect(), None),
        Some(DecodingResult::I32(values)) => (values.into_iter().map(|value| value as f32).collect(), None),
        Some(DecodingResult::U16(values)) => (values.into_iter().map(f32::from).collect(), Some(f32::from(u16::MAX))),
        Some(DecodingResult::U32(values)) => {
            (values.into_iter().map(|value| value as f32).collect(), Some(u32::MAX as f32))
        }
        _ => return samples(file, Content::Numbers).map(|(samples, _)| Numbers::from_samples(samples)),
    };
    let known = |value: f32| if Some(value) == no_data { f32::NAN } else { value / whole.unwrap_or(1.0) };
    Ok(Numbers {
        size: [width, height],
        channels: vec![values.into_iter().map(known).collect()],
        are_shares: whole.is_some(),
    })
}

fn open(file: &[u8]) -> Result<Decoder<'_>> {
    Ok(Decoder::new(Cursor::new(file)).map_err(refused)?.with_limits(Limits::unlimited()))
}

fn refused(error: tiff::TiffError) -> Error {
    match error {
        tiff::TiffError::UnsupportedError(form) => unsupported(format!("TIFF: {form}")),
        error => damaged(error),
    }
}

fn from_color(file: &[u8], form: ColorType) -> Result<DynamicImage> {
    let read = || {
        let mut decoder = image::codecs::tiff::TiffDecoder::new(Cursor::new(file))?;
        decoder.set_limits(image::Limits::no_limits())?;
        DynamicImage::from_decoder(decoder)
    };
    read().map_err(|error| match error {
        image::ImageError::Unsupported(error) => unsupported(format!("a TIFF of {form:?}: {error}")),
        error => damaged(error),
    })
}

fn from_grey(tiff: &mut Decoder<'_>, has_alpha: bool) -> Result<DynamicImage> {
    let (mut deep, bits) = read_levels(tiff, has_alpha)?;
    let step = u16::MAX / highest(bits);
    deep.iter_mut().for_each(|level| *level *= step);
    let deep = DynamicImage::from(deep);
    Ok(if bits > 8 { deep } else { deep.into_luma_alpha8().into() })
}

fn from_palette(file: &[u8], tiff: &mut Decoder<'_>, has_alpha: bool) -> Result<DynamicImage> {
    let map = tiff.get_tag_u16_vec(Tag::ColorMap).map_err(refused)?;
    let as_grey = labelled_grey(file, tiff).ok_or_else(|| damaged("its palette has no proper label"))?;
    let (indices, bits) = read_levels(&mut open(&as_grey)?, has_alpha)?;
    if map.len() != 3 << bits {
        return Err(damaged("its palette has the wrong length"));
    }
    Ok(RgbaImage::from_fn(indices.width(), indices.height(), |x, y| {
        let LumaA([index, alpha]) = indices[(x, y)];
        let [r, g, b] = [0, 1, 2].map(|channel| map[(channel << bits) + usize::from(index)]);
        Rgba([r, g, b, alpha * (u16::MAX / highest(bits))].map(|sample| (sample >> 8) as u8))
    })
    .into())
}

/// The `tiff` crate will not unpack a palette's indices, but it does so for a copy of the file that calls them grey.
fn labelled_grey(file: &[u8], tiff: &mut Decoder<'_>) -> Option<Vec<u8>> {
    let is_little = tiff.byte_order() == ByteOrder::LittleEndian;
    let short = |value: u16| if is_little { value.to_le_bytes() } else { value.to_be_bytes() };
    // After the number of entries, each has a tag, a type, a count and a value. BigTIFF's are longer.
    let (skipped, length, value_at) = if file.get(2..4)? == short(43) { (8, 20, 12) } else { (2, 12, 8) };
    let start = [short(Tag::PhotometricInterpretation.to_u16()), short(Type::SHORT.to_u16())].concat();
    let mut copy = file.to_vec();
    let entries = copy.get_mut(usize::try_from(tiff.ifd_pointer()?.0).ok()? + skipped..)?;
    let entry = entries.chunks_exact_mut(length).find(|entry| entry.starts_with(&start))?;
    entry[value_at..][..2].copy_from_slice(&short(Photometric::BlackIsZero.to_u16()));
    Some(copy)
}

fn highest(bits: u8) -> u16 {
    u16::MAX >> (16 - bits)
}

/// A grey file's levels and alpha as it stores them, and how many bits each has.
fn read_levels(tiff: &mut Decoder<'_>, has_alpha: bool) -> Result<(Levels, u8)> {
    let ((width, height), form) = (tiff.dimensions().map_err(refused)?, tiff.colortype().map_err(refused)?);
    let is_whole = tiff.image_buffer_layout().map_err(refused)?.sample_format == tiff::tags::SampleFormat::Uint;
    let (bits, bands) = (form.bit_depth(), usize::from(form.num_samples()));
    if !is_whole || ![1, 2, 4, 8, 16].contains(&bits) || bands > 4 {
        return Err(unsupported(format!("a TIFF of {form:?}{}", if is_whole { "" } else { ", signed or in floats" })));
    }
    let mut stored = DecodingResult::U8(vec![]);
    let layout = tiff.read_image_to_buffer(&mut stored).map_err(refused)?;
    let stored = stored.as_buffer(0);
    let [row, plane] = [layout.row_stride, layout.plane_stride].map(|stride| stride.map_or(0, usize::from));
    let sample = |x: u32, y: u32, band: usize| {
        let (start, index) =
            if layout.planes > 1 { (band * plane, x as usize) } else { (0, x as usize * bands + band) };
        let bit = index * usize::from(bits);
        let bytes = &stored.as_bytes()[start + y as usize * row + bit / 8..];
        match bits {
            16 => u16::from_ne_bytes([bytes[0], bytes[1]]),
            _ => u16::from(bytes[0] << (bit % 8) >> (8 - bits)),
        }
    };
    let alpha = |x, y| if has_alpha && bands > 1 { sample(x, y, 1) } else { highest(bits) };
    Ok((ImageBuffer::from_fn(width, height, |x, y| LumaA([sample(x, y, 0), alpha(x, y)])), bits))
}

/// Whole numbers were multiplied by alpha as they are stored, and not as linear light.
fn straightened(samples: DynamicImage, content: Content) -> DynamicImage {
    if let DynamicImage::ImageRgba32F(mut light) = samples {
        light.pixels_mut().for_each(|Rgba(pixel)| *pixel = straighten((*pixel).into(), content));
        return light.into();
    }
    let is_deep = samples.color().bytes_per_pixel() > samples.color().channel_count();
    let mut deep = samples.into_rgba16();
    for Rgba([color @ .., alpha]) in deep.pixels_mut() {
        *color = color.map(|sample| (f32::from(sample) * 65535.0 / f32::from((*alpha).max(1))).round() as u16);
    }
    if is_deep { deep.into() } else { DynamicImage::from(deep).into_rgba8().into() }
}
