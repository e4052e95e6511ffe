//! Water that leaves the surface. `shaders/src/water/spray` draws it.

mod batches;
mod burst;
mod instances;

pub use batches::{Batches, quad_indices};
pub use burst::{Burst, BurstKind, keep_lasting};
pub use instances::{Instance, Marks, Spray};
