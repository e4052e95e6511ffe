//! How high each wave of the sea is: JONSWAP, with TMA for shallow water, and a swell beside it.

use std::f32::consts::{PI, TAU};
use std::time::Duration;

use glam::{IVec2, Vec2, Vec4};
use minamo_core::Random;
use minamo_renderer::parallel;
use minamo_shaders::water::sea::cascades::{self, PHASE_BITS};

use crate::WaterParams;
use crate::math::GRAVITY;

/// Texels along a side of a cascade, and waves along a side of its spectrum.
pub const SIDE: usize = cascades::SIDE as usize;

/// The side of each cascade's tile, in metres. No two have a common multiple within sight.
pub const TILES: [f32; 4] = [1451.0, 283.3, 53.81, 9.713];

/// A cascade begins where its tile holds this many waves. The one before it then has over four texels a wave.
const FEWEST_WAVES: f32 = 11.0;

/// In radians a metre. Shorter waves are only roughness.
const SHORTEST_WAVE: f32 = 70.0;

/// With no loop, the sea repeats after this many seconds at its real speed. That makes every phase a whole number.
const PERIOD: f64 = 4096.0;

/// What of the parameters shapes the spectrum.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Recipe {
    wind: Part,
    swell: Part,
    depth: f32,
    /// The depth that sets how fast each wave turns.
    pacing_depth: f32,
    seed: u32,
    /// The seconds at real speed in which every wave makes a whole number of turns.
    pub period: f64,
}

/// The wind's waves, or the swell.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Part {
    height: f32,
    /// In radians a second.
    peak: f32,
    /// JONSWAP's gamma.
    sharpness: f32,
    direction: Vec2,
    /// The power of the cosine by which waves at the peak keep to that direction.
    focus: f32,
    /// Whether longer and shorter waves stray further.
    is_windblown: bool,
}

fn frequency(number: f32, depth: f32) -> f32 {
    (GRAVITY * number * (number * depth).tanh()).sqrt()
}

/// From 0 for a fully grown sea, whose peak is at 0.877 g / U, to 1 for a young one.
fn youth(peak: f32, wind_speed: f32) -> f32 {
    ((peak * wind_speed / GRAVITY - 0.877) / 0.123).clamp(0.0, 1.0)
}

/// JONSWAP's density, over alpha times g².
fn jonswap(rate: f32, peak: f32, sharpness: f32) -> f32 {
    let width = if rate < peak { 0.07 } else { 0.09 };
    let nearness = (-0.5 * ((rate / peak - 1.0) / width).powi(2)).exp();
    rate.powi(-5) * (-1.25 * (peak / rate).powi(4)).exp() * sharpness.powf(nearness)
}

/// The significant height and the peak's length in deep water.
pub fn raised_by(speed: f32, fetch: f32) -> (f32, f32) {
    let speed = speed.max(0.01);
    let fetch = fetch.max(1.0);
    let peak = (22.0 * (GRAVITY * GRAVITY / (speed * fetch)).cbrt()).max(0.877 * GRAVITY / speed);
    let youth = youth(peak, speed);
    let alpha = 0.0081 + youth * (0.076 * (GRAVITY * fetch / (speed * speed)).powf(-0.22) - 0.0081);
    let step = peak / 100.0;
    let variance: f32 = (30..2000).map(|i| jonswap(i as f32 * step, peak, 1.0 + 2.3 * youth) * step).sum();
    (4.0 * GRAVITY * (alpha * variance).sqrt(), TAU * GRAVITY / (peak * peak))
}

