//! Entities that push the water as they move.

use bevy::prelude::*;
use minamo_world::Body;

/// Leaves a wake and foam, however the entity is moved.
#[derive(Component, Reflect, Debug, Clone)]
#[reflect(Component)]
#[require(Transform)]
pub struct Wake {
    /// The hull's beam, height and length, about the entity's origin. Its bow points forwards.
    pub size: Vec3,
    /// Whether a camera's ripples may centre on it. Of several, they follow the one that stands out most.
    pub is_followed: bool,
}

impl Wake {
    /// A hull of this size that the ripples follow.
    pub fn new(size: Vec3) -> Self {
        Self { size, is_followed: true }
    }

    pub(crate) fn body(&self, transform: &GlobalTransform) -> Body {
        Body {
            size: self.size,
            position: transform.translation(),
            rotation: transform.rotation(),
            is_followed: self.is_followed,
        }
    }
}
