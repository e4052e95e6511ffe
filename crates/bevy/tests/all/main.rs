//! The plugin in whole apps that draw with no window.

mod game;
mod pictures;
mod things;
mod water;
