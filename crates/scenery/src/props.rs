//! Things that move. Each faces +x, and those that float have their waterline at y = 0.

use std::f32::consts::PI;

use glam::{Mat4, Quat, Vec2, Vec3};

use crate::model::{Material, Model, on_sphere, rgb};
use crate::nature::{bumps, ease};

pub fn beach_ball(radius: f32) -> Model {
    let mut model = Model::default();
    for (gore, color) in [0xe8382f, 0xfafafa, 0x1f6fe0, 0xfafafa, 0xffc41f, 0xfafafa].into_iter().enumerate() {
        model.surface([8, 24], Material::Glossy, |uv| {
            let out = on_sphere(uv.with_x((gore as f32 + uv.x) / 6.0));
            ((out.rotate_x(0.7) + Vec3::Y * 0.5) * radius, rgb(color))
        });
    }
    model
}

pub fn buoy() -> Model {
    let (mut model, red, white) = (Model::default(), rgb(0xe0301e), rgb(0xf4f4f0));
    model.lathe(Vec3::ZERO, &[[0.0, 0.42], [0.7, 0.4], [0.85, 0.25], [0.85, -0.3], [0.2, -1.0]], Material::Glossy, red);
    model.lathe(Vec3::ZERO, &[[0.33, 1.0], [0.42, 0.4]], Material::Glossy, red);
    model.lathe(Vec3::ZERO, &[[0.25, 1.5], [0.33, 1.0]], Material::Glossy, white);
    model.lathe(
        Vec3::ZERO,
        &[[0.0, 2.06], [0.28, 2.05], [0.28, 2.0], [0.17, 1.98], [0.25, 1.5]],
        Material::Glossy,
        red,
    );
    model.ellipsoid(Vec3::Y * 2.2, Vec3::new(0.12, 0.18, 0.12), Material::Glossy, rgb(0xffe9a0));
    model
}

/// A rubber duck about 2 units long.
pub fn duck() -> Model {
    let (mut model, yellow) = (Model::default(), rgb(0xffd21c));
    model.surface([32, 20], Material::Glossy, |uv| {
        let out = on_sphere(uv);
        let tail = ease(-0.3, -1.1, out.x);
        (out * Vec3::new(1.0, 0.6, 0.74 - 0.3 * tail) + Vec3::Y * (0.22 + 0.6 * tail), yellow)
    });
    model.ellipsoid(Vec3::new(0.48, 1.08, 0.0), Vec3::splat(0.47), Material::Glossy, yellow);
    model.ellipsoid(Vec3::new(0.95, 0.99, 0.0), Vec3::new(0.27, 0.09, 0.22), Material::Glossy, rgb(0xff6a14));
    for side in [-1.0, 1.0] {
        model.ellipsoid(Vec3::new(0.77, 1.23, 0.28 * side), Vec3::splat(0.07), Material::Glossy, rgb(0x111111));
        model.ellipsoid(Vec3::new(-0.05, 0.42, 0.58 * side), Vec3::new(0.52, 0.27, 0.18), Material::Glossy, yellow);
    }
    model
}

/// A koi about 2 units long, curved to swim in a circle. The sign of `bend` is the way that it turns.
pub fn koi(blotch: Vec3, seed: f32, bend: f32) -> Model {
    let mut model = Model::default();
    let curved = |p: Vec3| p + Vec3::Z * bend * (p.x - 0.3) * (p.x - 0.3);
    model.surface([16, 28], Material::Matte, |uv| {
        let girth = (uv.y.powf(0.62) * PI).sin().max(0.0).powf(0.75) * (0.22 - 0.07 * uv.y) + 0.03 * uv.y;
        let around = on_sphere(uv.with_y(0.5)) * girth;
        let p = Vec3::new(1.0 - 1.7 * uv.y, -around.x, around.z);
        (curved(p), rgb(0xfff8f0).lerp(blotch, ease(-0.3, -0.1, bumps(Vec2::new(p.x * 2.2 + seed, p.z * 4.0)))))
    });
    // The root, direction and length of each fin.
    for (x, angle, length) in [(-0.62, 2.8, 0.55), (-0.62, -2.8, 0.55), (0.45, 2.0, 0.48), (0.45, -2.0, 0.48)] {
        model.surface([4, 2], Material::Leaf, |uv| {
            let out = Vec2::from_angle(angle + (uv.x - 0.5) * 0.7) * length * uv.y * (0.8 + 0.2 * (uv.x * PI).sin());
            (curved(Vec3::new(x + out.x, -0.02, out.y)), blotch.lerp(rgb(0xfff8f0), uv.y))
        });
    }
    model
}

/// A wooden crate of side 1 about the origin: boards in a frame.
pub fn wooden_crate() -> Model {
    let mut face = Model::default();
    for (board, shade) in [0.9, 1.05, 0.82, 1.0].into_iter().enumerate() {
        let left = -0.46 + 0.23 * board as f32;
        face.block(
            Vec3::new(left + 0.005, 0.4, -0.46),
            Vec3::new(left + 0.225, 0.47, 0.46),
            Material::Matte,
            rgb(0xb88a52) * shade,
        );
    }
    for [x, z] in [[0.5, 0.07], [0.07, 0.5]] {
        for side in [-0.43, 0.43] {
            let middle = if x > z { Vec3::new(0.0, 0.45, side) } else { Vec3::new(side, 0.449, 0.0) };
            face.block(middle - Vec3::new(x, 0.05, z), middle + Vec3::new(x, 0.05, z), Material::Matte, rgb(0x8a6238));
        }
    }
    let mut model = Model::default();
    for out in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
        model.add(&face, Mat4::from_quat(Quat::from_rotation_arc(Vec3::Y, out)), Vec3::ONE);
    }
    model
}
