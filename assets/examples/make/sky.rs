//! A panorama of ray-marched fair-weather clouds under a high, thin veil. Lengths are in kilometres.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use minamo_core::Random;

use crate::noise::fractal;
use crate::paint::{Canvas, ease};

const WIDTH: u32 = 2560;
const SUN: Vec3 = Vec3::new(0.3803, 0.5150, -0.7682);
const SUNLIGHT: Vec3 = Vec3::new(1.0, 0.94, 0.83);
const CLOUD_BASE: f32 = 1.3;
const CLOUD_TOP: f32 = 2.5;

/// Smaller than the Earth, so that the clouds meet the horizon sooner.
const PLANET_RADIUS: f32 = 1500.0;

pub fn make() -> Canvas {
    let at_twice_the_size = |at: Vec2| {
        let (turn, drop) = ((at.x / (2 * WIDTH) as f32 - 0.5) * TAU, at.y / WIDTH as f32 * PI);
        let direction = Vec3::new(turn.sin() * drop.sin(), drop.cos(), -turn.cos() * drop.sin());
        radiance(direction, Random::new(at.x as u64, at.y as u64).unit()).extend(1.0)
    };
    Canvas::from_fn(WIDTH * 2, WIDTH, at_twice_the_size).halved()
}

fn radiance(direction: Vec3, jitter: f32) -> Vec3 {
    if direction.y <= 0.0 {
        let horizon = clear_sky(direction.with_y(0.0).normalize_or(Vec3::X));
        return horizon.lerp(Vec3::new(0.16, 0.2, 0.22), ease(0.0, -0.35, direction.y));
    }
    let clear = clear_sky(direction);
    let disc = SUNLIGHT * 900.0 * ease(0.013, 0.009, direction.distance(SUN));
    let (light, through) = clouds(direction, jitter);
    let haze = 1.0 - (-distance_to(CLOUD_BASE, direction) / 24.0).exp();
    (light + (clear.lerp(Vec3::splat(0.85), veil(direction)) + disc) * through).lerp(clear, haze)
}

fn clear_sky(direction: Vec3) -> Vec3 {
    let blue = Vec3::new(0.045, 0.16, 0.52).lerp(Vec3::new(0.17, 0.4, 0.8), (-direction.y * 2.8).exp());
    let from_sun = direction.distance(SUN);
    let glow = 0.1 * (-from_sun * 2.2).exp() + 0.7 * (-from_sun * 9.0).exp() + 4.0 * (-from_sun * 42.0).exp();
    blue.lerp(Vec3::new(0.68, 0.79, 0.88), (-direction.y * 11.0).exp()) + SUNLIGHT * glow
}

fn distance_to(altitude: f32, direction: Vec3) -> f32 {
    let up = PLANET_RADIUS * direction.y;
    let beyond = altitude * (2.0 * PLANET_RADIUS + altitude);
    beyond / ((up * up + beyond).sqrt() + up)
}

fn veil(direction: Vec3) -> f32 {
    let p = direction * distance_to(8.0, direction);
    let bend = fractal(p * 0.06, 3) * 3.0;
    0.3 * ease(0.5, 0.85, fractal(Vec3::new(p.x * 0.05 + p.z * 0.03, 0.0, p.z * 0.22 + bend), 6))
        * ease(0.03, 0.3, direction.y)
}

fn density(p: Vec3, octaves: u32) -> f32 {
    let level = (p.y + (p.x * p.x + p.z * p.z) / (2.0 * PLANET_RADIUS) - CLOUD_BASE) / (CLOUD_TOP - CLOUD_BASE);
    // A gap is kept open around the sun.
    let gap = 0.3 * ease(0.38, 0.1, p.normalize().distance(SUN));
    let cover = fractal(Vec3::new(p.x * 0.42 + 3.1, 7.5, p.z * 0.42), 2) - 0.575 - gap;
    // Flat below and domed above.
    let body = cover - 0.3 * level * level - 0.3 * ease(0.1, -0.05, level);
    if body < -0.16 { 0.0 } else { ((body + (fractal(p * 2.1, octaves) - 0.52) * 0.42) * 22.0).clamp(0.0, 1.0) }
}

/// The clouds' own light along a ray, and how much of what is behind them comes through.
fn clouds(direction: Vec3, jitter: f32) -> (Vec3, f32) {
    const EXTINCTION: f32 = 14.0;
    let (near, far) = (distance_to(CLOUD_BASE - 0.05, direction), distance_to(CLOUD_TOP, direction));
    let steps = ((far - near) / 0.03).clamp(48.0, 200.0) as u32;
    let stride = (far - near) / steps as f32;
    let forward = 1.0 + 1.2 * direction.dot(SUN).max(0.0).powi(6);
    let (mut light, mut through) = (Vec3::ZERO, 1.0);
    for step in 0..steps {
        let p = direction * (near + (step as f32 + jitter) * stride);
        let here = density(p, 5);
        if here > 0.0 {
            let shade: f32 =
                [0.04, 0.12, 0.28, 0.55].into_iter().map(|reach| density(p + SUN * reach, 3) * reach * 0.8).sum();
            // The second term stands for light that has scattered many times.
            let sun = 0.62 * (-shade * EXTINCTION).exp() * forward + 0.42 * (-shade * EXTINCTION * 0.2).exp();
            let stopped = through * (1.0 - (-here * EXTINCTION * stride).exp());
            light += (SUNLIGHT * sun + Vec3::new(0.3, 0.37, 0.5)) * stopped;
            through -= stopped;
            if through < 0.01 {
                return (light, 0.0);
            }
        }
    }
    (light, through)
}
