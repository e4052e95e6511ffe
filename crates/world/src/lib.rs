#![doc = include_str!("../README.md")]

mod attention;
mod bodies;
mod floater;
mod gesture;
mod grid;
mod lookout;
mod ripple_grids;
mod splashing;
mod world;

pub use bodies::Body;
pub use floater::Floater;
pub use gesture::Gesture;
pub use minamo_click_wave::{self as click_wave, ClickWaveParams, Stencil};
pub use minamo_flow::{self as flow, Coast, CoastParams, Edit, Flow, FlowParams, FlowState, Land, Spring};
pub use minamo_water::*;
pub use ripple_grids::Area;
pub use splashing::Splash;
pub use world::WaterWorld;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/coasts.md")]
struct Coasts;
