//! The plumbing that the effects, the scenery and the command share. It is no part of the public API.

mod bindings;
mod canvas;
mod pipeline;
mod pipelines;
mod present;
mod readback;
mod resources;
mod uniform;

pub use bindings::*;
pub use canvas::*;
pub use pipeline::*;
pub use pipelines::*;
pub use present::*;
pub use readback::*;
pub use resources::*;
pub use uniform::*;
