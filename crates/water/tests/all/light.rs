//! The sky, the sun, and the host's light.

use glam::{Mat3, Mat4, Vec3, Vec4, vec3};
use minamo_renderer::gpu;
use minamo_testkit::{Rig, Shot, assert_fails, check, secs};
use minamo_water::{Camera, Falloff, Fog, Lamp, Sun, SunShadow, WaterParams};

use crate::pool::{Pool, STILL, brightest, snapshot};

const SUN: Vec3 = vec3(0.0, 0.5, -0.866);

fn day(direction: Vec3) -> Vec3 {
    vec3(0.2, 0.35, 0.7) + 2.0 * (-12.0 * direction.distance(SUN)).exp()
}

fn sunlit(params: WaterParams, size: [u32; 2]) -> Pool {
    let mut pool = Pool::sized(params, [0.0, 3.0, 6.0], size);
    pool.set_sky(day);
    pool.water.sun = Sun { direction: SUN, color: Vec3::ONE };
    pool
}

#[test]
fn unless_told_otherwise_the_light_comes_from_the_sky() {
    let mut pool = sunlit(WaterParams::OCEAN, [160, 120]);
    pool.water.sun = Sun::default();
    let sun = pool.set_sky(|direction| day(vec3(direction.z, direction.y, direction.x)));
    pool.look([6.0, 3.0, 0.0], [0.0; 3], 50.0);
    let found = pool.alone(1.0);
    pool.water.sun = sun;
    check!(found.mean_gap(&pool.alone(1.0)), < 3.0);
    check!(brightest(&found), > 1.0);

    // A moon and stars do not make it day.
    let night = pool.set_sky(|to| vec3(0.002, 0.003, 0.01) + f32::from(to.distance(vec3(-0.8, 0.6, 0.0)) < 0.03));
    for sun in [Sun::default(), night] {
        pool.water.sun = sun;
        check!(brightest(&pool.alone(1.0)), < 0.06);
    }
}

#[test]
fn the_water_is_linear_in_light_of_any_unit() {
    let mut pool = sunlit(WaterParams::OCEAN, [160, 120]);
    pool.water.lighting.lamps = vec![Lamp::point([1.0, 3.0, -4.0], [2.0, 1.0, 0.5])];
    let usual = pool.alone(1.0);
    pool.water.sun = Sun::from_lux(SUN, Vec3::ONE, 100_000.0);
    let scale = pool.water.sun.color.x;
    pool.water.lighting.lamps[0].color *= scale;
    pool.water.lighting.sky_brightness = scale;
    for brightness in [1.0, 500.0, 0.05] {
        pool.water.lighting.exposure = brightness / scale;
        let mut shot = pool.alone(1.0);
        shot.pixels.iter_mut().for_each(|pixel| *pixel /= Vec3::splat(brightness).extend(1.0));
        check!(shot.largest_gap(&usual), < 1.0, "at {brightness}");
    }
}

#[test]
fn the_sky_can_be_turned() {
    let mut pool = sunlit(WaterParams { glitter: 0.0, ..WaterParams::DEFAULT }, [160, 120]);
    let (turn, sky) = (Mat3::from_rotation_y(1.0), |to: Vec3| to * 0.5 + 0.5);
    pool.set_sky(|to| sky(turn * to));
    let expected = pool.alone(0.0);
    pool.set_sky(sky);
    check!(pool.alone(0.0).mean_gap(&expected), > 5.0);
    pool.water.lighting.sky_from_world = turn;
    check!(pool.alone(0.0).mean_gap(&expected), < 0.7);
}

/// The size of each group of white pixels that touch.
fn sparkles(shot: &Shot) -> Vec<usize> {
    let mut white: Vec<bool> = shot.pixels.iter().map(|pixel| pixel.truncate().min_element() > 0.85).collect();
    let width = shot.size[0] as isize;
    let grow = |first: usize| {
        let (mut waiting, mut size) = (vec![first as isize], 0);
        while let Some(at) = waiting.pop() {
            if white.get_mut(at as usize).is_some_and(std::mem::take) {
                size += 1;
                waiting.extend([1, -1, width, -width].map(|step| at + step));
            }
        }
        size
    };
    (0..shot.pixels.len()).map(grow).filter(|size| *size > 0).collect()
}

#[test]
fn glitter_is_fine_sparkles() {
    let mut pool = sunlit(WaterParams::DEFAULT, [960, 540]);
    for (params, height) in [(WaterParams::DEFAULT, 2.0), (WaterParams::OCEAN, 6.0), (WaterParams::LAKE, 1.5)] {
        pool.water.params = params;
        pool.look([0.0, height, 0.0], [0.0, 0.0, -3.0 * height], 50.0);
        let sizes = sparkles(&pool.alone(2.0));
        check!(sizes.len(), > 100, "from {height} m");
        check!(sizes.into_iter().max().unwrap(), <= 60, "from {height} m");
    }
}

