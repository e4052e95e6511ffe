//! What floating things ask.

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles};
use minamo_core::linear_to_srgb;
use minamo_testkit::{check, secs};
use minamo_water::{Inspect, Patch, Quality, WaterParams, Waves};

use crate::pool::{Pool, STILL};

/// The largest gap between the drawn surface and `surface_at`, in wave heights.
pub fn largest_miss(pool: &mut Pool, seconds: f64) -> f32 {
    pool.water.inspect = Inspect::Height;
    let (shot, height) = (pool.alone(seconds), pool.water.params.wave_height.hypot(pool.water.params.swell_height));
    let misses = shot.iter().filter(|(_, color)| color.w > 0.0).map(|(pixel, color)| {
        let drawn = (linear_to_srgb(color.x) * 2.0 - 1.0) * height;
        let at = pool.water.camera.ray(pixel).hit_plane(Vec3::Y * drawn, Vec3::Y).unwrap().xz();
        (drawn - pool.water.surface_at(at).height).abs() / height
    });
    misses.fold(0.0, f32::max)
}

#[test]
fn the_surface_is_where_it_is_drawn_at_any_distance() {
    let mut pool = Pool::new(WaterParams::DEFAULT, [0.0, 5.0, 5.0]);
    for (params, heights) in [(WaterParams::DEFAULT, [3.0, 15.0, 50.0]), (WaterParams::OCEAN, [20.0, 100.0, 400.0])] {
        for (endless, height) in heights.map(|height| (true, height)).into_iter().chain([(false, heights[1])]) {
            pool.look([31.7, height, -12.2], [31.0, 0.0, -12.0 - 0.1 * height], 90.0);
            for quality in [Quality::High, Quality::Medium, Quality::Low] {
                pool.water.params = WaterParams { endless, size: 100.0 * params.wave_length, quality, ..params };
                check!(largest_miss(&mut pool, 4.2), < 0.003, "from {height} m, endless: {endless}, {quality:?}");
            }
        }
    }
}

#[test]
fn a_cork_that_moves_at_the_velocity_stays_on_the_surface() {
    for params in [WaterParams::DEFAULT, WaterParams::OCEAN, WaterParams::CLASSIC] {
        let [now, later] = [3.0, 3.01].map(|time| Waves::new(&params, Mat4::IDENTITY, secs(time), None));
        let (mut motion, mut miss) = (0.0, 0.0);
        for at in (0..200).map(|i| Vec2::new(0.31 * i as f32, 1.7)) {
            let point = now.surface_at(at);
            motion += point.velocity.y.abs();
            miss += ((later.height_at(at + point.velocity.xz() * 0.01) - point.height) / 0.01 - point.velocity.y).abs();
        }
        // A spectral sea is read between its texels.
        check!(miss, < if params == WaterParams::OCEAN { 0.15 } else { 0.06 } * motion);
    }
}

#[test]
fn ripples_and_flow_reach_the_queries() {
    let mut pool = Pool::new(WaterParams { disturbance: 1.0, flow_speed: 2.0, ..STILL }, [0.0, 5.0, 5.0]);
    // A slope of 0.04 on a patch 10 m wide, whose unit of height is 0.1 m, rising by 0.1 m a second.
    pool.water.flow =
        Some(Patch::new(&pool.rig.picture([1, 1], |_| [0.5, 0.0, 0.0, 1.0]), Vec2::ZERO, Vec2::splat(9.0)));
    let mut point = pool.water.surface_at([1.0, 0.0]);
    for time in [0.0, 0.04, 0.08, 0.12] {
        let ramp = pool.rig.picture([64, 64], |uv| [4.0 * uv.x + time, 0.04, 0.0, 1.0]);
        pool.water.disturbance = Some(Patch::new(&ramp, Vec2::ZERO, Vec2::splat(10.0)));
        pool.alone(time.into());
        point = pool.water.surface_at([1.0, 0.0]);
    }
    check!((point.height - 0.252).abs(), < 0.002);
    check!((point.normal.x + 0.04).abs(), < 0.003);
    check!(point.velocity.distance(Vec3::new(0.0, 0.1, -2.0)), < 0.02);
    assert_eq!(pool.water.height_at([6.0, 0.0]), 0.0);
}
