//! The CPU solver, twin of `step.wgsl` and `field.wgsl`. Threads step tiles that stay in their caches.

use std::cell::RefCell;
use std::f32::consts::PI;
use std::ops::Range;

use glam::{IVec2, Vec2};
use half::f16;
use half::slice::HalfFloatSliceExt;
use minamo_core::Result;
use minamo_renderer::{gpu, parallel};
use multiversion::multiversion;
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use super::{Backend, HeightSource, Heights, Sample};
use crate::Model;
use crate::grid::{Area, Grid, Physics};
use crate::schedule::{Batch, Schedule, Stamp, Tiling};
use crate::terrain::Terrain;

/// Three f32 planes of this size fit a core's second-level cache.
const TILE: IVec2 = IVec2::new(272, 144);

/// Adding this and taking it away turns tiny values into 0 before they become denormal, which is 100 times slower.
const FLUSH: f32 = 1e-15;

/// A cell's height now and one step ago, in two planes that are interleaved by rows.
type State = Vec<f32>;

pub struct CpuSolver {
    water: Water,
    field: TextureView,
    field_texels: Vec<f16>,
}

/// What the threads share.
struct Water {
    grid: Grid,
    state: State,
    next: State,
    levels: Vec<u8>,
    stride: usize,
    /// The cells that `state` holds. All others count as 0.
    held: Area,
}

/// One tile with its halo, as flat planes with rows of `size.x` cells.
#[derive(Default)]
struct Tile {
    corner: IVec2,
    size: IVec2,
    h: Vec<f32>,
    p: Vec<f32>,
    open: Vec<f32>,
}

thread_local! {
    static SCRATCH: RefCell<Tile> = RefCell::default();
}

impl CpuSolver {
    pub fn new(device: &Device, grid: &Grid) -> Result<Self> {
        let state = || vec![0.0; grid.cells.element_product() as usize * 2];
        let field = super::create_field(device, grid, wgpu::TextureUsages::COPY_DST)?;
        let water =
            Water { grid: *grid, state: state(), next: state(), levels: vec![], stride: 0, held: Area::default() };
        Ok(Self { water, field, field_texels: vec![] })
    }
}

impl Water {
    fn run_batch(&mut self, physics: &Physics, batch: &Batch, stamps: &[Stamp]) {
        let mut next = std::mem::take(&mut self.next);
        let row = self.grid.cells.x as usize * 2;
        let stored = &mut next[batch.stored.min.y as usize * row..batch.stored.max.y as usize * row];
        self.held = batch.held;
        parallel::for_each_chunk(stored, batch.core.y as usize * row, |tile_y, band| {
            SCRATCH.with_borrow_mut(|tile| {
                for tile_x in 0..batch.tiles().x {
                    let min = batch.stored.min + IVec2::new(tile_x, tile_y as i32) * batch.core;
                    let core = Area { min, max: min + batch.core }.intersection(batch.stored);
                    let id = (tile_y as u32) << 16 | tile_x as u32;
                    let own = stamps[stamps.partition_point(|stamp| stamp.tile < id)..].iter();
                    let mut own = own.take_while(|stamp| stamp.tile == id).peekable();

                    self.load(tile, core, batch.steps as i32);
                    for step in 0..batch.steps {
                        while let Some(stamp) = own.next_if(|stamp| stamp.step == step) {
                            tile.stamp(stamp, self.grid.model);
                        }
                        tile.step(physics, step as usize + 1);
                    }
                    tile.store(core, band, row / 2);
                }
            });
        });
        self.next = std::mem::replace(&mut self.state, next);
        self.held = batch.stored;
    }

    fn load(&self, tile: &mut Tile, core: Area, halo: i32) {
        (tile.corner, tile.size) = (core.min - halo, core.size() + 2 * halo);
        let width = tile.size.x as usize;
        for plane in [&mut tile.h, &mut tile.p, &mut tile.open] {
            plane.resize(TILE.element_product() as usize, 0.0);
        }
        let rows = tile.h.chunks_mut(width).zip(tile.p.chunks_mut(width)).zip(tile.open.chunks_mut(width));
        for (y, ((h, p), open)) in (tile.corner.y..tile.corner.y + tile.size.y).zip(rows) {
            self.read_row(IVec2::new(tile.corner.x, y), 0, h);
            self.read_row(IVec2::new(tile.corner.x, y), 1, p);
            self.read_runs(IVec2::new(tile.corner.x, y), self.grid.area(), open, |y, columns, open| {
                open_from_levels(&self.levels[y * self.stride..][columns], open);
            });
        }
    }

    /// Reads a row of plane 0, `h`, or plane 1, `p`.
    fn read_row(&self, start: IVec2, plane: usize, out: &mut [f32]) {
        let width = self.grid.cells.x as usize;
        self.read_runs(start, self.held, out, |y, columns, out| {
            out.copy_from_slice(&self.state[(y * 2 + plane) * width..][columns])
        });
    }

