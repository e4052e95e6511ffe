//! From the spectrum to the sea at one moment, on the CPU: the twin of `sea/transform.wesl`.

use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec4};
use minamo_renderer::parallel;
use minamo_shaders::water::sea::cascades::{self, PHASE_BITS};
use rustfft::num_complex::Complex32;
use rustfft::{Fft, FftDirection};

use super::spectrum::{SIDE, Spectrum, TILES, most_waves, signed};

/// A cascade's waves are all gone from the level after these.
pub const LEVELS: usize = cascades::LEVELS as usize;

pub const TEXELS_A_METRE: [f32; 4] =
    [SIDE as f32 / TILES[0], SIDE as f32 / TILES[1], SIDE as f32 / TILES[2], SIDE as f32 / TILES[3]];

static FFT: LazyLock<Arc<dyn Fft<f32>>> = LazyLock::new(|| match cfg!(target_family = "wasm") {
    // The planner would bring every algorithm into the download.
    true => Arc::new(rustfft::algorithm::Radix4::new(SIDE, FftDirection::Inverse)),
    false => rustfft::FftPlanner::new().plan_fft(SIDE, FftDirection::Inverse),
});

static CIRCLE: LazyLock<Vec<Complex32>> = LazyLock::new(|| {
    (0..1 << PHASE_BITS).map(|step| Complex32::cis((step as f32 + 0.5) * TAU / (1 << PHASE_BITS) as f32)).collect()
});

/// What one wave vector adds to the sea.
pub struct Term {
    /// The wave vector, and its length.
    pub k: Vec2,
    pub number: f32,
    pub height: Complex32,
    /// The height's derivative by time, for a wave that turns once in a period at one radian a second.
    pub rising: Complex32,
    /// How often it does turn in one.
    pub turns: u32,
}

impl Term {
    /// Towards the crests, for a choppiness of 1.
    pub fn sideways(&self, of: Complex32) -> [Complex32; 2] {
        [self.k.x, self.k.y].map(|k| of * Complex32::new(0.0, k / self.number))
    }

    pub fn slope(&self) -> [Complex32; 2] {
        [self.k.x, self.k.y].map(|k| self.height * Complex32::new(0.0, k))
    }

    /// How fast the sideways motion draws water together, for a choppiness of 1.
    pub fn pinch(&self) -> Complex32 {
        self.height * self.number
    }
}

/// Four fields over one cascade's tile, row by row. `turn` is the share of a period that has gone, of 2³².
pub fn transform(
    spectrum: &Spectrum,
    cascade: usize,
    turn: u32,
    fields: impl Fn(&Term) -> [Complex32; 4] + Sync,
) -> Vec<Vec4> {
    let waves = &spectrum.waves[cascade * SIDE * SIDE..][..SIDE * SIDE];
    let most = most_waves()[cascade] as usize;
    let fft = &**FFT;
    let circle = &CIRCLE[..];
    let in_band = || (0..=most).chain(SIDE - most..SIDE);
    let columns: Vec<usize> = in_band().collect();
    let phasor = |x: usize, z: usize| {
        let wave = waves[x % SIDE * SIDE + z % SIDE];
        let turns = wave.timing >> PHASE_BITS;
        let phase = (wave.timing << (32 - PHASE_BITS)).wrapping_sub(turns.wrapping_mul(turn));
        (circle[(phase >> (32 - PHASE_BITS)) as usize] * wave.height, turns)
    };

    // The fields are real, so one complex transform carries two. First along z, where there are waves.
    let mut lines = vec![Complex32::ZERO; columns.len() * 2 * SIDE];
    parallel::for_each_chunk(&mut lines, 2 * SIDE, |index, line| {
        let x = columns[index];
        for z in in_band() {
            let (forth, turns) = phasor(x, z);
            let (back, _) = phasor(SIDE - x, SIDE - z);
            if forth != Complex32::ZERO || back != Complex32::ZERO {
                let k = Vec2::new(signed(x) as f32, signed(z) as f32) * (TAU / TILES[cascade]);
                let rising = (back.conj() - forth) * Complex32::new(0.0, turns as f32);
                let [a, b, c, d] = fields(&Term { k, number: k.length(), height: forth + back.conj(), rising, turns });
                line[z] = Complex32::new(a.re - b.im, a.im + b.re);
                line[SIDE + z] = Complex32::new(c.re - d.im, c.im + d.re);
            }
        }
        fft.process_with_scratch(line, &mut [Complex32::ZERO; 2 * SIDE]);
    });

    const ROWS: usize = 8;
    let mut map = vec![Vec4::ZERO; SIDE * SIDE];
    parallel::for_each_chunk(&mut map, ROWS * SIDE, |index, texels| {
        let mut rows = [[Complex32::ZERO; 2 * SIDE]; ROWS];
        for (x, line) in columns.iter().zip(lines.chunks_exact(2 * SIDE)) {
            for (z, row) in (index * ROWS..).zip(&mut rows) {
                row[*x] = line[z];
                row[SIDE + x] = line[SIDE + z];
            }
        }
        fft.process_with_scratch(rows.as_flattened_mut(), &mut [Complex32::ZERO; 2 * SIDE]);
        for (texels, row) in texels.chunks_exact_mut(SIDE).zip(&rows) {
            for ((texel, a), b) in texels.iter_mut().zip(&row[..SIDE]).zip(&row[SIDE..]) {
                *texel = Vec4::new(a.re, a.im, b.re, b.im);
            }
        }
    });
    map
}

