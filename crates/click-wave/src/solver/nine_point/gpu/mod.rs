//! The compute solver. State lives in textures, which have no binding size limit as buffers do.

mod pipelines;

use glam::{IVec2, IVec4};
use minamo_core::Result;
use minamo_renderer::gpu::{self, Bindings, Kernels, Layout, Readback, Uniform, slot};
use minamo_renderer::gpu_struct;
use wgpu::BindingResource::TextureView as View;
use wgpu::{BindGroup, BufferUsages, CommandEncoder, Device, Queue, TextureFormat, TextureUsages, TextureView};

use self::pipelines::Pipelines;
use super::islands::MAX_ISLANDS;
use super::kernel::{Kernel, Retime, Weights};
use super::schedule::{Schedule, Stamp, Tiling};
use crate::grid::{Area, Grid};
use crate::probes::{Answer, Question};
use crate::solver::backend::{Hardware, create_field};
use crate::solver::gpu_probes::GpuProbes;
use crate::solver::heights::{HeightSource, Heights};
use crate::terrain::{Terrain, WALL};

gpu_struct! {
    pub struct BatchUniform as "Batch" {
        held: IVec4,
        stored: IVec4,
        cells: IVec2,
        halo: i32,
        steps: u32,
        edge: f32,
        corner: f32,
        center: f32,
        back: f32,
        limit: f32,
        first_stamp: u32,
        end_stamp: u32,
        unused: u32,
    }
}

gpu_struct! {
    pub struct ResolveUniform as "Resolve" {
        held: IVec4,
        written: IVec4,
        cells: IVec2,
        scale: f32,
        wrap: u32,
    }
}

/// The coarsest alignment that a device may ask of a uniform's offset.
const BATCH_STRIDE: usize = 256;

/// Up to this many cells, most of a GPU is idle, so it is worth a wider halo to save a dispatch.
const SMALL_GRID: u32 = 100_000;

pub struct GpuSolver {
    device: Device,
    kernels: Kernels,
    grid: Grid,
    /// Two sets of heights now and one step ago. Each batch reads one set and writes the other.
    states: [[TextureView; 2]; 2],
    current: usize,
    damping: TextureView,
    field: TextureView,
    step_layout: Layout,
    resolve_layout: Layout,
    pipelines: Option<Pipelines>,
    plan: Option<Plan>,
    batch_bytes: Vec<u8>,
    /// For each island, and for what has gone: its uniform, and a group for each set.
    resolves: Vec<(Uniform<ResolveUniform>, [BindGroup; 2])>,
    retime_layout: Layout,
    retime: Uniform<Retime>,
    retime_bindings: Bindings<2>,
    probes: Option<GpuProbes>,
}

/// The buffers that hold a schedule. They grow when one does not fit.
struct Plan {
    batches: wgpu::Buffer,
    stamps: wgpu::Buffer,
    groups: [BindGroup; 2],
    /// What `batches` holds. Once waves fill the grid, it is the same from frame to frame.
    written: Vec<u8>,
}

/// The twin of `texel_of` in `state.wesl`.
fn row_in_texture(y: usize, grid: &Grid) -> usize {
    y / 4 + y % 4 * grid.cells.y.div_ceil(4) as usize
}

