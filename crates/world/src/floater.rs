use glam::{Mat4, Quat, Vec2, Vec3, Vec3Swizzles};
use minamo_water::{Buoyancy, Motion, SurfacePoint};

use crate::Body;

/// The longest step of the integration, and the most time that one call passes over, in seconds.
const STEP: f32 = 0.01;
const LONGEST_ADVANCE: f32 = 60.0;

const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

/// The engine works in full once this share of the body is under water.
const BITING: f32 = 0.1;

/// The ground is a spring with this stiffness in 1/s², and this damping in 1/s. A step could not follow a harder one.
const GROUND: [f32; 2] = [2500.0, 60.0];
/// Its friction, which sets in over this many metres a second.
const GRIP: [f32; 2] = [0.5, 0.1];

/// A rigid body that falls and floats, for a game with no physics engine. It collides with nothing but the ground, and needs no device.
#[derive(Debug, Clone, PartialEq)]
pub struct Floater {
    /// Where it is, and how it moves.
    pub motion: Motion,
    /// Its shape and its drag.
    pub buoyancy: Buoyancy,
    /// As a share of the water's, which is also how much of it is under.
    pub density: f32,
    /// An engine's push, in its own space and in m/s². Its bow points along -z.
    pub thrust: Vec3,
    /// A rudder's turn about its own axes, in rad/s².
    pub steering: Vec3,
}

impl Floater {
    /// A box of this size about `position`, which floats half under.
    pub fn cuboid(size: impl Into<Vec3>, position: impl Into<Vec3>) -> Self {
        let motion = Motion { position: position.into(), ..Default::default() };
        Self { motion, buoyancy: Buoyancy::cuboid(size), density: 0.5, thrust: Vec3::ZERO, steering: Vec3::ZERO }
    }

    /// A lighter box with a keel, which glides along its own z. `thrust` drives it forwards.
    pub fn boat(size: impl Into<Vec3>, position: impl Into<Vec3>, thrust: f32) -> Self {
        let mut boat = Self { density: 0.4, thrust: Vec3::NEG_Z * thrust, ..Self::cuboid(size, position) };
        boat.buoyancy.drag = Vec3::new(3.0, 4.0, 0.5);
        boat
    }

    /// From its own space to the world.
    pub fn pose(&self) -> Mat4 {
        Mat4::from_rotation_translation(self.motion.rotation, self.motion.position)
    }

    /// For [`WaterWorld::move_body`](crate::WaterWorld::move_body).
    pub fn body(&self) -> Body {
        let reach = self.buoyancy.points.iter().fold(Vec3::ZERO, |reach, point| reach.max(point.abs()));
        Body::new(2.0 * reach + self.buoyancy.cell, self.motion.position, self.motion.rotation)
    }

    /// Moves it on by up to a minute. `water` gives the surface over a point, or `None` where there is none. If its
    /// numbers are such that it would fly apart, it stays as it is.
    pub fn advance(&mut self, seconds: f32, water: impl Fn(Vec3) -> Option<SurfacePoint>) {
        self.advance_over(seconds, water, |_| f32::NEG_INFINITY);
    }

    /// As [`advance`](Self::advance), and it runs aground where `ground`, the world's y over an x and z, is in its way.
    pub fn advance_over(
        &mut self,
        seconds: f32,
        water: impl Fn(Vec3) -> Option<SurfacePoint>,
        ground: impl Fn(Vec2) -> f32,
    ) {
        let Self { mut motion, ref buoyancy, density, thrust, steering } = *self;
        let count = buoyancy.points.len() as f32;
        let mass = density * buoyancy.density * buoyancy.cell.element_product() * count;
        let squares = buoyancy.points.iter().map(|point| point * point).sum::<Vec3>() / count
            + buoyancy.cell * buoyancy.cell / 12.0;
        let inertia = (squares.element_sum() - squares) * mass;
        let seconds = seconds.clamp(0.0, LONGEST_ADVANCE);
        let steps = (seconds / STEP).ceil();
        let step = seconds / steps;
        for _ in 0..steps as u32 {
            let push = buoyancy.push_in(&motion, &water);
            let [support, twist] = support(buoyancy, &motion, &ground);
            let turn = motion.rotation;
            // A screw and a rudder need water.
            let [thrust, steering] = [thrust, steering].map(|full| full * (push.submerged / BITING).min(1.0));
            motion.velocity += (push.force / mass + support + GRAVITY + turn * thrust) * step;
            motion.angular_velocity +=
                turn * (turn.inverse() * (push.torque + twist * mass) / inertia + steering) * step;
            motion.position += motion.velocity * step;
            motion.rotation = (Quat::from_scaled_axis(motion.angular_velocity * step) * turn).normalize();
        }
        if motion.position.is_finite() && motion.rotation.is_finite() {
            self.motion = motion;
        }
    }
}

/// The force and the torque of the ground, for each kilogram.
fn support(buoyancy: &Buoyancy, motion: &Motion, ground: impl Fn(Vec2) -> f32) -> [Vec3; 2] {
    let radius = buoyancy.cell.min_element() / 2.0;
    let mut sums = [Vec3::ZERO; 2];
    for point in &buoyancy.points {
        let arm = motion.rotation * *point;
        let at = motion.position + arm;
        let height = ground(at.xz());
        if at.y - radius >= height {
            continue;
        }
        let [along_x, along_z] = Vec2::AXES.map(|axis| ground(at.xz() + axis * radius) - height);
        let normal = Vec3::new(-along_x, radius, -along_z).normalize();
        let velocity = motion.velocity + motion.angular_velocity.cross(arm);
        let sunk = ((height + radius - at.y) * normal.y).min(radius);
        let pressing = (GROUND[0] * sunk - GROUND[1] * velocity.dot(normal)).max(0.0) / buoyancy.points.len() as f32;
        let sliding = (velocity.reject_from_normalized(normal) / GRIP[1]).clamp_length_max(1.0);
        let force = (normal - sliding * GRIP[0]) * pressing;
        sums = [sums[0] + force, sums[1] + (arm - normal * radius).cross(force)];
    }
    sums
}
