//! One pane on the player's clock.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use minamo_click_wave::Stencil;
use minamo_core::Inspect;
use minamo_renderer::Picture;
use minamo_renderer::gpu::{Canvas, Present};
use minamo_stage::{Frame, Pane, PaneSpec};

use super::GpuTimer;
use crate::gpu::Gpu;
use crate::interrupt;
use crate::media::Movie;
use crate::scene::Track;

/// Time is passed over in stretches this long, each within what an effect catches up exactly.
const STRIDE: Duration = Duration::from_secs(1);

/// The most of the past that is worked out for one frame.
pub const LONGEST_REPLAY: Duration = Duration::from_secs(3600);

/// A simulation takes keyed values and moving stencils on ticks this far apart, so the frame rate does not change it.
const TICK: Duration = Duration::from_nanos(16_666_667);

/// What a pane's last frame cost, in microseconds, smoothed.
#[derive(Debug, Clone, Copy, Default)]
pub struct Cost {
    /// In `prepare` and `draw`.
    pub cpu: f64,
    /// `None` on a device with no timestamps.
    pub gpu: Option<f64>,
}

/// How the player runs its panes. The fields are those of [`Player`](super::Player).
#[derive(Clone, Copy)]
pub struct Playback<'a> {
    pub gpu: &'a Gpu,
    pub track: &'a Track,
    pub inspect: Inspect,
    pub loop_period: Option<Duration>,
    /// Whether the pane's motions are fitted to that period. Otherwise they run on, and a cross-fade closes the loop.
    pub fits_loop: bool,
    pub lead_in: Duration,
    pub replay: Duration,
    pub cancelled: &'a AtomicBool,
}

pub struct Slot {
    pub pane: Box<dyn Pane>,
    /// What the pane was made from. An example's own pane has nothing here.
    pub spec: Option<PaneSpec>,
    pub canvas: Option<Canvas>,
    /// The last moment that the pane took in.
    pub time: Option<Duration>,
    /// Whether it got there with settings that would have led elsewhere.
    pub is_outdated: bool,
    /// Its own readers of the obstacles and the mask, as each pane passes through time alone.
    pub stencils: [Option<Movie>; 2],
    pub present: Present,
    /// With the text and the height that it was drawn for.
    pub label: Option<(Present, Picture, (String, u32))>,
    pub timer: Option<GpuTimer>,
    pub cost: Cost,
}

impl Slot {
    pub fn new(pane: Box<dyn Pane>, present: Present) -> Self {
        let (spec, canvas, time, is_outdated, stencils, label, timer, cost) = Default::default();
        Self { pane, spec, canvas, time, is_outdated, stencils, present, label, timer, cost }
    }

    pub fn rewind(&mut self) {
        self.pane.rewind();
        self.time = None;
        self.is_outdated = false;
    }

    pub fn go_back(&mut self, time: Duration) {
        self.time = self.pane.go_back(time);
    }

    /// Draws the moment on the slot's canvas, after passing over what lies between it and the last one.
    pub fn draw(&mut self, playback: &Playback<'_>, size: [u32; 2], time: Duration) -> Result<()> {
        // A new shape means a new grid, so the waves have to be worked out again on it.
        if self.canvas.take_if(|canvas| canvas.size() != size).is_some() && !self.pane.never_forgets() {
            self.rewind();
        } else if self.time > Some(time) {
            self.go_back(time);
        }
        let mut kept = self.canvas.take();
        let canvas = Canvas::fit(&mut kept, &playback.gpu.device, &self.pane.target(), size)?;
        let drawn = self.run_until(playback, canvas, time);
        self.canvas = kept;
        if let Some(latest) = self.timer.as_mut().map(GpuTimer::take).transpose()?.flatten() {
            self.cost.gpu = Some(smooth(self.cost.gpu.unwrap_or(latest), latest));
        }
        drawn
    }

