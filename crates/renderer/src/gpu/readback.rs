use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use minamo_core::{Error, Result};

use crate::gpu;

/// A buffer on its way from the GPU. Nothing here blocks: results arrive during a later submit or poll of the device.
pub struct Readback {
    buffer: wgpu::Buffer,
    /// Set when a request ends, to whether it succeeded.
    outcome: Option<Arc<OnceLock<bool>>>,
}

impl Readback {
    /// Room for `size` bytes.
    pub fn new(device: &wgpu::Device, size: usize) -> Result<Self> {
        let create = || gpu::buffer(device, "readback", size, wgpu::BufferUsages::MAP_READ);
        Ok(Self { buffer: gpu::checked(device, "too much to read back at once", create)?, outcome: None })
    }

    /// The bytes from one row to the next when `width` texels of `texture` are read back.
    pub fn row_pitch(texture: &wgpu::Texture, width: u32) -> usize {
        let row = width * texture.format().block_copy_size(None).unwrap_or(4);
        row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT) as usize
    }

    /// Whether a request is under way, or its result has not been taken.
    pub fn is_busy(&self) -> bool {
        self.outcome.is_some()
    }

    /// Records a copy of all of `texture`, in rows of [`row_pitch`](Self::row_pitch).
    pub fn request_texture(&mut self, encoder: &mut wgpu::CommandEncoder, texture: &wgpu::Texture) {
        let bytes_per_row = Some(Self::row_pitch(texture, texture.width()) as u32);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row, ..Default::default() };
        let to = wgpu::TexelCopyBufferInfo { buffer: &self.buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
        self.map(encoder);
    }

    /// Records a copy of the start of `buffer`.
    pub fn request_buffer(&mut self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        encoder.copy_buffer_to_buffer(buffer, 0, &self.buffer, 0, self.buffer.size());
        self.map(encoder);
    }

    fn map(&mut self, encoder: &wgpu::CommandEncoder) {
        let outcome = self.outcome.insert(Arc::default()).clone();
        encoder.map_buffer_on_submit(&self.buffer, wgpu::MapMode::Read, .., move |result| {
            outcome.get_or_init(|| result.is_ok());
        });
    }

    /// Hands the result to `read` if it has arrived, and frees the buffer for another request.
    pub fn take<T: Pod, R>(&mut self, read: impl FnOnce(&[T]) -> R) -> Result<Option<R>> {
        let Some(&arrived) = self.outcome.as_ref().and_then(|outcome| outcome.get()) else { return Ok(None) };
        self.outcome = None;
        let bytes = self.buffer.get_mapped_range(..).ok().filter(|_| arrived);
        let bytes = bytes.ok_or_else(|| Error::Limit("the GPU was lost before its result could be read".into()))?;
        let result = read(bytemuck::cast_slice(&bytes));
        drop(bytes);
        self.buffer.unmap();
        Ok(Some(result))
    }
}
