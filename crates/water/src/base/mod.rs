//! What the waves lie on: the twin of `base.wesl`.

mod coast;
pub mod depths;
pub mod host_mesh;

use std::sync::Arc;

pub use coast::Coast;
pub use depths::Depths;
use glam::{Mat4, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};
use host_mesh::{HostMesh, slope_of};
use minamo_renderer::{Field, FieldPoint, Texels};
use minamo_shaders::water::base::{BED_STEP, CALMING_DEPTH};

use crate::WaterParams;

/// What a base has beside its parameters and its transform. It lasts from frame to frame.
#[derive(Debug, Clone, Default)]
pub struct Parts {
    pub mesh: Option<Arc<HostMesh>>,
    pub bed: Option<Texels>,
    /// `Some(None)` while a flow map is on its way from the GPU.
    pub flow: Option<Option<Texels>>,
    /// It takes the place of all those.
    pub field: Option<Field<()>>,
    /// The field of a coast takes that of the bed and the flow.
    pub surf: Option<Field<()>>,
}

#[derive(Debug, Clone)]
pub struct Base {
    pub parts: Parts,
    /// The middle of calm water, and the slope of the plane through it. For a mesh, that is level and halfway up.
    pub middle: Vec3,
    pub slope: Vec2,
    from_world: Mat4,
    /// Of a square.
    half_side: Option<f32>,
    /// Under bounded water with no bed.
    floor_depth: f32,
    wave_height: f32,
    current: Vec2,
    flow_speed: f32,
}

/// Calm water over one point.
#[derive(Debug, Clone, Copy)]
pub struct Calm {
    /// The world's y.
    pub height: f32,
    pub slope: Vec2,
    /// Outside bounded water, the rest is as if it went on.
    pub is_inside: bool,
}

impl Base {
    pub fn new(params: &WaterParams, transform: Mat4, parts: Parts) -> Self {
        let from_world = transform.inverse();
        let is_square = parts.mesh.is_none() && !params.is_endless();
        Self {
            middle: Self::middle_of(&parts, &transform),
            slope: if is_square { slope_of(from_world.row(1).xyz()) } else { Vec2::ZERO },
            from_world,
            half_side: is_square.then_some(params.size / 2.0),
            floor_depth: params.depth.max(params.height()),
            wave_height: params.height(),
            current: Vec2::from_angle(params.wind_angle.to_radians()),
            flow_speed: params.flow_speed,
            parts,
        }
    }

    pub fn middle_of(parts: &Parts, transform: &Mat4) -> Vec3 {
        transform
            .transform_point3(parts.mesh.as_ref().map_or(Vec3::ZERO, |mesh| mesh.bounds[0].midpoint(mesh.bounds[1])))
    }

    pub fn is_bounded(&self) -> bool {
        self.half_side.is_some() || self.is_sloped()
    }

    /// Whether it may be anything but one level plane.
    pub fn is_sloped(&self) -> bool {
        self.parts.mesh.is_some() || self.parts.field.is_some() || self.slope != Vec2::ZERO
    }

    /// The least and the greatest x and z of bounded water.
    pub fn bounds(&self) -> Option<[Vec2; 2]> {
        if let Some(field) = &self.parts.field {
            return Some(field.bounds());
        }
        let square = self.half_side.map(|half| [-half, half].map(|side| Vec3::new(side, 0.0, side)));
        let [least, most] = self.parts.mesh.as_ref().map(|mesh| mesh.bounds).or(square)?;
        let to_world = self.from_world.inverse();
        let reach = (to_world.x_axis.xz().abs() * (most - least).x
            + to_world.y_axis.xz().abs() * (most - least).y
            + to_world.z_axis.xz().abs() * (most - least).z)
            / 2.0;
        Some([self.middle.xz() - reach, self.middle.xz() + reach])
    }

    /// Where a mesh has several layers, the one nearest to `point` answers.
    #[inline]
    pub fn calm_at(&self, point: Vec3) -> Calm {
        if let Some(field) = &self.parts.field {
            let dry = Calm { height: field.place.heights[0], slope: Vec2::ZERO, is_inside: false };
            let calm = |FieldPoint { height, slope, depth, .. }| Calm { height, slope, is_inside: depth > 0.0 };
            return field.surface_at(point.xz()).map_or(dry, calm);
        }
        let height = self.middle.y + self.slope.dot(point.xz() - self.middle.xz());
        let plane = |is_inside| Calm { height, slope: self.slope, is_inside };
        match (&self.parts.mesh, self.half_side) {
            (Some(mesh), _) => mesh.surface_at(&self.from_world, point).map_or(plane(false), |(height, slope)| Calm {
                height,
                slope,
                is_inside: true,
            }),
            (None, Some(half)) => {
                plane(self.from_world.transform_point3(point.with_y(height)).xz().abs().max_element() <= half)
            }
            (None, None) => plane(true),
        }
    }

