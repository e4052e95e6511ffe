//! Floating with no physics engine, and hulls that stay dry.

use bevy::prelude::*;

use crate::{Buoyancy, Hull, Motion, Wake, WaterSurface};

/// The longest step of the integration, in seconds.
const STEP: f32 = 0.01;

/// Moves an entity with no parent as a rigid body that falls and floats. It collides with nothing.
/// With a physics engine, use [`WaterSurface::push`] in its place.
#[derive(Component, Debug, Clone)]
#[require(Transform)]
pub struct Floating {
    /// Its shape and its drag.
    pub buoyancy: Buoyancy,
    /// As a share of the water's, which is also how much of it is under.
    pub density: f32,
    /// An engine's push, in its own space and in m/s².
    pub thrust: Vec3,
    /// A rudder's turn about its own axes, in rad/s².
    pub steering: Vec3,
    /// In the world.
    pub velocity: Vec3,
    /// In the world.
    pub angular_velocity: Vec3,
}

impl Floating {
    /// A box of this size about the entity's origin, which floats half under.
    pub fn cuboid(size: Vec3) -> Self {
        let [thrust, steering, velocity, angular_velocity] = [Vec3::ZERO; 4];
        Self { buoyancy: Buoyancy::cuboid(size), density: 0.5, thrust, steering, velocity, angular_velocity }
    }

    /// A lighter box with a keel, which glides along its own z. `thrust` drives it forwards.
    pub fn boat(size: Vec3, thrust: f32) -> Self {
        let buoyancy = Buoyancy { drag: vec3(3.0, 4.0, 0.5), ..Buoyancy::cuboid(size) };
        Self { buoyancy, density: 0.4, thrust: Vec3::NEG_Z * thrust, ..Self::cuboid(size) }
    }
}

/// Keeps the water out of a convex volume, in the entity's own space.
#[derive(Component, Debug, Clone)]
#[require(Transform)]
pub struct DryHull(pub Hull);

pub fn plugin(app: &mut App) {
    // Before `Update`, so that a camera that follows there does not lag.
    app.add_systems(RunFixedMainLoop, float.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
}

fn float(time: Res<Time>, water: WaterSurface, mut bodies: Query<(&mut Transform, &mut Floating, Has<Wake>)>) {
    let steps = (time.delta_secs() / STEP).ceil();
    let seconds = time.delta_secs() / steps;
    for (mut transform, mut body, makes_wake) in &mut bodies {
        let Floating { ref buoyancy, density, thrust, steering, velocity, angular_velocity } = *body;
        let count = buoyancy.points.len() as f32;
        let mass = density * buoyancy.density * buoyancy.cell.element_product() * count;
        let squares = buoyancy.points.iter().map(|point| point * point).sum::<Vec3>() / count
            + buoyancy.cell * buoyancy.cell / 12.0;
        let inertia = (squares.element_sum() - squares) * mass;
        let mut motion =
            Motion { position: transform.translation, rotation: transform.rotation, velocity, angular_velocity };
        for _ in 0..steps as u32 {
            // A body that felt its own wake would chase it.
            let (push, turn) = (water.push(buoyancy, &motion, !makes_wake), motion.rotation);
            motion.velocity += (push.force / mass - Vec3::Y * 9.81 + turn * thrust) * seconds;
            motion.angular_velocity += turn * (turn.inverse() * push.torque / inertia + steering) * seconds;
            motion.position += motion.velocity * seconds;
            motion.rotation = (Quat::from_scaled_axis(motion.angular_velocity * seconds) * turn).normalize();
        }
        if motion.position.is_finite() && motion.rotation.is_finite() {
            (transform.translation, transform.rotation) = (motion.position, motion.rotation);
            (body.velocity, body.angular_velocity) = (motion.velocity, motion.angular_velocity);
        }
    }
}