    fn run_until(&mut self, playback: &Playback<'_>, canvas: &Canvas, time: Duration) -> Result<()> {
        let Playback { gpu, track, inspect, loop_period, replay, cancelled, .. } = *playback;
        let steers_until = match self.spec.as_ref().is_none_or(PaneSpec::camera_follows_pointer) {
            true => loop_period.unwrap_or(Duration::MAX),
            false => Duration::ZERO,
        };
        let loop_period = loop_period.filter(|_| playback.fits_loop);
        let trace_clock = self.pane.trace_clock(loop_period);
        // A trace ends. A simulation's past only fades, so more of it is replayed.
        let memory = if self.pane.never_forgets() { Duration::MAX } else { self.pane.memory() };
        let earliest = time.saturating_sub(memory.max(if trace_clock.is_some() { Duration::ZERO } else { replay }));
        let is_within_reach = time - earliest.max(self.time.unwrap_or_default()) <= LONGEST_REPLAY;
        ensure!(
            is_within_reach || !self.pane.never_forgets(),
            "a river is worked out from its start, for at most an hour; choose an earlier time, or in flow go on from its --state-out with --state"
        );
        ensure!(
            is_within_reach,
            "these ripples last so long that more than an hour of them would have to be replayed; raise `loss`, or choose an earlier time"
        );
        let changes = self.spec.iter().any(|spec| !spec.keys.is_empty()) || self.stencils.iter().any(Option::is_some);
        let has_ticks = changes && trace_clock.is_none() && !memory.is_zero();
        let trace_clock = trace_clock.filter(|_| self.spec.iter().any(|spec| spec.parameter_keys().next().is_some()));
        loop {
            interrupt::check()?;
            ensure!(!cancelled.load(Ordering::Relaxed), "cancelled");
            let before = self.time.unwrap_or_default();
            let next = if self.time.is_none() && earliest.is_zero() && self.pane.never_repeats() {
                Duration::ZERO
            } else if let Some(clock) = trace_clock {
                let step = self.time.map_or(0, |before| clock.steps_by(before) + 1).max(clock.steps_by(earliest));
                if step > clock.steps_by(time) {
                    time
                } else {
                    Duration::from_secs_f64(clock.seconds_at(step)).min(time)
                }
            } else if !has_ticks {
                (before + STRIDE).max(earliest).min(time)
            } else if time.is_zero() {
                time
            } else {
                tick_after(before.max(earliest).min(time - Duration::from_nanos(1)))
            };
            let moment = next.min(time);
            self.change_to(playback, next)?;
            let pointers = &track.between(self.time.replace(moment), moment);
            gpu.submit(|encoder| {
                let queue = &gpu.queue;
                let mut frame =
                    Frame { queue, encoder, canvas, time: moment, pointers, steers_until, loop_period, inspect };
                match trace_clock {
                    _ if moment == time => self.draw_timed(&mut frame),
                    Some(_) => self.pane.leave_trace(&mut frame),
                    None => self.pane.skip(&mut frame),
                }
            })?;
            if moment == time {
                return Ok(());
            }
        }
    }

    /// Gives the pane the keyed values and the stencils of a moment.
    fn change_to(&mut self, playback: &Playback<'_>, time: Duration) -> Result<()> {
        let period = playback.loop_period.map(|period| period.as_secs_f64());
        // A frame and a step that fall together are a nanosecond apart, and must get the same values.
        let rounded = (time.as_secs_f64() * 1e6).round() / 1e6;
        let in_loop = period.map_or(rounded, |period| rounded % period);
        if let Some(spec) = self.spec.as_ref().filter(|spec| !spec.keys.is_empty()) {
            spec.at(in_loop)?.tune(&mut *self.pane)?;
            self.pane.set_mean_params(&spec.means_until(period.unwrap_or(in_loop))?)?;
        }
        let seconds = time.checked_sub(playback.lead_in).map_or(in_loop, |time| time.as_secs_f64());
        let [obstacles, mask] = self.stencils.each_mut().map(|movie| {
            let image = movie.as_mut().map(|movie| movie.next_at(seconds)).transpose()?.flatten();
            anyhow::Ok(image.as_ref().map(Stencil::from))
        });
        self.pane.move_stencils(obstacles?, mask?, time.saturating_sub(TICK));
        Ok(())
    }

    fn draw_timed(&mut self, frame: &mut Frame<'_>) -> minamo_core::Result<()> {
        self.timer.iter_mut().for_each(|timer| timer.start(frame.encoder));
        let start = Instant::now();
        let drawn = self.pane.draw(frame);
        self.cost.cpu = smooth(self.cost.cpu, start.elapsed().as_secs_f64() * 1e6);
        self.timer.iter_mut().for_each(|timer| timer.stop(frame.encoder));
        drawn
    }
}

fn tick_after(time: Duration) -> Duration {
    Duration::from_nanos_u128((time.as_nanos() / TICK.as_nanos() + 1) * TICK.as_nanos())
}

fn smooth(before: f64, latest: f64) -> f64 {
    // The first frames compile pipelines, and that would linger in the mean.
    if before > latest * 4.0 || before == 0.0 { latest } else { before + (latest - before) * 0.1 }
}
