//! One step of a few rows: the twin of `step_block` in `step.wesl`.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::solver::nine_point::Weights;
use crate::terrain::openness;

/// Cells in the widest vector.
pub const LANES: usize = 16;

/// Rows that are stepped together, to share what they contribute to each other.
pub const ROWS: usize = 8;

/// Adding this and taking it away turns tiny values into 0 before they become denormal, which is 100 times slower.
const FLUSH: f32 = 1e-15;

/// Rows to step, laid out as in `Water`.
pub struct Rows<'a> {
    /// With one more row above and below.
    pub lines: &'a mut [f32],
    pub now: usize,
    pub dampings: &'a [u8],
    pub damped: &'a [bool],
    pub stride: usize,
    /// In vectors.
    pub columns: Range<usize>,
    /// The grid's width, if it wraps.
    pub wrap_width: Option<usize>,
}

/// Writes the next heights over the older ones.
pub fn step(weights: &Weights, mut rows: Rows<'_>) {
    let count = rows.lines.len() / (2 * rows.stride) - 2;
    let mut done = 0;
    dispatch!(Level::new(), simd => while done < count {
        done += match count - done {
            ROWS.. => step_rows::<_, ROWS>(simd, *weights, &mut rows, done),
            // A browser has one thread, so few rows are left over, and it has to fetch the code.
            3.. if !cfg!(target_family = "wasm") => step_rows::<_, 3>(simd, *weights, &mut rows, done),
            _ => step_rows::<_, 1>(simd, *weights, &mut rows, done),
        };
    });
}

/// Makes a line's first and last cell neighbours.
#[inline]
pub fn join_ends(line: &mut [f32], width: usize) {
    line[LANES - 1] = line[LANES + width - 1];
    line[LANES + width] = line[LANES];
}

/// The newer and the older line of each row, from the one above on. Each has a neighbour at either end.
type Lines<'a> = ([&'a [f32]; ROWS + 2], [&'a mut [f32]; ROWS + 2]);

/// Steps `N` rows from `first` on, and returns `N`.
#[inline(always)]
fn step_rows<S: Simd, const N: usize>(simd: S, weights: Weights, rows: &mut Rows<'_>, first: usize) -> usize {
    let stride = rows.stride;
    let start = rows.columns.start * LANES;
    let length = rows.columns.len() * LANES;
    // Slices of one known length leave the loop with a single bounds check.
    let mut lines = Lines::default();
    let mut rest = &mut rows.lines[first * 2 * stride..];
    for y in 0..N + 2 {
        let row;
        (row, rest) = rest.split_at_mut(2 * stride);
        let (even, odd) = row.split_at_mut(stride);
        let (newer, older) = if rows.now == 0 { (even, odd) } else { (odd, even) };
        lines.0[y] = &newer[start - 1..][..length + 2];
        lines.1[y] = &mut older[start - 1..][..length + 2];
    }
    for (x, &damped) in (0..).step_by(LANES).zip(&rows.damped[first * stride / LANES..][rows.columns.clone()]) {
        for x in (x..x + LANES).step_by(S::f32s::LEN) {
            // Most blocks are open water, and get code with no damping in it.
            if damped {
                step_block::<S, N>(
                    simd,
                    &weights,
                    &mut lines,
                    x,
                    Some((&rows.dampings[first * stride + start + x..], stride)),
                );
            } else {
                step_block::<S, N>(simd, &weights, &mut lines, x, None);
            }
        }
    }
    if let Some(width) = rows.wrap_width {
        for y in 1..=N {
            join_ends(&mut rows.lines[((first + y) * 2 + 1 - rows.now) * stride..], width);
        }
    }
    N
}

/// Steps one vector of `N` rows. `dampings` comes with its stride.
#[inline(always)]
fn step_block<S: Simd, const N: usize>(
    simd: S,
    weights: &Weights,
    (h, p): &mut Lines<'_>,
    x: usize,
    dampings: Option<(&[u8], usize)>,
) {
    let lanes = S::f32s::LEN;
    let Weights { edge, center, back, limit, .. } = *weights;
    let mut above = Row::load(simd, weights, &h[0][x..x + lanes + 2]).contribution;
    let mut here = Row::load(simd, weights, &h[1][x..x + lanes + 2]);
    for y in 0..N {
        let mut open = [1.0; LANES];
        if let Some((dampings, stride)) = dampings {
            for (open, damping) in open.iter_mut().zip(&dampings[y * stride..][..lanes]) {
                *open = openness(*damping);
            }
        }
        let open = S::f32s::from_slice(simd, &open[..lanes]);
        let below = Row::load(simd, weights, &h[y + 2][x..x + lanes + 2]);
        let cells = &mut p[y + 1][x..x + lanes + 2][1..=lanes];
        let older = S::f32s::from_slice(simd, cells) * open;
        // What waits for the row below comes last.
        let next = here.beside.mul_add(edge, here.h.mul_add(center, older.mul_add(-back, above))) + below.contribution;
        ((next - FLUSH).min(limit).max(-limit) * open).store_slice(cells);
        above = here.contribution;
        here = below;
    }
}

#[derive(Clone, Copy)]
struct Row<S: Simd> {
    h: S::f32s,
    /// The sum of each cell's left and right neighbours.
    beside: S::f32s,
    /// What the row adds to the rows above and below it, and half of `FLUSH`, which costs nothing here.
    contribution: S::f32s,
}

impl<S: Simd> Row<S> {
    /// `cells` has a neighbour at either end.
    #[inline(always)]
    fn load(simd: S, weights: &Weights, cells: &[f32]) -> Self {
        let lanes = S::f32s::LEN;
        let h = S::f32s::from_slice(simd, &cells[1..=lanes]);
        let beside = S::f32s::from_slice(simd, &cells[..lanes]) + S::f32s::from_slice(simd, &cells[2..]);
        Self { h, beside, contribution: beside.mul_add(weights.corner, h.mul_add(weights.edge, FLUSH / 2.0)) }
    }
}
