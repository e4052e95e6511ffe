//! The dispersive step on the CPU: the twin of `dispersive.wesl`.

use glam::{IVec2, Vec2};
use minamo_core::Result;
use minamo_renderer::{gpu, parallel};
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use super::cpu_pass::{FLUSH, LANES, Pass, Rule};
use super::kernel::{Bump, Kernel, Tick, create_foam};
use super::series::Series;
use crate::grid::{Area, Grid};
use crate::probes::{Answer, Question};
use crate::solver::Heights;
use crate::solver::cpu_field::{self, CpuField, Rows};
use crate::terrain::{Terrain, WALL, openness};

/// Each plane has a rim one cell wide round the grid, and room for one more vector at its end.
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

/// The planes of `Water` that change, one tick later.
#[derive(Default)]
struct Ahead {
    heights: Vec<f32>,
    before: Vec<f32>,
    foam: Option<Vec<f32>>,
}

/// A plane of heights.
struct Shown<'a> {
    water: &'a Water,
    heights: &'a [f32],
}

pub struct CpuKernel {
    water: Water,
    ahead: Ahead,
    /// The heights between the water's and those ahead.
    between: Vec<f32>,
    field: CpuField,
    foam: TextureView,
}

impl Rows for Shown<'_> {
    fn grid(&self) -> Grid {
        self.water.grid
    }

    fn heights(&self, y: i32) -> &[f32] {
        &self.heights[(y + 1) as usize * self.water.stride..][..self.water.stride]
    }
}

/// On wrapping water, fills a plane's rim from its opposite side.
fn join_edges(grid: &Grid, plane: &mut [f32]) {
    let stride = grid.cells.x as usize + 2;
    let rows = grid.cells.y as usize;
    if grid.wraps() {
        for row in plane.chunks_exact_mut(stride) {
            row[0] = row[stride - 2];
            row[stride - 1] = row[1];
        }
        plane.copy_within(rows * stride..(rows + 1) * stride, 0);
        plane.copy_within(stride..2 * stride, (rows + 1) * stride);
    }
}

/// The twin of `shown` in `dispersive.wesl`.
fn mix(now: f32, ahead: f32, share: f32) -> f32 {
    now + (ahead - now) * share
}

impl Water {
    fn shown<'a>(&'a self, between: &'a [f32], share: f32) -> Shown<'a> {
        Shown { water: self, heights: if share > 0.0 { between } else { &self.heights } }
    }

    fn swap(&mut self, ahead: &mut Ahead) {
        std::mem::swap(&mut self.heights, &mut ahead.heights);
        std::mem::swap(&mut self.before, &mut ahead.before);
        std::mem::swap(&mut self.foam, &mut ahead.foam);
    }

    fn tick(&mut self, tick: &Tick) {
        if tick.scroll != IVec2::ZERO {
            self.scroll(tick.scroll);
        }
        tick.bumps.iter().for_each(|bump| self.land(bump));
        join_edges(&self.grid, &mut self.heights);
        if let Some(series) = &tick.step {
            self.step(series);
        }
    }

    fn step(&mut self, &Series { ref terms, keep, blur, foam_keep, .. }: &Series) {
        let Self { grid, stride, heights, before, sums: [last, older], open, wet, .. } = self;
        let run = |source: &[f32], out: &mut [f32], rule: Rule<'_>| {
            Pass { stride: *stride, cells: grid.cells, wet, source, rule }.run(out);
            join_edges(grid, out);
        };
        let term = |own: f32, spread: f32, back: f32| Rule::Term { heights, own, spread, back };
        // The first sum is only a multiple of the heights, so the first two passes need no earlier ones.
        let top = terms[terms.len() - 1];
        run(heights, last, term(terms[terms.len() - 2], 2.0 * top, 0.0));
        run(last, older, term(terms[terms.len() - 3] - top, 2.0, 0.0));
        for &own in terms[1..terms.len() - 3].iter().rev() {
            std::mem::swap(last, older);
            run(last, older, term(own, 2.0, 1.0));
        }
        let [middle, speed] = [last, older];
        run(speed, middle, term(terms[0], 1.0, 1.0));
        speed
            .iter_mut()
            .zip(&*open)
            .zip(middle.iter().zip(&*before))
            .for_each(|((v, open), (m, p))| *v = open * (m - p));
        join_edges(grid, speed);
        run(speed, before, Rule::Finish { middle, open, keep, blur });
        std::mem::swap(heights, before);
        self.foam.iter_mut().flatten().for_each(|foam| *foam = *foam * foam_keep + FLUSH - FLUSH);
    }

    fn scroll(&mut self, by: IVec2) {
        let cells = self.grid.cells.as_ivec2();
        let stride = self.stride;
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
            let away = IVec2::new(x, y).as_vec2() - bump.center;
            let index = (y + 1) as usize * self.stride + x as usize + 1;
            let s = Vec2::new(away.dot(bump.along), away.dot(bump.across)).length_squared().min(1.0);
            let fall = (1.0 - s) * (1.0 - s);
            let rise = bump.height * fall * fall * (1.0 - bump.ring * s) * self.open[index];
            self.heights[index] += rise;
            self.before[index] += rise;
            if let Some(foam) = &mut foam {
                foam[index] = foam[index].max(bump.foam * fall);
            }
        }
    }
}

