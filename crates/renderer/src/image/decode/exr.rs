//! OpenEXR, whose channels may have any names: colour, grey, or the layers of a render.

use std::io::Cursor;

use exr::meta::header::Header;
use exr::prelude::{ReadChannels, ReadLayers, ReadSpecificChannel, Vec2};
use glam::{Mat3, UVec2, Vec3};
use minamo_core::{Error, Result};

use super::color_space::matrix_to_srgb;
use super::{Content, Numbers, damaged, straighten, unsupported};
use crate::image::mipmap::Plane;
use crate::{Image, Pixels};

/// What renderers call the finished picture among their layers.
const FINISHED: [&str; 5] = ["combined", "beauty", "rgba", "rgb", "color"];

/// The channels that make the picture.
struct Choice<'a> {
    header: &'a Header,
    /// Red or grey, green, blue and alpha. The file need only have the first.
    names: [String; 4],
    is_grey: bool,
    /// The lowest is the likeliest to be the picture.
    rank: [bool; 3],
}

struct Decoded {
    size: [u32; 2],
    pixels: Vec<[f32; 4]>,
    is_grey: bool,
    pixel_aspect: f32,
}

pub fn decode(file: &[u8], content: Content) -> Result<Image> {
    let Decoded { size: [width, height], pixels, pixel_aspect, .. } = read(file, content)?;
    with_square_pixels(Image::new(width, height, Pixels::Linear(pixels))?, pixel_aspect)
}

pub fn numbers(file: &[u8]) -> Result<Numbers> {
    read(file, Content::Numbers)
        .map(|Decoded { size, pixels, is_grey, .. }| Numbers::from_pixels(size, &pixels, is_grey, false))
}

fn read(file: &[u8], content: Content) -> Result<Decoded> {
    let chunks = exr::block::read(Cursor::new(file), false).map_err(refused)?;
    let flat = chunks.headers().iter().filter(|header| !header.deep);
    let Some(Choice { header, names: [r, g, b, a], is_grey, .. }) =
        flat.flat_map(choices).min_by_key(|choice| choice.rank)
    else {
        return Err(unsupported("it has no red, green and blue, and no grey"));
    };
    let window = header.shared_attributes.display_window;
    let [width, height] = [window.size.0, window.size.1].map(|side| side as u32);
    Image::check_size(width, height)?;
    let offset = header.own_attributes.layer_position - window.position;
    let primaries = header.shared_attributes.chromaticities.filter(|_| content == Content::Color);
    let matrix = primaries.map_or(Mat3::IDENTITY, |points| {
        matrix_to_srgb([points.red, points.green, points.blue, points.white].map(|point| [point.0, point.1]))
    });

    let pixel_aspect = if content == Content::Color { header.shared_attributes.pixel_aspect } else { 1.0 };

    let place = move |pixels: &mut Vec<[f32; 4]>, at: Vec2<usize>, (r, g, b, alpha): (f32, f32, f32, f32)| {
        let Vec2(x, y) = at.to_i32() + offset;
        if (0..width as i32).contains(&x) && (0..height as i32).contains(&y) {
            let color = if is_grey { Vec3::splat(r) } else { matrix * Vec3::new(r, g, b) };
            pixels[y as usize * width as usize + x as usize] = straighten(color.extend(alpha), content);
        }
    };
    let has_alpha = header.channels.list.iter().any(|channel| channel.name.to_string() == a);
    let blank = [0.0, 0.0, 0.0, f32::from(!has_alpha)];
    let reader = exr::prelude::read().no_deep_data().largest_resolution_level().specific_channels();
    let reader = reader.required(&*r).optional(&*g, 0.0).optional(&*b, 0.0).optional(&*a, 1.0);
    let reader = reader.collect_pixels(move |_, _| vec![blank; window.size.area()], place);
    let image = reader.first_valid_layer().all_attributes().from_chunks(chunks).map_err(refused)?;
    Ok(Decoded { size: [width, height], pixels: image.layer_data.channel_data.pixels, is_grey, pixel_aspect })
}

/// One side is stretched and neither squeezed, so no detail is lost.
fn with_square_pixels(image: Image, pixel_aspect: f32) -> Result<Image> {
    let stored = UVec2::from(image.size);
    let stretch = glam::vec2(pixel_aspect, pixel_aspect.recip()).max(glam::Vec2::ONE);
    let size = (stored.as_vec2() * stretch).round().as_uvec2();
    if size == stored || !pixel_aspect.is_normal() {
        return Ok(image);
    }
    Image::check_size(size.x, size.y)?;
    let plane = Plane::<[f32; 4]>::from_fn(size.into(), |x, y| {
        let at = ((UVec2::new(x, y).as_vec2() + 0.5) * stored.as_vec2() / size.as_vec2() - 0.5).max(glam::Vec2::ZERO);
        // Only along the stretched side does it fall between two pixels.
        let [near, far] = [at.floor(), at.ceil()].map(|at| at.as_uvec2().min(stored - 1));
        image.load(near.x, near.y).lerp(image.load(far.x, far.y), at.fract().max_element())
    });
    Image::new(size.x, size.y, Pixels::Linear(plane.texels.into_owned()))
}

/// Each set of channels in one part of the file that could be a picture.
fn choices(header: &Header) -> Vec<Choice<'_>> {
    let names: Vec<String> = header.channels.list.iter().map(|channel| channel.name.to_string()).collect();
    let choice = |name: &String| {
        let (layer, channel) = name.split_at(name.rfind('.').map_or(0, |dot| dot + 1));
        let find = |spellings: [&str; 3]| {
            let spelled = spellings.map(|spelling| format!("{layer}{spelling}"));
            spelled.iter().find(|name| names.contains(name)).ok_or_else(|| spelled[0].clone()).cloned()
        };
        let [green, blue, alpha] = [["G", "g", "green"], ["B", "b", "blue"], ["A", "a", "alpha"]].map(find);
        let is_color = matches!(channel, "R" | "r" | "red") && green.is_ok() && blue.is_ok();
        let is_alone = names.len() == 1 + usize::from(alpha.is_ok()) && alpha.as_ref() != Ok(name);
        let is_finished = layer.split('.').any(|word| FINISHED.contains(&&*word.to_lowercase()));
        // A lone channel may itself be called green.
        let other = |found: Result<String, String>| found.ok().filter(|found| found != name);
        let [green, blue, alpha] = [(green, "no green"), (blue, "no blue"), (alpha, "no alpha")]
            .map(|(found, absent)| other(found).unwrap_or(absent.into()));
        (is_color || channel == "Y" || is_alone || names.len() == 1).then(|| Choice {
            header,
            names: [name.clone(), green, blue, alpha],
            is_grey: !is_color,
            rank: [!is_color, !layer.is_empty(), !is_finished],
        })
    };
    names.iter().filter_map(choice).collect()
}

fn refused(error: exr::error::Error) -> Error {
    match error {
        exr::error::Error::NotSupported(what) => unsupported(what),
        error => damaged(error),
    }
}
