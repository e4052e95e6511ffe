use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Vec2, Vec3};
use minamo_core::{Camera, Error, Result};

/// A camera that circles a point near the origin. It has reversed Z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Orbit {
    /// Degrees about the vertical. At 0 it looks along -z.
    pub yaw: f32,
    /// Degrees above the horizontal. Below 0 it looks up.
    pub pitch: f32,
    /// From the point that it circles.
    pub distance: f32,
    /// The height of that point.
    pub focus_height: f32,
}

impl Orbit {
    /// In metres. Real land may be tens of kilometres across.
    pub const FURTHEST: f32 = 100_000.0;

    /// Circles the origin.
    pub const fn new(yaw: f32, pitch: f32, distance: f32) -> Self {
        Self { yaw, pitch, distance, focus_height: 0.0 }
    }

    /// Circles a point at this height.
    pub const fn at_height(self, focus_height: f32) -> Self {
        Self { focus_height, ..self }
    }

    /// Reads `YAW,PITCH,DISTANCE`.
    pub fn parse(text: &str) -> Result<Self> {
        let numbers: Option<Vec<f32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[yaw, pitch, distance])
                if yaw.abs() <= 1e4 && pitch.abs() <= 90.0 && (0.3..=Self::FURTHEST).contains(&distance) =>
            {
                Ok(Self::new(yaw, pitch, distance))
            }
            _ => Err(Error::Value(format!(
                "a camera is YAW,PITCH,DISTANCE, with a pitch from -90 to 90 degrees and a distance from 0.3 to {}, not `{text}`",
                Self::FURTHEST
            ))),
        }
    }

    /// Comes nearer by a factor of e for each unit.
    pub fn zoom(&mut self, amount: f32) {
        self.distance = (self.distance * (-amount).exp()).clamp(0.3, Self::FURTHEST);
    }

    /// Follows a drag across this share of the frame.
    pub fn turn(&mut self, drag: Vec2) {
        // Not wrapped at one turn, or keys on either side of that would send the camera the long way round.
        self.yaw = (self.yaw - drag.x * 180.0) % 9720.0;
        self.pitch = (self.pitch + drag.y * 100.0).clamp(-90.0, 90.0);
    }

    /// The camera for a frame of this width over height, with a field of view in degrees.
    pub fn camera(&self, aspect: f32, fov: f32) -> Camera {
        let ((right, back), (up, out)) =
            (self.yaw.to_radians().sin_cos(), self.pitch.clamp(-89.9, 89.9).to_radians().sin_cos());
        let focus = Vec3::Y * self.focus_height;
        let eye = focus + Vec3::new(right * out, up, back * out) * self.distance;
        // A narrow frame sees more above and below, rather than much less at the sides.
        let fov_y = 2.0 * ((fov.to_radians() / 2.0).tan() * (1.2 / aspect).clamp(1.0, 2.0)).atan();
        Camera {
            view: look_at_mat4(eye, focus, Vec3::Y),
            projection: directx::perspective_infinite_reverse(fov_y, aspect, 0.05),
        }
    }
}
