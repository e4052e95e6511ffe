//! The compute solver's shaders, compiled for one grid.

use minamo_renderer::gpu::{Kernels, Layout};
use minamo_renderer::parallel;
use wgpu::{ComputePipeline, Device};

use crate::Model;
use crate::grid::Grid;
use crate::solver::nine_point::schedule::Batch;

/// From this many cells, the step shader is worth unrolling.
const LARGE_GRID: u32 = 8_000_000;

#[derive(Clone)]
pub struct Pipelines {
    pub resolve: ComputePipeline,
    any_steps: ComputePipeline,
    /// Faster, for a batch with no stamps whose steps are a multiple of `turn`.
    plain_steps: ComputePipeline,
    turn: u32,
}

impl Pipelines {
    pub fn new(device: &Device, kernels: &Kernels, grid: &Grid, step_layout: &Layout, resolve_layout: &Layout) -> Self {
        let turn = if grid.cells.element_product() >= LARGE_GRID { 8 } else { 2 };
        let steps = |turn: u32| {
            let classic = grid.model == Model::Classic;
            let switches = [("WRAP", grid.wraps().into()), ("CLASSIC", classic.into()), ("TURN", turn)];
            kernels.get(step_layout, minamo_shaders::CLICK_WAVE_STEP, "advance", &switches)
        };
        let resolve = || kernels.get(resolve_layout, minamo_shaders::CLICK_WAVE_FIELD, "resolve", &[]);
        // Compiling is most of the time to a first frame.
        let ((any_steps, plain_steps), resolve) =
            parallel::both(device, || parallel::both(device, || steps(1), || steps(turn)), resolve);
        Self { resolve, any_steps, plain_steps, turn }
    }

    pub fn steps(&self, batch: &Batch) -> &ComputePipeline {
        if batch.stamps.is_empty() && batch.steps.is_multiple_of(self.turn) {
            &self.plain_steps
        } else {
            &self.any_steps
        }
    }
}
