//! One [`Pane`](crate::Pane) for each effect.

mod bend;
mod coast;
mod flow;
mod plate;
mod pond;
mod touch;
mod water;
mod wave;

pub(crate) use bend::has_lasting_ripple;
pub use bend::{BendPane, SceneBendPane};
pub use coast::{CoastPane, SurfParams};
pub use flow::{FlowPane, RiverParams};
pub use plate::PlatePane;
pub use pond::{PondPane, PondParams};
pub use touch::TouchPane;
pub use water::WaterPane;
pub use wave::{MeshWavePane, WavePane};
