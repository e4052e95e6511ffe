//! Something in the water, and the impulses by which it pushes it.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};
use minamo_core::{Error, Result, check_finite};

use crate::grid::Grid;
use crate::impulse::{Impulse, Shape};
use crate::terrain::Terrain;

const GRAVITY: f32 = 9.81;

/// A body that is not moved again goes on at its velocity for this many seconds, and then stays.
pub const COASTING: f64 = 0.25;

/// A dome this many times as wide as a hull holds about as much water.
const DOME_WIDTH: f32 = 1.7;

/// The usual bump is above 0 out to 0.41 of its radius.
const BUMP_WIDTH: f32 = 2.2;

/// In cells. A narrower body would be mostly grid noise, so it is widened and made as much shallower.
const NARROWEST: f32 = 4.5;

/// Between these Froude numbers, a hull goes from leaving no foam to leaving the most.
const FOAMING: [f32; 2] = [0.1, 0.55];

/// A body leaves foam as it sinks faster than this Froude number.
const PLUNGING: f32 = 0.4;

/// A splash's crater is as deep as its radius, up to this many metres and this share of the grid's side.
const DEEPEST_CRATER: f32 = 3.0;
const DEEPEST_CRATER_SHARE: f32 = 0.25;

/// Between these radii in metres, a splash goes from leaving no foam to leaving the most.
const FOAMING_SPLASH: [f32; 2] = [0.1, 0.6];

/// Something in the water, in metres. Its waterline is an ellipse.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Body {
    /// The world's x and z of its middle.
    pub position: Vec2,
    /// Where its bow points, along x and z.
    pub heading: Vec2,
    /// From bow to stern.
    pub length: f32,
    /// From side to side.
    pub beam: f32,
    /// How far under the surface it reaches. At 0 or less it is clear of the water.
    pub draught: f32,
    /// Through the water, in metres a second. It sinks as y falls.
    pub velocity: Vec3,
}

impl Body {
    /// A round body at rest.
    pub fn round(position: impl Into<Vec2>, diameter: f32, draught: f32) -> Self {
        Self {
            position: position.into(),
            heading: Vec2::X,
            length: diameter,
            beam: diameter,
            draught,
            velocity: Vec3::ZERO,
        }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        let Self { position, heading, length, beam, draught, velocity } = *self;
        check_finite(
            "a body's position, draught and velocity",
            [position.extend(draught), velocity].map(Into::<[f32; 3]>::into).as_flattened(),
        )?;
        let is_sound =
            heading.try_normalize().is_some() && [length, beam].iter().all(|side| (1e-3..=1e3).contains(side));
        is_sound
            .then_some(())
            .ok_or_else(|| Error::Value("a body needs a heading, and a length and beam from 0.001 to 1000 m".into()))
    }
}

/// A body with its place in f64, which is as exact far from the origin as at it.
#[derive(Clone, Copy, PartialEq)]
pub struct Hull {
    pub at: DVec2,
    /// Its own `position` is unused.
    pub body: Body,
}

impl Hull {
    pub fn after(self, seconds: f64) -> Self {
        let moved = self.body.velocity * seconds.clamp(0.0, COASTING) as f32;
        // Deeper than it is wide, a body moves the surface no more.
        let draught = (self.body.draught - moved.y).clamp(0.0, self.body.beam);
        Self { at: self.at + moved.xz().as_dvec2(), body: Body { draught, ..self.body } }
    }
}

/// From 0 to 1, as `value` goes from one end to the other.
fn ramp(value: f32, [start, end]: [f32; 2]) -> f32 {
    ((value - start) / (end - start)).clamp(0.0, 1.0)
}

/// The grid at one step.
pub struct Placed<'a> {
    pub grid: &'a Grid,
    /// A cell's side, in metres.
    pub cell: f64,
    /// In cells.
    pub center: DVec2,
    pub step: u64,
    pub time: f64,
}

impl Placed<'_> {
    /// The water rises where a body has come, and falls where it has left.
    pub fn push(&self, before: Hull, now: Hull, impulses: &mut Vec<Impulse>) {
        let Body { heading, length, beam, draught, velocity, .. } = now.body;
        let has_moved = now.at != before.at || heading != before.body.heading;
        // A body that has jumped leaves no wake on the way.
        if has_moved && before.body.draught > 0.0 && now.at.distance(before.at) < length.max(beam).into() {
            let dome = Shape { is_dome: true, ..Default::default() };
            let foam = ramp(velocity.xz().length() / (GRAVITY * length).sqrt(), FOAMING);
            impulses.extend(self.impulse(before, -before.body.draught, DOME_WIDTH, dome));
            impulses.extend(self.impulse(now, before.body.draught, DOME_WIDTH, Shape { foam, ..dome }));
        }
        if draught != before.body.draught {
            let foam = (-velocity.y / (GRAVITY * beam).sqrt() - PLUNGING).clamp(0.0, 1.0);
            let shape = Shape { foam, ..Default::default() };
            impulses.extend(self.impulse(now, draught - before.body.draught, BUMP_WIDTH, shape));
        }
    }

    /// The crater of a round thing that is dropped in. As a drop does, it keeps to its own side of a wall.
    pub fn splash(&self, terrain: &Terrain, at: DVec2, radius: f32) -> Option<Impulse> {
        let side = self.cell as f32 * self.grid.cells_a_side;
        let depth = radius.min(DEEPEST_CRATER).min(DEEPEST_CRATER_SHARE * side);
        let hull = Hull { at, body: Body::round(Vec2::ZERO, 2.0 * radius, 0.0) };
        let shape = Shape { foam: ramp(radius, FOAMING_SPLASH), ..Default::default() };
        let free = self.impulse(hull, -depth, BUMP_WIDTH, shape)?;
        let (center, radius) = terrain.fit(free.center, free.radius)?;
        // However shallow, it keeps the water awake as long as a drop does.
        let strength = free.height.abs().max(1.0);
        Some(Impulse { center, radius, height: free.height * radius / free.radius, strength, ..free })
    }

    fn impulse(&self, Hull { at, body }: Hull, metres: f32, width: f32, shape: Shape) -> Option<Impulse> {
        let cell = self.cell as f32;
        let cells = self.grid.cells.as_vec2();
        let own = Vec2::new(body.length, body.beam) * width / (2.0 * cell);
        let radii = own.max(Vec2::splat(NARROWEST));
        let height = metres * (own / radii).element_product() / (cell * self.grid.cells_a_unit());
        let center = (at / self.cell - self.center).as_vec2() + cells / 2.0 - 0.5;
        let shape = Shape { length: body.heading.normalize() * radii.x / radii.y, ..shape };
        let impulse =
            Impulse { step: self.step, time: self.time, center, radius: radii.y, height, strength: height, shape };
        ((center - center.clamp(Vec2::ZERO, cells)).length() < radii.max_element()).then_some(impulse)
    }
}
