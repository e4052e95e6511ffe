//! The dispersive step in compute shaders.

use bytemuck::Zeroable;
use glam::IVec2;
use minamo_core::{Error, Result};
use minamo_renderer::gpu::{self, Bindings, Kernels, Layout, Readback, slot};
use wgpu::BindingResource::TextureView as View;
use wgpu::{
    BindGroup, BufferUsages, CommandEncoder, ComputePipeline, Device, Queue, TextureFormat, TextureUsages, TextureView,
};

use super::{Bump, Kernel, Series, Stir, create_foam};
use crate::grid::{Area, Grid};
use crate::probes::Question;
use crate::solver::gpu_probes::Probes;
use crate::solver::{Answer, HeightSource, Heights, Workshop, create_field};
use crate::terrain::Terrain;

/// The cells that a workgroup steps, its halo included. `dispersive.wgsl` has the same.
const TILE: IVec2 = IVec2::new(64, 60);

/// More passes in one dispatch would leave a tile mostly halo.
const MOST_PASSES: usize = 12;

/// A step that needs several dispatches anyway is faster with thinner halos.
const PASSES_OF_A_PART: usize = 9;

/// The coarsest alignment that a device may ask of a uniform's offset.
const JOB_STRIDE: usize = 256;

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
        unused: [u32; 2],
    }
}

pub struct GpuKernel {
    device: Device,
    kernels: Kernels,
    grid: Grid,
    layout: Layout,
    stir: ComputePipeline,
    run_passes: ComputePipeline,
    resolve: ComputePipeline,
    /// Each dispatch that changes the water reads one and writes the other.
    states: [wgpu::Buffer; 2],
    current: usize,
    sums: wgpu::Buffer,
    jobs: wgpu::Buffer,
    /// What `jobs` holds. It is the same from frame to frame while nothing stirs the water.
    written: Vec<u8>,
    bumps: wgpu::Buffer,
    levels: TextureView,
    field: TextureView,
    foam: TextureView,
    bindings: Bindings<2>,
    probes: Option<Probes>,
}

impl GpuKernel {
    pub fn new(Workshop { device, kernels, .. }: &Workshop, grid: &Grid) -> Result<Self> {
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
        let [stir, run_passes, resolve] = ["stir", "run_passes", "resolve"].map(|entry| {
            kernels.get(&layout, minamo_shaders::CLICK_WAVE_DISPERSIVE, entry, &[("WRAP", grid.wraps().into())])
        });
        let bytes = grid.cells.element_product() as usize * 16;
        if 2 * bytes as u64 > device.limits().max_storage_buffer_binding_size {
            return Err(Error::Limit(
                "the grid is too large for this device; use a lower `resolution` or `tilt`".into(),
            ));
        }
        let plane = || gpu::buffer(device, "the wave state", bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let levels = gpu::describe(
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
            stir,
            run_passes,
            resolve,
            states: [plane(), plane()],
            current: 0,
            sums: gpu::buffer(device, "the wave sums", 2 * bytes, BufferUsages::STORAGE),
            jobs: gpu::buffer(device, "wave jobs", 64 * JOB_STRIDE, BufferUsages::UNIFORM),
            written: vec![],
            bumps: gpu::buffer(device, "wave bumps", 256 * size_of::<Bump>(), BufferUsages::STORAGE),
            levels: gpu::texture(device, &levels)?,
            field: create_field(device, grid, TextureUsages::STORAGE_BINDING)?,
            foam: create_foam(device, grid, TextureFormat::Rgba8Unorm, TextureUsages::STORAGE_BINDING)?,
            bindings: Bindings::default(),
            probes: None,
        })
    }

