//! How click-wave looks.

use glam::{Mat4, Vec2, Vec3};
use minamo_click_wave::{Camera, ClickWave, ClickWaveParams, Geometry, Stencil};
use minamo_testkit::{Canvas, Rig, Shot, check, secs};

use crate::field::Simulate;

const UNLIT: ClickWaveParams =
    ClickWaveParams { fringe: 0.0, caustics: 0.0, reflection: 0.0, highlight: 0.0, ..ClickWaveParams::DEFAULT };

pub fn create(rig: &Rig, canvas: &Canvas, picture: &wgpu::TextureView, params: ClickWaveParams) -> ClickWave {
    let mut wave = ClickWave::new(&rig.device, &canvas.target, picture).unwrap();
    wave.params = params;
    wave
}

pub fn draw(rig: &Rig, canvas: &Canvas, wave: &mut ClickWave, seconds: f64) -> Shot {
    rig.frame(canvas, |encoder| {
        wave.prepare(&rig.queue, encoder, secs(seconds))
            .map(|()| wave.draw(&mut canvas.clear(encoder, wgpu::Color::TRANSPARENT)))
    })
}

#[test]
fn classic_bends_the_picture_by_its_formula() {
    let rig = Rig::new();
    let canvas = rig.canvas([128; 2]);
    let mut wave = create(&rig, &canvas, &rig.ramp([128; 2]), ClickWaveParams::CLASSIC_STRONG);
    wave.drop([0.4, 0.55], secs(0.0)).unwrap();
    let (shot, h) = (draw(&rig, &canvas, &mut wave, 0.2), rig.heights_at(&mut wave, 0.2));
    for (uv, offset) in shot.offsets().filter(|(uv, _)| (uv - 0.5).abs().max_element() < 0.4) {
        let (x, y) = ((uv.x * 128.0) as usize, (uv.y * 128.0) as usize);
        check!(offset.distance(0.25 * Vec2::new(h.at(x - 1, y) - h.at(x + 1, y), h.at(x, y - 1) - h.at(x, y + 1)) / 2.0), < 1.2e-3);
    }
    check!(shot.largest_offset(|_| true), > 0.02);
}

#[test]
fn a_click_lands_under_the_pointer_on_every_face() {
    let rig = Rig::new();
    let canvas = rig.depth_canvas([96; 2]);
    let mut wave = create(&rig, &canvas, &rig.ramp([64; 2]), UNLIT);
    wave.transform =
        Mat4::from_rotation_z(0.3) * Mat4::from_rotation_y(0.2) * Mat4::from_scale(Vec3::new(1.2, 1.0, 0.9));
    let sides = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z].map(|side| (Geometry::cube(), side));
    for (geometry, side) in sides.into_iter().chain([(Geometry::quad(), Vec3::Z), (Geometry::quad(), Vec3::NEG_Z)]) {
        wave.set_mesh(Some(&geometry)).unwrap();
        wave.camera = Camera::perspective(side * 2.5 + 0.3, Vec3::ZERO, 40.0, 1.0);
        let shot = draw(&rig, &canvas, &mut wave, 0.0);
        for pointer in [Vec2::new(36.5, 40.5) / 96.0, Vec2::new(60.5, 58.5) / 96.0] {
            check!(wave.pick(pointer).unwrap().distance(shot.at(pointer).truncate().truncate()), < 0.005, "from {side}");
        }
        assert_eq!(wave.pick([0.01, 0.01]), None);
    }
}

#[test]
fn the_mask_confines_the_water() {
    let rig = Rig::new();
    let (canvas, picture) = (rig.canvas([128; 2]), rig.pattern([128; 2]));
    let mut wave = create(&rig, &canvas, &picture, ClickWaveParams::POOL);
    wave.set_mask(Some(Stencil::from_fn(128, 128, |uv| uv.y > 0.5).unwrap()));
    let calm = draw(&rig, &canvas, &mut wave, 0.0);
    wave.drop([0.5, 0.55], secs(0.0)).unwrap();
    let stirred = draw(&rig, &canvas, &mut wave, 1.0);
    check!(stirred.crop([0, 0], [128, 63]).largest_gap(&calm.crop([0, 0], [128, 63])), < 0.1);
    check!(stirred.largest_gap(&calm), > 20.0);
}

#[test]
fn tilt_lays_the_rings_flat_about_the_touch() {
    let rig = Rig::new();
    let canvas = rig.canvas([256; 2]);
    let mut wave = create(&rig, &canvas, &rig.ramp([256; 2]), ClickWaveParams { tilt: 60.0, resolution: 900, ..UNLIT });
    wave.drop([0.4, 0.5], secs(0.0)).unwrap();
    let shot = draw(&rig, &canvas, &mut wave, 0.8);
    let moved: Vec<Vec2> = shot.offsets().filter(|(_, offset)| offset.length() > 0.0015).map(|(uv, _)| uv).collect();
    let (min, max) = moved.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), uv| (min.min(*uv), max.max(*uv)));
    check!(((max - min).y / (max - min).x - 0.5).abs(), < 0.06);
    check!(((min + max) / 2.0).distance(Vec2::new(0.4, 0.5)), < 0.02);
}

#[test]
fn caustics_are_bright_where_the_surface_focuses() {
    let rig = Rig::new();
    let canvas = rig.canvas([200; 2]);
    let params = ClickWaveParams { resolution: 200, drop_size: 0.06, caustics: 0.5, ..UNLIT };
    let mut wave = create(&rig, &canvas, &rig.picture([4, 4], |_| [0.3, 0.3, 0.3, 1.0]), params);
    wave.drop([0.5, 0.5], secs(0.0)).unwrap();
    let (shot, h) = (draw(&rig, &canvas, &mut wave, 1.8), rig.heights_at(&mut wave, 1.8));
    let curvature =
        |x: usize| (h.at(x - 1, 100) + h.at(x + 1, 100) + h.at(x, 99) + h.at(x, 101) - 4.0 * h.at(x, 100)) * 4.0;
    let curved: Vec<usize> = (1..199).filter(|x| (0.05..1.0).contains(&curvature(*x).abs())).collect();
    check!(curved.len(), > 20);
    assert!(curved.iter().all(|&x| (shot.pixels[100 * 200 + x].x > 0.3) == (curvature(x) < 0.0)));
}
