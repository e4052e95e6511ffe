use std::f32::consts::TAU;
use std::time::Duration;

use glam::{Mat2, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use minamo_core::{Phases, Random};

use crate::{Model, WaterParams};

/// The first waves move the mesh, and the rest only turn its normals.
const MOVING_WAVES: usize = 6;
const ALL_WAVES: usize = 12;

const GRAVITY: f32 = 9.81;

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
        pull: [Vec4; 3],
    }
}

/// The shape of the water at one moment, on the CPU: the twin of `surface.wgsl`. It needs no device, so a game's
/// server can use it too.
#[derive(Debug, Clone)]
pub struct Waves {
    /// The wave vector (x, z), amplitude and phase of each Gerstner wave.
    components: [Vec4; ALL_WAVES],
    /// How far water moves sideways for each unit that it rises.
    choppiness: f32,
    pub(crate) classic_phase: f32,
    pub(crate) params: WaterParams,
    transform: Mat4,
}

impl Waves {
    /// The waves at `time` of water that `transform` places. With a `loop_period`, they repeat after that long.
    pub fn new(params: &WaterParams, transform: Mat4, time: Duration, loop_period: Option<Duration>) -> Self {
        let phases = Phases::new(time, loop_period);
        let mut components: [Vec4; ALL_WAVES] = std::array::from_fn(|index| {
            let mut random = Random::new(7, index as u64);
            let length = params.wave_length * 1.55 * 0.78_f32.powi(index as i32) * random.range(0.95, 1.05);
            // Multiples of the golden ratio spread evenly, and short waves stray further from the wind.
            let stray = ((index as f32 * 0.618_034 + 0.38).fract() * 2.0 - 1.0) * (0.7 + 0.05 * index as f32);
            let direction = Vec2::from_angle((params.wind_angle + params.wind_spread * stray).to_radians());
            // Equally steep below the peak of the spectrum, and falling away above it.
            let amplitude = length * (-0.35 * (length / params.wave_length).powi(2)).exp();
            let number = TAU / length;
            let phase = phases.radians(((GRAVITY * number).sqrt() * params.wave_speed).into()) + random.range(0.0, TAU);
            (direction * number).extend(amplitude).extend(phase)
        });

        // A sea's significant height is four standard deviations of its surface.
        let deviation = components[..MOVING_WAVES].iter().map(|wave| wave.z * wave.z / 2.0).sum::<f32>().sqrt();
        components.iter_mut().for_each(|wave| wave.z *= params.wave_height / (4.0 * deviation));
        // Past a total steepness of 1, crests would curl through themselves.
        let steepness: f32 = components[..MOVING_WAVES].iter().map(|wave| wave.z * wave.xy().length()).sum();
        let choppiness = params.choppiness * (0.92 / steepness).min(2.4);
        Self {
            components,
            choppiness,
            classic_phase: phases.radians(params.wave_speed.into()),
            params: *params,
            transform,
        }
    }

    /// The world's y of the surface over a world x and z. Ripples from normal maps and disturbances are not in it.
    pub fn height_at(&self, at: impl Into<Vec2>) -> f32 {
        self.transform.w_axis.y + self.height_and_slope(at.into()).0
    }

    /// The surface's unit normal there.
    pub fn normal_at(&self, at: impl Into<Vec2>) -> Vec3 {
        let slope = self.height_and_slope(at.into()).1;
        Vec3::new(-slope.x, 1.0, -slope.y).normalize()
    }

    pub(crate) fn in_fours(&self) -> [FourWaves; ALL_WAVES / 4] {
        std::array::from_fn(|group| {
            let [x, z, amplitude, phase] = [0, 1, 2, 3]
                .map(|part| Vec4::from_array(std::array::from_fn(|lane| self.components[group * 4 + lane][part])));
            let moves = Vec4::from_array(std::array::from_fn(|lane| f32::from(group * 4 + lane < MOVING_WAVES)));
            let (number, lift) = ((x * x + z * z).map(f32::sqrt), amplitude * moves);
            let (sway, rise) = (lift * self.choppiness / number, [amplitude * x, amplitude * z]);
            let (variance, pull) =
                ((rise[0] * rise[0] + rise[1] * rise[1]) / 2.0, [-sway * x * x, -sway * x * z, -sway * z * z]);
            FourWaves { x, z, number, phase, lift, sway, rise, variance, pull }
        })
    }

    fn height_and_slope(&self, at: Vec2) -> (f32, Vec2) {
        if self.params.model == Model::Classic {
            return self.classic(at);
        }
        // Water moves sideways too, so Newton's method finds the rest position of the water that is now at `at`.
        let mut rest = at;
        for _ in 0..24 {
            let (offset, _, stretch) = self.gerstner(rest);
            let miss = rest + offset.xz() - at;
            if miss.length() < 1e-4 * self.params.wave_length {
                break;
            }
            rest -= (stretch.inverse() * miss).clamp_length_max(0.05 * self.params.wave_length);
        }
        let (offset, rise, stretch) = self.gerstner(rest);
        (offset.y, stretch.inverse() * rise)
    }

    /// The offset of the water that rests at `rest`, and the derivatives of its height and its sideways position.
    fn gerstner(&self, rest: Vec2) -> (Vec3, Vec2, Mat2) {
        let (mut offset, mut rise, mut stretch) = (Vec3::ZERO, Vec2::ZERO, Mat2::IDENTITY);
        for wave in &self.components[..MOVING_WAVES] {
            let (sin, cos) = (wave.xy().dot(rest) - wave.w).sin_cos();
            let sideways = wave.xy().normalize() * self.choppiness * wave.z;
            offset += Vec3::new(sideways.x * cos, wave.z * sin, sideways.y * cos);
            rise += wave.xy() * wave.z * cos;
            stretch -= Mat2::from_cols(sideways * wave.x, sideways * wave.y) * sin;
        }
        (offset, rise, stretch)
    }

    fn classic(&self, at: Vec2) -> (f32, Vec2) {
        let WaterParams { size, wave_height, wave_frequency, .. } = self.params;
        let from_world =
            (Mat2::from_cols(self.transform.x_axis.xz(), self.transform.z_axis.xz()) * size / 2.0).inverse();
        let centered = from_world * (at - self.transform.w_axis.xz());
        let angle = centered.abs() * wave_frequency + self.classic_phase;
        let rise = angle.map(f32::cos) * centered.signum() * wave_frequency * wave_height / 2.0;
        (wave_height * angle.map(f32::sin).element_sum() / 2.0, from_world.transpose() * rise)
    }
}
