//! Builds meshes from parametric surfaces.

use std::f32::consts::{PI, TAU};

use glam::{Mat4, Vec2, Vec3};
use minamo_core::Color;

/// How a surface is shaded. `scenery.wesl` has the same numbers.
#[derive(Clone, Copy)]
pub enum Material {
    Matte,
    Glossy,
    Rock,
    /// Its colour is how sandy, grassy and wooded it is.
    Ground,
    Tiles,
    Paving,
    Leaf,
    /// The bed's picture.
    Floor,
    /// Paving in two shades.
    Chequer,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Corner {
    position: Vec3,
    normal: Vec3,
    color: Vec3,
    material: f32,
}

#[derive(Default, Clone)]
pub struct Model {
    pub corners: Vec<Corner>,
    pub indices: Vec<u32>,
}

pub fn rgb(hex: u32) -> Vec3 {
    Color::hex(hex).linear().truncate()
}

/// The point of the unit sphere with longitude `uv.x` and with `uv.y` from the top down.
pub fn on_sphere(uv: Vec2) -> Vec3 {
    let (around, down) = (uv.x * TAU, uv.y * PI);
    Vec3::new(around.sin() * down.sin(), down.cos(), around.cos() * down.sin())
}

impl Model {
    /// Adds `cells` quads across and down. `point` gives the position and the colour at each UV; seen from the
    /// front, u runs right and v down.
    pub fn surface(&mut self, [across, down]: [u32; 2], material: Material, point: impl Fn(Vec2) -> (Vec3, Vec3)) {
        let first = self.corners.len();
        for (y, x) in (0..=down).flat_map(|y| (0..=across).map(move |x| (y, x))) {
            let (here, below) = (self.corners.len() as u32, self.corners.len() as u32 + across + 1);
            if x < across && y < down {
                self.indices.extend([here, below, here + 1, here + 1, below, below + 1]);
            }
            let (position, color) = point(Vec2::new(x as f32 / across as f32, y as f32 / down as f32));
            self.corners.push(Corner { position, normal: Vec3::ZERO, color, material: f32::from(material as u8) });
        }

        let (across, down, corners) = (across as usize, down as usize, &mut self.corners[first..]);
        for index in 0..corners.len() {
            let at = |x: usize, y: usize| corners[y * (across + 1) + x].position;
            let (x, mut y) = (index % (across + 1), index / (across + 1));
            // A pole has no width, so it borrows the normal of the next row.
            if at(0, y).distance(at(1, y)) < 1e-6 {
                y = if y == 0 { 1 } else { y - 1 };
            }
            let closed = at(0, y).distance(at(across, y)) < 1e-4;
            let (left, right) = if closed {
                ((x + across - 1) % across, x % across + 1)
            } else {
                (x.saturating_sub(1), (x + 1).min(across))
            };
            let normal = (at(x, (y + 1).min(down)) - at(x, y.saturating_sub(1))).cross(at(right, y) - at(left, y));
            corners[index].normal = normal.normalize_or(Vec3::Y);
        }
    }

    pub fn ellipsoid(&mut self, center: Vec3, radii: Vec3, material: Material, color: Vec3) {
        self.surface([28, 16], material, |uv| (center + on_sphere(uv) * radii, color));
    }

    /// Turns an outline of radii and heights, from the top down, about the vertical through `foot`.
    pub fn lathe(&mut self, foot: Vec3, outline: &[[f32; 2]], material: Material, color: Vec3) {
        for pair in outline.windows(2) {
            self.surface([28, 1], material, |uv| {
                let [radius, height] = pair[uv.y as usize];
                (foot + on_sphere(Vec2::new(uv.x, 0.5)) * radius + Vec3::Y * height, color)
            });
        }
    }

    /// A tube of `radius` along a curve that lies in a plane of constant x.
    pub fn tube(&mut self, radius: f32, color: Vec3, curve: impl Fn(f32) -> Vec3) {
        self.surface([12, 40], Material::Glossy, |uv| {
            let along = (curve(uv.y + 0.005) - curve(uv.y - 0.005)).normalize();
            let (sin, cos) = (uv.x * TAU).sin_cos();
            (curve(uv.y) + (Vec3::X * cos + Vec3::X.cross(along) * sin) * radius, color)
        });
    }

    /// A box between two corners, with no underside.
    pub fn block(&mut self, min: Vec3, max: Vec3, material: Material, color: Vec3) {
        let (center, size) = ((min + max) / 2.0, max - min);
        let sides = [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X].map(|out| (out, Vec3::Y.cross(out), Vec3::NEG_Y));
        for (out, right, down) in sides.into_iter().chain([(Vec3::Y, Vec3::X, Vec3::Z)]) {
            self.surface([1, 1], material, |uv| {
                (center + (out / 2.0 + right * (uv.x - 0.5) + down * (uv.y - 0.5)) * size, color)
            });
        }
    }

    /// The corners of each triangle.
    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.indices
            .as_chunks()
            .0
            .iter()
            .map(|indices: &[u32; 3]| indices.map(|index| self.corners[index as usize].position))
    }

    /// Adds a copy of `other`, with its colours multiplied by `tint`.
    pub fn add(&mut self, other: &Self, transform: Mat4, tint: Vec3) {
        let first = self.corners.len() as u32;
        self.indices.extend(other.indices.iter().map(|index| first + index));
        self.corners.extend(other.corners.iter().map(|corner| Corner {
            position: transform.transform_point3(corner.position),
            normal: transform.transform_vector3(corner.normal).normalize(),
            color: corner.color * tint,
            ..*corner
        }));
    }
}
