//! One effect seen by several cameras, in targets that change.

use glam::{Mat4, Vec3};
use minamo_click_wave::{ClickWave, Geometry};
use minamo_core::{Camera, Result, Target};
use minamo_grab_ripple::{GrabRipple, Ripple};
use minamo_testkit::{Canvas, Rig, Shot, assert_fails, check, plain_target, secs};
use minamo_touch_ripple::{Sprite, TouchRipple};
use wgpu::TextureFormat::Depth32Float;

use crate::guest::Guest;

const SIZE: [u32; 2] = [96, 64];

fn cameras() -> [Camera; 2] {
    [[0.3, 0.9, 1.4], [-0.8, 0.5, 0.9]].map(|eye| Camera::perspective(eye, Vec3::ZERO, 50.0, 1.5))
}

fn guest(rig: &Rig, kind: usize, target: &Target, camera: Camera, amount: f32) -> Guest {
    Guest::new(rig, kind, target, (&rig.pattern(SIZE)).into(), Some(target.orient(camera)), amount).unwrap()
}

fn shoot(rig: &Rig, guest: &mut Guest, target: &Target, seconds: f64) -> Shot {
    let canvas = Canvas::new(&rig.device, target, SIZE).unwrap();
    rig.frame(&canvas, |encoder| {
        rig.paint(encoder, &canvas, &rig.pattern(SIZE))?;
        guest.prepare(rig, encoder, canvas.backdrop(), seconds).map(|()| guest.draw(&mut canvas.resume(encoder)))
    })
}

/// Runs `$body` with `$effect` as whichever effect `$guest` holds.
macro_rules! with_each {
    ($guest:expr, |$effect:ident| $body:expr) => {
        match $guest {
            Guest::Wave($effect) => $body,
            Guest::Touch($effect) => $body,
            Guest::Grab($effect) => $body,
            Guest::Water($effect) => $body,
        }
    };
}

/// Both views are prepared before either is drawn, all in one submit.
fn shoot_views(rig: &Rig, guest: &mut Guest, targets: [Target; 2], update: bool) -> Result<[Shot; 2]> {
    let canvases = targets.map(|target| Canvas::new(&rig.device, &target, SIZE).unwrap());
    rig.submit(|encoder| {
        macro_rules! draw {
            ($effect:ident $(, $backdrop:expr)?) => {{
                let mut views = [$effect.new_view(&targets[0])?, $effect.new_view(&targets[1])?];
                if update {
                    $effect.update(&rig.queue, encoder, secs(0.9))?;
                }
                for ((view, canvas), camera) in views.iter_mut().zip(&canvases).zip(cameras()) {
                    rig.paint(encoder, canvas, &rig.pattern(SIZE))?;
                    view.camera = canvas.target.orient(camera);
                    $effect.prepare_view(view, &rig.queue, encoder $(, $backdrop(canvas))?)?;
                }
                views.iter().zip(&canvases).for_each(|(view, canvas)| view.draw(&mut canvas.resume(encoder)));
            }};
        }
        match guest {
            Guest::Wave(wave) => draw!(wave),
            Guest::Touch(ripple) => draw!(ripple),
            Guest::Grab(ripple) => draw!(ripple, Canvas::backdrop),
            Guest::Water(water) => draw!(water, |_| None),
        }
        Ok(())
    })?;
    Ok(canvases.map(|canvas| rig.shot(&canvas.color, canvas.target.encoding)))
}

#[test]
fn two_cameras_in_one_submit_each_see_what_an_effect_of_their_own_would_show() {
    let (rig, targets) = (Rig::new(), [plain_target(), Canvas::flat_target().samples(4).reversed_depth(Depth32Float)]);
    for kind in 0..4 {
        let mut shared = guest(&rig, kind, &plain_target(), cameras()[0], 1.0);
        assert_fails(shoot_views(&rig, &mut shared, targets, false), "call `update`");
        let shots = shoot_views(&rig, &mut shared, targets, true).unwrap();
        check!(shots[0].mean_gap(&shots[1]), > 1.0, "effect {kind}");
        for ((shot, target), camera) in shots.iter().zip(&targets).zip(cameras()) {
            assert!(*shot == shoot(&rig, &mut guest(&rig, kind, target, camera, 1.0), target, 0.9), "effect {kind}");
        }
    }
}

