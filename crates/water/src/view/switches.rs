//! What a view's pipelines are compiled for: the twin of `switches.wesl`.

use minamo_core::{Encoding, Target};
use minamo_renderer::Picture;

use super::sight::Sight;
use crate::Quality;
use crate::mesh::Shape;

/// In metres. On coarser cells, the pool of light under a lamp would show them.
const FINEST_LAMP_CELL: f32 = 0.35;

/// Features that come and go in play. A shader that has one draws the same without it, only slower.
#[derive(Clone, Copy, PartialEq)]
pub struct Features(u16);

impl Features {
    const NAMES: [&str; 13] = [
        "DISTURBED",
        "WAKE",
        "LAMPS",
        "HULLS",
        "FOG",
        "SLOPED",
        "WAVES",
        "NORMALS",
        "FOAM",
        "CAUSTICS",
        "ACCENTS",
        "SPLASHED",
        "RAIN",
    ];
    /// The first two, and the foam and the marks of a splash.
    const RIPPLES: Self = Self(0b1001_0000_0011);
    const LAMPS: Self = Self(0b100);
    const ALL: Self = Self((1 << Self::NAMES.len()) - 1);

    pub fn needed_by(sight: &Sight<'_>) -> Self {
        let params = &sight.moment.params;
        let has_wake = sight.disturbance.is_some_and(|patch| patch.foam.is_some() && patch.foam_gain(params) > 0.0);
        let is_splashed = sight.spray.mark_count > 0;
        let needs: [bool; Self::NAMES.len()] = [
            sight.disturbance.is_some(),
            has_wake,
            !sight.lighting.lamps.is_empty(),
            !sight.moment.hulls.is_empty(),
            sight.lighting.fog.is_some(),
            sight.state.waves.base.is_sloped(),
            params.height() > 0.0,
            params.normal_strength > 0.0,
            params.foam > 0.0 || has_wake || is_splashed,
            params.caustics > 0.0,
            params.rim + params.specular_gain > 0.0,
            is_splashed,
            params.rain > 0.0,
        ];
        Self(needs.iter().rev().fold(0, |bits, needed| bits << 1 | u16::from(*needed)))
    }

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// What a warm-up compiles, cheapest first: these, these with ripples, and all there are.
    pub fn steps_up(self) -> Vec<Self> {
        let mut steps = vec![self, Self(self.0 | Self::RIPPLES.0), Self::ALL];
        steps.dedup();
        steps
    }
}

/// What stays as it is while a scene plays.
pub struct Setup {
    pub has_backdrop: bool,
    pub mirrors_screen: bool,
    pub reversed_z: bool,
    pub is_tinted: bool,
}

pub type Switches = Vec<(&'static str, bool)>;

pub fn switches(sight: &Sight<'_>, target: &Target, setup: &Setup, features: Features, is_diving: bool) -> Switches {
    let &Sight { moment, shape, lighting, .. } = sight;
    let params = &moment.params;
    let planar = lighting.reflection.as_ref().map(|planar| Picture::new(&planar.view).encoding_in(target));
    let has_fine_mesh = shape.finest_cell(moment) <= FINEST_LAMP_CELL;
    let fixed = [
        ("ROUGH", params.quality == Quality::Low),
        ("FINE", params.quality == Quality::High),
        ("REVERSED_Z", setup.reversed_z),
        ("MULTISAMPLED", target.samples > 1),
        ("DEPTHLESS", target.depth.is_none()),
        ("BACKDROP", setup.has_backdrop),
        ("TINTED", setup.is_tinted),
        ("ENDLESS", matches!(shape, Shape::Endless(_))),
        ("BED", moment.bed.is_some() || moment.surf.is_some()),
        ("SURF", moment.surf.is_some()),
        ("FIELD", shape == Shape::Field),
        ("FLOW_MAP", moment.flow.is_some()),
        ("TWO_PHASES", params.flow_speed > 0.0 || moment.river().is_some() || moment.loop_period.is_some()),
        ("MIRROR", planar.is_some() || setup.mirrors_screen),
        ("TRACED", setup.mirrors_screen && shape == Shape::Field),
        ("MIRROR_ENCODED", planar == Some(Encoding::Srgb)),
        ("SHADOW", lighting.shadow.is_some()),
        ("SHADOW_LAYERS", lighting.shadow.as_ref().is_some_and(|shadow| shadow.has_layers())),
        ("POOLS_BY_VERTEX", features.has(Features::LAMPS) && has_fine_mesh && params.quality != Quality::High),
        ("DIVING", is_diving),
    ];
    (0..).zip(Features::NAMES).map(|(bit, name)| (name, features.has(Features(1 << bit)))).chain(fixed).collect()
}
