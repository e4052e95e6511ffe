//! What moves in a place, and how the place is seen.

use glam::{Mat4, Quat, Vec2, Vec3};
use minamo_core::Phases;
use minamo_flow::Land;
use minamo_water::Waves;

use crate::model::Model;
use crate::nature::lift;
use crate::{Orbit, Valley};

pub struct Moment<'a> {
    pub phases: Phases,
    pub waves: Option<&'a Waves>,
}

impl Moment<'_> {
    /// The pose of something that floats at `at`.
    pub fn afloat(&self, at: Vec2) -> Mat4 {
        let (height, normal) = self.waves.map_or((0.0, Vec3::Y), |waves| {
            let point = waves.surface_at(at);
            (point.height, point.normal)
        });
        Mat4::from_rotation_translation(
            Quat::from_rotation_arc(Vec3::Y, (normal + Vec3::Y * 0.4).normalize()),
            lift(at, height),
        )
    }
}

pub struct Prop {
    pub model: Model,
    /// How far it leans with the slope of a ripple. At 0, ripples do not move it.
    pub rocking: f32,
    pub pose: Box<dyn Fn(&Moment<'_>) -> Mat4>,
}

impl Prop {
    pub fn new(model: Model, rocking: f32, pose: impl Fn(&Moment<'_>) -> Mat4 + 'static) -> Self {
        Self { model, rocking, pose: Box::new(pose) }
    }
}

/// A place, but for its fixed parts.
pub struct Plan {
    pub props: Vec<Prop>,
    pub orbit: Orbit,
    /// How far from the origin things cast shadows.
    pub shadow_reach: f32,
    /// The side of one copy of the pebbles.
    pub pebble_size: f32,
    /// The density of the air's haze.
    pub haze: f32,
    /// Whether it is drawn a second time, for the water to mirror.
    pub is_mirrored: bool,
    /// Whether its bare ground is rock, and not sand.
    pub is_stony: bool,
    /// Of a place where water runs downhill.
    pub valley: Option<Valley>,
    /// Of one where the sea breaks.
    pub coast: Option<Land>,
}

impl Plan {
    pub fn new(orbit: Orbit, shadow_reach: f32, haze: f32) -> Self {
        Self {
            props: vec![],
            orbit,
            shadow_reach,
            pebble_size: 2.6,
            haze,
            is_mirrored: false,
            is_stony: false,
            valley: None,
            coast: None,
        }
    }
}
