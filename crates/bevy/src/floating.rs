//! Floating with no physics engine, and hulls that stay dry.

use bevy::prelude::*;
use minamo_world::Floater;

use crate::{Buoyancy, Hull, Motion, Wake, WaterSurface};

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
        Self::at_rest(Floater::cuboid(size, Vec3::ZERO))
    }

    /// A lighter box with a keel, which glides along its own z. `thrust` drives it forwards.
    pub fn boat(size: Vec3, thrust: f32) -> Self {
        Self::at_rest(Floater::boat(size, Vec3::ZERO, thrust))
    }

    fn at_rest(Floater { buoyancy, density, thrust, steering, .. }: Floater) -> Self {
        Self { buoyancy, density, thrust, steering, velocity: Vec3::ZERO, angular_velocity: Vec3::ZERO }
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
    for (mut transform, mut body, makes_wake) in &mut bodies {
        let Floating { buoyancy, density, thrust, steering, velocity, angular_velocity } = body.clone();
        let motion =
            Motion { position: transform.translation, rotation: transform.rotation, velocity, angular_velocity };
        let mut floater = Floater { motion, buoyancy, density, thrust, steering };
        // A body that felt its own wake would chase it.
        floater.advance(time.delta_secs(), |point| water.felt_at(point, !makes_wake));
        transform.translation = floater.motion.position;
        transform.rotation = floater.motion.rotation;
        body.velocity = floater.motion.velocity;
        body.angular_velocity = floater.motion.angular_velocity;
    }
}
