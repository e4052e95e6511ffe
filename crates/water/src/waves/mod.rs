//! The shape of the water. Each source has a half here and a half in `shaders/src/water/waves`.

mod classic;
mod gerstner;
pub mod spectral;

use std::time::Duration;

use glam::{Mat4, Vec2, Vec3, Vec4};
use minamo_core::Phases;

pub use self::classic::ClassicUniform;
pub use self::gerstner::FourWaves;
pub use self::spectral::{SpectralUniform, raised_by};
use crate::{Model, WaterParams};

/// The end of the water's uniform, which a source lays out as it likes.
pub type WaveBlock = [Vec4; 36];

/// The shape of the water at one moment, on the CPU. It needs no device, so a game's server can use it too.
#[derive(Debug, Clone)]
pub struct Waves {
    source: Source,
    /// The world's y of calm water.
    level: f32,
}

#[derive(Debug, Clone)]
#[expect(clippy::large_enum_variant, reason = "it is made anew in each frame, where a box would allocate")]
enum Source {
    Classic(classic::Classic),
    Gerstner(gerstner::Gerstner),
    Spectral(spectral::Spectral),
}

/// The water's surface over one point.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SurfacePoint {
    /// The world's y.
    pub height: f32,
    /// Of unit length, and pointing up.
    pub normal: Vec3,
    /// Of the water there, in metres a second.
    pub velocity: Vec3,
}

struct Parcel {
    rest: Vec2,
    /// Above the rest level.
    height: f32,
    slope: Vec2,
    velocity: Vec3,
}

/// What the CPU's half of a source tells.
trait WaveSource {
    /// The water's whole shader, with this source's half in it.
    fn shader(&self) -> &'static str;
    fn write(&self, block: &mut WaveBlock);
    /// Along a side of bounded water.
    fn cells(&self, params: &WaterParams) -> u32;
    /// The twin of `displace` in WGSL.
    fn displace(&self, rest: Vec2, cell: f32) -> Vec3;
    /// The water that is now over a world x and z, less the waves that cells of side `cell` cannot carry.
    fn water_at(&self, at: Vec2, cell: f32) -> Parcel;
    /// Only where it rests and how high it is, where that is less work.
    fn height_at(&self, at: Vec2, cell: f32) -> (Vec2, f32) {
        let parcel = self.water_at(at, cell);
        (parcel.rest, parcel.height)
    }
}

/// The side of the endless mesh's innermost cells. A spectral sea has short waves on its long ones.
pub fn finest_cell(params: &WaterParams) -> f32 {
    (params.wave_length / 64.0).min(if params.model == Model::Spectral { 0.2 } else { f32::INFINITY })
}

impl Waves {
    /// The waves at `time` of water that `transform` places. With a `loop_period`, they repeat after that long.
    pub fn new(params: &WaterParams, transform: Mat4, time: Duration, loop_period: Option<Duration>) -> Self {
        Self::after(None, params, params, transform, time, loop_period)
    }

    /// As [`new`](Self::new), but a spectral sea keeps its spectrum unless that has changed. Use it in each frame.
    pub fn update(&mut self, params: &WaterParams, transform: Mat4, time: Duration, loop_period: Option<Duration>) {
        self.update_paced(params, params, transform, time, loop_period);
    }

    /// As [`update`](Self::update), with [`Water::mean_params`](crate::Water::mean_params).
    pub fn update_paced(
        &mut self,
        params: &WaterParams,
        means: &WaterParams,
        transform: Mat4,
        time: Duration,
        loop_period: Option<Duration>,
    ) {
        *self = Self::after(Some(self), params, means, transform, time, loop_period);
    }

    fn after(
        before: Option<&Self>,
        params: &WaterParams,
        means: &WaterParams,
        transform: Mat4,
        time: Duration,
        loop_period: Option<Duration>,
    ) -> Self {
        let phases = Phases::new(time, loop_period);
        let source = match params.model {
            Model::Classic => Source::Classic(classic::Classic::new(params, transform, phases)),
            Model::Natural => Source::Gerstner(gerstner::Gerstner::new(params, phases)),
            Model::Spectral => Source::Spectral(spectral::Spectral::new(
                params,
                means,
                time,
                loop_period,
                before.and_then(Self::spectral),
            )),
        };
        Self { source, level: transform.w_axis.y }
    }

    fn source(&self) -> &dyn WaveSource {
        match &self.source {
            Source::Classic(source) => source,
            Source::Gerstner(source) => source,
            Source::Spectral(source) => source,
        }
    }

    /// The surface over a world x and z. Normal maps, disturbances and flow are not in it.
    pub fn surface_at(&self, at: impl Into<Vec2>) -> SurfacePoint {
        self.filtered_at(at.into(), 0.0).1
    }

    /// The world's y of the surface there.
    pub fn height_at(&self, at: impl Into<Vec2>) -> f32 {
        self.filtered_height(at.into(), 0.0).1
    }

    /// As [`height_at`](Self::height_at) for each point. On a spectral sea, that is faster than asking one by one.
    pub fn heights_at(&self, points: &[Vec2]) -> Vec<f32> {
        let mut heights = self.spectral().and_then(|sea| sea.open_heights_at(points));
        heights.iter_mut().flatten().for_each(|height| *height += self.level);
        heights.unwrap_or_else(|| points.iter().map(|at| self.height_at(*at)).collect())
    }

    /// The surface's unit normal there.
    pub fn normal_at(&self, at: impl Into<Vec2>) -> Vec3 {
        self.surface_at(at).normal
    }

    pub(crate) fn spectral(&self) -> Option<&spectral::Spectral> {
        if let Source::Spectral(sea) = &self.source { Some(sea) } else { None }
    }

    pub(crate) fn spectral_mut(&mut self) -> Option<&mut spectral::Spectral> {
        if let Source::Spectral(sea) = &mut self.source { Some(sea) } else { None }
    }

    /// With where that water rests.
    pub(crate) fn filtered_height(&self, at: Vec2, cell: f32) -> (Vec2, f32) {
        let (rest, height) = self.source().height_at(at, cell);
        (rest, self.level + height)
    }

    /// With where that water rests.
    pub(crate) fn filtered_at(&self, at: Vec2, cell: f32) -> (Vec2, SurfacePoint) {
        let Parcel { rest, height, slope, velocity } = self.source().water_at(at, cell);
        (
            rest,
            SurfacePoint {
                height: self.level + height,
                normal: Vec3::new(-slope.x, 1.0, -slope.y).normalize(),
                velocity,
            },
        )
    }

    /// Where in the world the water is that rests at `rest`.
    pub(crate) fn displaced(&self, rest: Vec2, cell: f32) -> Vec3 {
        Vec3::new(rest.x, self.level, rest.y) + self.source().displace(rest, cell)
    }

    pub(crate) fn level(&self) -> f32 {
        self.level
    }

    pub(crate) fn shader(&self) -> &'static str {
        self.source().shader()
    }

    pub(crate) fn block(&self) -> WaveBlock {
        let mut block = [Vec4::ZERO; _];
        self.source().write(&mut block);
        block
    }

    pub(crate) fn cells(&self, params: &WaterParams) -> u32 {
        self.source().cells(params)
    }
}
