//! Moves frames from the player to an encoder.

use std::collections::VecDeque;
use std::sync::mpsc;

use anyhow::{Result, anyhow};

use super::{Clip, Encoder, MapWriter, Write};
use crate::player::Player;
use crate::scene::Scene;

/// How drawing and encoding share the time. The last two are the benchmark's baselines.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Pace {
    #[default]
    Overlapped,
    /// Each frame is finished before the next is begun.
    InTurn,
    /// Every frame is drawn, progress is told 0, and then the encoder has the machine to itself.
    DrawnFirst,
}

/// A frame's number and its pixels.
type Frame = (u64, Vec<u8>);

/// The clip's frames, with the GPU up to `ahead` frames beyond the one that is handed out.
pub(super) fn draw<'a>(
    player: &'a mut Player,
    scene: &'a Scene,
    clip: &'a Clip,
    maps: &'a MapWriter,
    ahead: usize,
) -> impl Iterator<Item = Result<Frame>> {
    let (gpu, mut to_draw, mut in_flight, mut spare) =
        (player.gpu().clone(), clip.frames.clone(), VecDeque::new(), None);
    clip.frames.clone().map(move |frame| {
        for next in to_draw.by_ref().take(ahead + 1 - in_flight.len()) {
            let view = player.render(scene, &clip.track, clip.size, clip.time_of(next))?;
            let mut readback = spare.take().map_or_else(|| gpu.readback_for(view.texture()), Ok)?;
            gpu.request(&mut readback, view.texture())?;
            in_flight.push_back((readback, view));
            maps.write(player, next, clip.size)?;
        }
        let (readback, view) = in_flight.pop_front().ok_or_else(|| anyhow!("a frame was not drawn"))?;
        Ok((frame, gpu.collect(spare.insert(readback), view.texture())?))
    })
}

/// Encodes frames side by side, and writes them in order. `written` is told how many are done.
///
/// The outer error is the drawing's, and the inner one the encoder's.
pub(super) fn encode(
    frames: impl Iterator<Item = Result<Frame>>,
    encoder: &dyn Encoder,
    written: impl Fn(u64) + Send,
) -> Result<Result<()>> {
    let cores = std::thread::available_parallelism().map_or(2, usize::from).min(16);
    std::thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel::<std::thread::ScopedJoinHandle<'_, Result<Write<'_>>>>(cores);
        let writer = scope.spawn(move || {
            for (done, job) in (1..).zip(receiver) {
                job.join().map_err(|_| anyhow!("an encoder crashed"))??()?;
                written(done);
            }
            anyhow::Ok(())
        });
        for frame in frames {
            let (number, mut pixels) = frame?;
            encoder.sift(number, &mut pixels)?;
            if sender.send(scope.spawn(move || encoder.encode(number, pixels))).is_err() {
                break;
            }
        }
        drop(sender);
        writer.join().map_err(|_| anyhow!("an encoder crashed"))
    })
}

/// As [`encode`], on this thread.
pub(super) fn encode_in_turn(frames: impl Iterator<Item = Result<Frame>>, encoder: &dyn Encoder) -> Result<Result<()>> {
    for frame in frames {
        let (number, mut pixels) = frame?;
        encoder.sift(number, &mut pixels)?;
        if let Err(error) = encoder.encode(number, pixels).and_then(|write| write()) {
            return Ok(Err(error));
        }
    }
    Ok(Ok(()))
}
