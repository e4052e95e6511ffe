//! Water on a simulated field.

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, vec3};
use minamo_flow::{Edges, Flow, FlowParams, FlowState, Land, Solver};
use minamo_testkit::{Shot, Solid, assert_fails, check, secs};
use minamo_water::{Camera, Geometry, Inspect, Quality, WaterParams};

use crate::pool::{Pool, STILL, block};

const PARAMS: FlowParams = FlowParams { edges: Edges::Wall, ..FlowParams::DEFAULT };
const MURKY: WaterParams = WaterParams { clarity: 0.05, shore: 0.005, caustics: 0.0, ..STILL };

/// Draws `start` as it is after `seconds`, over white ground of the same heights.
fn river(params: WaterParams, start: FlowState, solver: Solver, seconds: f64) -> Pool {
    let mut pool = Pool::new(params, [0.0, 9.0, 9.0]);
    let land = start.land().clone();
    let mut flow = Flow::new(&pool.rig.device, start, FlowParams { solver, ..PARAMS }).unwrap();
    pool.rig.submit(|encoder| flow.prepare(&pool.rig.queue, encoder, secs(seconds))).unwrap();
    pool.water.field = Some(flow.field());

    let across = land.cells().x;
    let corners: Vec<[f32; 3]> = land.points().map(Into::into).collect();
    let firsts = (0..corners.len() as u32 - across).filter(|first| first % across != across - 1);
    let indices: Vec<u32> = firsts.flat_map(|i| [i, i + across, i + 1, i + 1, i + across, i + across + 1]).collect();
    let ground = Geometry::new(&corners, &vec![[0.0; 2]; corners.len()], &indices).unwrap();
    pool.host.solids = vec![Solid(ground, Mat4::IDENTITY, [1.0; 3])];
    pool
}

/// A round lake of radius 5 m, on cells of a metre, whose surface is at `level`.
fn lake(level: f32) -> FlowState {
    let land = Land::from_fn([24.0; 2], 1.0, |at| level + 0.4 * (at.length() - 5.0)).unwrap();
    FlowState::filled(land, |_| level).unwrap()
}

/// Half a metre of water over flat land, which moves at `velocity`.
fn current(velocity: Vec2) -> FlowState {
    FlowState::from_water(Land::from_fn([40.0; 2], 0.5, |_| -0.5).unwrap(), &[0.5; 6400], &[velocity; 6400]).unwrap()
}

fn is_water(pool: &Pool, shot: &Shot, point: Vec3) -> bool {
    pool.seen(shot, point.into()).x < 0.7
}

#[test]
fn a_shore_follows_the_ground_and_not_the_cells() {
    for solver in [Solver::Cpu, Solver::Gpu] {
        let mut pool = river(MURKY, lake(0.0), solver, 0.0);
        pool.look_down(12.0);
        let [over, alone] = [pool.over_scene(), pool.alone(0.0)];
        for way in (0..60).map(|step| Vec2::from_angle(step as f32 * 0.105)) {
            let [inside, outside] = [4.7, 5.2].map(|out| vec3(way.x, 0.0, way.y) * out);
            assert!(is_water(&pool, &over, inside) && !is_water(&pool, &over, outside), "{solver:?} towards {way}");
            assert!(
                pool.seen(&alone, inside.into()).w > 0.5 && pool.seen(&alone, outside.into()).w < 0.02,
                "towards {way}"
            );
        }
    }
}

