use glam::camera::rh::{proj::directx, view::look_at_mat4};
use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::{Error, Result};

/// A view and a projection: perspective or orthographic, with ordinary or reversed Z. Clip-space depth runs from 0
/// to 1, as everywhere in wgpu.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    /// From the world to the camera's space.
    pub view: Mat4,
    /// From the camera's space to clip space.
    pub projection: Mat4,
}

/// With y up, or for a look straight up or down, -z.
fn looking(eye: Vec3, center: Vec3) -> Mat4 {
    let is_upright = (center - eye).normalize_or_zero().cross(Vec3::Y).length() < 1e-6;
    look_at_mat4(eye, center, if is_upright { Vec3::NEG_Z } else { Vec3::Y })
}

impl Camera {
    /// From column-major arrays, which every maths library and every version of glam can give.
    pub fn from_columns(view: &[f32; 16], projection: &[f32; 16]) -> Self {
        Self { view: Mat4::from_cols_array(view), projection: Mat4::from_cols_array(projection) }
    }

    /// Looks from `eye` at `center` with y up, and sees from 0.1 to 1000 units. `fov_y` is in degrees.
    pub fn perspective(eye: impl Into<Vec3>, center: impl Into<Vec3>, fov_y: f32, aspect: f32) -> Self {
        let projection = directx::perspective(fov_y.to_radians(), aspect, 0.1, 1000.0);
        Self { view: looking(eye.into(), center.into()), projection }
    }

    /// Looks from `eye` at `center` with y up, and sees a box `height` units high and 1000 deep.
    pub fn orthographic(eye: impl Into<Vec3>, center: impl Into<Vec3>, height: f32, aspect: f32) -> Self {
        let (x, y) = (height * aspect / 2.0, height / 2.0);
        let projection = directx::orthographic(-x, x, -y, y, 0.0, 1000.0);
        Self { view: looking(eye.into(), center.into()), projection }
    }

    /// A camera for 2D: the origin is in the middle, x runs right and y up, and the viewport is `height` units high.
    pub fn flat(height: f32, aspect: f32) -> Self {
        Self::orthographic([0.0, 0.0, 500.0], Vec3::ZERO, height, aspect)
    }

    /// The same camera with its depth running the other way.
    pub fn reverse_z(self) -> Self {
        let flip = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0));
        Self { projection: flip * self.projection, ..self }
    }

    /// From the world to clip space.
    pub fn view_projection(&self) -> Mat4 {
        self.projection * self.view
    }

    /// The camera's position in the world.
    pub fn eye(&self) -> Vec3 {
        self.view.inverse().w_axis.xyz()
    }

    /// Whether all rays are parallel.
    pub fn is_orthographic(&self) -> bool {
        self.projection.z_axis.w == 0.0
    }

    /// Whether nearer things have greater depth. An orthographic camera is taken to look along its own -z.
    pub fn is_reversed_z(&self) -> bool {
        let (z, w) = (self.projection.z_axis, self.projection.w_axis);
        if self.is_orthographic() { z.z > 0.0 } else { w.z > 0.0 }
    }

    /// `(a, b, c, d)` such that depth `z` lies `(a z + b) / (c z + d)` from the camera's plane, up to its sign.
    pub fn depth_terms(&self) -> Vec4 {
        let inverse = self.projection.inverse();
        Vec4::new(inverse.z_axis.z, inverse.w_axis.z, inverse.z_axis.w, inverse.w_axis.w)
    }

    /// The ray through `screen`, which runs from (0, 0) at the viewport's top left to (1, 1).
    pub fn ray(&self, screen: impl Into<Vec2>) -> Ray {
        let ndc = (screen.into() - 0.5) * Vec2::new(2.0, -2.0);
        let (unproject, to_world) = (self.projection.inverse(), self.view.inverse());
        // The far plane may lie at infinity, so the second point is halfway there in depth.
        let near = unproject.project_point3(ndc.extend(if self.is_reversed_z() { 1.0 } else { 0.0 }));
        let further = unproject.project_point3(ndc.extend(0.5));
        Ray {
            origin: to_world.transform_point3(near),
            direction: to_world.transform_vector3(further - near).normalize(),
        }
    }

    /// Where `point` shows, from (0, 0) at the viewport's top left to (1, 1); `None` behind the camera.
    pub fn project(&self, point: impl Into<Vec3>) -> Option<Vec2> {
        let clip = self.view_projection() * point.into().extend(1.0);
        (clip.w > 0.0).then(|| clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5)
    }

    /// Refuses matrices that are singular or not finite.
    pub fn validate(&self) -> Result<()> {
        check_transform("the camera's view", &self.view)?;
        check_transform("the camera's projection", &self.projection)
    }
}

