//! The shape of the water. Each source has a half here and a half in `shaders/src/water/waves`.

pub mod classic;
pub mod gerstner;
pub mod source;
pub mod spectral;
mod weather;

use std::sync::Arc;
use std::time::Duration;

use glam::{DVec2, Mat4, Vec2, Vec3, Vec3Swizzles};
use minamo_core::Phases;
use minamo_renderer::{Field, Geometry, OpenSea, SeaState};

pub use self::source::SurfacePoint;
use self::source::{Parcel, WaveSource};
use crate::base::host_mesh::HostMesh;
use crate::base::{Base, Calm, Depths, Parts};
use crate::{Model, WaterParams};

/// The shape of the water at one moment, on the CPU. It needs no device, so a game's server can use it too.
#[derive(Debug, Clone)]
pub struct Waves {
    recipe: Recipe,
    source: Source,
    pub(crate) base: Base,
}

/// What waves are made from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Recipe {
    pub params: WaterParams,
    pub means: WaterParams,
    pub transform: Mat4,
    pub origin: DVec2,
    pub time: Duration,
    pub loop_period: Option<Duration>,
}

#[derive(Debug, Clone)]
#[expect(clippy::large_enum_variant, reason = "it is made anew in each frame, where a box would allocate")]
enum Source {
    Classic(classic::Classic),
    Gerstner(gerstner::Gerstner),
    Spectral(spectral::Spectral),
}

impl Source {
    /// A spectral sea takes over the spectrum of `before`, if that is the same.
    fn new(recipe: &Recipe, before: Option<&spectral::Spectral>) -> Self {
        let Recipe { ref params, ref means, transform, origin, time, loop_period } = *recipe;
        let phases = Phases::new(time, loop_period);
        match params.model {
            Model::Classic => Self::Classic(classic::Classic::new(params, transform, phases)),
            Model::Natural => Self::Gerstner(gerstner::Gerstner::new(params, origin, phases)),
            Model::Spectral => {
                Self::Spectral(spectral::Spectral::new(params, means, origin, time, loop_period, before))
            }
        }
    }
}

impl Waves {
    /// The waves at `time` of water that `transform` places. With a `loop_period`, they repeat after that long.
    pub fn new(params: &WaterParams, transform: Mat4, time: Duration, loop_period: Option<Duration>) -> Self {
        let recipe = Recipe { params: *params, means: *params, transform, origin: DVec2::ZERO, time, loop_period };
        Self { recipe, source: Source::new(&recipe, None), base: Base::new(params, transform, Parts::default()) }
    }

    /// As [`new`](Self::new), but it keeps the bed, the mesh, the field and the origin, and a sea's spectrum unless that has
    /// changed. Use it in each frame.
    pub fn update(&mut self, params: &WaterParams, transform: Mat4, time: Duration, loop_period: Option<Duration>) {
        self.follow(Recipe { params: *params, means: *params, transform, time, loop_period, ..self.recipe });
    }

    /// As [`Water::bed`](crate::Water::bed).
    pub fn set_bed(&mut self, bed: Option<&Depths>) {
        self.base.parts.bed = bed.map(|Depths(texels)| texels.clone());
    }

    /// As [`Water::set_mesh`](crate::Water::set_mesh).
    pub fn set_mesh(&mut self, geometry: Option<&Geometry>) {
        self.lay_on(geometry.map(|geometry| Arc::new(HostMesh::new(geometry))));
    }

    /// As [`Water::field`](crate::Water::field).
    pub fn set_field(&mut self, field: Option<Field>) {
        let mut field = field.as_ref().map(Field::without_textures);
        self.base.parts.surf = field.take_if(|field| field.shore.is_some());
        self.base.parts.field = field;
    }

    pub(crate) fn lay_on(&mut self, mesh: Option<Arc<HostMesh>>) {
        self.base.parts.mesh = mesh;
        self.lay_base();
    }

    /// As [`Water::shift_origin`](crate::Water::shift_origin). Give `update` the moved transform from then on.
    pub fn shift_origin(&mut self, by: impl Into<Vec3>) {
        let by = by.into();
        let Parts { bed, flow, field, surf, .. } = &mut self.base.parts;
        field.iter_mut().chain(surf).for_each(|field| field.shift_origin(by));
        bed.iter_mut().chain(flow.iter_mut().flatten()).for_each(|texels| texels.center -= by.xz());
        let transform = Mat4::from_translation(-by) * self.recipe.transform;
        self.follow(Recipe { transform, origin: self.recipe.origin + by.xz().as_dvec2(), ..self.recipe });
    }

    pub(crate) fn follow(&mut self, recipe: Recipe) {
        if recipe != self.recipe {
            self.source = Source::new(&recipe, self.spectral());
            self.recipe = recipe;
            self.lay_base();
        }
    }

    fn lay_base(&mut self) {
        self.base = Base::new(&self.recipe.params, self.recipe.transform, std::mem::take(&mut self.base.parts));
    }

    pub(crate) fn source(&self) -> &dyn WaveSource {
        match &self.source {
            Source::Classic(source) => source,
            Source::Gerstner(source) => source,
            Source::Spectral(source) => source,
        }
    }

    /// The surface over or under `point`, with its flow. It is `None` where there is no water: beside bounded water or
    /// below its floor, and on the land of a bed or a field.
    pub fn water_at(&self, point: impl Into<Vec3>) -> Option<SurfacePoint> {
        let point = point.into();
        let calm = Some(self.base.calm_at(point)).filter(|calm| calm.is_inside && point.is_finite())?;
        let (rest, mut surface) = self.filtered_at(point, 0.0);
        surface.velocity += self.base.flow_at(rest, calm.slope);
        self.base.holds(point, &calm, surface.height).then_some(surface)
    }