impl Recipe {
    pub fn new(params: &WaterParams, means: &WaterParams, loop_period: Option<Duration>) -> Self {
        // Waves stand on no less water than their own height.
        let [depth, pacing_depth] = [params, means].map(|params| params.depth.max(params.height()).max(0.1));
        let part = |height, length: f32, angle: f32| Part {
            height,
            peak: frequency(TAU / length, depth),
            sharpness: 7.0,
            direction: Vec2::from_angle(angle.to_radians()),
            focus: 50.0,
            is_windblown: false,
        };
        let wind = part(params.wave_height, params.wave_length, params.wind_angle);
        // Mitsuyasu's 10 at the default spread.
        let focus = (10.0 * (55.0 / params.wind_spread).powi(2)).min(200.0);
        Self {
            wind: Part {
                sharpness: 1.0 + 2.3 * youth(wind.peak, params.wind_speed),
                focus,
                is_windblown: true,
                ..wind
            },
            swell: part(params.swell_height, params.swell_length, params.swell_angle),
            depth,
            pacing_depth,
            seed: params.seed,
            period: loop_period.map_or(PERIOD, |period| period.as_secs_f64() * f64::from(params.wave_speed)),
        }
    }

    /// The radians a second of a wave that makes one turn in a period.
    pub fn slowest(&self) -> f32 {
        (std::f64::consts::TAU / self.period.max(1e-6)) as f32
    }

    /// Of the part that has most of the height.
    pub fn main_wave(&self) -> (f32, Vec2) {
        let part = if self.swell.height > 0.5 * self.wind.height { self.swell } else { self.wind };
        (part.peak, part.direction)
    }
}

impl Part {
    /// The variance in a unit of area of wave vectors, in the main direction, and the power by which it falls off.
    fn along(&self, number: f32, depth: f32) -> (f32, f32) {
        let rate = frequency(number, depth);
        let deep = number * depth;
        let shallow = rate * (depth / GRAVITY).sqrt();
        let tma = if shallow < 1.0 { shallow * shallow / 2.0 } else { 1.0 - (2.0 - shallow.min(2.0)).powi(2) / 2.0 };
        let group_speed = rate / number * (0.5 + deep / (2.0 * deep.min(20.0)).sinh());
        let straying = (rate / self.peak).powf(if rate < self.peak { 5.0 } else { -2.5 });
        let power = if self.is_windblown { (self.focus * straying).max(self.focus.min(1.0)) } else { self.focus };
        // Γ(s + 1) / Γ(s + ½), within 0.1%.
        let spreading = (power * power + power / 2.0 + 0.125).powf(0.25) / (2.0 * PI.sqrt());
        (jonswap(rate, self.peak, self.sharpness) * tma * group_speed / number * spreading, power)
    }
}

/// One wave, as the shader reads it.
#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Wave {
    /// Half its amplitude.
    pub height: f32,
    /// The turns that it makes in a period, and in the low bits its phase at the start.
    pub timing: u32,
}

/// The waves across a tile at this index of a side of the spectrum.
pub fn signed(index: usize) -> i32 {
    (index as u8).cast_signed().into()
}

pub struct Spectrum {
    pub recipe: Recipe,
    /// By cascade, then along x, then along z.
    pub waves: Vec<Wave>,
    /// Of each cascade's height.
    pub variances: Vec4,
    /// For each cascade, the variance of the slopes that are lost at mip levels 1 to 4. The last is all of them.
    pub lost_slopes: [Vec4; 4],
}

impl std::fmt::Debug for Spectrum {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.recipe.fmt(out)
    }
}

/// The wave numbers that a cascade holds.
fn band(cascade: usize) -> std::ops::Range<f32> {
    let start = |cascade: usize| TILES.get(cascade).map_or(SHORTEST_WAVE, |tile| TAU * FEWEST_WAVES / tile);
    (if cascade == 0 { 1e-6 } else { start(cascade) })..start(cascade + 1)
}

/// The most waves across each cascade's tile.
pub fn most_waves() -> [u32; 4] {
    std::array::from_fn(|cascade| (band(cascade).end * TILES[cascade] / TAU) as u32)
}

