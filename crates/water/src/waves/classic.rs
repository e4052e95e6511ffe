//! The widely taught mirrored sines, by the mesh's UV.

use glam::{Mat2, Mat4, Vec2, Vec4Swizzles};
use minamo_core::Phases;

use super::{WaveBlock, WaveSource};
use crate::WaterParams;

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
    center: Vec2,
    /// To -1 and 1 at the square's sides.
    from_world: Mat2,
}

impl Classic {
    pub fn new(params: &WaterParams, transform: Mat4, phases: Phases) -> Self {
        let phase = phases.radians(params.wave_speed.into());
        Self {
            waves: ClassicUniform { height: params.wave_height, frequency: params.wave_frequency, phase, unused: 0.0 },
            center: transform.w_axis.xz(),
            from_world: (Mat2::from_cols(transform.x_axis.xz(), transform.z_axis.xz()) * params.size / 2.0).inverse(),
        }
    }
}

impl WaveSource for Classic {
    fn shader(&self) -> &'static str {
        minamo_shaders::WATER_CLASSIC
    }

    fn write(&self, block: &mut WaveBlock) {
        block[0] = bytemuck::cast(self.waves);
    }

    fn cells(&self, _: &WaterParams) -> u32 {
        128
    }

    fn height_and_slope(&self, at: Vec2) -> (f32, Vec2) {
        let (ClassicUniform { height, frequency, phase, .. }, centered) =
            (self.waves, self.from_world * (at - self.center));
        let angle = centered.abs() * frequency + phase;
        let rise = angle.map(f32::cos) * centered.signum() * frequency * height / 2.0;
        (height * angle.map(f32::sin).element_sum() / 2.0, self.from_world.transpose() * rise)
    }
}
