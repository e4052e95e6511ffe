use minamo_core::{Error, Result};
use minamo_renderer::gpu;
use wgpu::{Buffer, BufferUsages, Device};

/// A buffer that kernels read and write, or an error that says how to make it fit.
pub fn storage(device: &Device, bytes: usize) -> Result<Buffer> {
    let limits = device.limits();
    let limit = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size);
    if bytes as u64 > limit {
        return Err(Error::Limit(format!(
            "the flow needs a buffer of {} MiB, and this device allows {}; use fewer cells, or ask for the adapter's own limits",
            bytes.div_ceil(1 << 20),
            limit >> 20
        )));
    }
    gpu::checked(device, "the flow", || {
        gpu::buffer(device, "flow", bytes, BufferUsages::STORAGE | BufferUsages::COPY_SRC)
    })
}
