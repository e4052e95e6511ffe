//! What a view's origin adds to each lookup of a repeating texture: the twin of `patterns.wesl`.

use glam::{DVec2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};
use minamo_shaders::water::patterns::*;
use minamo_shaders::water::surface::foam::*;
use minamo_shaders::water::surface::ripples::*;

pub type LayerShifts = [Vec4; 2 * (LONE_FAR_CHOP as usize + 1)];
pub type NoiseShifts = [Vec4; LUMPS as usize + 1];

fn wrapped(tiles: DVec2, scale: f32) -> Vec2 {
    (tiles * f64::from(scale)).fract().as_vec2()
}

/// `origin` is in tiles of the normal map, and `scroll` is how far both layers have moved in each phase.
pub fn layer_shifts(origin: DVec2, scroll: [Vec4; 2]) -> LayerShifts {
    let pair = |at: DVec2, scale: f32| {
        let second = wrapped(Vec2::from(SECOND_WAY).as_dvec2().rotate(at), scale * SECOND_SCALE);
        scroll.map(|scroll| scroll + Vec4::from((wrapped(at, scale), second)))
    };
    let lone = |scale: f32| {
        scroll.map(|scroll| scroll.xyxy() + Vec4::from((wrapped(origin.yx(), scale), wrapped(origin, FINE_CHOP_SCALE))))
    };
    let mut shifts = [[Vec4::ZERO; 2]; LONE_FAR_CHOP as usize + 1];
    for (lookup, phases) in [
        (MAIN_PAIR, pair(origin, 1.0)),
        (FAR_PAIR, pair(origin, FAR_SCALE * PAIR_SCALE)),
        (CHOP_PAIR, pair(origin.yx(), CHOP_SCALE * PAIR_SCALE)),
        (FAR_CHOP_PAIR, pair(origin.yx(), FAR_SCALE * PAIR_SCALE)),
        (FINE_CHOP_PAIR, pair(origin, FINE_CHOP_SCALE * PAIR_SCALE)),
        (LONE_CHOP, lone(CHOP_SCALE)),
        (LONE_FAR_CHOP, lone(FAR_SCALE)),
    ] {
        shifts[lookup as usize] = phases;
    }
    bytemuck::cast(shifts)
}

pub fn noise_shifts(origin: DVec2) -> NoiseShifts {
    let cells = origin * f64::from(FOAM_CELLS);
    let mut shifts = NoiseShifts::default();
    for (lookup, at, scale) in [
        (GUSTS, origin, 1.0 / (GUST_TILES * NOISE_CELLS)),
        (SWIRLS, cells, SWIRL_SCALE / NOISE_CELLS),
        (CURLS, cells, CURL_SCALE / NOISE_CELLS),
        (COARSE_LACE, cells, 1.0 / LACE_CELLS),
        (FINE_LACE, cells.yx(), FINE_LACE_SCALE / LACE_CELLS),
        (BUBBLES, cells, BUBBLE_SCALE / LACE_CELLS),
        (LUMPS, cells, LUMP_SCALE / NOISE_CELLS),
    ] {
        shifts[lookup as usize] = (wrapped(at, scale), Vec2::ZERO).into();
    }
    shifts
}
