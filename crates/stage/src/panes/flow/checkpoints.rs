//! Moments of a flow to go back to, so that a seek does not replay all of its past.

use std::time::Duration;

use minamo_core::Result;
use minamo_flow::{Flow, FlowState, Saving};
use wgpu::CommandEncoder;

const FIRST_INTERVAL: Duration = Duration::from_secs(2);

/// The most that are kept, and the most cells in them all: 320 MB.
const MOST: usize = 32;
const MOST_CELLS: usize = 1 << 24;

/// `Rest` is what the pane needs beside the water.
pub struct Checkpoints<Rest> {
    kept: Vec<(Duration, Saving, Rest)>,
    interval: Duration,
}

impl<Rest> Default for Checkpoints<Rest> {
    fn default() -> Self {
        Self { kept: vec![], interval: FIRST_INTERVAL }
    }
}

impl<Rest: Clone> Checkpoints<Rest> {
    /// Keeps this moment if it is time for another. When they grow too many, every other one goes.
    pub fn offer(&mut self, flow: &Flow, encoder: &mut CommandEncoder, time: Duration, rest: &Rest) -> Result<()> {
        // Taking one that has arrived frees its buffers.
        self.kept.iter_mut().try_for_each(|(_, saving, _)| saving.take().map(drop))?;
        let room = (MOST_CELLS / flow.land().heights().len()).min(MOST);
        let last = self.kept.last().map_or(Duration::ZERO, |(time, ..)| *time);
        if room < 2 || time < last + self.interval || flow.has_waiting() {
            return Ok(());
        }
        if self.kept.len() >= room {
            self.kept = std::mem::take(&mut self.kept).into_iter().skip(1).step_by(2).collect();
            self.interval *= 2;
        }
        self.kept.push((time, flow.save(encoder)?, rest.clone()));
        Ok(())
    }

    /// The latest one by `time`. Later ones go, as what happens from here on may differ.
    pub fn go_back(&mut self, time: Duration) -> Option<(Duration, FlowState, Rest)> {
        while let Some((then, saving, rest)) = self.kept.last_mut() {
            if let Some(state) = saving.take().ok().flatten().filter(|_| *then <= time) {
                return Some((*then, state, rest.clone()));
            }
            self.kept.pop();
        }
        None
    }
}
