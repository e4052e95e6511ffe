//! Far from the origin, and when the origin moves.

use glam::{Vec3, vec3};
use minamo_testkit::{Shot, check};
use minamo_water::{Quality, WaterParams};

use crate::pool::Pool;

/// Both are whole steps of f32 there, so the camera is the same.
const FAR: Vec3 = vec3(20_000.0, 0.0, -19_876.5);
const EYE: Vec3 = vec3(0.0, 1.5, 2.0);

/// Sparkles are dealt out afresh about each origin.
fn pool(params: WaterParams) -> Pool {
    Pool::new(WaterParams { glitter: 0.0, foam: 2.0, ..params }, EYE.into())
}

fn shot_from(pool: &mut Pool, place: Vec3) -> Shot {
    // It looks along an axis, as a turned view matrix could not hold so large a translation exactly.
    let down = glam::Mat4::from_rotation_x(std::f32::consts::FRAC_PI_2).to_cols_array().map(f32::round);
    pool.water.camera.view = glam::Mat4::from_cols_array(&down) * glam::Mat4::from_translation(-place - EYE);
    pool.alone(3.0)
}

#[test]
fn water_twenty_kilometres_out_is_what_it_would_be_with_the_origin_there() {
    for params in [
        WaterParams::DEFAULT,
        WaterParams { quality: Quality::High, ..WaterParams::RIVER },
        WaterParams { swell_height: 0.0, wave_height: 0.6, ..WaterParams::STORM },
    ] {
        let mut pool = pool(params);
        let far = shot_from(&mut pool, FAR);
        let height = pool.water.waves().height_at([FAR.x, FAR.z]);
        pool.water.shift_origin(FAR).unwrap();
        check!((pool.water.waves().height_at([0.0, 0.0]) - height).abs(), < 2e-3);
        let near = shot_from(&mut pool, Vec3::ZERO);
        check!(far.mean_gap(&near), < 0.15, "{:?}", params.model);
        // The sharp edges of foam move by a fraction of a millimetre. A dark pixel would be off by 50 or more.
        check!(far.largest_gap(&near), < 16.0);
        check!(far.mean_gap(&shot_from(&mut pool, Vec3::X * 7.0)), > 1.0);
    }
}

#[test]
fn nothing_jumps_as_the_camera_passes_from_one_origin_to_the_next() {
    for params in [WaterParams::DEFAULT, WaterParams::OCEAN] {
        let mut pool = pool(params);
        let [a, b, c] = [127.997, 127.999, 128.001].map(|x| shot_from(&mut pool, Vec3::X * x));
        check!(c.mean_gap(&b), < 1.2 * b.mean_gap(&a), "{:?}", params.model);
    }
}
