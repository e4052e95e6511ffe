#![doc = include_str!("../README.md")]

mod light;
mod model;
mod nature;
mod orbit;
mod places;
mod plan;
pub mod pond;
mod props;
mod renderer;

pub use light::LightParams;
pub use orbit::Orbit;
pub use places::Place;
pub use renderer::Scenery;

#[doc(hidden)]
pub const LAYOUTS: &[minamo_renderer::gpu::StructLayout] = &[renderer::WorldUniform::LAYOUT];
