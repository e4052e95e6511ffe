//! What the CPU's half of a wave source tells.

use glam::{DVec2, Vec2, Vec3, Vec4};

use crate::base::Base;
use crate::{Model, WaterParams};

/// The end of the water's uniform, which a source lays out as it likes.
pub type WaveBlock = [Vec4; 36];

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

/// The water that is over a point, beside its base.
pub struct Parcel {
    pub rest: Vec2,
    pub height: f32,
    pub slope: Vec2,
    pub velocity: Vec3,
}

pub trait WaveSource {
    /// The water's whole shader, with this source's half in it.
    fn shader(&self) -> &'static str;
    /// For a shader whose origin lies at `anchor` among the waves.
    fn write(&self, anchor: DVec2, block: &mut WaveBlock);
    /// Along a side of bounded water.
    fn cells(&self, params: &WaterParams) -> u32;
    /// The twin of `displace` in WGSL.
    fn displace(&self, rest: Vec2, cell: f32, base: &Base) -> Vec3;
    /// The water that is now over a world x and z, less the waves that cells of side `cell` cannot carry.
    fn parcel_at(&self, at: Vec2, cell: f32, base: &Base) -> Parcel;
    /// Only where it rests and how high it is, where that is less work.
    fn height_at(&self, at: Vec2, cell: f32, base: &Base) -> (Vec2, f32) {
        let parcel = self.parcel_at(at, cell, base);
        (parcel.rest, parcel.height)
    }
}

/// The side of the endless mesh's innermost cells. A spectral sea has short waves on its long ones.
pub fn finest_cell(params: &WaterParams) -> f32 {
    (params.wave_length / 64.0).min(if params.model == Model::Spectral { 0.2 } else { f32::INFINITY })
}
