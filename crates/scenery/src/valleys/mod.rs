//! Places where water runs downhill.

pub mod brook;
pub mod fall;
pub mod ground;
pub mod own_land;
pub mod vale;
