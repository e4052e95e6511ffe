//! Which passes a view needs.

use minamo_core::{Encoding, Inspect, Target};

use super::programs::Passes;
use super::sight::{Immersion, Sight};
use super::switches::{Features, Setup, switches};
use crate::{Model, Quality};

/// Through this many times `clarity`, next to nothing of the background shows.
const OPAQUE_DEPTH: f32 = 5.0;

pub struct Plan<'a> {
    pub setup: Setup,
    sight: &'a Sight<'a>,
    target: &'a Target,
    inspect: Inspect,
    /// The classic model and the debug views are the surface alone.
    is_lit: bool,
}

impl<'a> Plan<'a> {
    pub fn new(sight: &'a Sight<'a>, target: &'a Target, inspect: Inspect, has_backdrop: bool) -> Self {
        let params = &sight.moment.params;
        let is_lit = params.model != Model::Classic && inspect == Inspect::Off;
        // Its one tint would not follow a field's depths.
        let shows_background =
            !has_backdrop && sight.moment.simulated().is_none() && params.depth < OPAQUE_DEPTH * params.clarity;
        let setup = Setup {
            has_backdrop,
            mirrors_screen: has_backdrop
                && params.mirror_scene
                && params.quality != Quality::Low
                && sight.lighting.reflection.is_none(),
            reversed_z: target.is_reversed_z(&sight.viewpoint.camera),
            is_tinted: is_lit && shows_background && target.encoding == Encoding::Srgb,
        };
        Self { setup, sight, target, inspect, is_lit }
    }

    /// With `any_spray`, it has that pass whether or not there is some now.
    pub fn passes(&self, features: Features, immersion: Immersion, any_spray: bool) -> Passes {
        let Self { ref setup, sight, target, inspect, is_lit } = *self;
        let waves = &sight.state.waves;
        Passes {
            source: waves.source().shader(),
            switches: switches(sight, target, setup, features, immersion.is_diving),
            inspect,
            shape: sight.shape,
            tint: setup.is_tinted,
            underwater: is_lit && immersion.is_diving && immersion.is_wet && setup.has_backdrop,
            shafts: is_lit && immersion.is_diving,
            spray: is_lit && (any_spray || !sight.spray.instances.is_empty() || sight.moment.surf.is_some()),
        }
    }
}
