//! Input that waits for its time.

use std::collections::VecDeque;

use minamo_core::{Error, Result};

const MAX_WAITING: usize = 1 << 20;

/// Events in order of time, in seconds. Those of one time stay in the order in which they came.
pub struct Timeline<Event>(VecDeque<(f64, Event)>);

impl<Event> Default for Timeline<Event> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<Event> Timeline<Event> {
    pub fn push(&mut self, time: f64, event: Event) -> Result<()> {
        if self.0.len() >= MAX_WAITING {
            return Err(Error::Limit(format!(
                "{MAX_WAITING} drops, strokes or moves are waiting; call `prepare` between them"
            )));
        }
        self.0.insert(self.0.partition_point(|(earlier, _)| *earlier <= time), (time, event));
        Ok(())
    }

    /// The earliest event, if its time is due.
    pub fn pop_if(&mut self, is_due: impl FnOnce(f64) -> bool) -> Option<(f64, Event)> {
        self.0.pop_front_if(|(time, _)| is_due(*time))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}
