//! What a solver is given, and what it must do.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use minamo_core::Result;
use minamo_renderer::gpu;
use wgpu::{CommandEncoder, Device, Queue, TextureFormat, TextureUsages, TextureView};

use super::series::Series;
use crate::grid::{Area, Grid};
use crate::impulse::Impulse;
use crate::probes::{Answer, Question};
use crate::solver::Heights;
use crate::terrain::Terrain;

/// With this `ring`, a bump's moat holds as much water as its peak.
const BALANCED_RING: f32 = 6.0;

minamo_renderer::gpu_struct! {
    #[derive(PartialEq)]
    pub struct Bump as "Bump" {
        pub(super) center: Vec2,
        pub(super) along: Vec2,
        pub(super) across: Vec2,
        pub(super) height: f32,
        pub(super) ring: f32,
        pub(super) foam: f32,
        pub(super) reach: f32,
    }
}

impl Bump {
    pub(super) fn new(&Impulse { center, radius, height, shape, .. }: &Impulse) -> Self {
        let along = shape.length / (shape.length.length_squared() * radius);
        let across = shape.length.normalize().perp() / radius;
        let ring = if shape.is_dome { 0.0 } else { BALANCED_RING };
        Self { center, along, across, height, ring, foam: shape.foam, reach: radius * shape.length.length().max(1.0) }
    }
}

/// What happens at one tick of the clock, in this order.
#[derive(PartialEq)]
pub struct Tick {
    /// The grid's move over the water. A move of a whole grid leaves it calm.
    pub scroll: IVec2,
    pub bumps: Vec<Bump>,
    pub step: Option<Arc<Series>>,
}

impl Tick {
    pub fn scrolls_or_lands(&self) -> bool {
        self.scroll != IVec2::ZERO || !self.bumps.is_empty()
    }
}

/// What exists twice, for the GPU and the CPU. `share` is how much of the water that was run ahead is mixed into what
/// is shown.
pub trait Kernel: wgpu::WasmNotSendSync {
    fn set_terrain(&mut self, queue: &Queue, terrain: &Terrain);
    /// Runs `ticks` on the water, and then `ahead` on a copy of it.
    fn run(&mut self, queue: &Queue, encoder: &mut CommandEncoder, ticks: &[Tick], ahead: Option<&Tick>) -> Result<()>;
    /// Makes that copy the water.
    fn keep_ahead(&mut self);
    fn resolve(&mut self, queue: &Queue, encoder: &mut CommandEncoder, is_calm: bool, share: f32);
    /// The field, and the foam.
    fn textures(&self) -> [&TextureView; 2];
    /// These two tell of the water that `resolve` has shown, if `share` is above 0.
    fn probe(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        question: Question,
        share: f32,
    ) -> Result<Option<Answer>>;
    fn read_heights(&self, encoder: &mut CommandEncoder, held: Area, share: f32) -> Result<Heights>;
}

pub fn create_foam(device: &Device, grid: &Grid, format: TextureFormat, usage: TextureUsages) -> Result<TextureView> {
    let usage = usage | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
    gpu::texture(device, &gpu::describe("the wake's foam", grid.cells.into(), format, usage))
}
