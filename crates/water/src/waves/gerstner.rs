//! A dozen Gerstner waves about the wind's direction.

use std::f32::consts::TAU;

use glam::{Mat2, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use minamo_core::{Phases, Random};

use super::{Parcel, WaveBlock, WaveSource};
use crate::{GRAVITY, WaterParams};

/// The first waves move the mesh, and the rest only turn its normals.
const MOVING_WAVES: usize = 6;
const ALL_WAVES: usize = 12;

minamo_renderer::gpu_struct! {
    /// Four waves as the shader takes them, one in each lane.
    pub struct FourWaves as "FourWaves" {
        x: Vec4,
        z: Vec4,
        number: Vec4,
        phase: Vec4,
        lift: Vec4,
        sway: Vec4,
        rise: [Vec4; 2],
        variance: Vec4,
        stretch: [Vec4; 3],
    }
}

#[derive(Debug, Clone)]
pub struct Gerstner {
    /// The wave vector (x, z), amplitude and phase of each Gerstner wave.
    components: [Vec4; ALL_WAVES],
    /// How far water moves sideways for each unit that it rises.
    choppiness: f32,
    /// In radians a second.
    rates: [f32; ALL_WAVES],
    wave_length: f32,
}

/// Of the water that rests at one point.
struct Motion {
    offset: Vec3,
    velocity: Vec3,
    /// The derivatives of its height and of its sideways position, by where it rests.
    rise: Vec2,
    stretch: Mat2,
}

impl Gerstner {
    pub fn new(params: &WaterParams, phases: Phases) -> Self {
        let mut rates = [0.0; ALL_WAVES];
        let mut components: [Vec4; ALL_WAVES] = std::array::from_fn(|index| {
            let mut random = Random::new(7, index as u64);
            let length = params.wave_length * 1.55 * 0.78_f32.powi(index as i32) * random.range(0.95, 1.05);
            // Multiples of the golden ratio spread evenly, and short waves stray further from the wind.
            let stray = ((index as f32 * 0.618_034 + 0.38).fract() * 2.0 - 1.0) * (0.7 + 0.05 * index as f32);
            let direction = Vec2::from_angle((params.wind_angle + params.wind_spread * stray).to_radians());
            // Equally steep below the peak of the spectrum, and falling away above it.
            let amplitude = length * (-0.35 * (length / params.wave_length).powi(2)).exp();
            let number = TAU / length;
            let rate = f64::from((GRAVITY * number).sqrt() * params.wave_speed);
            let phase = phases.radians(rate) + random.range(0.0, TAU);
            rates[index] = phases.rate(rate);
            (direction * number).extend(amplitude).extend(phase)
        });

        // A sea's significant height is four standard deviations of its surface.
        let deviation = components[..MOVING_WAVES].iter().map(|wave| wave.z * wave.z / 2.0).sum::<f32>().sqrt();
        components.iter_mut().for_each(|wave| wave.z *= params.wave_height / (4.0 * deviation));
        // Past a total steepness of 1, crests would curl through themselves.
        let steepness: f32 = components[..MOVING_WAVES].iter().map(|wave| wave.z * wave.xy().length()).sum();
        let choppiness = params.choppiness * (0.92 / steepness).min(2.4);
        Self { components, choppiness, rates, wave_length: params.wave_length }
    }

    fn motion(&self, rest: Vec2, cell: f32) -> Motion {
        let mut sum = Motion { offset: Vec3::ZERO, velocity: Vec3::ZERO, rise: Vec2::ZERO, stretch: Mat2::IDENTITY };
        for (wave, rate) in self.components[..MOVING_WAVES].iter().zip(self.rates) {
            let ((sin, cos), number) = ((wave.xy().dot(rest) - wave.w).sin_cos(), wave.xy().length());
            let lift = wave.z * (2.4 - 0.9 * number * cell).clamp(0.0, 1.0);
            let sideways = wave.xy() / number * self.choppiness * lift;
            sum.offset += Vec3::new(sideways.x * cos, lift * sin, sideways.y * cos);
            sum.velocity += Vec3::new(sideways.x * sin, -lift * cos, sideways.y * sin) * rate;
            sum.rise += wave.xy() * lift * cos;
            sum.stretch -= Mat2::from_cols(sideways * wave.x, sideways * wave.y) * sin;
        }
        sum
    }
}

impl WaveSource for Gerstner {
    fn shader(&self) -> &'static str {
        minamo_shaders::WATER_GERSTNER
    }

    fn write(&self, block: &mut WaveBlock) {
        *block = bytemuck::cast::<[FourWaves; ALL_WAVES / 4], _>(std::array::from_fn(|group| {
            let [x, z, amplitude, phase] = [0, 1, 2, 3]
                .map(|part| Vec4::from_array(std::array::from_fn(|lane| self.components[group * 4 + lane][part])));
            let moves = Vec4::from_array(std::array::from_fn(|lane| f32::from(group * 4 + lane < MOVING_WAVES)));
            let (number, lift) = ((x * x + z * z).map(f32::sqrt), amplitude * moves);
            let (sway, rise) = (lift * self.choppiness / number, [amplitude * x, amplitude * z]);
            let (variance, stretch) =
                ((rise[0] * rise[0] + rise[1] * rise[1]) / 2.0, [-sway * x * x, -sway * x * z, -sway * z * z]);
            FourWaves { x, z, number, phase, lift, sway, rise, variance, stretch }
        }));
    }

    /// The shortest moving wave, under half of `wave_length`, needs about ten.
    fn cells(&self, params: &WaterParams) -> u32 {
        ((24.0 * params.size / params.wave_length) as u32).clamp(64, 512).next_multiple_of(64)
    }

    fn displace(&self, rest: Vec2, cell: f32) -> Vec3 {
        self.motion(rest, cell).offset
    }

    fn water_at(&self, at: Vec2, cell: f32) -> Parcel {
        // Water moves sideways too, so Newton's method finds the rest position of the water that is now at `at`.
        let (mut rest, mut motion) = (at, self.motion(at, cell));
        for _ in 0..24 {
            let miss = rest + motion.offset.xz() - at;
            if miss.length() < 1e-4 * self.wave_length {
                break;
            }
            rest -= (motion.stretch.inverse() * miss).clamp_length_max(0.05 * self.wave_length);
            motion = self.motion(rest, cell);
        }
        Parcel {
            rest,
            height: motion.offset.y,
            slope: motion.stretch.inverse() * motion.rise,
            velocity: motion.velocity,
        }
    }
}
