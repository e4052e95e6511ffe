//! Closes the loop of a pane whose motion is too slow to repeat within it, or never repeats.
//!
//! A twin of the pane runs one period later. The loop starts on the twin, which goes on from the loop's last frame, and
//! fades to the pane itself.

use std::time::Duration;

use anyhow::Result;
use minamo_core::Target;
use minamo_renderer::gpu::Present;
use minamo_renderer::{Picture, gpu};

use super::slot::{Playback, Slot};

/// The share of the loop that the fade takes.
const FADING: f64 = 0.4;

pub struct CrossFade {
    pub twin: Slot,
    /// The twin's share of the last frame.
    pub share: f64,
    /// Whether its quicker motions are fitted to the loop all the same, so that the fade leaves them sharp.
    fits_loop: bool,
    mixer: Present,
}

impl CrossFade {
    pub fn new(device: &wgpu::Device, twin: Slot, fits_loop: bool) -> Result<Self> {
        Ok(Self { mixer: Present::new(device, &Target::new(twin.pane.target().format))?, twin, share: 0.0, fits_loop })
    }

    /// As [`Slot::draw`], in a loop of `period` whose clip begins at `start`.
    pub fn draw(
        &mut self,
        slot: &mut Slot,
        playback: &Playback<'_>,
        start: Duration,
        period: Duration,
        size: [u32; 2],
        time: Duration,
    ) -> Result<()> {
        // What never forgets would be past its start after a lead-in.
        let (first, since) = match slot.pane.never_forgets() {
            true => (start, time.saturating_sub(playback.lead_in + start)),
            false => (playback.lead_in, time),
        };
        let in_loop = Duration::from_nanos_u128(since.as_nanos() % period.as_nanos());
        let playback = Playback { fits_loop: self.fits_loop, ..*playback };
        slot.draw(&playback, size, first + in_loop)?;
        let faded = (in_loop.div_duration_f64(period) / FADING).min(1.0);
        self.share = 1.0 - faded * faded * (3.0 - 2.0 * faded);
        if self.share == 0.0 {
            return Ok(());
        }
        let lead_in = playback.lead_in + period;
        self.twin.draw(&Playback { lead_in, ..playback }, size, first + period + in_loop)?;
        let Some((own, later)) = slot.canvas.as_ref().zip(self.twin.canvas.as_ref()) else { return Ok(()) };
        playback.gpu.submit(|encoder| {
            let mut pass = gpu::pass(encoder, gpu::attachment(&own.color, None));
            self.mixer.mix(&playback.gpu.queue, &mut pass, &Picture::new(&later.color).premultiplied(), self.share)
        })
    }
}
