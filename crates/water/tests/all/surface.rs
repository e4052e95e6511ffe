//! The surface's shape, and how it sits over a scene.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use minamo_core::linear_to_srgb;
use minamo_testkit::{Rig, check, linear_image, secs};
use minamo_water::{Camera, Geometry, Green, Image, Inspect, Patch, Sky, Sun, Water, WaterParams};

use crate::pool::{Pool, STILL};

#[test]
fn classic_follows_the_formula() {
    let (t, eye, sun) = (0.9, Vec3::new(1.0, 5.0, 5.0), Vec3::new(-0.1, 0.7, -0.7).normalize());
    let mut pool = Pool::new(WaterParams::CLASSIC, eye.into());
    let tilted = Image::from_fn(1, 1, |_, _| [150, 110, 255, 255])
        .unwrap()
        .upload_normal_map(&pool.rig.device, &pool.rig.queue, Green::Up)
        .unwrap();
    pool.water.set_textures(&pool.rig.direction_sky().view, &tilted).unwrap();
    pool.water.sun = Sun { direction: sun, ..Default::default() };
    let shot = pool.alone(t.into());

    let y = |at: Vec2| 0.1 * (at / 8.0 + 0.5).map(|x| ((2.0 * x - 1.0).abs() * 12.0 + t).sin()).element_sum() / 2.0;
    let (mut errors, mut brightest) = (vec![], 0.0_f32);
    for (pixel, drawn) in shot.iter() {
        let ray = pool.water.camera.ray(pixel);
        let hit = (0..12).fold(Vec3::ZERO, |hit, _| ray.hit_plane(Vec3::Y * y(hit.xz()), Vec3::Y).unwrap());
        if hit.xz().abs().max_element() > 3.8 || hit.xz().abs().min_element() < 0.1 {
            continue;
        }
        let tangent =
            |step: Vec2| Vec3::new(2.0 * step.x, y(hit.xz() + step) - y(hit.xz() - step), 2.0 * step.y).normalize();
        let (along_u, along_v, map) =
            (tangent(Vec2::X * 0.01), tangent(Vec2::Y * 0.01), Vec2::new(150.0, 110.0) / 127.5 - 1.0);
        let n = (along_u * map.x - along_v * map.y
            + along_v.cross(along_u).normalize() * (1.0 - map.length_squared()).sqrt())
        .normalize();
        let v = (eye - hit).normalize();
        let (rim, spec) =
            ((1.0 - n.dot(v).clamp(0.0, 1.0)).powf(1.5), n.dot((sun + v).normalize()).clamp(0.0, 1.0).powi(150));
        let (color, alpha) = (((-v).reflect(n) * 0.5 + 0.5) * rim + spec * 3.0, ((rim + 0.5).min(1.0) + spec).min(1.0));
        errors.push((drawn - (color * alpha).extend(alpha)).abs().max_element() / (1.0 + 3.0 * spec));
        brightest = brightest.max(spec);
        check!((pool.water.height_at(hit.xz()) - y(hit.xz())).abs(), < 1e-4);
    }
    assert!(errors.len() > 5000 && brightest > 0.8);
    check!(errors.iter().fold(0.0_f32, |a, b| a.max(*b)), < 0.03);
}

#[test]
fn the_normal_layers_cross_and_follow_a_flow_map() {
    let mut pool =
        Pool::new(WaterParams { wave_height: 0.0, normal_speed: 0.1, ..WaterParams::CLASSIC }, [0.0, 5.0, 5.0]);
    pool.look_down(3.0);
    pool.water.inspect = Inspect::Normal;
    let (start, later) = (pool.alone(0.0), pool.alone(1.0));
    for channel in 0..2 {
        check!(start.pixels.iter().zip(&later.pixels).map(|(a, b)| (a - b)[channel].abs()).fold(0.0, f32::max), > 0.05);
    }

    pool.water.params = WaterParams { normal_strength: 1.0, normal_speed: 0.0, flow_speed: 1.0, ..STILL };
    let slopes = |pool: &mut Pool, flow: f32| {
        pool.water.flow = Some(Patch::new(
            &pool.rig.picture([1, 1], |_| [0.5 + flow / 2.0, 0.5, 0.0, 1.0]),
            Vec2::ZERO,
            Vec2::splat(9.0),
        ));
        [0.75, 0.85].map(|time| pool.alone(time))
    };
    // In a tenth of a second the pattern moves four pixels.
    for (flow, [from, to]) in [(1.0, [0, 4]), (-1.0, [4, 0])] {
        let [before, after] = slopes(&mut pool, flow);
        check!(before.crop([from, 0], [150, 120]).mean_gap(&after.crop([to, 0], [150, 120])), < before.mean_gap(&after) / 3.0);
    }
}

