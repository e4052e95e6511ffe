//! The dispersive step in compute shaders.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::IVec2;
use minamo_core::{Error, Result};
use minamo_renderer::gpu::{self, Bindings, Kernels, Layout, Readback, slot};
use wgpu::BindingResource::TextureView as View;
use wgpu::{
    BindGroup, BufferUsages, CommandEncoder, ComputePipeline, Device, Queue, TextureFormat, TextureUsages, TextureView,
};

use super::kernel::{Bump, Kernel, Tick, create_foam};
use super::series::Series;
use crate::grid::{Area, Grid};
use crate::probes::{Answer, Question};
use crate::solver::backend::{Hardware, create_field};
use crate::solver::gpu_probes::GpuProbes;
use crate::solver::heights::{HeightSource, Heights};
use crate::terrain::Terrain;

/// The cells that a workgroup steps, its halo included. `dispersive.wesl` has the same.
const TILE: IVec2 = IVec2::new(64, 60);

/// More passes in one dispatch would leave a tile mostly halo.
const MOST_PASSES: usize = 12;

/// A step that needs several dispatches anyway is faster with thinner halos.
const PASSES_OF_A_PART: usize = 9;

/// The coarsest alignment that a device may ask of a uniform's offset.
const JOB_STRIDE: usize = 256;

const STATES: usize = 3;

/// The workgroup of the shaders that give a thread to each cell. `dispersive.wesl` has the same.
const CELL_GROUP: IVec2 = IVec2::new(16, 8);

minamo_renderer::gpu_struct! {
    pub struct JobUniform as "Job" {
        terms: [f32; 24],
        cells: IVec2,
        scroll: IVec2,
        first_bump: u32,
        end_bump: u32,
        term_count: i32,
        first_pass: i32,
        passes: i32,
        sums_from: u32,
        keep: f32,
        blur: f32,
        foam_keep: f32,
        scale: f32,
        share: f32,
        unused: u32,
    }
}

pub struct GpuKernel {
    device: Device,
    kernels: Kernels,
    grid: Grid,
    layout: Layout,
    scroll_and_land: ComputePipeline,
    run_passes: ComputePipeline,
    resolve: ComputePipeline,
    /// Each dispatch that changes the water reads one and writes the next. With three, a tick can be run ahead.
    states: [wgpu::Buffer; STATES],
    current: usize,
    ahead: usize,
    sums: wgpu::Buffer,
    jobs: wgpu::Buffer,
    /// What `jobs` holds. It is the same from frame to frame while nothing falls on the water.
    written: Vec<u8>,
    resolve_job: wgpu::Buffer,
    /// The share that `resolve_job` holds.
    resolved_share: Option<f32>,
    bumps: wgpu::Buffer,
    dampings: TextureView,
    field: TextureView,
    foam: TextureView,
    /// From each state, one for stepping and two for resolving.
    bindings: Bindings<{ 3 * STATES }>,
    probes: Option<GpuProbes>,
}

/// A frame's work.
#[derive(Default)]
struct Plan<'a> {
    jobs: Vec<JobUniform>,
    bumps: Vec<Bump>,
    /// The job of each, and the state that it reads.
    dispatches: Vec<(usize, usize)>,
    /// The jobs of the latest step, which later ones with its series use again.
    parts: Option<(&'a Series, Range<usize>)>,
}

