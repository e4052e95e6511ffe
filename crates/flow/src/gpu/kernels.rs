//! The compute pipelines, their bind groups, and the pass that runs them.

use glam::UVec2;
use minamo_core::Result;
use minamo_renderer::FieldTextures;
use minamo_renderer::gpu::{self, Layout, slot};
use minamo_shaders::{
    FLOW_CHANGE, FLOW_FEED, FLOW_FIELD, FLOW_GATHER, FLOW_SHIFT, FLOW_STEP, FLOW_THROWS, FLOW_TRACES,
};
use wgpu::BindingResource::TextureView as View;
use wgpu::{BindGroup, BindingResource, BindingType, Buffer, BufferBindingType, CommandEncoder, Device, Queue};

use super::buffers::Buffers;
use super::outbox::Outbox;
use super::pass::Pass;
use super::storage::storage;
use crate::course::Change;

/// The bytes from one dispatch's uniform to the next.
const PASS_STRIDE: usize = 256;

/// Room for this many dispatches and changes, to begin with.
const FIRST_ROOM: usize = 256;

const READ: BindingType = slot::buffer(BufferBindingType::Storage { read_only: true }, false);
const WRITE: BindingType = slot::buffer(BufferBindingType::Storage { read_only: false }, false);

pub fn can_compute(limits: &wgpu::Limits) -> bool {
    limits.max_storage_buffers_per_shader_stage >= 4
        && limits.max_storage_textures_per_shader_stage >= 3
        && limits.max_compute_invocations_per_workgroup >= 256
}

