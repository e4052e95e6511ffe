//! The two solvers, behind one interface.

mod cpu;
mod gpu;

use glam::Vec2;
pub use gpu::{BatchUniform, ResolveUniform};
use minamo_core::{Error, Result};
use minamo_renderer::Readback;
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use crate::Solver;
use crate::grid::{Area, Grid, Physics};
use crate::probes::Question;
use crate::schedule::{Schedule, Tiling};
use crate::terrain::Terrain;

/// The water at a point. Lengths and heights are in hundredths of the picture's longer side.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Sample {
    /// Above the rest level.
    pub height: f32,
    /// How fast the height rises along u and along v.
    pub slope: Vec2,
}

pub type Answer = (Question, Vec<Sample>);

pub trait Backend: wgpu::WasmNotSendSync {
    fn tiling(&self) -> Tiling;
    fn set_terrain(&mut self, queue: &Queue, terrain: &Terrain);
    fn run(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        physics: &Physics,
        schedule: &Schedule,
    ) -> Result<()>;
    /// Writes `written` of the field from the heights, which are 0 outside `held`.
    fn resolve(&mut self, queue: &Queue, encoder: &mut CommandEncoder, held: Area, written: Area);
    fn field(&self) -> &TextureView;
    /// Asks about the field, and returns the newest answer that has arrived, to this question or an earlier one.
    fn probe(&mut self, queue: &Queue, encoder: &mut CommandEncoder, question: Question) -> Result<Option<Answer>>;
    fn read_heights(&self, encoder: &mut CommandEncoder, held: Area) -> Result<Heights>;
}

/// Settles `Auto`, and refuses the GPU on a device that cannot run its shaders.
pub fn choose(device: &Device, wanted: Solver) -> Result<Solver> {
    let limits = device.limits();
    let can_compute = limits.max_compute_invocations_per_workgroup >= 256
        && limits.max_compute_workgroup_size_x >= 256
        && limits.max_compute_workgroup_storage_size >= 16_128
        && limits.max_storage_textures_per_shader_stage >= 2;
    match wanted {
        Solver::Auto if can_compute && device.adapter_info().device_type != wgpu::DeviceType::Cpu => Ok(Solver::Gpu),
        Solver::Auto => Ok(Solver::Cpu),
        Solver::Gpu if !can_compute => {
            Err(Error::Limit("this device's limits are too low for the compute solver; set `solver` to auto".into()))
        }
        solver => Ok(solver),
    }
}

pub fn create(device: &Device, solver: Solver, grid: &Grid) -> Result<Box<dyn Backend>> {
    minamo_renderer::gpu::check_size(device, "the grid that `resolution` asks for", grid.cells.into())?;
    Ok(match solver {
        Solver::Gpu => Box::new(gpu::GpuSolver::new(device, grid)?),
        _ => Box::new(cpu::CpuSolver::new(device, grid)?),
    })
}

fn create_field(device: &Device, grid: &Grid, usage: wgpu::TextureUsages) -> Result<TextureView> {
    let usage = usage | wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
    let descriptor =
        minamo_renderer::gpu::describe("the wave field", grid.cells.into(), wgpu::TextureFormat::Rgba16Float, usage);
    minamo_renderer::gpu::texture(device, &descriptor)
}

/// The grid's heights in f32, on their way from the solver.
pub struct Heights {
    grid: Grid,
    held: Area,
    source: HeightSource,
}

enum HeightSource {
    Memory(Vec<f32>),
    /// With the floats from one row to the next.
    Device(Readback, usize),
}

impl Heights {
    /// Cells across and down.
    pub fn size(&self) -> [u32; 2] {
        self.grid.cells.into()
    }

    /// The side of a cell, in the heights' own unit.
    pub fn cell_size(&self) -> f32 {
        1.0 / self.grid.cells_a_unit()
    }

    /// The heights, row by row, or `None` until the encoder has been submitted and the device has finished it.
    pub fn take(&mut self) -> Result<Option<Vec<f32>>> {
        let (width, held) = (self.grid.cells.x as usize, self.held);
        let mut heights = vec![0.0; width * self.grid.cells.y as usize];
        let mut copy = |source: &[f32], start_of: &dyn Fn(usize) -> usize| {
            let columns = held.min.x as usize..held.max.x as usize;
            for y in held.min.y as usize..held.max.y as usize {
                heights[y * width..][columns.clone()].copy_from_slice(&source[start_of(y)..][columns.clone()]);
            }
        };
        let arrived = match &mut self.source {
            HeightSource::Memory(source) => {
                copy(source, &|y| y * width);
                true
            }
            HeightSource::Device(readback, stride) => {
                readback.take(|source| copy(source, &|y| gpu::row_in_texture(y, &self.grid) * *stride))?.is_some()
            }
        };
        Ok(arrived.then_some(heights))
    }
}
