//! The world, in a plain wgpu host.

use std::time::Duration;

use glam::{Mat4, Quat, Vec3, Vec3Swizzles, vec3};
use minamo_testkit::{Canvas, Rig, Shot, assert_fails, check, secs};
use minamo_world::*;

const FLAT: WaterParams =
    WaterParams { wave_height: 0.0, normal_strength: 0.0, glitter: 0.0, depth: 100.0, ..WaterParams::DEFAULT };
const BOAT: Vec3 = vec3(1.5, 0.9, 3.8);
const FRAME: Duration = Duration::from_millis(200);

struct Game {
    rig: Rig,
    canvas: Canvas,
    world: WaterWorld,
    time: Duration,
}

fn above(place: Vec3) -> Camera {
    Camera::perspective(place + vec3(0.0, 14.0, 6.0), place, 50.0, 4.0 / 3.0)
}

impl Game {
    fn new(params: WaterParams) -> Self {
        let rig = Rig::new();
        let canvas = rig.depth_canvas([80, 60]);
        let water = Water::new(&rig.device, &canvas.target, &rig.sky(|_| Vec3::splat(0.5)).view, &rig.bumpy_normals());
        let mut world = WaterWorld::new(water.unwrap());
        world.params = params;
        world.camera = above(Vec3::ZERO);
        world.ripples.resolution = 256;
        Self { rig, canvas, world, time: Duration::ZERO }
    }

    /// Boats pass through each of `places` along -z at 4 m/s, and end 4 m past them.
    fn sail(&mut self, places: &[Vec3], cameras: &[Camera]) {
        for frame in -10..=5 {
            self.time += FRAME;
            for (id, place) in (0..).zip(places) {
                let position = place - Vec3::Z * 0.8 * frame as f32;
                self.world.move_body(id, Body::new(BOAT, position, Quat::IDENTITY), self.time).unwrap();
            }
            self.update(cameras);
        }
    }

    fn update(&mut self, cameras: &[Camera]) {
        self.rig.submit(|encoder| self.world.update(&self.rig.queue, encoder, self.time, cameras)).unwrap();
        self.rig.wait();
    }

    fn shot(&self, camera: Camera) -> Shot {
        let mut view = self.world.new_view(&self.canvas.target).unwrap();
        view.camera = camera;
        self.rig.frame(&self.canvas, |encoder| {
            self.world.prepare_view(&mut view, &self.rig.queue, encoder, None)?;
            view.draw(&mut self.canvas.clear(encoder, wgpu::Color::BLACK));
            Ok(())
        })
    }

    /// Whether foam shows there, and things feel waves.
    fn has_wake(&self, place: Vec3) -> bool {
        let heights =
            (-8..=8).map(|step| self.world.surface_at(place + Vec3::X * 0.5 * step as f32).unwrap().height.abs());
        self.shot(above(place)).at([0.5, 0.5]).x > 0.15 && heights.fold(0.0, f32::max) > 0.02
    }
}

#[test]
fn every_camera_sees_the_wake_of_its_own_boat() {
    let places = [Vec3::ZERO, Vec3::X * 900.0, Vec3::Z * -20_000.0];
    let mut game = Game::new(FLAT);
    game.sail(&places, &places.map(above));
    assert_eq!(places.map(|place| game.has_wake(place)), [true; 3]);
    assert!(game.world.grids().count() == 3 && !game.has_wake(Vec3::X * 450.0));

    // Cameras that watch one boat share its grid.
    game.time += secs(6.0);
    game.sail(&places, &[above(Vec3::ZERO), above(Vec3::X * 3.0)]);
    assert!(game.world.grids().count() == 1 && game.has_wake(Vec3::ZERO));
}

