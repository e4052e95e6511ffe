use std::time::Duration;

use glam::{Mat4, Quat, Vec2, Vec3};
use minamo_core::{Error, Result, check_finite};

/// Where a ripple lies.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Placement {
    /// Flat on the viewport, in front of everything.
    Screen {
        /// From (0, 0) at the viewport's top left to (1, 1).
        center: Vec2,
        /// As a share of the viewport's shorter side.
        radius: f32,
    },
    /// In the world, always turned to the camera.
    Facing {
        /// In the world.
        center: Vec3,
        /// In the world's units.
        radius: f32,
    },
    /// In the world. The matrix places a disc of radius 1 that lies in the plane of x and y.
    World(Mat4),
}

/// One triangle that bends what is behind it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ripple {
    /// Where it lies.
    pub placement: Placement,
    /// Multiplies its bend, from -10 to 10.
    pub strength: f32,
    /// When it starts and how long it lasts. Such a ripple sends out one band and is then removed; `None` lasts.
    pub life: Option<(Duration, Duration)>,
}

impl Ripple {
    fn new(placement: Placement) -> Self {
        Self { placement, strength: 1.0, life: None }
    }

    /// Flat on the viewport: see [`Placement::Screen`].
    pub fn on_screen(center: impl Into<Vec2>, radius: f32) -> Self {
        Self::new(Placement::Screen { center: center.into(), radius })
    }

    /// In the world, always turned to the camera.
    pub fn facing(center: impl Into<Vec3>, radius: f32) -> Self {
        Self::new(Placement::Facing { center: center.into(), radius })
    }

    /// In the world, square to `normal`, and seen from both sides.
    pub fn in_world(center: impl Into<Vec3>, normal: impl Into<Vec3>, radius: f32) -> Self {
        let rotation = Quat::from_rotation_arc(Vec3::Z, normal.into().normalize());
        Self::new(Placement::World(Mat4::from_scale_rotation_translation(Vec3::splat(radius), rotation, center.into())))
    }

    /// Sets its strength.
    pub fn strength(self, strength: f32) -> Self {
        Self { strength, ..self }
    }

    /// Makes it a burst that starts at `start` and is gone `lifetime` later.
    pub fn burst(self, start: Duration, lifetime: Duration) -> Self {
        Self { life: Some((start, lifetime)), ..self }
    }

    pub(crate) fn has_ended(&self, time: Duration) -> bool {
        self.life.is_some_and(|(start, lifetime)| time >= start.saturating_add(lifetime))
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let what = "a ripple's position, direction and size";
        match self.placement {
            Placement::Screen { center, radius } => check_finite(what, center.extend(radius).as_ref())?,
            Placement::Facing { center, radius } => check_finite(what, center.extend(radius).as_ref())?,
            Placement::World(transform) => check_finite(what, transform.as_ref())?,
        }
        if !(-10.0..=10.0).contains(&self.strength) {
            return Err(Error::Value(format!("a ripple's strength must be from -10 to 10, not {}", self.strength)));
        }
        Ok(())
    }
}
