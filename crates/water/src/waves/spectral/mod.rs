//! A sea from its spectrum, in four cascades of waves that tile. `crate::sea` puts it on the device.

mod long_waves;
mod shore;
mod spectrum;
mod transform;
mod uniform;

use std::f32::consts::TAU;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use minamo_core::Phases;
use minamo_renderer::SeaState;
use minamo_shaders::water::waves::shore::USUAL_SLOPE;
use minamo_shaders::water::waves::spectral::BREAKER_STEP;
use rustfft::num_complex::Complex32;

use self::spectrum::Recipe;
pub use self::spectrum::{SIDE, Spectrum, TILES, Wave, most_waves, raised_by};
pub use self::transform::{LEVELS, Map, Term, transform};
use self::transform::{Stack, TEXELS_A_METRE};
pub use self::uniform::SpectralUniform;
use super::source::{Parcel, WaveBlock, WaveSource, finest_cell};
use crate::WaterParams;
use crate::base::Base;
use crate::math::{GRAVITY, ease};

/// A cascade under this share of the sea's height does not move the mesh.
const LEAST_MOVING: f32 = 0.006;

/// Sideways motion is held to this root mean square squeeze, or crests would curl through themselves.
const MOST_SQUEEZE: f32 = 0.24;

/// Steps towards the water that is now at a point.
const MOST_TRIES: usize = 12;

#[derive(Debug, Clone)]
pub struct Spectral {
    pub spectrum: Arc<Spectrum>,
    pub chop: f32,
    pub wind_speed: f32,
    /// Periods of the spectrum in a second.
    periods_a_second: f64,
    turn: u32,
    uniform: SpectralUniform,
    /// Radians a second.
    shore_speed: f32,
    origin: DVec2,
    /// Where that lies in each cascade's u, and in its v.
    anchors: [Vec4; 2],
    /// For each cascade, worked out at the first query: the offset with the upward velocity, and then the slope with
    /// the sideways velocity.
    maps: Arc<[[OnceLock<Map>; 4]; 2]>,
}

/// The radians a second at which breakers come in, at a `wave_speed` of 1.
pub fn shore_speed(params: &WaterParams) -> f64 {
    Recipe::new(params, params, None).main_wave().0.into()
}

fn anchors_of(origin: DVec2) -> [Vec4; 2] {
    origin.to_array().map(|along| (along / Vec4::from(TILES).as_dvec4()).fract_gl().as_vec4())
}

impl Spectral {
    /// `means` sets the phases. It takes over the spectrum of `before`, if that is the same.
    pub fn new(
        params: &WaterParams,
        means: &WaterParams,
        origin: DVec2,
        time: Duration,
        loop_period: Option<Duration>,
        before: Option<&Self>,
    ) -> Self {
        let loop_period = loop_period.filter(|period| !period.is_zero() && params.wave_speed > 0.0);
        let recipe = Recipe::new(params, means, loop_period);
        let phases = Phases::new(time, loop_period);
        let kept = before.map(|before| &before.spectrum).filter(|spectrum| spectrum.recipe == recipe);
        let spectrum = kept.map_or_else(|| Arc::new(Spectrum::new(recipe)), Arc::clone);
        let (peak, main_direction) = recipe.main_wave();
        let shore_speed = shore_speed(means) * f64::from(params.wave_speed);
        // The slopes of a real sea have this variance (Cox and Munk).
        let real_slopes = 0.003 + 0.00512 * params.wind_speed;
        let uniform = SpectralUniform {
            tiles: 1.0 / Vec4::from(TILES),
            texel_levels: (spectrum::SIDE as f32 / Vec4::from(TILES)).map(f32::log2),
            moving: spectrum.variances.map(|variance| f32::from(variance.sqrt() > LEAST_MOVING * params.height())),
            fed: long_waves::fed(&spectrum),
            lost_slopes: spectrum.lost_slopes,
            anchors: [Vec4::ZERO; 2],
            wind: Vec2::from_angle(params.wind_angle.to_radians()),
            main_direction,
            unresolved: (real_slopes - spectrum.slope_variance()).max(0.0),
            // Whitecaps come from the second cascade, which shorter waves leave empty.
            whitecaps: ease(3.0, 8.0, params.wave_length),
            height: params.height().max(1e-3),
            // Long waves cross shallows at the root of g times the depth.
            shore_rate: 2.0 * peak / (GRAVITY.sqrt() * USUAL_SLOPE),
            shore_phase: phases.radians(shore_speed),
            set_phase: phases.radians(shore_speed / 3.3),
            spray: ease(13.0, 24.0, params.wind_speed) * params.foam.min(1.0),
            unused: 0.0,
        };
        let mut sea = Self {
            chop: (1.2 * params.choppiness).min(MOST_SQUEEZE / spectrum.slope_variance().sqrt()),
            wind_speed: params.wind_speed,
            periods_a_second: loop_period
                .map_or_else(|| f64::from(params.wave_speed) / recipe.period, |period| 1.0 / period.as_secs_f64()),
            turn: 0,
            uniform,
            shore_speed: phases.rate(shore_speed),
            origin,
            anchors: anchors_of(origin),
            maps: Arc::default(),
            spectrum,
        };
        sea.turn = sea.turn_at(time.as_secs_f64());
        sea
    }

