use glam::{Mat4, Quat, Vec2, Vec3};

/// Places the picture in the world, in the plane of x and y. At scale 1 it is 1 unit high, and as wide as its shape
/// makes it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sprite {
    /// Where the anchor is.
    pub position: Vec3,
    /// Anticlockwise about the anchor, in radians.
    pub rotation: f32,
    /// Along the sprite's own width and height. A negative scale mirrors it.
    pub scale: Vec2,
    /// The point of the picture that stays at `position`, from (0, 0) at its top left to (1, 1).
    pub anchor: Vec2,
}

impl Default for Sprite {
    fn default() -> Self {
        Self { position: Vec3::ZERO, rotation: 0.0, scale: Vec2::ONE, anchor: Vec2::splat(0.5) }
    }
}

impl Sprite {
    /// From the UV of a picture of this width over height to the world.
    pub fn transform(&self, aspect: f32) -> Mat4 {
        let size = self.scale * Vec2::new(aspect, -1.0);
        Mat4::from_scale_rotation_translation(size.extend(1.0), Quat::from_rotation_z(self.rotation), self.position)
            * Mat4::from_translation(-self.anchor.extend(0.0))
    }
}