#[test]
fn a_brook_two_cells_wide_shows_all_along_from_far_away_and_its_banks_stay_dry() {
    let middle = |x: f32| 20.0 * (x * 0.03).sin();
    let land = Land::from_fn([400.0, 100.0], 1.0, |at| (0.5 * (at.y - middle(at.x)).abs() - 0.6).min(2.0)).unwrap();
    let start = FlowState::filled(land, |_| 0.0).unwrap();
    let mut pool = river(WaterParams { quality: Quality::Low, ..MURKY }, start, Solver::Cpu, 0.0);
    pool.look([150.0, 700.0, 100.0], [150.0, 0.0, 0.0], 4.0);
    let shot = pool.over_scene();
    for x in (125..175).map(|x| x as f32) {
        let [brook, bank] = [0.0, 2.5].map(|aside| is_water(&pool, &shot, vec3(x, 0.0, middle(x) + aside)));
        assert!(brook && !bank, "at {x}");
    }
}

#[test]
fn a_fall_shows_from_its_lip_to_its_foot_however_the_cliff_lies() {
    for skew in [0.0, 0.45, -0.45] {
        let is_above = |at: Vec2| at.y + skew * at.x < 0.0;
        let land = Land::from_fn([10.0, 16.0], 0.5, |at| if is_above(at) { 4.0 } else { 0.0 }).unwrap();
        let start = FlowState::filled(land, |at| if is_above(at) { 4.4 } else { 0.0 }).unwrap();
        let mut pool = river(WaterParams { foam: 1.0, ..STILL }, start, Solver::Cpu, 1.5);
        pool.host.solids[0].2 = [0.0; 3];
        pool.look([0.0, 3.0, 7.0], [0.0, 2.5, 0.0], 25.0);
        let face = pool.over_scene().crop([30, 30], [100, 60]);
        check!(face.pixels.iter().filter(|pixel| pixel.element_sum() > 1.05).count(), > 5400, "at {skew}");
    }
}

#[test]
fn from_far_away_a_lake_does_not_climb_its_cliff() {
    let land = Land::from_fn([20.0, 30.0], 0.5, |at| 5.0 * (-(at.y + 0.45 * at.x) / 0.6).clamp(0.0, 1.0)).unwrap();
    let mut pool = river(MURKY, FlowState::filled(land, |_| 1.5).unwrap(), Solver::Cpu, 0.0);
    for distance in [80.0, 200.0] {
        pool.look([0.2 * distance, 0.14 * distance, distance], [0.0, 2.5, 0.0], 450.0 / distance);
        let shot = pool.over_scene();
        let on_the_cliff = |step: i32| vec3(step as f32 / 10.0, 3.5, -0.045 * step as f32 - 0.4);
        assert!((-30..30).all(|step| !is_water(&pool, &shot, on_the_cliff(step))), "from {distance} m");
        assert!(is_water(&pool, &shot, vec3(0.0, 1.5, 5.0)));
    }
}

#[test]
fn queries_know_its_height_its_current_and_its_dry_land() {
    let mut pool = river(STILL, lake(300.0), Solver::Cpu, 0.0);
    pool.alone(0.0);
    let water = &pool.water;
    check!((water.water_at([3.0, 299.5, 0.0]).unwrap().height - 300.0).abs(), < 1e-3);
    assert_eq!([[6.0, 300.0, 0.0], [0.0, 290.0, 0.0], [99.0, 0.0, 0.0]].map(|point| water.water_at(point)), [None; 3]);
    let ray = Camera::perspective([9.0, 309.0, 0.0], [2.0, 300.0, 0.0], 50.0, 1.0).ray([0.5, 0.5]);
    assert!(water.waves().hit(&ray).unwrap().abs_diff_eq(vec3(2.0, 300.0, 0.0), 0.01));

    let mut pool = river(STILL, current(Vec2::new(1.5, -0.5)), Solver::Cpu, 0.0);
    pool.alone(0.0);
    assert!(pool.water.water_at(Vec3::ZERO).unwrap().velocity.xz().abs_diff_eq(Vec2::new(1.5, -0.5), 0.01));
}

