//! Splashes, falls and rain.

use glam::{Vec3, vec3};
use minamo_flow::{Edit, Flow, FlowParams, Land, Solver};
use minamo_testkit::{Shot, assert_fails, check, secs};
use minamo_water::{Burst, Camera, Falloff, Fog, Inspect, WaterParams};

use crate::pool::{Pool, STILL, block, brightest};

/// Sees this many metres of air from the side, and no water.
fn from_the_side(height: f32) -> Pool {
    let mut pool = Pool::sized(STILL, [0.0; 3], [96, 96]);
    pool.host.solids = vec![block([0.0, -900.0, 0.0], [1.0; 3], [0.0; 3])];
    pool.water.camera = Camera::orthographic([0.0, 0.52 * height, 30.0], [0.0, 0.52 * height, 0.0], height, 1.0);
    pool
}

fn covered(shot: &Shot) -> f32 {
    shot.pixels.iter().map(|pixel| pixel.w).sum::<f32>() / shot.pixels.len() as f32
}

/// As a share of the frame's height.
fn top_of(shot: &Shot) -> f32 {
    shot.iter().filter(|(_, pixel)| pixel.w > 0.3).map(|(uv, _)| 1.0 - uv.y).fold(0.0, f32::max)
}

fn splash(speed: f32, radius: f32, seconds: f64) -> Burst {
    Burst::splash(Vec3::ZERO, Vec3::NEG_Y * speed, radius, secs(seconds))
}

#[test]
fn a_splash_follows_the_size_and_the_speed_of_what_made_it() {
    let height = |frame: f32, speed: f32, radius: f32| {
        let mut pool = from_the_side(frame);
        let mut at = |step: u32| {
            pool.water.bursts = vec![splash(speed, radius, 0.0)];
            top_of(&pool.alone(f64::from(step) * 0.06 * f64::from(frame).sqrt()))
        };
        frame * (1..12).map(&mut at).fold(0.0, f32::max)
    };
    let [pebble, slow, quick, truck] = [(1.0, 5.0, 0.02), (6.0, 3.0, 0.35), (6.0, 10.0, 0.35), (24.0, 14.0, 2.0)]
        .map(|(frame, speed, radius)| height(frame, speed, radius));
    assert!(
        (0.08..0.6).contains(&pebble) && (1.5..5.0).contains(&quick) && truck > 1.6 * quick,
        "{pebble}, {quick}, {truck}"
    );
    assert!(slow > 0.1 && slow < 0.3 * quick, "{slow}");
}

#[test]
fn a_splash_is_a_function_of_time_that_ends_and_loops() {
    let mut pool = from_the_side(4.0);
    pool.water.bursts.push(splash(8.0, 0.3, 1.0));
    assert_eq!(covered(&pool.alone(0.9)), 0.0);
    let first = pool.alone(1.3);
    check!(covered(&first), > 0.02);
    pool.alone(2.0);
    assert_eq!(pool.alone(1.3).largest_gap(&first), 0.0);
    assert_eq!(covered(&pool.alone(4.5)), 0.0, "every drop has come down");
    pool.water.loop_period = Some(secs(20.0));
    check!(pool.alone(41.3).mean_gap(&first), < 0.01);
    pool.water.loop_period = None;
    pool.alone(41.3);
    assert!(pool.water.bursts.is_empty());

    pool.water.bursts.push(splash(8.0, f32::NAN, 1.0));
    let Pool { rig, water, .. } = &mut pool;
    assert_fails(rig.submit(|encoder| water.prepare(&rig.queue, encoder, secs(1.0))), "radius");
    assert!(pool.alone(1.0).is_finite());
}

#[test]
fn spray_takes_the_hosts_sun_and_fog_and_hides_behind_the_scene() {
    let mut pool = from_the_side(4.0);
    pool.water.bursts.push(splash(9.0, 0.4, 0.7));
    let lit = brightest(&pool.over_scene());
    pool.water.sun.color *= 3.0;
    check!(brightest(&pool.over_scene()), > 1.4 * lit);
    pool.water.lighting.fog = Some(Fog::new(Vec3::X, Falloff::Exponential(1.0)));
    let fogged = pool.over_scene();
    assert!(fogged.pixels.iter().all(|pixel| pixel.y < 0.01) && brightest(&fogged) > 0.5);
    pool.host.solids = vec![block([0.0, 2.0, 5.0], [9.0, 9.0, 0.1], [0.0; 3])];
    assert_eq!(brightest(&pool.over_scene()), 0.0);
}

#[test]
fn a_splash_leaves_rings_that_spread_and_foam() {
    let mut pool = Pool::new(STILL, [0.0; 3]);
    pool.look_down(16.0);
    pool.water.inspect = Inspect::Normal;
    let calm = pool.alone(0.0);
    pool.water.bursts.push(splash(9.0, 0.3, 0.0));
    let mut reach = |seconds: f64| {
        let shot = pool.alone(seconds);
        let moved = shot.iter().zip(shot.gaps(&calm)).filter(|(_, gap)| *gap > 4.0);
        moved.map(|((uv, _), _)| (uv.y - 0.5).abs() * 16.0).fold(0.0, f32::max)
    };
    let [early, late] = [reach(1.0), reach(3.0)];
    assert!(early > 1.0 && late > 1.5 * early, "{early} m, and then {late} m");
    pool.water.inspect = Inspect::Off;
    let shot = pool.alone(3.0);
    check!(pool.seen(&shot, [0.3, 0.0, 0.3]).x, > 2.0 * pool.seen(&shot, [7.0, 0.0, 7.0]).x);
}

