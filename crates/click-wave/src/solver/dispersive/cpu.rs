//! The dispersive step on the CPU: the twin of `dispersive.wgsl`.

use fearless_simd::{Level, dispatch};
use glam::{IVec2, Vec2};
use minamo_core::Result;
use minamo_renderer::{gpu, parallel};
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use super::{Bump, Kernel, Series, Stir, create_foam};
use crate::grid::{Area, Grid};
use crate::probes::Question;
use crate::solver::cpu_field::{self, CpuField, Rows};
use crate::solver::{Answer, Heights};
use crate::terrain::{Terrain, WALL, openness};

/// Adding this and taking it away turns tiny values into 0 before they become denormal, which is 100 times slower.
const FLUSH: f32 = 1e-15;

/// Rows that a thread takes at a time.
const BAND: usize = 32;

/// Each plane has a rim one cell wide round the grid.
struct Water {
    grid: Grid,
    stride: usize,
    heights: Vec<f32>,
    before: Vec<f32>,
    /// Clenshaw's last two sums.
    sums: [Vec<f32>; 2],
    open: Vec<f32>,
    wet: Vec<f32>,
    /// `None` until a body has left some.
    foam: Option<Vec<f32>>,
}

pub struct CpuKernel {
    water: Water,
    field: CpuField,
    foam: TextureView,
}

impl Rows for Water {
    fn grid(&self) -> Grid {
        self.grid
    }

    fn heights(&self, y: i32) -> &[f32] {
        &self.heights[(y + 1) as usize * self.stride..][..self.stride]
    }
}

/// On wrapping water, fills a plane's rim from its opposite side.
fn join_edges(grid: &Grid, plane: &mut [f32]) {
    let (stride, rows) = (grid.cells.x as usize + 2, grid.cells.y as usize);
    if grid.wraps() {
        for row in plane.chunks_exact_mut(stride) {
            (row[0], row[stride - 1]) = (row[stride - 2], row[1]);
        }
        plane.copy_within(rows * stride..(rows + 1) * stride, 0);
        plane.copy_within(stride..2 * stride, (rows + 1) * stride);
    }
}

/// Sets each cell of `out` from its own value, the stencil of `source`, and the cell of each of `others`.
/// The rim's columns are dry, so rows can run on into each other.
#[inline(always)]
fn pass<const N: usize>(
    (grid, wet): (&Grid, &[f32]),
    source: &[f32],
    out: &mut [f32],
    others: [&[f32]; N],
    rule: impl Fn(f32, f32, [f32; N]) -> f32 + Sync,
) {
    let (stride, end) = (grid.cells.x as usize + 2, out.len() - grid.cells.x as usize - 3);
    parallel::for_each_chunk(&mut out[stride + 1..end], BAND * stride, |index, out| {
        let (first, count) = (stride + 1 + index * BAND * stride, out.len());
        dispatch!(Level::new(), _simd => {
            let at = |dx: usize, dy: usize| &source[first + dx + dy * stride - stride - 1..][..count];
            let ([a, b, c], [d, e, f], [g, h, i]) = ([at(0, 0), at(1, 0), at(2, 0)], [at(0, 1), at(1, 1), at(2, 1)], [at(0, 2), at(1, 2), at(2, 2)]);
            let (wet, others) = (&wet[first..][..count], others.map(|other| &other[first..][..count]));
            for x in 0..count {
                let stencil = (b[x] + h[x] + d[x] + f[x] - e[x]) * 0.25 + (a[x] + c[x] + g[x] + i[x]) * 0.0625;
                out[x] = (rule(out[x], stencil, std::array::from_fn(|other| others[other][x])) + FLUSH - FLUSH) * wet[x];
            }
        });
    });
    join_edges(grid, out);
}

impl Water {
    fn step(&mut self, &Series { ref terms, keep, blur, foam_keep }: &Series) {
        let Self { grid, heights, before, sums: [last, older], open, wet, .. } = self;
        let on = (&*grid, &wet[..]);
        // The first sum is only a multiple of the heights, so the first two passes need no earlier ones.
        let (top, second) = (terms[terms.len() - 1], terms[terms.len() - 2]);
        pass(on, heights, last, [heights], |_, stencil, [h]| second * h + 2.0 * top * stencil);
        let third = terms[terms.len() - 3] - top;
        pass(on, last, older, [heights], |_, stencil, [h]| third * h + 2.0 * stencil);
        for &term in terms[1..terms.len() - 3].iter().rev() {
            std::mem::swap(last, older);
            pass(on, last, older, [heights], |older, stencil, [h]| term * h + 2.0 * stencil - older);
        }
        let (first, [middle, speed]) = (terms[0], [last, older]);
        pass(on, speed, middle, [heights], |older, stencil, [h]| first * h + stencil - older);
        speed
            .iter_mut()
            .zip(&*open)
            .zip(middle.iter().zip(&*before))
            .for_each(|((v, open), (m, p))| *v = open * (m - p));
        join_edges(grid, speed);
        pass(on, speed, before, [middle, speed, open], |_, stencil, [m, v, open]| {
            m + open * keep * (v + blur * (stencil - v))
        });
        std::mem::swap(heights, before);
        self.foam.iter_mut().flatten().for_each(|foam| *foam = *foam * foam_keep + FLUSH - FLUSH);
    }

