//! An origin near the camera. Positions go to the GPU relative to it, so that f32 is as fine anywhere as at (0, 0, 0).

use glam::{DMat4, DVec2, Mat4, Vec3, Vec3Swizzles};
use minamo_core::Camera;

/// The origin moves in steps this long.
const STEP: f32 = 256.0;

pub struct Viewpoint {
    /// In the host's world.
    pub origin: Vec3,
    /// Its x and z where waves and patterns are laid out, which the water's own `origin` shifts.
    pub anchor: DVec2,
    /// The camera, relative to it.
    pub camera: Camera,
    /// The eye, or for parallel rays where the middle one meets the water. It is relative too.
    pub focus: Vec3,
}

impl Viewpoint {
    /// For water whose middle is at this `height`.
    pub fn new(camera: &Camera, height: f32, water_origin: DVec2) -> Self {
        let focus_of = |camera: &Camera, height: f32| match camera.is_orthographic() {
            true => {
                let middle = camera.ray([0.5, 0.5]);
                middle.hit_plane(Vec3::Y * height, Vec3::Y).unwrap_or(middle.origin)
            }
            false => camera.eye(),
        };
        let origin = (focus_of(camera, height).with_y(height) / STEP).round() * STEP;
        let camera = Camera { view: about(origin, &camera.view), ..*camera };
        Self {
            origin,
            anchor: origin.xz().as_dvec2() + water_origin,
            camera,
            focus: focus_of(&camera, height - origin.y),
        }
    }

    /// A matrix that takes the host's positions, made to take relative ones.
    pub fn taking_relative(&self, matrix: &Mat4) -> Mat4 {
        about(self.origin, matrix)
    }

    /// A transform that gives the host's positions, made to give relative ones.
    pub fn giving_relative(&self, transform: &Mat4) -> Mat4 {
        Mat4 { w_axis: transform.w_axis - self.origin.extend(0.0), ..*transform }
    }
}

fn about(origin: Vec3, matrix: &Mat4) -> Mat4 {
    (matrix.as_dmat4() * DMat4::from_translation(origin.as_dvec3())).as_mat4()
}
