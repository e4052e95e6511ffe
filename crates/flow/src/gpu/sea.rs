//! What a coast keeps on the GPU beside its water.

use std::sync::Arc;

use glam::{UVec2, Vec4};
use minamo_core::Result;
use minamo_renderer::{Throw, gpu};
use minamo_shaders::water::spray::mote::THROWN_QUADS;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{Buffer, BufferUsages, CommandEncoder, Device, Queue};

use super::storage::storage;
use crate::course::Tick;
use crate::grid::Grid;
use crate::sea_tick::{Berth, MAX_SITES, Nodes, SeaTick, Site};

pub struct Sea {
    pub berths: Buffer,
    pub nodes: Buffer,
    pub sites: Buffer,
    pub throws: Buffer,
    /// The throws as they were before a shift.
    pub unshifted: Buffer,
    /// Those that are to be drawn, and their indirect draws.
    pub flying: Buffer,
    pub draws: Buffer,
    pub site_count: u32,
    /// What `nodes` holds, in order.
    frames: Vec<Arc<Nodes>>,
}

impl Sea {
    pub fn new(device: &Device, grid: &Grid) -> Result<Self> {
        let usage = BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::COPY_SRC;
        let throws = || gpu::buffer(device, "spray", MAX_SITES * size_of::<Throw>(), usage);
        Ok(Self {
            berths: storage(device, grid.length * size_of::<Berth>())?,
            nodes: storage(device, size_of::<Vec4>())?,
            sites: storage(device, MAX_SITES * size_of::<Site>())?,
            throws: throws(),
            unshifted: throws(),
            flying: throws(),
            draws: device.create_buffer_init(&BufferInitDescriptor {
                label: Some("spray"),
                contents: bytemuck::cast_slice(&THROWN_QUADS.map(|quads| [6 * quads as u32, 0, 0, 0, 0])),
                usage: BufferUsages::STORAGE | BufferUsages::INDIRECT,
            }),
            site_count: 0,
            frames: vec![],
        })
    }

    /// Uploads what these ticks need. It returns whether a buffer had to be made anew.
    pub fn write(
        &mut self,
        device: &Device,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        grid: &Grid,
        ticks: &[Tick],
    ) -> Result<bool> {
        let ticks = || ticks.iter().filter_map(|tick| tick.sea.as_ref());
        if let Some(shift) = ticks().find_map(|tick| tick.shift.as_ref()) {
            queue.write_buffer(&self.berths, 0, bytemuck::cast_slice(&grid.lay_berths(&shift.berths, |berth| *berth)));
            queue.write_buffer(&self.sites, 0, bytemuck::cast_slice(&shift.sites));
            encoder.copy_buffer_to_buffer(&self.throws, 0, &self.unshifted, 0, None);
            self.site_count = shift.sites.len() as u32;
        }
        if ticks().flat_map(|tick| &tick.frames).all(|nodes| self.place_of(nodes).is_some()) {
            return Ok(false);
        }
        self.frames.clear();
        for nodes in ticks().flat_map(|tick| &tick.frames) {
            if self.place_of(nodes).is_none() {
                self.frames.push(nodes.clone());
            }
        }
        let values = self.frames.iter().map(|nodes| &nodes.values[..]).collect::<Vec<_>>().concat();
        let bytes = size_of_val(&values[..]);
        // The first call runs many seconds, and needs far more room than the rest.
        let is_unfit = !(bytes..8 * bytes).contains(&(self.nodes.size() as usize));
        if is_unfit {
            self.nodes = storage(device, bytes)?;
        }
        queue.write_buffer(&self.nodes, 0, bytemuck::cast_slice(&values));
        Ok(is_unfit)
    }

    /// Where in `nodes` the two frames of a tick start, once it has been written.
    pub fn frames_of(&self, tick: &SeaTick) -> UVec2 {
        tick.frames.each_ref().map(|nodes| (self.place_of(nodes).unwrap_or(0) * nodes.values.len()) as u32).into()
    }

    fn place_of(&self, nodes: &Arc<Nodes>) -> Option<usize> {
        self.frames.iter().position(|other| Arc::ptr_eq(other, nodes))
    }
}
