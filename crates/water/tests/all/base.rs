//! What the waves lie on: floors, slopes and beds.

use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, vec3};
use minamo_core::linear_to_srgb;
use minamo_testkit::{Shot, check, secs};
use minamo_water::{Buoyancy, Camera, Depths, Geometry, Inspect, Motion, Patch, WaterParams, Waves};

use crate::pool::{Pool, STILL, block};

const SQUARE: WaterParams = WaterParams { endless: false, size: 20.0, depth: 2.0, ..STILL };

/// It falls by a quarter along +x.
const SLOPE: f32 = -0.25;

fn scene_alone(pool: &mut Pool) -> Shot {
    let Pool { rig, canvas, water, host } = pool;
    rig.frame(canvas, |encoder| host.draw(rig, &mut canvas.clear(encoder, wgpu::Color::BLACK), &water.camera))
}

/// The same slope as a tilted square, and as a mesh.
fn slopes() -> [Pool; 2] {
    let [mut tilted, mut meshed] = [(); 2].map(|()| Pool::new(SQUARE, [0.0, 5.0, 5.0]));
    tilted.water.transform = Mat4::from_rotation_z(SLOPE.atan());
    let corners = [[-9.0, -9.0], [9.0, -9.0], [-9.0, 9.0], [9.0, 9.0]].map(|[x, z]| [x, SLOPE * x, z]);
    meshed.water.set_mesh(Some(&Geometry::new(&corners, &[[0.0; 2]; 4], &[0, 2, 1, 1, 2, 3]).unwrap())).unwrap();
    [tilted, meshed]
}

#[test]
fn a_pool_on_a_roof_leaves_the_room_below_dry() {
    let mut pool = Pool::new(SQUARE, [0.0; 3]);
    pool.water.transform = Mat4::from_translation(Vec3::Y * 10.0);
    pool.host.solids =
        vec![block([0.0, 7.9, 0.0], [30.0, 0.2, 30.0], [0.5; 3]), block([0.0, 8.0, -6.0], [9.0, 9.0, 0.2], [0.9; 3])];
    for (y, is_wet) in [(6.0, false), (9.0, true)] {
        pool.look([0.0, y, 0.0], [0.0, y, -6.0], 50.0);
        assert_eq!(pool.over_scene() != scene_alone(&mut pool), is_wet, "at {y} m");
        let motion = Motion { position: Vec3::Y * y, ..Default::default() };
        let push = Buoyancy::cuboid([1.0; 3]).push_in(&motion, |point| pool.water.water_at(point));
        assert_eq!(push.force.y > 0.0, is_wet);
    }
    let heights =
        [[9.0, 20.0, 9.0], [11.0, 9.5, 0.0]].map(|point| pool.water.waves().water_at(point).map(|water| water.height));
    assert_eq!(heights, [Some(10.0), None]);
    // Endless water has no floor.
    assert!(Waves::new(&STILL, Mat4::IDENTITY, secs(0.0), None).water_at([0.0, -500.0, 0.0]).is_some());
}

#[test]
fn sloped_water_answers_with_its_own_height_and_normal() {
    let up = vec3(-SLOPE, 1.0, 0.0).normalize();
    for mut pool in slopes() {
        pool.water.inspect = Inspect::Normal;
        let drawn = pool.alone(0.0).at([0.5, 0.5]);
        check!((linear_to_srgb(drawn.x) * 2.0 - 1.0 - up.x).abs(), < 0.005);
        for x in [-8.0, 0.3, 7.0] {
            let water = pool.water.water_at([x, SLOPE * x - 1.0, 2.0]).unwrap();
            check!((water.height - SLOPE * x).abs() + water.normal.distance(up), < 1e-4);
            check!((pool.water.height_at([x, 2.0]) - SLOPE * x).abs(), < 1e-4);
            assert_eq!(pool.water.water_at([x, SLOPE * x - 2.1, 2.0]), None);
        }
        assert_eq!(pool.water.water_at([10.5, 0.0, 0.0]), None);
    }
}

