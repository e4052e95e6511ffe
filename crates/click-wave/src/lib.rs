#![doc = include_str!("../README.md")]

mod effect;
mod grid;
mod look;
mod params;
mod probes;
mod schedule;
mod simulation;
mod solver;
mod sources;
mod stencil;
mod terrain;

pub use effect::ClickWave;
pub use minamo_core::{Camera, Encoding, Error, Inspect, Params, Ray, Result, Target, Viewport};
pub use minamo_renderer::{Backdrop, Geometry, Grab, Hit, Image, Picture, Pixels, Sky};
pub use params::{ClickWaveParams, Edges, Model, Solver};
pub use simulation::Simulation;
pub use solver::{Heights, Sample};
pub use stencil::Stencil;
pub use {glam, wgpu};

#[doc(hidden)]
pub const LAYOUTS: &[minamo_renderer::gpu::StructLayout] =
    &[look::Look::LAYOUT, schedule::Stamp::LAYOUT, solver::BatchUniform::LAYOUT, solver::ResolveUniform::LAYOUT];
