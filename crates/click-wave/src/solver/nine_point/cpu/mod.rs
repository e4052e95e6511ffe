//! The CPU solver: vectorised, threaded, and in place.

mod stamp;
mod step;
mod water;

use glam::IVec2;
use minamo_core::Result;
use minamo_renderer::parallel;
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use self::water::{MOST_STEPS, Water};
use super::kernel::{Kernel, Retime, Weights};
use super::schedule::{Schedule, Tiling};
use crate::grid::{Area, Grid};
use crate::probes::{Answer, Question};
use crate::solver::Heights;
use crate::solver::cpu_field::{self, CpuField, Rows};
use crate::terrain::Terrain;

pub struct CpuSolver {
    water: Water,
    field: CpuField,
}

impl CpuSolver {
    pub fn new(device: &Device, grid: &Grid) -> Result<Self> {
        Ok(Self { water: Water::new(grid), field: CpuField::new(device, grid)? })
    }
}

impl Kernel for CpuSolver {
    fn tiling(&self) -> Tiling {
        // One tile holds any grid: threads share the work by rows.
        Tiling { size: IVec2::splat(1 << 20), most_steps: MOST_STEPS as u64, spare_cells: 4_000 }
    }

    fn set_terrain(&mut self, _: &Queue, terrain: &Terrain) {
        self.water.set_terrain(terrain);
    }

    fn run(&mut self, _: &Queue, _: &mut CommandEncoder, weights: &Weights, schedule: &Schedule) -> Result<()> {
        let water = &mut self.water;
        parallel::together(|| {
            for batch in &schedule.batches {
                if batch.wipes {
                    water.wipe(batch.stored);
                    continue;
                }
                let mut done = 0;
                let start = water.now;
                for due in schedule.stamps[batch.stamps.clone()].chunk_by(|a, b| a.step == b.step) {
                    water.step(weights, batch.stored, (due[0].step - done) as usize);
                    stamp::land(water, due);
                    done = due[0].step;
                }
                water.step(weights, batch.stored, (batch.steps - done) as usize);
                if !batch.is_last {
                    water.now = start;
                }
            }
        });
        Ok(())
    }

    fn retime(&mut self, _: &Queue, _: &mut CommandEncoder, held: Area, retime: Retime) -> Result<()> {
        let columns = held.min.x as usize..held.max.x as usize;
        self.water.for_each_row(held.min.y..held.max.y, |_, h, p, _| {
            for (p, h) in p[columns.clone()].iter_mut().zip(&h[columns.clone()]) {
                *p = retime.now * h + retime.before * *p;
            }
        });
        Ok(())
    }

    fn resolve(&mut self, queue: &Queue, _: &mut CommandEncoder, held: Area, written: &[Area]) {
        for area in written {
            if held.is_empty() {
                self.water.wipe(*area);
            }
            self.field.write(queue, &self.water, *area);
        }
    }

    fn field(&self) -> &TextureView {
        &self.field.view
    }

    fn probe(&mut self, _: &Queue, _: &mut CommandEncoder, question: Question) -> Result<Option<Answer>> {
        Ok(Some(cpu_field::answer(&self.water, question)))
    }

    fn read_heights(&self, _: &mut CommandEncoder, held: Area) -> Result<Heights> {
        Ok(cpu_field::heights(&self.water, held))
    }
}

impl Rows for Water {
    fn grid(&self) -> Grid {
        self.grid
    }

    fn heights(&self, y: i32) -> &[f32] {
        self.heights(y)
    }
}
