#![doc = include_str!("../README.md")]

mod coast;
mod course;
mod cpu;
mod edit;
mod flow;
mod gpu;
mod grid;
mod height_map;
mod holes;
mod land;
mod lips;
mod params;
mod saving;
mod sea_tick;
mod solver;
mod spring;
mod state;
mod state_bytes;

pub use coast::{Coast, CoastParams};
pub use edit::Edit;
pub use flow::Flow;
pub use height_map::HeightMap;
pub use land::Land;
pub use minamo_core::{Camera, Error, Params, Ray, Result, Solver};
pub use minamo_renderer::{Field, FieldPoint, FieldTextures, OpenSea, SeaState};
pub use params::{Edges, FlowParams};
pub use saving::Saving;
pub use spring::Spring;
pub use state::FlowState;
pub use {glam, wgpu};

#[doc(hidden)]
pub const LAYOUTS: &[minamo_renderer::gpu::StructLayout] =
    &[gpu::Pass::LAYOUT, course::Change::LAYOUT, sea_tick::Site::LAYOUT, minamo_renderer::Throw::LAYOUT];
