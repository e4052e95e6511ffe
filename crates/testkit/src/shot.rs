use glam::{Vec2, Vec4};
use minamo_core::{Color, linear_to_srgb};

use crate::uvs;

/// `UPDATE=1` rewrites snapshots and generated docs instead of checking them.
pub fn updating() -> bool {
    asks_for_update(std::env::var_os("UPDATE"))
}

fn asks_for_update(value: Option<std::ffi::OsString>) -> bool {
    value.is_some_and(|value| value == "1")
}

#[test]
fn only_1_asks_for_an_update() {
    assert_eq!(
        [Some("1"), Some("0"), Some(""), None].map(|value| asks_for_update(value.map(Into::into))),
        [true, false, false, false]
    );
}

/// A frame, in linear colour.
#[derive(Clone, PartialEq)]
pub struct Shot {
    pub size: [u32; 2],
    pub pixels: Vec<Vec4>,
}

impl Shot {
    pub fn at(&self, uv: impl Into<Vec2>) -> Vec4 {
        let pixel = (uv.into() * glam::UVec2::from(self.size).as_vec2()).as_uvec2();
        self.pixels[(pixel.y * self.size[0] + pixel.x) as usize]
    }

    pub fn iter(&self) -> impl Iterator<Item = (Vec2, Vec4)> {
        uvs(self.size).zip(self.pixels.iter().copied())
    }

    /// Each pixel's UV and offset, in a frame of the ramp.
    pub fn offsets(&self) -> impl Iterator<Item = (Vec2, Vec2)> {
        self.iter().map(|(uv, color)| (uv, Vec2::new(color.x, color.y) - uv))
    }

    pub fn largest_offset(&self, within: impl Fn(Vec2) -> bool) -> f32 {
        self.offsets().filter(|(uv, _)| within(*uv)).map(|(_, offset)| offset.length()).fold(0.0, f32::max)
    }

    /// Each pixel's largest difference from `other`, in 255ths of encoded colour.
    pub fn gaps<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = f32> + 'a {
        assert!(self.size == other.size && self.is_finite() && other.is_finite());
        self.pixels.iter().zip(&other.pixels).map(|(a, b)| {
            (a.min(Vec4::ONE).map(linear_to_srgb) - b.min(Vec4::ONE).map(linear_to_srgb)).abs().max_element() * 255.0
        })
    }

    pub fn largest_gap(&self, other: &Self) -> f32 {
        self.gaps(other).fold(0.0, f32::max)
    }

    pub fn mean_gap(&self, other: &Self) -> f32 {
        self.gaps(other).sum::<f32>() / self.pixels.len() as f32
    }

    pub fn is_finite(&self) -> bool {
        self.pixels.iter().all(|pixel| pixel.is_finite())
    }

    pub fn crop(&self, [left, top]: [u32; 2], size: [u32; 2]) -> Self {
        let pixels = (0..size[0] * size[1])
            .map(|i| self.pixels[((top + i / size[0]) * self.size[0] + left + i % size[0]) as usize]);
        Self { size, pixels: pixels.collect() }
    }

    pub fn save(&self, path: &str) {
        let encode = |pixel: &Vec4| (pixel.map(linear_to_srgb).with_w(pixel.w) * 255.0).round().as_u8vec4().to_array();
        let bytes: Vec<u8> = self.pixels.iter().flat_map(encode).collect();
        image::save_buffer(path, &bytes, self.size[0], self.size[1], image::ColorType::Rgba8).unwrap();
    }

    /// Compares it with the picture at `path`. It must be far nearer to that than `without` is, a frame that lacks
    /// what is being tested.
    #[track_caller]
    pub fn check_snapshot(&self, path: &str, without: &Self) {
        if updating() {
            self.save(path);
        }
        let saved = image::open(path).expect("a missing snapshot").into_rgba8();
        let decode = |pixel: &image::Rgba<u8>| Color(pixel.0.map(|channel| f32::from(channel) / 255.0)).linear();
        let saved = Self { size: saved.dimensions().into(), pixels: saved.pixels().map(decode).collect() };
        crate::check!(self.mean_gap(&saved), < without.mean_gap(&saved) / 3.0, "{path}; if that is meant, run UPDATE=1 scripts/test");
    }
}