#[test]
fn a_wake_outlasts_a_short_cut_to_somewhere_else() {
    let mut game = Game::new(FLAT);
    game.sail(&[Vec3::ZERO], &[above(Vec3::ZERO)]);
    for place in [Vec3::X * 300.0, Vec3::X * 300.0, Vec3::ZERO, Vec3::ZERO] {
        game.time += FRAME / 2;
        game.update(&[above(place)]);
    }
    assert!(game.has_wake(Vec3::ZERO));
}

#[test]
fn a_current_gives_a_wake_to_what_stands_in_it_and_none_to_what_drifts() {
    let river = WaterParams { flow_speed: 4.0, wind_angle: -90.0, ..FLAT };
    let mut game = Game::new(river);
    game.sail(&[Vec3::ZERO], &[above(Vec3::ZERO)]);
    assert!(game.shot(above(Vec3::ZERO)).at([0.5, 0.5]).x < 0.1);

    let mut game = Game::new(river);
    for _ in 0..16 {
        game.time += FRAME;
        game.world.move_body(0, Body::new(BOAT, Vec3::Z * 4.0, Quat::IDENTITY), game.time).unwrap();
        game.update(&[above(Vec3::ZERO)]);
    }
    assert!(game.has_wake(Vec3::ZERO) && !game.has_wake(Vec3::Z * 12.0));
}

#[test]
fn a_wake_is_as_strong_on_a_lake_as_on_the_sea() {
    let mut game = Game::new(WaterParams { wave_height: 0.0, normal_strength: 0.0, depth: 100.0, ..WaterParams::LAKE });
    game.sail(&[Vec3::ZERO], &[above(Vec3::ZERO)]);
    assert!(game.has_wake(Vec3::ZERO));
    game.world.ripple_strength = None;
    game.update(&[above(Vec3::ZERO)]);
    assert!(!game.has_wake(Vec3::ZERO));
}

#[test]
fn a_crate_far_off_does_not_take_the_boats_wake_though_both_are_in_view() {
    let mut game = Game::new(FLAT);
    game.world.move_body(9, Body::new([1.0; 3], [0.0, 0.0, -200.0], Quat::IDENTITY), game.time).unwrap();
    game.sail(&[Vec3::ZERO], &[Camera::perspective([0.0, 5.0, 20.0], [0.0, 0.0, -40.0], 60.0, 1.5)]);
    assert!(game.has_wake(Vec3::ZERO));
}

#[test]
fn a_boat_that_is_seen_from_a_far_shore_has_its_wake() {
    let mut game = Game::new(FLAT);
    game.sail(&[Vec3::ZERO], &[Camera::perspective([150.0, 2.0, 0.0], Vec3::Y * 2.0, 20.0, 1.5)]);
    assert!(game.has_wake(Vec3::ZERO));
}

#[test]
fn wakes_reach_the_ends_of_a_bounded_lake() {
    let mut game = Game::new(WaterParams { endless: false, size: 400.0, ..FLAT });
    let place = vec3(170.0, 0.0, -150.0);
    game.sail(&[place], &[above(place)]);
    assert!(game.has_wake(place));
}

#[test]
fn a_shift_of_the_origin_leaves_the_wake_and_the_waves_as_they_were() {
    let mut game = Game::new(WaterParams { wave_height: 0.2, normal_strength: 0.5, ..FLAT });
    game.sail(&[Vec3::ZERO], &[above(Vec3::ZERO)]);
    let before = game.shot(above(Vec3::ZERO));
    let felt = game.world.surface_at([1.0, 0.0, 2.0]).unwrap();

    let by = vec3(333.25, 8.0, -1000.5);
    game.world.shift_origin(by).unwrap();
    check!((game.world.surface_at(vec3(1.0, 0.0, 2.0) - by).unwrap().height + by.y - felt.height).abs(), < 1e-3);
    game.update(&[above(-by)]);
    check!(game.shot(above(-by)).mean_gap(&before), < 0.2);
    game.time += FRAME;
    game.update(&[above(-by)]);
    assert!(game.shot(above(-by)).at([0.5, 0.5]).x > 0.15);
}

