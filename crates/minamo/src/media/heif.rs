//! HEIC and AVIF, which phones save. They share a container, with its tiles, alpha and rotation.

use std::io::{Seek, Write};

use anyhow::{Context, Result, anyhow, ensure};
use gamut_avif::{Av1Config, Av1StillDecoder, AvifContainer, ChromaFormat, DecodedFrame};
use gamut_isobmff::{ColourInformation, PropertyKind};
use image::{DynamicImage, Rgba};
use minamo_renderer::Image;
use minamo_renderer::decode::{ColorSpace, Content, damaged, unsupported};

use super::{Kind, ffmpeg};

/// The kind of a file that starts with `head`, going by the brands that it lists.
pub(super) fn kind_of(head: &[u8]) -> Option<Kind> {
    let (length, _) = head.split_first_chunk().filter(|(_, rest)| rest.starts_with(b"ftyp"))?;
    let brands = head.get(8..u32::from_be_bytes(*length) as usize)?.as_chunks::<4>().0;
    let kinds = [(b"avis", Kind::Video), (b"avif", Kind::Avif), (b"heic", Kind::Heic), (b"heix", Kind::Heic)];
    kinds.into_iter().find(|(brand, _)| brands.contains(brand)).map(|(_, kind)| kind)
}

pub fn decode_heic(bytes: &[u8], content: Content) -> Result<Image> {
    let decoded = heic_decoder::decode(bytes).map_err(|error| match error {
        heic_decoder::HeifError::Unsupported(_) => unsupported(error),
        error => damaged(error),
    })?;
    // libheif writes no label for BT.601 at full range, which is also what MIAF says to assume.
    const UNSPECIFIED: u16 = 2;
    let unlabelled =
        heic_decoder::ColorInfo { matrix_coefficients: UNSPECIFIED, full_range: true, ..Default::default() };
    let mut codes = decoded.color_info.unwrap_or(unlabelled);
    if codes.matrix_coefficients == UNSPECIFIED {
        codes.matrix_coefficients = 6;
    }
    let options = heic_decoder::RgbOptions { color: Some(codes), ..Default::default() };
    let rgba = decoded.to_rgba16_with_options(&options).map_err(unsupported)?;
    let samples = Samples {
        size: [rgba.width as u32, rgba.height as u32],
        rgba: rgba.data,
        is_deep: decoded.bit_depth_luma > 8,
        premultiplied: rgba.premultiplied,
    };
    let codes = [codes.color_primaries, codes.transfer_characteristics];
    samples.convert(color_space(decoded.metadata.icc_profile.as_deref(), codes).if_color(content))
}

pub fn decode_avif(bytes: &[u8], content: Content) -> Result<Image> {
    let refused = |error: gamut_core::Error| match error.kind() {
        gamut_core::ErrorKind::Io => anyhow!("{}", error.to_string().trim_start_matches("i/o error: ")),
        gamut_core::ErrorKind::Unsupported => unsupported(error).into(),
        _ => damaged(error).into(),
    };
    let container = AvifContainer::parse(bytes).map_err(refused)?;
    let profile = container.image().primary_item().icc_profile();

    // The library will not convert to RGB while it sees a profile, so it gets a copy of the file with none.
    let mut boxes = container.image().as_isobmff().clone();
    for item in &mut boxes.items {
        item.properties.retain(|property| match &property.kind {
            PropertyKind::Colour(colour) => matches!(colour, ColourInformation::Nclx(_)),
            _ => true,
        });
    }
    let plain = gamut_isobmff::write(&boxes).map_err(refused)?;
    let plain = AvifContainer::parse(&plain).map_err(refused)?;
    let (image, mut decoder) = (plain.image(), Av1ByFfmpeg::default());
    let rgba = image.decode_primary_rgba16(&mut decoder).map_err(refused)?;

    let first_tile = decoder.first_tile.context("the picture has no tiles")?;
    let codes = match image.primary_item().colour() {
        Some(ColourInformation::Nclx(codes)) => [codes.colour_primaries, codes.transfer_characteristics],
        _ => [first_tile.color_primaries, first_tile.transfer_characteristics].map(u16::from),
    };
    let samples = Samples {
        size: [rgba.width(), rgba.height()],
        rgba: rgba.into_samples(),
        is_deep: first_tile.bit_depth > 8,
        premultiplied: image.is_premultiplied(image.primary_item().id()),
    };
    samples.convert(color_space(profile, codes).if_color(content))
}

fn color_space(profile: Option<&[u8]>, [primaries, transfer]: [u16; 2]) -> ColorSpace {
    let coded = ColorSpace::from_codes(primaries as u8, transfer as u8);
    profile.filter(|_| !coded.is_hdr()).map_or(coded, ColorSpace::from_icc)
}

struct Samples {
    size: [u32; 2],
    rgba: Vec<u16>,
    is_deep: bool,
    premultiplied: bool,
}

impl Samples {
    fn convert(self, space: ColorSpace) -> Result<Image> {
        let mut deep = image::ImageBuffer::<Rgba<u16>, _>::from_raw(self.size[0], self.size[1], self.rgba)
            .context("the picture is cut short")?;
        for Rgba([color @ .., alpha]) in deep.pixels_mut().filter(|_| self.premultiplied) {
            *color = color.map(|sample| (f32::from(sample) * 65535.0 / f32::from((*alpha).max(1))) as u16);
        }
        let deep = DynamicImage::from(deep);
        Ok(space.convert(if self.is_deep { deep } else { deep.into_rgba8().into() })?)
    }
}

/// Hands each tile to ffmpeg, whose own reading of AVIF differs from one version to the next.
#[derive(Default)]
struct Av1ByFfmpeg {
    first_tile: Option<gamut_avif::ColorConfig>,
}

impl Av1StillDecoder for Av1ByFfmpeg {
    fn decode_still(&mut self, config: &Av1Config, payload: &[u8]) -> gamut_core::Result<DecodedFrame> {
        let mut stream = vec![];
        config.full_stream(payload, &mut stream)?;
        let header = config.sequence_header(payload)?;
        self.first_tile.get_or_insert(header.color);
        decode_tile(config, [header.max_frame_width, header.max_frame_height], &stream)
            .map_err(|error| std::io::Error::other(format!("{error:#}")).into())
    }
}

fn decode_tile(config: &Av1Config, [width, height]: [u32; 2], stream: &[u8]) -> Result<DecodedFrame> {
    let mut input = tempfile::tempfile()?;
    input.write_all(stream).and_then(|()| input.rewind())?;
    // The planes come as they were decoded, be they Y, U and V or a lossless picture's G, B and R.
    let mut command = ffmpeg::command("ffmpeg");
    ffmpeg::words(&mut command, "-f obu -i pipe:0 -frames:v 1 -f rawvideo pipe:1").stdin(input);
    let planes = ffmpeg::output(&mut command)?;

    let mut luma: Vec<u16> = match config.bit_depth() {
        8 => planes.iter().copied().map(u16::from).collect(),
        _ => planes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect(),
    };
    ensure!(luma.len() >= width as usize * height as usize, damaged("a tile is cut short"));
    let mut blue = luma.split_off(width as usize * height as usize);
    if config.chroma_format() == ChromaFormat::Monochrome {
        blue.clear();
    }
    let red = blue.split_off(blue.len() / 2);
    Ok(DecodedFrame::new(width, height, config.bit_depth(), config.chroma_format(), luma, blue, red)?)
}
