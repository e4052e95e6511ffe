//! Pictures, skies and normal maps whose every texel is known.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use minamo_renderer::{Green, Image, Pixels, Sky};
use wgpu::TextureView;

use crate::Rig;

pub fn uvs([width, height]: [u32; 2]) -> impl Iterator<Item = Vec2> {
    (0..width * height)
        .map(move |i| (glam::uvec2(i % width, i / width).as_vec2() + 0.5) / glam::uvec2(width, height).as_vec2())
}

pub fn linear_image(size: [u32; 2], color: impl Fn(Vec2) -> [f32; 4]) -> Image {
    Image::new(size[0], size[1], Pixels::Linear(uvs(size).map(color).collect())).unwrap()
}

pub fn pattern(width: u32, height: u32) -> Image {
    let wave = |t: u32| (128.0 + 110.0 * (t as f32 * 0.13).sin()) as u8;
    Image::from_fn(width, height, |x, y| [wave(3 * x + y), wave(3 * y + 9), wave(2 * x + 2 * y), 255]).unwrap()
}

impl Rig {
    pub fn picture(&self, size: [u32; 2], color: impl Fn(Vec2) -> [f32; 4]) -> TextureView {
        linear_image(size, color).upload(&self.device, &self.queue).unwrap()
    }

    /// Its colour is its own UV, so a frame shows where each pixel was looked up.
    pub fn ramp(&self, size: [u32; 2]) -> TextureView {
        self.picture(size, |uv| [uv.x, uv.y, 0.0, 1.0])
    }

    pub fn pattern(&self, [width, height]: [u32; 2]) -> TextureView {
        pattern(width, height).upload(&self.device, &self.queue).unwrap()
    }

    pub fn sky(&self, color: impl Fn(Vec3) -> Vec3) -> Sky {
        let texel = |uv: Vec2| {
            let (turn, drop) = ((uv.x - 0.5) * TAU, uv.y * PI);
            color(Vec3::new(turn.sin() * drop.sin(), drop.cos(), -turn.cos() * drop.sin())).extend(1.0).into()
        };
        Sky::from_image(&self.device, &self.queue, &linear_image([256, 128], texel)).unwrap()
    }

    /// A sky whose colour is its own direction.
    pub fn direction_sky(&self) -> Sky {
        self.sky(|direction| direction * 0.5 + 0.5)
    }

    pub fn bumpy_normals(&self) -> TextureView {
        let tilt = |t: u32| (128.0 + 50.0 * (t as f32 * TAU / 16.0).sin()) as u8;
        Image::from_fn(64, 64, |x, y| [tilt(x), tilt(y), 255, 255])
            .unwrap()
            .upload_normal_map(&self.device, &self.queue, Green::Up)
            .unwrap()
    }
}
