//! What the tests of Minamo's crates share: a device, known pictures, frames to compare, and a plain host.
#![allow(missing_docs)]

mod checks;
mod host;
mod pictures;
mod rig;
mod shot;

pub use checks::*;
pub use host::*;
pub use minamo_renderer::gpu::Canvas;
pub use pictures::*;
pub use rig::*;
pub use shot::*;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/first-frame.md")]
struct FirstFrame;