impl GpuKernel {
    pub fn new(Hardware { device, kernels, .. }: &Hardware, grid: &Grid) -> Result<Self> {
        let storage = |read_only| slot::buffer(wgpu::BufferBindingType::Storage { read_only }, false);
        let [field, foam] = [TextureFormat::Rgba16Float, TextureFormat::Rgba8Unorm].map(slot::storage_texture);
        let slots = [
            slot::buffer(wgpu::BufferBindingType::Uniform, true),
            storage(true),
            storage(true),
            storage(false),
            storage(false),
            slot::INTEGERS,
            field,
            foam,
        ];
        let layout = Layout::with(device, wgpu::ShaderStages::COMPUTE, 0, &slots);
        let [scroll_and_land, run_passes, resolve] = ["scroll_and_land", "run_passes", "resolve"].map(|entry| {
            kernels.get(&layout, minamo_shaders::CLICK_WAVE_DISPERSIVE, entry, &[("WRAP", grid.wraps().into())])
        });
        let bytes = grid.cells.element_product() as usize * 16;
        if 2 * bytes as u64 > device.limits().max_storage_buffer_binding_size {
            return Err(Error::Limit(
                "the grid is too large for this device; use a lower `resolution` or `tilt`".into(),
            ));
        }
        let plane = || gpu::buffer(device, "the wave state", bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let dampings = gpu::describe(
            "the walls",
            [grid.cells.x.next_multiple_of(4), grid.cells.y],
            TextureFormat::R8Uint,
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        );
        Ok(Self {
            device: device.clone(),
            kernels: kernels.clone(),
            grid: *grid,
            layout,
            scroll_and_land,
            run_passes,
            resolve,
            states: [plane(), plane(), plane()],
            current: 0,
            ahead: 1,
            sums: gpu::buffer(device, "the wave sums", 2 * bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC),
            jobs: gpu::buffer(device, "wave jobs", 64 * JOB_STRIDE, BufferUsages::UNIFORM),
            written: vec![],
            resolve_job: gpu::buffer(device, "wave jobs", JOB_STRIDE, BufferUsages::UNIFORM),
            resolved_share: None,
            bumps: gpu::buffer(device, "wave bumps", 256 * size_of::<Bump>(), BufferUsages::STORAGE),
            dampings: gpu::texture(device, &dampings)?,
            field: create_field(device, grid, TextureUsages::STORAGE_BINDING)?,
            foam: create_foam(device, grid, TextureFormat::Rgba8Unorm, TextureUsages::STORAGE_BINDING)?,
            bindings: Bindings::default(),
            probes: None,
        })
    }

    fn group(&mut self, jobs: &wgpu::Buffer, from: usize, to: usize) -> Result<BindGroup> {
        let size = wgpu::BufferSize::new(size_of::<JobUniform>() as u64);
        let job = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: jobs, offset: 0, size });
        let [bumps, source, next, sums] =
            [&self.bumps, &self.states[from], &self.states[to], &self.sums].map(wgpu::Buffer::as_entire_binding);
        self.bindings.get(
            &self.layout,
            &[job, bumps, source, next, sums, View(&self.dampings), View(&self.field), View(&self.foam)],
        )
    }

    fn blank_job(&self) -> JobUniform {
        JobUniform { cells: self.grid.cells.as_ivec2(), scale: self.grid.cells_a_unit(), ..Zeroable::zeroed() }
    }

    /// The dispatches of one step.
    fn parts(&self, &Series { ref terms, keep, blur, foam_keep, .. }: &Series) -> impl Iterator<Item = JobUniform> {
        let count = terms.len();
        let mut whole = JobUniform { term_count: count as i32, keep, blur, foam_keep, ..self.blank_job() };
        whole.terms[..count].copy_from_slice(terms);
        let passes = if count <= MOST_PASSES { count } else { count.div_ceil(count.div_ceil(PASSES_OF_A_PART)) };
        (0..count).step_by(passes).enumerate().map(move |(index, first)| JobUniform {
            first_pass: first as i32,
            passes: passes.min(count - first) as i32,
            sums_from: index as u32 % 2,
            ..whole
        })
    }

    /// Adds the jobs of `tick`, for water that is in `state`, and returns the state that it ends in.
    fn plan<'a>(&self, plan: &mut Plan<'a>, tick: &'a Tick, mut state: usize) -> usize {
        if tick.scrolls_or_lands() {
            let first_bump = plan.bumps.len() as u32;
            plan.bumps.extend_from_slice(&tick.bumps);
            plan.dispatches.push((plan.jobs.len(), state));
            let end_bump = plan.bumps.len() as u32;
            plan.jobs.push(JobUniform { scroll: tick.scroll, first_bump, end_bump, ..self.blank_job() });
            state = (state + 1) % STATES;
        }
        if let Some(series) = tick.step.as_deref() {
            plan.parts.take_if(|(planned, _)| *planned != series);
            let (_, parts) = plan.parts.get_or_insert_with(|| {
                let first = plan.jobs.len();
                plan.jobs.extend(self.parts(series));
                (series, first..plan.jobs.len())
            });
            plan.dispatches.extend(parts.clone().map(|job| (job, state)));
            state = (state + 1) % STATES;
        }
        state
    }

    fn upload(&mut self, queue: &Queue, plan: &Plan<'_>) -> Result<()> {
        let mut bytes = vec![];
        for job in &plan.jobs {
            bytes.extend_from_slice(bytemuck::bytes_of(job));
            bytes.resize(bytes.len().next_multiple_of(JOB_STRIDE), 0);
        }
        let bumps: &[u8] = bytemuck::cast_slice(&plan.bumps);
        self.bumps = self.make_room(&self.bumps, bumps.len())?;
        self.jobs = self.make_room(&self.jobs, bytes.len())?;
        if bytes != self.written {
            queue.write_buffer(&self.jobs, 0, &bytes);
            self.written = bytes;
        }
        if !bumps.is_empty() {
            queue.write_buffer(&self.bumps, 0, bumps);
        }
        Ok(())
    }

    fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>, cells_a_group: IVec2) {
        let count = ((self.grid.cells.as_ivec2() + cells_a_group - 1) / cells_a_group).as_uvec2();
        pass.dispatch_workgroups(count.x, count.y, 1);
    }

    fn make_room(&self, buffer: &wgpu::Buffer, bytes: usize) -> Result<wgpu::Buffer> {
        if bytes as u64 > self.device.limits().max_storage_buffer_binding_size / 2 {
            return Err(Error::Limit("too many drops fall in one frame; use less rain".into()));
        }
        Ok(if bytes as u64 <= buffer.size() {
            buffer.clone()
        } else {
            gpu::buffer(&self.device, "wave jobs", bytes.next_power_of_two(), buffer.usage())
        })
    }
}

