use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4};
use minamo_core::{Error, Result};

use super::mipmap::{self, Plane, Texel};
use super::{Image, Pixels};

/// A distant light.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sun {
    /// Towards the sun.
    pub direction: Vec3,
    /// The linear colour of a white surface that faces it.
    pub color: Vec3,
}

impl Default for Sun {
    /// White, in front of a camera that looks along -z, and about 35 degrees up.
    fn default() -> Self {
        Self { direction: Vec3::new(0.3, 0.57, -0.76).normalize(), color: Vec3::ONE }
    }
}

impl Sun {
    /// A sun that gives this many lux to a surface that faces it. `tint` is linear, and 1 for white.
    pub fn from_lux(direction: impl Into<Vec3>, tint: impl Into<Vec3>, lux: f32) -> Self {
        Self { direction: direction.into(), color: tint.into() * lux / PI }
    }
}

/// A mipmapped cubemap, and the sun found in it.
///
/// It is made for a right-handed world with y up, and is looked up by plain direction. The middle of a panorama and
/// the front face (`posz`) lie towards -z, and nothing is mirrored.
#[derive(Debug, Clone)]
pub struct Sky {
    /// The Cube view: `Rgba8UnormSrgb`, or `Rgba16Float` for an HDR source.
    pub view: wgpu::TextureView,
    /// At the brightest spot above the horizon, and as strong as suits the whole sky: a night sky has next to none.
    pub sun: Sun,
}

const MAX_FACE: u32 = 2048;

/// The outward, right and down directions of each face, in the order +X, -X, +Y, -Y, +Z, -Z.
const FACES: [[Vec3; 3]; 6] = [
    [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y],
    [Vec3::NEG_X, Vec3::Z, Vec3::NEG_Y],
    [Vec3::Y, Vec3::X, Vec3::Z],
    [Vec3::NEG_Y, Vec3::X, Vec3::NEG_Z],
    [Vec3::Z, Vec3::X, Vec3::NEG_Y],
    [Vec3::NEG_Z, Vec3::NEG_X, Vec3::NEG_Y],
];

fn direction(face: usize, x: u32, y: u32, size: u32) -> Vec3 {
    let at = (Vec2::new(x as f32, y as f32) + 0.5) / size as f32 * 2.0 - 1.0;
    let [out, right, down] = FACES[face];
    out + right * at.x + down * at.y
}

impl Sky {
    /// From one image, whose shape tells its layout: a 2:1 panorama, a 4:3 or 3:4 cross, or a 6:1 or 1:6 strip.
    pub fn from_image(device: &wgpu::Device, queue: &wgpu::Queue, image: &Image) -> Result<Self> {
        let [width, height] = image.size;
        let hdr = matches!(image.pixels, Pixels::Linear(_));
        if width.abs_diff(2 * height) <= 1 + width / 500 {
            let size = (width / 4).next_power_of_two().min(MAX_FACE);
            return Self::build(device, queue, hdr, size, &|face, x, y| panorama(image, direction(face, x, y, size)));
        }
        let layouts = [
            ([4, 3], [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [3, 1]]),
            ([3, 4], [[2, 1], [0, 1], [1, 0], [1, 2], [1, 1], [1, 3]]),
            ([6, 1], [0, 1, 2, 3, 4, 5].map(|i| [i, 0])),
            ([1, 6], [0, 1, 2, 3, 4, 5].map(|i| [0, i])),
        ];
        let fits = |[columns, rows]: [u32; 2]| width % columns == 0 && width / columns * rows == height;
        let Some((grid, cells)) = layouts.into_iter().find(|(grid, _)| fits(*grid)) else {
            return Err(Error::File(format!(
                "a sky of {width} x {height} has no known layout; use a 2:1 panorama, a 4:3 or 3:4 cross, a 6:1 or \
                 1:6 strip, or a folder of six faces"
            )));
        };
        let size = width / grid[0];
        if cells[0] == [2, 1] && !has_blank_corners(image, size) {
            return Err(Error::File(format!(
                "a sky of {width} x {height} has the shape of a cross, but its corners are not blank; blank them if \
                 it is one, or else use a 2:1 panorama"
            )));
        }
        Self::from_file_faces(device, queue, hdr, size, &|face, x, y| {
            // A vertical cross unfolds its back face over the bottom, which leaves it upside down.
            let (x, y) = if grid == [3, 4] && face == 5 { (size - 1 - x, size - 1 - y) } else { (x, y) };
            image.load(cells[face][0] * size + x, cells[face][1] * size + y)
        })
    }

    /// From six square faces of one size, in the order +X, -X, +Y, -Y, +Z, -Z.
    pub fn from_faces(device: &wgpu::Device, queue: &wgpu::Queue, faces: &[Image; 6]) -> Result<Self> {
        let size = faces[0].size[0];
        if let Some([width, height]) = faces.iter().map(Image::size).find(|face| *face != [size, size]) {
            let problem = format!("a sky's faces must all be {size} x {size}, but one is {width} x {height}");
            return Err(Error::File(problem));
        }
        let hdr = faces.iter().any(|face| matches!(face.pixels, Pixels::Linear(_)));
        Self::from_file_faces(device, queue, hdr, size, &|face, x, y| faces[face].load(x, y))
    }

