#![doc = include_str!("../README.md")]

mod effect;
mod params;
mod ripple;
mod screen;
mod table;
mod view;

pub use effect::{GrabRipple, MAX_RIPPLES};
pub use minamo_core::{Camera, Encoding, Error, Inspect, Params, Ray, Result, Target, Viewport};
pub use minamo_renderer::{Backdrop, Image, Pixels};
pub use params::{GrabRippleParams, Model};
pub use ripple::{Placement, Ripple};
pub use view::GrabRippleView;
pub use {glam, wgpu};

#[doc(hidden)]
pub const LAYOUTS: &[minamo_renderer::gpu::StructLayout] = &[view::Bend::LAYOUT];