    /// Has `read` fill each run of the cells from `start` on that lies in `area`, wrapping if the grid does.
    /// The rest become 0.
    #[inline]
    fn read_runs(&self, start: IVec2, area: Area, out: &mut [f32], read: impl Fn(usize, Range<usize>, &mut [f32])) {
        let (cells, wraps) = (self.grid.cells.as_ivec2(), self.grid.wraps());
        let y = if wraps { start.y.rem_euclid(cells.y) } else { start.y };
        let mut filled = 0;
        if (area.min.y..area.max.y).contains(&y) {
            for turn in if wraps { -1..2 } else { 0..1 } {
                let x = start.x - turn * cells.x;
                let (first, end) = (area.min.x.max(x), area.max.x.min(x + out.len() as i32));
                if first < end {
                    out[filled..(first - x) as usize].fill(0.0);
                    filled = (end - x) as usize;
                    read(y as usize, first as usize..end as usize, &mut out[(first - x) as usize..filled]);
                }
            }
        }
        out[filled..].fill(0.0);
    }

    /// Height, slope and curvature of up to `RUN` cells of a row.
    fn resolve_run(&self, start: IVec2, out: &mut [[f32; 4]]) {
        let (cells, wraps, count) = (self.grid.cells.as_ivec2(), self.grid.wraps(), out.len());
        let mut rows = [[0.0; RUN + 2]; 3];
        for (dy, row) in (-1..).zip(&mut rows) {
            let y = if wraps { start.y + dy } else { (start.y + dy).clamp(0, cells.y - 1) };
            // The rim of a grid that does not wrap is 0, so clamping x is the same as reading 0 beyond it.
            self.read_row(IVec2::new(start.x - 1, y), 0, &mut row[..count + 2]);
        }
        let ([above, here, below], scale) = (&rows, self.grid.cells_a_unit());
        for (x, out) in (1..=RUN).zip(out) {
            let (h, before, after) = (here[x], [here[x - 1], above[x]], [here[x + 1], below[x]]);
            let curvature = (before[0] + before[1] + after[0] + after[1] - 4.0 * h) * scale * scale;
            *out = [
                h,
                (after[0] - before[0]) * 0.5 * scale,
                (after[1] - before[1]) * 0.5 * scale,
                curvature.clamp(-6e4, 6e4),
            ];
        }
    }
}

/// Cells that are resolved at a time, on the stack.
const RUN: usize = 256;

#[multiversion(targets("x86_64+avx2"))]
fn open_from_levels(levels: &[u8], open: &mut [f32]) {
    for (open, &level) in open.iter_mut().zip(levels) {
        *open = (65025 - i32::from(level) * i32::from(level)) as f32 / 65025.0;
    }
}

/// Writes the next heights over `p`. `h` has a row and a cell more at each end. One flat loop, which vectorises.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn step_cells(physics: &Physics, width: usize, h: &[f32], p: &mut [f32], open: &[f32]) {
    let (count, Physics { edge, corner, center, back, limit, .. }) = (p.len(), *physics);
    let shifted = |row: usize, column: usize| &h[row * width + column..][..count];
    let (north_west, north, north_east) = (shifted(0, 0), shifted(0, 1), shifted(0, 2));
    let (west, here, east) = (shifted(1, 0), shifted(1, 1), shifted(1, 2));
    let (south_west, south, south_east) = (shifted(2, 0), shifted(2, 1), shifted(2, 2));
    let open = &open[..count];
    for i in 0..count {
        let edges = (north[i] + south[i]) + (west[i] + east[i]);
        let corners = (north_west[i] + north_east[i]) + (south_west[i] + south_east[i]);
        let next = (edge * edges + corner * corners) + (center * here[i] - back * (open[i] * p[i]));
        // Unlike `clamp`, these comparisons are one instruction each.
        let next = if next < limit { next } else { limit };
        let next = if next > -limit { next } else { -limit };
        p[i] = (open[i] * next + FLUSH) - FLUSH;
    }
}

impl Tile {
    /// Steps all but the outer `margin` rows. Row ends see the next row's start, which is wrong only in the halo.
    fn step(&mut self, physics: &Physics, margin: usize) {
        let width = self.size.x as usize;
        let cells = margin * width + 1..(self.size.y as usize - margin) * width - 1;
        step_cells(physics, width, &self.h[cells.start - width - 1..], &mut self.p[cells.clone()], &self.open[cells]);
        std::mem::swap(&mut self.h, &mut self.p);
    }

