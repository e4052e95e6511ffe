//! The backend of the dispersive model. One step, with `X` the stencil `wet * (4 E + C - 4 h) / 16`:
//!
//! ```text
//! m    = the sum of terms[j] * T_j(X) h, by Clenshaw's recurrence
//! v    = open * (m - p)
//! next = m + open * keep * (v + blur * (X v - v))
//! ```

mod cpu;
mod cpu_pass;
mod gpu;

use std::ops::Range;

use glam::{IVec2, Vec2};
pub use gpu::JobUniform;
use minamo_core::Result;
use wgpu::{CommandEncoder, Device, Queue, TextureFormat, TextureUsages, TextureView};

use super::{Answer, Backend, Heights, Stretch, Workshop};
use crate::grid::{Area, Grid};
use crate::model::Impulse;
use crate::probes::Question;
use crate::terrain::Terrain;
use crate::{ClickWaveParams, Solver};

/// The numbers of a step.
#[doc(hidden)]
pub struct Series {
    pub terms: Vec<f32>,
    pub keep: f32,
    pub blur: f32,
    pub foam_keep: f32,
}

minamo_renderer::gpu_struct! {
    pub struct Bump as "Bump" {
        center: Vec2,
        along: Vec2,
        across: Vec2,
        height: f32,
        ring: f32,
        foam: f32,
        reach: f32,
    }
}

impl Bump {
    fn new(&Impulse { center, radius, height, shape, .. }: &Impulse) -> Self {
        let (along, across) =
            (shape.length / (shape.length.length_squared() * radius), shape.length.normalize().perp() / radius);
        let ring = if shape.is_dome { 0.0 } else { 6.0 };
        Self { center, along, across, height, ring, foam: shape.foam, reach: radius * shape.length.length().max(1.0) }
    }
}

/// What happens before one step.
struct Stir {
    /// The grid's move over the water. A move of a whole grid leaves it calm.
    scroll: IVec2,
    bumps: Range<usize>,
}

/// What exists twice, for the GPU and the CPU.
trait Kernel: wgpu::WasmNotSendSync {
    fn set_terrain(&mut self, queue: &Queue, terrain: &Terrain);
    /// A step for each of `stirs`.
    fn run(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        series: &Series,
        stirs: &[Stir],
        bumps: &[Bump],
    ) -> Result<()>;
    fn resolve(&mut self, queue: &Queue, encoder: &mut CommandEncoder, is_calm: bool);
    /// The field, and the foam.
    fn textures(&self) -> [&TextureView; 2];
    fn probe(&mut self, queue: &Queue, encoder: &mut CommandEncoder, question: Question) -> Result<Option<Answer>>;
    fn read_heights(&self, encoder: &mut CommandEncoder, held: Area) -> Result<Heights>;
}

fn create_foam(device: &Device, grid: &Grid, format: TextureFormat, usage: TextureUsages) -> Result<TextureView> {
    let usage = usage | TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC;
    minamo_renderer::gpu::texture(
        device,
        &minamo_renderer::gpu::describe("the wake's foam", grid.cells.into(), format, usage),
    )
}

type Fit = fn(&ClickWaveParams, &Grid) -> Series;

pub struct SeriesBackend {
    grid: Grid,
    fit: Fit,
    /// With the parameters that it was fitted for.
    series: Option<(ClickWaveParams, Series)>,
    kernel: Box<dyn Kernel>,
    is_calm: bool,
    /// Whether the heights have changed since the field was written.
    is_stale: bool,
}

impl SeriesBackend {
    pub fn new(workshop: &Workshop, grid: &Grid, fit: Fit) -> Result<Self> {
        let kernel: Box<dyn Kernel> = match workshop.solver {
            Solver::Gpu => Box::new(gpu::GpuKernel::new(workshop, grid)?),
            _ => Box::new(cpu::CpuKernel::new(&workshop.device, grid)?),
        };
        Ok(Self { grid: *grid, fit, series: None, kernel, is_calm: true, is_stale: false })
    }
}

impl Backend for SeriesBackend {
    fn set_terrain(&mut self, queue: &Queue, terrain: &Terrain) {
        self.kernel.set_terrain(queue, terrain);
    }

    fn run(&mut self, queue: &Queue, encoder: &mut CommandEncoder, stretch: Stretch<'_>) -> Result<()> {
        let Stretch { params, steps, mut impulses, scrolls } = stretch;
        if steps.is_empty() {
            return Ok(());
        }
        let (cells, mut bumps) = (self.grid.cells.as_ivec2(), vec![]);
        let stir = |step: u64| {
            let (first, due) =
                (bumps.len(), impulses.split_off(..impulses.partition_point(|impulse| impulse.step <= step)));
            for bump in due.into_iter().flatten().map(Bump::new) {
                // On wrapping water, a bump also shows through the opposite edge.
                let turns = if self.grid.wraps() { -1..=1 } else { 0..=0 };
                let copies = turns
                    .clone()
                    .flat_map(|y| turns.clone().map(move |x| bump.center + (IVec2::new(x, y) * cells).as_vec2()));
                let shows =
                    |center: &Vec2| !Area::around(*center, bump.reach).intersection(self.grid.area()).is_empty();
                bumps.extend(copies.filter(shows).map(|center| Bump { center, ..bump }));
            }
            let scroll =
                scrolls.binary_search_by_key(&step, |(at, _)| *at).map_or(IVec2::ZERO, |index| scrolls[index].1);
            Stir {
                scroll: if std::mem::take(&mut self.is_calm) { cells } else { scroll.clamp(-cells, cells) },
                bumps: first..bumps.len(),
            }
        };
        let stirs: Vec<Stir> = steps.map(stir).collect();
        self.series.take_if(|(fitted, _)| fitted != params);
        let (_, series) = self.series.get_or_insert_with(|| (*params, (self.fit)(params, &self.grid)));
        self.is_stale = true;
        self.kernel.run(queue, encoder, series, &stirs, &bumps)
    }

    fn calm(&mut self) {
        self.is_stale |= !std::mem::replace(&mut self.is_calm, true);
    }

    fn is_calm(&self) -> bool {
        self.is_calm
    }

    fn resolve(&mut self, queue: &Queue, encoder: &mut CommandEncoder) {
        if std::mem::take(&mut self.is_stale) {
            self.kernel.resolve(queue, encoder, self.is_calm);
        }
    }

    fn field(&self) -> &TextureView {
        self.kernel.textures()[0]
    }

    fn foam(&self) -> Option<&TextureView> {
        Some(self.kernel.textures()[1])
    }

    fn probe(&mut self, queue: &Queue, encoder: &mut CommandEncoder, question: Question) -> Result<Option<Answer>> {
        self.kernel.probe(queue, encoder, question)
    }

    fn read_heights(&self, encoder: &mut CommandEncoder) -> Result<Heights> {
        self.kernel.read_heights(encoder, if self.is_calm { Area::default() } else { self.grid.area() })
    }
}
