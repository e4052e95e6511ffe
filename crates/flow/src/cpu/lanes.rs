//! Runs a rule over the chosen tiles, in vectors and on every core.
//!
//! Rules use only operations that IEEE 754 defines to the bit: no fused multiply-add, and no estimate.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use glam::UVec2;
use minamo_renderer::parallel;

use crate::grid::Grid;

/// Cells in a vector, and along the side of a tile.
pub const LANES: usize = 16;

pub type Lanes<S> = f32x16<S>;

/// Where in the planes a vector of cells lies.
#[derive(Clone, Copy)]
pub struct At<S: Simd> {
    pub simd: S,
    /// Of its first cell.
    pub cell: UVec2,
    index: usize,
    stride: isize,
}

impl<S: Simd> At<S> {
    #[inline(always)]
    pub fn new(simd: S, grid: &Grid, cell: UVec2) -> Self {
        Self { simd, cell, index: grid.index_of(cell), stride: grid.stride as isize }
    }

    /// The values this many cells along x and z from here.
    #[inline(always)]
    pub fn get(self, plane: &[f32], x: isize, z: isize) -> Lanes<S> {
        Lanes::from_slice(self.simd, &plane[self.index.wrapping_add_signed(z * self.stride + x)..][..LANES])
    }

    /// As `get`, with the two axes swapped if `TURNED`.
    #[inline(always)]
    pub fn along<const TURNED: bool>(self, plane: &[f32], onward: isize, aside: isize) -> Lanes<S> {
        if TURNED { self.get(plane, aside, onward) } else { self.get(plane, onward, aside) }
    }

    #[inline(always)]
    pub fn all(self, value: f32) -> Lanes<S> {
        Lanes::splat(self.simd, value)
    }
}

#[inline(always)]
pub fn saturate<S: Simd>(value: Lanes<S>) -> Lanes<S> {
    value.max(0.0).min(1.0)
}

#[inline(always)]
pub fn ramp<S: Simd>(start: f32, end: f32, value: Lanes<S>) -> Lanes<S> {
    saturate((value - start) * (1.0 / (end - start)))
}

/// What becomes of `N` planes. A closure would not be compiled for the vectors that `dispatch!` has chosen.
pub trait Rule<const N: usize>: Sync {
    /// Replaces `own`, and returns a measure of 0 or more.
    fn apply<S: Simd>(&self, at: At<S>, own: &mut [Lanes<S>; N]) -> Lanes<S>;
}

/// The chosen tiles of one row of them, each with the greatest of its measures.
pub struct Band {
    pub row: u32,
    pub tiles: Vec<(u32, [f32; LANES])>,
}

impl Band {
    /// One for each row of tiles.
    pub fn choose(grid: &Grid, is_chosen: impl Fn(usize) -> bool) -> Vec<Self> {
        let tiles_in = |row: u32| {
            (0..grid.tiles.x)
                .filter(|x| is_chosen((row * grid.tiles.x + x) as usize))
                .map(|x| (x, [0.0; LANES]))
                .collect()
        };
        (0..grid.tiles.y).map(|row| Self { row, tiles: tiles_in(row) }).collect()
    }

    /// Each chosen tile of `bands`, and its measure.
    pub fn measures(bands: &[Self]) -> impl Iterator<Item = (UVec2, f32)> {
        bands.iter().flat_map(|band| {
            band.tiles
                .iter()
                .map(|(x, lanes)| (UVec2::new(*x, band.row), lanes.iter().fold(0.0, |most, lane| lane.max(most))))
        })
    }
}

pub fn apply<const N: usize>(grid: &Grid, bands: &mut [Band], planes: [&mut [f32]; N], rule: &impl Rule<N>) {
    let cells = bands.iter().map(|band| band.tiles.len() * LANES * LANES).sum();
    let mut planes = planes.map(|plane| plane[grid.first..].chunks_mut(LANES * grid.stride));
    let with_rows = |band| (band, planes.each_mut().map(|rows| rows.next().unwrap_or_default()));
    let mut jobs: Vec<_> = bands.iter_mut().map(with_rows).filter(|(band, _)| !band.tiles.is_empty()).collect();
    parallel::for_each(&mut jobs, cells, |(band, rows)| {
        dispatch!(Level::new(), simd => apply_to_band(simd, grid, band, rows, rule));
    });
}

#[inline(always)]
fn apply_to_band<S: Simd, const N: usize>(
    simd: S,
    grid: &Grid,
    band: &mut Band,
    rows: &mut [&mut [f32]; N],
    rule: &impl Rule<N>,
) {
    for y in 0..LANES {
        for (x, measures) in &mut band.tiles {
            let at = At::new(simd, grid, UVec2::new(*x, band.row) * LANES as u32 + UVec2::Y * y as u32);
            let start = y * grid.stride + *x as usize * LANES;
            let mut own = [at.all(0.0); N];
            for plane in 0..N {
                own[plane] = Lanes::from_slice(simd, &rows[plane][start..][..LANES]);
            }
            rule.apply(at, &mut own).max(Lanes::load_array(simd, *measures)).store_slice(measures);
            for plane in 0..N {
                // Processors differ in which zero `min` and `max` return, and this makes them one.
                (own[plane] + 0.0).store_slice(&mut rows[plane][start..][..LANES]);
            }
        }
    }
}
