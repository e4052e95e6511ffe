use std::f64::consts::TAU;
use std::time::Duration;

/// Converts between time and fixed steps. Step `k`, from 1, happens at `k / rate`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct StepClock {
    /// Steps a second.
    pub rate: f64,
}

impl StepClock {
    /// A frame time such as 1/60 s is cut to whole nanoseconds, and must still count as reaching its step.
    const SLACK: f64 = 1e-6;

    /// The number of steps that have happened by `time`: `floor(time * rate)`.
    pub fn steps_by(&self, time: Duration) -> u64 {
        self.steps_by_seconds(time.as_secs_f64())
    }

    /// As [`steps_by`](Self::steps_by), from seconds. Stops far below `u64::MAX`, so that sums of steps are safe.
    pub fn steps_by_seconds(&self, seconds: f64) -> u64 {
        (((seconds + Self::SLACK) * self.rate) as u64).min(1 << 60)
    }

    /// The time of `step`, in seconds.
    pub fn seconds_at(&self, step: u64) -> f64 {
        step as f64 / self.rate
    }
}

/// Turns a time into small, wrapped phases, so that f32 stays as exact after a month as at the start.
#[derive(Debug, Clone, Copy)]
pub struct Phases {
    seconds: f64,
    period: Option<f64>,
}

impl Phases {
    /// With a `period`, each rate moves to the nearest one that repeats within it, and the animation loops.
    pub fn new(time: Duration, period: Option<Duration>) -> Self {
        let period = period.filter(|period| !period.is_zero()).map(|period| period.as_secs_f64());
        Self { seconds: time.as_secs_f64(), period }
    }

    /// The turns made so far at `rate` turns a second, not wrapped.
    pub fn total_turns(&self, rate: f64) -> f64 {
        self.looping(rate) * self.seconds
    }

    /// The radians a second at which [`radians`](Self::radians) really turns.
    pub fn rate(&self, rate: f64) -> f32 {
        (self.looping(rate / TAU) * TAU) as f32
    }

    /// Whether a motion of `rate` radians a second stays within a quarter of its speed, once it is fitted to the loop.
    pub fn keeps_pace(&self, rate: f64) -> bool {
        (f64::from(self.rate(rate)) - rate).abs() <= 0.25 * rate.abs()
    }

    /// Whether the loop is long enough for a mix of motions about that rate. Some are then fitted faster and some slower.
    pub fn has_room_for(&self, rate: f64) -> bool {
        self.keeps_pace(rate) || self.period.is_some_and(|period| rate.abs() * period >= TAU)
    }

    /// A point that goes round the unit circle. Where a loop hurries it, the circle shrinks, so it moves no faster.
    pub fn circling(&self, rate: f64) -> glam::Vec2 {
        glam::Vec2::from_angle(self.radians(rate)) * (rate as f32 / self.rate(rate)).min(1.0)
    }

    fn looping(&self, rate: f64) -> f64 {
        match self.period {
            Some(period) if rate != 0.0 => (rate.abs() * period).round().max(1.0).copysign(rate) / period,
            _ => rate,
        }
    }

    /// The part of a turn, from 0 to 1, at `rate` turns a second.
    pub fn turns(&self, rate: f64) -> f32 {
        self.total_turns(rate).rem_euclid(1.0) as f32
    }

    /// The angle, from 0 to 2π, at `rate` radians a second.
    pub fn radians(&self, rate: f64) -> f32 {
        (self.total_turns(rate / TAU).rem_euclid(1.0) * TAU) as f32
    }
}
