//! The cells in memory, and the order in which threads step them.

use std::ops::Range;

use minamo_renderer::parallel;

use super::step::{self, LANES, ROWS, Rows};
use crate::grid::{Area, Grid};
use crate::solver::nine_point::Weights;
use crate::terrain::{Terrain, WALL};

/// The most steps in one pass over memory. As many spare rows lie above and below the grid, for wrapping.
pub const MOST_STEPS: usize = 16;

/// A thread that steps fewer cells than this costs more to start than it saves.
const CELLS_A_THREAD: usize = 100_000;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
struct Aligned([f32; LANES]);

/// Each row of the grid is two lines: its heights now and one step ago. A step overwrites the older line.
pub struct Water {
    pub grid: Grid,
    /// The length of a line. Its cells start at `LANES`, with room for a neighbour at either end.
    pub stride: usize,
    lines: Vec<Aligned>,
    /// Which of a row's lines is the newer.
    pub now: usize,
    /// One line for each row.
    dampings: Vec<u8>,
    /// For each `LANES` dampings, whether they or those in the next `ROWS - 1` rows are other than 0.
    damped: Vec<bool>,
}

impl Water {
    pub fn new(grid: &Grid) -> Self {
        // An odd number of cache lines, or neighbouring rows could all fall in one set of the cache.
        let stride = ((grid.cells.x as usize + 2 * LANES).div_ceil(16) | 1) * 16;
        let lines = bytemuck::zeroed_vec((grid.cells.y as usize + 2 * MOST_STEPS) * 2 * stride / LANES);
        Self { grid: *grid, stride, lines, now: 0, dampings: vec![], damped: vec![] }
    }

    pub fn set_terrain(&mut self, terrain: &Terrain) {
        let height = self.grid.cells.y as usize;
        let vectors = self.stride / LANES;
        self.dampings = vec![WALL; (height + 2 * MOST_STEPS) * self.stride];
        for (row, line) in self.dampings.chunks_mut(self.stride).enumerate() {
            let source = &terrain.dampings[(row + height - MOST_STEPS) % height * terrain.stride..][..terrain.stride];
            line[LANES..][..terrain.stride].copy_from_slice(source);
        }
        self.damped = self.dampings.as_chunks().0.iter().map(|dampings| *dampings != [0; LANES]).collect();
        for index in 0..self.damped.len() {
            self.damped[index] = self.damped[index..].iter().step_by(vectors).take(ROWS).any(|damped| *damped);
        }
    }

    /// Calms the rows that `area` lies in.
    pub fn wipe(&mut self, area: Area) {
        let rows = row_range(area.min.y..area.max.y);
        let row_length = 2 * self.stride / LANES;
        self.lines[rows.start * row_length..rows.end * row_length].fill(Aligned([0.0; LANES]));
    }

    /// The heights of row `y`, with a neighbour at either end.
    pub fn heights(&self, y: i32) -> &[f32] {
        let line = (y as usize + MOST_STEPS) * 2 + self.now;
        &bytemuck::cast_slice(&self.lines)[line * self.stride + LANES - 1..][..self.grid.cells.x as usize + 2]
    }

    /// Calls `work` with the number, the heights, the older heights and the dampings of each of these rows.
    pub fn for_each_row(&mut self, rows: Range<i32>, work: impl Fn(i32, &mut [f32], &mut [f32], &[u8]) + Sync) {
        let stride = self.stride;
        let stored = row_range(rows.clone());
        let lines = &mut bytemuck::cast_slice_mut(&mut self.lines)[stored.start * 2 * stride..stored.end * 2 * stride];
        parallel::for_each_chunk(lines, 2 * stride, |index, row| {
            let (first, second) = row.split_at_mut(stride);
            let (h, p) = if self.now == 0 { (first, second) } else { (second, first) };
            let dampings = &self.dampings[(stored.start + index) * stride..][..stride];
            work(rows.start + index as i32, &mut h[LANES..], &mut p[LANES..], &dampings[LANES..]);
        });
    }

