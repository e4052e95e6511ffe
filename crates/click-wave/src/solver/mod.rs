//! What steps the water, on the GPU or the CPU, behind one interface.

mod cpu_field;
pub mod dispersive;
mod gpu_probes;
pub mod nine_point;

use std::ops::Range;

use glam::{IVec2, Vec2};
use minamo_core::{Error, Result};
use minamo_renderer::gpu::{self, Kernels, Readback};
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use crate::grid::{Area, Grid};
use crate::model::Impulse;
use crate::probes::Question;
use crate::terrain::Terrain;
use crate::{ClickWaveParams, Solver};

/// The water at a point. Lengths and heights are in hundredths of the picture's longer side.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Sample {
    /// Above the rest level.
    pub height: f32,
    /// How fast the height rises along u and along v.
    pub slope: Vec2,
}

pub type Answer = (Question, Vec<Sample>);

/// What a backend is made with.
#[derive(Clone)]
pub struct Workshop {
    pub device: Device,
    pub kernels: Kernels,
    /// Never `Auto`.
    pub solver: Solver,
}

/// Steps to run, and the impulses that fall within them.
pub struct Stretch<'a> {
    pub params: &'a ClickWaveParams,
    pub steps: Range<u64>,
    pub impulses: &'a [Impulse],
    /// Steps before which the grid moves over the water, and by how many cells.
    pub scrolls: &'a [(u64, IVec2)],
}

/// The state of the water on one grid.
pub trait Backend: wgpu::WasmNotSendSync {
    fn set_terrain(&mut self, queue: &Queue, terrain: &Terrain);
    fn run(&mut self, queue: &Queue, encoder: &mut CommandEncoder, stretch: Stretch<'_>) -> Result<()>;
    /// Flattens the water.
    fn calm(&mut self);
    fn is_calm(&self) -> bool;
    /// Brings the field up to date with the heights.
    fn resolve(&mut self, queue: &Queue, encoder: &mut CommandEncoder);
    fn field(&self) -> &TextureView;
    /// Foam in red, for a backend that has any.
    fn foam(&self) -> Option<&TextureView> {
        None
    }
    /// Asks about the field, and returns the newest answer that has arrived, to this question or an earlier one.
    fn probe(&mut self, queue: &Queue, encoder: &mut CommandEncoder, question: Question) -> Result<Option<Answer>>;
    fn read_heights(&self, encoder: &mut CommandEncoder) -> Result<Heights>;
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

fn create_field(device: &Device, grid: &Grid, usage: wgpu::TextureUsages) -> Result<TextureView> {
    let usage = usage | wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
    let descriptor = gpu::describe("the wave field", grid.cells.into(), wgpu::TextureFormat::Rgba16Float, usage);
    gpu::texture(device, &descriptor)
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
    /// Four floats a cell, of which the height is the first.
    Cells(Readback),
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
            HeightSource::Cells(readback) => readback
                .take(|cells: &[[f32; 4]]| copy(&Vec::from_iter(cells.iter().map(|cell| cell[0])), &|y| y * width))?
                .is_some(),
            HeightSource::Device(readback, stride) => readback
                .take(|source| copy(source, &|y| nine_point::row_in_texture(y, &self.grid) * *stride))?
                .is_some(),
        };
        Ok(arrived.then_some(heights))
    }
}
