//! Times stretches of GPU work with timestamp queries.

use anyhow::Result;
use minamo_renderer::gpu::{self, Readback};

use crate::gpu::Gpu;

pub struct GpuTimer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readback: Readback,
    microseconds_a_tick: f64,
    /// A dispatch that does nothing, where an empty pass gets no timestamps.
    filler: Option<wgpu::ComputePipeline>,
    /// Whether the stretch being recorded is timed. None is while the last result is on its way.
    running: bool,
}

impl GpuTimer {
    /// `None` on a device with no timestamps.
    pub fn new(gpu: &Gpu) -> Result<Option<Self>> {
        Self::with(gpu, gpu.adapter.get_info().backend == wgpu::Backend::Metal)
    }

    fn with(gpu: &Gpu, fills_passes: bool) -> Result<Option<Self>> {
        if !gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Ok(None);
        }
        Ok(Some(Self {
            queries: gpu.device.create_query_set(&wgpu::QuerySetDescriptor {
                label: None,
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            resolved: gpu::buffer(
                &gpu.device,
                "timestamps",
                16,
                wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
            ),
            readback: Readback::new(&gpu.device, 16)?,
            microseconds_a_tick: f64::from(gpu.queue.get_timestamp_period()) / 1000.0,
            filler: fills_passes.then(|| {
                let layout = gpu::Layout::with(&gpu.device, wgpu::ShaderStages::COMPUTE, 0, &[]);
                layout.compute("@compute @workgroup_size(1) fn idle() {}", "idle", &[])
            }),
            running: false,
        }))
    }

    pub fn start(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.running = !self.readback.is_busy();
        if self.running {
            self.stamp(encoder, 0);
        }
    }

    pub fn stop(&mut self, encoder: &mut wgpu::CommandEncoder) {
        if std::mem::take(&mut self.running) {
            self.stamp(encoder, 1);
            encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
            self.readback.request_buffer(encoder, &self.resolved);
        }
    }

    /// A pass of its own, since not every device can write a timestamp between passes.
    fn stamp(&self, encoder: &mut wgpu::CommandEncoder, index: u32) {
        let writes = wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        };
        let mut pass =
            encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes: Some(writes) });
        if let Some(filler) = &self.filler {
            pass.set_pipeline(filler);
            pass.dispatch_workgroups(1, 1, 1);
        }
    }

    /// The last stretch in microseconds, once it has arrived.
    pub fn take(&mut self) -> Result<Option<f64>> {
        Ok(self.readback.take(|ticks: &[u64]| ticks[1].saturating_sub(ticks[0]) as f64 * self.microseconds_a_tick)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stretch_is_timed_with_empty_passes_and_with_filled_ones() {
        let gpu = Gpu::headless().unwrap();
        for fills_passes in [false, true] {
            let mut timer = GpuTimer::with(&gpu, fills_passes).unwrap().expect("an adapter with timestamps");
            gpu.submit(|encoder| {
                timer.start(encoder);
                timer.stop(encoder);
                anyhow::Ok(())
            })
            .unwrap();
            gpu.wait().unwrap();
            assert!(timer.take().unwrap().is_some_and(|microseconds| microseconds > 0.0));
        }
    }
}
