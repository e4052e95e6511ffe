use std::fmt;
use std::time::Duration;

use anyhow::{Result, bail};

/// Frames a second, as an exact fraction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct FrameRate {
    frames: u32,
    seconds: u32,
}

impl FrameRate {
    /// 30 a second.
    pub const DEFAULT: Self = Self { frames: 30, seconds: 1 };

    /// Reads `30`, `12.5` or `30000/1001`. 23.976, 29.97 and 59.94 are the exact television rates.
    pub fn parse(text: &str) -> Result<Self> {
        let rate = match text.trim().split_once('/') {
            Some((frames, seconds)) => frames.parse().ok().zip(seconds.parse().ok()),
            None => text.trim().parse::<f64>().ok().map(|rate| {
                let television = [24_000, 30_000, 48_000, 60_000, 120_000]
                    .into_iter()
                    .find(|n| (f64::from(*n) / 1001.0 - rate).abs() < 0.005);
                television.map_or(((rate * 1000.0).round() as u32, 1000), |frames| (frames, 1001))
            }),
        };
        match rate.map(|(frames, seconds)| Self { frames, seconds }) {
            Some(rate) if (0.1..=1000.0).contains(&rate.get()) => Ok(rate),
            _ => bail!("a frame rate is from 0.1 to 1000, such as 30, 23.976 or 30000/1001, not `{text}`"),
        }
    }

    /// The allowed rate that is nearest to `rate`.
    pub fn near(rate: f64) -> Self {
        Self { frames: (rate.clamp(0.1, 1000.0) * 1000.0).round() as u32, seconds: 1000 }
    }

    /// As a number.
    pub fn get(self) -> f64 {
        f64::from(self.frames) / f64::from(self.seconds)
    }

    /// The time of a frame, counted from 0.
    pub fn time_of(self, frame: u64) -> Duration {
        let (nanos, frames) = (u128::from(frame) * u128::from(self.seconds) * 1_000_000_000, u128::from(self.frames));
        Duration::from_nanos_u128((nanos + frames / 2) / frames)
    }

    /// How many ticks a frame lasts, in a format with `ticks` a second. The rounding does not add up.
    pub(crate) fn ticks_of(self, frame: u64, ticks: u16) -> u16 {
        let at = |frame: u64| (frame as f64 * f64::from(ticks) / self.get()).round();
        (at(frame + 1) - at(frame)) as u16
    }
}

impl fmt::Display for FrameRate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.frames, self.seconds)
    }
}
