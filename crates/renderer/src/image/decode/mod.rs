//! From the bytes of a picture file to an [`Image`].

mod cmyk;
mod color_space;
mod exr;
mod numbers;
mod tiff;

use std::fmt::Display;
use std::io::Cursor;
use std::path::Path;

pub use color_space::ColorSpace;
use glam::Vec4;
use image::codecs::hdr::HdrDecoder;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use minamo_core::{Error, Result};
pub use numbers::Numbers;

use super::Image;

/// The largest file that is read into memory.
const MAX_FILE_BYTES: u64 = 1 << 31;

/// Straight colour shows nothing at alpha 0, so light that covers nothing gets this much. In eight bits it is still 0.
pub const GLOW_ALPHA: f32 = 1.0 / 1024.0;

/// What a picture's numbers are taken for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// Colour, which is converted from the file's colour space.
    Color,
    /// Data, such as normals, which is left as it is.
    Numbers,
}

impl Image {
    /// Opens a PNG, JPEG, WebP, GIF, TIFF, BMP, TGA, HDR or EXR file as a viewer shows it: upright, and converted from
    /// its colour space. The contents tell the format, but for TGA, which only its name can.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        open(path.as_ref(), Content::Color)
    }

    /// Opens a file of numbers, such as a normal map. Its colour space is ignored.
    pub fn open_data(path: impl AsRef<Path>) -> Result<Self> {
        open(path.as_ref(), Content::Numbers)
    }

    /// As [`open_data`](Self::open_data), from the bytes of a file.
    pub fn decode_data(bytes: &[u8]) -> Result<Self> {
        decode(bytes, None, Content::Numbers)
    }

    /// As [`open`](Self::open), from the bytes of a file.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        decode(bytes, None, Content::Color)
    }
}

fn open(path: &Path, content: Content) -> Result<Image> {
    read(path)
        .and_then(|bytes| decode(&bytes, Some(path), content))
        .map_err(|error| Error::File(format!("cannot read {}: {error}", path.display())))
}

/// The bytes of a picture file.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    if std::fs::metadata(path).is_ok_and(|file| file.len() > MAX_FILE_BYTES) {
        return Err(Error::Limit("it is past the limit of 2 GiB".into()));
    }
    std::fs::read(path).map_err(|error| Error::File(error.to_string()))
}

/// The format of a file that [`decode`] can read.
pub fn format_of(bytes: &[u8], name: Option<&Path>) -> Option<ImageFormat> {
    match image::guess_format(bytes) {
        Ok(format) if format.reading_enabled() || format == ImageFormat::OpenExr => Some(format),
        // BigTIFF.
        _ if bytes.starts_with(b"II+\0") || bytes.starts_with(b"MM\0+") => Some(ImageFormat::Tiff),
        // The name of any program may follow these two.
        _ if bytes.starts_with(b"#?") => Some(ImageFormat::Hdr),
        _ => ImageFormat::from_path(name?).ok().filter(|format| *format == ImageFormat::Tga),
    }
}

/// Decodes the file with these bytes and this name.
pub fn decode(bytes: &[u8], name: Option<&Path>, content: Content) -> Result<Image> {
    match format_of(bytes, name) {
        Some(ImageFormat::OpenExr) => exr::decode(bytes, content),
        format => samples_of(bytes, format, content).and_then(|(samples, space)| space.convert(samples)),
    }
}

/// Upright, with the colour space that they are in.
fn samples_of(bytes: &[u8], format: Option<ImageFormat>, content: Content) -> Result<(DynamicImage, ColorSpace)> {
    let format = format.ok_or_else(|| {
        let unknown = "it is no PNG, JPEG, WebP, GIF, TIFF, BMP, TGA, HDR or EXR picture";
        Error::File(if bytes.is_empty() { "the file is empty" } else { unknown }.into())
    })?;
    let mut decoder: Box<dyn ImageDecoder> = match format {
        ImageFormat::Hdr => Box::new(HdrDecoder::new_nonstrict(bytes).map_err(refused)?),
        ImageFormat::Tiff => return tiff::samples(bytes, content),
        ImageFormat::Jpeg if is_cut_short(bytes) => return Err(damaged("its last scan has no end")),
        _ => {
            let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
            reader.no_limits();
            Box::new(reader.into_decoder().map_err(refused)?)
        }
    };
    let (width, height) = decoder.dimensions();
    Image::check_size(width, height)?;
    let space = ColorSpace::of(bytes, &mut decoder).if_color(content);
    let orientation = decoder.orientation().map_err(refused)?;
    let mut samples = match cmyk::decode(bytes, format, [width, height], &space)? {
        Some(rgb) => rgb,
        None => DynamicImage::from_decoder(decoder).map_err(refused)?,
    };
    samples.apply_orientation(orientation);
    Ok((samples, space))
}

/// From premultiplied light, which may be far brighter than its alpha, as a flame is.
fn straighten(light: Vec4, content: Content) -> [f32; 4] {
    // The straight colour must fit a half float.
    const BRIGHTEST: f32 = 65_000.0;
    let (color, peak) = (light.truncate(), light.truncate().max_element());
    let least = if content == Content::Color && peak > 0.0 { (peak / BRIGHTEST).clamp(GLOW_ALPHA, 1.0) } else { 0.0 };
    let alpha = light.w.max(least);
    (if alpha > 0.0 { color / alpha } else { color }).extend(alpha).into()
}

/// Why a decoder gave up.
pub fn refused(error: ImageError) -> Error {
    match error {
        ImageError::Unsupported(error) => unsupported(error),
        error => damaged(error),
    }
}

/// The error for a file that breaks its format's rules.
pub fn damaged(cause: impl Display) -> Error {
    Error::File(format!("the picture is damaged or cut short ({})", one_line(cause)))
}

/// The error for a sound file of a kind that the decoder lacks.
pub fn unsupported(cause: impl Display) -> Error {
    Error::File(format!("this kind of picture is not supported; save it as PNG or RGB EXR ({})", one_line(cause)))
}

fn one_line(text: impl Display) -> String {
    text.to_string().trim().replace('\n', " ")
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