#[test]
fn sloped_water_is_lit_as_level_water_under_a_tilted_sky_is() {
    let turn = Mat4::from_rotation_z(SLOPE.atan());
    let params = WaterParams { depth: 100.0, mirror_scene: false, ..SQUARE };
    let mut level = Pool::new(params, [3.0, 1.2, 4.0]);
    level.water.lighting.sky_from_world = glam::Mat3::from_mat4(turn);
    level.water.sun.color = Vec3::ZERO;
    let expected = level.alone(0.0).crop([40, 50], [80, 70]);
    for mut pool in slopes() {
        pool.water.params = params;
        pool.water.sun.color = Vec3::ZERO;
        pool.water.camera = Camera { view: level.water.camera.view * turn.inverse(), ..level.water.camera };
        // All that differs is the sky's light in the water, which is taken from straight up.
        let flat =
            |shot: &Shot| shot.pixels.iter().map(|pixel| (pixel - shot.at([0.5, 0.99])).truncate()).collect::<Vec<_>>();
        let shot = pool.alone(0.0).crop([40, 50], [80, 70]);
        let misses = flat(&shot).into_iter().zip(flat(&expected)).map(|(a, b)| a.distance(b));
        check!(misses.fold(0.0, f32::max), < 0.1 * flat(&expected).iter().map(|color| color.length()).fold(0.0, f32::max));
    }
}

#[test]
fn a_camera_is_under_sloped_water_only_where_that_is_over_it() {
    for mut pool in slopes() {
        // Low down and in the air, and then high up and in the water. Each looks at a board in front of it.
        for (x, clearance) in [(7.0, 0.5), (-7.0, -0.5)] {
            let eye = vec3(x, SLOPE * x + clearance, 0.0);
            pool.host.solids = vec![block((eye - Vec3::Z * 2.0).into(), [0.4; 3], [1.0; 3])];
            pool.look(eye.into(), (eye - Vec3::Z).into(), 50.0);
            let red = pool.over_scene().at([0.5, 0.5]).x;
            assert!(if clearance > 0.0 { red == 1.0 } else { red < 0.5 }, "{red} at {x}");
        }
    }
}

#[test]
fn a_mesh_answers_on_each_of_its_triangles_however_it_is_turned() {
    let hill = |at: Vec2| (at.x * 0.4).sin() + 0.2 * at.y;
    let grid = Geometry::grid(40);
    // Built in the plane of x and y, as modelling tools have it.
    let lift = |vertex: &minamo_renderer::Vertex| {
        (vertex.position.xz() * 20.0).extend(-hill(vertex.position.xz() * 20.0)).to_array()
    };
    let positions: Vec<_> = grid.vertices().iter().map(lift).collect();
    let transform = Mat4::from_translation(Vec3::Y * 3.0) * Mat4::from_rotation_x(std::f32::consts::FRAC_PI_2);
    let mut waves = Waves::new(&SQUARE, transform, secs(0.0), None);
    waves.set_mesh(Some(&Geometry::new(&positions, &vec![[0.0; 2]; positions.len()], grid.indices()).unwrap()));
    let mut random = minamo_core::Random::new(2, 0);
    for at in (0..500).map(|_| Vec2::new(random.range(-9.0, 9.0), random.range(-9.0, 9.0))) {
        let water = waves.water_at([at.x, 50.0, at.y]).unwrap();
        check!((water.height - 3.0 - hill(at)).abs(), < 0.01, "at {at}");
        check!(water.normal.distance(vec3(-0.4 * (at.x * 0.4).cos(), 1.0, -0.2).normalize()), < 0.02, "at {at}");
    }
}

