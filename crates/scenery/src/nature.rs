//! Ground, rocks and plants.

use std::f32::consts::{PI, TAU};

use glam::{Mat4, Quat, Vec2, Vec3};
use minamo_core::Random;

use crate::model::{Material, Model, on_sphere, rgb};

pub fn ease(start: f32, end: f32, x: f32) -> f32 {
    let t = ((x - start) / (end - start)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Smooth bumps about one unit apart, from about -1 to 1.
pub fn bumps(p: Vec2) -> f32 {
    let warped = p * 2.0 + Vec2::new((p.y * 1.7 + 1.0).sin(), (p.x * 1.3 + 4.0).sin()) * 0.9;
    (warped.x.sin() * (warped.y * 0.9 + 2.0).cos()
        + 0.45 * (warped.x * 1.9 - warped.y * 1.3).sin()
        + 0.25 * (warped.x * 2.3 + warped.y * 3.7).cos())
        / 1.4
}

pub fn lift(at: Vec2, height: f32) -> Vec3 {
    Vec3::new(at.x, height, at.y)
}

pub fn placed(at: Vec3, turn: f32, scale: f32) -> Mat4 {
    Mat4::from_scale_rotation_translation(Vec3::splat(scale), Quat::from_rotation_y(turn), at)
}

/// A point within `reach` of the origin along each axis.
pub fn scatter(random: &mut Random, reach: f32) -> Vec2 {
    Vec2::new(random.range(-reach, reach), random.range(-reach, reach))
}

/// Ground out to `reach`, finest within `core` of the origin. `cover` gives its sand, grass and woods by height.
pub fn terrain(
    model: &mut Model,
    core: f32,
    reach: f32,
    height: impl Fn(Vec2) -> f32,
    cover: impl Fn(Vec2, f32) -> Vec3,
) {
    model.surface([150, 150], Material::Ground, |uv| {
        let at = (uv * 2.0 - 1.0).map(|t| t * core + t.powi(5) * (reach - core));
        (lift(at, height(at)), cover(at, height(at)))
    });
}

/// A boulder: a ball with flats knocked off it.
pub fn rock(model: &mut Model, center: Vec3, radii: Vec3, seed: u64) {
    let mut random = Random::new(3, seed);
    let flat = |_| (on_sphere(Vec2::new(random.unit(), random.range(-1.0, 1.0).acos() / PI)), random.range(0.72, 1.0));
    let flats: Vec<(Vec3, f32)> = (0..26).map(flat).collect();
    let color = rgb(0x8d8d8c).lerp(rgb(0xb09a7e), random.unit()) * random.range(0.75, 1.1);
    let cells = if radii.max_element() > 0.28 { [40, 24] } else { [16, 10] };
    model.surface(cells, Material::Rock, |uv| {
        let out = on_sphere(uv);
        // A high power makes a soft maximum, which rounds the edges between flats.
        let crowding: f32 =
            flats.iter().map(|(normal, distance)| (out.dot(*normal).max(0.0) / distance).powi(22)).sum();
        (center + out * radii * 1.15 / (0.02 + crowding).powf(1.0 / 22.0), color)
    });
}

/// A fir tree 1 unit high. Its boughs are single triangles, so `boughs` sets its cost.
pub fn fir(boughs: u32) -> Model {
    let (mut model, mut random) = (Model::default(), Random::new(9, 0));
    model.surface([5, 1], Material::Matte, |uv| {
        (on_sphere(uv.with_y(0.5)) * 0.018 * uv.y + Vec3::Y * (1.0 - 1.1 * uv.y), rgb(0x4a3626))
    });
    for bough in 0..boughs {
        let down = ((bough as f32 + 0.5) / boughs as f32).powf(0.7);
        let out = lift(Vec2::from_angle(bough as f32 * 2.4), 0.0);
        let (length, color) =
            ((0.02 + 0.2 * down) * random.range(0.75, 1.15), rgb(0x2c5a2a).lerp(rgb(0x5c8434), random.unit()));
        let (root, side) = (Vec3::Y * (1.02 - 0.8 * down), out.cross(Vec3::Y) * length * 3.6 / (boughs as f32).sqrt());
        model.surface([1, 1], Material::Matte, |uv| {
            let position =
                root + (out - Vec3::Y * 0.75) * length * uv.y + side * (0.5 - uv.x) * 2.0 * (1.0 - uv.y * 0.98);
            (position, color * (0.25 + 0.95 * uv.y))
        });
    }
    model
}

/// A tuft of blades about 1 unit high. `width` is a blade's, and `droop` how far its tip bends out.
pub fn tuft(blades: u32, width: f32, droop: f32) -> Model {
    let (mut model, mut random) = (Model::default(), Random::new(4, blades.into()));
    for _ in 0..blades {
        let out = lift(Vec2::from_angle(random.range(0.0, TAU)), 0.0);
        let (height, bend) = (random.range(0.55, 1.0), random.range(0.15, 1.0) * droop);
        let color = rgb(0x4f8a2a).lerp(rgb(0x9ab842), random.unit());
        model.surface([1, if width < 0.04 { 5 } else { 2 }], Material::Leaf, |uv| {
            let up = 1.0 - uv.y;
            let spine = out * (0.12 * droop + bend * up * up) + Vec3::Y * height * up * (1.0 - 0.3 * bend * up);
            (spine + out.cross(Vec3::Y) * (uv.x - 0.5) * width * (1.02 - up * up), color * (0.45 + 0.65 * up))
        });
    }
    model
}

/// Plants `count` copies at random within `reach`. `site` gives the height and the size where one may grow.
pub fn plant(model: &mut Model, what: &Model, count: u32, reach: f32, site: impl Fn(Vec2) -> Option<(f32, f32)>) {
    let mut random = Random::new(count.into(), 1);
    for _ in 0..count {
        let (at, turn, vigour) = (scatter(&mut random, reach), random.range(0.0, TAU), random.range(0.65, 1.25));
        let tint = Vec3::new(random.range(0.75, 1.3), random.range(0.85, 1.1), 1.0);
        if let Some((height, size)) = site(at) {
            model.add(what, placed(lift(at, height), turn, size * vigour), tint);
        }
    }
}

/// A lily pad of radius 1, with its notch.
pub fn lily_pad(color: Vec3) -> Model {
    let mut model = Model::default();
    model.surface([44, 4], Material::Matte, |uv| {
        let angle = 0.16 + uv.x * (TAU - 0.32);
        let radius = uv.y * (1.0 + 0.025 * (angle * 5.0).sin());
        let vein = if ((uv.x * 44.0).round() as u32).is_multiple_of(4) { 1.0 + 0.5 * (1.0 - uv.y) } else { 1.0 };
        let height = 0.06 + 0.06 * uv.y.powi(4) * (1.0 + 0.5 * (angle * 4.0).sin());
        (
            Vec3::new(angle.sin() * radius, height, angle.cos() * radius),
            color.lerp(rgb(0xa9c24a), 0.5 * ease(0.8, 1.0, uv.y)) * vein,
        )
    });
    model
}

/// A water lily of radius 1.
pub fn lily(color: Vec3) -> Model {
    let mut model = Model::default();
    for petal in 0..27 {
        let (out, raised) = (lift(Vec2::from_angle(petal as f32 * 2.4), 0.0), 0.25 + petal as f32 * 0.037);
        model.surface([2, 5], Material::Leaf, |uv| {
            let (width, across) = ((uv.y * PI).sin().max(0.02).powf(0.8) * 0.2, uv.x * 2.0 - 1.0);
            let (up, along) = (raised + 0.25 * uv.y).sin_cos();
            let spine = (out * along + Vec3::Y * up) * uv.y * (1.05 - 0.25 * raised)
                + Vec3::Y * (0.15 + across * across * width * 0.5);
            (spine + out.cross(Vec3::Y) * across * width, rgb(0xfff6ee).lerp(color, uv.y))
        });
    }
    model.ellipsoid(Vec3::Y * 0.4, Vec3::splat(0.17), Material::Matte, rgb(0xffc21e));
    model
}