impl CpuKernel {
    pub fn new(device: &Device, grid: &Grid) -> Result<Self> {
        let stride = grid.cells.x as usize + 2;
        let plane = || vec![0.0; stride * (grid.cells.y as usize + 2) + LANES];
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
            ahead: Ahead::default(),
            between: vec![],
            field: CpuField::new(device, grid)?,
            foam: create_foam(device, grid, wgpu::TextureFormat::R8Unorm, wgpu::TextureUsages::COPY_DST)?,
        })
    }
}

impl Kernel for CpuKernel {
    fn set_terrain(&mut self, _: &Queue, terrain: &Terrain) {
        let water = &mut self.water;
        for (y, dampings) in terrain.dampings.chunks(terrain.stride).enumerate() {
            for (index, damping) in ((y + 1) * water.stride + 1..).zip(&dampings[..water.stride - 2]) {
                water.open[index] = openness(*damping);
                water.wet[index] = f32::from(*damping < WALL);
            }
        }
        // What stood where a wall now is, is gone.
        water.scroll(IVec2::ZERO);
        join_edges(&water.grid, &mut water.heights);
    }

    fn run(&mut self, _: &Queue, _: &mut CommandEncoder, ticks: &[Tick], tick_ahead: Option<&Tick>) -> Result<()> {
        let Self { water, ahead, .. } = self;
        parallel::together(|| {
            ticks.iter().for_each(|tick| water.tick(tick));
            if let Some(tick) = tick_ahead {
                ahead.heights.clone_from(&water.heights);
                ahead.before.clone_from(&water.before);
                ahead.foam.clone_from(&water.foam);
                water.tick(tick);
                water.swap(ahead);
            }
        });
        Ok(())
    }

    fn keep_ahead(&mut self) {
        self.water.swap(&mut self.ahead);
    }

    fn resolve(&mut self, queue: &Queue, _: &mut CommandEncoder, is_calm: bool, share: f32) {
        let Self { water, ahead, between, .. } = self;
        if is_calm {
            water.scroll(water.grid.cells.as_ivec2());
        }
        if share > 0.0 {
            between.clear();
            between.extend(water.heights.iter().zip(&ahead.heights).map(|(now, ahead)| mix(*now, *ahead, share)));
        }
        self.field.write(queue, &water.shown(between, share), water.grid.area());

        // The first foam may be only ahead. From then on it must be written, if only to wipe it.
        if ahead.foam.is_some() {
            water.foam.get_or_insert_with(|| vec![0.0; water.wet.len()]);
        }
        if let Some(foam) = &water.foam {
            let [width, height] = water.grid.cells.to_array().map(|side| side as usize);
            let foam_ahead = ahead.foam.as_ref().unwrap_or(foam);
            let mut bytes = Vec::with_capacity(width * height);
            for start in (1..=height).map(|row| row * water.stride + 1) {
                let row = foam[start..][..width].iter().zip(&foam_ahead[start..][..width]);
                bytes.extend(row.map(|(now, ahead)| (mix(*now, *ahead, share) * 255.0 + 0.5) as u8));
            }
            gpu::write_rows(queue, self.foam.texture().as_image_copy(), width as u32, &bytes);
        }
    }

    fn textures(&self) -> [&TextureView; 2] {
        [&self.field.view, &self.foam]
    }

    fn probe(&mut self, _: &Queue, _: &mut CommandEncoder, question: Question, share: f32) -> Result<Option<Answer>> {
        Ok(Some(cpu_field::answer(&self.water.shown(&self.between, share), question)))
    }

    fn read_heights(&self, _: &mut CommandEncoder, held: Area, share: f32) -> Result<Heights> {
        Ok(cpu_field::heights(&self.water.shown(&self.between, share), held))
    }
}