    /// Runs up to `MOST_STEPS` steps in `area`, which has calm water all round it.
    ///
    /// Each thread steps a band of rows, and gives up a row at either edge with each step, since it cannot see beyond
    /// it. The wedges that are left between the bands come second. No cell is copied, or stepped twice.
    pub fn step(&mut self, weights: &Weights, area: Area, steps: usize) {
        if steps == 0 {
            return;
        }
        let wraps = self.grid.wraps();
        let held = row_range(area.min.y..area.max.y);
        let all = held.start - steps..held.end + steps;
        if wraps {
            self.copy_around(steps);
        }
        let columns = area.min.x as usize / LANES + 1..(area.max.x as usize).div_ceil(LANES) + 1;
        let threads = (held.len() * columns.len() * LANES * steps / CELLS_A_THREAD).clamp(1, parallel::threads());
        let band = all.len().div_ceil(threads).max(2 * steps + 2);

        let stride = self.stride;
        let row_length = 2 * self.stride;
        let wrap_width = wraps.then_some(self.grid.cells.x as usize);
        // `rows_at` gives the rows of each step, from 1. A step follows one row behind the last, to stay in the cache.
        let sweep = |lines: &mut [f32], top: usize, rows_at: &dyn Fn(usize) -> Range<usize>| {
            let mut due: [Range<usize>; MOST_STEPS] = Default::default();
            for (step, due) in (1..=steps).zip(&mut due) {
                let known = if wraps { all.start + step..all.end - step } else { held.clone() };
                *due = rows_at(step).start.max(known.start)..rows_at(step).end.min(known.end);
            }
            let end = due.iter().map(|rows| rows.end).max().unwrap_or_default();
            for front in (top + ROWS..end + steps + ROWS).step_by(ROWS) {
                for (step, due) in due[..steps].iter_mut().enumerate() {
                    let rows = due.start..front.saturating_sub(step).min(due.end);
                    if !rows.is_empty() {
                        due.start = rows.end;
                        let rows = Rows {
                            lines: &mut lines[(rows.start - 1 - top) * row_length..(rows.end + 1 - top) * row_length],
                            now: (self.now + step) % 2,
                            dampings: &self.dampings[rows.start * stride..],
                            damped: &self.damped[rows.start * stride / LANES..],
                            stride,
                            columns: columns.clone(),
                            wrap_width,
                        };
                        step::step(weights, rows);
                    }
                }
            }
        };

        let lines = &mut bytemuck::cast_slice_mut(&mut self.lines)[..all.end * row_length];
        parallel::for_each_chunk(&mut lines[all.start * row_length..], band * row_length, |index, lines| {
            let top = all.start + index * band;
            sweep(lines, top, &|step| top + step..top + band - step);
        });
        let first_wedge = all.start + band - steps - 1;
        if band < all.len() {
            parallel::for_each_chunk(&mut lines[first_wedge * row_length..], band * row_length, |index, lines| {
                let seam = all.start + (index + 1) * band;
                sweep(lines, first_wedge + index * band, &|step| seam - step..seam + step);
            });
        }
        self.now = (self.now + steps) % 2;
    }

    /// Puts the cells of each edge beyond the opposite one: one column, and this many rows.
    fn copy_around(&mut self, rows: usize) {
        let [width, height] = self.grid.cells.to_array().map(|side| side as usize);
        let row_length = 2 * self.stride;
        let lines: &mut [f32] = bytemuck::cast_slice_mut(&mut self.lines);
        lines.chunks_mut(self.stride).for_each(|line| step::join_ends(line, width));
        let top = MOST_STEPS * row_length;
        let bottom = (MOST_STEPS + height) * row_length;
        lines.copy_within(top..top + rows * row_length, bottom);
        lines.copy_within(bottom - rows * row_length..bottom, top - rows * row_length);
    }
}

/// From the grid's rows to those in memory.
fn row_range(rows: Range<i32>) -> Range<usize> {
    rows.start as usize + MOST_STEPS..rows.end as usize + MOST_STEPS
}