    /// The part of the surface's velocity there that is its flow.
    pub fn flow_at(&self, point: impl Into<Vec3>) -> Vec3 {
        let point = point.into();
        self.base.flow_at(point.xz(), self.base.calm_at(point).slope)
    }

    /// The surface over a world x and z, as if the water went on everywhere. Normal maps, disturbances and flow are not in it.
    pub fn surface_at(&self, at: impl Into<Vec2>) -> SurfacePoint {
        self.filtered_at(self.over(at.into()), 0.0).1
    }

    /// The world's y of the surface there.
    pub fn height_at(&self, at: impl Into<Vec2>) -> f32 {
        self.filtered_height(self.over(at.into()), 0.0).1
    }

    /// As [`height_at`](Self::height_at) for each point. On a spectral sea, that is faster than asking one by one.
    pub fn heights_at(&self, points: &[Vec2]) -> Vec<f32> {
        match self.spectral().filter(|_| self.base.bed().is_none() && !self.base.is_sloped()) {
            Some(sea) => sea.open_heights_at(points).into_iter().map(|height| height + self.base.middle.y).collect(),
            None => points.iter().map(|at| self.height_at(*at)).collect(),
        }
    }

    /// The surface's unit normal there.
    pub fn normal_at(&self, at: impl Into<Vec2>) -> Vec3 {
        self.surface_at(at).normal
    }

    /// The world's y of calm water over or under `point`, as if it went on everywhere.
    pub fn calm_height_at(&self, point: impl Into<Vec3>) -> f32 {
        self.base.calm_at(point.into()).height
    }

    /// The least and the greatest x and z of bounded water.
    pub fn bounds(&self) -> Option<[Vec2; 2]> {
        self.base.bounds()
    }

    /// Where a ray first meets the water's surface, for picking. It follows the base, and one step of the waves.
    pub fn hit(&self, ray: &minamo_core::Ray) -> Option<Vec3> {
        let Base { middle, slope, parts, .. } = &self.base;
        if let Some(field) = &parts.field {
            let ([least, most], [lowest, highest]) = (field.bounds(), field.place.heights);
            let bounds =
                [Vec3::new(least.x, lowest, least.y), Vec3::new(most.x, 2.0 * highest - lowest + 10.0, most.y)];
            return ray.hit_heights(bounds, field.place.cell, |at| field.water_at(at).map(|_| self.height_at(at)));
        }
        let up = Vec3::new(-slope.x, 1.0, -slope.y);
        let calm = match &parts.mesh {
            Some(mesh) => ray.origin + ray.direction * mesh.geometry.pick(ray, &self.recipe.transform)?.distance,
            None => ray.hit_plane(*middle, up)?,
        };
        Some(ray.hit_plane(calm.with_y(self.water_at(calm + Vec3::Y * 1e-3)?.height), up).unwrap_or(calm))
    }

    pub(crate) fn spectral(&self) -> Option<&spectral::Spectral> {
        if let Source::Spectral(sea) = &self.source { Some(sea) } else { None }
    }

    /// The point for a query that names no height.
    pub(crate) fn over(&self, at: Vec2) -> Vec3 {
        Vec3::new(at.x, self.base.middle.y, at.y)
    }

    /// Of the water that is over `point` and rests at `rest`, with any surf.
    #[inline]
    fn calm_of(&self, point: Vec3, rest: Vec2) -> Calm {
        if !self.base.is_sloped() {
            let (height, slope) = self.base.surf_at(rest).map_or((0.0, Vec2::ZERO), |surf| (surf.height, surf.slope));
            return Calm { height: self.base.middle.y + height, slope, is_inside: true };
        }
        // At a mesh's rim, the water may rest just outside it.
        let calm = self.base.calm_at(Vec3::new(rest.x, point.y, rest.y));
        if calm.is_inside { calm } else { self.base.calm_at(point) }
    }

    /// With where that water rests.
    pub(crate) fn filtered_height(&self, point: Vec3, cell: f32) -> (Vec2, f32) {
        let (rest, height) = self.source().height_at(point.xz(), cell, &self.base);
        (rest, self.calm_of(point, rest).height + height)
    }

    /// With where that water rests.
    pub(crate) fn filtered_at(&self, point: Vec3, cell: f32) -> (Vec2, SurfacePoint) {
        let Parcel { rest, height, slope, velocity } = self.source().parcel_at(point.xz(), cell, &self.base);
        let calm = self.calm_of(point, rest);
        let slope = slope + calm.slope;
        (
            rest,
            SurfacePoint {
                height: calm.height + height,
                normal: Vec3::new(-slope.x, 1.0, -slope.y).normalize(),
                velocity,
            },
        )
    }

    /// Where in the world the water is that rests at `rest`.
    pub(crate) fn displaced(&self, rest: Vec2, cell: f32) -> Vec3 {
        let point = self.over(rest);
        point.with_y(self.calm_of(point, rest).height) + self.source().displace(rest, cell, &self.base)
    }
}

/// Only a spectral sea has long waves.
impl OpenSea for Waves {
    fn sea_state(&self) -> SeaState {
        let level = self.base.middle.y;
        let calm = SeaState { level, height: 0.0, period: 4.0, direction: Vec2::X, shortest: 100.0 };
        self.spectral().map_or(calm, |sea| sea.state(level))
    }

    fn long_waves(&self, seconds: f64, points: &[Vec2]) -> Vec<Vec3> {
        self.spectral().map_or_else(|| vec![Vec3::ZERO; points.len()], |sea| sea.long_waves(seconds, points))
    }
}
