use std::time::Duration;

use glam::Vec3;
use minamo_core::{Error, Result, check_finite};
use minamo_shaders::water::splashes::MARKED;
use minamo_shaders::water::spray::splash::{JET_SPEED, JET_START};
use minamo_shaders::water::spray::thrown::MIST_HANGING;

use crate::math::{GRAVITY, ease};

/// The most that are kept.
const MAX_BURSTS: usize = 8192;

/// In metres a second. A faster one is drawn as if it were not.
const FASTEST: f32 = 60.0;

/// Water that leaves the surface at one time and place. All that follows is a function of the time.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Burst {
    /// What it is.
    pub kind: BurstKind,
    /// Where on the surface.
    pub at: Vec3,
    /// In metres a second: of the thing that lands, or of the water that is thrown.
    pub velocity: Vec3,
    /// In metres, from 0.001 to 100: of the thing that lands, or of where the water comes from.
    pub radius: f32,
    /// When. It may lie ahead.
    pub time: Duration,
}

/// The kinds of [`Burst`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum BurstKind {
    /// Something lands: a crown, a jet, drops, rings and bubbles.
    Splash,
    /// White water flies, as off a bow.
    Spray,
}

impl Burst {
    /// A thing of this radius lands on the water.
    pub fn splash(at: impl Into<Vec3>, velocity: impl Into<Vec3>, radius: f32, time: Duration) -> Self {
        Self { kind: BurstKind::Splash, at: at.into(), velocity: velocity.into(), radius, time }
    }

    /// White water is thrown from a patch of this radius.
    pub fn spray(at: impl Into<Vec3>, velocity: impl Into<Vec3>, radius: f32, time: Duration) -> Self {
        Self { kind: BurstKind::Spray, ..Self::splash(at, velocity, radius, time) }
    }

    /// Refuses numbers that cannot be drawn.
    pub fn validate(&self) -> Result<()> {
        check_finite("a burst's place and velocity", [self.at.to_array(), self.velocity.to_array()].as_flattened())?;
        match (1e-3..=100.0).contains(&self.radius) {
            true => Ok(()),
            false => Err(Error::Value(format!("a splash's radius must be from 0.001 to 100 m, not {}", self.radius))),
        }
    }

    /// As it is drawn. A splash always goes down, and one that skims digs in by a share of its speed.
    pub(crate) fn launch(&self) -> Vec3 {
        let velocity = self.velocity.clamp_length_max(FASTEST);
        match self.kind {
            BurstKind::Splash => velocity.with_y(-(-velocity.y).max(0.3 * velocity.length()).max(0.1)),
            BurstKind::Spray => velocity,
        }
    }

    /// The radius of a splash's crater, which grows with the fourth root of the Froude number.
    pub(crate) fn crater(&self) -> f32 {
        self.radius * (0.85 * (self.launch().y.powi(2) / (GRAVITY * self.radius)).powf(0.25)).max(1.1)
    }

    /// From 0 for the clear film of a pebble, to 1 for white water. It follows the Weber number.
    pub(crate) fn air(&self) -> f32 {
        let onset = if self.kind == BurstKind::Splash { -2.0 } else { 0.0 };
        ease(onset, 3.2, (self.launch().length_squared() * self.radius).ln())
    }

    /// The seconds for which any of it is in the air.
    pub(crate) fn flight(&self) -> f32 {
        let speed = self.launch().length();
        match self.kind {
            BurstKind::Splash => {
                (JET_START + 2.0) * (self.crater() / GRAVITY).sqrt() + 4.0 * JET_SPEED * speed / GRAVITY
            }
            BurstKind::Spray => 2.0 * speed / GRAVITY + MIST_HANGING,
        }
    }

    /// The seconds for which it marks the surface.
    pub(crate) fn marking(&self) -> f32 {
        if self.kind == BurstKind::Splash { MARKED * (self.crater() / GRAVITY).sqrt() } else { 0.0 }
    }

    /// In seconds, once it has begun. In a loop it comes again in each round.
    pub(crate) fn age(&self, time: Duration, loop_period: Option<Duration>) -> Option<f32> {
        match loop_period.filter(|period| !period.is_zero()) {
            Some(period) => {
                Some((time.as_secs_f64() - self.time.as_secs_f64()).rem_euclid(period.as_secs_f64()) as f32)
            }
            None => time.checked_sub(self.time).map(|age| age.as_secs_f32()),
        }
    }
}

/// Removes those that have ended, and the first of too many.
pub fn keep_lasting(bursts: &mut Vec<Burst>, time: Duration, loop_period: Option<Duration>) {
    if loop_period.is_none() {
        bursts.retain(|burst| burst.age(time, None).is_none_or(|age| age < burst.flight().max(burst.marking())));
    }
    bursts.drain(..bursts.len().saturating_sub(MAX_BURSTS));
}
