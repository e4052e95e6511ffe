//! Keeps track of where the waves are, and has a kernel step them there.

use minamo_core::Result;
use wgpu::{CommandEncoder, Queue, TextureView};

use super::kernel::{Kernel, Weights};
use super::schedule::Schedule;
use super::{cpu, gpu};
use crate::grid::{Area, Grid};
use crate::probes::{Answer, Question};
use crate::solver::{Backend, Hardware, Heights, Stretch};
use crate::terrain::Terrain;
use crate::{ClickWaveParams, Model, Solver};

type Weigh = fn(&ClickWaveParams, &Grid) -> Weights;

pub struct NinePoint {
    grid: Grid,
    weigh: Weigh,
    /// Those that the heights are ready for.
    weights: Option<Weights>,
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
    pub fn new(hardware: &Hardware, grid: &Grid, weigh: Weigh) -> Result<Self> {
        let kernel: Box<dyn Kernel> = match hardware.solver {
            Solver::Gpu => Box::new(gpu::GpuSolver::new(hardware, grid)?),
            _ => Box::new(cpu::CpuSolver::new(&hardware.device, grid)?),
        };
        Ok(Self {
            grid: *grid,
            weigh,
            weights: None,
            kernel,
            schedule: Schedule::default(),
            active: vec![],
            left_over: Area::default(),
            shown: vec![],
            is_stale: false,
        })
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
        let Stretch { params, steps, impulses, .. } = stretch;
        let weights = (self.weigh)(params, &self.grid);
        if let Some(old) = self.weights.replace(weights)
            && self.grid.model != Model::Classic
            && !self.is_calm()
            && let Some(retime) = weights.retime_from(&old)
        {
            self.kernel.retime(queue, encoder, Area::around_all(self.active.iter().copied()), retime)?;
        }
        self.schedule.plan(&self.grid, self.kernel.tiling(), &mut self.active, self.left_over, steps, impulses)?;
        if self.schedule.batches.is_empty() {
            return Ok(());
        }
        self.is_stale = true;
        self.kernel.run(queue, encoder, &weights, &self.schedule)?;
        self.left_over = Area::default();
        Ok(())
    }

    fn calm(&mut self) {
        self.left_over = Area::around_all(self.active.drain(..)).union(self.left_over);
        self.is_stale = true;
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
