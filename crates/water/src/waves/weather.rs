//! The parameters that follow from the waves' own physics.

use minamo_core::Phases;

use super::spectral::{raised_by, shore_speed};
use crate::math::GRAVITY;
use crate::{Model, WaterParams};

impl WaterParams {
    /// The open sea that a wind of `speed` metres a second raises over `fetch` metres of water. An infinite fetch
    /// gives a fully grown sea.
    pub fn from_wind(speed: f32, fetch: f32) -> Self {
        let (wave_height, wave_length) = raised_by(speed, fetch);
        let sea =
            Self { wave_height: wave_height.min(20.0), wave_length: wave_length.clamp(0.2, 300.0), ..Self::OCEAN };
        Self { wind_speed: speed, swell_height: 0.0, depth: 1000.0, ..sea }
    }

    /// Whether the waves keep their speed in this loop, over a bed or in open water.
    #[doc(hidden)]
    pub fn keeps_pace(&self, phases: Phases, has_bed: bool) -> bool {
        let speed = f64::from(self.wave_speed);
        match self.model {
            _ if self.height() == 0.0 => true,
            Model::Classic => phases.keeps_pace(speed),
            Model::Natural => {
                phases.has_room_for(f64::from(GRAVITY * std::f32::consts::TAU / self.wave_length).sqrt() * speed)
            }
            Model::Spectral => !has_bed || phases.keeps_pace(shore_speed(self) * speed),
        }
    }
}