pub fn can_compute_surf(limits: &wgpu::Limits) -> bool {
    can_compute(limits) && limits.max_storage_buffers_per_shader_stage >= 6
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kernel {
    Step,
    Change,
    Traces,
    Field,
    /// Only a coast has these.
    Shift,
    Feed,
    Throws,
    Gather,
}

const KERNELS: [Kernel; 8] = [
    Kernel::Step,
    Kernel::Change,
    Kernel::Traces,
    Kernel::Field,
    Kernel::Shift,
    Kernel::Feed,
    Kernel::Throws,
    Kernel::Gather,
];

pub struct Dispatch {
    pub kernel: Kernel,
    /// Which of each pair of buffers is the newer.
    pub cells: usize,
    pub traces: usize,
    pub groups: UVec2,
    pub pass: Pass,
}

pub struct Kernels {
    device: Device,
    pipelines: Vec<(Layout, wgpu::ComputePipeline)>,
    passes: Buffer,
    changes: Buffer,
    /// By kernel, and then by the newer cells and traces.
    groups: Vec<BindGroup>,
}

fn passes_for(device: &Device, count: usize) -> Buffer {
    gpu::buffer(device, "flow's passes", count * PASS_STRIDE, wgpu::BufferUsages::UNIFORM)
}

impl Kernels {
    pub fn new(device: &Device, buffers: &Buffers, outbox: &Outbox) -> Result<Self> {
        let surf = [("SURF", buffers.sea.is_some().into())];
        let compile = |source: &str, entry: &str, own: &[BindingType]| {
            let slots = [&[slot::buffer(BufferBindingType::Uniform, true), WRITE, READ], own].concat();
            let layout = Layout::with(device, wgpu::ShaderStages::COMPUTE, 0, &slots);
            let pipeline = layout.compute(source, entry, &surf[..usize::from(source.contains("override SURF"))]);
            (layout, pipeline)
        };
        let [levels, motion, shape] = FieldTextures::FORMATS.map(slot::storage_texture);
        let mut kernels = Self {
            device: device.clone(),
            pipelines: vec![
                compile(FLOW_STEP, "step", &[WRITE]),
                compile(FLOW_CHANGE, "change", &[WRITE, READ]),
                compile(FLOW_TRACES, "trace", &[READ, WRITE]),
                compile(FLOW_FIELD, "field", &[READ, WRITE, levels, motion, shape]),
            ],
            passes: passes_for(device, FIRST_ROOM),
            changes: storage(device, FIRST_ROOM * size_of::<Change>())?,
            groups: vec![],
        };
        if buffers.sea.is_some() {
            kernels.pipelines.extend([
                compile(FLOW_SHIFT, "shift", &[WRITE, READ, WRITE, READ]),
                compile(FLOW_FEED, "feed", &[WRITE, READ, READ]),
                compile(FLOW_THROWS, "watch", &[READ, READ, WRITE]),
                compile(FLOW_GATHER, "gather", &[READ, WRITE, WRITE]),
            ]);
        }
        kernels.bind(buffers, outbox).map(|()| kernels)
    }

    pub fn bind(&mut self, buffers: &Buffers, outbox: &Outbox) -> Result<()> {
        let FieldTextures { levels, motion, shape, .. } = &buffers.textures;
        let size = wgpu::BufferSize::new(size_of::<Pass>() as u64);
        let pass = BindingResource::Buffer(wgpu::BufferBinding { buffer: &self.passes, offset: 0, size });
        let group = |index: usize| {
            let [cells, other_cells] = [0, 1].map(|other| buffers.cells[(index / 2 + other) % 2].as_entire_binding());
            let [traces, other_traces] = [0, 1].map(|other| buffers.traces[(index + other) % 2].as_entire_binding());
            let whole = Buffer::as_entire_binding;
            let own = match (KERNELS[index / 4], &buffers.sea) {
                (Kernel::Step, _) => vec![cells, other_cells],
                (Kernel::Change, _) => vec![other_cells, cells, whole(&self.changes)],
                (Kernel::Traces, _) => vec![cells, traces, other_traces],
                (Kernel::Field, _) => {
                    vec![cells, traces, whole(&outbox.buffer), View(levels), View(motion), View(shape)]
                }
                (Kernel::Shift, Some(sea)) => vec![cells, other_cells, traces, other_traces, whole(&sea.berths)],
                (Kernel::Feed, Some(sea)) => vec![other_cells, cells, whole(&sea.berths), whole(&sea.nodes)],
                (Kernel::Throws, Some(sea)) => {
                    vec![cells, whole(&sea.sites), whole(&sea.unshifted), whole(&sea.throws)]
                }
                (Kernel::Gather, Some(sea)) => vec![cells, whole(&sea.throws), whole(&sea.flying), whole(&sea.draws)],
                (_, None) => unreachable!("only a coast has this kernel"),
            };
            self.pipelines[index / 4].0.bind(&[vec![pass.clone(), buffers.control.as_entire_binding()], own].concat())
        };
        self.groups = (0..4 * self.pipelines.len()).map(group).collect::<Result<_>>()?;
        Ok(())
    }

    pub fn record(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        buffers: &Buffers,
        outbox: &Outbox,
        dispatches: &[Dispatch],
        changes: &[Change],
    ) -> Result<()> {
        if dispatches.is_empty() {
            return Ok(());
        }
        if (dispatches.len() * PASS_STRIDE) as u64 > self.passes.size() {
            self.passes = passes_for(&self.device, dispatches.len().next_power_of_two());
            self.bind(buffers, outbox)?;
        }
        if size_of_val(changes) as u64 > self.changes.size() {
            self.changes = storage(&self.device, size_of_val(changes))?;
            self.bind(buffers, outbox)?;
        }
        let mut passes = vec![0; dispatches.len() * PASS_STRIDE];
        for (room, dispatch) in passes.chunks_mut(PASS_STRIDE).zip(dispatches) {
            room[..size_of::<Pass>()].copy_from_slice(bytemuck::bytes_of(&dispatch.pass));
        }
        queue.write_buffer(&self.passes, 0, &passes);
        if !changes.is_empty() {
            queue.write_buffer(&self.changes, 0, bytemuck::cast_slice(changes));
        }

        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (offset, &Dispatch { kernel, cells, traces, groups, .. }) in (0..).step_by(PASS_STRIDE).zip(dispatches) {
            pass.set_pipeline(&self.pipelines[kernel as usize].1);
            pass.set_bind_group(0, &self.groups[4 * kernel as usize + 2 * cells + traces], &[offset]);
            pass.dispatch_workgroups(groups.x, groups.y, 1);
        }
        Ok(())
    }
}
