#![doc = include_str!("../README.md")]

mod course;
mod cpu;
mod edit;
mod flow;
mod gpu;
mod grid;
mod height_map;
mod holes;
mod land;
mod params;
mod saving;
mod spring;
mod state;
mod state_bytes;

pub use edit::Edit;
pub use flow::Flow;
pub use height_map::HeightMap;
pub use land::Land;
pub use minamo_core::{Error, Params, Ray, Result, Solver};
pub use minamo_renderer::{Field, FieldPoint, FieldTextures};
pub use params::{Edges, FlowParams};
pub use saving::Saving;
pub use spring::Spring;
pub use state::FlowState;
pub use {glam, wgpu};

#[doc(hidden)]
pub const LAYOUTS: &[minamo_renderer::gpu::StructLayout] = &[gpu::Pass::LAYOUT, course::Change::LAYOUT];
