//! The widely taught mirrored sines, by the mesh's UV.

use glam::{DVec2, Mat2, Mat4, Vec2, Vec3, Vec4Swizzles};
use minamo_core::Phases;

use super::source::{Parcel, WaveBlock, WaveSource};
use crate::WaterParams;
use crate::base::Base;

minamo_renderer::gpu_struct! {
    pub struct ClassicUniform as "ClassicWaves" {
        height: f32,
        frequency: f32,
        phase: f32,
        unused: f32,
    }
}

#[derive(Debug, Clone)]
pub struct Classic {
    waves: ClassicUniform,
    /// In radians a second.
    speed: f32,
    center: Vec2,
    /// To -1 and 1 at the square's sides.
    from_world: Mat2,
}

impl Classic {
    pub fn new(params: &WaterParams, transform: Mat4, phases: Phases) -> Self {
        let phase = phases.radians(params.wave_speed.into());
        Self {
            waves: ClassicUniform { height: params.wave_height, frequency: params.wave_frequency, phase, unused: 0.0 },
            speed: phases.rate(params.wave_speed.into()),
            center: transform.w_axis.xz(),
            from_world: (Mat2::from_cols(transform.x_axis.xz(), transform.z_axis.xz()) * params.size / 2.0).inverse(),
        }
    }
}

impl WaveSource for Classic {
    fn shader(&self) -> &'static str {
        minamo_shaders::WATER_CLASSIC
    }

    fn write(&self, _: DVec2, block: &mut WaveBlock) {
        block[0] = bytemuck::cast(self.waves);
    }

    fn cells(&self, _: &WaterParams) -> u32 {
        128
    }

    fn displace(&self, rest: Vec2, cell: f32, base: &Base) -> Vec3 {
        Vec3::Y * self.parcel_at(rest, cell, base).height
    }

    fn parcel_at(&self, at: Vec2, _: f32, base: &Base) -> Parcel {
        let ClassicUniform { frequency, phase, .. } = self.waves;
        let height = self.waves.height * base.calmed_share(at);
        let centered = self.from_world * (at - self.center);
        let angle = centered.abs() * frequency + phase;
        let rise = angle.map(f32::cos) * centered.signum() * frequency * height / 2.0;
        Parcel {
            rest: at,
            height: height * angle.map(f32::sin).element_sum() / 2.0,
            slope: self.from_world.transpose() * rise,
            velocity: Vec3::Y * self.speed * height * angle.map(f32::cos).element_sum() / 2.0,
        }
    }
}
