//! The CPU solver: vectorised, threaded, and in place.

mod field;
mod stamp;
mod step;
mod water;

use glam::IVec2;
use half::f16;
use minamo_core::Result;
use minamo_renderer::{gpu, parallel};
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use self::water::{MOST_STEPS, Water};
use super::schedule::{Schedule, Tiling};
use super::{Kernel, Weights};
use crate::grid::{Area, Grid};
use crate::probes::Question;
use crate::solver::{Answer, HeightSource, Heights, create_field};
use crate::terrain::Terrain;

pub struct CpuSolver {
    water: Water,
    field: TextureView,
    field_texels: Vec<f16>,
}

impl CpuSolver {
    pub fn new(device: &Device, grid: &Grid) -> Result<Self> {
        let field = create_field(device, grid, wgpu::TextureUsages::COPY_DST)?;
        Ok(Self { water: Water::new(grid), field, field_texels: vec![] })
    }
}

impl Kernel for CpuSolver {
    fn tiling(&self) -> Tiling {
        // One tile holds any grid: threads share the work by rows.
        Tiling { size: IVec2::splat(1 << 20), most_steps: MOST_STEPS as u64 }
    }

    fn set_terrain(&mut self, _: &Queue, terrain: &Terrain) {
        self.water.set_terrain(terrain);
    }

    fn run(&mut self, _: &Queue, _: &mut CommandEncoder, weights: &Weights, schedule: &Schedule) -> Result<()> {
        let water = &mut self.water;
        parallel::together(|| {
            for batch in &schedule.batches {
                water.hold(batch.held, batch.stored);
                let mut done = 0;
                for due in schedule.stamps[batch.stamps.clone()].chunk_by(|a, b| a.step == b.step) {
                    water.step(weights, (due[0].step - done) as usize);
                    stamp::land(water, due);
                    done = due[0].step;
                }
                water.step(weights, (batch.steps - done) as usize);
            }
        });
        Ok(())
    }

    fn resolve(&mut self, queue: &Queue, _: &mut CommandEncoder, held: Area, written: Area) {
        self.water.hold(held, held);
        field::resolve(&self.water, written, &mut self.field_texels);
        let origin = wgpu::Origin3d { x: written.min.x as u32, y: written.min.y as u32, z: 0 };
        let corner = wgpu::TexelCopyTextureInfo { origin, ..self.field.texture().as_image_copy() };
        gpu::write_rows(queue, corner, written.size().x as u32, &self.field_texels);
    }

    fn field(&self) -> &TextureView {
        &self.field
    }

    fn probe(&mut self, _: &Queue, _: &mut CommandEncoder, question: Question) -> Result<Option<Answer>> {
        let samples = question.uvs.iter().map(|uv| field::sample(&self.water, self.water.grid.to_water(*uv))).collect();
        Ok(Some((question, samples)))
    }

    fn read_heights(&self, _: &mut CommandEncoder, held: Area) -> Result<Heights> {
        let grid = self.water.grid;
        let rows = (0..grid.cells.y as i32).flat_map(|y| &self.water.heights(y)[1..=grid.cells.x as usize]);
        Ok(Heights { grid, held, source: HeightSource::Memory(rows.copied().collect()) })
    }
}