/// A tile's mip levels, one after another.
#[derive(Debug)]
pub struct Map(Vec<Vec4>);

impl Map {
    pub fn new(mut texels: Vec<Vec4>) -> Self {
        texels.reserve_exact(SIDE * SIDE / 3);
        for level in 1..LEVELS {
            let side = SIDE >> level;
            let finer = start_of(level - 1);
            for corner in (0..side).flat_map(|z| (0..side).map(move |x| finer + 4 * side * z + 2 * x)) {
                texels.push(
                    (texels[corner] + texels[corner + 1] + texels[corner + 2 * side] + texels[corner + 2 * side + 1])
                        / 4.0,
                );
            }
        }
        Self(texels)
    }

    pub fn level(&self, level: usize) -> &[Vec4] {
        &self.0[start_of(level)..start_of(level + 1)]
    }
}

fn start_of(level: usize) -> usize {
    (SIDE * SIDE - (SIDE >> level).pow(2)) * 4 / 3
}

/// One level of each cascade, to be read as a bilinear sampler does and added up.
#[derive(Clone, Copy)]
pub struct Stack<'a> {
    /// Empty where the weight is 0.
    texels: [&'a [Vec4]; 4],
    shifts: [u32; 4],
    weights: Vec4,
    /// From the world to texels.
    scales: Vec4,
    /// Along x, and along z.
    offsets: [Vec4; 2],
}

impl<'a> Stack<'a> {
    #[inline]
    pub fn new(levels: [usize; 4], anchors: [Vec4; 2], weights: Vec4, map: impl Fn(usize) -> &'a Map) -> Self {
        let shrink = Vec4::from(levels.map(|level| [1.0, 0.5, 0.25, 0.125][level]));
        Self {
            texels: std::array::from_fn(
                |cascade| if weights[cascade] > 0.0 { map(cascade).level(levels[cascade]) } else { &[] },
            ),
            shifts: levels.map(|level| SIDE.ilog2() - level as u32),
            weights,
            scales: const { Vec4::from_array(TEXELS_A_METRE) } * shrink,
            offsets: anchors.map(|uv| uv * SIDE as f32 * shrink + (shrink - 1.0) / 2.0),
        }
    }

    #[inline(always)]
    pub fn at(&self, at: Vec2) -> Vec4 {
        // A float this large has no fraction, so adding it leaves the cell in the low bits.
        const ROUNDER: f32 = (3 << 22) as f32;
        let split = |axis: usize| {
            let texels = self.scales * at[axis] + self.offsets[axis];
            let rounded = texels - 0.5 + ROUNDER;
            (rounded.to_array().map(f32::to_bits), texels - (rounded - ROUNDER))
        };
        let (xs, right) = split(0);
        let (zs, down) = split(1);
        let mut sum = Vec4::ZERO;
        for cascade in (0..4).filter(|cascade| !self.texels[*cascade].is_empty()) {
            let texels = self.texels[cascade];
            let shift = self.shifts[cascade];
            let wrap = |index: u32| index as usize & ((1 << shift) - 1);
            let row = |z: u32| {
                let [near, far] =
                    [xs[cascade], xs[cascade].wrapping_add(1)].map(|x| texels[wrap(z) << shift | wrap(x)]);
                near + (far - near) * right[cascade]
            };
            let near = row(zs[cascade]);
            let far = row(zs[cascade].wrapping_add(1));
            sum += (near + (far - near) * down[cascade]) * self.weights[cascade];
        }
        sum
    }
}