#[test]
fn a_splash_is_as_high_in_metres_on_any_grid_and_a_drop_stays_small() {
    let highest = |size: f32, disturb: &dyn Fn(&mut WaterWorld)| {
        let mut game = Game::new(FLAT);
        game.world.ripples.size = size;
        game.world.ripples.resolution = 512;
        disturb(&mut game.world);
        let frames = (1..=8).map(|frame| {
            game.time = secs(0.1 * f64::from(frame));
            game.update(&[above(Vec3::ZERO)]);
            game.world.surface_at([2.0, 0.0, 1.0]).unwrap().height.abs()
        });
        frames.fold(0.0, f32::max)
    };
    let [small, large] =
        [20.0, 80.0].map(|size| highest(size, &|world| world.splash([2.0, 1.0], 0.5, Duration::ZERO).unwrap()));
    assert!((0.1..0.6).contains(&small) && (large / small - 1.0).abs() < 0.25, "{small} {large}");
    let drop = highest(80.0, &|world| {
        world.touch([2.0, 1.0], Gesture::Drop { size: 1.0, strength: 1.0 }, Duration::ZERO).unwrap()
    });
    assert!((0.01..0.25).contains(&drop), "{drop}");
}

#[test]
fn calm_water_has_no_grid_and_a_warm_up_covers_the_first_wake() {
    let mut game = Game::new(FLAT);
    game.rig.submit(|encoder| game.world.warm_up(&game.rig.queue, encoder, game.time, None)).unwrap();
    assert!(game.world.grids().count() == 0 && game.world.disturbance.is_none());
    let compiled = game.world.pipeline_count();
    game.world.splash([0.0, 0.0], 0.3, game.time).unwrap();
    for (seconds, is_rippled) in [(0.1, true), (200.0, false)] {
        game.rig.submit(|encoder| game.world.prepare(&game.rig.queue, encoder, secs(seconds))).unwrap();
        assert_eq!((game.world.disturbance.is_some(), game.world.pipeline_count()), (is_rippled, compiled));
    }
}

#[test]
fn a_server_floats_a_crate_in_a_pool_and_lets_one_under_it_fall() {
    let pool = WaterParams { endless: false, depth: 2.0, ..FLAT };
    let waves = Waves::new(&pool, Mat4::from_translation(Vec3::Y * 10.0), Duration::ZERO, None);
    let [afloat, below] = [10.5, 6.0].map(|y| {
        let mut thing = Floater::cuboid([1.0, 0.5, 1.0], [1.0, y, 0.0]);
        thing.advance(15.0, |point| waves.water_at(point));
        thing.motion.position
    });
    assert!((afloat.y - 10.0).abs() < 0.01 && afloat.xz().distance([1.0, 0.0].into()) < 0.01 && below.y < 0.0);
}

#[test]
fn wrong_input_says_what_to_change_and_the_next_frame_works() {
    let mut game = Game::new(FLAT);
    assert_fails(game.world.splash([0.0, 0.0], 0.0, game.time), "radius");
    assert_fails(game.world.splash([f32::NAN, 0.0], 1.0, game.time), "finite");
    assert_fails(game.world.move_body(0, Body::new([0.0; 3], Vec3::ZERO, Quat::IDENTITY), game.time), "side");
    assert_fails(game.world.move_body(0, Body::new(BOAT, Vec3::ZERO, Quat::IDENTITY * 0.0), game.time), "rotation");
    assert!(game.world.surface_at(Vec3::NAN).is_none());
    assert_fails(game.world.shift_origin(Vec3::INFINITY), "finite");
    game.world.ripple_area = Some(Area { center: glam::Vec2::ZERO, size: glam::Vec2::ZERO });
    assert_fails(game.rig.submit(|encoder| game.world.prepare(&game.rig.queue, encoder, game.time)), "ripple_area");
    game.world.ripple_area = None;
    game.sail(&[Vec3::ZERO], &[above(Vec3::ZERO)]);
    assert!(game.has_wake(Vec3::ZERO));
}

