//! touch-ripple, through its public API.

use glam::{Vec2, Vec3, Vec4};
use minamo_testkit::{Canvas, Rig, Shot, check, secs};
use minamo_touch_ripple::{Camera, Color, Image, MAX_RINGS, Picture, Sprite, TouchRipple, TouchRippleParams, Viewport};

fn create(rig: &Rig, canvas: &Canvas, picture: impl Into<Picture>, params: TouchRippleParams) -> TouchRipple {
    let mut ripple = TouchRipple::new(&rig.device, &canvas.target, picture).unwrap();
    ripple.params = params;
    ripple
}

fn draw(rig: &Rig, canvas: &Canvas, ripple: &mut TouchRipple, seconds: f64) -> Shot {
    rig.frame(canvas, |encoder| {
        ripple
            .prepare(&rig.queue, encoder, secs(seconds))
            .map(|()| ripple.draw(&mut canvas.clear(encoder, wgpu::Color::TRANSPARENT)))
    })
}

/// The classic offset on a sprite twice as wide as it is high.
fn classic(uv: Vec2, touch: Vec2, age: f32) -> Vec2 {
    let (c, a) = ((uv - touch) * Vec2::new(2.0, 1.0), age / 2.0);
    let phase = c.length() * (40.0 + 20.0 * a) - 50.0 * a;
    if phase > 0.0 || a >= 1.0 {
        Vec2::ZERO
    } else {
        c.normalize_or_zero() * phase.sin() * 0.04 * (1.0 - a) / Vec2::new(2.0, 1.0)
    }
}

#[test]
fn classic_rings_follow_the_formula_and_add_and_the_oldest_gives_way() {
    let rig = Rig::new();
    let canvas = rig.canvas([128, 64]);
    for (count, scale) in [(1, 1.0), (2, 1.0), (MAX_RINGS + 3, 0.15)] {
        let mut ripple = create(&rig, &canvas, &rig.ramp([128, 64]), TouchRippleParams::CLASSIC);
        let mut random = minamo_core::Random::new(1, 0);
        // The first lies on a pixel's centre, where the direction is 0 / 0.
        let touch = |i| {
            (
                if i == 0 { Vec2::new(64.5 / 128.0, 32.5 / 64.0) } else { Vec2::new(random.unit(), random.unit()) },
                i as f32 * 0.002,
                scale * random.range(0.5, 1.0),
            )
        };
        let touches: Vec<(Vec2, f32, f32)> = (0..count).map(touch).collect();
        touches.iter().for_each(|&(uv, time, strength)| ripple.touch_scaled(uv, secs(time.into()), strength).unwrap());
        let shot = draw(&rig, &canvas, &mut ripple, 0.8);
        for (uv, offset) in shot.offsets().filter(|(uv, _)| (uv - 0.5).abs().max_element() < 0.36) {
            let expected: Vec2 = touches
                .iter()
                .rev()
                .take(MAX_RINGS)
                .map(|&(at, time, strength)| classic(uv, at, 0.8 - time) * strength)
                .sum();
            check!(offset.distance(expected), < 1.2e-3, "{count} rings at {uv}");
        }
        check!(shot.largest_offset(|_| true), > 0.01);
        assert!(draw(&rig, &canvas, &mut ripple, 2.6).largest_offset(|_| true) < 1e-3 && ripple.is_calm());
    }
}

#[test]
fn the_default_edge_is_soft_and_a_shockwave_is_one_band() {
    let rig = Rig::new();
    let canvas = rig.canvas([256; 2]);
    let ring = |params: TouchRippleParams| {
        let mut ripple = create(&rig, &canvas, &rig.ramp([256; 2]), TouchRippleParams { shading: 0.0, ..params });
        ripple.touch([0.1, 0.5], secs(0.0)).unwrap();
        (
            draw(&rig, &canvas, &mut ripple, f64::from(params.duration) / 2.0),
            params.speed / 2.0 / (params.frequency + params.chirp / 2.0),
        )
    };
    let edge = |(shot, front): (Shot, f32)| shot.largest_offset(|uv| uv.distance(Vec2::new(0.1, 0.5)) > front - 0.015);
    check!(edge(ring(TouchRippleParams::DEFAULT)), < edge(ring(TouchRippleParams { softness: 0.0, ..TouchRippleParams::DEFAULT })) / 3.0);
    let (shot, front) = ring(TouchRippleParams::SHOCKWAVE);
    assert!(
        shot.largest_offset(|uv| uv.distance(Vec2::new(0.1, 0.5)) < front - 0.28) < 1e-3
            && shot.largest_offset(|_| true) > 0.02
    );
}

