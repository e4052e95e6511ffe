//! Ripples as a sum of waves that each fit the tile a whole number of times.

use std::f32::consts::TAU;

use glam::Vec2;
use image::{Rgb, RgbImage};
use minamo_core::Random;

use crate::paint::Canvas;

const SIZE: u32 = 512;

/// The root mean square of the slope.
const STEEPNESS: f32 = 0.24;

pub fn make() -> RgbImage {
    let mut random = Random::new(5, 0);
    let wave = |_| {
        let number = 2.5 * 22_f32.powf(random.unit());
        let vector = (Vec2::from_angle(random.range(0.0, TAU)) * number).round();
        // Evenly steep over the larger scales, and dying away before the texels show.
        let steepness = random.range(0.4, 1.0) / (1.0 + (number / 13.0).powi(2));
        (vector, steepness, random.range(0.0, TAU))
    };
    let waves: Vec<(Vec2, f32, f32)> = (0..420).map(wave).collect();
    let scale = STEEPNESS / waves.iter().map(|(_, steepness, _)| steepness * steepness / 2.0).sum::<f32>().sqrt();

    let normals = Canvas::from_fn(SIZE, SIZE, |at| {
        let slope_of = |(vector, steepness, phase): &(Vec2, f32, f32)| {
            vector.normalize() * steepness * (TAU * vector.dot(at) / SIZE as f32 + phase).cos()
        };
        let slope = waves.iter().map(slope_of).sum::<Vec2>() * scale;
        (Vec2::new(-slope.x, slope.y).extend(1.0).normalize() * 0.5 + 0.5).extend(1.0)
    });
    RgbImage::from_fn(SIZE, SIZE, |x, y| {
        Rgb((normals.pixels[(y * SIZE + x) as usize].truncate() * 255.0)
            .round()
            .to_array()
            .map(|channel| channel as u8))
    })
}