/// Calls `visit` with each wave vector of a cascade, in waves across its tile, and what `radial` gives for its length.
/// Eight vectors share each length.
fn for_each_wave<T>(cascade: usize, radial: impl Fn(f32) -> T, mut visit: impl FnMut(usize, Vec2, &T)) {
    let most = most_waves()[cascade] as i32;
    for first in (0..=most).flat_map(|x| (0..=x).map(move |z| IVec2::new(x, z))) {
        let number = first.as_vec2().length() * TAU / TILES[cascade];
        if band(cascade).contains(&number) {
            let shared = radial(number);
            let mirrored = (first.y != 0 && first.y != first.x).then_some(IVec2::new(first.y, first.x));
            for at in [first].into_iter().chain(mirrored).flat_map(|at| [at, at.perp(), -at, -at.perp()]) {
                visit(usize::from(at.x as u8) * SIDE + usize::from(at.y as u8), at.as_vec2(), &shared);
            }
        }
    }
}

/// The turns in a period of a wave that should make `wanted`. In a short loop the longest waves have no time for one.
/// If each made one anyway the sea would race, so a share of them, chosen by their `number`, stand still.
fn whole_turns(wanted: f32, number: f32) -> u32 {
    // A power of 1 would keep the mean speed of the crests, and one of 2 the speed at which the surface heaves.
    const KEEPING: f32 = 1.5;
    match wanted < 1.0 {
        true => u32::from(Random::new(number.to_bits().into(), 0).unit() < wanted.powf(KEEPING)),
        false => wanted.round().min(1e6) as u32,
    }
}

impl Spectrum {
    pub fn new(recipe: Recipe) -> Self {
        let parts = [recipe.wind, recipe.swell];
        // The variance of each wave from the wind and from the swell, before they are scaled to their heights.
        let mut shares = vec![(Vec2::ZERO, 0_u32); 4 * SIDE * SIDE];
        parallel::for_each_chunk(&mut shares, SIDE * SIDE, |cascade, shares| {
            let area = (TAU / TILES[cascade]).powi(2);
            let radial = |number: f32| {
                let turns = whole_turns(frequency(number, recipe.pacing_depth) / recipe.slowest(), number);
                (parts.map(|part| if part.height > 0.0 { part.along(number, recipe.depth) } else { (0.0, 0.0) }), turns)
            };
            let mut random = Random::new(recipe.seed.into(), cascade as u64);
            for_each_wave(cascade, radial, |index, at, (along, turns)| {
                let share = |part: usize| {
                    // The cosine of half the angle, to twice the power.
                    let (density, power) = along[part];
                    let nearness = 0.5 + 0.5 * at.normalize().dot(parts[part].direction);
                    if density > 0.0 { density * area * nearness.max(0.0).powf(power) } else { 0.0 }
                };
                shares[index] = (Vec2::new(share(0), share(1)), turns << PHASE_BITS | (random.unit() * 4096.0) as u32);
            });
        });

        // Every wave has exactly its share, and only its phase is random, so that no seed changes the sea's height.
        let total = shares.iter().map(|(share, _)| share.as_dvec2()).sum::<glam::DVec2>().as_vec2();
        let scale = (Vec2::new(parts[0].height, parts[1].height) / 4.0).powf(2.0) / total.max(Vec2::splat(1e-30));
        let waves: Vec<Wave> =
            shares.iter().map(|&(share, timing)| Wave { height: (share.dot(scale) / 2.0).sqrt(), timing }).collect();

        let (mut variances, mut lost_slopes) = (Vec4::ZERO, [Vec4::ZERO; 4]);
        for (cascade, waves) in waves.chunks(SIDE * SIDE).enumerate() {
            // A level keeps the waves that are over four of its texels long, and none of those under two.
            let radial = |number: f32| {
                let texels = TAU / number / (TILES[cascade] / SIDE as f32) / Vec4::new(2.0, 4.0, 8.0, f32::INFINITY);
                (2.0 - texels / 2.0).clamp(Vec4::ZERO, Vec4::ONE) * number * number
            };
            for_each_wave(cascade, radial, |index, _, lost| {
                let variance = 2.0 * waves[index].height.powi(2);
                variances[cascade] += variance;
                lost_slopes[cascade] += lost * variance;
            });
        }
        Self { recipe, waves, variances, lost_slopes }
    }

    /// Of the slopes of all the waves.
    pub fn slope_variance(&self) -> f32 {
        self.lost_slopes.iter().map(|lost| lost.w).sum()
    }
}