    /// The share of a period that has gone by then, of 2³².
    pub fn turn_at(&self, seconds: f64) -> u32 {
        ((seconds * self.periods_a_second).rem_euclid(1.0) * 4_294_967_296.0) as u32
    }

    /// How high up land its water may show. That is twice what a breaker climbs, as the host's ground is finer than the bed.
    pub fn run_up(&self) -> f32 {
        0.3 * self.uniform.height
    }

    pub fn turn(&self) -> u32 {
        self.turn
    }

    pub fn state(&self, level: f32) -> SeaState {
        let SpectralUniform { height, main_direction: direction, fed, .. } = self.uniform;
        SeaState {
            level,
            height,
            period: TAU / self.shore_speed.max(1e-3),
            direction,
            shortest: long_waves::shortest(fed),
        }
    }

    pub fn long_waves(&self, seconds: f64, points: &[Vec2]) -> Vec<Vec3> {
        long_waves::sum(
            &self.spectrum,
            self.turn_at(seconds),
            self.anchors,
            self.uniform.fed * self.uniform.moving,
            points,
        )
    }

    pub fn throws_spray(&self) -> bool {
        self.uniform.spray > 0.0
    }

    /// Along x, y and z, with a fourth field of the caller's.
    pub fn offsets(&self, cascade: usize, fourth: impl Fn(&Term) -> Complex32 + Sync) -> Vec<Vec4> {
        transform(&self.spectrum, cascade, self.turn, |term| {
            let [x, z] = term.sideways(term.height * self.chop);
            [x, term.height, z, fourth(term)]
        })
    }

    fn map(&self, kind: usize, cascade: usize) -> &Map {
        self.maps[kind][cascade].get_or_init(|| {
            let rate = self.periods_a_second as f32 * TAU;
            Map::new(match kind {
                0 => self.offsets(cascade, |term| term.rising * rate),
                _ => transform(&self.spectrum, cascade, self.turn, |term| {
                    let [a, b] = term.slope();
                    let [c, d] = term.sideways(term.rising * (rate * self.chop));
                    [a, b, c, d]
                }),
            })
        })
    }

    /// Reads one kind of map as `displace` in WGSL does.
    #[inline]
    fn sampler(&self, kind: usize, cell: f32, surviving: Vec4) -> impl Fn(Vec2) -> Vec4 {
        let levels =
            (Vec4::from(TEXELS_A_METRE) * cell).map(|texels| if texels > 1.0 { texels.log2().min(4.0) } else { 0.0 });
        let weights = self.uniform.moving * (4.0 - levels).min(Vec4::ONE) * surviving;
        let levels = levels.min(Vec4::splat(3.0));
        let finer = levels.to_array().map(|level| level as usize);
        let map = |cascade| self.map(kind, cascade);
        let share = levels - Vec4::from(finer.map(|level| level as f32));
        let first = Stack::new(finer, self.anchors, weights * (1.0 - share), map);
        let second = (share != Vec4::ZERO)
            .then(|| Stack::new(finer.map(|level| (level + 1).min(3)), self.anchors, weights * share, map));
        #[inline(always)]
        move |at| first.at(at) + second.as_ref().map_or(Vec4::ZERO, |second| second.at(at))
    }

    #[inline]
    fn surviving(&self, at: Vec2, base: &Base) -> Vec4 {
        shore::surviving(&self.uniform, base.depth_at(at), &base.coast_at(at))
    }

