//! What a coast takes over of a sea: its first cascade, and of short seas their second.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4, Vec4Swizzles};
use minamo_renderer::SeaState;
use rustfft::num_complex::Complex32;

use super::{SIDE, Spectral, Spectrum, TILES, transform};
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

impl Spectral {
    pub fn state(&self, level: f32) -> SeaState {
        SeaState {
            level,
            height: self.uniform.height,
            period: TAU / self.shore_speed.max(1e-3),
            direction: self.uniform.main_direction,
            shortest: SHORTEST[usize::from(self.uniform.fed.y > 0.0)],
        }
    }

    /// Read as the shader reads the cascades, so that the two agree.
    pub fn long_waves(&self, seconds: f64, points: &[Vec2]) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; points.len()];
        let weights = self.uniform.fed * self.uniform.moving;
        for cascade in (0..2).filter(|cascade| weights[*cascade] > 0.0) {
            let map = transform(&self.spectrum, cascade, self.turn_at(seconds), |term| {
                let [x, z] = term.sideways(term.rising / term.turns.max(1) as f32);
                [term.height, x, z, Complex32::ZERO]
            });
            let anchor = Vec2::new(self.anchors[0][cascade], self.anchors[1][cascade]);
            for (sum, at) in sums.iter_mut().zip(points) {
                let place = (at / TILES[cascade] + anchor).fract_gl() * SIDE as f32;
                let texel =
                    |x: usize, z: usize| map[(place.y as usize + z) % SIDE * SIDE + (place.x as usize + x) % SIDE];
                let row = |z: usize| texel(0, z).lerp(texel(1, z), place.x.fract());
                *sum += row(0).lerp(row(1), place.y.fract()).xyz() * weights[cascade];
            }
        }
        sums
    }
}
