//! What every Minamo effect shares: the [`Target`] it draws into, the [`Camera`] that looks at it, its clocks, its
//! [parameters](Params) and its [`Error`]s.
//!
//! Each effect crate re-exports what its users need, so few programs depend on this crate by name.

mod camera;
mod clock;
mod color;
#[cfg(feature = "serde")]
pub mod document;
mod error;
mod inspect;
mod params;
mod random;
mod solver;
mod target;

pub use camera::{Camera, Ray, check_transform};
pub use clock::{Phases, StepClock};
pub use color::{Color, linear_to_srgb, srgb_to_linear};
pub use error::{Error, Result, check_finite, find_name};
pub use inspect::Inspect;
pub use params::{Field, Kind, Params, Schema, Settings, Spec, Value, split_condition};
pub use random::Random;
pub use solver::Solver;
pub use target::{Depth, Encoding, Target, Viewport};

#[cfg(feature = "serde")]
#[doc(hidden)]
pub use serde;

#[cfg(feature = "bevy_reflect")]
#[doc(hidden)]
pub mod reflection {
    pub use bevy_reflect;
}