    /// The height of the cascades with the breakers on them, at a phase this much later.
    #[inline]
    fn with_breaker(&self, height: f32, at: Vec2, later: f32, base: &Base) -> f32 {
        if base.bed().is_none() {
            return height;
        }
        let sea = SpectralUniform { shore_phase: self.uniform.shore_phase + later, ..self.uniform };
        shore::with_breaker(height, &sea, at + self.origin.as_vec2(), &base.coast_at(at), base.deepening_at(at))
    }

    /// The rest position and the offset of the water that is now at `at`, with its upward velocity.
    fn find(&self, at: Vec2, cell: f32, base: &Base) -> (Vec2, Vec4) {
        let sample = self.sampler(0, cell, self.surviving(at, base));
        let mut rest = at;
        let mut offset = Vec4::ZERO;
        for _ in 0..MOST_TRIES {
            rest = at - offset.xz();
            offset = sample(rest);
            if self.is_near(rest + offset.xz(), at) {
                break;
            }
        }
        (rest, offset)
    }

    /// On a usual slope of a sixth, this misses by a 300th of the sea's height.
    fn is_near(&self, found: Vec2, at: Vec2) -> bool {
        found.distance_squared(at) < (0.02 * self.uniform.height).powi(2)
    }

    /// As `find`, where there is no bed. Each try waits for memory, so those of many points run side by side.
    pub fn open_heights_at(&self, points: &[Vec2]) -> Vec<f32> {
        const GROUP: usize = 64;
        let sample = self.sampler(0, 0.0, Vec4::ONE);
        let mut heights = Vec::with_capacity(points.len());
        for points in points.chunks(GROUP) {
            let (mut offsets, mut open, mut count) =
                ([Vec4::ZERO; GROUP], std::array::from_fn::<_, GROUP, _>(|index| index), points.len());
            for _ in 0..MOST_TRIES {
                for place in 0..std::mem::take(&mut count) {
                    let index = open[place];
                    let at = points[open[place]];
                    let rest = at - offsets[index].xz();
                    (offsets[index], open[count]) = (sample(rest), index);
                    count += usize::from(!self.is_near(rest + offsets[index].xz(), at));
                }
            }
            heights.extend(offsets[..points.len()].iter().map(|offset| offset.y));
        }
        heights
    }
}

impl WaveSource for Spectral {
    fn shader(&self) -> &'static str {
        minamo_shaders::WATER_SPECTRAL
    }

    fn write(&self, anchor: DVec2, block: &mut WaveBlock) {
        // A cascade's first texel is centred on its corner.
        let uniform = SpectralUniform { anchors: anchors_of(anchor).map(|uv| uv + 0.5 / SIDE as f32), ..self.uniform };
        let numbers: &[Vec4] = bytemuck::cast_slice(std::slice::from_ref(&uniform));
        block[..numbers.len()].copy_from_slice(numbers);
    }

    fn cells(&self, params: &WaterParams) -> u32 {
        ((params.size / finest_cell(params)) as u32).clamp(64, 512).next_multiple_of(64)
    }

    fn displace(&self, rest: Vec2, cell: f32, base: &Base) -> Vec3 {
        let offset = self.sampler(0, cell, self.surviving(rest, base))(rest).xyz();
        offset.with_y(self.with_breaker(offset.y, rest, 0.0, base))
    }

    fn height_at(&self, at: Vec2, cell: f32, base: &Base) -> (Vec2, f32) {
        let (rest, offset) = self.find(at, cell, base);
        (rest, self.with_breaker(offset.y, rest, 0.0, base))
    }

    fn parcel_at(&self, at: Vec2, cell: f32, base: &Base) -> Parcel {
        let (rest, offset) = self.find(at, cell, base);
        let motion = self.sampler(1, cell, self.surviving(at, base))(rest);
        let height = self.with_breaker(offset.y, rest, 0.0, base);
        // Along x and z, or for y along the phase.
        let rise = |way: Vec3| {
            (self.with_breaker(offset.y, rest + way.xz() * BREAKER_STEP, way.y * BREAKER_STEP, base) - height)
                / BREAKER_STEP
        };
        Parcel {
            rest,
            height,
            slope: motion.xy() + Vec2::new(rise(Vec3::X), rise(Vec3::Z)),
            velocity: Vec3::new(motion.z, offset.w + rise(Vec3::Y) * self.shore_speed, motion.w),
        }
    }
}