    /// A coast's, or else the host's.
    #[inline]
    pub fn bed(&self) -> Option<&Texels> {
        self.parts.surf.as_ref().and_then(|surf| Some(&surf.shore.as_ref()?.bed)).or(self.parts.bed.as_ref())
    }

    #[inline]
    pub fn coast_at(&self, at: Vec2) -> Coast {
        match &self.parts {
            Parts { surf: Some(Field { shore: Some(shore), place, .. }), .. } => {
                Coast::at(at, shore, place.cell, self.middle.y)
            }
            Parts { bed, .. } => Coast::plain(bed.as_ref().map_or(f32::INFINITY, |bed| bed.at(at).x)),
        }
    }

    /// The surf's share of the water there. Its height is over the sea's level.
    #[inline]
    pub fn surf_at(&self, at: Vec2) -> Option<FieldPoint> {
        let field = self.parts.surf.as_ref()?;
        let share = Some(self.coast_at(at).surf).filter(|share| *share > 0.0)?;
        let mut surf = field.surface_at(at)?;
        surf.height = (surf.height - self.middle.y) * share;
        surf.slope *= share;
        surf.depth *= share;
        surf.velocity *= share;
        Some(surf)
    }

    /// Less than 0 on land. With no bed, waves feel no floor.
    #[inline]
    pub fn depth_at(&self, at: Vec2) -> f32 {
        match &self.parts {
            Parts { field: Some(field), .. } => field.water_at(at).map_or(0.0, |point| point.depth),
            _ => {
                let coast = self.coast_at(at);
                self.surf_at(at).map_or(coast.depth, |surf| coast.depth * (1.0 - coast.surf) + surf.depth)
            }
        }
    }

    /// How fast that grows along x and z.
    pub fn deepening_at(&self, at: Vec2) -> Vec2 {
        let Some(bed) = self.bed() else { return Vec2::ZERO };
        let step = BED_STEP * bed.texel();
        let depth = |way: Vec2| self.coast_at(at + step * way).depth;
        (Vec2::new(depth(Vec2::X), depth(Vec2::Y)) - depth(Vec2::ZERO)) / step
    }

    /// The share that is left of waves that have no shore of their own.
    #[inline]
    pub fn calmed_share(&self, at: Vec2) -> f32 {
        (self.depth_at(at) / (CALMING_DEPTH * self.wave_height + 1e-6)).clamp(0.0, 1.0)
    }

    /// In metres a second, along the base.
    pub fn flow_at(&self, at: Vec2, slope: Vec2) -> Vec3 {
        let flow = match (&self.parts.field, &self.parts.flow) {
            _ if self.parts.surf.is_some() => self.surf_at(at).map_or(Vec2::ZERO, |surf| surf.velocity),
            (Some(field), _) => field.water_at(at).map_or(Vec2::ZERO, |point| point.velocity),
            (None, Some(map)) => map.as_ref().map_or(Vec2::ZERO, |map| map.at(at) * 2.0 - 1.0) * self.flow_speed,
            (None, None) => self.current * self.flow_speed,
        };
        Vec3::new(flow.x, flow.dot(slope), flow.y)
    }

    /// Whether there is water over or under `point`, where the surface stands at `height`, and no floor between.
    pub fn holds(&self, point: Vec3, calm: &Calm, height: f32) -> bool {
        if let Some(field) = &self.parts.field {
            // The host's ground is finer than the cells, and may dip under theirs.
            return calm.is_inside && point.y >= calm.height - self.depth_at(point.xz()) - field.place.cell;
        }
        if self.coast_at(point.xz()).surf > 0.5 {
            return self.depth_at(point.xz()) > 0.0;
        }
        let bed = self.bed().map(|_| calm.height - self.coast_at(point.xz()).depth);
        let is_under_floor = self.is_bounded() && point.y < bed.unwrap_or(calm.height - self.floor_depth);
        calm.is_inside && !is_under_floor && bed.is_none_or(|bed| height > bed)
    }
}