#[test]
fn msaa_can_be_switched_on_in_the_middle_of_a_ripple() {
    let (rig, before, after) =
        (Rig::new(), plain_target().depth(Depth32Float), plain_target().samples(4).reversed_depth(Depth32Float));
    for kind in 0..4 {
        let mut switched = guest(&rig, kind, &before, cameras()[0], 1.0);
        shoot(&rig, &mut switched, &before, 0.5);
        with_each!(&mut switched, |effect| effect.set_target(&after)).unwrap();
        let [stirred, calm] =
            [1.0, 0.0].map(|amount| shoot(&rig, &mut guest(&rig, kind, &after, cameras()[0], amount), &after, 0.9));
        assert!(shoot(&rig, &mut switched, &after, 0.9) == stirred, "effect {kind}");
        check!(stirred.mean_gap(&calm), > 0.5, "effect {kind}");
    }
}

#[test]
fn a_sibling_has_state_of_its_own() {
    let (rig, target) = (Rig::new(), plain_target());
    for kind in 0..4 {
        let mut first = Guest::new(&rig, kind, &target, (&rig.pattern(SIZE)).into(), None, 1.0).unwrap();
        let stirred = shoot(&rig, &mut first, &target, 0.9);
        let mut second = match &first {
            Guest::Wave(wave) => Guest::Wave(wave.new_sibling().unwrap().into()),
            Guest::Touch(ripple) => Guest::Touch(ripple.new_sibling().unwrap().into()),
            Guest::Grab(ripple) => Guest::Grab(ripple.new_sibling().unwrap().into()),
            Guest::Water(water) => Guest::Water(water.new_sibling().unwrap().into()),
        };
        check!(shoot(&rig, &mut second, &target, 0.9).mean_gap(&stirred), > 0.8, "effect {kind}");
        assert!(shoot(&rig, &mut first, &target, 0.9) == stirred, "effect {kind}");
    }
}

#[test]
fn the_default_cameras_put_nearer_things_in_front_under_reversed_z() {
    let rig = Rig::new();
    let canvas = Canvas::new(&rig.device, &plain_target().reversed_depth(Depth32Float), SIZE).unwrap();
    let [red, green] = [[1.0, 0.0, 0.0, 1.0], [0.0, 1.0, 0.0, 1.0]].map(|color| rig.picture([1, 1], |_| color));
    let mut wall = ClickWave::new(&rig.device, &canvas.target, &red).unwrap();
    wall.set_mesh(Some(&Geometry::quad())).unwrap();
    wall.transform = Mat4::from_translation(Vec3::Z * 2.0);
    let mut sprite = TouchRipple::new(&rig.device, &canvas.target, &green).unwrap();
    let mut ripple = GrabRipple::new(&rig.device, &canvas.target).unwrap();
    for (z, is_in_front) in [(1.0, false), (3.0, true)] {
        sprite.sprite = Some(Sprite { position: Vec3::Z * z, ..Default::default() });
        (ripple.ripples, ripple.inspect) = (vec![Ripple::facing(Vec3::Z * z, 0.3)], minamo_core::Inspect::Normal);
        let shot = rig.frame(&canvas, |encoder| {
            wall.prepare(&rig.queue, encoder, secs(0.0))
                .map(|()| wall.draw(&mut canvas.clear(encoder, wgpu::Color::BLACK)))?;
            sprite.prepare(&rig.queue, encoder, secs(0.0)).map(|()| sprite.draw(&mut canvas.resume(encoder)))?;
            ripple
                .prepare(&rig.queue, encoder, secs(0.0), &canvas.color)
                .map(|()| ripple.draw(&mut canvas.resume(encoder)))
        });
        assert_eq!([shot.at([0.1, 0.1]).y > 0.5, shot.at([0.52, 0.5]).z > 0.1], [is_in_front; 2]);
    }
}
