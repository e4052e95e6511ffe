//! What a sea finds near land: the twin of `coast_at` in `base.wesl`.

use glam::Vec2;
use minamo_renderer::Shore;
use minamo_shaders::water::base::{GUESSED_BED, HANDING_OVER, OPEN_SEA, SURF_FADING};

use crate::math::ease;

#[derive(Debug, Clone, Copy)]
pub struct Coast {
    pub depth: f32,
    pub near: f32,
    pub surf: f32,
    pub exposure: f32,
    pub standing_in: f32,
}

impl Coast {
    /// Where no surf is simulated.
    pub fn plain(depth: f32) -> Self {
        Self { depth, near: 0.0, surf: 0.0, exposure: 1.0, standing_in: 1.0 }
    }

    /// For surf on cells of side `cell`, in a sea that stands at `level`.
    pub fn at(at: Vec2, shore: &Shore, cell: f32, level: f32) -> Self {
        let chart = shore.bed.at(at);
        let near = ease(0.0, SURF_FADING * cell, (at - shore.shown[0]).min(shore.shown[1] - at).min_element());
        let beyond = ((at - shore.bed.center).abs() - shore.bed.extent / 2.0).max_element();
        let charted = chart + Vec2::X * (level - shore.level);
        let [depth, exposure] =
            charted.lerp(Vec2::new(OPEN_SEA[2], 1.0), ease(OPEN_SEA[0], OPEN_SEA[1], beyond)).into();
        let guessed = (1.0 + beyond / GUESSED_BED[0]).clamp(0.0, 1.0) * ease(GUESSED_BED[1], GUESSED_BED[2], depth);
        let surf = near * ease(HANDING_OVER[0], HANDING_OVER[1], shore.offing.at(at).x);
        Self { depth, near, surf, exposure, standing_in: (1.0 - near) * exposure * (1.0 - guessed) }
    }
}
