//! Places where water runs downhill.

pub mod brook;
mod ground;
pub mod own_land;
pub mod vale;
