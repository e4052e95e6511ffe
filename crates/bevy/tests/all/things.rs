//! Queries, floating, wakes and hulls.

use std::time::Duration;

use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_minamo::*;

use crate::check;
use crate::game::*;

const FLAT: WaterParams = WaterParams { wave_height: 0.0, disturbance: 1.0, ..WaterParams::DEFAULT };

fn height(app: &mut App, at: Vec3) -> Option<f32> {
    app.world_mut().run_system_once(move |water: WaterSurface| water.at(at)).unwrap().map(|point| point.height)
}

#[test]
fn a_server_knows_the_sea_and_floats_a_box_half_under() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, MinamoPlugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)));
    let sea = app.world_mut().spawn(Water(WaterParams::OCEAN)).id();
    app.world_mut().spawn((Water(WaterParams { endless: false, ..FLAT }), Transform::from_xyz(0.0, 50.0, 0.0)));
    let thing =
        app.world_mut().spawn((Floating::cuboid(vec3(2.0, 1.0, 2.0)), Transform::from_xyz(1.0, 52.0, 0.0))).id();
    (0..150).for_each(|_| app.update());
    check!((app.world().get::<Transform>(thing).unwrap().translation.y - 50.0).abs(), < 0.01);

    let waves = water::Waves::new(&WaterParams::OCEAN, Mat4::IDENTITY, app.world().resource::<Time>().elapsed(), None);
    assert_eq!(height(&mut app, vec3(3.0, 0.0, 1.0)), Some(waves.height_at([3.0, 1.0])));
    app.world_mut().despawn(sea);
    let places = [vec3(3.0, 49.0, 0.0), vec3(30.0, 49.0, 0.0), vec3(3.0, 40.0, 0.0)];
    assert_eq!(places.map(|at| height(&mut app, at)), [Some(50.0), None, None]);
}

#[test]
fn a_boat_leaves_foam_and_waves_that_game_code_feels() {
    let mut game = Game::new();
    game.spawn(Water(FLAT));
    game.camera(looking(vec3(0.0, 9.0, 2.0)));
    let (size, calm) = (vec3(1.5, 0.9, 3.8), game.shot());
    game.spawn((Floating::boat(size, 2.0), Wake::new(size), Transform::from_xyz(0.0, 0.0, 8.0)));
    let highest = (0..50).fold(0.0, |highest, _| {
        game.play(1);
        height(&mut game, Vec3::X * 1.5).unwrap().abs().max(highest)
    });
    check!(highest, > 0.03);
    check!(game.shot().mean(MIDDLE).x - calm.mean(MIDDLE).x, > 40.0);
}

#[test]
fn two_cameras_far_apart_each_see_their_boats_wake_and_a_shift_of_the_origin_keeps_it() {
    let mut game = Game::new();
    let water = game.spawn((Water(FLAT), WarmUp));
    let size = vec3(1.5, 0.9, 3.8);
    let mut moved = vec![water];
    for order in [0, 1] {
        let viewport = Some(bevy::camera::Viewport {
            physical_position: uvec2(80 * order, 0),
            physical_size: uvec2(80, 120),
            ..default()
        });
        let place = Transform::from_xyz(500.0 * order as f32, 0.0, 0.0);
        let (camera, transform) = looking(vec3(0.0, 9.0, 2.0));
        moved.push(game.camera((camera, place * transform, Camera { viewport, order: order as isize, ..default() })));
    }
    let middles = [[34, 54, 46, 66], [114, 54, 126, 66]];
    let calm = game.shot();
    moved.extend(
        [0.0, 500.0]
            .map(|x| game.spawn((Floating::boat(size, 2.0), Wake::new(size), Transform::from_xyz(x, 0.0, 8.0)))),
    );
    game.play(50);
    let wakes = game.shot();
    middles.into_iter().for_each(|middle| check!(wakes.mean(middle).x - calm.mean(middle).x, > 40.0));

    let by = vec3(1234.5, 0.0, -777.0);
    moved.into_iter().for_each(|entity| game.world_mut().get_mut::<Transform>(entity).unwrap().translation -= by);
    game.world_mut().write_message(ShiftOrigin { by });
    check!(game.shot().gap(&wakes, WHOLE), < 1.0);
}

#[test]
fn a_hull_stays_dry_and_a_click_ripples_the_water() {
    let mut game = Game::new();
    game.spawn((
        Water(FLAT),
        ClickWave(ClickWaveParams { resolution: 128, drop_size: 0.06, ..ClickWaveParams::STONE }),
    ));
    game.camera(looking(vec3(0.0, 7.0, 3.0)));
    let calm = game.shot();
    let hull = game.spawn(DryHull(Hull::cuboid(Vec3::NEG_ONE, Vec3::ONE).unwrap()));
    check!(game.shot().mean(MIDDLE).length(), == 0.0);
    game.world_mut().despawn(hull);

    game.click(vec2(40.0, 60.0));
    assert!((0..6).any(|_| {
        game.play(1);
        height(&mut game, Vec3::X * -2.1).unwrap().abs() > 0.005
    }));
    check!(height(&mut game, Vec3::X * 2.1).unwrap().abs(), < 0.001);
    check!(calm.mean(MIDDLE).length(), > 50.0);
}
