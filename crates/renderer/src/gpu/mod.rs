//! The plumbing that the effects, the scenery and the command share. It is no part of the public API.

mod bindings;
mod canvas;
mod pipeline;
mod pipelines;
mod present;
mod readback;
mod readback_ring;
mod resources;
mod solver_choice;
mod uniform;

pub use bindings::*;
pub use canvas::*;
pub use pipeline::*;
pub use pipelines::*;
pub use present::*;
pub use readback::*;
pub use readback_ring::*;
pub use resources::*;
pub use solver_choice::*;
pub use uniform::*;
