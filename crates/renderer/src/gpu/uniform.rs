use bytemuck::Pod;
use wgpu::{BindingResource, BufferUsages, Device, Queue};

use super::buffer;

/// A uniform buffer that is written only when its value changes.
pub struct Uniform<T> {
    buffer: wgpu::Buffer,
    written: T,
}

impl<T: Pod> Uniform<T> {
    /// A zeroed buffer.
    pub fn new(device: &Device) -> Self {
        Self { buffer: buffer(device, "uniform", size_of::<T>(), BufferUsages::UNIFORM), written: T::zeroed() }
    }

    /// Makes `value` what the next submit sees.
    pub fn write(&mut self, queue: &Queue, value: &T) {
        if bytemuck::bytes_of(value) != bytemuck::bytes_of(&self.written) {
            queue.write_buffer(&self.buffer, 0, bytemuck::bytes_of(value));
            self.written = *value;
        }
    }

    /// The buffer, for a bind group.
    pub fn binding(&self) -> BindingResource<'_> {
        self.buffer.as_entire_binding()
    }
}

/// A field's name and offset, and what names its type.
pub type FieldLayout = (&'static str, usize, fn() -> &'static str);

/// Where the fields of a struct from [`gpu_struct!`](crate::gpu_struct) lie. A test compares it with the WGSL.
#[derive(Debug)]
pub struct StructLayout {
    /// The struct's name in WGSL.
    pub name: &'static str,
    /// Its size in bytes.
    pub size: usize,
    /// The name, the offset and the Rust type of each field.
    pub fields: &'static [FieldLayout],
}

/// Declares the Rust twin of the WGSL struct named after `as`, with its [`StructLayout`] as `LAYOUT`.
#[macro_export]
macro_rules! gpu_struct {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident as $wgsl:literal {
        $($(#[$field_doc:meta])* $field_visibility:vis $field:ident: $type:ty,)+
    }) => {
        $(#[$doc])*
        #[repr(C)]
        #[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
        $visibility struct $name { $($(#[$field_doc])* $field_visibility $field: $type,)+ }

        impl $name {
            /// Where the fields lie.
            pub const LAYOUT: $crate::gpu::StructLayout = $crate::gpu::StructLayout {
                name: $wgsl,
                size: size_of::<Self>(),
                fields: &[$((stringify!($field), std::mem::offset_of!(Self, $field), std::any::type_name::<$type>),)+],
            };
        }
    };
}
