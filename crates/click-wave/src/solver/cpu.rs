//! The CPU solver, whose threads step tiles that stay in their caches. `resolve_run` is the twin of `field.wgsl`.

use std::cell::RefCell;
use std::ops::Range;

use glam::{IVec2, Vec2};
use half::f16;
use half::slice::HalfFloatSliceExt;
use minamo_core::Result;
use minamo_renderer::{gpu, parallel};
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use super::cpu_tile::{TILE, Tile};
use super::{Backend, HeightSource, Heights, Sample};
use crate::grid::{Area, Grid, Physics};
use crate::schedule::{Batch, Schedule, Stamp, Tiling};
use crate::terrain::Terrain;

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
        tile.cover(core, halo);
        let width = tile.size.x as usize;
        let rows = tile.h.chunks_mut(width).zip(tile.p.chunks_mut(width)).zip(tile.levels.chunks_mut(width));
        for (y, ((h, p), levels)) in (tile.corner.y..tile.corner.y + tile.size.y).zip(rows) {
            self.read_row(IVec2::new(tile.corner.x, y), 0, h);
            self.read_row(IVec2::new(tile.corner.x, y), 1, p);
            // Beyond a grid that does not wrap, cells need no walls: its own rim keeps them 0.
            self.read_runs(IVec2::new(tile.corner.x, y), self.grid.area(), levels, |y, columns, levels| {
                levels.copy_from_slice(&self.levels[y * self.stride..][columns]);
            });
        }
        tile.find_damped();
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
    fn read_runs<T: Copy + Default>(
        &self,
        start: IVec2,
        area: Area,
        out: &mut [T],
        read: impl Fn(usize, Range<usize>, &mut [T]),
    ) {
        let (cells, wraps) = (self.grid.cells.as_ivec2(), self.grid.wraps());
        let y = if wraps { start.y.rem_euclid(cells.y) } else { start.y };
        let mut filled = 0;
        if (area.min.y..area.max.y).contains(&y) {
            for turn in if wraps { -1..2 } else { 0..1 } {
                let x = start.x - turn * cells.x;
                let (first, end) = (area.min.x.max(x), area.max.x.min(x + out.len() as i32));
                if first < end {
                    out[filled..(first - x) as usize].fill(T::default());
                    filled = (end - x) as usize;
                    read(y as usize, first as usize..end as usize, &mut out[(first - x) as usize..filled]);
                }
            }
        }
        out[filled..].fill(T::default());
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

impl Backend for CpuSolver {
    fn tiling(&self) -> Tiling {
        Tiling { size: TILE, most_steps: 16 }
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
