//! The spectral sea.

use std::f32::consts::TAU;

use glam::{Mat4, Vec2, Vec3};
use minamo_testkit::{Rig, check, secs};
use minamo_water::{Camera, Inspect, Patch, Solver, Water, WaterParams, Waves};
use rustfft::num_complex::Complex32;

use crate::floating::largest_miss;
use crate::pool::{Pool, snapshot};

/// The side of the largest cascade.
const TILE: f32 = 1451.0;

fn waves(params: WaterParams, seconds: f64) -> Waves {
    Waves::new(&params, Mat4::IDENTITY, secs(seconds), None)
}

fn heights(params: WaterParams, seconds: f64) -> Vec<f32> {
    let waves = waves(WaterParams { choppiness: 0.0, ..params }, seconds);
    (0..256 * 256).map(|i| waves.height_at(Vec2::new((i % 256) as f32, (i / 256) as f32) * TILE / 256.0)).collect()
}

fn rms(numbers: impl ExactSizeIterator<Item = f32>) -> f32 {
    let count = numbers.len() as f32;
    (numbers.map(|number| number * number).sum::<f32>() / count).sqrt()
}

/// The mean wave number, weighted by the fourth power of the spectrum.
fn peak_length(heights: &[f32]) -> f32 {
    let fft = rustfft::FftPlanner::new().plan_fft_forward(256);
    let mut field: Vec<Complex32> = heights.iter().map(Complex32::from).collect();
    fft.process(&mut field);
    field = (0..256 * 256).map(|i| field[i % 256 * 256 + i / 256]).collect();
    fft.process(&mut field);
    let mut rings = [(0.0_f64, 0.0_f64); 183];
    for (i, wave) in field.iter().enumerate() {
        let ring = f32::from((i % 256) as u8 as i8).hypot(((i / 256) as u8 as i8).into()).round() as usize;
        rings[ring] = (rings[ring].0 + f64::from(wave.norm_sqr()), rings[ring].1 + 1.0);
    }
    let weights = (1..128).map(|ring| (ring as f64, (rings[ring].0 / rings[ring].1 * ring as f64).powi(4)));
    let (sum, total) = weights.fold((0.0, 0.0), |(sum, total), (ring, weight)| (sum + ring * weight, total + weight));
    TILE * (total / sum) as f32
}

#[test]
fn a_wind_raises_the_sea_that_the_textbooks_give() {
    for (fetch, height, period) in [(f32::INFINITY, 2.133, 7.30), (100e3, 2.139, 6.23)] {
        let sea = WaterParams::from_wind(10.0, fetch);
        check!((sea.wave_height / height - 1.0).abs(), < 0.01);
        check!(((TAU * sea.wave_length / 9.81).sqrt() / period - 1.0).abs(), < 0.01);
    }
    assert!(
        [0.0, 1.0, 40.0]
            .iter()
            .all(|speed| waves(WaterParams::from_wind(*speed, 0.0), 1.0).height_at([1.0, 2.0]).is_finite())
    );
}

#[test]
fn every_seed_has_the_height_and_the_peak_that_are_asked_for() {
    for seed in 0..12 {
        let field = heights(WaterParams { seed, ..WaterParams::from_wind(10.0, 100e3) }, 5.0);
        check!((4.0 * rms(field.iter().copied()) / 2.14 - 1.0).abs(), < 0.03, "seed {seed}");
        check!((peak_length(&field) / 60.6 - 1.0).abs(), < 0.05, "seed {seed}");
    }
    for (wave_height, wave_length) in [(0.05, 1.0), (0.4, 8.0), (12.0, 250.0)] {
        let field = heights(WaterParams { wave_height, wave_length, swell_height: 0.0, ..WaterParams::OCEAN }, 1.0);
        check!((4.0 * rms(field.into_iter()) / wave_height - 1.0).abs(), < 0.12, "at {wave_length} m");
    }
}

#[test]
fn a_swell_has_its_own_height_length_and_direction() {
    let swell = WaterParams {
        wave_height: 0.0,
        swell_height: 3.0,
        swell_length: 100.0,
        swell_angle: 90.0,
        ..WaterParams::OCEAN
    };
    // Waves of 100 m run at 12.5 m a second, so two rows along z.
    let [now, later] = [0.0, 0.9].map(|seconds| heights(swell, seconds));
    check!((4.0 * rms(now.iter().copied()) / 3.0 - 1.0).abs(), < 0.03);
    check!((peak_length(&now) / 100.0 - 1.0).abs(), < 0.05);
    let miss = |step: usize| rms(now.iter().zip(&later[step..]).map(|(a, b)| a - b));
    check!(miss(512), < 0.5 * miss(0).min(miss(2)));
}

