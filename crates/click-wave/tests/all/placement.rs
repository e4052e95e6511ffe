//! Water in metres: the height of drops and splashes, and a world whose origin moves.

use glam::{Vec2, Vec3};
use minamo_click_wave::{Body, ClickWaveParams, Model, Simulation};
use minamo_core::Encoding;
use minamo_testkit::{Rig, assert_fails, check, secs};

use crate::field::{Field, Simulate, after_drop, on_both};

/// Its cells are a quarter of a metre.
const LAKE: ClickWaveParams = ClickWaveParams { resolution: 128, size: 32.0, ..ClickWaveParams::WAKE };

/// The lowest and the highest water, in metres, at any of these times.
fn range(rig: &Rig, water: &mut Simulation, times: &[f64]) -> [f32; 2] {
    let ranges = times.iter().map(|time| rig.heights_at(water, *time).range());
    let range = ranges.fold([0.0_f32; 2], |all, range| [all[0].min(range[0]), all[1].max(range[1])]);
    range.map(|height| height * water.params.size / 100.0)
}

#[test]
fn a_drop_or_a_stroke_on_wide_water_is_a_stones_splash() {
    on_both(ClickWaveParams { resolution: 256, ..ClickWaveParams::WAKE }, |rig, params| {
        for (model, size) in [(Model::Dispersive, 80.0), (Model::Dispersive, 1000.0), (Model::Smooth, 80.0)] {
            let [mut dropped, mut stroked] =
                [(); 2].map(|()| rig.water(1.0, ClickWaveParams { model, size, ..params }));
            dropped.drop([0.5, 0.5], secs(0.0)).unwrap();
            stroked.stroke(0, [0.4, 0.5], secs(0.0)).unwrap();
            stroked.stroke(0, [0.6, 0.5], secs(0.04)).unwrap();
            for water in [&mut dropped, &mut stroked] {
                let [low, high] = range(rig, water, &[0.02, 0.1, 0.3, 0.55, 0.7]);
                assert!((0.1 / size..0.25).contains(&(high - low)), "{model:?} on {size} m: {low} to {high}");
            }
        }
    });
}

#[test]
fn a_drop_on_a_picture_or_a_pond_keeps_its_steepness() {
    on_both(ClickWaveParams { model: Model::Smooth, ..LAKE }, |rig, params| {
        let canvas = rig.canvas([16; 2]);
        let mut picture = crate::look::create(rig, &canvas, &rig.ramp([16; 2]), params);
        picture.drop([0.5, 0.5], secs(0.0)).unwrap();
        let on_picture = rig.heights_at(&mut picture, 0.5);
        for size in [0.5, 8.0] {
            assert_eq!(on_picture.gap(&after_drop(rig, 1.0, ClickWaveParams { size, ..params }, [0.5; 2], 0.5)), 0.0);
        }
    });
}

#[test]
fn a_splash_is_as_deep_as_its_radius_on_any_grid_that_resolves_it() {
    on_both(LAKE, |rig, params| {
        // After one step, a crater has hardly begun to fill.
        let crater = |size: f32, radius: f32| {
            let mut water = rig.water(1.0, ClickWaveParams { size, time_scale: 0.2, ..params });
            water.splash([size / 256.0; 2], radius, secs(0.0)).unwrap();
            (-range(rig, &mut water, &[1.0 / 60.0])[0], rig.shot(water.foam(), Encoding::Linear).at([0.5, 0.5]).x)
        };
        for (size, radius, depth) in [(0.5, 0.02, 0.02), (8.0, 0.6, 0.6), (32.0, 0.6, 0.6), (500.0, 20.0, 3.0)] {
            check!((crater(size, radius).0 / depth - 1.0).abs(), < 0.05, "{radius} m on {size} m");
        }
        // Widened from 1.1 cells to 4.5, it holds as much water.
        check!((crater(32.0, 0.125).0 / 0.125 / (1.1_f32 / 4.5).powi(2) - 1.0).abs(), < 0.05);
        assert!(crater(8.0, 0.05).1 == 0.0 && crater(32.0, 1.0).1 > 0.9);
    });
}

