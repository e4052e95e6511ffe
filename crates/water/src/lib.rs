#![doc = include_str!("../README.md")]

mod effect;
mod horizon_mesh;
mod noise;
mod params;
mod patch;
mod surface;
mod uniform;
mod view;
mod waves;

pub use effect::Water;
pub use minamo_core::{Camera, Color, Encoding, Error, Inspect, Params, Result, Target, Viewport};
pub use minamo_renderer::{Backdrop, Geometry, Green, Image, Pixels, Sky, Sun};
pub use params::{Model, WaterParams};
pub use patch::Patch;
pub use view::WaterView;
pub use waves::Waves;
pub use {glam, wgpu};

#[doc(hidden)]
pub const LAYOUTS: &[minamo_renderer::gpu::StructLayout] =
    &[uniform::WaterUniform::LAYOUT, waves::ClassicUniform::LAYOUT, waves::FourWaves::LAYOUT];
