//! Reads the field at a few points, a frame or two late, without waiting for the GPU.

use glam::Vec2;
use minamo_core::Result;
use minamo_renderer::gpu::{self, Kernels, Layout, ReadbackRing, slot};
use wgpu::{BindingResource, BufferUsages, CommandEncoder, Device, Queue, TextureView};

use crate::grid::Grid;
use crate::probes::{Answer, Question, Sample};

pub struct GpuProbes {
    device: Device,
    points: wgpu::Buffer,
    group: wgpu::BindGroup,
    pipeline: wgpu::ComputePipeline,
    readbacks: ReadbackRing<Question>,
}

impl GpuProbes {
    /// `old`, if that has room for `count`.
    pub fn fit(
        old: Option<Self>,
        device: &Device,
        kernels: &Kernels,
        field: &TextureView,
        count: usize,
    ) -> Result<Self> {
        if let Some(old) = old.filter(|old| count as u64 * 16 <= old.points.size()) {
            return Ok(old);
        }
        let size = count.next_power_of_two().max(64) * 16;
        let points = gpu::buffer(device, "wave probes", size, BufferUsages::STORAGE | BufferUsages::COPY_SRC);
        let storage = slot::buffer(wgpu::BufferBindingType::Storage { read_only: false }, false);
        let layout = Layout::with(device, wgpu::ShaderStages::COMPUTE, 0, &[slot::TEXTURE, slot::SAMPLER, storage]);
        let sampler = gpu::sampler(device, wgpu::AddressMode::ClampToEdge, 1);
        let resources =
            [BindingResource::TextureView(field), BindingResource::Sampler(&sampler), points.as_entire_binding()];
        Ok(Self {
            group: layout.bind(&resources)?,
            pipeline: kernels.get(&layout, minamo_shaders::CLICK_WAVE_PROBE, "probe", &[]),
            readbacks: ReadbackRing::default(),
            device: device.clone(),
            points,
        })
    }

    pub fn exchange(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        grid: &Grid,
        question: Question,
    ) -> Result<Option<Answer>> {
        let sample = |&[height, x, y, _]: &[f32; 4]| Sample { height, slope: Vec2::new(x, y) };
        let samples = |asked: &Question, texels: &[[f32; 4]]| texels[..asked.uvs.len()].iter().map(sample).collect();
        let mut newest = None;
        while let Some(answer) = self.readbacks.take(samples)? {
            newest = Some(answer);
        }
        if !self.readbacks.has_room() {
            return Ok(newest);
        }
        let points: Vec<_> = question.uvs.iter().map(|uv| [grid.to_water(*uv), Vec2::ZERO]).collect();
        queue.write_buffer(&self.points, 0, bytemuck::cast_slice(&points));
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(points.len().div_ceil(64) as u32, 1, 1);
        drop(pass);
        self.readbacks.request_buffer(&self.device, encoder, &self.points, question)?;
        Ok(newest)
    }
}