/// A channel that falls along x, already running at about 1.4 m/s.
fn river(solver: Solver) -> Game {
    let mut game = Game::new(FLAT);
    let land = Land::from_fn([80.0, 16.0], 0.5, |at| 0.04 * at.y * at.y - 0.002 * at.x).unwrap();
    let depths: Vec<f32> = land.places().map(|at| (1.0 - 0.04 * at.y * at.y).max(0.0)).collect();
    let start = FlowState::from_water(land, &depths, &vec![glam::Vec2::X * 1.4; depths.len()]).unwrap();
    game.world
        .set_river(Flow::new(&game.rig.device, start, FlowParams { solver, ..FlowParams::DEFAULT }).unwrap())
        .unwrap();
    game
}

#[test]
fn a_river_carries_a_crate_and_the_bank_holds_one() {
    for solver in [Solver::Cpu, Solver::Gpu] {
        let mut game = river(solver);
        let mut crates =
            [0.0, 7.0].map(|z| Floater::cuboid([0.5; 3], [-10.0, game.world.ground_at([-10.0, z]).max(1.0) + 0.3, z]));
        for _ in 0..100 {
            game.time += FRAME / 4;
            game.update(&[above(Vec3::ZERO)]);
            let world = &game.world;
            crates.iter_mut().for_each(|thing| {
                thing.advance_over(0.05, |point| world.surface_at(point), |at| world.ground_at(at).min(1.5))
            });
        }
        let [afloat, ashore] = crates.map(|thing| thing.motion.position);
        assert!((-5.0..-2.0).contains(&afloat.x) && (afloat.y - 1.0).abs() < 0.1, "{afloat}");
        assert!(ashore.abs_diff_eq(vec3(-10.0, 1.75, 7.0), 0.05), "{ashore}");
    }
}

#[test]
fn rings_on_a_river_drift_downstream() {
    let mut game = river(Solver::Cpu);
    game.world.ripples = ClickWaveParams { size: 24.0, resolution: 256, ..ClickWaveParams::STONE };
    game.world.splash([0.0, 0.0], 0.2, game.time).unwrap();
    for _ in 0..30 {
        game.time += FRAME / 4;
        game.update(&[above(Vec3::ZERO)]);
    }
    let is_rippled = |x: &f32| {
        let point = vec3(*x, 1.0, 0.0);
        (game.world.surface_at(point).unwrap().height - game.world.waves().water_at(point).unwrap().height).abs() > 2e-4
    };
    let rippled: Vec<f32> = (-80..=80).map(|step| step as f32 / 10.0).filter(is_rippled).collect();
    check!((rippled[0].midpoint(rippled[rippled.len() - 1]) - 1.4 * 1.5).abs(), < 0.5);
}

#[test]
fn land_that_is_set_late_starts_then_and_taking_it_away_leaves_a_plane() {
    let mut game = Game::new(FLAT);
    assert_fails(game.world.add_spring([0.0, 0.0], 1.0), "`set_land`");
    game.time = secs(500.0);
    game.update(&[]);
    game.world.set_land(Land::from_fn([10.0; 2], 0.5, |at| 7.0 + 0.1 * at.length_squared()).unwrap()).unwrap();
    assert_eq!(game.world.surface_at([0.0, 7.0, 0.0]), None);
    game.world.add_spring([0.0, 0.0], 1.0).unwrap();
    game.time += secs(1.0);
    game.update(&[]);
    check!((game.world.river.as_ref().unwrap().state().unwrap().volume() - 1.0).abs(), < 1e-3);
    check!(game.world.surface_at([0.0, 9.0, 0.0]).unwrap().height, > 7.0);
    game.world.river = None;
    game.update(&[]);
    assert_eq!(game.world.surface_at([0.0, 9.0, 0.0]).unwrap().height, 0.0);
}

