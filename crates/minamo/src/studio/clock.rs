use std::time::{Duration, Instant};

use crate::scene::MAX_SECONDS;

/// After a stall, the clock moves on by no more than this, so catching up takes a bounded number of steps.
const LONGEST_FRAME: Duration = Duration::from_millis(250);

/// The studio's time. It moves in whole microseconds, which a scene file holds exactly.
pub struct Clock {
    pub now: Duration,
    /// The latest time that it has shown.
    pub furthest: Duration,
    pub playing: bool,
    pub speed: f64,
    /// When the last frame was drawn; `None` if the window has rested since.
    last_tick: Option<Instant>,
}

impl Clock {
    pub fn new(now: Duration) -> Self {
        Self { now, furthest: now, playing: true, speed: 1.0, last_tick: None }
    }

    pub fn tick(&mut self, instant: Instant) {
        let elapsed = self.last_tick.replace(instant).map_or(Duration::ZERO, |last| instant - last);
        if self.playing {
            self.seek(self.now + elapsed.min(LONGEST_FRAME).mul_f64(self.speed));
        }
    }

    /// Stops the clock while nothing moves.
    pub fn rest(&mut self) {
        self.last_tick = None;
    }

    pub fn seek(&mut self, time: Duration) {
        self.now = Duration::from_micros(time.as_micros() as u64);
        self.furthest = self.furthest.max(self.now);
    }

    /// Pauses at the nearest microsecond.
    pub fn jump(&mut self, seconds: f64) {
        self.playing = false;
        self.seek(Duration::from_micros((seconds.clamp(0.0, MAX_SECONDS) * 1e6).round() as u64));
    }

    /// Pauses, and moves by `frames` sixtieths of a second.
    pub fn step(&mut self, frames: f64) {
        self.jump(self.now.as_secs_f64() + frames / 60.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ten_second_stall_moves_the_clock_a_quarter_of_a_second() {
        let mut clock = Clock::new(Duration::ZERO);
        let start = Instant::now();
        clock.tick(start);
        clock.tick(start + Duration::from_secs(10));
        assert_eq!(clock.now, Duration::from_millis(250));
    }

    #[test]
    fn slow_motion_scales_time_and_a_pause_holds_it() {
        let mut clock = Clock { speed: 0.25, ..Clock::new(Duration::ZERO) };
        let start = Instant::now();
        clock.tick(start);
        clock.tick(start + Duration::from_millis(100));
        clock.playing = false;
        clock.tick(start + Duration::from_millis(200));
        assert_eq!(clock.now, Duration::from_millis(25));
    }
}