impl GpuSolver {
    pub fn new(Hardware { device, kernels, .. }: &Hardware, grid: &Grid) -> Result<Self> {
        let texels = [grid.cells.x.div_ceil(4), grid.cells.y.next_multiple_of(4)];
        let create = |format, usage| {
            gpu::texture(
                device,
                &gpu::describe("the wave state", texels, format, usage | TextureUsages::TEXTURE_BINDING),
            )
        };
        let state = || create(TextureFormat::Rgba32Float, TextureUsages::STORAGE_BINDING | TextureUsages::COPY_SRC);
        let states = [[state()?, state()?], [state()?, state()?]];
        let field = create_field(device, grid, TextureUsages::STORAGE_BINDING)?;
        let layout = |slots: &[wgpu::BindingType]| Layout::with(device, wgpu::ShaderStages::COMPUTE, 0, slots);

        let batch = slot::buffer(wgpu::BufferBindingType::Uniform, true);
        let stamps = slot::buffer(wgpu::BufferBindingType::Storage { read_only: true }, false);
        let next = slot::storage_texture(TextureFormat::Rgba32Float);
        let step_layout = layout(&[batch, stamps, slot::INTEGERS, slot::FLOATS, slot::FLOATS, next, next]);

        let resolve_layout = layout(&[slot::UNIFORM, slot::FLOATS, slot::storage_texture(TextureFormat::Rgba16Float)]);
        let resolve = |_| {
            let uniform = Uniform::new(device);
            let bind = |set: usize| resolve_layout.bind(&[uniform.binding(), View(&states[set][0]), View(&field)]);
            let groups = [bind(0)?, bind(1)?];
            Ok((uniform, groups))
        };
        let resolves = (0..=MAX_ISLANDS).map(resolve).collect::<Result<_>>()?;

        Ok(Self {
            device: device.clone(),
            kernels: kernels.clone(),
            grid: *grid,
            current: 0,
            damping: create(TextureFormat::R32Uint, TextureUsages::COPY_DST)?,
            step_layout,
            pipelines: None,
            plan: None,
            batch_bytes: vec![],
            resolve_layout,
            resolves,
            retime_layout: layout(&[slot::UNIFORM, slot::FLOATS, slot::FLOATS, next, next]),
            retime: Uniform::new(device),
            retime_bindings: Bindings::default(),
            probes: None,
            states,
            field,
        })
    }

    fn pipelines(&mut self) -> Pipelines {
        let compile =
            || Pipelines::new(&self.device, &self.kernels, &self.grid, &self.step_layout, &self.resolve_layout);
        self.pipelines.get_or_insert_with(compile).clone()
    }

    fn plan_for(&mut self, schedule: &Schedule) -> Result<Plan> {
        let batch_bytes = schedule.batches.len().max(16).next_power_of_two() * BATCH_STRIDE;
        let stamp_bytes = schedule.stamps.len().max(1024).next_power_of_two() * size_of::<Stamp>();
        let fits = |plan: &Plan| plan.batches.size() >= batch_bytes as u64 && plan.stamps.size() >= stamp_bytes as u64;
        if let Some(plan) = self.plan.take().filter(fits) {
            return Ok(plan);
        }
        let batches = gpu::buffer(&self.device, "wave batches", batch_bytes, BufferUsages::UNIFORM);
        let stamps = gpu::buffer(&self.device, "wave stamps", stamp_bytes, BufferUsages::STORAGE);
        let bind = |set: usize| {
            let size = wgpu::BufferSize::new(size_of::<BatchUniform>() as u64);
            let batch = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &batches, offset: 0, size });
            let [h, p] = &self.states[set];
            let [next_h, next_p] = &self.states[1 - set];
            let damping = View(&self.damping);
            self.step_layout.bind(&[
                batch,
                stamps.as_entire_binding(),
                damping,
                View(h),
                View(p),
                View(next_h),
                View(next_p),
            ])
        };
        Ok(Plan { groups: [bind(0)?, bind(1)?], batches, stamps, written: vec![] })
    }
}

impl Kernel for GpuSolver {
    fn tiling(&self) -> Tiling {
        Tiling {
            size: IVec2::splat(64),
            most_steps: if self.grid.cells.element_product() <= SMALL_GRID { 16 } else { 8 },
            spare_cells: 300_000,
        }
    }

    fn set_terrain(&mut self, queue: &Queue, terrain: &Terrain) {
        // At the first frame: `new` comes before a host has set its parameters, and the first drop must not stutter.
        self.pipelines();
        let texture = self.damping.texture();
        let stride = terrain.stride;
        let mut dampings = vec![WALL; stride * texture.height() as usize];
        for (y, row) in terrain.dampings.chunks(stride).enumerate() {
            dampings[row_in_texture(y, &self.grid) * stride..][..stride].copy_from_slice(row);
        }
        gpu::write_rows(queue, texture.as_image_copy(), texture.width(), &dampings);
    }