#[test]
fn a_changing_wave_length_moves_the_surface_little_however_late_and_far() {
    let heights = |wave_length: f32| {
        let params = WaterParams { wave_length, ..WaterParams::DEFAULT };
        let waves = minamo_water::Waves::new(&params, glam::Mat4::IDENTITY, secs(36_000.0), None);
        (0..200).map(move |i| waves.height_at([900.0 + 0.77 * i as f32, 0.31 * i as f32]))
    };
    for length in (0..600).map(|step| 1.005_f32.powi(step)) {
        let change = heights(length).zip(heights(length * 1.005)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        check!(change, < 0.1 * WaterParams::DEFAULT.wave_height, "at {length} m");
    }
}

#[test]
fn queries_agree_with_the_drawn_surface() {
    for endless in [true, false] {
        let params = WaterParams {
            endless,
            size: 80.0,
            normal_strength: 0.0,
            wave_height: 1.7,
            wave_length: 20.0,
            choppiness: 1.0,
            ..WaterParams::DEFAULT
        };
        let mut pool = Pool::new(params, [0.0, 5.0, 5.0]);
        pool.look_down(45.0);
        pool.water.inspect = Inspect::Height;
        for (pixel, color) in pool.alone(7.3).iter() {
            let at = pool.water.camera.ray(pixel).hit_plane(Vec3::ZERO, Vec3::Y).unwrap().xz();
            let drawn = (linear_to_srgb(color.x) * 2.0 - 1.0) * params.wave_height;
            check!((drawn - pool.water.height_at(at)).abs(), < 0.01 * params.wave_height, "at {at}, endless: {endless}");
            let rise =
                |step: Vec2| (pool.water.waves().height_at(at + step) - pool.water.waves().height_at(at - step)) / 0.2;
            check!(pool.water.normal_at(at).distance(Vec3::new(-rise(Vec2::X * 0.1), 1.0, -rise(Vec2::Y * 0.1)).normalize()), < 0.02);
        }
    }
}

#[test]
fn endless_water_reaches_the_horizon_with_no_crack_and_no_sparkle() {
    let mut pool = Pool::new(WaterParams::OCEAN, [0.0; 3]);
    pool.water.sun.direction = Vec3::new(0.0, 0.3, -1.0);
    for x in [0.0, 13.37, -500.2] {
        pool.water.camera = Camera::perspective([x, 12.0, 0.0], [x, 12.0, -10.0], 50.0, 4.0 / 3.0);
        let [shot, next] = [2.0, 2.016].map(|time| pool.alone(time));
        assert!(shot.iter().all(|(uv, color)| (color.w > 0.9) == (uv.y > 0.5)));
        // Near water sparkles, which shows how large a sparkle is.
        check!(shot.largest_gap(&next), > 40.0);
        check!(shot.crop([0, 60], [160, 6]).largest_gap(&next.crop([0, 60], [160, 6])), < 10.0);
        check!(shot.crop([0, 60], [160, 2]).mean_gap(&next.crop([0, 60], [160, 2])), < 0.5);
    }
}

#[test]
fn the_scene_gives_depth_a_shore_and_a_reflection() {
    let mut pool = Pool::new(WaterParams { shore: 0.2, reflection: 1.0, ..STILL }, [0.0, 2.0, 5.0]);
    let shot = pool.over_scene();
    let [shore, shallow, deep] = [1.97, 1.0, -2.0].map(|x| pool.seen(&shot, [x, 0.0, 1.0]));
    check!(shore.distance(Vec4::new(0.5, 0.5, 0.5, 1.0)), < 0.03);
    assert!(shallow.y > deep.y + 0.1 && deep.z > deep.x * 1.3, "{shallow} {deep}");

    let mirrored = pool.seen(&shot, [-1.0, -0.5, 0.0]).x;
    pool.water.params.mirror_scene = false;
    let plain = pool.over_scene();
    check!(mirrored, > pool.seen(&plain, [-1.0, -0.5, 0.0]).x + 0.2);

    pool.water.params.foam = 2.0;
    let foamy = pool.over_scene();
    assert!(
        pool.seen(&foamy, [1.75, 0.0, 1.0]) != pool.seen(&plain, [1.75, 0.0, 1.0])
            && pool.seen(&foamy, [-2.0, 0.0, 1.0]) == pool.seen(&plain, [-2.0, 0.0, 1.0])
    );
}

#[test]
fn refraction_never_pulls_in_what_stands_in_front() {
    let params = WaterParams { normal_strength: 4.0, refraction: 4.0, reflection: 0.0, caustics: 0.0, ..STILL };
    let mut pool = Pool::new(params, [0.0, 3.0, 4.0]);
    let bent = pool.over_scene();
    pool.water.params.refraction = 0.0;
    let straight = pool.over_scene();
    assert!(bent.pixels.iter().zip(&straight.pixels).all(|(a, b)| (a.x > 0.55) == (b.x > 0.55)));
    check!(bent.largest_gap(&straight), > 5.0);
}

#[test]
fn with_no_backdrop_it_blends_by_fresnel_and_from_below_it_is_a_window() {
    let mut pool = Pool::new(WaterParams { depth: 0.0, reflection: 1.0, ..STILL }, [0.0, 1.0, 6.0]);
    let shot = pool.alone(0.0);
    assert!(pool.seen(&shot, [0.0, 0.0, 4.3]).w < 0.1 && pool.seen(&shot, [0.0, 0.0, -12.0]).w > 0.5);

    pool.water.params.clarity = 100.0;
    let overhead = |pool: &mut Pool, z: f32| {
        pool.water.camera = Camera::perspective([0.0, -1.0, z], Vec3::ZERO, 50.0, 4.0 / 3.0);
        pool.alone(0.0).at([0.5, 0.5]).y
    };
    assert!(overhead(&mut pool, 0.3) > 0.85 && overhead(&mut pool, 2.0) < 0.3);
}

#[test]
fn any_height_and_slope_texture_disturbs_it_where_it_lies() {
    let mut pool = Pool::new(WaterParams { disturbance: 1.0, ..STILL }, [0.0, 5.0, 5.0]);
    pool.look_down(6.0);
    pool.water.inspect = Inspect::Normal;
    pool.water.disturbance =
        Some(Patch::new(&pool.rig.picture([8, 8], |_| [0.0, 0.75, 0.0, 1.0]), [2.0, 0.0], [2.0, 2.0]));
    let shot = pool.alone(0.0);
    let normal_x = |x: f32| linear_to_srgb(pool.seen(&shot, [x, 0.0, 0.0]).x) * 2.0 - 1.0;
    assert!((normal_x(2.0) + 0.6).abs() < 0.01 && normal_x(0.0).abs() < 0.01);
}

#[test]
fn it_takes_the_hosts_own_mesh() {
    let mut pool = Pool::new(STILL, [0.0, 5.0, 5.0]);
    let triangle =
        Geometry::new(&[[0.0; 3], [2.0, 0.0, 0.0], [0.0, 0.0, 2.0]], &[[0.0; 2], [1.0, 0.0], [0.0, 1.0]], &[0, 1, 2])
            .unwrap();
    pool.water.set_mesh(Some(&triangle)).unwrap();
    let shot = pool.alone(0.0);
    assert!(pool.seen(&shot, [0.5, 0.0, 0.5]).w > 0.3 && pool.seen(&shot, [1.5, 0.0, 1.5]).w == 0.0);
}

#[test]
fn a_sun_too_bright_for_f16_leaves_no_black_or_nan_pixel() {
    let mut pool = Pool::new(WaterParams::DEFAULT, [0.0, 3.0, 5.0]);
    let sun = |uv: Vec2| {
        if uv.distance(Vec2::new(0.5, 0.33)) < 0.02 { [9e4, f32::INFINITY, 9e4, 1.0] } else { [0.3, 0.5, 0.9, 1.0] }
    };
    let sky = Sky::from_image(&pool.rig.device, &pool.rig.queue, &linear_image([256, 128], sun)).unwrap();
    check!(sky.sun.direction.distance(Vec3::new(0.0, 0.51, -0.86)), < 0.03);
    pool.water.set_textures(&sky.view, &pool.rig.bumpy_normals()).unwrap();
    pool.water.sun = sky.sun;
    for params in [WaterParams::DEFAULT, WaterParams { size: 200.0, ..WaterParams::CLASSIC }] {
        pool.water.params = params;
        assert!(
            pool.over_scene().pixels.iter().all(|color| color.is_finite() && color.truncate().max_element() > 0.01)
        );
    }
}

#[test]
fn endless_water_has_no_gap_from_any_camera() {
    let mut pool = Pool::new(WaterParams { shore: 0.0, ..WaterParams::OCEAN }, [0.0, 5.0, 5.0]);
    let mut random = minamo_core::Random::new(5, 0);
    for view in 0..24 {
        let eye = Vec3::new(random.range(-900.0, 900.0), 2.0 * 3_f32.powi(view % 6), random.range(-900.0, 900.0));
        let ahead = Vec2::from_angle(random.range(0.0, TAU)) * eye.y * random.range(0.1, 8.0);
        let at = Vec3::new(eye.x + ahead.x, 0.0, eye.z + ahead.y);
        pool.water.camera = match view % 6 {
            1 => Camera::orthographic(eye + (eye - at) * 9.0, at, eye.y, 4.0 / 3.0),
            _ => Camera::perspective(eye, at, random.range(10.0, 110.0), 4.0 / 3.0),
        };
        let shot = pool.alone(view.into());
        let below_horizon: Vec<_> =
            shot.iter().filter(|(uv, _)| pool.water.camera.ray(*uv).direction.y < -0.05).collect();
        assert!(below_horizon.len() > 5000 && below_horizon.iter().all(|(_, pixel)| pixel.w > 0.9), "view {view}");
    }
}

#[test]
fn a_normal_map_may_have_either_green_and_any_blue() {
    let rig = Rig::new();
    let canvas = rig.canvas([48; 2]);
    let normals = |green: f32, blue: u8, way: Green| {
        let image = Image::from_fn(64, 64, |x, y| {
            let slope = Vec2::new(0.3, 0.15) * ((2 * x + y) as f32 * TAU / 32.0).cos();
            [(127.5 - slope.x * 127.0).round() as u8, (127.5 + green * slope.y * 127.0).round() as u8, blue, 255]
        });
        let map = image.unwrap().upload_normal_map(&rig.device, &rig.queue, way).unwrap();
        let mut water = Water::new(&rig.device, &canvas.target, &rig.direction_sky().view, &map).unwrap();
        (water.params, water.inspect, water.camera) =
            (WaterParams::CLASSIC, Inspect::Normal, Camera::perspective([0.0, 4.0, 0.1], Vec3::ZERO, 50.0, 1.0));
        rig.frame(&canvas, |encoder| {
            water
                .prepare(&rig.queue, encoder, secs(0.0))
                .map(|()| water.draw(&mut canvas.clear(encoder, wgpu::Color::BLACK)))
        })
    };
    let usual = normals(1.0, 250, Green::Up);
    for (green, blue, way) in [(1.0, 0, Green::Detect), (-1.0, 250, Green::Detect), (-1.0, 90, Green::Down)] {
        check!(normals(green, blue, way).largest_gap(&usual), < 1.5);
    }
    check!(normals(-1.0, 250, Green::Up).largest_gap(&usual), > 10.0);
}

#[test]
fn a_camera_may_look_straight_down() {
    let mut pool = Pool::new(STILL, [0.0, 5.0, 0.0]);
    assert!(pool.alone(1.0).at([0.5, 0.5]).w > 0.0);
    check!(pool.water.camera.project([0.0, 0.0, -1.0]).unwrap().y, < 0.4);
}
