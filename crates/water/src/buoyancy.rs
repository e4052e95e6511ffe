use glam::{Mat3, Quat, UVec3, Vec2, Vec3, Vec3Swizzles};

use crate::SurfacePoint;
use crate::math::GRAVITY;

/// How a rigid body stands and moves, as any physics engine has it. Units are metres, seconds and radians.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Motion {
    /// Of its centre of mass.
    pub position: Vec3,
    /// From its own space to the world.
    pub rotation: Quat,
    /// Of its centre of mass.
    pub velocity: Vec3,
    /// In the world.
    pub angular_velocity: Vec3,
}

/// What the water does to a body. Its weight is not in it.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Push {
    /// In newtons, on its centre of mass.
    pub force: Vec3,
    /// In newton metres, in the world.
    pub torque: Vec3,
    /// The share of its volume that is under water.
    pub submerged: f32,
}

/// A hull as small boxes, each of which floats and drags by itself.
#[derive(Debug, Clone, PartialEq)]
pub struct Buoyancy {
    /// The middle of each box, from the centre of mass.
    pub points: Vec<Vec3>,
    /// The size of each box.
    pub cell: Vec3,
    /// Of the water, in kilograms a cubic metre.
    pub density: f32,
    /// How fast the water brings what it has displaced to its own speed, in 1/s along each of the body's axes.
    /// A keel has little along its length and much across it.
    pub drag: Vec3,
}

impl Buoyancy {
    /// `points` spread evenly through a hull of this volume, in cubic metres.
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec3>>, volume: f32) -> Self {
        let points: Vec<Vec3> = points.into_iter().map(Into::into).collect();
        let cell = Vec3::splat((volume / points.len().max(1) as f32).cbrt());
        Self { points, cell, density: 1000.0, drag: Vec3::splat(2.0) }
    }

    /// A box of this size about the centre of mass, as 27 points.
    pub fn cuboid(size: impl Into<Vec3>) -> Self {
        let cell = size.into() / 3.0;
        Self { cell, ..Self::new((0..27).map(|i| (UVec3::new(i % 3, i / 3 % 3, i / 9).as_vec3() - 1.0) * cell), 1.0) }
    }

    /// `surface` gives the water over a world x and z, as [`Water::surface_at`](crate::Water::surface_at) does.
    pub fn push(&self, motion: &Motion, surface: impl Fn(Vec2) -> SurfacePoint) -> Push {
        self.push_in(motion, |point| Some(surface(point.xz())))
    }

    /// As [`push`](Self::push), where `water` may say that there is none, as [`Water::water_at`](crate::Water::water_at) does.
    pub fn push_in(&self, motion: &Motion, water: impl Fn(Vec3) -> Option<SurfacePoint>) -> Push {
        let turn = Mat3::from_quat(motion.rotation);
        let tall = turn.row(1).abs().dot(self.cell).max(1e-6);
        let mass = self.density * self.cell.element_product();
        let mut push = Push::default();
        for point in &self.points {
            let middle = turn * *point;
            let Some(water) = water(motion.position + middle) else { continue };
            let share = ((water.height - motion.position.y - middle.y) / tall + 0.5).clamp(0.0, 1.0);
            let arm = middle - Vec3::Y * tall * (1.0 - share) / 2.0;
            let passing = turn.transpose() * (water.velocity - motion.velocity - motion.angular_velocity.cross(arm));
            // Pressure grows away from the surface, so on a slope it also pushes sideways.
            let force = (water.normal / water.normal.y * GRAVITY + turn * (passing * self.drag)) * mass * share;
            push.force += force;
            push.torque += arm.cross(force);
            push.submerged += share / self.points.len() as f32;
        }
        push
    }
}