    fn scroll(&mut self, by: IVec2) {
        let (cells, stride) = (self.grid.cells.as_ivec2(), self.stride);
        let kept = self.grid.area().intersection(Area { min: -by, max: cells - by });
        for plane in [&mut self.heights, &mut self.before].into_iter().chain(&mut self.foam) {
            let moved = &mut self.sums[0];
            moved.fill(0.0);
            for y in (kept.min.y..kept.max.y).filter(|_| !kept.is_empty()) {
                let [to, from] = [IVec2::ZERO, by]
                    .map(|shift| (y + 1 + shift.y) as usize * stride + (kept.min.x + 1 + shift.x) as usize);
                moved[to..][..kept.size().x as usize].copy_from_slice(&plane[from..][..kept.size().x as usize]);
            }
            plane.iter_mut().zip(moved.iter().zip(&self.wet)).for_each(|(cell, (moved, wet))| *cell = moved * wet);
        }
    }

    fn land(&mut self, bump: &Bump) {
        let area = Area::around(bump.center, bump.reach).intersection(self.grid.area());
        let mut foam = (bump.foam > 0.0).then(|| self.foam.get_or_insert_with(|| vec![0.0; self.wet.len()]));
        for (x, y) in (area.min.y..area.max.y).flat_map(|y| (area.min.x..area.max.x).map(move |x| (x, y))) {
            let (away, index) =
                (IVec2::new(x, y).as_vec2() - bump.center, (y + 1) as usize * self.stride + x as usize + 1);
            let s = Vec2::new(away.dot(bump.along), away.dot(bump.across)).length_squared().min(1.0);
            let fall = (1.0 - s) * (1.0 - s);
            let rise = bump.height * fall * fall * (1.0 - bump.ring * s) * self.open[index];
            (self.heights[index], self.before[index]) = (self.heights[index] + rise, self.before[index] + rise);
            if let Some(foam) = &mut foam {
                foam[index] = foam[index].max(bump.foam * fall);
            }
        }
    }
}

impl CpuKernel {
    pub fn new(device: &Device, grid: &Grid) -> Result<Self> {
        let stride = grid.cells.x as usize + 2;
        let plane = || vec![0.0; stride * (grid.cells.y as usize + 2)];
        Ok(Self {
            water: Water {
                grid: *grid,
                stride,
                heights: plane(),
                before: plane(),
                sums: [plane(), plane()],
                open: plane(),
                wet: plane(),
                foam: None,
            },
            field: CpuField::new(device, grid)?,
            foam: create_foam(device, grid, wgpu::TextureFormat::R8Unorm, wgpu::TextureUsages::COPY_DST)?,
        })
    }
}

impl Kernel for CpuKernel {
    fn set_terrain(&mut self, _: &Queue, terrain: &Terrain) {
        let water = &mut self.water;
        for (y, levels) in terrain.levels.chunks(terrain.stride).enumerate() {
            for (index, level) in ((y + 1) * water.stride + 1..).zip(&levels[..water.stride - 2]) {
                (water.open[index], water.wet[index]) = (openness(*level), f32::from(*level < WALL));
            }
        }
        // What stood where a wall now is, is gone.
        water.scroll(IVec2::ZERO);
    }

    fn run(
        &mut self,
        _: &Queue,
        _: &mut CommandEncoder,
        series: &Series,
        stirs: &[Stir],
        bumps: &[Bump],
    ) -> Result<()> {
        let water = &mut self.water;
        parallel::together(|| {
            for stir in stirs {
                if stir.scroll != IVec2::ZERO {
                    water.scroll(stir.scroll);
                }
                bumps[stir.bumps.clone()].iter().for_each(|bump| water.land(bump));
                join_edges(&water.grid, &mut water.heights);
                water.step(series);
            }
        });
        Ok(())
    }

    fn resolve(&mut self, queue: &Queue, _: &mut CommandEncoder, is_calm: bool) {
        let (water, cells) = (&mut self.water, self.foam.texture().size());
        if is_calm {
            water.scroll(water.grid.cells.as_ivec2());
        }
        self.field.write(queue, water, water.grid.area());
        if let Some(foam) = &water.foam {
            let rows = foam
                .chunks(water.stride)
                .skip(1)
                .take(cells.height as usize)
                .flat_map(|row| &row[1..=cells.width as usize]);
            let bytes: Vec<u8> = rows.map(|foam| (foam * 255.0 + 0.5) as u8).collect();
            gpu::write_rows(queue, self.foam.texture().as_image_copy(), cells.width, &bytes);
        }
    }

    fn textures(&self) -> [&TextureView; 2] {
        [&self.field.view, &self.foam]
    }

    fn probe(&mut self, _: &Queue, _: &mut CommandEncoder, question: Question) -> Result<Option<Answer>> {
        Ok(Some(cpu_field::answer(&self.water, question)))
    }

    fn read_heights(&self, _: &mut CommandEncoder, held: Area) -> Result<Heights> {
        Ok(cpu_field::heights(&self.water, held))
    }
}
