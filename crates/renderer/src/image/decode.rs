use std::io::Cursor;
use std::path::Path;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use minamo_core::{Error, Result};
use moxcms::{ColorProfile, DataColorSpace, Layout};

use super::{Image, Pixels};
use crate::parallel;

/// The largest file that is read into memory.
const MAX_FILE_BYTES: u64 = 1 << 31;

impl Image {
    /// Opens a PNG, JPEG, WebP, GIF, HDR or EXR file as a viewer shows it: upright, and converted from its colour
    /// profile. The contents tell the format, not the name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        open_with(path.as_ref(), Self::decode)
    }

    /// Opens a file of numbers, such as a normal map. Its colour profile is ignored.
    pub fn open_data(path: impl AsRef<Path>) -> Result<Self> {
        open_with(path.as_ref(), Self::decode_data)
    }

    /// As [`open_data`](Self::open_data), from the bytes of a file.
    pub fn decode_data(bytes: &[u8]) -> Result<Self> {
        decode(bytes, false)
    }

    /// As [`open`](Self::open), from the bytes of a file.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        decode(bytes, true)
    }
}

fn open_with(path: &Path, decode: impl Fn(&[u8]) -> Result<Image>) -> Result<Image> {
    let named = |problem: &dyn std::fmt::Display| Error::File(format!("cannot read {}: {problem}", path.display()));
    if std::fs::metadata(path).is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
        return Err(named(&"it is past the limit of 2 GiB"));
    }
    decode(&std::fs::read(path).map_err(|error| named(&error))?).map_err(|error| named(&error))
}

fn decode(bytes: &[u8], convert_color: bool) -> Result<Image> {
    let damaged = |error: image::ImageError| {
        Error::File(format!("the picture is damaged or cut short ({})", error.to_string().trim().replace('\n', " ")))
    };
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled).ok_or_else(|| {
        Error::File(
            if bytes.is_empty() { "the file is empty" } else { "it is no PNG, JPEG, WebP, GIF, HDR or EXR picture" }
                .into(),
        )
    })?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    Image::check_size(width, height)?;
    if format == ImageFormat::Jpeg && is_cut_short(bytes) {
        return Err(Error::File("the picture is damaged or cut short (its last scan has no end)".into()));
    }
    let profile = decoder.icc_profile().ok().flatten().filter(|_| convert_color);
    let orientation = decoder.orientation().map_err(damaged)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(damaged)?;
    image.apply_orientation(orientation);

    let (width, height) = (image.width(), image.height());
    let pixels = match image {
        DynamicImage::ImageRgb32F(rgb) => Pixels::Linear(with_alpha(&rgb, 1.0)),
        // EXR colour is premultiplied.
        DynamicImage::ImageRgba32F(rgba) => {
            let straight = |[r, g, b, a]: [f32; 4]| if a > 0.0 { [r / a, g / a, b / a, a] } else { [r, g, b, a] };
            Pixels::Linear(rgba.pixels().map(|pixel| straight(pixel.0)).collect())
        }
        image => {
            let mut pixels = match image {
                DynamicImage::ImageRgb8(rgb) => with_alpha(&rgb, u8::MAX),
                image => bytemuck::allocation::try_cast_vec(image.into_rgba8().into_raw())
                    .unwrap_or_else(|(_, bytes)| bytes.as_chunks().0.into()),
            };
            if let Some(profile) = profile {
                convert_to_srgb(&profile, &mut pixels);
            }
            Pixels::Srgb(pixels)
        }
    };
    Image::new(width, height, pixels)
}

/// On every core: for a photograph, one thread takes nearly as long over this as over decoding.
fn with_alpha<T: bytemuck::Pod + Send + Sync>(rgb: &[T], alpha: T) -> Vec<[T; 4]> {
    const RUN: usize = 1 << 16;
    let rgb = rgb.as_chunks::<3>().0;
    let mut pixels = bytemuck::zeroed_vec(rgb.len());
    parallel::for_each_chunk(&mut pixels, RUN, |index, pixels| {
        pixels.iter_mut().zip(&rgb[index * RUN..]).for_each(|(pixel, &[r, g, b])| *pixel = [r, g, b, alpha]);
    });
    pixels
}

/// The JPEG decoder fills a missing end with grey and reports nothing.
fn is_cut_short(jpeg: &[u8]) -> bool {
    // Segments are stepped over, as they may hold a thumbnail, and a phone may append anything after the end.
    let mut at = 2;
    while let Some(&[0xff, marker, high, low]) = jpeg.get(at..at + 4) {
        match marker {
            0xda => return !jpeg[at..].windows(2).any(|pair| pair == [0xff, 0xd9]),
            0xff => at += 1,
            _ => at += 2 + usize::from(u16::from_be_bytes([high, low])),
        }
    }
    false
}

/// As in viewers, a profile that cannot be used leaves the colours as they are.
fn convert_to_srgb(profile: &[u8], pixels: &mut [[u8; 4]]) {
    let Ok(profile) = ColorProfile::new_from_slice(profile) else { return };
    let layout = match profile.color_space {
        DataColorSpace::Rgb => Layout::Rgba,
        DataColorSpace::Gray => Layout::GrayAlpha,
        _ => return,
    };
    let Ok(transform) =
        profile.create_transform_8bit(layout, &ColorProfile::new_srgb(), Layout::Rgba, Default::default())
    else {
        return;
    };
    parallel::for_each_chunk(pixels, 4096, |_, pixels| {
        let source: Vec<u8> = match layout {
            Layout::GrayAlpha => pixels.iter().flat_map(|pixel| [pixel[0], pixel[3]]).collect(),
            _ => pixels.as_flattened().into(),
        };
        let _ = transform.transform(&source, pixels.as_flattened_mut());
    });
}
