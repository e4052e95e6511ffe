//! The harbour's meshes, as flat triangles.

use glam::{Vec2, Vec3, vec3};

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Corner(Vec3, [f32; 4]);

#[derive(Default)]
pub struct Shape(pub Vec<Corner>);

const WOOD: Vec3 = vec3(0.3, 0.19, 0.1);

/// From 0.8 to 1.2, so that no two planks or stones are alike.
fn shade(at: Vec3) -> f32 {
    0.8 + 0.4 * (at.dot(vec3(12.9, 37.7, 78.2)).sin() * 4375.85).rem_euclid(1.0)
}

impl Shape {
    fn quad(&mut self, [a, b, c, d]: [Vec3; 4], color: Vec3, shine: f32) {
        self.0.extend([a, b, c, c, b, d].map(|at| Corner(at, color.extend(shine).into())));
    }

    pub fn block(&mut self, center: Vec3, size: Vec3, color: Vec3, shine: f32) {
        for (out, across, up) in [(Vec3::X, Vec3::Y, Vec3::Z), (Vec3::Y, Vec3::Z, Vec3::X), (Vec3::Z, Vec3::X, Vec3::Y)]
        {
            for out in [out, -out] {
                let corners = [-across - up, across - up, up - across, across + up];
                self.quad(corners.map(|corner| center + (out + corner) * size / 2.0), color * shade(center), shine);
            }
        }
    }

    /// Joins rows of points that are equally long.
    fn loft(&mut self, rows: &[Vec<Vec3>], color: impl Fn(usize, Vec3) -> Vec3) {
        for (row, pair) in rows.windows(2).enumerate() {
            for i in 1..pair[0].len() {
                self.quad([pair[0][i - 1], pair[0][i], pair[1][i - 1], pair[1][i]], color(row, pair[0][i]), 0.0);
            }
        }
    }
}

/// The boat's outline at a height, with its bow towards -z. The water comes up to 0. `inset` is 1 on its outside.
pub fn boat_outline(y: f32, inset: f32) -> Vec<Vec3> {
    let side = [[0.0, -2.1], [0.4, -1.6], [0.68, -0.9], [0.8, 0.0], [0.76, 0.9], [0.6, 1.7]].map(Vec2::from);
    let flare = Vec2::new(0.86 + 0.35 * y, 0.93 + 0.16 * y) * inset;
    let both = side.into_iter().chain(side.into_iter().rev().map(|at| at * Vec2::new(-1.0, 1.0)));
    both.map(|at| vec3(at.x * flare.x, y, at.y * flare.y)).collect()
}

/// An open boat, whose floor is under the waterline.
pub fn boat() -> Shape {
    let mut boat = Shape::default();
    let rows = [
        (-0.32, 0.0),
        (-0.24, 1.0),
        (0.08, 1.0),
        (0.34, 1.0),
        (0.44, 1.0),
        (0.44, 0.9),
        (0.15, 0.9),
        (-0.14, 0.9),
        (-0.14, 0.0),
    ];
    let (red, white, blue) = (vec3(0.42, 0.04, 0.025), Vec3::splat(0.8), vec3(0.03, 0.1, 0.26));
    let colors = [red, red, white, blue, WOOD * 1.4, white * 0.8, white * 0.7, WOOD * 1.7];
    boat.loft(&rows.map(|(y, inset)| boat_outline(y, inset)), |row, _| colors[row]);
    for (z, width) in [(-0.9, 1.2), (0.25, 1.38), (1.3, 1.2)] {
        boat.block(vec3(0.0, 0.24, z), vec3(width, 0.04, 0.28), WOOD * 1.5, 0.0);
    }
    boat.block(vec3(0.0, 1.6, -0.9), vec3(0.07, 3.5, 0.07), WOOD, 0.0);
    boat.block(vec3(0.0, 1.0, 0.3), vec3(0.09, 0.12, 2.4), white, 0.0);
    boat
}

