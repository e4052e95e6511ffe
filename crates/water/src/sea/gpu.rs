//! The sea in compute shaders.

use glam::{UVec4, Vec4};
use minamo_core::Result;
use minamo_renderer::gpu::{self, Kernels, Layout, slot};
use wgpu::{BindingResource, BufferUsages, CommandEncoder, Device, Queue, TextureView};

use super::backend::{Backend, Foaming, REMEMBERED_TICKS};
use crate::waves::spectral::{LEVELS, SIDE, Spectral, Spectrum, TILES, Wave, most_waves};

/// One transform carries this many fields, and so this many ticks of foam.
const TICKS_AT_ONCE: usize = 8;

/// The coarsest alignment that a device may ask of a uniform's offset.
const STEP_STRIDE: usize = 256;

/// Four cascades, and the ticks.
const JOBS: u32 = 5;

minamo_renderer::gpu_struct! {
    pub struct StepUniform as "Step" {
        tick_turns: [u32; TICKS_AT_ONCE],
        tiles: Vec4,
        most_waves: UVec4,
        turn: u32,
        chop: f32,
        foam_gain: f32,
        foam_threshold: f32,
        ticks: u32,
        first_job: u32,
        foam_kept: f32,
        foam_left: f32,
    }
}

pub struct GpuSea {
    steps: wgpu::Buffer,
    waves: wgpu::Buffer,
    group: wgpu::BindGroup,
    /// Along z, along x, and into the texture.
    pipelines: [wgpu::ComputePipeline; 3],
}

impl GpuSea {
    pub fn new(device: &Device, kernels: &Kernels, maps: &TextureView) -> Result<Self> {
        let storage = |read_only| slot::buffer(wgpu::BufferBindingType::Storage { read_only }, false);
        let level = wgpu::BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: maps.texture().format(),
            view_dimension: wgpu::TextureViewDimension::D2Array,
        };
        let slots =
            [slot::buffer(wgpu::BufferBindingType::Uniform, true), storage(true), storage(false), storage(false)];
        let layout = Layout::with(device, wgpu::ShaderStages::COMPUTE, 0, &[slots, [level; LEVELS]].concat());

        let steps = gpu::buffer(
            device,
            "sea steps",
            (REMEMBERED_TICKS as usize / TICKS_AT_ONCE + 2) * STEP_STRIDE,
            BufferUsages::UNIFORM,
        );
        let [waves, fields, foam] = [4 * size_of::<Wave>(), JOBS as usize * 2 * size_of::<Vec4>(), 4]
            .map(|texel| gpu::buffer(device, "the sea", texel * SIDE * SIDE, BufferUsages::STORAGE));
        let levels: [TextureView; LEVELS] = std::array::from_fn(|level| {
            maps.texture().create_view(&wgpu::TextureViewDescriptor {
                base_mip_level: level as u32,
                mip_level_count: Some(1),
                ..Default::default()
            })
        });
        let step = BindingResource::Buffer(wgpu::BufferBinding {
            buffer: &steps,
            offset: 0,
            size: wgpu::BufferSize::new(size_of::<StepUniform>() as u64),
        });
        let buffers = [step, waves.as_entire_binding(), fields.as_entire_binding(), foam.as_entire_binding()];
        let group = layout.bind(&[buffers, levels.each_ref().map(BindingResource::TextureView)].concat())?;
        let pipelines = ["along_z", "along_x", "store"]
            .map(|entry| kernels.get(&layout, minamo_shaders::SEA_TRANSFORM, entry, &[]));
        Ok(Self { steps, waves, group, pipelines })
    }
}

impl Backend for GpuSea {
    fn set_spectrum(&mut self, queue: &Queue, spectrum: &Spectrum) {
        queue.write_buffer(&self.waves, 0, bytemuck::cast_slice(&spectrum.waves));
    }

    fn run(&mut self, queue: &Queue, encoder: &mut CommandEncoder, sea: &Spectral, foaming: &Foaming) {
        // The cascades go with the last batch of ticks, which in most frames is the only one.
        let batches = foaming.turns.len().div_ceil(TICKS_AT_ONCE).max(1);
        let mut bytes = vec![0; batches * STEP_STRIDE];
        let [along_z, along_x, store] = &self.pipelines;
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (index, bytes) in bytes.chunks_mut(STEP_STRIDE).enumerate() {
            let turns = foaming.turns.chunks(TICKS_AT_ONCE).nth(index).unwrap_or_default();
            let step = StepUniform {
                tick_turns: std::array::from_fn(|tick| turns.get(tick).copied().unwrap_or(0)),
                tiles: TILES.into(),
                most_waves: most_waves().into(),
                turn: sea.turn(),
                chop: sea.chop,
                foam_gain: foaming.gain,
                foam_threshold: foaming.threshold,
                ticks: turns.len() as u32,
                first_job: if index + 1 == batches { 0 } else { JOBS - 1 },
                foam_kept: f32::from(foaming.continues || index > 0),
                foam_left: foaming.left,
            };
            bytes[..size_of::<StepUniform>()].copy_from_slice(bytemuck::bytes_of(&step));
            pass.set_bind_group(0, &self.group, &[(index * STEP_STRIDE) as u32]);
            for pipeline in [along_z, along_x] {
                pass.set_pipeline(pipeline);
                pass.dispatch_workgroups(SIDE as u32, JOBS - step.first_job - u32::from(turns.is_empty()), 1);
            }
        }
        pass.set_pipeline(store);
        pass.dispatch_workgroups(SIDE as u32 / 16, SIDE as u32 / 16, 8);
        queue.write_buffer(&self.steps, 0, &bytes);
    }
}
