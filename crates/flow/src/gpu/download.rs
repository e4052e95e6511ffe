//! The whole state, read back.

use minamo_core::Result;
use minamo_renderer::gpu::Readback;
use wgpu::{Buffer, CommandEncoder, Device};

use super::buffers::{Buffers, unpack};
use crate::FlowState;
use crate::grid::Grid;
use crate::state::Setting;

pub struct Download {
    grid: Grid,
    setting: Setting,
    /// Of the cells, the traces and the control buffer, each with its words once they have come.
    parts: [(Readback, Option<Vec<u32>>); 3],
}

impl Download {
    pub fn start(
        device: &Device,
        encoder: &mut CommandEncoder,
        buffers: &Buffers,
        traced: usize,
        setting: Setting,
    ) -> Result<Self> {
        let mut request = |buffer: &Buffer| {
            let mut readback = Readback::new(device, buffer.size() as usize)?;
            readback.request_buffer(encoder, buffer);
            Ok((readback, None))
        };
        let cells = &buffers.cells[(setting.tick % 2) as usize];
        let parts = [request(cells)?, request(&buffers.traces[traced])?, request(&buffers.control)?];
        Ok(Self { grid: buffers.grid, setting, parts })
    }

    pub fn take(&mut self) -> Result<Option<FlowState>> {
        for (readback, words) in &mut self.parts {
            *words = readback.take(<[u32]>::to_vec)?.or(words.take());
        }
        let [(_, Some(cells)), (_, Some(traces)), (_, Some(control))] = &self.parts else { return Ok(None) };
        let (cells, traces): (&[[f32; 4]], &[[u16; 2]]) = (bytemuck::cast_slice(cells), bytemuck::cast_slice(traces));
        let haste = f32::from_bits(control[(self.setting.tick % 3) as usize]);
        Ok(Some(self.grid.gather(self.setting.clone(), haste, |index| unpack(cells[index], traces[index]))))
    }
}
