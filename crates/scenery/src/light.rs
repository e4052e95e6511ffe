use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use minamo_renderer::Sun;

minamo_core::params! {
    /// How a 3D scene is lit and seen.
    pub struct LightParams for "light" {
        ["Sun"]
        /// Whether the sun stands where the sky shows it.
        sun_from_sky: bool = true;
        /// Where the sun stands otherwise, clockwise from -z. The sky turns with it.
        sun_angle: f32 = 26.0, [-180.0, 180.0], "degrees";
        /// How high it stands then.
        sun_height: f32 = 31.0, [-10.0, 90.0], "degrees";
        /// Multiplies the sun's light.
        sun_strength: f32 = 1.0, [0.0, 20.0];
        ["Scene"]
        /// Brightens the whole frame.
        exposure: f32 = 0.0, [-20.0, 20.0], "stops";
        /// The density of fog. One over it is about how far one can see.
        fog: f32 = 0.0, [0.0, 1.0], "1/m";
        /// The field of view from top to bottom. A narrow frame sees more.
        fov: f32 = 45.6, [5.0, 120.0], "degrees";
        /// Whether the scene has its buoys, ducks and other props, and the open sea its rocks (with a backdrop).
        props: bool = true;
    }
    presets {}
}

impl LightParams {
    /// The sun under a sky that has `own`, and how that sky is turned.
    pub(crate) fn sun(&self, own: Sun) -> (Sun, Mat3) {
        let color = own.color * self.sun_strength;
        if self.sun_from_sky {
            return (Sun { color, ..own }, Mat3::IDENTITY);
        }
        let (level, (up, out)) =
            (Vec2::from_angle((self.sun_angle - 90.0).to_radians()), self.sun_height.to_radians().sin_cos());
        let turn = Mat3::from_rotation_y(level.to_angle() - own.direction.xz().to_angle());
        (Sun { direction: Vec3::new(level.x * out, up, level.y * out), color }, turn)
    }
}
