//! Waves that come in over a shelving bed: the twin of `waves/shore.wesl`, which explains them.

use std::f32::consts::TAU;

use glam::{FloatExt, Vec2, Vec4};
use minamo_shaders::water::waves::shore::*;

use super::uniform::SpectralUniform;
use crate::base::Coast;
use crate::math::ease;

#[inline]
pub fn surviving(sea: &SpectralUniform, depth: f32, coast: &Coast) -> Vec4 {
    let left = (depth / sea.height * Vec4::from(SURVIVAL)).clamp(Vec4::ZERO, Vec4::ONE);
    let handed_over = (1.0 - coast.surf) * (coast.depth / (BREAKING_DEPTH * sea.height)).clamp(0.0, 1.0);
    (left + (handed_over - left) * sea.fed * coast.near) * Vec4::from(REGROWN).max(Vec4::splat(coast.exposure))
}

pub fn with_breaker(height: f32, sea: &SpectralUniform, at: Vec2, coast: &Coast, deepening: Vec2) -> f32 {
    let breaker = breaker_height(sea, at, coast.depth, deepening) * coast.standing_in;
    FloatExt::lerp((height + breaker).max(-DEEPEST_TROUGH * coast.depth.max(0.0)), height, coast.near)
}

fn breaker_height(sea: &SpectralUniform, at: Vec2, depth: f32, deepening: Vec2) -> f32 {
    let shallowness = depth / sea.height;
    let along = at.dot(sea.main_direction.perp()) / sea.height;
    let wander = (along * WANDER_RATES[0]).sin() + SECOND_WANDER * (along * WANDER_RATES[1] + sea.set_phase).sin();
    let lag = sea.shore_rate * depth / (depth.abs() + SWASH_DEPTH).sqrt();
    let peaks = along * Vec2::from(PEAK_RATES) + (sea.set_phase + lag / SET_WAVES) * Vec2::from(PEAK_DRIFTS) + wander;
    let peak = peaks.x.sin().midpoint(peaks.y.sin());
    let cycle = ((sea.shore_phase + lag + WANDER_SHIFT * (wander + peak)) / TAU).rem_euclid(1.0);
    let front =
        FloatExt::lerp(FACE_SHARES[0], FACE_SHARES[1], ease(STEEPENING_DEPTHS[0], STEEPENING_DEPTHS[1], shallowness));
    let back = 1.0 - ease(front, 1.0, cycle);
    let shape = ease(0.0, front, cycle) * back * back;
    let exposure = EXPOSURE[0] - EXPOSURE[1] * (deepening / (deepening.length() + 1e-3)).dot(sea.main_direction);
    let group = SET_HEIGHTS[0] + SET_HEIGHTS[1] * (sea.set_phase + lag / SET_WAVES + wander).sin();
    let limit = (HIGHEST_BREAKER * sea.height).min(SWASH_HEIGHT * sea.height + BREAKING_RATIO * depth.max(0.0));
    let strength =
        exposure * group * (1.0 + UNEVENNESS * peak) * (2.0 * USUAL_SLOPE / (deepening.length() + 1e-6)).min(1.0);
    (shape - MEAN_SHAPE) * limit * strength * ease(RISING_DEPTHS[0], RISING_DEPTHS[1], shallowness)
}
