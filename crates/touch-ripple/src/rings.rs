//! The rings that are alive, and which of them cross each tile of the sprite.

use std::collections::VecDeque;
use std::f32::consts::TAU;
use std::time::Duration;

use glam::{UVec2, Vec2, Vec4};

use crate::TouchRippleParams;

/// The most rings that show at once. Past it, the oldest gives way.
pub const MAX_RINGS: usize = 256;

/// The most touches that are kept, those still to come included.
const MAX_TOUCHES: usize = 65_536;

/// Tiles along each side of the sprite.
const TILES: usize = 16;

minamo_renderer::gpu_struct! {
    pub struct RingsUniform as "Rings" {
        rings: [Vec4; MAX_RINGS],
        masks: [[[u32; TILES]; TILES]; MAX_RINGS / 32],
    }
}

struct Touch {
    uv: Vec2,
    time: Duration,
    strength: f32,
}

/// In order of time.
#[derive(Default)]
pub struct Touches(VecDeque<Touch>);

impl Touches {
    pub fn add(&mut self, uv: Vec2, time: Duration, strength: f32) {
        if self.0.len() == MAX_TOUCHES {
            self.0.pop_front();
        }
        self.0.insert(self.0.partition_point(|touch| touch.time <= time), Touch { uv, time, strength });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Forgets the rings that have ended or given way, and writes the rest to `out`.
    /// Returns how many show, and the left, top, right and bottom of them all.
    pub fn update(
        &mut self,
        params: &TouchRippleParams,
        size: Vec2,
        time: Duration,
        out: &mut RingsUniform,
    ) -> (usize, Vec4) {
        let age = |touch: &Touch| (time.saturating_sub(touch.time).as_secs_f64() / f64::from(params.duration)) as f32;
        let begun = self.0.partition_point(|touch| touch.time <= time);
        let gone = self.0.partition_point(|touch| age(touch) >= 1.0).max(begun.saturating_sub(MAX_RINGS));
        self.0.drain(..gone);

        let (count, mut least, mut most) = (begun - gone, size, Vec2::ZERO);
        out.masks[..count.div_ceil(32)].fill([[0; TILES]; TILES]);
        for (index, touch) in self.0.iter().take(count).enumerate() {
            let (center, age) = (touch.uv * size, age(touch));
            out.rings[index] = center.extend(age).extend(touch.strength * (1.0 - age).powf(params.decay));

            let frequency = params.frequency + params.chirp * age;
            let outer = params.speed * age / frequency;
            let inner = if params.waves > 0.0 { (outer - params.waves * TAU / frequency).max(0.0) } else { 0.0 };
            (least, most) = (least.min(center - outer), most.max(center + outer));
            let tile = size / TILES as f32;
            let [first, last] =
                [center - outer, center + outer].map(|at| (at / tile).as_uvec2().min(UVec2::splat(TILES as u32 - 1)));
            for y in first.y..=last.y {
                for x in first.x..=last.x {
                    let from_middle = ((UVec2::new(x, y).as_vec2() + 0.5) * tile - center).abs();
                    let nearest = (from_middle - tile / 2.0).max(Vec2::ZERO).length_squared();
                    let crosses =
                        nearest <= outer * outer && (from_middle + tile / 2.0).length_squared() >= inner * inner;
                    out.masks[index / 32][y as usize][x as usize] |= u32::from(crosses) << (index % 32);
                }
            }
        }
        (count, (least, most).into())
    }
}

impl RingsUniform {
    /// The bytes that `count` rings use.
    pub fn used(&self, count: usize) -> &[u8] {
        &bytemuck::bytes_of(self)[..size_of_val(&self.rings) + size_of_val(&self.masks[..count.div_ceil(32)])]
    }
}