    fn run(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        weights: &Weights,
        schedule: &Schedule,
    ) -> Result<()> {
        let mut plan = self.plan_for(schedule)?;
        let pipelines = self.pipelines();
        let Weights { edge, corner, center, back, limit } = *weights;
        self.batch_bytes.resize(schedule.batches.len() * BATCH_STRIDE, 0);
        for (batch, bytes) in schedule.batches.iter().zip(self.batch_bytes.chunks_mut(BATCH_STRIDE)) {
            let uniform = BatchUniform {
                held: batch.held.to_ivec4(),
                stored: batch.stored.to_ivec4(),
                cells: self.grid.cells.as_ivec2(),
                halo: batch.halo,
                steps: batch.steps,
                edge,
                corner,
                center,
                back,
                limit,
                first_stamp: batch.stamps.start as u32,
                end_stamp: batch.stamps.end as u32,
                unused: 0,
            };
            bytes[..size_of::<BatchUniform>()].copy_from_slice(bytemuck::bytes_of(&uniform));
        }
        if self.batch_bytes != plan.written {
            queue.write_buffer(&plan.batches, 0, &self.batch_bytes);
            plan.written.clone_from(&self.batch_bytes);
        }
        if !schedule.stamps.is_empty() {
            queue.write_buffer(&plan.stamps, 0, bytemuck::cast_slice(&schedule.stamps));
        }

        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (index, batch) in schedule.batches.iter().enumerate() {
            pass.set_pipeline(pipelines.steps(batch));
            pass.set_bind_group(0, &plan.groups[self.current], &[(index * BATCH_STRIDE) as u32]);
            pass.dispatch_workgroups(batch.tiles().x as u32, batch.tiles().y as u32, 1);
            self.current ^= usize::from(batch.is_last);
        }
        self.plan = Some(plan);
        Ok(())
    }

    fn retime(&mut self, queue: &Queue, encoder: &mut CommandEncoder, _: Area, retime: Retime) -> Result<()> {
        self.retime.write(queue, &retime);
        let [h, p] = &self.states[self.current];
        let [next_h, next_p] = &self.states[1 - self.current];
        let resources = [self.retime.binding(), View(h), View(p), View(next_h), View(next_p)];
        let group = self.retime_bindings.get(&self.retime_layout, &resources)?;
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.kernels.get(&self.retime_layout, minamo_shaders::CLICK_WAVE_RETIME, "retime", &[]));
        pass.set_bind_group(0, &group, &[]);
        pass.dispatch_workgroups(h.texture().width().div_ceil(16), h.texture().height().div_ceil(8), 1);
        self.current = 1 - self.current;
        Ok(())
    }

    fn resolve(&mut self, queue: &Queue, encoder: &mut CommandEncoder, held: Area, written: &[Area]) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipelines().resolve);
        for (written, (uniform, groups)) in written.iter().zip(&mut self.resolves) {
            let job = ResolveUniform {
                held: held.to_ivec4(),
                written: written.to_ivec4(),
                cells: self.grid.cells.as_ivec2(),
                scale: self.grid.cells_a_unit(),
                wrap: self.grid.wraps().into(),
            };
            uniform.write(queue, &job);
            pass.set_bind_group(0, &groups[self.current], &[]);
            let size = written.size().as_uvec2();
            pass.dispatch_workgroups(size.x.div_ceil(16), size.y.div_ceil(8), 1);
        }
    }

    fn field(&self) -> &TextureView {
        &self.field
    }

    fn probe(&mut self, queue: &Queue, encoder: &mut CommandEncoder, question: Question) -> Result<Option<Answer>> {
        let probes = GpuProbes::fit(self.probes.take(), &self.device, &self.kernels, &self.field, question.uvs.len())?;
        self.probes.insert(probes).exchange(queue, encoder, &self.grid, question)
    }

    fn read_heights(&self, encoder: &mut CommandEncoder, held: Area) -> Result<Heights> {
        let texture = self.states[self.current][0].texture();
        let pitch = Readback::row_pitch(texture, texture.width());
        let mut readback = Readback::new(&self.device, pitch * texture.height() as usize)?;
        readback.request_texture(encoder, texture);
        Ok(Heights { grid: self.grid, held, source: HeightSource::Device(readback, pitch / 4, row_in_texture) })
    }
}