pub fn wooden_crate() -> Shape {
    let mut all = Shape::default();
    all.block(Vec3::ZERO, vec3(0.86, 0.56, 0.86), WOOD * 2.0, 0.0);
    for side in [-0.3, 0.3] {
        all.block(Vec3::X * side, vec3(0.1, 0.6, 0.9), WOOD, 0.0);
    }
    all
}

pub fn lamp_positions() -> impl Iterator<Item = Vec3> {
    let pier = (0..6).map(|i| vec3(5.6, 3.1, 1.0 - 5.0 * i as f32));
    pier.chain((0..12).map(|i| vec3(-33.0 + 6.0 * i as f32, 4.6, -33.6)))
}

/// A pier, a quay with houses, and the sea bed.
pub fn harbour() -> Shape {
    let mut all = Shape::default();
    for i in 0..120 {
        let z = 2.0 - 0.3 * i as f32;
        all.block(vec3(4.7, 1.1, z), vec3(2.2, 0.1, 0.28), WOOD * 1.3, 0.0);
        for x in [3.7, 5.7].into_iter().filter(|_| i % 8 == 0) {
            all.block(vec3(x, -1.8, z), vec3(0.22, 6.6, 0.22), WOOD * 0.6, 0.0);
        }
    }
    for (x, y) in (-30..30).flat_map(|x| (-4..2).map(move |y| (x as f32, y as f32))) {
        all.block(vec3(x * 2.0 + y.rem_euclid(2.0), y + 0.3, -38.0), vec3(2.0, 1.0, 9.0), vec3(0.34, 0.31, 0.27), 0.0);
    }
    let paints =
        [vec3(0.6, 0.2, 0.12), vec3(0.75, 0.6, 0.3), vec3(0.7, 0.7, 0.66), vec3(0.2, 0.35, 0.45), vec3(0.65, 0.4, 0.3)];
    for (i, paint) in paints.into_iter().cycle().take(13).enumerate() {
        let (x, height) = (-52.0 + 4.4 * i as f32, 4.0 + (i * 7 % 4) as f32);
        all.block(vec3(x, 1.8 + height / 2.0, -39.5), vec3(4.2, height, 5.0), paint, 0.0);
        all.block(vec3(x, 1.95 + height, -39.5), vec3(4.4, 0.3, 5.4), vec3(0.2, 0.08, 0.05), 0.0);
        for (dx, y) in [(-1.0, 3.0), (1.0, 3.0), (-1.0, 4.8), (1.0, 4.8)] {
            let at = vec3(x + dx, y, -37.0);
            all.block(at, vec3(0.7, 1.0, 0.1), Vec3::splat(0.04), if shade(at) > 1.02 { 0.06 } else { 0.0 });
        }
    }
    for at in lamp_positions() {
        all.block(at - Vec3::Y * 1.5, vec3(0.07, 2.8, 0.07), Vec3::splat(0.03), 0.0);
        all.block(at, Vec3::splat(0.22), Vec3::splat(0.8), 1.0);
    }

    let bed = |x: f32, z: f32| {
        vec3(
            x,
            -3.6 + 0.35 * (x * 0.5).sin() * (z * 0.4 + x * 0.2).cos() - 0.004 * x * x - 0.02 * z.max(0.0).powi(2),
            z,
        )
    };
    let rows: Vec<Vec<Vec3>> = (-40..40).map(|z| (-60..60).map(|x| bed(x as f32, z as f32)).collect()).collect();
    all.loft(&rows, |_, _| vec3(0.5, 0.44, 0.3));
    for i in 0..70 {
        let random = |seed: f32| (shade(vec3(i as f32, seed, 0.0)) - 1.0) * 5.0;
        let size = vec3(0.9, 0.7, 0.8) * (1.0 + 0.7 * random(3.0));
        all.block(bed(12.0 * random(1.0), 14.0 * random(2.0) - 8.0), size, vec3(0.2, 0.2, 0.15), 0.0);
    }
    all
}
