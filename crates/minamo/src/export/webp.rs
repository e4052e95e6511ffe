//! Animated WebP. libwebp compresses each frame alone, so that frames can be done side by side, and this joins them.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write as _};
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow, ensure};

use super::animation::lock;
use super::changes::Changes;
use super::{Clip, Encoder, FrameRate, Write};

const MAX_SIDE: u32 = 16_383;
const QUALITY: f32 = 80.0;

/// The side of the format's macroblocks. Alpha that changes within one would cost more than it saves.
const BLOCK: usize = 16;

pub struct WebP {
    file: Mutex<File>,
    changes: Mutex<Changes>,
    size: [u32; 2],
    rate: FrameRate,
}

fn chunk(name: &[u8; 4], contents: &[u8]) -> Vec<u8> {
    [name, &(contents.len() as u32).to_le_bytes()[..], contents, &[0][..contents.len() % 2]].concat()
}

fn three_bytes_each(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(3)).collect()
}

impl WebP {
    pub fn create(path: &Path, clip: &Clip) -> Result<Self> {
        const HAS_ALPHA_AND_MOVES: [u8; 4] = [0x12, 0, 0, 0];
        let [width, height] = clip.size;
        ensure!(width.max(height) <= MAX_SIDE, "a WebP is at most {MAX_SIDE} pixels a side");
        let canvas = chunk(b"VP8X", &[&HAS_ALPHA_AND_MOVES[..], &three_bytes_each(&[width - 1, height - 1])].concat());
        // A transparent background, and no end to the repeats.
        let playing = chunk(b"ANIM", &[0; 6]);
        let mut file = File::create(path)?;
        file.write_all(&chunk(b"RIFF", &[&b"WEBP"[..], &canvas, &playing].concat()))?;
        let changes = Mutex::new(Changes::new(width, BLOCK, false));
        Ok(Self { file: Mutex::new(file), changes, size: clip.size, rate: clip.rate })
    }
}

impl Encoder for WebP {
    fn sift(&self, index: u64, pixels: &mut [u8]) -> Result<()> {
        lock(&self.changes).map(|mut changes| changes.sift(index, pixels))
    }

    fn encode(&self, index: u64, pixels: Vec<u8>) -> Result<Write<'_>> {
        const REPLACES: u8 = 2;
        let [width, height] = self.size;
        let still = webp::Encoder::from_rgba(&pixels, width, height)
            .encode_simple(false, QUALITY)
            .map_err(|error| anyhow!("libwebp failed: {error:?}"))?;
        // The picture's chunks follow the file's header and, where it has alpha, that of its canvas.
        let picture = &still[if still[12..].starts_with(b"VP8X") { 30 } else { 12 }..];
        let place = three_bytes_each(&[0, 0, width - 1, height - 1, self.rate.ticks_of(index, 1000).into()]);
        let blending = if lock(&self.changes)?.take_is_partial(index) { 0 } else { REPLACES };
        let frame = chunk(b"ANMF", &[&place[..], &[blending], picture].concat());
        Ok(Box::new(move || Ok(lock(&self.file)?.write_all(&frame)?)))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let mut file = lock(&self.file)?;
        let length = u32::try_from(file.stream_position()? - 8).ok().context("a WebP holds at most 4 GiB")?;
        file.seek(SeekFrom::Start(4))?;
        Ok(file.write_all(&length.to_le_bytes())?)
    }
}