    fn stamp(&mut self, stamp: &Stamp, model: Model) {
        let area = Area::around(stamp.center, stamp.radius)
            .intersection(Area { min: self.corner, max: self.corner + self.size });
        if area.is_empty() {
            return;
        }
        let radius2 = stamp.radius * stamp.radius;
        for y in area.min.y..area.max.y {
            let first = ((y - self.corner.y) * self.size.x + area.min.x - self.corner.x) as usize;
            let run = first..first + area.size().x as usize;
            let (h, p, open) = (&mut self.h[run.clone()], &mut self.p[run.clone()], &self.open[run]);
            let distance2 =
                |i: usize| Vec2::new((area.min.x + i as i32) as f32, y as f32).distance_squared(stamp.center);
            if model == Model::Classic {
                for i in (0..h.len()).filter(|&i| distance2(i) < radius2 && open[i] > 0.0) {
                    h[i] = stamp.height * (PI * distance2(i).sqrt() / stamp.radius).cos();
                }
                continue;
            }
            for (i, ((h, p), open)) in h.iter_mut().zip(p).zip(open).enumerate() {
                let s = (distance2(i) * (1.0 / radius2)).min(1.0);
                let fall = (1.0 - s) * (1.0 - s);
                let bump = stamp.height * fall * fall * (1.0 - 6.0 * s) * open;
                (*h, *p) = (*h + bump, *p + bump);
            }
        }
    }

    /// Writes `core` into `band`, the state's rows from the top of `core` on.
    fn store(&self, core: Area, band: &mut [f32], grid_width: usize) {
        let (inset, width) = (core.min - self.corner, core.size().x as usize);
        for (y, row) in (inset.y..).zip(band.chunks_mut(grid_width * 2)) {
            let first = (y * self.size.x + inset.x) as usize;
            row[core.min.x as usize..][..width].copy_from_slice(&self.h[first..][..width]);
            row[grid_width + core.min.x as usize..][..width].copy_from_slice(&self.p[first..][..width]);
        }
    }
}

impl Backend for CpuSolver {
    fn tiling(&self) -> Tiling {
        Tiling { size: TILE, most_steps: 8 }
    }

    fn set_terrain(&mut self, _: &Queue, terrain: &Terrain) {
        (self.water.levels, self.water.stride) = (terrain.levels.clone(), terrain.stride);
    }

    fn run(&mut self, _: &Queue, _: &mut CommandEncoder, physics: &Physics, schedule: &Schedule) -> Result<()> {
        let water = &mut self.water;
        parallel::together(|| {
            for batch in &schedule.batches {
                water.run_batch(physics, batch, &schedule.stamps[batch.stamps.clone()]);
            }
        });
        Ok(())
    }

    fn resolve(&mut self, queue: &Queue, _: &mut CommandEncoder, held: Area, written: Area) {
        self.water.held = held;
        let (size, water, texels) = (written.size().as_uvec2(), &self.water, &mut self.field_texels);
        texels.resize(size.element_product() as usize * 4, f16::ZERO);
        parallel::for_each_chunk(texels, size.x as usize * 4, |y, row| {
            let mut floats = [[0.0; 4]; RUN];
            for (x, run) in (0..).step_by(RUN).zip(row.chunks_mut(RUN * 4)) {
                let floats = &mut floats[..run.len() / 4];
                water.resolve_run(written.min + IVec2::new(x, y as i32), floats);
                run.convert_from_f32_slice(floats.as_flattened());
            }
        });
        let origin = wgpu::Origin3d { x: written.min.x as u32, y: written.min.y as u32, z: 0 };
        gpu::write_rows(
            queue,
            wgpu::TexelCopyTextureInfo { origin, ..self.field.texture().as_image_copy() },
            size.x,
            texels,
        );
    }

    fn field(&self) -> &TextureView {
        &self.field
    }

    fn probe(&mut self, _: &Queue, _: &mut CommandEncoder, points: &[Vec2], samples: &mut [Sample]) -> Result<()> {
        let cells = self.water.grid.cells.as_vec2();
        for (point, sample) in points.iter().zip(samples) {
            let at = (point * cells - 0.5).clamp(Vec2::ZERO, cells - 1.0);
            let corner = at.floor().min(cells - 2.0);
            let [upper, lower] = [0, 1].map(|dy| {
                let mut pair = [[0.0; 4]; 2];
                self.water.resolve_run(corner.as_ivec2() + IVec2::Y * dy, &mut pair);
                glam::Vec4::from(pair[0]).lerp(pair[1].into(), at.x - corner.x)
            });
            let mixed = upper.lerp(lower, at.y - corner.y);
            *sample = Sample { height: mixed.x, slope: Vec2::new(mixed.y, mixed.z) };
        }
        Ok(())
    }

    fn read_heights(&self, _: &mut CommandEncoder, held: Area) -> Result<Heights> {
        let rows = self.water.state.chunks(self.water.grid.cells.x as usize).step_by(2);
        Ok(Heights { grid: self.water.grid, held, source: HeightSource::Memory(rows.flatten().copied().collect()) })
    }
}
