//! Cuts the water's own time into steps. As a rule each tick of the clock is one step.
//!
//! Near a standstill, ticks are saved up until they make a step. When the pace changes between two ticks, one step is as
//! long as its two parts together, so that the water goes on from what was last shown.

use std::sync::Arc;

use super::series::Series;
use crate::ClickWaveParams;
use crate::grid::Grid;

/// In real seconds.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    /// What passes in a tick of the clock.
    pub tick: f64,
    /// The least and the most that a step may take.
    pub shortest: f64,
    pub longest: f64,
}

/// What the backend needs of the model.
#[derive(Clone, Copy)]
pub struct Equations {
    pub pace: fn(&ClickWaveParams, &Grid) -> Pace,
    /// For a step of this many real seconds.
    pub series: fn(&ClickWaveParams, &Grid, f64) -> Series,
}

pub struct Pacer {
    grid: Grid,
    equations: Equations,
    params: ClickWaveParams,
    pace: Pace,
    /// Real seconds from the last step to the last tick, and from there to the last frame.
    saved_up: f64,
    past_tick: f64,
    /// The newest series for `params`, after its step's length.
    fitted: Option<(f64, Arc<Series>)>,
    /// That of the last step, unless the water has been calm since.
    last: Option<Arc<Series>>,
}

impl Pacer {
    pub fn new(grid: Grid, equations: Equations) -> Self {
        let params = ClickWaveParams::DEFAULT;
        let pace = (equations.pace)(&params, &grid);
        Self { grid, equations, params, pace, saved_up: 0.0, past_tick: 0.0, fitted: None, last: None }
    }

    /// Readies the ticks from one frame to the next, which lie `phases` of a tick past the ones before them.
    pub fn start_frame(&mut self, params: &ClickWaveParams, phases: [f64; 2]) {
        if *params != self.params {
            self.params = *params;
            self.pace = (self.equations.pace)(params, &self.grid);
            self.fitted = None;
        }
        // Nothing, unless the pace or the clock has changed.
        self.saved_up += self.past_tick - phases[0] * self.pace.tick;
        self.past_tick = phases[1] * self.pace.tick;
    }

    /// Calm water remembers no earlier step.
    pub fn wake(&mut self) {
        self.saved_up = 0.0;
        self.last = None;
    }

    pub fn steps_on_next_tick(&self) -> bool {
        self.saved_up + self.pace.tick >= self.pace.shortest
    }

    /// Passes a tick, and returns its step if it has one.
    pub fn tick(&mut self) -> Option<Arc<Series>> {
        if !self.steps_on_next_tick() {
            self.saved_up += self.pace.tick;
            return None;
        }
        let step = self.next_step();
        self.last = Some(self.fit());
        self.saved_up = 0.0;
        Some(step)
    }

    /// How far into the next step the frame lies, from 0 to 1.
    pub fn share(&self) -> f32 {
        ((self.saved_up + self.past_tick) / self.next_length()).clamp(0.0, 1.0) as f32
    }

    pub fn next_step(&mut self) -> Arc<Series> {
        let series = self.fit();
        match &self.last {
            Some(last) if last.terms != series.terms => Arc::new(series.after(last)),
            _ => series,
        }
    }

    fn next_length(&self) -> f64 {
        (self.saved_up + self.pace.tick).max(self.pace.shortest).min(self.pace.longest)
    }

    fn fit(&mut self) -> Arc<Series> {
        let length = self.next_length();
        self.fitted.take_if(|(fitted, _)| *fitted != length);
        let fit = || (length, Arc::new((self.equations.series)(&self.params, &self.grid, length)));
        self.fitted.get_or_insert_with(fit).1.clone()
    }
}
