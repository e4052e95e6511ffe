use std::sync::Arc;

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};
use minamo_core::{Error, Result, check_finite};

/// The most corners of one hull.
const MAX_CORNERS: usize = 64;

/// A convex volume that the water stays out of, such as the inside of a boat. Clones share its shape.
///
/// Let it end within the boat's walls, and reach above the highest wave that may pass.
#[derive(Debug, Clone, PartialEq)]
pub struct Hull {
    /// Places it in the world.
    pub transform: Mat4,
    /// They face outwards.
    planes: Arc<[Vec4]>,
    /// A sphere round it.
    bounds: Vec4,
}

impl Hull {
    /// The smallest convex shape round 4 to 64 points.
    pub fn around<P: Into<Vec3>>(points: impl IntoIterator<Item = P>) -> Result<Self> {
        let points: Vec<Vec3> = points.into_iter().take(MAX_CORNERS + 1).map(Into::into).collect();
        check_finite("a hull's points", bytemuck::cast_slice(&points))?;
        if points.len() > MAX_CORNERS {
            return Err(Error::Limit(format!("a hull has at most {MAX_CORNERS} points; use a simpler shape, or two")));
        }
        let center = points.iter().sum::<Vec3>() / points.len() as f32;
        let radius = points.iter().map(|point| point.distance(center)).fold(0.0, f32::max);
        let slack = 1e-4 * radius;
        let mut planes = Vec::<Vec4>::new();
        for (i, j, k) in (0..points.len()).flat_map(|i| (0..i).flat_map(move |j| (0..j).map(move |k| (i, j, k)))) {
            let Some(normal) = (points[j] - points[i]).cross(points[k] - points[i]).try_normalize() else { continue };
            let normal = normal * normal.dot(points[i] - center).signum();
            let plane = normal.extend(-normal.dot(points[i]));
            let is_a_face = points.iter().all(|point| plane.dot(point.extend(1.0)) < slack);
            if is_a_face && planes.iter().all(|known| known.xyz().distance(normal) > 1e-2) {
                planes.push(plane);
            }
        }
        if planes.len() < 4 {
            return Err(Error::Value("a hull needs four or more points that do not lie in one plane".into()));
        }
        Ok(Self { transform: Mat4::IDENTITY, planes: planes.into(), bounds: center.extend(radius) })
    }

    /// A box between two corners.
    pub fn cuboid(a: impl Into<Vec3>, b: impl Into<Vec3>) -> Result<Self> {
        let a = a.into();
        let b = b.into();
        Self::around((0..8).map(|corner| Vec3::select([1, 2, 4].map(|bit| corner & bit != 0).into(), a, b)))
    }

    /// The same shape, placed by `transform`.
    pub fn at(&self, transform: Mat4) -> Self {
        Self { transform, ..self.clone() }
    }

    pub(crate) fn world_planes(&self) -> impl ExactSizeIterator<Item = Vec4> {
        let to_world = self.transform.inverse().transpose();
        self.planes.iter().map(move |plane| to_world * *plane)
    }

    pub(crate) fn world_bounds(&self) -> Vec4 {
        let scale = [0, 1, 2].map(|axis| self.transform.col(axis).length()).into_iter().fold(0.0, f32::max);
        self.transform.transform_point3(self.bounds.xyz()).extend(self.bounds.w * scale)
    }
}
