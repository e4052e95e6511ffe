use std::fmt;
use std::time::Duration;

use glam::{EulerRot, Mat4, Quat, Vec2, Vec3};
use minamo_core::{Error, Result};
use minamo_water::{Burst, Waves};

const GRAVITY: f32 = 9.81;

/// The side of a crate and the height that it falls from, in metres, unless they are given.
const USUAL: [f32; 2] = [0.6, 4.0];

/// A crate goes at most this many sides under, and its bobbing falls by e in this many radians.
const DEEPEST_DIVE: f32 = 2.0;
const SETTLING: f32 = 2.6;

/// A crate that falls into a pane's 3D water, and floats there. It is a function of the time.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct DropSpec {
    /// When it lands, in seconds.
    pub time: f64,
    /// In metres along x and z, from the middle of the scene.
    pub at: Vec2,
    /// Its side, in metres.
    pub size: f32,
    /// How far it falls, in metres.
    pub height: f32,
}

impl DropSpec {
    /// Reads `X,Z@T`, `X,Z,SIZE@T` or `X,Z,SIZE,HEIGHT@T`.
    pub fn parse(text: &str) -> Result<Self> {
        let read = || {
            let (numbers, time) = text.split_once('@')?;
            let time = time.trim().trim_end_matches('s').parse().ok().filter(|time| (0.0..=3e8).contains(time))?;
            let mut numbers: Vec<f32> =
                numbers.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
            numbers.extend(USUAL.get(numbers.len().checked_sub(2)?..)?);
            let [x @ -1e5..=1e5, z @ -1e5..=1e5, size @ 0.01..=20.0, height @ 0.0..=150.0] = numbers[..] else {
                return None;
            };
            Some(Self { time, at: Vec2::new(x, z), size, height })
        };
        read().ok_or_else(|| {
            Error::Value(format!(
                "a drop is X,Z,SIZE,HEIGHT@SECONDS in metres, with a size from 0.01 to 20 and a height of at most 150, which may be left out; not `{text}`"
            ))
        })
    }

    fn speed(&self) -> f32 {
        (2.0 * GRAVITY * self.height).sqrt()
    }

    /// Its splash, if there is water under it.
    pub(crate) fn splash(&self, waves: &Waves) -> Option<Burst> {
        let at = Vec3::new(self.at.x, waves.height_at(self.at), self.at.y);
        let time = Duration::from_secs_f64(self.time);
        waves.water_at(at).map(|_| Burst::splash(at, Vec3::NEG_Y * self.speed(), 0.56 * self.size, time))
    }

    /// Of a crate of side 1, once it has been let go. `ground` is the land's y under it.
    pub(crate) fn pose(&self, time: Duration, waves: &Waves, ground: f32) -> Option<Mat4> {
        let since = (time.as_secs_f64() - self.time) as f32;
        let surface = waves.surface_at(self.at);
        let rate = 0.65 * (GRAVITY / self.size).sqrt();
        let left = (-since.max(0.0) * rate / SETTLING).exp();
        let height = match since < 0.0 {
            true => self.size / 2.0 - self.speed() * since - GRAVITY * since * since / 2.0,
            false => {
                let dive = (self.speed() / rate).min(DEEPEST_DIVE * self.size);
                // It is slowed most in its first dive.
                let first = (-since * rate).exp();
                self.size / 2.0 * first.powi(8) - dive * (0.3 * left + 0.7 * first) * (since * rate).sin()
            }
        };
        let rocking = Vec2::new(0.3, 0.22) * left * (since.max(0.0) * rate * 0.8).cos() + 0.3 * since.min(0.0);
        let turn = Quat::from_euler(EulerRot::XZY, rocking.x, rocking.y, 0.5 + self.at.x * 3.0 + 0.6 * left);
        let lean = Quat::IDENTITY.slerp(Quat::from_rotation_arc(Vec3::Y, surface.normal), 1.0 - left);
        let at = Vec3::new(self.at.x, (surface.height + height).max(ground + self.size / 2.0), self.at.y);
        (since >= -self.speed() / GRAVITY)
            .then(|| Mat4::from_scale_rotation_translation(Vec3::splat(self.size), lean * turn, at))
    }
}

impl fmt::Display for DropSpec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{},{},{}@{}", self.at.x, self.at.y, self.size, self.height, self.time)
    }
}
