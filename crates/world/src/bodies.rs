//! Things in the host's world, and how each lies in the water.

use std::collections::BTreeMap;
use std::time::Duration;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use minamo_click_wave::Body as Waterline;
use minamo_core::{Error, Result, check_finite};
use minamo_water::Waves;

/// In metres a second. What seems to move faster has been put somewhere else.
pub const FASTEST: f32 = 200.0;

/// Ripples feel a body sink at most this many m/s, times the root of its beam. The rest of that water is thrown up as a
/// splash, and would else stand on it as a heap.
const PLUNGING: f32 = 1.6;

/// Something that pushes the water as it moves, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Body {
    /// Its beam, height and length.
    pub size: Vec3,
    /// Of its middle.
    pub position: Vec3,
    /// From its own space, in which its bow points along -z, to the world.
    pub rotation: Quat,
    /// Whether a camera's ripple grid may centre on it. Otherwise it only leaves a wake where a grid already is.
    pub is_followed: bool,
}

impl Body {
    /// One that a grid may follow.
    pub fn new(size: impl Into<Vec3>, position: impl Into<Vec3>, rotation: Quat) -> Self {
        Self { size: size.into(), position: position.into(), rotation, is_followed: true }
    }

    pub(crate) fn validate(&self) -> Result<()> {
        check_finite("a body's position", self.position.as_ref())?;
        if !(0.9..1.1).contains(&self.rotation.length()) {
            return Err(Error::Value(format!("a body's rotation must be a unit quaternion, not {}", self.rotation)));
        }
        match self.size.to_array().iter().all(|side| (1e-3..=1e3).contains(side)) {
            true => Ok(()),
            false => Err(Error::Value(format!("each side of a body must be from 0.001 to 1000 m, not {}", self.size))),
        }
    }

    /// How far it reaches into the water. That falls again as it sinks out of sight. `None` where there is no water.
    fn draught(&self, waves: &Waves) -> Option<f32> {
        let keel = waves.water_at(self.position)?.height - self.position.y + self.size.y / 2.0;
        Some(keel.min(2.0 * self.size.y - keel))
    }
}

/// A body that is over or in the water.
pub struct Afloat {
    pub waterline: Waterline,
    pub is_followed: bool,
    moved_at: Duration,
    measured_at: Duration,
}

#[derive(Default)]
pub struct Bodies {
    pub afloat: BTreeMap<u64, Afloat>,
}

impl Bodies {
    /// A grid of this `side` flows as one. It takes the current at the body nearest to its middle, or else there.
    pub fn current_near(&self, center: Vec2, side: f32, waves: &Waves) -> Vec2 {
        let places = self.afloat.values().map(|afloat| afloat.waterline.position);
        let nearest = places.min_by(|a, b| a.distance(center).total_cmp(&b.distance(center)));
        let at = nearest.filter(|at| at.distance(center) < side / 2.0).unwrap_or(center);
        waves.flow_at([at.x, 0.0, at.y]).xz()
    }

    /// Notes a move, and returns how the body lies, if it is over water.
    ///
    /// `waves` are those of the frame, so the draught is only measured for a body's last move before it.
    pub fn follow(
        &mut self,
        id: u64,
        body: Option<Body>,
        time: Duration,
        waves: &Waves,
        is_last: bool,
    ) -> Option<Waterline> {
        let before = self.afloat.remove(&id);
        let body = body?;
        let kept = before.as_ref().filter(|_| !is_last);
        let mut waterline = Waterline {
            position: body.position.xz(),
            heading: (body.rotation * Vec3::NEG_Z).xz().normalize_or(Vec2::X),
            length: body.size.z,
            beam: body.size.x,
            draught: kept.map(|before| before.waterline.draught).or_else(|| body.draught(waves))?,
            velocity: Vec3::ZERO,
        };
        if let Some(before) = &before {
            let since = |then: Duration| time.saturating_sub(then).as_secs_f32().max(1e-6);
            let deepest = before.waterline.draught.max(0.0) + PLUNGING * body.size.x.sqrt() * since(before.measured_at);
            waterline.draught = waterline.draught.min(deepest);
            let moved = (waterline.position - before.waterline.position) / since(before.moved_at);
            let velocity =
                Vec3::new(moved.x, (before.waterline.draught - waterline.draught) / since(before.measured_at), moved.y);
            waterline.velocity = match time == before.moved_at {
                // The clock is paused.
                true => before.waterline.velocity,
                false if velocity.length() > FASTEST => Vec3::ZERO,
                false => velocity,
            };
        }
        let measured_at = kept.map_or(time, |before| before.measured_at);
        self.afloat.insert(id, Afloat { waterline, is_followed: body.is_followed, moved_at: time, measured_at });
        Some(waterline)
    }
}