#[test]
fn rain_leaves_small_rings_and_jets_anywhere_and_repeats_in_a_loop() {
    for params in
        [STILL, WaterParams { wave_height: 0.01, swell_height: 0.0, normal_strength: 0.0, ..WaterParams::OCEAN }]
    {
        let mut pool = Pool::new(params, [0.0; 3]);
        pool.look([5000.0, 1.2, 0.01], [5000.0, 0.0, 0.0], 50.0);
        pool.water.inspect = Inspect::Normal;
        pool.water.loop_period = Some(secs(3.0));
        let dry = pool.alone(1.0);
        let mut ringed = |rain: f32| {
            pool.water.params.rain = rain;
            pool.alone(1.0).gaps(&dry).filter(|gap| *gap > 25.0).count()
        };
        let [shower, downpour] = [ringed(4.0), ringed(30.0)];
        assert!(shower > 50 && downpour > 2 * shower, "{shower} and {downpour} pixels");
        check!(pool.alone(4.0).mean_gap(&pool.alone(1.0)), < 0.1);
    }
    let mut pool = from_the_side(0.2);
    pool.water.camera = Camera::orthographic([0.0, 0.104, 3.0], [0.0, 0.104, 0.0], 0.2, 1.0);
    pool.water.params.rain = 50.0;
    let jets = (0..4).map(|step| 0.2 * top_of(&pool.alone(f64::from(step) * 0.3))).fold(0.0, f32::max);
    assert!((0.015..0.06).contains(&jets), "jets of {jets} m");
}

#[test]
fn rain_dulls_what_far_water_mirrors() {
    let mut pool = Pool::new(WaterParams { roughness: 0.0, ..STILL }, [0.0, 40.0, 60.0]);
    pool.set_sky(|way| Vec3::splat(0.5 + 0.5 * (30.0 * way.x).sin()));
    let mut contrast = |rain: f32| {
        pool.water.params.rain = rain;
        let shot = pool.alone(1.0);
        let row = || (20..80).map(|x| shot.at([x as f32 / 100.0, 0.5]).x);
        row().fold(0.0, f32::max) - row().fold(f32::MAX, f32::min)
    };
    check!(contrast(30.0), < 0.5 * contrast(0.0));
}

#[test]
fn a_fall_leaves_its_lip_and_goes_with_its_cliff() {
    let ground =
        |at: glam::Vec2| 0.4 * at.y.abs().min(3.0).powi(2) + if at.x < 0.0 { 6.0 - 0.02 * at.x } else { -0.01 * at.x };
    for solver in [Solver::Cpu, Solver::Gpu] {
        let mut pool = from_the_side(8.0);
        pool.water.params = WaterParams::RIVER;
        let land = Land::from_fn([24.0, 6.0], 0.25, ground).unwrap();
        let mut flow = Flow::new(&pool.rig.device, land, FlowParams { solver, ..FlowParams::DEFAULT }).unwrap();
        flow.add_spring([-8.0, 0.0], 1.0).unwrap();
        let until = |pool: &mut Pool, flow: &mut Flow, seconds: u32| {
            for second in flow.time().as_secs() as u32..=seconds {
                pool.rig.submit(|encoder| flow.prepare(&pool.rig.queue, encoder, secs(second.into()))).unwrap();
                pool.rig.wait();
            }
            pool.water.field = Some(flow.field());
            pool.alone(seconds.into())
        };
        let shot = until(&mut pool, &mut flow, 12);
        let out_at = |y: f32| {
            let row = (8..80).map(|step| step as f32 * 0.05).map(|x| (x, pool.seen(&shot, [x, y, 0.0]).w.powi(2)));
            let (sum, weight) = row.fold((0.0, 0.0), |(sum, weight), (x, alpha)| (sum + x * alpha, weight + alpha));
            check!(weight, > 2.0, "{solver:?} at {y} m");
            sum / weight
        };
        let speed = flow.field().water_at([-0.3, 0.0]).unwrap().velocity.x;
        for y in [4.5, 2.5] {
            let thrown = speed * (2.0 * (6.2 - y) / 9.81_f32).sqrt();
            check!((out_at(y) - thrown).abs(), < 0.3 * thrown, "{solver:?} at {y} m");
        }

        flow.edit(Edit::from_fn([-12.0, -3.0], [0.0, 3.0], |_, old| old - 6.0), flow.time()).unwrap();
        let shot = until(&mut pool, &mut flow, 14);
        assert_eq!(pool.seen(&shot, vec3(1.2, 4.5, 0.0).into()).w, 0.0);
        assert!(flow.field().lips.is_empty());
    }
}
