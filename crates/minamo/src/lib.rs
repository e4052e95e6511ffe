//! What runs Minamo's effects: the `minamo` command, its window and its exports.
//!
//! To put an effect in your own renderer, depend on that effect's crate instead. This library is public for the
//! examples and the tests, and may change in any release.
//!
//! A module imports only those after it in this list: `example`, `cli`, `bench`, `studio`, `export`, `player`, `scene`, `media`,
//! `gpu`, `interrupt`.

mod bench;
pub mod cli;
pub mod example;
pub mod export;
pub mod gpu;
mod interrupt;
mod media;
pub mod player;
pub mod scene;
pub mod studio;

pub use cli::run_targets;
