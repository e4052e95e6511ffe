//! The window's contents: panes to touch, a panel to tune them, and a clock to scrub.
//!
//! What it shows is always a function of its scene and the time, so a saved scene renders the same frames.
//!
//! `state` holds the [`Studio`], and imports only its parts. The files that add to it import `state`, and `screen`
//! puts them together.

mod clock;
mod export_job;
mod exporting;
mod file_rows;
mod files;
mod framing;
mod history;
mod leaving;
mod opening;
mod panel;
mod pointer;
mod roles;
mod saving;
mod screen;
mod shortcuts;
mod sizes;
mod sliders;
mod stage;
mod state;
mod timeline;
mod transport;
mod unsaved;
mod widgets;
pub(crate) mod window;

pub use screen::Screen;
pub use state::Studio;