#[test]
fn a_splash_lands_by_the_centre_of_its_own_time() {
    on_both(LAKE, |rig, params| {
        let mut water = rig.water(1.0, params);
        water.set_center([100.0, 0.0], secs(0.5)).unwrap();
        water.splash([104.125, -1.875], 0.6, secs(1.0)).unwrap();
        water.set_center([-500.0, 0.0], secs(2.0)).unwrap();
        let field = rig.heights_at(&mut water, 61.0 / 60.0);
        assert!(field.at(80, 56) < 0.0 && field.at(80, 56) == field.range()[0]);
    });
}

#[test]
fn a_splash_from_before_a_stall_is_gone() {
    let rig = Rig::new();
    let mut water = rig.water(1.0, ClickWaveParams { resolution: 16, fade: 60.0, time_scale: 1e-4, ..LAKE });
    water.splash([0.0, 0.0], 2.0, secs(0.0)).unwrap();
    assert_eq!(rig.heights_at(&mut water, 1000.0).rms(), 0.0);
}

#[test]
fn a_wrong_splash_or_shift_is_refused() {
    let rig = Rig::new();
    let mut water = rig.water(1.0, LAKE);
    for radius in [0.0, 101.0, f32::NAN] {
        assert_fails(water.splash([0.0, 0.0], radius, secs(0.0)), "from 0.001 to 100 m");
    }
    assert_fails(water.splash([f32::NAN, 0.0], 1.0, secs(0.0)), "finite");
    assert_fails(rig.water(1.0, ClickWaveParams::DEFAULT).splash([0.0, 0.0], 1.0, secs(0.0)), "dispersive");
    assert_fails(water.shift_origin([f32::INFINITY, 0.0]), "finite");
    assert_fails(water.shift_origin([0.0, -1e30]), "at most");
    water.splash([f32::MAX, 0.0], 100.0, secs(0.0)).unwrap();
    water.splash([0.0, 0.0], 100.0, secs(0.0)).unwrap();
    assert!(rig.heights_at(&mut water, 0.5).rms().is_finite() && water.center() == Vec2::ZERO);
}

/// A boat that starts at `start`, in a world whose origin moves by `shift` half way. Input comes a frame early, so that
/// some is waiting then. Every position is a whole number of 64ths of a metre, which f32 holds exactly.
fn voyage(rig: &Rig, params: ClickWaveParams, mut start: Vec2, shift: Vec2) -> (Field, Vec<glam::Vec4>) {
    let mut water = rig.water(1.0, params);
    for frame in 0..16 {
        let time = f64::from(frame) / 16.0;
        let position = start + Vec2::X * 3.25 * time as f32;
        let boat = Body { length: 3.0, velocity: Vec3::X * 3.25, ..Body::round(position, 1.6, 0.4) };
        water.move_body(0, boat, secs(time)).unwrap();
        water.set_center(position, secs(time)).unwrap();
        water.splash(position + Vec2::Y * 5.0, 0.3, secs(time + 0.1)).unwrap();
        water.drop(water.uv_at(position - Vec2::Y * 5.0), secs(time)).unwrap();
        if frame == 8 {
            let center = water.center();
            water.shift_origin(shift).unwrap();
            check!(water.center().distance(center - shift), < 2e-3);
            start -= shift;
        }
        rig.submit(|encoder| water.prepare(&rig.queue, encoder, secs(time))).unwrap();
    }
    (rig.heights_at(&mut water, 1.0), rig.shot(water.foam(), Encoding::Linear).pixels)
}

#[test]
fn shifting_the_origin_moves_nothing() {
    on_both(LAKE, |rig, params| {
        let (waves, foam) = voyage(rig, params, Vec2::ZERO, Vec2::ZERO);
        let (shifted_waves, shifted_foam) =
            voyage(rig, params, Vec2::ZERO, Vec2::new(1000.0 + 7.0 / 64.0, -3.0 / 64.0));
        assert!(waves.gap(&shifted_waves) == 0.0 && foam == shifted_foam);
    });
}

#[test]
fn a_wake_far_from_the_origin_is_as_good_as_at_it() {
    // With cells of 15/64 m, 20,010 m is a whole number of them.
    on_both(ClickWaveParams { size: 30.0, ..LAKE }, |rig, params| {
        let [near, far] = [0.0, 20_010.0].map(|start| voyage(rig, params, Vec2::splat(start), Vec2::ZERO).0);
        check!(near.gap(&far), < 1e-5);
    });
}
