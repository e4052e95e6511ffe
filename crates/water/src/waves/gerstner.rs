//! A dozen Gerstner waves about the wind's direction.
//!
//! Their lengths are the rungs of a fixed ladder, and `wave_length` only says how high each is. If it stretched them, a
//! change would move each phase by the change of its rate times all the time that has passed.

use std::f32::consts::{PI, TAU};

use glam::{DVec2, Mat2, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use minamo_core::{Phases, Random};
use minamo_shaders::water::waves::gerstner::CARRIED;

use super::source::{Parcel, WaveBlock, WaveSource};
use crate::WaterParams;
use crate::base::Base;
use crate::math::{GRAVITY, ease};

/// The first waves move the mesh, and the rest only turn its normals.
const MOVING_WAVES: usize = 6;
const ALL_WAVES: usize = 12;

/// At this `wave_length` the first wave is on rung 0, and `LONGEST` times as long. Each rung is shorter by the ratio.
const LADDER_LENGTH: f32 = 3.5;
const LONGEST: f32 = 1.55;
const RUNG_RATIO: f32 = 0.78;

/// As `wave_length` falls by a rung, the longest wave fades out, and in this last share a short one fades in.
const ARRIVING: f32 = 0.2;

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

impl FourWaves {
    /// The same waves, for positions that are relative to `origin`.
    fn seen_from(self, origin: DVec2) -> Self {
        if origin == DVec2::ZERO {
            return self;
        }
        let angle = self.x.as_dvec4() * origin.x + self.z.as_dvec4() * origin.y;
        Self { phase: self.phase - (angle % std::f64::consts::TAU).as_vec4(), ..self }
    }
}

#[derive(Debug, Clone)]
pub struct Gerstner {
    /// For the host's positions.
    groups: [FourWaves; ALL_WAVES / 4],
    origin: DVec2,
    /// In radians a second.
    rates: [Vec4; ALL_WAVES / 4],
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
    pub fn new(params: &WaterParams, origin: DVec2, phases: Phases) -> Self {
        // The place of `wave_length` on the ladder. The twelve rungs from about there on are drawn.
        let place = (params.wave_length / LADDER_LENGTH).ln() / RUNG_RATIO.ln();
        let first = (place + ARRIVING).floor();
        let arrived = 1.0 - ease(0.0, ARRIVING, first - place);
        let lingering = ease(ARRIVING - 1.0, 0.0, first - place);

        let mut rates = [0.0; ALL_WAVES];
        let mut components: [Vec4; ALL_WAVES] = std::array::from_fn(|index| {
            let rung = first + index as f32;
            let mut random = Random::new(7, rung as i64 as u64);
            let length = LADDER_LENGTH * LONGEST * RUNG_RATIO.powi(rung as i32) * random.range(0.95, 1.05);
            // Multiples of the golden ratio spread evenly, and short waves stray further from the wind.
            let side = (rung * 0.618_034 + 0.38).rem_euclid(1.0) * 2.0 - 1.0;
            let stray = side * (0.7 + 0.05 * rung.clamp(0.0, ALL_WAVES as f32));
            let direction = Vec2::from_angle((params.wind_angle + params.wind_spread * stray).to_radians());
            // Equally steep below the peak of the spectrum, and falling away above it.
            let amplitude = length * (-0.35 * (length / params.wave_length).powi(2)).exp();
            let number = TAU / length;
            let rate = f64::from((GRAVITY * number).sqrt() * params.wave_speed);
            let phase = phases.radians(rate) + random.range(0.0, TAU);
            rates[index] = phases.rate(rate);
            (direction * number).extend(amplitude).extend(phase)
        });
        components[0].z *= lingering;
        components[ALL_WAVES - 1].z *= arrived;
        let mut moving = [0.0; ALL_WAVES];
        moving[..MOVING_WAVES].fill(1.0);
        moving[MOVING_WAVES - 1] = arrived;

        // A sea's significant height is four standard deviations of its surface.
        let deviation =
            components.iter().zip(moving).map(|(wave, moves)| (wave.z * moves).powi(2) / 2.0).sum::<f32>().sqrt();
        components.iter_mut().for_each(|wave| wave.z *= params.wave_height / (4.0 * deviation));
        // Past a total steepness of 1, crests would curl through themselves.
        let steepness: f32 =
            components.iter().zip(moving).map(|(wave, moves)| wave.z * moves * wave.xy().length()).sum();
        let choppiness = params.choppiness * (0.92 / steepness).min(2.4);
        let groups = std::array::from_fn(|group| {
            let [x, z, amplitude, phase] = [0, 1, 2, 3]
                .map(|part| Vec4::from_array(std::array::from_fn(|lane| components[group * 4 + lane][part])));
            let moves = Vec4::from_slice(&moving[group * 4..]);
            let number = (x * x + z * z).map(f32::sqrt);
            let lift = amplitude * moves;
            let sway = lift * choppiness / number;
            let rise = [amplitude * x, amplitude * z];
            let variance = (rise[0] * rise[0] + rise[1] * rise[1]) / 2.0;
            let stretch = [-sway * x * x, -sway * x * z, -sway * z * z];
            FourWaves { x, z, number, phase, lift, sway, rise, variance, stretch }.seen_from(origin)
        });
        Self { groups, origin, rates: bytemuck::cast(rates), wave_length: params.wave_length }
    }

    /// The twin of `gerstner_offset`, with its derivatives. Only `share` of the waves is left.
    #[inline(always)]
    fn motion(&self, rest: Vec2, cell: f32, share: f32) -> Motion {
        let mut sums = [Vec4::ZERO; 11];
        for (waves, rate) in self.groups[..MOVING_WAVES.div_ceil(4)].iter().zip(self.rates) {
            let FourWaves { x, z, lift, sway, stretch, .. } = *waves;
            let (sin, cos) = sin_cos(x * rest.x + z * rest.y - waves.phase);
            let carried = (CARRIED[0] - CARRIED[1] * waves.number * cell).clamp(Vec4::ZERO, Vec4::ONE) * share;
            let sin = sin * carried;
            let cos = cos * carried;
            let offset = [sway * x * cos, lift * sin, sway * z * cos];
            let velocity = [sway * x * sin * rate, -lift * cos * rate, sway * z * sin * rate];
            let changes = [lift * x * cos, lift * z * cos, stretch[0] * sin, stretch[1] * sin, stretch[2] * sin];
            sums.iter_mut().zip(offset.iter().chain(&velocity).chain(&changes)).for_each(|(sum, term)| *sum += term);
        }
        let [x, y, z, vx, vy, vz, rise_x, rise_z, xx, xz, zz] = sums.map(Vec4::element_sum);
        Motion {
            offset: Vec3::new(x, y, z),
            velocity: Vec3::new(vx, vy, vz),
            rise: Vec2::new(rise_x, rise_z),
            stretch: Mat2::from_cols_array(&[1.0 + xx, xz, xz, 1.0 + zz]),
        }
    }

    /// Where the water rests that is now at `at`. It moves sideways too, so this takes Newton's method.
    #[inline(always)]
    fn rest_of(&self, at: Vec2, cell: f32, base: &Base) -> Vec2 {
        let mut rest = at;
        for _ in 0..24 {
            let motion = self.motion(rest, cell, base.calmed_share(rest));
            let miss = rest + motion.offset.xz() - at;
            rest -= (motion.stretch.inverse() * miss).clamp_length_max(0.05 * self.wave_length);
            // That step has about squared what was left.
            if miss.length_squared() < (1e-3 * self.wave_length).powi(2) {
                break;
            }
        }
        rest
    }
}

/// Four at once, to about a millionth: from the series of the half angle, which is within a quarter turn of 0.
#[inline(always)]
fn sin_cos(angle: Vec4) -> (Vec4, Vec4) {
    let turns = angle * (1.0 / TAU);
    let half = (turns - turns.round()) * PI;
    let square = half * half;
    let series =
        |divisors: [f32; 5]| divisors.iter().rev().fold(Vec4::ONE, |sum, divisor| 1.0 - square * divisor.recip() * sum);
    let sin = half * series([6.0, 20.0, 42.0, 72.0, 110.0]);
    let cos = series([2.0, 12.0, 30.0, 56.0, 90.0]);
    (2.0 * sin * cos, 1.0 - 2.0 * sin * sin)
}

impl WaveSource for Gerstner {
    fn shader(&self) -> &'static str {
        minamo_shaders::WATER_GERSTNER
    }

    fn write(&self, anchor: DVec2, block: &mut WaveBlock) {
        *block = bytemuck::cast(self.groups.map(|waves| waves.seen_from(anchor - self.origin)));
    }

    /// The shortest moving wave, under half of `wave_length`, needs about ten.
    fn cells(&self, params: &WaterParams) -> u32 {
        ((24.0 * params.size / params.wave_length) as u32).clamp(64, 512).next_multiple_of(64)
    }

    fn displace(&self, rest: Vec2, cell: f32, base: &Base) -> Vec3 {
        self.motion(rest, cell, base.calmed_share(rest)).offset
    }

    fn parcel_at(&self, at: Vec2, cell: f32, base: &Base) -> Parcel {
        let rest = self.rest_of(at, cell, base);
        let motion = self.motion(rest, cell, base.calmed_share(rest));
        Parcel {
            rest,
            height: motion.offset.y,
            slope: motion.stretch.inverse() * motion.rise,
            velocity: motion.velocity,
        }
    }

    fn height_at(&self, at: Vec2, cell: f32, base: &Base) -> (Vec2, f32) {
        let rest = self.rest_of(at, cell, base);
        (rest, self.displace(rest, cell, base).y)
    }
}
