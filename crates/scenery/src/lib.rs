#![doc = include_str!("../README.md")]

mod model;
mod nature;
mod orbit;
mod places;
mod plan;
pub mod pond;
mod props;
mod renderer;

pub use orbit::Orbit;
pub use places::Place;
pub use renderer::Scenery;

#[doc(hidden)]
pub const LAYOUTS: &[minamo_renderer::gpu::StructLayout] = &[renderer::WorldUniform::LAYOUT];
