//! Either solver, behind one interface.

use minamo_core::{Result, Solver};
use minamo_renderer::Field;
use wgpu::{CommandEncoder, Device, Queue};

use crate::course::{Course, Tick};
use crate::cpu::CpuSolver;
use crate::gpu::GpuSolver;
use crate::saving::Source;
use crate::{Edges, FlowState};

pub enum Backend {
    Cpu(Box<CpuSolver>),
    Gpu(Box<GpuSolver>),
}

impl Backend {
    /// `is_surf` readies it for the ticks of a coast.
    pub fn new(
        device: Option<&Device>,
        solver: Solver,
        start: &FlowState,
        edges: Edges,
        is_surf: bool,
    ) -> Result<Self> {
        Ok(match device.filter(|_| solver == Solver::Gpu) {
            Some(device) => Self::Gpu(Box::new(GpuSolver::new(device, start, edges, is_surf)?)),
            None => Self::Cpu(Box::new(CpuSolver::new(device, start, edges, is_surf)?)),
        })
    }

    pub fn run(&mut self, queue: &Queue, encoder: &mut CommandEncoder, ticks: &[Tick], is_shown: bool) -> Result<()> {
        match self {
            Self::Gpu(solver) => solver.record(queue, encoder, ticks, is_shown),
            Self::Cpu(solver) => {
                solver.run(ticks);
                if is_shown {
                    solver.upload(queue);
                }
                Ok(())
            }
        }
    }

    pub fn field(&mut self, course: &mut Course) -> Field {
        let lips = course.lips.on(&course.setting.land);
        match self {
            Self::Cpu(solver) => solver.field(&course.setting, lips),
            Self::Gpu(solver) => solver.field(&course.setting, lips),
        }
    }

    pub fn save(&self, encoder: &mut CommandEncoder, course: &Course) -> Result<Source> {
        match self {
            Self::Cpu(solver) => Ok(Source::Memory(solver.state(course.setting.clone()))),
            Self::Gpu(solver) => solver.save(encoder, course.setting.clone()),
        }
    }
}
