#![doc = include_str!("../README.md")]

mod body;
mod effect;
mod grid;
mod impulse;
mod look;
mod model;
mod params;
mod placement;
mod probes;
mod simulation;
mod solver;
mod sources;
mod stencil;
mod terrain;
mod timeline;
mod view;

pub use body::Body;
pub use effect::ClickWave;
pub use minamo_core::{Camera, Color, Encoding, Error, Inspect, Params, Ray, Result, Solver, Target, Viewport};
pub use minamo_renderer::{Backdrop, Geometry, Grab, Hit, Image, Picture, Pixels, Sky};
pub use params::{ClickWaveParams, Edges, Model};
pub use probes::Sample;
pub use simulation::Simulation;
pub use solver::Heights;
pub use stencil::Stencil;
pub use view::ClickWaveView;
pub use {glam, wgpu};

#[doc(hidden)]
pub const LAYOUTS: &[minamo_renderer::gpu::StructLayout] = &[
    look::Look::LAYOUT,
    solver::dispersive::Bump::LAYOUT,
    solver::dispersive::JobUniform::LAYOUT,
    solver::nine_point::Retime::LAYOUT,
    solver::nine_point::Stamp::LAYOUT,
    solver::nine_point::BatchUniform::LAYOUT,
    solver::nine_point::ResolveUniform::LAYOUT,
];
