//! Closes the loop of a pane whose motion is too slow to repeat within it.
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
    mixer: Present,
}

impl CrossFade {
    pub fn new(device: &wgpu::Device, twin: Slot) -> Result<Self> {
        Ok(Self { mixer: Present::new(device, &Target::new(twin.pane.target().format))?, twin, share: 0.0 })
    }

    /// As [`Slot::draw`], in a loop of `period`.
    pub fn draw(
        &mut self,
        slot: &mut Slot,
        playback: &Playback<'_>,
        period: Duration,
        size: [u32; 2],
        time: Duration,
    ) -> Result<()> {
        let in_loop = Duration::from_nanos_u128(time.as_nanos() % period.as_nanos());
        let playback = Playback { fits_loop: false, ..*playback };
        slot.draw(&playback, size, playback.lead_in + in_loop)?;
        let faded = (in_loop.div_duration_f64(period) / FADING).min(1.0);
        self.share = 1.0 - faded * faded * (3.0 - 2.0 * faded);
        if self.share == 0.0 {
            return Ok(());
        }
        let lead_in = playback.lead_in + period;
        self.twin.draw(&Playback { lead_in, ..playback }, size, lead_in + in_loop)?;
        let Some((own, later)) = slot.canvas.as_ref().zip(self.twin.canvas.as_ref()) else { return Ok(()) };
        playback.gpu.submit(|encoder| {
            let mut pass = gpu::pass(encoder, gpu::attachment(&own.color, None));
            self.mixer.mix(&playback.gpu.queue, &mut pass, &Picture::new(&later.color).premultiplied(), self.share)
        })
    }
}
