//! What a coast takes over of a sea: its first cascade, and of short seas their second.

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use rustfft::num_complex::Complex32;

use super::spectrum::{SIDE, Spectrum, TILES};
use super::transform::transform;
use crate::math::ease;

/// The second cascade goes on in surf as its share of the first two's variance rises between these.
const SHORT_SEA: [f32; 2] = [0.6, 0.8];

/// In metres, of each of the two.
const SHORTEST: [f32; 2] = [26.0, 9.0];

/// The share of each cascade that goes on in surf.
pub fn fed(spectrum: &Spectrum) -> Vec4 {
    let [long, short, ..] = spectrum.variances.to_array();
    Vec4::new(1.0, ease(SHORT_SEA[0], SHORT_SEA[1], short / (long + short + 1e-12)), 0.0, 0.0)
}

/// In metres.
pub fn shortest(fed: Vec4) -> f32 {
    SHORTEST[usize::from(fed.y > 0.0)]
}

/// As `OpenSea::long_waves`, with these `weights` on the cascades. They are read as the shader reads them, so that the two agree.
pub fn sum(spectrum: &Spectrum, turn: u32, anchors: [Vec4; 2], weights: Vec4, points: &[Vec2]) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; points.len()];
    for cascade in (0..2).filter(|cascade| weights[*cascade] > 0.0) {
        let map = transform(spectrum, cascade, turn, |term| {
            let [x, z] = term.sideways(term.rising / term.turns.max(1) as f32);
            [term.height, x, z, Complex32::ZERO]
        });
        let anchor = Vec2::new(anchors[0][cascade], anchors[1][cascade]);
        for (sum, at) in sums.iter_mut().zip(points) {
            let place = (at / TILES[cascade] + anchor).fract_gl() * SIDE as f32;
            let texel = |x: usize, z: usize| map[(place.y as usize + z) % SIDE * SIDE + (place.x as usize + x) % SIDE];
            let row = |z: usize| texel(0, z).lerp(texel(1, z), place.x.fract());
            *sum += row(0).lerp(row(1), place.y.fract()).xyz() * weights[cascade];
        }
    }
    sums
}
