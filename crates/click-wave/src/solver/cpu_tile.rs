//! One tile of the CPU solver: the twin of `step.wgsl`.

use std::f32::consts::PI;
use std::ops::Range;

use glam::{IVec2, Vec2};
use multiversion::multiversion;
use multiversion::target::target_cfg_f;

use crate::Model;
use crate::grid::{Area, Physics};
use crate::schedule::Stamp;

/// Two f32 planes of this size fit a core's second-level cache.
pub const TILE: IVec2 = IVec2::new(288, 160);

/// Adding this and taking it away turns tiny values into 0 before they become denormal, which is 100 times slower.
const FLUSH: f32 = 1e-15;

/// A tile with its halo, as flat planes with rows of `size.x` cells.
#[derive(Default)]
pub struct Tile {
    pub corner: IVec2,
    pub size: IVec2,
    pub h: Vec<f32>,
    pub p: Vec<f32>,
    pub levels: Vec<u8>,
    /// The runs of cells that hold a wall or a sponge. Most cells are open water, and skip damping.
    damped: Vec<Range<usize>>,
}

/// 1 in open water, 0 in a wall, and between them where waves are absorbed.
#[inline]
fn openness(level: u8) -> f32 {
    (65025 - i32::from(level) * i32::from(level)) as f32 * (1.0 / 65025.0)
}

#[multiversion(targets("x86_64+avx2"))]
fn damp(plane: &mut [f32], levels: &[u8], runs: &[Range<usize>]) {
    for run in runs {
        for (eight, levels) in
            plane[run.clone()].as_chunks_mut::<8>().0.iter_mut().zip(levels[run.clone()].as_chunks::<8>().0)
        {
            *eight = std::array::from_fn(|i| eight[i] * openness(levels[i]));
        }
    }
}

/// `a * b + c`. Without the instruction, `mul_add` is a slow call.
#[inline(always)]
fn mul_add(fused: bool, a: f32, b: f32, c: f32) -> f32 {
    if fused { a.mul_add(b, c) } else { a * b + c }
}

/// Writes the next heights over `p`, in one flat loop that vectorises. `h` starts a row and a cell earlier.
/// A row's end sees the next row's start, which is wrong only in the halo.
#[multiversion(targets("x86_64+avx2+fma"))]
fn step_cells(physics: &Physics, width: usize, h: &[f32], p: &mut [f32]) {
    let (count, Physics { edge, corner, center, back, limit, .. }) = (p.len(), *physics);
    let fused = target_cfg_f!(any(target_feature = "fma", target_arch = "aarch64"));
    let shifted = |row: usize, column: usize| &h[row * width + column..][..count];
    let (north_west, north, north_east) = (shifted(0, 0), shifted(0, 1), shifted(0, 2));
    let (west, here, east) = (shifted(1, 0), shifted(1, 1), shifted(1, 2));
    let (south_west, south, south_east) = (shifted(2, 0), shifted(2, 1), shifted(2, 2));
    for i in 0..count {
        let edges = (north[i] + south[i]) + (west[i] + east[i]);
        let corners = (north_west[i] + north_east[i]) + (south_west[i] + south_east[i]);
        let own = mul_add(fused, center, here[i], -back * p[i]);
        let next = mul_add(fused, edge, edges, mul_add(fused, corner, corners, own));
        // Unlike `clamp`, these comparisons are one instruction each.
        let next = if next < limit { next } else { limit };
        let next = if next > -limit { next } else { -limit };
        p[i] = (next + FLUSH) - FLUSH;
    }
}

impl Tile {
    /// Lays the tile over `core` and a halo, for the caller to fill.
    pub fn cover(&mut self, core: Area, halo: i32) {
        (self.corner, self.size) = (core.min - halo, core.size() + 2 * halo);
        let room = TILE.element_product() as usize;
        self.h.resize(room, 0.0);
        self.p.resize(room, 0.0);
        self.levels.resize(room, 0);
    }

    /// Notes where `levels` are not 0, eight cells at a time.
    pub fn find_damped(&mut self) {
        self.damped.clear();
        let eights = self.levels.as_chunks::<8>().0.iter().take((self.size.element_product() as usize).div_ceil(8));
        for (start, _) in (0..).step_by(8).zip(eights).filter(|(_, eight)| **eight != [0; 8]) {
            match self.damped.last_mut() {
                Some(run) if run.end == start => run.end += 8,
                _ => self.damped.push(start..start + 8),
            }
        }
    }

    /// Steps all but the outer `margin` rows.
    pub fn step(&mut self, physics: &Physics, margin: usize) {
        let width = self.size.x as usize;
        let cells = margin * width + 1..(self.size.y as usize - margin) * width - 1;
        damp(&mut self.p, &self.levels, &self.damped);
        step_cells(physics, width, &self.h[cells.start - width - 1..], &mut self.p[cells]);
        damp(&mut self.p, &self.levels, &self.damped);
        std::mem::swap(&mut self.h, &mut self.p);
    }

    pub fn stamp(&mut self, stamp: &Stamp, model: Model) {
        let area = Area::around(stamp.center, stamp.radius)
            .intersection(Area { min: self.corner, max: self.corner + self.size });
        if area.is_empty() {
            return;
        }
        let radius2 = stamp.radius * stamp.radius;
        for y in area.min.y..area.max.y {
            let first = ((y - self.corner.y) * self.size.x + area.min.x - self.corner.x) as usize;
            let run = first..first + area.size().x as usize;
            let (h, p, levels) = (&mut self.h[run.clone()], &mut self.p[run.clone()], &self.levels[run]);
            let distance2 =
                |i: usize| Vec2::new((area.min.x + i as i32) as f32, y as f32).distance_squared(stamp.center);
            if model == Model::Classic {
                for i in (0..h.len()).filter(|&i| distance2(i) < radius2 && levels[i] < u8::MAX) {
                    h[i] = stamp.height * (PI * distance2(i).sqrt() / stamp.radius).cos();
                }
                continue;
            }
            for (i, ((h, p), level)) in h.iter_mut().zip(p).zip(levels).enumerate() {
                let s = (distance2(i) * (1.0 / radius2)).min(1.0);
                let fall = (1.0 - s) * (1.0 - s);
                let bump = stamp.height * fall * fall * (1.0 - 6.0 * s) * openness(*level);
                (*h, *p) = (*h + bump, *p + bump);
            }
        }
    }

    /// Writes `core` into `band`, the state's rows from the top of `core` on.
    pub fn store(&self, core: Area, band: &mut [f32], grid_width: usize) {
        let (inset, width) = (core.min - self.corner, core.size().x as usize);
        for (y, row) in (inset.y..).zip(band.chunks_mut(grid_width * 2)) {
            let first = (y * self.size.x + inset.x) as usize;
            row[core.min.x as usize..][..width].copy_from_slice(&self.h[first..][..width]);
            row[grid_width + core.min.x as usize..][..width].copy_from_slice(&self.p[first..][..width]);
        }
    }
}
