#![doc = include_str!("../README.md")]

mod coasts;
mod earthworks;
mod light;
mod model;
mod nature;
mod orbit;
mod places;
mod plan;
pub mod pond;
mod props;
mod renderer;
mod valley;
mod valleys;

pub use light::LightParams;
pub use orbit::Orbit;
pub use places::Place;
pub use renderer::{MAX_CRATES, Scenery};
pub use valley::Valley;

#[doc(hidden)]
pub const LAYOUTS: &[minamo_renderer::gpu::StructLayout] = &[renderer::WorldUniform::LAYOUT];