#[test]
fn a_small_change_of_a_parameter_is_a_small_change_of_the_sea() {
    let (sea, late) = (WaterParams::OCEAN, 3000.0);
    let usual = heights(sea, late);
    let changes = [
        WaterParams { wave_height: sea.wave_height * 1.02, ..sea },
        WaterParams { wave_length: sea.wave_length * 1.02, ..sea },
        WaterParams { wind_angle: sea.wind_angle + 1.0, wind_speed: 10.2, ..sea },
        WaterParams { swell_length: sea.swell_length * 1.02, swell_angle: sea.swell_angle + 1.0, ..sea },
    ];
    for changed in changes {
        let change = rms(heights(changed, late).iter().zip(&usual).map(|(a, b)| a - b)) / rms(usual.iter().copied());
        assert!((1e-3..0.06).contains(&change), "{change}");
    }
}

#[test]
fn a_server_knows_the_drawn_sea_within_a_centimetre() {
    for solver in [Solver::Cpu, Solver::Gpu] {
        let params = WaterParams { solver, choppiness: 1.0, ..WaterParams::from_wind(10.0, 100e3) };
        let mut pool = Pool::new(params, [0.0, 5.0, 5.0]);
        pool.look_down(5.0);
        pool.water.inspect = Inspect::Height;
        let (shot, server) = (pool.alone(7.3), waves(params, 7.3));
        let misses = shot.iter().map(|(pixel, color)| {
            let drawn = (minamo_core::linear_to_srgb(color.x) * 2.0 - 1.0) * params.wave_height;
            let at = pool.water.camera.ray(pixel).hit_plane(Vec3::Y * drawn, Vec3::Y).unwrap();
            drawn - server.height_at([at.x, at.z])
        });
        let misses: Vec<f32> = misses.collect();
        check!(rms(misses.iter().copied()), < 0.01, "{solver:?}");
        check!(misses.iter().fold(0.0_f32, |most, miss| most.max(miss.abs())), < 0.02 * params.wave_height);
    }
}

#[test]
fn no_tile_repeats_within_sight() {
    let sea = waves(WaterParams::OCEAN, 2.0);
    let patch = |x: f32| {
        (0..4096).map(|i| sea.height_at([x + (i % 64) as f32 * 3.0, (i / 64) as f32 * 3.0])).collect::<Vec<_>>()
    };
    let here = patch(0.0);
    for shift in [53.81, 283.3, 566.6, TILE] {
        check!(rms(patch(shift).iter().zip(&here).map(|(a, b)| a - b)), > 0.5 * rms(here.iter().copied()), "{shift} m");
    }
}

#[test]
fn webgl2_draws_the_same_sea() {
    let shoot = |rig: Rig| {
        let canvas = rig.depth_canvas([96, 64]);
        let mut water =
            Water::new(&rig.device, &canvas.target, &rig.direction_sky().view, &rig.bumpy_normals()).unwrap();
        (water.params, water.camera) = (
            WaterParams { glitter: 0.0, ..WaterParams::STORM },
            Camera::perspective([0.0, 20.0, 30.0], Vec3::ZERO, 50.0, 1.5),
        );
        water.lighting.shadow = Some(crate::light::left_in_shadow(&rig, 2, false));
        [1.0, 2.0].map(|time| {
            rig.frame(&canvas, |encoder| {
                water
                    .prepare(&rig.queue, encoder, secs(time))
                    .map(|()| water.draw(&mut canvas.clear(encoder, wgpu::Color::BLACK)))
            })
        })
    };
    let backends = if cfg!(target_os = "linux") { wgpu::Backends::GL } else { wgpu::Backends::PRIMARY };
    let [usual, later] = shoot(Rig::new());
    let [limited, _] = shoot(Rig::on(&minamo_testkit::adapter(backends), wgpu::Limits::downlevel_webgl2_defaults()));
    check!(limited.mean_gap(&usual), < 0.1 * later.mean_gap(&usual));
    usual.check_snapshot(&snapshot("storm"), &later);
}

