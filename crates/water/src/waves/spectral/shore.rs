//! Waves that come in over a shelving bed: the twin of `waves/shore.wgsl`, which explains them.

use std::f32::consts::TAU;

use glam::Vec2;

use super::SpectralUniform;
use crate::math::ease;
use crate::patch_reader::Snapshot;

const USUAL_SLOPE: f32 = 0.04;

/// The depth at a point, and its gradient.
pub fn bed_at(bed: &Snapshot, at: Vec2) -> (f32, Vec2) {
    let (depth, step) = (bed.at(at).x, 2.0 * bed.texel());
    (depth, (Vec2::new(bed.at(at + step * Vec2::X).x, bed.at(at + step * Vec2::Y).x) - depth) / step)
}

pub fn breaker_height(sea: &SpectralUniform, at: Vec2, depth: f32, gradient: Vec2) -> f32 {
    let along = at.dot(sea.main_direction.perp()) / sea.height;
    let wander = (along * 0.031).sin() + 0.6 * (along * 0.074 + sea.set_phase).sin();
    let lag = sea.shore_rate * depth / (depth.abs() + 0.3).sqrt();
    let cycle = ((sea.shore_phase + lag + 0.7 * wander) / TAU).rem_euclid(1.0);
    let front = 0.12 + 0.36 * ease(1.0, 3.5, depth / sea.height);
    let shape = ease(0.0, front, cycle) * (1.0 - ease(front, 1.0, cycle)).powi(2);
    let exposure = 0.65 - 0.35 * (gradient / (gradient.length() + 1e-3)).dot(sea.main_direction);
    let group = 0.78 + 0.22 * (sea.set_phase + lag / 3.0 + wander).sin();
    let limit = (0.9 * sea.height).min(0.22 * sea.height + 0.6 * depth.max(0.0));
    let gentleness = (2.0 * USUAL_SLOPE / (gradient.length() + 1e-6)).min(1.0);
    (shape - 0.35) * limit * exposure * group * gentleness * ease(6.0, 2.5, depth / sea.height)
}
