//! Wet pebbles, painted from the smallest up, each with the shadow that it casts on those below.

use std::f32::consts::TAU;

use glam::{IVec2, Vec2, Vec3};
use minamo_core::Random;

use crate::noise::{fractal, noise};
use crate::paint::{Canvas, ease, rgb};

const SIZE: i32 = 1600;

/// Towards the light, with y down the picture.
const LIGHT: Vec3 = Vec3::new(-0.42, -0.5, 0.757);

const STONES: [u32; 22] = [
    0xe9e2d4, 0xf3eee4, 0xd9c7a6, 0xcdb48a, 0xe0b060, 0xd8923e, 0xc9683c, 0xb04a36, 0xd99a86, 0x9a6a54, 0x8f979c,
    0xb4b8b6, 0x66727e, 0x46505e, 0x5f8fa8, 0x3f7f94, 0x6fa596, 0x4f8a74, 0x9db389, 0x8d7b96, 0xc4bcae, 0xa39a8c,
];

struct Stone {
    center: Vec2,
    radius: f32,
    /// The direction of its long axis, and how much shorter the other is.
    axis: Vec2,
    slimness: f32,
    /// The strength and phase of the outline's second, third and fourth harmonics.
    lumps: [(f32, f32); 3],
    color: Vec3,
    speckle: f32,
    vein: Option<Vec2>,
    seed: f32,
}

impl Stone {
    fn new(center: Vec2, radius: f32, random: &mut Random) -> Self {
        Self {
            center,
            radius,
            axis: Vec2::from_angle(random.range(0.0, TAU)),
            slimness: random.range(0.66, 0.95),
            lumps: [0.03, 0.06, 0.025].map(|most| (random.range(0.2, 1.0) * most, random.range(0.0, TAU))),
            color: rgb(STONES[(random.unit() * STONES.len() as f32) as usize]) * random.range(0.85, 1.1),
            speckle: random.unit().powi(3),
            vein: (random.unit() < 0.2).then(|| Vec2::from_angle(random.range(0.0, TAU))),
            seed: random.range(0.0, 500.0),
        }
    }

    /// 0 at the centre and 1 on the outline.
    fn reach(&self, offset: Vec2) -> f32 {
        let local = Vec2::new(offset.dot(self.axis), offset.perp_dot(self.axis) / self.slimness) * self.slimness.sqrt()
            / self.radius;
        let angle = local.to_angle();
        let lumps: f32 = (2..).zip(self.lumps).map(|(n, (size, phase))| size * (n as f32 * angle + phase).sin()).sum();
        local.length() / (1.0 + lumps * ease(0.0, 0.8, local.length()))
    }

    fn height(&self, offset: Vec2) -> f32 {
        let pits = fractal((offset / 7.0).extend(self.seed), 2) * 0.55;
        (1.0 - self.reach(offset).min(0.999).powf(2.4)).sqrt() * self.radius * 0.55 + pits
    }

    fn shade(&self, offset: Vec2) -> Vec3 {
        let rise = |step: Vec2| self.height(offset + step * 0.5) - self.height(offset - step * 0.5);
        let normal = Vec3::new(-rise(Vec2::X), -rise(Vec2::Y), 1.0).normalize();
        let point = offset.extend(self.height(offset)) + self.seed;

        let mut color = self.color * (0.62 + 0.76 * fractal(point / self.radius * 1.6, 5));
        color *= 1.0 + (noise(point * 0.5) - 0.5) * (0.16 + 1.1 * self.speckle);
        if let Some(across) = self.vein {
            let place = offset.dot(across) / self.radius + fractal(point / self.radius, 3) - 0.7;
            color = color.lerp(
                rgb(0xf6f1e6),
                0.75 * ease(0.07, 0.02, place.abs()).max(0.6 * ease(0.03, 0.0, (place + 0.3).abs())),
            );
        }
        let sky = Vec3::new(0.3, 0.38, 0.44) * (0.25 + 0.75 * normal.z);
        let gloss = normal.dot((LIGHT + Vec3::Z).normalize()).max(0.0);
        color * (sky + Vec3::new(1.0, 0.95, 0.86) * 0.85 * normal.dot(LIGHT).max(0.0))
            + 0.07 * gloss.powi(24)
            + 0.1 * gloss.powi(160)
    }

    fn paint(&self, canvas: &mut Canvas, brightness: f32) {
        let extent = (self.radius * 2.1) as i32;
        for step in (-extent..=extent).flat_map(|y| (-extent..=extent).map(move |x| IVec2::new(x, y))) {
            let at = self.center.as_ivec2() + step;
            let offset = at.as_vec2() - self.center;
            let reach = self.reach(offset);
            let cast = ease(1.3, 0.8, self.reach(offset + LIGHT.truncate() * self.radius * 0.36));
            let light = (Vec3::ONE - Vec3::new(0.62, 0.57, 0.52) * cast) * (1.0 - 0.45 * ease(1.22, 0.95, reach));
            let cover = ((1.0 - reach) * self.radius + 0.5).clamp(0.0, 1.0);

            let pixel = &mut canvas.pixels[(at.y.rem_euclid(SIZE) * SIZE + at.x.rem_euclid(SIZE)) as usize];
            let own = if cover > 0.0 { self.shade(offset) * brightness } else { Vec3::ZERO };
            *pixel = (pixel.truncate() * light).lerp(own, cover).extend(1.0);
        }
    }
}

pub fn make() -> Canvas {
    let sand = |at: Vec2| (rgb(0xb9a37e) * (0.5 + 0.7 * noise(at.extend(0.0)))).extend(1.0);
    let mut canvas = Canvas::from_fn(SIZE as u32, SIZE as u32, sand);
    let mut random = Random::new(11, 0);
    // The largest and smallest radius, the tries at placing one, and the brightness of each layer.
    for (largest, smallest, tries, brightness) in
        [(14.0, 7.0, 16_000, 0.85), (32.0, 16.0, 9_000, 0.95), (84.0, 27.0, 14_000, 1.05)]
    {
        let mut stones: Vec<Stone> = vec![];
        for attempt in 0..tries {
            let radius = largest + (smallest - largest) * (attempt as f32 / tries as f32).powf(0.28);
            let center = Vec2::new(random.unit(), random.unit()) * SIZE as f32;
            let is_clear = |other: &Stone| {
                let gap = (center - other.center).abs();
                gap.min(SIZE as f32 - gap).length() > (radius + other.radius) * 0.93
            };
            if stones.iter().all(is_clear) {
                stones.push(Stone::new(center, radius, &mut random));
            }
        }
        stones.iter().rev().for_each(|stone| stone.paint(&mut canvas, brightness));
    }
    canvas
}
