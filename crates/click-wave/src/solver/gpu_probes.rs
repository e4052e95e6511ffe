//! Reads the field at a few points, a frame or two late, without waiting for the GPU.

use glam::Vec2;
use minamo_core::Result;
use minamo_renderer::gpu::{self, Kernels, Layout, Readback, slot};
use wgpu::{BindingResource, BufferUsages, CommandEncoder, Device, Queue, TextureView};

use crate::Sample;
use crate::grid::Grid;
use crate::probes::Question;
use crate::solver::Answer;

/// Enough requests in flight for a fresh answer in every frame.
const IN_FLIGHT: usize = 3;

pub struct Probes {
    points: wgpu::Buffer,
    group: wgpu::BindGroup,
    pipeline: wgpu::ComputePipeline,
    /// The oldest request first.
    readbacks: Vec<(Readback, Option<Question>)>,
}

impl Probes {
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
            readbacks: (0..IN_FLIGHT).map(|_| Ok((Readback::new(device, size)?, None))).collect::<Result<_>>()?,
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
        let mut newest = None;
        for (readback, asked) in &mut self.readbacks {
            let count = asked.as_ref().map_or(0, |asked| asked.uvs.len());
            let sample = |&[height, x, y, _]: &[f32; 4]| Sample { height, slope: Vec2::new(x, y) };
            if let Some(samples) = readback.take(|answers| answers[..count].iter().map(sample).collect())? {
                newest = asked.take().map(|asked| (asked, samples));
            }
        }
        let Some(free) = self.readbacks.iter().position(|(readback, _)| !readback.is_busy()) else { return Ok(newest) };
        let points: Vec<_> = question.uvs.iter().map(|uv| [grid.to_water(*uv), Vec2::ZERO]).collect();
        queue.write_buffer(&self.points, 0, bytemuck::cast_slice(&points));
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.group, &[]);
        pass.dispatch_workgroups(points.len().div_ceil(64) as u32, 1, 1);
        drop(pass);
        self.readbacks[free..].rotate_left(1);
        let (readback, asked) = &mut self.readbacks[IN_FLIGHT - 1];
        readback.request_buffer(encoder, &self.points);
        *asked = Some(question);
        Ok(newest)
    }
}
