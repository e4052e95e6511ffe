//! What steps the water, on the GPU or the CPU, behind one interface.

mod backend;
mod cpu_field;
pub mod dispersive;
mod gpu_probes;
mod heights;
pub mod nine_point;

pub use backend::{Backend, Hardware, Stretch, can_compute};
pub use heights::Heights;