    /// Files hold a left-handed cube, so z is mirrored.
    fn from_file_faces(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        hdr: bool,
        size: u32,
        source: &Source<'_>,
    ) -> Result<Self> {
        Self::build(device, queue, hdr, size, &|face, x, y| match face {
            0 | 1 => source(face, size - 1 - x, y),
            2 | 3 => source(face, x, size - 1 - y),
            _ => source(9 - face, size - 1 - x, y),
        })
    }

    fn build(device: &wgpu::Device, queue: &wgpu::Queue, hdr: bool, size: u32, source: &Source<'_>) -> Result<Self> {
        fn with<T: Texel>(device: &wgpu::Device, queue: &wgpu::Queue, size: u32, source: &Source<'_>) -> Result<Sky> {
            let faces: [Plane<'_, T>; 6] =
                std::array::from_fn(|face| Plane::from_fn([size, size], |x, y| source(face, x, y).with_w(1.0)));
            Ok(Sky { view: mipmap::upload(device, queue, &faces)?, sun: find_sun(&faces) })
        }
        if hdr { with::<[f32; 4]>(device, queue, size, source) } else { with::<[u8; 4]>(device, queue, size, source) }
    }
}

/// The colour at a face, x and y.
type Source<'a> = dyn Fn(usize, u32, u32) -> Vec4 + Sync + 'a;

/// Tells a cross from an ordinary 4:3 photograph. A few marks in the unused corners are allowed.
fn has_blank_corners(image: &Image, size: u32) -> bool {
    let [width, height] = image.size;
    let corners = [[0, 0], [width - size, 0], [0, height - size], [width - size, height - size]];
    let spots = corners
        .iter()
        .flat_map(|[x, y]| (0..64).map(move |i| (x + (i % 8 + 1) * size / 9, y + (i / 8 + 1) * size / 9)));
    let colors: Vec<Vec4> = spots.map(|(x, y)| image.load(x, y)).collect();
    colors
        .iter()
        .any(|blank| colors.iter().filter(|color| color.abs_diff_eq(*blank, 0.02)).count() * 4 > colors.len() * 3)
}

fn panorama(image: &Image, direction: Vec3) -> Vec4 {
    let [width, height] = image.size;
    let u = 0.5 + direction.x.atan2(-direction.z) / TAU;
    let v = (direction.y / direction.length()).clamp(-1.0, 1.0).acos() / PI;
    // One turn is added so that the column left of the first is the last.
    let (x, y) = ((u + 1.0) * width as f32 - 0.5, (v * height as f32 - 0.5).max(0.0));
    let (left, right) = (x as u32 % width, (x as u32 + 1) % width);
    let row = |y: u32| image.load(left, y).lerp(image.load(right, y), x - (x as u32) as f32);
    row((y as u32).min(height - 1)).lerp(row((y as u32 + 1).min(height - 1)), y - (y as u32) as f32)
}

/// A summer sun on a white surface, over the geometric mean of its sky. That mean takes no notice of a sun, a moon or
/// stars. `sun_finder.wesl` has the same number.
const SUN_OVER_SKY: f32 = 2.6;

/// The mean of the directions around the brightest one, weighted steeply by brightness.
fn find_sun<T: Texel>(faces: &[Plane<'_, T>; 6]) -> Sun {
    let size = faces[0].size[0].min(64);
    let mut spots: Vec<(Vec3, Vec3)> = vec![];
    for (face, plane) in faces.iter().enumerate() {
        let small = plane.scaled([size, size]);
        let spot =
            |(i, texel): (u32, &T)| (direction(face, i % size, i / size, size).normalize(), texel.load().truncate());
        spots.extend((0..).zip(small.texels.iter()).map(spot).filter(|(direction, _)| direction.y > 0.03));
    }
    let brightest = spots.iter().max_by(|a, b| a.1.element_sum().total_cmp(&b.1.element_sum()));
    let Some(&(peak, color)) = brightest.filter(|(_, color)| color.max_element() > 0.0) else {
        return Sun { color: Vec3::ZERO, ..Default::default() };
    };
    let near = spots.iter().filter(|(direction, _)| direction.dot(peak) > 0.98);
    let sum: Vec3 = near.map(|(direction, near)| direction * (near.element_sum() / color.element_sum()).powi(4)).sum();
    // Texels near a cube's corners cover less of the sky.
    let (logarithms, area) = spots.iter().fold((0.0, 0.0), |(sum, total), (direction, color)| {
        let area = direction.abs().max_element().powi(3);
        (sum + area * color.dot(Vec3::new(0.2126, 0.7152, 0.0722)).max(1e-9).ln(), total + area)
    });
    Sun { direction: sum.normalize(), color: color / color.max_element() * SUN_OVER_SKY * (logarithms / area).exp() }
}