#[test]
fn a_bed_is_in_the_first_query_and_a_server_has_the_same_one() {
    let bed = Depths::from_fn([0.0, -150.0], [400.0; 2], |at| -0.04 * at.y).unwrap();
    let points: Vec<Vec2> = (0..50).map(|i| Vec2::new(3.1 * i as f32, -0.7 * i as f32 - 1.0)).collect();
    for params in [WaterParams::OCEAN, WaterParams { wave_height: 1.0, wave_length: 20.0, ..WaterParams::DEFAULT }] {
        let mut pool = Pool::sized(params, [0.0, 5.0, 5.0], [8, 8]);
        pool.water.bed = Some(Patch::upload_depths(&pool.rig.device, &pool.rig.queue, &bed).unwrap());
        pool.alone(2.0);
        let mut server = Waves::new(&params, Mat4::IDENTITY, secs(2.0), None);
        let open = server.heights_at(&points);
        server.set_bed(Some(&bed));
        assert_eq!(pool.water.waves().heights_at(&points), server.heights_at(&points));
        let energy = |heights: &[f32]| heights[..10].iter().map(|height| height * height).sum::<f32>();
        check!(energy(&server.heights_at(&points)), < 0.5 * energy(&open));
        assert!(server.water_at([0.0, 1.0, -20.0]).is_some() && server.water_at([0.0, -1.0, 30.0]).is_none());
    }
}

#[test]
fn a_bed_that_is_only_on_the_gpu_reaches_the_waves_with_no_other_query() {
    let mut pool = Pool::sized(WaterParams::DEFAULT, [0.0, 5.0, 5.0], [8, 8]);
    pool.water.bed = Some(Patch::new(&pool.rig.picture([1, 1], |_| [0.0, 0.0, 0.0, 1.0]), Vec2::ZERO, Vec2::ONE));
    [0.0, 0.1].into_iter().for_each(|time| _ = pool.alone(time));
    assert_eq!(pool.water.waves().height_at([1.0, 2.0]), 0.0);
}

#[test]
fn there_is_no_water_on_land_to_draw_or_to_dive_in() {
    let mut pool = Pool::new(WaterParams::DEFAULT, [0.0, 9.0, 0.1]);
    let quay = |at: Vec2| if at.x < 0.0 { 2.0 } else { -3.0 };
    pool.water.bed = Some(Patch::from_depths(&pool.rig.device, &pool.rig.queue, Vec2::ZERO, [100.0; 2], quay).unwrap());
    let shot = pool.alone(1.0);
    let covers = [-1.0, -0.03, 1.0].map(|x| pool.seen(&shot, [x, 0.0, 0.0]).w > 0.0);
    assert_eq!(covers, [true, true, false]);

    // A cellar.
    pool.host.solids = vec![block([23.0, -1.0, 0.0], [1.0; 3], [1.0; 3])];
    pool.look([20.0, -1.0, 0.0], [23.0, -1.0, 0.0], 50.0);
    assert!(pool.over_scene() == scene_alone(&mut pool));
}

#[test]
fn a_target_with_no_depth_can_dive_and_hides_water_behind_the_scene() {
    let mut pool = Pool::new(WaterParams::DEFAULT, [0.0; 3]);
    let flat = pool.rig.canvas([160, 120]);
    for (y, underwater_first) in [(-0.6, true), (-0.6, false), (1.0, false)] {
        pool.look([-2.0, y, 3.0], [-1.0, 0.0, 0.0], 60.0);
        pool.water.set_target(&pool.canvas.target).unwrap();
        let expected = pool.over_scene();
        let Pool { rig, canvas, water, host } = &mut pool;
        water.set_target(&flat.target).unwrap();
        let shot = rig.frame(&flat, |encoder| {
            host.draw(rig, &mut canvas.clear(encoder, wgpu::Color::BLACK), &water.camera)?;
            rig.paint(encoder, &flat, &canvas.color)?;
            water.prepare_over(&rig.queue, encoder, secs(1.0), canvas.backdrop())?;
            let mut pass = flat.resume(encoder);
            underwater_first.then(|| water.draw_underwater(&mut pass));
            water.draw(&mut pass);
            (!underwater_first).then(|| water.draw_underwater(&mut pass));
            Ok(())
        });
        check!(shot.mean_gap(&expected), < 0.5, "from {y} m");
    }
}
