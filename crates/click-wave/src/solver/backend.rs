//! The interface behind which the water is stepped.

use std::ops::Range;

use glam::IVec2;
use minamo_core::{Result, Solver};
use minamo_renderer::gpu::{self, Kernels};
use wgpu::{CommandEncoder, Device, Queue, TextureView};

use super::heights::Heights;
use crate::ClickWaveParams;
use crate::grid::Grid;
use crate::impulse::Impulse;
use crate::probes::{Answer, Question};
use crate::terrain::Terrain;

/// What a backend runs on.
#[derive(Clone)]
pub struct Hardware {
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
    /// How far the last frame and this one lie past a step of today's clock, from 0 to 1.
    pub phases: [f64; 2],
    /// For a frame that is shown, the impulses that the step after these is expected to have.
    pub foreseen: Option<&'a [Impulse]>,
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

/// Whether a device can run the compute solver's shaders.
pub fn can_compute(limits: &wgpu::Limits) -> bool {
    limits.max_compute_invocations_per_workgroup >= 256
        && limits.max_compute_workgroup_size_x >= 256
        && limits.max_compute_workgroup_storage_size >= 16_128
        && limits.max_storage_textures_per_shader_stage >= 2
}

pub fn create_field(device: &Device, grid: &Grid, usage: wgpu::TextureUsages) -> Result<TextureView> {
    let usage = usage | wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
    let descriptor = gpu::describe("the wave field", grid.cells.into(), wgpu::TextureFormat::Rgba16Float, usage);
    gpu::texture(device, &descriptor)
}
