//! Short forms of the wgpu calls that every effect makes.

mod pipeline;
mod resources;
mod uniform;

pub use pipeline::*;
pub use resources::*;
pub use uniform::*;
