//! The step, and what a solver must do to run it.

use minamo_core::Result;
use wgpu::{CommandEncoder, Queue, TextureView};

use super::schedule::{Schedule, Tiling};
use crate::grid::Area;
use crate::probes::{Answer, Question};
use crate::solver::Heights;
use crate::terrain::Terrain;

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

    /// What the smooth model needs, to go on with these weights from a step with `old` ones. Its last two heights imply
    /// a velocity, which must grow as the step does.
    pub fn retime_from(&self, old: &Self) -> Option<Retime> {
        // A smaller change is rounding, as when only `fade` is new.
        const SAME_LENGTH: f32 = 1e-5;
        let [old_keep, keep] = [old, self].map(|weights| weights.back.sqrt());
        let growth = self.cells_a_step() / old.cells_a_step() * (old_keep / keep).sqrt();
        let retime = Retime { now: (1.0 - growth) / keep, before: growth * old_keep / keep, unused: [0; 2] };
        ((growth - 1.0).abs() > SAME_LENGTH).then_some(retime)
    }
}

minamo_renderer::gpu_struct! {
    /// New heights for one step ago: `now * h + before * p`.
    pub struct Retime as "Retime" {
        /// The weight of the heights.
        pub now: f32,
        /// The weight of those one step ago.
        pub before: f32,
        unused: [u32; 2],
    }
}

/// What exists twice, for the GPU and the CPU. Heights are taken to be 0 outside `held`.
pub trait Kernel: wgpu::WasmNotSendSync {
    fn tiling(&self) -> Tiling;
    fn set_terrain(&mut self, queue: &Queue, terrain: &Terrain);
    fn run(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        weights: &Weights,
        schedule: &Schedule,
    ) -> Result<()>;
    fn retime(&mut self, queue: &Queue, encoder: &mut CommandEncoder, held: Area, retime: Retime) -> Result<()>;
    fn resolve(&mut self, queue: &Queue, encoder: &mut CommandEncoder, held: Area, written: &[Area]);
    fn field(&self) -> &TextureView;
    fn probe(&mut self, queue: &Queue, encoder: &mut CommandEncoder, question: Question) -> Result<Option<Answer>>;
    fn read_heights(&self, encoder: &mut CommandEncoder, held: Area) -> Result<Heights>;
}