/// Refuses a matrix, which the message calls `what`, that is singular or not finite.
pub fn check_transform(what: &str, matrix: &Mat4) -> Result<()> {
    if matrix.is_finite() && matrix.determinant() != 0.0 && matrix.inverse().is_finite() {
        return Ok(());
    }
    Err(Error::Value(format!("{what} must be finite and invertible; look for a zero scale or a NaN")))
}

/// A half-line, for picking.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ray {
    /// Where it starts.
    pub origin: Vec3,
    /// Where it points. Distances along the ray are in units of this vector's length.
    pub direction: Vec3,
}

impl Ray {
    /// The same ray in the space of an object that `transform` places in the world.
    pub fn to_local(&self, transform: &Mat4) -> Self {
        let inverse = transform.inverse();
        Self { origin: inverse.transform_point3(self.origin), direction: inverse.transform_vector3(self.direction) }
    }

    /// Where the ray meets the plane through `point` with this `normal`, from either side.
    pub fn hit_plane(&self, point: Vec3, normal: Vec3) -> Option<Vec3> {
        let distance = (point - self.origin).dot(normal) / self.direction.dot(normal);
        (distance.is_finite() && distance >= 0.0).then(|| self.origin + self.direction * distance)
    }

    /// Where the ray first goes down through a surface of heights, within a box. It looks every `step` along x and z,
    /// and `height` is `None` where there is no surface.
    #[doc(hidden)]
    pub fn hit_heights(&self, bounds: [Vec3; 2], step: f32, height: impl Fn(Vec2) -> Option<f32>) -> Option<Vec3> {
        const HALVINGS: u32 = 32;
        let [a, b] = bounds.map(|side| (side - self.origin) / self.direction);
        let [enters, leaves] = [a.min(b).max_element().max(0.0), a.max(b).min_element()];
        let steps = ((leaves - enters) * self.direction.with_y(0.0).length() / step).ceil().max(1.0);
        let point = |distance: f32| self.origin + self.direction * distance;
        let is_under = |distance: f32| {
            height(Vec2::new(point(distance).x, point(distance).z)).is_some_and(|y| point(distance).y <= y)
        };
        let stop = |index: u32| enters + (leaves - enters) * index as f32 / steps;
        let crossed = (0..steps as u32)
            .take_while(|_| enters <= leaves)
            .find(|index| !is_under(stop(*index)) && is_under(stop(index + 1)))?;
        let halve = |[above, under]: [f32; 2], _| match above.midpoint(under) {
            middle if is_under(middle) => [above, middle],
            middle => [middle, under],
        };
        Some(point((0..HALVINGS).fold([stop(crossed), stop(crossed + 1)], halve)[1]))
    }

    /// The distance to a triangle, from either side, and the weights of its corners at the hit (Möller–Trumbore).
    pub fn hit_triangle(&self, [a, b, c]: [Vec3; 3]) -> Option<(f32, Vec3)> {
        let (ab, ac, from_a) = (b - a, c - a, self.origin - a);
        let (p, q) = (self.direction.cross(ac), from_a.cross(ab));
        let [u, v, distance] = [from_a.dot(p), self.direction.dot(q), ac.dot(q)].map(|x| x / ab.dot(p));
        let weights = Vec3::new(1.0 - u - v, u, v);
        // The margin closes the crack that rounding opens along an edge between two triangles.
        (weights.is_finite() && weights.min_element() >= -1e-5 && distance >= 0.0).then_some((distance, weights))
    }
}