#[test]
fn sparkles_stay_where_they_are_in_the_world_and_last_some_frames() {
    let mut pool = sunlit(WaterParams::DEFAULT, [160, 120]);
    pool.water.sun.direction = vec3(0.0, 1.0, -0.01);
    let mut from = |x: f32, seconds: f64| {
        pool.water.camera = Camera::orthographic([x, 50.0, 0.01], [x, 0.0, 0.0], 6.0, 4.0 / 3.0);
        pool.alone(seconds)
    };
    // Six pixels to the right.
    let (here, moved) = (from(0.0, 1.0), from(0.3, 1.0));
    check!(here.crop([6, 0], [150, 120]).mean_gap(&moved.crop([0, 0], [150, 120])), < 0.1 * here.mean_gap(&moved));
    check!(here.mean_gap(&from(0.0, 1.0 + 1.0 / 60.0)), < 0.5 * here.mean_gap(&from(0.0, 2.0)));
}

/// The first cascade covers x < 0 and is all shadow. The second, where there is one, is all light.
pub fn left_in_shadow(rig: &Rig, layers: u32, reversed_z: bool) -> SunShadow {
    let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::TEXTURE_BINDING;
    let mut descriptor = gpu::describe("shadows", [64, 64], wgpu::TextureFormat::Depth32Float, usage);
    descriptor.size.depth_or_array_layers = layers;
    let depths = gpu::texture(&rig.device, &descriptor).unwrap();
    let mut encoder = rig.device.create_command_encoder(&Default::default());
    for base_array_layer in 0..layers {
        let (dimension, array_layer_count) = (Some(wgpu::TextureViewDimension::D2), Some(1));
        let view = &depths.texture().create_view(&wgpu::TextureViewDescriptor {
            dimension,
            base_array_layer,
            array_layer_count,
            ..Default::default()
        });
        let load = wgpu::LoadOp::Clear(f32::from((base_array_layer == 0) == reversed_z));
        let depth_ops = Some(wgpu::Operations { load, store: wgpu::StoreOp::Store });
        let depth_stencil_attachment =
            Some(wgpu::RenderPassDepthStencilAttachment { view, depth_ops, stencil_ops: None });
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor { depth_stencil_attachment, ..Default::default() });
    }
    rig.queue.submit([encoder.finish()]);
    let over = |x: f32, side: f32| Camera::orthographic([x, 500.0, 0.1], [x, 0.0, 0.0], side, 1.0).view_projection();
    let cascades: Vec<Mat4> = [over(-20.0, 40.4), over(0.0, 900.0)].into_iter().take(layers as usize).collect();
    SunShadow { reversed_z, ..SunShadow::new(&depths, cascades) }
}

#[test]
fn a_shadow_has_no_glitter_no_caustics_and_darker_water() {
    let mut pool =
        sunlit(WaterParams { reflection: 0.0, foam: 0.0, wave_height: 0.0, ..WaterParams::DEFAULT }, [160, 120]);
    pool.lay_bed(1.0, [0.3; 3]);
    pool.look([0.0, 12.0, 16.0], [0.0; 3], 50.0);
    pool.water.params.roughness = 0.3;
    let open = pool.over_scene();
    let halves = |shot: &Shot| [0, 104].map(|x| shot.crop([x, 60], [56, 60]));
    let range = |shot: &Shot| brightest(shot) - shot.pixels.iter().map(|pixel| pixel.y).fold(9.0, f32::min);
    for (layers, reversed_z) in [(1, false), (2, true), (2, false)] {
        pool.water.lighting.shadow = Some(left_in_shadow(&pool.rig, layers, reversed_z));
        let ([shaded, lit], [before, same]) = (halves(&pool.over_scene()), halves(&open));
        check!(lit.largest_gap(&same), < 1.0);
        assert!(range(&before) > 0.3 && range(&shaded) < 0.06, "{} {}", range(&before), range(&shaded));
    }
    pool.over_scene().check_snapshot(&snapshot("shadow"), &open);
    (pool.water.params.depth, pool.water.params.glitter) = (100.0, 0.0);
    let deep = pool.alone(0.0);
    check!(deep.at([0.2, 0.8]).z, < 0.5 * deep.at([0.8, 0.8]).z);
}

