//! Minamo's effects in ready-made scenes, each behind one interface: the [`Pane`].
//!
//! The `minamo` command, its window and the web package all run these. Nothing here opens a window or a file.

mod catalogue;
mod drop_spec;
mod inputs;
mod keys;
mod motion;
mod pane;
pub mod panes;
mod spring_spec;
mod steering;

pub use catalogue::{Effect, PaneSpec};
pub use drop_spec::DropSpec;
pub use inputs::{BuiltIn, Inputs};
pub use keys::{CAMERA, Keys};
pub use pane::{Action, Frame, HeightMap, Pane, Pointer};
pub use spring_spec::SpringSpec;
pub use steering::Steering;
