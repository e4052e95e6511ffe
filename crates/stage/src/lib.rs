//! Minamo's effects in ready-made scenes, each behind one interface: the [`Pane`].
//!
//! The `minamo` command, its window and the web package all run these. Nothing here opens a window or a file.

mod canvas;
mod catalogue;
mod inputs;
mod orbit;
mod pane;
pub mod panes;
mod present;
mod scenery;

pub use canvas::Canvas;
pub use catalogue::{Effect, PaneSpec};
pub use inputs::{Defaults, Inputs};
pub use orbit::Orbit;
pub use pane::{Action, Frame, HeightMap, Pane, Pointer};
pub use present::{Finish, Present};
pub use scenery::{Place, Scenery};

#[doc(hidden)]
pub const LAYOUTS: &[minamo_renderer::gpu::StructLayout] = &[scenery::WorldUniform::LAYOUT];