#[test]
fn ripples_ride_the_current() {
    let params = WaterParams { normal_strength: 1.0, normal_speed: 0.0, ..STILL };
    let mut pool = river(params, current(Vec2::new(2.0, 0.0)), Solver::Cpu, 0.0);
    // A pixel is 5 cm, so they move four in a tenth of a second.
    pool.look_down(6.0);
    pool.water.inspect = Inspect::Normal;
    let [before, after] = [0.4, 0.5].map(|time| pool.alone(time));
    let gap = |shift: u32| before.crop([20, 20], [100, 80]).mean_gap(&after.crop([16 + shift, 20], [100, 80]));
    assert_eq!((0..12).min_by(|a, b| gap(*a).total_cmp(&gap(*b))), Some(8));
}

#[test]
fn a_bore_is_white_and_the_water_before_it_is_not() {
    let land = Land::from_fn([30.0, 20.0], 0.25, |_| -0.3).unwrap();
    let start = FlowState::filled(land, |at| if at.x < -4.0 { 1.5 } else { 0.0 }).unwrap();
    let mut pool = river(WaterParams { foam: 1.0, ..MURKY }, start, Solver::Cpu, 1.0);
    pool.look_down(12.0);
    let shot = pool.over_scene();
    let whiteness = |x: f32| (-10..10).map(|z| pool.seen(&shot, [x, 0.0, z as f32 / 2.0]).x).sum::<f32>() / 20.0;
    check!(whiteness(-0.7), > 4.0 * whiteness(4.0));
}

#[test]
fn a_camera_dives_into_it_from_the_first_frame_and_is_dry_in_a_hollow_beside_it() {
    let land = Land::from_fn([24.0; 2], 1.0, |at| if at.x.abs() < 1.0 { 3.0 } else { -3.0 }).unwrap();
    let start = FlowState::filled(land, |at| if at.x < 0.0 { 0.0 } else { -9.0 }).unwrap();
    for solver in [Solver::Cpu, Solver::Gpu] {
        let mut pool = river(MURKY, start.clone(), solver, 0.0);
        for (x, y, is_under) in [(-6.0, -1.5, true), (6.0, -1.5, false)] {
            pool.look([x, y, 0.0], [x, -3.0, -3.0], 50.0);
            assert_eq!(pool.over_scene().at([0.5, 0.5]).x < 0.7, is_under, "{solver:?} at {x}");
        }
    }
}

#[test]
fn a_lake_at_any_height_mirrors_what_stands_beside_it() {
    let redness = |mirror_scene: bool| {
        let mut pool = river(WaterParams { mirror_scene, ..MURKY }, lake(40.0), Solver::Cpu, 0.0);
        pool.host.solids.push(block([0.0, 42.0, -5.5], [3.0, 4.0, 0.2], [8.0, 0.0, 0.0]));
        pool.look([0.0, 41.0, 5.0], [0.0, 40.0, -3.0], 50.0);
        let shot = pool.over_scene();
        pool.seen(&shot, [0.0, 40.0, 0.0]).x
    };
    check!(redness(true), > redness(false) + 0.4);
}

#[test]
fn it_looks_the_same_after_a_shift_of_the_origin() {
    let mut pool = river(WaterParams::RIVER, lake(0.0), Solver::Cpu, 0.0);
    let before = pool.alone(1.0);
    let by = vec3(1024.0, 256.0, -512.0);
    pool.water.shift_origin(by).unwrap();
    pool.look((vec3(0.0, 9.0, 9.0) - by).into(), (-by).into(), 50.0);
    check!(pool.alone(1.0).mean_gap(&before), < 0.3);
    check!(before.at([0.5, 0.5]).w, > 0.5);
}

#[test]
fn a_field_with_no_device_is_refused() {
    let mut pool = Pool::new(STILL, [0.0, 9.0, 9.0]);
    pool.water.field = Some(Flow::without_device(lake(0.0), PARAMS).unwrap().field());
    assert_fails(pool.rig.submit(|encoder| pool.water.prepare(&pool.rig.queue, encoder, secs(0.0))), "`Flow::new`");
}