impl Kernel for GpuKernel {
    fn set_terrain(&mut self, queue: &Queue, terrain: &Terrain) {
        gpu::write_rows(queue, self.dampings.texture().as_image_copy(), terrain.stride as u32, &terrain.dampings);
    }

    fn run(&mut self, queue: &Queue, encoder: &mut CommandEncoder, ticks: &[Tick], ahead: Option<&Tick>) -> Result<()> {
        let mut plan = Plan::default();
        self.current = ticks.iter().fold(self.current, |state, tick| self.plan(&mut plan, tick, state));
        self.ahead = ahead.map_or((self.current + 1) % STATES, |tick| self.plan(&mut plan, tick, self.current));
        self.upload(queue, &plan)?;

        let jobs = self.jobs.clone();
        let groups = [self.group(&jobs, 0, 1)?, self.group(&jobs, 1, 2)?, self.group(&jobs, 2, 0)?];
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (job, state) in plan.dispatches {
            let passes = plan.jobs[job].passes;
            pass.set_pipeline(if passes == 0 { &self.scroll_and_land } else { &self.run_passes });
            pass.set_bind_group(0, &groups[state], &[(job * JOB_STRIDE) as u32]);
            self.dispatch(&mut pass, if passes == 0 { CELL_GROUP } else { TILE - 2 * passes });
        }
        Ok(())
    }

    fn keep_ahead(&mut self) {
        std::mem::swap(&mut self.current, &mut self.ahead);
    }

    fn resolve(&mut self, queue: &Queue, encoder: &mut CommandEncoder, is_calm: bool, share: f32) {
        if self.resolved_share.replace(share) != Some(share) {
            queue.write_buffer(&self.resolve_job, 0, bytemuck::bytes_of(&JobUniform { share, ..self.blank_job() }));
        }
        // `run` has bound the same textures before there is anything to resolve.
        let Ok(group) = self.group(&self.resolve_job.clone(), self.current, self.ahead) else { return };
        if is_calm {
            encoder.clear_buffer(&self.states[self.current], 0, None);
        }
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.resolve);
        pass.set_bind_group(0, &group, &[0]);
        self.dispatch(&mut pass, CELL_GROUP);
    }

    fn textures(&self) -> [&TextureView; 2] {
        [&self.field, &self.foam]
    }

    fn probe(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        question: Question,
        _: f32,
    ) -> Result<Option<Answer>> {
        let probes = GpuProbes::fit(self.probes.take(), &self.device, &self.kernels, &self.field, question.uvs.len())?;
        self.probes.insert(probes).exchange(queue, encoder, &self.grid, question)
    }

    fn read_heights(&self, encoder: &mut CommandEncoder, held: Area, share: f32) -> Result<Heights> {
        let mut readback = Readback::new(&self.device, self.states[self.current].size() as usize)?;
        readback.request_buffer(encoder, if share > 0.0 { &self.sums } else { &self.states[self.current] });
        Ok(Heights { grid: self.grid, held, source: HeightSource::Cells(readback) })
    }
}
