//! A list that the shader reads from a texture, since WebGL2 has no storage buffers.

use minamo_core::Result;
use minamo_renderer::gpu;
use wgpu::{Device, Queue, TextureFormat, TextureUsages, TextureView};

pub struct Table {
    pub view: TextureView,
    /// Texels in a row.
    width: u32,
    written: Vec<u8>,
}

impl Table {
    pub fn new(device: &Device, format: TextureFormat, width: u32) -> Self {
        Self { view: gpu::placeholder(device, format), width, written: vec![] }
    }

    /// Writes whole rows if they have changed, into a taller texture if they need one.
    pub fn write(&mut self, device: &Device, queue: &Queue, rows: &[u8]) -> Result<()> {
        if rows == self.written {
            return Ok(());
        }
        let (texture, format) = (self.view.texture(), self.view.texture().format());
        let height = rows.len() as u32 / (self.width * format.block_copy_size(None).unwrap_or(4));
        if texture.width() != self.width || texture.height() < height {
            let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
            let size = [self.width, height.next_power_of_two()];
            self.view = gpu::texture(device, &gpu::describe("the ripples", size, format, usage))?;
        }
        gpu::write_rows(queue, self.view.texture().as_image_copy(), self.width, rows);
        rows.clone_into(&mut self.written);
        Ok(())
    }
}
