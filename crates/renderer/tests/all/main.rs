//! Pictures, skies and meshes, through the public API.

mod inputs;
mod pictures;
mod plumbing;
