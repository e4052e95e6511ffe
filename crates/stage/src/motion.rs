//! What moves in a pane when nothing touches it.

use std::time::Duration;

use minamo_click_wave::ClickWaveParams;
use minamo_core::{Phases, Result};
use minamo_grab_ripple::GrabRippleParams;
use minamo_scenery::Place;
use minamo_water::WaterParams;

use crate::catalogue::{CUBE_SPIN, Effect, PaneSpec};
use crate::panes::{PondParams, RiverParams, SurfParams};

/// About how fast the ripples of click-wave's wind turn, in radians a second.
const WIND_TURNING: f64 = 2.6;

impl PaneSpec {
    /// Whether `holds` is true of it at time 0 or at any key.
    fn ever(&self, holds: impl Fn(&Self) -> Result<bool>) -> bool {
        let mut times = self.keys.iter().flat_map(|keys| keys.times()).chain([0.0]);
        times.any(|seconds| self.at(seconds).and_then(|pane| holds(&pane)).unwrap_or(false))
    }

    /// Whether the effect shows nothing until it is touched. `walls_move` says that the obstacles are a video.
    pub fn needs_touches(&self, walls_move: bool) -> bool {
        !self.ever(|pane| {
            Ok(match pane.effect() {
                Effect::ClickWave => {
                    let params: ClickWaveParams = pane.settings.to_params()?;
                    walls_move || params.rain > 0.0 || has_wind(&params)
                }
                Effect::Pond => pane
                    .settings
                    .to_params()
                    .map(|pond: PondParams| pond.rain > 0.0 || (pond.wakes && pane.light.props))?,
                Effect::GrabRipple => crate::panes::has_lasting_ripple(&pane.settings),
                Effect::TouchRipple => false,
                Effect::Water | Effect::Flow | Effect::Coast => true,
            })
        })
    }

    /// Whether all that moves in it can be fitted to a loop of this length at about its own speed.
    pub fn keeps_pace(&self, period: Duration, has_picture: bool) -> bool {
        let phases = Phases::new(Duration::ZERO, Some(period));
        // A crate that has landed stays.
        self.drops.is_empty()
            && !self.ever(|pane| {
                Ok(!match pane.effect() {
                    Effect::ClickWave => {
                        (!has_wind(&pane.settings.to_params()?) || phases.has_room_for(WIND_TURNING))
                            && (pane.scenery != Some("cube") || phases.keeps_pace(CUBE_SPIN))
                    }
                    Effect::GrabRipple => {
                        let params: GrabRippleParams = pane.settings.to_params()?;
                        phases.keeps_pace(params.turning()) && (has_picture || Place::Plaza.keeps_pace(phases))
                    }
                    Effect::Pond | Effect::TouchRipple => true,
                    Effect::Flow => pane.settings.to_params::<RiverParams>()?.water().keeps_pace(phases, false),
                    Effect::Coast => pane.settings.to_params::<SurfParams>()?.water().keeps_pace(phases, true),
                    Effect::Water => {
                        let params: WaterParams = pane.settings.to_params()?;
                        params.keeps_pace(phases, matches!(pane.place_of_water(), Place::Beach | Place::Rocks))
                    }
                })
            })
    }
}

fn has_wind(params: &ClickWaveParams) -> bool {
    params.horizon * params.wind > 0.0
}
