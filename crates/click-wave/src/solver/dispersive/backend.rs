//! Turns impulses and scrolls into ticks, and has a kernel run them.

use glam::{IVec2, Vec2};
use minamo_core::{Result, Solver};
use wgpu::{CommandEncoder, Queue, TextureView};

use super::cpu::CpuKernel;
use super::gpu::GpuKernel;
use super::kernel::{Bump, Kernel, Tick};
use super::pacer::{Equations, Pacer};
use crate::grid::{Area, Grid};
use crate::impulse::Impulse;
use crate::probes::{Answer, Question};
use crate::solver::{Backend, Hardware, Heights, Stretch};
use crate::terrain::Terrain;

pub struct SeriesBackend {
    grid: Grid,
    pacer: Pacer,
    kernel: Box<dyn Kernel>,
    /// What the kernel has run ahead, from the water as it is now.
    ahead: Option<Tick>,
    /// How much of that shows.
    share: f32,
    is_calm: bool,
    /// Whether the heights have changed since the field was written.
    is_stale: bool,
}

impl SeriesBackend {
    pub fn new(hardware: &Hardware, grid: &Grid, equations: Equations) -> Result<Self> {
        let kernel: Box<dyn Kernel> = match hardware.solver {
            Solver::Gpu => Box::new(GpuKernel::new(hardware, grid)?),
            _ => Box::new(CpuKernel::new(&hardware.device, grid)?),
        };
        let pacer = Pacer::new(*grid, equations);
        Ok(Self { grid: *grid, pacer, kernel, ahead: None, share: 0.0, is_calm: true, is_stale: false })
    }

    fn bumps(&self, impulses: &[Impulse]) -> Vec<Bump> {
        let cells = self.grid.cells.as_ivec2();
        // On wrapping water, a bump also shows through the opposite edge.
        let turns = if self.grid.wraps() { -1..=1 } else { 0..=0 };
        let mut bumps = vec![];
        for bump in impulses.iter().map(Bump::new) {
            let copies = turns
                .clone()
                .flat_map(|y| turns.clone().map(move |x| bump.center + (IVec2::new(x, y) * cells).as_vec2()));
            let shows = |center: &Vec2| !Area::around(*center, bump.reach).intersection(self.grid.area()).is_empty();
            bumps.extend(copies.filter(shows).map(|center| Bump { center, ..bump }));
        }
        bumps
    }

    /// The ticks on which anything happens.
    fn ticks(&mut self, stretch: &Stretch<'_>) -> Vec<Tick> {
        let Stretch { mut impulses, scrolls, .. } = *stretch;
        let cells = self.grid.cells.as_ivec2();
        let mut ticks = vec![];
        for step in stretch.steps.clone() {
            let due = impulses.split_off(..impulses.partition_point(|impulse| impulse.step <= step));
            let found = scrolls.binary_search_by_key(&step, |(at, _)| *at);
            let mut scroll = found.map_or(IVec2::ZERO, |index| scrolls[index].1.clamp(-cells, cells));
            if std::mem::take(&mut self.is_calm) {
                scroll = cells;
                self.pacer.wake();
            }
            let tick = Tick { scroll, bumps: self.bumps(due.unwrap_or_default()), step: self.pacer.tick() };
            if tick.scrolls_or_lands() || tick.step.is_some() {
                ticks.push(tick);
            }
        }
        ticks
    }

    /// The grid stays where it is until the tick comes, so this one has no scroll.
    fn tick_ahead(&mut self, foreseen: &[Impulse]) -> Tick {
        let bumps = if self.pacer.steps_on_next_tick() { self.bumps(foreseen) } else { vec![] };
        Tick { scroll: IVec2::ZERO, bumps, step: Some(self.pacer.next_step()) }
    }
}

impl Backend for SeriesBackend {
    fn set_terrain(&mut self, queue: &Queue, terrain: &Terrain) {
        self.kernel.set_terrain(queue, terrain);
        self.ahead = None;
    }

    fn run(&mut self, queue: &Queue, encoder: &mut CommandEncoder, stretch: Stretch<'_>) -> Result<()> {
        self.pacer.start_frame(stretch.params, stretch.phases);
        let mut ticks = &self.ticks(&stretch)[..];
        if let [first, rest @ ..] = ticks {
            self.is_stale = true;
            if self.ahead.take().as_ref() == Some(first) {
                self.kernel.keep_ahead();
                ticks = rest;
            }
        }

        let foreseen = stretch.foreseen.filter(|_| !self.is_calm && self.pacer.share() > 0.0);
        let share = foreseen.map_or(0.0, |_| self.pacer.share());
        let ahead = foreseen.map(|foreseen| self.tick_ahead(foreseen)).filter(|tick| Some(tick) != self.ahead.as_ref());
        self.is_stale |= ahead.is_some() || share != self.share;
        self.share = share;
        if !ticks.is_empty() || ahead.is_some() {
            self.kernel.run(queue, encoder, ticks, ahead.as_ref())?;
            self.ahead = ahead;
        }
        Ok(())
    }

    fn calm(&mut self) {
        self.is_stale |= !std::mem::replace(&mut self.is_calm, true);
        self.ahead = None;
        self.share = 0.0;
    }

    fn is_calm(&self) -> bool {
        self.is_calm
    }

    fn resolve(&mut self, queue: &Queue, encoder: &mut CommandEncoder) {
        if std::mem::take(&mut self.is_stale) {
            self.kernel.resolve(queue, encoder, self.is_calm, self.share);
        }
    }

    fn field(&self) -> &TextureView {
        self.kernel.textures()[0]
    }

    fn foam(&self) -> Option<&TextureView> {
        Some(self.kernel.textures()[1])
    }

    fn probe(&mut self, queue: &Queue, encoder: &mut CommandEncoder, question: Question) -> Result<Option<Answer>> {
        self.kernel.probe(queue, encoder, question, self.share)
    }

    fn read_heights(&self, encoder: &mut CommandEncoder) -> Result<Heights> {
        self.kernel.read_heights(encoder, if self.is_calm { Area::default() } else { self.grid.area() }, self.share)
    }
}
