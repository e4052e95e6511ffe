//! The backend of the models whose step reads a cell's eight neighbours. It only works where waves can have reached.

mod backend;
mod cpu;
mod gpu;
mod islands;
mod kernel;
mod schedule;

pub use backend::NinePoint;
pub use gpu::{BatchUniform, ResolveUniform};
pub use kernel::{Retime, Weights};
pub use schedule::Stamp;
