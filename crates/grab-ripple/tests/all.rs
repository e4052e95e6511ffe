//! grab-ripple, through its public API.

use std::f32::consts::TAU;

use glam::{Mat4, Vec2, Vec3};
use minamo_grab_ripple::{Camera, GrabRipple, GrabRippleParams, Ripple};
use minamo_renderer::Geometry;
use minamo_testkit::{Host, Rig, Shot, Solid, check, secs};

const PLAIN: GrabRippleParams = GrabRippleParams { shading: 0.0, fringe: 0.0, ..GrabRippleParams::DEFAULT };

fn bend(rig: &Rig, size: [u32; 2], params: GrabRippleParams, eye: [f32; 3], ripples: &[Ripple], seconds: f64) -> Shot {
    let (canvas, ramp) = (rig.canvas(size), rig.ramp(size));
    let mut effect = GrabRipple::new(&rig.device, &canvas.target).unwrap();
    (effect.params, effect.ripples, effect.camera) =
        (params, ripples.into(), Camera::perspective(eye, Vec3::ZERO, 50.0, canvas.aspect()));
    rig.frame(&canvas, |encoder| {
        rig.paint(encoder, &canvas, &ramp)?;
        effect
            .prepare(&rig.queue, encoder, secs(seconds), &canvas.color)
            .map(|()| effect.draw(&mut canvas.resume(encoder)))
    })
}

const FRONT: [f32; 3] = [0.0, 0.0, 4.0];

fn classic(uv: Vec2, t: f32) -> Vec2 {
    let (GrabRippleParams { power, period, detail, speed, .. }, c) = (GrabRippleParams::CLASSIC, uv - 0.5);
    let (r, phase) = (c.length(), (10.0 * period * c.length() - speed * t / 20.0) % TAU);
    if r < 0.2 { 2.0 * (c / r) * (phase / (r * detail)).sin() * (power / 100.0) * (0.2 - r) } else { Vec2::ZERO }
}

/// `uv_at` gives the triangle's UV under a pixel. A few pixels fall on a seam or in the aliased centre.
fn assert_classic(shot: &Shot, t: f32, uv_at: impl Fn(Vec2) -> Vec2) {
    let wrong = shot.offsets().filter(|(pixel, offset)| offset.distance(classic(uv_at(*pixel), t)) > 1.5e-3).count();
    check!(wrong, < 8);
    check!(shot.largest_offset(|_| true), > 0.015);
}

#[test]
fn classic_follows_the_formula_flat_in_perspective_and_from_behind() {
    let rig = Rig::new();
    for t in [0.7, 31.3] {
        assert_classic(
            &bend(&rig, [160; 2], GrabRippleParams::CLASSIC, FRONT, &[Ripple::on_screen([0.5, 0.5], 0.2)], t),
            t as f32,
            |uv| uv,
        );
    }
    let tiled =
        GrabRippleParams { tiling_u: 0.6, tiling_v: 1.5, offset_u: 0.25, offset_v: -0.3, ..GrabRippleParams::CLASSIC };
    let shot = bend(&rig, [160; 2], tiled, FRONT, &[Ripple::on_screen([0.5, 0.5], 0.2)], 0.7);
    assert_classic(&shot, 0.7, |uv| uv * Vec2::new(0.6, 1.5) + Vec2::new(0.25, -0.3));

    for eye in [[2.0, 0.7, 1.6], [-1.5, -0.6, -2.2]] {
        let shot =
            bend(&rig, [160; 2], GrabRippleParams::CLASSIC, eye, &[Ripple::in_world(Vec3::ZERO, Vec3::Z, 1.0)], 0.7);
        let camera = Camera::perspective(eye, Vec3::ZERO, 50.0, 1.0);
        assert_classic(&shot, 0.7, |pixel| {
            camera
                .ray(pixel)
                .hit_plane(Vec3::ZERO, Vec3::Z)
                .map_or(Vec2::ZERO, |hit| 0.5 + Vec2::new(hit.x, -hit.y) * 0.2)
        });
    }
}

