//! What one camera has of the water in one frame.

use glam::{Vec2, Vec3, Vec3Swizzles};
use minamo_core::{Camera, Error, Result};
use minamo_renderer::{Field, FieldPoint, Mesh};
use minamo_shaders::water::disturbance::HIGHEST_DISTURBANCE;

use crate::base::Calm;
use crate::mesh::Shape;
use crate::mesh::blocks::Blocks;
use crate::moment::Moment;
use crate::spray::Spray;
use crate::state::State;
use crate::viewpoint::Viewpoint;
use crate::{Lighting, Patch};

/// Ripples are taken to be lower than this many of their units of height.
const HIGHEST_RIPPLE: f32 = 2.0;

/// In wave heights: how far the surface may be from where it is taken to be, if the waves are asked and if they are not.
const DOUBT: [f32; 2] = [0.1, 1.3];

const CORNERS: [[f32; 2]; 4] = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]];

/// All crests together reach under one wave height up, and this many sideways.
const SIDEWAYS_REACH: f32 = 2.4;

/// A field's water rises at most this many metres a second. Numbers that are older than this many seconds tell nothing.
const FASTEST_RISE: f32 = 10.0;
const STALE: f32 = 0.25;

pub struct Sight<'a> {
    pub state: &'a State,
    pub moment: &'a Moment,
    pub shape: Shape,
    pub mesh: &'a Mesh,
    pub lighting: &'a Lighting,
    pub disturbance: Option<&'a Patch>,
    pub viewpoint: Viewpoint,
    /// Calm water at the camera.
    pub calm: Calm,
    pub spray: Spray,
}

/// Where the near plane is, beside the water.
#[derive(Clone, Copy)]
pub struct Immersion {
    /// Some of it may be lower than the surface.
    pub is_diving: bool,
    /// There is water there, and not a floor or dry land.
    pub is_wet: bool,
    /// All of it is surely under water.
    pub is_sunk: bool,
}

impl<'a> Sight<'a> {
    pub fn new(state: &'a State, camera: &Camera, lighting: &'a Lighting, disturbance: usize) -> Result<Self> {
        let (moment, (shape, mesh)) =
            state.moment.as_ref().zip(state.meshes.current()).ok_or_else(Error::not_updated)?;
        let base = &state.waves.base;
        let viewpoint = Viewpoint::new(camera, base.middle.y, moment.origin);
        let calm = base.calm_at(viewpoint.focus + viewpoint.origin);
        let disturbance = moment.disturbances.get(disturbance);
        let spray = Spray::new(moment, &state.waves, &viewpoint);
        Ok(Self { state, moment, shape, mesh, lighting, disturbance, viewpoint, calm, spray })
    }

    /// The y of the plane that touches calm water at the camera. All is relative to the viewpoint.
    pub fn calm_height(&self, at: Vec2) -> f32 {
        self.calm.height - self.viewpoint.origin.y + self.calm.slope.dot(at - self.viewpoint.focus.xz())
    }

    /// The relative y of the plane in which the scene is mirrored.
    pub fn mirror_height(&self) -> f32 {
        self.state.waves.base.middle.y - self.viewpoint.origin.y
    }

    /// Metres in the disturbance's unit of height.
    pub fn disturbance_height(&self) -> f32 {
        self.disturbance.map_or(0.0, |patch| patch.height_unit() * patch.gain(&self.moment.params))
    }

    /// Waves and ripples move no vertex further.
    pub fn reach(&self) -> f32 {
        let rivers = self.moment.surf.as_ref().map_or(0.0, |surf| surf.place.heights[1] - self.calm.height);
        rivers.max(0.0) + SIDEWAYS_REACH * self.moment.params.height() + HIGHEST_DISTURBANCE * self.disturbance_height()
    }

    pub fn blocks(&self) -> Option<Blocks<'a>> {
        let Moment { field, params, .. } = self.moment;
        field.as_ref().map(|field| Blocks::new(field, params, &self.viewpoint, self.reach()))
    }

    /// The field's numbers may be late, so the shader has the last word.
    fn immersion_in(&self, field: &Field) -> Immersion {
        let Viewpoint { camera, origin, .. } = self.viewpoint;
        let late = field.lateness.as_secs_f32();
        let doubt = HIGHEST_RIPPLE * self.disturbance_height()
            + DOUBT[1] * self.moment.params.height()
            + 0.01
            + FASTEST_RISE * late;
        let may_be_under = |corner: [f32; 2]| {
            let point = camera.ray(corner).origin + origin;
            // White water heaves.
            let heave = |water: &FieldPoint| water.foam * self.moment.params.foam * field.place.cell;
            field.surface_at(point.xz()).is_some_and(|water| point.y < water.height + heave(&water) + doubt)
        };
        Immersion { is_diving: late > STALE || CORNERS.into_iter().any(may_be_under), is_wet: true, is_sunk: false }
    }

    pub fn immersion(&self) -> Immersion {
        if let Some(field) = &self.moment.field {
            return self.immersion_in(field);
        }
        let Viewpoint { camera, origin, .. } = self.viewpoint;
        let waves = &self.state.waves;
        let wave_height = self.moment.params.height();
        // Between the corners of a wide near plane there may be a whole wave, and a spectral sea is dear to ask.
        let is_rough = camera.is_orthographic() || self.state.sea.is_some();
        let doubt = HIGHEST_RIPPLE * self.disturbance_height() + 1e-3 + wave_height * DOUBT[usize::from(is_rough)];
        let clearance = |corner: Vec3| {
            let surf = waves.base.surf_at((corner + origin).xz()).filter(|surf| surf.depth > 0.0);
            let above_calm = corner.y - self.calm_height(corner.xz()) - surf.map_or(0.0, |surf| surf.height);
            let is_clear = is_rough || above_calm.abs() > wave_height + doubt;
            if is_clear { above_calm } else { corner.y + origin.y - waves.filtered_height(corner + origin, 0.0).1 }
        };
        let clearances = CORNERS.map(|corner| clearance(camera.ray(corner).origin));

        let eye = camera.eye() + origin;
        let calm = waves.base.calm_at(eye);
        let is_wet = waves.base.holds(eye, &calm, calm.height);
        Immersion {
            is_diving: clearances.iter().any(|clearance| *clearance < doubt),
            is_wet,
            // A mesh may dip lower further on.
            is_sunk: is_wet && self.shape != Shape::Host && clearances.iter().all(|clearance| *clearance < -doubt),
        }
    }
}