#[test]
fn a_falling_crate_splashes_once_and_the_host_hears_of_it() {
    let mut game = Game::new(FLAT);
    let mut falling = Floater::cuboid([0.6; 3], [1.0, 10.3, 2.0]);
    let mut resting = Floater::cuboid([0.6; 3], [-3.0, 0.0, 0.0]);
    let mut heard = vec![];
    for _ in 0..50 {
        game.time += FRAME / 5;
        for (id, floater) in [(7, &mut falling), (8, &mut resting)] {
            floater.advance(0.04, |point| game.world.waves().water_at(point));
            game.world.move_body(id, floater.body(), game.time).unwrap();
        }
        game.update(&[above(Vec3::ZERO)]);
        heard.extend_from_slice(game.world.splashes());
    }
    let [Splash { body: Some(7), burst, .. }] = heard[..] else { panic!("{heard:?}") };
    check!((burst.time.as_secs_f32() - (20.0_f32 / 9.81).sqrt()).abs(), < 0.03);
    check!((burst.velocity.y + 14.0).abs(), < 1.5);
    check!(burst.at.distance(vec3(1.0, 0.0, 2.0)), < 0.01);
    assert_eq!(game.world.bursts, [burst]);

    game.world.splash([4.0, 4.0], 0.05, game.time).unwrap();
    game.update(&[]);
    assert!(matches!(game.world.splashes(), [Splash { body: None, .. }]));
    game.update(&[]);
    assert!(game.world.splashes().is_empty());
}

#[test]
fn a_bow_throws_spray_to_both_sides_and_makes_no_sound() {
    let mut game = Game::new(FLAT);
    game.sail(&[Vec3::ZERO], &[above(Vec3::ZERO)]);
    let thrown = &game.world.bursts;
    assert!(thrown.len() > 20 && game.world.splashes().is_empty());
    for burst in thrown {
        assert!(burst.kind == BurstKind::Spray && burst.velocity.y > 0.0 && burst.velocity.z < 0.0);
        assert!(burst.at.x * burst.velocity.x > 0.0, "{burst:?}");
    }
}

#[test]
fn surf_follows_the_camera_and_carries_what_floats() {
    let mut game = Game::new(WaterParams { quality: Quality::Low, swell_height: 1.5, ..WaterParams::OCEAN });
    game.world.set_coast(Land::from_fn([3000.0, 200.0], 2.0, |at| 0.04 * (at.y - 50.0)).unwrap()).unwrap();
    let mut log = Floater::cuboid([0.5, 0.3, 0.5], [1200.0, 0.0, 30.0]);
    let mut places = vec![];
    for _ in 0..70 {
        game.time += FRAME;
        game.update(&[above(vec3(1200.0, 0.0, 30.0))]);
        log.advance_over(0.2, |point| game.world.waves().water_at(point), |at| game.world.ground_at(at));
        places.push(log.motion.position);
    }
    assert!(game.world.field.as_ref().unwrap().water_at([1200.0, 30.0]).is_some());
    let span = places.iter().fold(Vec3::MIN, |most, at| most.max(*at))
        - places.iter().fold(Vec3::MAX, |least, at| least.min(*at));
    assert!(span.y > 0.25 && span.z > 1.5, "{span}");
}

#[test]
fn a_boat_that_runs_ashore_stops() {
    let waves = Waves::new(&FLAT, Mat4::IDENTITY, Duration::ZERO, None);
    let ground = |at: glam::Vec2| -0.04 * at.y;
    let mut boat = Floater::boat(BOAT, [0.0, 0.0, 40.0], 6.0);
    boat.advance_over(30.0, |point| waves.water_at(point).filter(|_| point.z > 0.0), ground);
    check!(boat.motion.velocity.length(), < 0.2);
    assert!((-20.0..15.0).contains(&boat.motion.position.z), "{}", boat.motion.position);
}