#[test]
fn a_thousand_ripples_add_where_they_overlap() {
    let rig = Rig::new();
    let mut random = minamo_core::Random::new(3, 0);
    let ripple = |_| {
        Ripple::facing([random.range(-1.2, 1.2), random.range(-1.2, 1.2), random.range(-0.5, 0.5)], 0.3).strength(0.5)
    };
    let ripples: Vec<Ripple> = (0..1000).map(ripple).collect();
    let [all, first, second] = [&ripples[..], &ripples[..500], &ripples[500..]]
        .map(|ripples| bend(&rig, [256; 2], GrabRippleParams { period: 5.0, ..PLAIN }, FRONT, ripples, 1.0));
    for (((_, sum), (_, a)), (_, b)) in all.offsets().zip(first.offsets()).zip(second.offsets()) {
        check!(sum.distance(a + b), < 2e-3);
    }
    check!(all.largest_offset(|_| true), > 0.008);
}

#[test]
fn the_default_keeps_its_shape_and_fades_with_distance_fog_and_age() {
    let rig = Rig::new();
    let params = GrabRippleParams { power: 80.0, period: 5.0, ..PLAIN };
    let at = |params, z: f32| bend(&rig, [300, 120], params, FRONT, &[Ripple::facing([0.0, 0.0, z], 1.5)], 0.3);
    let near = at(params, 0.0);
    let in_pixels = |along: Vec2| {
        near.offsets().map(|(_, offset)| (offset * Vec2::new(300.0, 120.0)).dot(along)).fold(0.0, f32::max)
    };
    check!((in_pixels(Vec2::X) / in_pixels(Vec2::Y) - 1.0).abs(), < 0.05);
    let strongest = near.largest_offset(|_| true);
    check!((at(params, -4.0).largest_offset(|_| true) / strongest - 0.5).abs(), < 0.05);
    check!((at(GrabRippleParams { fog: 0.25, ..params }, 0.0).largest_offset(|_| true) / strongest - (-1.0_f32).exp()).abs(), < 0.03);

    let burst = [Ripple::facing(Vec3::ZERO, 1.5).burst(secs(1.0), secs(1.0))];
    let [before, during, after] =
        [0.9, 1.4, 2.0].map(|time| bend(&rig, [120; 2], params, FRONT, &burst, time).largest_offset(|_| true));
    assert!(before < 1e-3 && during > 0.01 && after < 1e-3, "{before} {during} {after}");
}

#[test]
fn what_stands_in_front_is_neither_bent_nor_smeared() {
    let rig = Rig::new();
    let (canvas, ramp, camera) =
        (rig.depth_canvas([160; 2]), rig.ramp([160; 2]), Camera::perspective(FRONT, Vec3::ZERO, 50.0, 1.0));
    let place = Mat4::from_translation(Vec3::new(0.5, 0.0, 1.0)) * Mat4::from_scale(Vec3::splat(0.6));
    let blue = Host::new(&rig, &canvas.target, vec![Solid(Geometry::quad(), place, [0.0, 0.0, 1.0])]);
    let mut effect = GrabRipple::new(&rig.device, &canvas.target).unwrap();
    (effect.camera, effect.params.power, effect.ripples) = (camera, 100.0, vec![Ripple::facing(Vec3::ZERO, 1.6)]);
    effect.params.shading = 0.0;

    let scene = rig.frame(&canvas, |encoder| {
        rig.paint(encoder, &canvas, &ramp)?;
        blue.draw(&rig, &mut canvas.resume(encoder), &camera)
    });
    let bent = rig.frame(&canvas, |encoder| {
        effect
            .prepare(&rig.queue, encoder, secs(0.3), canvas.backdrop())
            .map(|()| effect.draw(&mut canvas.resume(encoder)))
    });
    assert!(scene.pixels.iter().zip(&bent.pixels).all(|(before, after)| (before.z - after.z).abs() < 0.01));
    assert!(scene.pixels.iter().any(|color| color.z > 0.9) && bent.largest_gap(&scene) > 8.0);
}

#[test]
fn every_struct_matches_its_twin_in_wgsl() {
    use minamo_shaders::*;
    minamo_testkit::check_layouts(&[GRAB_RIPPLE], minamo_grab_ripple::LAYOUTS);
}
