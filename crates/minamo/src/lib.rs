//! What runs Minamo's effects: the `minamo` command, its window and its exports.
//!
//! To put an effect in your own renderer, depend on that effect's crate instead. This library is public for the
//! examples and the tests, and may change in any release.

mod bench;
pub mod cli;
pub mod export;
mod ffmpeg;
mod gpu;
mod labels;
mod layout;
mod movie;
mod player;
pub mod scene;
mod staging;
pub mod studio;
mod timer;
mod ui_renderer;
mod window;

pub use cli::{run_example, run_targets};
pub use gpu::Gpu;
pub use layout::Layout;
pub use player::{Output, Player};