#[test]
fn a_gale_throws_spray_above_the_waves_and_a_breeze_none() {
    let mut pool = Pool::sized(WaterParams::STORM, [0.0; 3], [320, 120]);
    pool.look([0.0, 2.5, 0.0], [10.0, 2.5, 0.0], 30.0);
    for (wind_speed, sprays) in [(22.0, true), (12.0, false)] {
        pool.water.params.wind_speed = wind_speed;
        let misty = |time: f64| pool.alone(time).pixels.iter().filter(|pixel| (0.02..0.9).contains(&pixel.w)).count();
        assert_eq!([1.0, 4.0, 9.0].map(misty).iter().sum::<usize>() > 30, sprays);
    }
}

#[test]
fn waves_turn_to_a_beach_break_and_run_up_it() {
    // The wind blows at 45 degrees to a beach that rises along +z.
    let params = WaterParams { wind_angle: 45.0, swell_height: 0.0, glitter: 0.0, ..WaterParams::OCEAN };
    let mut pool = Pool::new(params, [0.0; 3]);
    pool.water.bed = Some(
        Patch::from_depths(&pool.rig.device, &pool.rig.queue, [0.0, -150.0], [400.0; 2], |at| -0.04 * at.y).unwrap(),
    );
    pool.look([0.0, 70.0, -29.0], [0.0, 0.0, -30.0], 60.0);
    let frames = [0.0, 0.6, 1.2, 1.8, 2.4, 3.0, 3.6, 4.2, 4.8].map(|time| {
        let shot = pool.alone(time);
        let row = |z: f32| (0..300).map(|i| pool.water.surface_at([i as f32 - 150.0, z])).collect::<Vec<_>>();
        (shot, [-300.0, -14.0, 0.0].map(row))
    });
    let all = |row: usize| frames[2..].iter().flat_map(move |(_, rows)| rows[row].clone()).collect::<Vec<_>>();
    let [deep, surf, edge] = [0, 1, 2].map(|row| rms(all(row).iter().map(|point| point.height)));
    assert!(deep > 1.2 * surf && surf > 1.2 * edge && edge > 0.04, "{deep} {surf} {edge}");
    let slant = |row: usize| {
        rms(all(row).iter().map(|point| point.normal.x)) / rms(all(row).iter().map(|point| point.normal.z))
    };
    check!(slant(1), < 0.6 * slant(0));

    // Some lines across the surf are white from end to end, and some are clear.
    let whiteness = |z: f32| (-20..20).map(|x| pool.seen(&frames[4].0, [x as f32, 0.0, z]).x).sum::<f32>() / 40.0;
    let lines: Vec<f32> = (3..35).map(|z| whiteness(-z as f32)).collect();
    assert!(lines.iter().any(|line| *line > 0.5) && lines.iter().any(|line| *line < 0.2), "{lines:?}");
    frames[4].0.check_snapshot(&snapshot("surf"), &frames[7].0);
    check!(largest_miss(&mut pool, 5.0), < 0.02);
}

#[test]
fn many_heights_at_once_are_the_single_ones() {
    let points: Vec<_> = (0..1000).map(|i| glam::Vec2::from_angle(i as f32) * i as f32).collect();
    for params in [WaterParams::STORM, WaterParams::DEFAULT] {
        let waves = Waves::new(&params, glam::Mat4::from_translation(glam::Vec3::Y), minamo_testkit::secs(3.0), None);
        assert_eq!(waves.heights_at(&points), Vec::from_iter(points.iter().map(|at| waves.height_at(*at))));
    }
}

#[test]
#[ignore = "a long run: scripts/soak"]
fn an_hour_of_storm_keeps_its_height_and_its_foam_and_ends_where_a_seek_does() {
    let storm = || Pool::sized(WaterParams::STORM, [0.0, 120.0, 60.0], [64, 48]);
    let mut pool = storm();
    // Frames this close carry their foam on, and do not replay it.
    let brightness: Vec<f32> = (0..3600)
        .map(|second| pool.alone(second.into()))
        .map(|shot| shot.pixels.iter().map(|pixel| pixel.x).sum::<f32>() / shot.pixels.len() as f32)
        .collect();
    let [early, late] = [&brightness[10..610], &brightness[3000..]].map(|part| part.iter().sum::<f32>() / 600.0);
    println!("brightness {early} early, {late} late");
    check!((late / early - 1.0).abs(), < 0.03);
    check!(pool.alone(3600.0).mean_gap(&storm().alone(3600.0)), < 1e-3);
    let significant_height = 4.0 * rms(heights(WaterParams::STORM, 3600.0).into_iter());
    check!((significant_height / WaterParams::STORM.wave_height.hypot(WaterParams::STORM.swell_height) - 1.0).abs(), < 0.1);
}
