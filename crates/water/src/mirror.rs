//! The camera for a planar reflection.

use glam::{Mat4, Vec3, Vec4};
use minamo_core::Camera;

/// What to draw a [`PlanarReflection`](crate::PlanarReflection) with.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct MirrorCamera {
    /// Its near plane is the water, so it clips what is under it. It keeps the winding of triangles.
    pub camera: Camera,
    /// That plane, for a host that clips by itself: a point `p` shows where `clip_plane.dot(p.extend(1.0)) >= 0`.
    pub clip_plane: Vec4,
}

/// Mirrors the world in the plane at `height`.
pub fn reflection_in(height: f32) -> Mat4 {
    Mat4::from_translation(Vec3::Y * 2.0 * height) * Mat4::from_scale(Vec3::new(1.0, -1.0, 1.0))
}

/// 1 for a camera that sees the plane at `height` from above, and -1 from below.
pub fn side_of(camera: &Camera, height: f32) -> f32 {
    if camera.is_orthographic() { -camera.ray([0.5, 0.5]).direction.y } else { camera.eye().y - height }.signum()
}

impl MirrorCamera {
    /// Things show down to `overlap` beyond the plane, so that no gap opens at their feet in a trough.
    pub(crate) fn new(camera: &Camera, reversed_z: bool, height: f32, overlap: f32) -> Self {
        let side = side_of(camera, height);
        // The mirrored eye must stay behind its near plane.
        let overlap = overlap.min((camera.eye().y - height).abs() * 0.5);
        let clip_plane = Vec4::new(0.0, side, 0.0, overlap - side * height);
        // A second mirror, from left to right, undoes what the first does to winding.
        let flip = Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
        let mut mirrored =
            Camera { view: flip * camera.view * reflection_in(height), projection: flip * camera.projection * flip };
        let ordinary = |camera: Camera| if reversed_z { camera.reverse_z() } else { camera };
        mirrored = ordinary(mirrored);

        // Lengyel's oblique near plane, scaled so that the far plane still holds the frustum's furthest corner.
        let plane = mirrored.view.inverse().transpose() * clip_plane;
        let unproject = mirrored.projection.inverse();
        let corners = [[-1.0, -1.0], [-1.0, 1.0], [1.0, -1.0], [1.0, 1.0]];
        let furthest =
            corners.map(|[x, y]| plane.dot(unproject * Vec4::new(x, y, 1.0, 1.0))).into_iter().fold(1e-6, f32::max);
        let mut rows = mirrored.projection.transpose();
        rows.z_axis = plane / furthest;
        Self { camera: ordinary(Camera { projection: rows.transpose(), ..mirrored }), clip_plane }
    }
}
