//! One pass of the dispersive series over the grid, in vectors and on every core.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use glam::UVec2;
use minamo_renderer::parallel;

/// Adding this and taking it away turns tiny values into 0 before they become denormal, which is 100 times slower.
pub const FLUSH: f32 = 1e-15;

/// The stencil's weights for each edge neighbour and each corner one. The cell's own is minus `EDGE`.
const EDGE: f32 = 0.25;
const CORNER: f32 = 0.0625;

/// Cells in a vector.
pub const LANES: usize = 16;

/// Cells that a thread takes at a time.
const BAND: usize = 1024 * LANES;

/// What a cell becomes.
#[derive(Clone, Copy)]
pub enum Rule<'a> {
    /// `own * height + spread * stencil - back * itself`.
    Term { heights: &'a [f32], own: f32, spread: f32, back: f32 },
    /// The next height, where the source holds the speeds.
    Finish { middle: &'a [f32], open: &'a [f32], keep: f32, blur: f32 },
}

pub struct Pass<'a> {
    pub stride: usize,
    pub cells: UVec2,
    pub wet: &'a [f32],
    /// What the stencil is taken of.
    pub source: &'a [f32],
    pub rule: Rule<'a>,
}

impl Pass<'_> {
    /// The rim is dry, so rows can run on into each other, and the last vector on into the rim.
    pub fn run(&self, out: &mut [f32]) {
        let first = self.stride + 1;
        let count = (self.cells.y as usize * self.stride - 2).next_multiple_of(LANES);
        parallel::for_each_chunk(&mut out[first..first + count], BAND, |index, out| {
            dispatch!(Level::new(), simd => self.run_band(simd, first + index * BAND, out.as_chunks_mut().0));
        });
    }

    #[inline(always)]
    fn run_band<S: Simd>(&self, simd: S, first: usize, out: &mut [[f32; LANES]]) {
        // Slices of one known length leave the loops with no bounds checks.
        let count = out.len();
        let near = |dx: usize, dy: usize| vectors(self.source, first + dx + dy * self.stride - self.stride - 1, count);
        let above = [near(0, 0), near(2, 0)];
        let beside = [near(0, 1), near(2, 1)];
        let below = [near(0, 2), near(2, 2)];
        let up = near(1, 0);
        let here = near(1, 1);
        let down = near(1, 2);
        let wet = vectors(self.wet, first, count);
        macro_rules! load {
            ($plane:expr, $x:expr) => {
                f32x16::load_array(simd, $plane[$x])
            };
        }
        // The stencil over `EDGE`. A closure would not be compiled for the vectors that `dispatch!` has chosen.
        macro_rules! stencil {
            ($x:expr) => {
                (load!(above[0], $x) + load!(above[1], $x) + (load!(below[0], $x) + load!(below[1], $x))).mul_add(
                    CORNER / EDGE,
                    load!(up, $x) + load!(down, $x) + (load!(beside[0], $x) + load!(beside[1], $x)) - load!(here, $x),
                )
            };
        }
        match self.rule {
            Rule::Term { heights, own, spread, back } => {
                let heights = vectors(heights, first, count);
                for x in 0..count {
                    let rest = load!(heights, x).mul_add(own, load!(out, x).mul_add(-back, FLUSH));
                    ((stencil!(x).mul_add(spread * EDGE, rest) - FLUSH) * load!(wet, x)).store_slice(&mut out[x]);
                }
            }
            Rule::Finish { middle, open, keep, blur } => {
                let middle = vectors(middle, first, count);
                let open = vectors(open, first, count);
                for x in 0..count {
                    let speed = stencil!(x).mul_add(keep * blur * EDGE, load!(here, x) * (keep * (1.0 - blur)));
                    ((speed.mul_add(load!(open, x), load!(middle, x)) + FLUSH - FLUSH) * load!(wet, x))
                        .store_slice(&mut out[x]);
                }
            }
        }
    }
}

#[inline(always)]
fn vectors(plane: &[f32], first: usize, count: usize) -> &[[f32; LANES]] {
    &plane[first..].as_chunks().0[..count]
}
