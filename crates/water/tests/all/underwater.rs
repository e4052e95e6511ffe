//! The view from below, and hulls.

use glam::{Mat4, Vec3, vec3};
use minamo_testkit::{assert_fails, check, secs};
use minamo_water::{Hull, WaterParams};

use crate::light::left_in_shadow;
use crate::pool::{Pool, STILL, block, snapshot};

const WHITE: [f32; 3] = [1.0; 3];

fn diver(params: WaterParams) -> Pool {
    let mut pool = Pool::new(params, [0.0, -1.0, 5.0]);
    pool.set_sky(|_| Vec3::splat(0.6));
    pool.host.sky = Some((pool.rig.sky(|_| Vec3::splat(0.6)).view, 1.0));
    pool.lay_bed(3.0, [0.5; 3]);
    pool
}

#[test]
fn things_lose_their_red_and_then_fade_with_distance() {
    let mut pool = diver(WaterParams { caustics: 0.0, ..STILL });
    pool.host.solids.extend(
        [(-0.2, 1.0), (0.0, 4.0), (6.0, 30.0)].map(|(x, away)| block([x, -1.0, -away], [0.1 * away; 3], WHITE)),
    );
    pool.look([0.0, -1.0, 0.0], [0.0, -1.0, -1.0], 50.0);
    let shot = pool.over_scene();
    let [near, middle, far, open] =
        [[-0.2, -1.0, -1.0], [0.0, -1.0, -4.0], [6.0, -1.0, -30.0], [12.0, -1.0, -30.0]].map(|at| pool.seen(&shot, at));
    assert!(near.x > 3.0 * middle.x && near.y > middle.y && middle.y > 3.0 * middle.x, "{near} {middle}");
    assert!(far.distance(open) < 0.03 && open.z > 4.0 * open.x, "{far} {open}");
}

#[test]
fn snells_window_is_97_degrees_wide() {
    let mut pool = diver(WaterParams { clarity: 100.0, mirror_scene: false, roughness: 0.0, ..STILL });
    pool.look([0.0, -1.0, 0.001], [0.0; 3], 120.0);
    let shot = pool.over_scene();
    let widest = shot
        .iter()
        .filter(|(_, color)| color.x > 0.08)
        .map(|(uv, _)| pool.water.camera.ray(uv).direction.y.acos())
        .fold(0.0, f32::max);
    check!((2.0 * widest.to_degrees() - 97.0).abs(), < 1.0);
    pool.water.params.normal_strength = 0.4;
    pool.over_scene().check_snapshot(&snapshot("snell"), &shot);
}

#[test]
fn the_bed_looks_the_same_from_just_above_and_just_below() {
    let mut pool = diver(WaterParams { reflection: 0.0, ..STILL });
    let [above, below] = [0.11, 0.09].map(|y| {
        pool.look([0.0, y, 0.001], [0.0, -3.0, 0.0], 30.0);
        pool.over_scene()
    });
    check!(above.largest_gap(&below), < 2.0);
    check!(below.at([0.5, 0.5]).x, < 0.1);
}

#[test]
fn the_waterline_crosses_the_frame_with_no_pop_and_no_gap() {
    let mut pool = diver(WaterParams { glitter: 0.0, foam: 0.0, ..WaterParams::DEFAULT });
    pool.over_scene();
    let level = pool.water.height_at([0.0, 4.9]);
    let shots: Vec<_> = (-40..=40)
        .map(|step| {
            let y = level - 0.002 * step as f32;
            pool.look([0.0, y, 5.0], [0.0, y, 0.0], 50.0);
            pool.over_scene()
        })
        .collect();
    // The bed is grey, and so is the sky: nowhere under the horizon may either show bare.
    for shot in &shots {
        assert!(
            shot.crop([0, 70], [160, 50]).pixels.iter().all(|pixel| (pixel.x - 0.5).abs() > 0.002 || pixel.z > 0.502)
        );
    }
    let steps = shots.windows(2).map(|pair| pair[0].mean_gap(&pair[1]));
    check!(steps.fold(0.0, f32::max), < 0.15 * shots[0].mean_gap(&shots[80]));
    let half = &shots[40];
    assert!(half.at([0.5, 0.1]).x > 0.55 && half.at([0.5, 0.9]).x < 0.2);
    half.check_snapshot(&snapshot("waterline"), &shots[34]);
}