#[test]
fn fogged_water_meets_fogged_land() {
    let (mut pool, color) = (sunlit(WaterParams { depth: 1000.0, ..STILL }, [160, 120]), vec3(0.5, 0.4, 0.3));
    let (clear, spot) = (pool.alone(0.0), [0.0, 0.0, -4.0]);
    let distance = pool.water.camera.eye().distance(spot.into());
    let falloffs = [
        (Falloff::Linear(5.0, 25.0), (25.0 - distance) / 20.0),
        (Falloff::Exponential(0.08), (-0.08 * distance).exp()),
        (Falloff::ExponentialSquared(0.08), (-(0.08 * distance).powi(2)).exp()),
    ];
    for (falloff, left) in falloffs {
        pool.water.lighting.fog = Some(Fog::new(color, falloff));
        let shot = pool.alone(0.0);
        check!(pool.seen(&shot, spot).truncate().distance(color.lerp(pool.seen(&clear, spot).truncate(), left)), < 0.01, "{falloff:?}");
    }
    // The host has fogged its bed away, and that is not fogged again.
    pool.lay_bed(0.3, color.into());
    pool.water.lighting.fog = Some(Fog::new(color, Falloff::Linear(0.0, 1.0)));
    pool.water.lighting.exposure = 4.0;
    assert!(
        pool.over_scene().crop([0, 20], [160, 100]).pixels.iter().all(|pixel| pixel.truncate().distance(color) < 0.003)
    );
}

#[test]
fn each_of_sixteen_lamps_streaks_towards_the_eye() {
    let mut pool = sunlit(WaterParams { glitter: 1.0, roughness: 0.04, ..STILL }, [320, 180]);
    pool.water.sun = pool.set_sky(|_| Vec3::splat(1e-3));
    pool.look([0.0, 2.0, 20.0], [0.0; 3], 50.0);
    let dark = pool.alone(0.0);
    let places = (0..16).map(|i| i as f32 * 2.0 - 15.0);
    pool.water.lighting.lamps = places.clone().map(|x| Lamp::point([x, 2.0, -10.0], [8.0, 5.0, 2.0])).collect();
    let shot = pool.alone(0.0);
    for x in places {
        let along = |aside: f32, share: f32| pool.seen(&shot, [(x + aside) * share, 0.0, 20.0 - 30.0 * share]).x;
        assert!(along(0.0, 0.5) > 0.2 && along(0.0, 0.42) > 0.1 && along(1.0, 0.5) < 0.3 * along(0.0, 0.5), "at {x}");
    }
    shot.check_snapshot(&snapshot("lamps"), &dark);

    for (direction, shows) in [(Vec3::Z, true), (Vec3::NEG_Z, false)] {
        pool.water.lighting.lamps = vec![Lamp::point([0.0, 2.0, -10.0], [8.0; 3]).spot(direction, 0.3, 0.5)];
        // Far more than the limit, of which the brightest counts.
        pool.water.lighting.lamps.splice(0..0, [Lamp::point([0.0, 9.0, 90.0], [1e-3; 3]); 500]);
        assert_eq!(brightest(&pool.alone(0.0)) > 0.2, shows);
    }
}

#[test]
fn the_far_plane_is_no_bed() {
    let mut pool = sunlit(WaterParams { clarity: 30.0, reflection: 0.0, shore: 0.0, ..STILL }, [160, 120]);
    (pool.host.solids, pool.host.sky) = (vec![], Some((pool.rig.sky(|_| Vec3::ONE).view, 1.0)));
    pool.water.lighting.fog = Some(Fog::new(Vec3::ZERO, Falloff::Exponential(0.0)));
    pool.water.camera.projection = glam::camera::rh::proj::directx::perspective(0.9, 4.0 / 3.0, 0.1, 15.0);
    let shot = pool.over_scene();
    let usual: Vec4 = shot.at([0.5, 0.9]);
    // Deep blue water, and not the white sky behind it.
    assert!(usual.x < 0.1 && usual.z > 5.0 * usual.x, "{usual}");
    assert!(shot.crop([0, 10], [160, 110]).pixels.iter().all(|pixel| pixel.distance(usual) < 0.01));
}

#[test]
fn wrong_lighting_says_what_to_change() {
    let mut pool = Pool::new(STILL, [0.0, 3.0, 6.0]);
    let (shadow, picture) = (left_in_shadow(&pool.rig, 1, false), pool.rig.pattern([4, 4]));
    let mut refused = |change: &dyn Fn(&mut minamo_water::Lighting), words| {
        pool.water.lighting = Default::default();
        change(&mut pool.water.lighting);
        assert_fails(pool.rig.submit(|encoder| pool.water.prepare(&pool.rig.queue, encoder, secs(0.0))), words);
    };
    refused(&|lighting| lighting.exposure = f32::NAN, "exposure");
    refused(&|lighting| lighting.sky_from_world = Mat3::ZERO, "rotation");
    refused(&|lighting| lighting.fog = Some(Fog::new(Vec3::ONE, Falloff::Linear(5.0, 5.0))), "fog");
    refused(&|lighting| lighting.lamps = vec![Lamp::point(Vec3::Y, Vec3::ONE).spot(Vec3::ZERO, 0.1, 0.2)], "cone");
    refused(&|lighting| lighting.shadow = Some(SunShadow::new(&picture, [Mat4::IDENTITY])), "depth texture");
    refused(&|lighting| lighting.shadow = Some(SunShadow::new(&shadow.depths, [Mat4::IDENTITY; 2])), "too few layers");
}
