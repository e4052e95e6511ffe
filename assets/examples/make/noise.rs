//! Value noise, from 0 to 1.

use glam::{IVec3, Vec3};

fn hash(cell: IVec3) -> f32 {
    let [x, y, z] = cell.as_uvec3().to_array();
    let bits = x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca77) ^ z.wrapping_mul(0xc2b2_ae3d);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x2c1b_3c6d);
    ((bits ^ (bits >> 13)).wrapping_mul(0x297a_2d39) >> 8) as f32 / (1 << 24) as f32
}

pub fn noise(p: Vec3) -> f32 {
    let (cell, f) = (p.floor().as_ivec3(), p - p.floor());
    let t = f * f * (3.0 - 2.0 * f);
    let mix = |a: f32, b: f32, t: f32| a + (b - a) * t;
    let along_x = |y: i32, z: i32| mix(hash(cell + IVec3::new(0, y, z)), hash(cell + IVec3::new(1, y, z)), t.x);
    mix(mix(along_x(0, 0), along_x(1, 0), t.y), mix(along_x(0, 1), along_x(1, 1), t.y), t.z)
}

/// `octaves` of noise, each twice as fine and about half as strong, and turned so that no grid shows.
pub fn fractal(mut p: Vec3, octaves: u32) -> f32 {
    let (mut sum, mut total, mut weight) = (0.0, 0.0, 1.0);
    for _ in 0..octaves {
        (sum, total, weight) = (sum + noise(p) * weight, total + weight, weight * 0.52);
        p = Vec3::new(
            0.8 * p.y + 0.6 * p.z,
            -0.8 * p.x + 0.36 * p.y - 0.48 * p.z,
            -0.6 * p.x - 0.48 * p.y + 0.64 * p.z,
        ) * 2.07
            + 5.3;
    }
    sum / total
}
