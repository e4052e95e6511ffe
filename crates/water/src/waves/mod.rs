//! The shape of the water. Each source has a half here and a half in `shaders/src/water/waves`.

mod classic;
mod gerstner;

use std::time::Duration;

use glam::{Mat4, Vec2, Vec3, Vec4};
use minamo_core::Phases;

pub use self::classic::ClassicUniform;
pub use self::gerstner::FourWaves;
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
enum Source {
    Classic(classic::Classic),
    Gerstner(gerstner::Gerstner),
}

/// What the CPU's half of a source tells.
trait WaveSource {
    /// The water's whole shader, with this source's half in it.
    fn shader(&self) -> &'static str;
    fn write(&self, block: &mut WaveBlock);
    /// Along a side of bounded water.
    fn cells(&self, params: &WaterParams) -> u32;
    /// Above the rest level, over a world x and z.
    fn height_and_slope(&self, at: Vec2) -> (f32, Vec2);
}

impl Waves {
    /// The waves at `time` of water that `transform` places. With a `loop_period`, they repeat after that long.
    pub fn new(params: &WaterParams, transform: Mat4, time: Duration, loop_period: Option<Duration>) -> Self {
        let phases = Phases::new(time, loop_period);
        let source = match params.model {
            Model::Classic => Source::Classic(classic::Classic::new(params, transform, phases)),
            Model::Natural => Source::Gerstner(gerstner::Gerstner::new(params, phases)),
        };
        Self { source, level: transform.w_axis.y }
    }

    fn source(&self) -> &dyn WaveSource {
        match &self.source {
            Source::Classic(source) => source,
            Source::Gerstner(source) => source,
        }
    }

    /// The world's y of the surface over a world x and z. Ripples from normal maps and disturbances are not in it.
    pub fn height_at(&self, at: impl Into<Vec2>) -> f32 {
        self.level + self.source().height_and_slope(at.into()).0
    }

    /// The surface's unit normal there.
    pub fn normal_at(&self, at: impl Into<Vec2>) -> Vec3 {
        let slope = self.source().height_and_slope(at.into()).1;
        Vec3::new(-slope.x, 1.0, -slope.y).normalize()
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
