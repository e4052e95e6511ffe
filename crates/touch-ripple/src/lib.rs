#![doc = include_str!("../README.md")]

mod effect;
mod params;
mod rings;
mod sprite;
mod view;

pub use effect::TouchRipple;
pub use minamo_core::{Camera, Color, Encoding, Error, Inspect, Params, Result, Target, Viewport};
pub use minamo_renderer::{Backdrop, Grab, Image, Picture, Pixels};
pub use params::TouchRippleParams;
pub use rings::MAX_RINGS;
pub use sprite::Sprite;
pub use view::TouchRippleView;
pub use {glam, wgpu};

#[doc(hidden)]
pub const LAYOUTS: &[minamo_renderer::gpu::StructLayout] = &[view::SpriteUniform::LAYOUT, rings::RingsUniform::LAYOUT];
