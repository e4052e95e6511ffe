//! The steps of `quality`.

use minamo_testkit::check;
use minamo_water::{Lamp, Quality, WaterParams};

use crate::pool::{Pool, STILL};

#[test]
fn each_step_is_the_same_water_in_other_detail() {
    for params in [WaterParams::DEFAULT, WaterParams::OCEAN] {
        let mut pool = Pool::new(WaterParams { glitter: 0.0, ..params }, [0.0, 4.0, 9.0]);
        let [low, medium, high] = [Quality::Low, Quality::Medium, Quality::High].map(|quality| {
            pool.water.params.quality = quality;
            pool.alone(1.0)
        });
        let a_moment_later = pool.alone(2.0).mean_gap(&high);
        check!(medium.mean_gap(&high), > 0.0);
        check!(low.mean_gap(&high), > medium.mean_gap(&high));
        check!(low.mean_gap(&high), < 0.7 * a_moment_later);
    }
}

#[test]
fn the_low_step_does_not_mirror_the_screen() {
    let mirrors_the_board = |quality| {
        let mut pool = Pool::new(WaterParams { quality, ..STILL }, [-1.0, 0.6, 6.0]);
        let mirroring = pool.over_scene();
        pool.water.params.mirror_scene = false;
        mirroring.largest_gap(&pool.over_scene()) > 0.1
    };
    assert_eq!([Quality::Low, Quality::Medium].map(mirrors_the_board), [false, true]);
}

#[test]
fn lamplight_summed_at_vertices_is_that_summed_at_pixels() {
    let mut pool = Pool::new(WaterParams { wave_height: 0.01, ..STILL }, [0.0, 5.0, 5.0]);
    pool.water.sun = pool.set_sky(|_| glam::Vec3::splat(1e-4));
    let dark = pool.alone(0.0);
    pool.water.lighting.lamps = vec![Lamp::point([1.0, 1.5, 0.0], [30.0; 3]), Lamp::point([-2.0, 1.0, -1.0], [9.0; 3])];
    let [medium, high] = [Quality::Medium, Quality::High].map(|quality| {
        pool.water.params.quality = quality;
        pool.alone(0.0)
    });
    check!(medium.mean_gap(&high), < 0.03 * high.mean_gap(&dark));
}
