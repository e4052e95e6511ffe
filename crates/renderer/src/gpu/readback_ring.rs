use std::collections::VecDeque;

use bytemuck::Pod;
use minamo_core::Result;

use super::Readback;

/// Enough for a fresh result in every frame.
const IN_FLIGHT: usize = 3;

/// Readbacks that take turns, for something that is read in every frame. Each carries a `Note` of what was asked.
pub struct ReadbackRing<Note> {
    /// Oldest first, each with its size in bytes.
    requests: VecDeque<(Readback, usize, Note)>,
    spare: Vec<(Readback, usize)>,
}

impl<Note> Default for ReadbackRing<Note> {
    fn default() -> Self {
        Self { requests: VecDeque::new(), spare: vec![] }
    }
}

impl<Note> ReadbackRing<Note> {
    /// Whether to make another request. While the GPU is behind, a frame goes without.
    pub fn has_room(&self) -> bool {
        self.requests.len() < IN_FLIGHT
    }

    /// Records a copy of all of `buffer`.
    pub fn request_buffer(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
        note: Note,
    ) -> Result<()> {
        self.request_start(device, encoder, buffer, buffer.size() as usize, note)
    }

    /// Records a copy of its first `size` bytes.
    pub fn request_start(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        buffer: &wgpu::Buffer,
        size: usize,
        note: Note,
    ) -> Result<()> {
        self.request(device, size, note, |readback| readback.request_buffer(encoder, buffer))
    }

    /// Records a copy of all of `texture`, in rows of [`Readback::row_pitch`].
    pub fn request_texture(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        note: Note,
    ) -> Result<()> {
        let size = Readback::row_pitch(texture, texture.width()) * texture.height() as usize;
        self.request(device, size, note, |readback| readback.request_texture(encoder, texture))
    }

    fn request(
        &mut self,
        device: &wgpu::Device,
        size: usize,
        note: Note,
        record: impl FnOnce(&mut Readback),
    ) -> Result<()> {
        let mut readback = match self.spare.pop() {
            Some((readback, spare_size)) if spare_size == size => readback,
            _ => Readback::new(device, size)?,
        };
        record(&mut readback);
        self.requests.push_back((readback, size, note));
        Ok(())
    }

    /// The oldest request's note and what `read` makes of its result, if that has arrived.
    pub fn take<T: Pod, R>(&mut self, read: impl FnOnce(&Note, &[T]) -> R) -> Result<Option<(Note, R)>> {
        let Some((mut readback, size, note)) = self.requests.pop_front() else { return Ok(None) };
        let Some(result) = readback.take(|items| read(&note, items))? else {
            self.requests.push_front((readback, size, note));
            return Ok(None);
        };
        self.spare.push((readback, size));
        Ok(Some((note, result)))
    }
}