#[test]
fn a_touch_maps_through_the_camera_and_the_whole_transform() {
    let rig = Rig::new();
    let canvas = rig.canvas([160, 120]);
    let mut ripple = create(&rig, &canvas, &rig.ramp([60, 40]), TouchRippleParams::DEFAULT);
    let sprite = Sprite {
        position: Vec3::new(0.2, -0.1, 0.3),
        rotation: 0.7,
        scale: Vec2::new(-0.8, 1.1),
        anchor: Vec2::new(0.2, 0.7),
    };
    ripple.sprite = Some(sprite);
    for camera in [Camera::flat(2.0, 4.0 / 3.0), Camera::perspective([0.8, 0.4, 2.5], Vec3::ZERO, 50.0, 4.0 / 3.0)] {
        ripple.camera = camera;
        check!(ripple.pick(camera.project(sprite.position).unwrap()).unwrap().distance(sprite.anchor), < 1e-3);
        let shot = draw(&rig, &canvas, &mut ripple, 0.0);
        let drawn: Vec<_> = shot.iter().filter(|(_, color)| color.w > 0.5).collect();
        assert!(drawn.len() > 1000 && ripple.pick([0.01, 0.99]).is_none());
        assert!(
            drawn
                .iter()
                .all(|(uv, color)| ripple.pick(*uv).is_none_or(|at| at.distance(Vec2::new(color.x, color.y)) < 0.02))
        );
        check!(drawn.iter().filter(|(uv, _)| ripple.pick(*uv).is_none()).count(), < 5);
    }
}

#[test]
fn grey_tint_and_cut_off() {
    let rig = Rig::new();
    let canvas = rig.canvas([8, 8]);
    let picture = rig.picture([8, 8], |uv| [0.8, 0.4, 0.1, if uv.x < 0.5 { 0.3 } else { 0.6 }]);
    let params =
        TouchRippleParams { grey: true, tint: Color([1.0, 0.0, 1.0, 1.0]), cutoff: 0.5, ..TouchRippleParams::CLASSIC };
    let (shot, grey) = (
        draw(&rig, &canvas, &mut create(&rig, &canvas, &picture, params), 0.0),
        0.2126 * 0.8 + 0.7152 * 0.4 + 0.0722 * 0.1,
    );
    assert_eq!(shot.at([0.1, 0.5]), Vec4::ZERO);
    check!(shot.at([0.9, 0.5]).distance(Vec4::new(grey, 0.0, grey, 1.0) * 0.6), < 2e-3);
}

#[test]
fn an_atlas_never_shows_its_neighbours_and_edges_get_no_dark_fringe() {
    let rig = Rig::new();
    let in_sprite = |x, y| (21..62).contains(&x) && (13..50).contains(&y);
    let atlas = Image::from_fn(96, 64, |x, y| {
        if !in_sprite(x, y) {
            [255, 0, 0, 255]
        } else if (x + y) % 11 < 3 {
            [0; 4]
        } else {
            [0, 255, 0, 255]
        }
    });
    let atlas = atlas.unwrap().upload(&rig.device, &rig.queue).unwrap();
    for size in [[150, 140], [10, 9]] {
        let canvas = rig.canvas(size);
        let params = TouchRippleParams { amplitude: 0.5, ..TouchRippleParams::CLASSIC };
        let mut ripple = create(&rig, &canvas, Picture::new(&atlas).rect(Viewport::new(21, 13, 41, 37)), params);
        ripple.touch([0.5, 0.5], secs(0.0)).unwrap();
        let shot = draw(&rig, &canvas, &mut ripple, 1.2);
        assert!(shot.pixels.iter().all(|color| color.x < 0.004 && (color.y - color.w).abs() < 0.01));
        assert!(shot.pixels.iter().any(|color| (0.2..0.8).contains(&color.w)));
    }
}

#[test]
fn every_struct_matches_its_twin_in_wgsl() {
    use minamo_shaders::*;
    minamo_testkit::check_layouts(&[TOUCH_RIPPLE], minamo_touch_ripple::LAYOUTS);
}