#[test]
fn the_underwater_draw_may_come_first_and_draws_nothing_in_the_air() {
    let mut pool = diver(WaterParams::DEFAULT);
    for (y, is_wet) in [(-1.0, true), (1.0, false)] {
        pool.look([0.0, y, 5.0], [0.0, y, 0.0], 50.0);
        let expected = pool.over_scene();
        let Pool { rig, canvas, water, host } = &mut pool;
        let [first, without] = [true, false].map(|dives| {
            rig.frame(canvas, |encoder| {
                host.draw(rig, &mut canvas.clear(encoder, wgpu::Color::BLACK), &water.camera)?;
                water.prepare_over(&rig.queue, encoder, secs(1.0), canvas.backdrop())?;
                let mut pass = canvas.resume(encoder);
                dives.then(|| water.draw_underwater(&mut pass));
                water.draw(&mut pass);
                Ok(())
            })
        });
        assert!(first == expected && (without != expected) == is_wet);
    }
}

#[test]
fn shafts_and_caustics_come_from_the_sun() {
    let mut pool = diver(WaterParams { wave_height: 0.0, ..WaterParams::DEFAULT });
    pool.water.sun.direction = vec3(0.0, 1.0, -0.1);
    pool.look([-15.0, -1.5, 0.0], [-15.0, -1.7, -1.0], 50.0);
    let ripple = |shot: &minamo_testkit::Shot, row: u32| {
        let line = shot.crop([40, row], [80, 1]).pixels;
        line.windows(4).map(|four| (four[0].y - four[3].y).abs() / four[0].y).sum::<f32>() / 77.0
    };
    let lit = pool.over_scene();
    pool.water.lighting.shadow = Some(left_in_shadow(&pool.rig, 1, false));
    let shaded = pool.over_scene();
    // Open water, and then the bed.
    for row in [36, 110] {
        check!(ripple(&lit, row), > 0.01 + 5.0 * ripple(&shaded, row), "row {row}");
    }
    lit.check_snapshot(&snapshot("shafts"), &shaded);
}

#[test]
fn a_hull_keeps_a_boats_floor_and_a_sunken_cabin_dry() {
    let mut pool = diver(WaterParams::DEFAULT);
    pool.host.solids.push(block([3.0, -0.5, 0.0], [2.0, 0.1, 2.0], [0.9, 0.1, 0.1]));
    pool.look([3.0, 6.0, 0.1], [3.0, 0.0, 0.0], 50.0);
    let flooded = pool.over_scene();
    let diamond = Hull::cuboid([-1.0; 3], [1.0; 3])
        .unwrap()
        .at(Mat4::from_translation(Vec3::X * 3.0) * Mat4::from_rotation_y(0.785) * Mat4::from_scale(Vec3::splat(0.6)));
    // Those out of view take no room.
    pool.water.hulls = (0..100)
        .rev()
        .map(|i| diamond.at(Mat4::from_translation(Vec3::Z * 9.0 * i as f32) * diamond.transform))
        .collect();
    let shot = pool.over_scene();
    check!(pool.seen(&shot, [3.6, 0.0, 0.0]).x, > 0.89);
    check!(pool.seen(&shot, [3.6, 0.0, 0.6]).x, < 0.8);
    shot.check_snapshot(&snapshot("hull"), &flooded);

    pool.host.solids = vec![block([-0.5, -2.0, -1.5], [0.4; 3], WHITE), block([1.0, -2.0, -3.5], [0.4; 3], WHITE)];
    pool.look([0.0, -2.0, 0.0], [0.0, -2.0, -1.0], 60.0);
    pool.water.hulls.clear();
    let wet = pool.over_scene();
    pool.water.hulls = vec![Hull::cuboid([-3.0, -3.0, -3.0], [3.0, -1.0, 1.0]).unwrap()];
    let shot = pool.over_scene();
    let outside = pool.seen(&shot, [1.0, -2.0, -3.5]).x;
    assert!(
        pool.seen(&shot, [-0.5, -2.0, -1.5]).x == 1.0
            && outside < 0.5
            && outside > 3.0 * pool.seen(&wet, [1.0, -2.0, -3.5]).x
    );

    assert_fails(Hull::cuboid([0.0; 3], [1.0, 0.0, 1.0]), "one plane");
    assert_fails(Hull::around([Vec3::ONE; 1000]), "at most 64");
    assert_fails(Hull::around([Vec3::NAN; 4]), "finite");
}
