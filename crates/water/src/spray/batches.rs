//! The buffers of one view's spray, and their draws.

use minamo_renderer::ThrowCount;
use minamo_shaders::water::spray::mote::{QUADS, THROWN_QUADS};
use wgpu::util::{BufferInitDescriptor, DeviceExt, DrawIndexedIndirectArgs};
use wgpu::{Buffer, Device, RenderPass};

use crate::Quality;

#[derive(Clone)]
pub struct Batches {
    pub indices: Buffer,
    pub instances: (Buffer, u32),
    /// A coast's, which come first.
    pub throws: Option<(Buffer, ThrowCount)>,
    pub quality: Quality,
}

/// Of one burst.
pub fn quad_indices(device: &Device) -> Buffer {
    let indices: Vec<u16> =
        (0..QUADS as u16).flat_map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| 4 * quad + corner)).collect();
    let contents = bytemuck::cast_slice(&indices);
    device.create_buffer_init(&BufferInitDescriptor {
        label: Some("spray"),
        contents,
        usage: wgpu::BufferUsages::INDEX,
    })
}

impl Batches {
    pub fn draw(&self, pass: &mut RenderPass<'_>) {
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint16);
        if let Some((throws, count)) = &self.throws {
            let quality = self.quality as usize;
            pass.set_vertex_buffer(0, throws.slice(..));
            match count {
                ThrowCount::Known(count) => pass.draw_indexed(0..6 * THROWN_QUADS[quality] as u32, 0, 0..*count),
                ThrowCount::Draws(draws) => {
                    pass.draw_indexed_indirect(draws, (quality * size_of::<DrawIndexedIndirectArgs>()) as u64)
                }
            }
        }
        pass.set_vertex_buffer(0, self.instances.0.slice(..));
        pass.draw_indexed(0..6 * QUADS, 0, 0..self.instances.1);
    }
}
