//! The backend of the models whose step reads a cell's eight neighbours. It only works where waves can have reached.

mod cpu;
mod gpu;
mod islands;
mod schedule;

pub use gpu::{BatchUniform, ResolveUniform, row_in_texture};
use minamo_core::Result;
pub use schedule::Stamp;
use schedule::{Schedule, Tiling};
use wgpu::{CommandEncoder, Queue, TextureView};

use super::{Answer, Backend, Heights, Stretch, Workshop};
use crate::grid::{Area, Grid};
use crate::probes::Question;
use crate::terrain::Terrain;
use crate::{ClickWaveParams, Solver};

/// One step: `next = open * (edge * E + corner * C + center * h - back * open * p)`, where `E` and `C` are the sums
/// over the four edge and the four corner neighbours. The classic model clamps the bracket to `limit`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Weights {
    pub edge: f32,
    pub corner: f32,
    pub center: f32,
    pub back: f32,
    pub limit: f32,
}

impl Weights {
    pub fn cells_a_step(&self) -> f32 {
        (self.edge + 2.0 * self.corner).sqrt()
    }
}

/// What exists twice, for the GPU and the CPU. Heights are taken to be 0 outside `held`.
trait Kernel: wgpu::WasmNotSendSync {
    fn tiling(&self) -> Tiling;
    fn set_terrain(&mut self, queue: &Queue, terrain: &Terrain);
    fn run(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        weights: &Weights,
        schedule: &Schedule,
    ) -> Result<()>;
    fn resolve(&mut self, queue: &Queue, encoder: &mut CommandEncoder, held: Area, written: &[Area]);
    fn field(&self) -> &TextureView;
    fn probe(&mut self, queue: &Queue, encoder: &mut CommandEncoder, question: Question) -> Result<Option<Answer>>;
    fn read_heights(&self, encoder: &mut CommandEncoder, held: Area) -> Result<Heights>;
}

type Weigh = fn(&ClickWaveParams, &Grid) -> Weights;

pub struct NinePoint {
    grid: Grid,
    weigh: Weigh,
    kernel: Box<dyn Kernel>,
    schedule: Schedule,
    /// The cells that may be other than 0. There are none while the water sleeps.
    active: Vec<Area>,
    /// Where the solver still holds waves from before it slept.
    left_over: Area,
    /// The cells of the field that may be other than 0.
    shown: Vec<Area>,
    /// Whether the heights have changed since the field was written.
    is_stale: bool,
}

impl NinePoint {
    pub fn new(workshop: &Workshop, grid: &Grid, weigh: Weigh) -> Result<Self> {
        let kernel: Box<dyn Kernel> = match workshop.solver {
            Solver::Gpu => Box::new(gpu::GpuSolver::new(workshop, grid)?),
            _ => Box::new(cpu::CpuSolver::new(&workshop.device, grid)?),
        };
        let (schedule, active, left_over, shown) = Default::default();
        Ok(Self { grid: *grid, weigh, kernel, schedule, active, left_over, shown, is_stale: false })
    }
}

impl Backend for NinePoint {
    fn set_terrain(&mut self, queue: &Queue, terrain: &Terrain) {
        self.kernel.set_terrain(queue, terrain);
    }

    fn run(&mut self, queue: &Queue, encoder: &mut CommandEncoder, stretch: Stretch<'_>) -> Result<()> {
        if !stretch.scrolls.is_empty() {
            self.calm();
        }
        let (tiling, Stretch { params, steps, impulses, .. }) = (self.kernel.tiling(), stretch);
        self.schedule.plan(&self.grid, tiling, &mut self.active, self.left_over, steps, impulses)?;
        if self.schedule.batches.is_empty() {
            return Ok(());
        }
        self.is_stale = true;
        self.kernel.run(queue, encoder, &(self.weigh)(params, &self.grid), &self.schedule)?;
        self.left_over = Area::default();
        Ok(())
    }

    fn calm(&mut self) {
        (self.left_over, self.is_stale) = (Area::around_all(self.active.drain(..)).union(self.left_over), true);
    }

    fn is_calm(&self) -> bool {
        self.active.is_empty()
    }

    fn resolve(&mut self, queue: &Queue, encoder: &mut CommandEncoder) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        // Slopes reach one cell further than heights.
        let mut written: Vec<Area> = self.active.iter().map(|area| area.spread(1, &self.grid)).collect();
        let before = std::mem::replace(&mut self.shown, written.clone());
        let gone = Area::around_all(before.into_iter().filter(|old| written.iter().all(|new| new.union(*old) != *new)));
        written.extend((!gone.is_empty()).then_some(gone));
        if !written.is_empty() {
            self.kernel.resolve(queue, encoder, Area::around_all(self.active.iter().copied()), &written);
        }
    }

    fn field(&self) -> &TextureView {
        self.kernel.field()
    }

    fn probe(&mut self, queue: &Queue, encoder: &mut CommandEncoder, question: Question) -> Result<Option<Answer>> {
        self.kernel.probe(queue, encoder, question)
    }

    fn read_heights(&self, encoder: &mut CommandEncoder) -> Result<Heights> {
        self.kernel.read_heights(encoder, Area::around_all(self.active.iter().copied()))
    }
}
