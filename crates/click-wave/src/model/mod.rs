//! The equations of the water. A model says what a gesture does to the water, and which backend steps it.

mod classic;
mod dispersive;
mod smooth;
mod wave_model;

pub use dispersive::Dispersive;
pub use smooth::WAVELENGTH;
pub use wave_model::{Splashes, Stroke, WAKE_DELAY, WaveModel};

use crate::grid::Grid;
use crate::{ClickWaveParams, Model};

/// The model that `params` chooses, for these parameters on this grid.
pub fn choose(params: &ClickWaveParams, grid: &Grid) -> Box<dyn WaveModel> {
    let params = *params;
    let grid = *grid;
    match params.model {
        Model::Smooth => Box::new(smooth::Smooth::new(params, grid)),
        Model::Dispersive => Box::new(dispersive::Dispersive::new(params, grid)),
        Model::Classic => Box::new(classic::Classic { params, grid }),
    }
}