    /// For reading each state.
    fn groups(&mut self) -> Result<[BindGroup; 2]> {
        let mut bind = |from: usize| {
            let size = wgpu::BufferSize::new(size_of::<JobUniform>() as u64);
            let job = wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.jobs, offset: 0, size });
            let [bumps, source, next, sums] = [&self.bumps, &self.states[from], &self.states[1 - from], &self.sums]
                .map(wgpu::Buffer::as_entire_binding);
            self.bindings.get(
                &self.layout,
                &[job, bumps, source, next, sums, View(&self.levels), View(&self.field), View(&self.foam)],
            )
        };
        Ok([bind(0)?, bind(1)?])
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
        gpu::write_rows(queue, self.levels.texture().as_image_copy(), terrain.stride as u32, &terrain.levels);
    }

    fn run(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        series: &Series,
        stirs: &[Stir],
        bumps: &[Bump],
    ) -> Result<()> {
        let (cells, count) = (self.grid.cells.as_ivec2(), series.terms.len());
        let Series { keep, blur, foam_keep, .. } = *series;
        let mut plain = JobUniform {
            cells,
            term_count: count as i32,
            keep,
            blur,
            foam_keep,
            scale: self.grid.cells_a_unit(),
            ..Zeroable::zeroed()
        };
        plain.terms[..count].copy_from_slice(&series.terms);
        // Every step has the same passes. The first job also serves `resolve`, and the stirs come after them.
        let share = if count <= MOST_PASSES { count } else { count.div_ceil(count.div_ceil(PASSES_OF_A_PART)) };
        let part = |(index, first): (usize, usize)| JobUniform {
            first_pass: first as i32,
            passes: share.min(count - first) as i32,
            sums_from: index as u32 % 2,
            ..plain
        };
        let parts: Vec<JobUniform> = (0..count).step_by(share).enumerate().map(part).collect();
        let does_anything = |stir: &Stir| stir.scroll != IVec2::ZERO || !stir.bumps.is_empty();
        let stirring = stirs.iter().filter(|stir| does_anything(stir));
        let stirring = stirring.map(|stir| JobUniform {
            scroll: stir.scroll,
            first_bump: stir.bumps.start as u32,
            end_bump: stir.bumps.end as u32,
            ..plain
        });
        let mut bytes = vec![];
        for job in parts.iter().copied().chain(stirring) {
            bytes.extend_from_slice(bytemuck::bytes_of(&job));
            bytes.resize(bytes.len().next_multiple_of(JOB_STRIDE), 0);
        }
        (self.jobs, self.bumps) =
            (self.make_room(&self.jobs, bytes.len())?, self.make_room(&self.bumps, size_of_val(bumps))?);
        if bytes != self.written {
            queue.write_buffer(&self.jobs, 0, &bytes);
            self.written = bytes;
        }
        if !bumps.is_empty() {
            queue.write_buffer(&self.bumps, 0, bytemuck::cast_slice(bumps));
        }

        let (groups, mut next_stir) = (self.groups()?, parts.len());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        let mut dispatch = |pipeline, state: usize, job: usize, size: IVec2| {
            let count = ((cells + size - 1) / size).as_uvec2();
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, &groups[state], &[(job * JOB_STRIDE) as u32]);
            pass.dispatch_workgroups(count.x, count.y, 1);
        };
        for stir in stirs {
            if does_anything(stir) {
                dispatch(&self.stir, self.current, next_stir, IVec2::new(16, 8));
                (self.current, next_stir) = (1 - self.current, next_stir + 1);
            }
            for (index, part) in parts.iter().enumerate() {
                dispatch(&self.run_passes, self.current, index, TILE - 2 * part.passes);
            }
            self.current = 1 - self.current;
        }
        Ok(())
    }

    fn resolve(&mut self, _: &Queue, encoder: &mut CommandEncoder, is_calm: bool) {
        // `run` has made the same groups before there is anything to resolve.
        let Ok(groups) = self.groups() else { return };
        if is_calm {
            encoder.clear_buffer(&self.states[self.current], 0, None);
        }
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.resolve);
        pass.set_bind_group(0, &groups[self.current], &[0]);
        pass.dispatch_workgroups(self.grid.cells.x.div_ceil(16), self.grid.cells.y.div_ceil(8), 1);
    }

    fn textures(&self) -> [&TextureView; 2] {
        [&self.field, &self.foam]
    }

    fn probe(&mut self, queue: &Queue, encoder: &mut CommandEncoder, question: Question) -> Result<Option<Answer>> {
        let probes = Probes::fit(self.probes.take(), &self.device, &self.kernels, &self.field, question.uvs.len())?;
        self.probes.insert(probes).exchange(queue, encoder, &self.grid, question)
    }

    fn read_heights(&self, encoder: &mut CommandEncoder, held: Area) -> Result<Heights> {
        let mut readback = Readback::new(&self.device, self.states[self.current].size() as usize)?;
        readback.request_buffer(encoder, &self.states[self.current]);
        Ok(Heights { grid: self.grid, held, source: HeightSource::Cells(readback) })
    }
}
