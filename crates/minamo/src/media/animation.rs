//! Animated GIF, PNG and WebP.

use std::io::Cursor;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use anyhow::Result;
use image::codecs::gif::GifDecoder;
use image::codecs::png::PngDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, Frames, ImageDecoder, ImageFormat};
use minamo_renderer::Image;
use minamo_renderer::decode::{self, ColorSpace, refused};

use super::FrameRate;

/// Browsers show a frame that claims this long or less for a tenth of a second.
const NO_DELAY: Duration = Duration::from_millis(10);

pub struct Animation {
    pub rate: FrameRate,
    /// Whether any pixel of any frame is more than half transparent.
    pub is_cut_out: bool,
    file: Rc<[u8]>,
    space: ColorSpace,
    /// When each frame ends, in seconds.
    ends: Vec<f64>,
    /// Each frame is drawn over the last, so they are decoded in order. This gives the one with that index next.
    playing: (Frames<'static>, u64),
}

impl Animation {
    /// `None` for a still.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let file: Rc<[u8]> = decode::read(path)?.into();
        let Some((frames, space)) = start(&file)? else { return Ok(None) };
        let delay = |frame: image::Frame| Some(frame.delay().into()).filter(|delay| *delay > NO_DELAY);
        let (mut delays, mut is_cut_out) = (vec![], false);
        for frame in frames {
            let frame = frame.map_err(refused)?;
            is_cut_out = is_cut_out || frame.buffer().pixels().any(|pixel| pixel[3] < 128);
            delays.push(delay(frame).unwrap_or(10 * NO_DELAY).as_secs_f64());
        }
        let Some((frames, _)) = start(&file)?.filter(|_| delays.len() > 1) else { return Ok(None) };
        let (rate, ends) = timing(&delays);
        Ok(Some(Self { rate, is_cut_out, file, space, ends, playing: (frames, 0) }))
    }

    pub fn seconds(&self) -> f64 {
        self.ends[self.ends.len() - 1]
    }

    pub fn index_at(&self, seconds: f64) -> u64 {
        self.ends.partition_point(|end| *end <= seconds) as u64
    }

    pub fn frame(&mut self, index: u64) -> Result<Option<Image>> {
        if index < self.playing.1
            && let Some((frames, _)) = start(&self.file)?
        {
            self.playing = (frames, 0);
        }
        let (frames, next) = &mut self.playing;
        let frame = frames.nth((index - std::mem::replace(next, index + 1)) as usize).transpose().map_err(refused)?;
        Ok(frame.map(|frame| self.space.convert(frame.into_buffer().into())).transpose()?)
    }
}

/// The frames of a file that may have several.
fn start(file: &Rc<[u8]>) -> minamo_core::Result<Option<(Frames<'static>, ColorSpace)>> {
    fn examine(file: &[u8], decoder: &mut impl ImageDecoder) -> minamo_core::Result<ColorSpace> {
        let (width, height) = decoder.dimensions();
        Image::check_size(width, height).map(|()| ColorSpace::of(file, decoder))
    }
    let reader = Cursor::new(file.clone());
    Ok(match image::guess_format(file) {
        Ok(ImageFormat::Gif) => {
            let mut decoder = GifDecoder::new(reader).map_err(refused)?;
            let space = examine(file, &mut decoder)?;
            Some((decoder.into_frames(), space))
        }
        Ok(ImageFormat::WebP) => {
            let mut decoder = WebPDecoder::new(reader).map_err(refused)?;
            let space = examine(file, &mut decoder)?;
            decoder.has_animation().then(|| (decoder.into_frames(), space))
        }
        Ok(ImageFormat::Png) => {
            let mut decoder = PngDecoder::new(reader).map_err(refused)?;
            let (space, moves) = (examine(file, &mut decoder)?, decoder.is_apng().map_err(refused)?);
            moves.then(|| decoder.apng()).transpose().map_err(refused)?.map(|apng| (apng.into_frames(), space))
        }
        _ => None,
    })
}

/// The frame rate that shows every frame, and when each one ends.
fn timing(delays: &[f64]) -> (FrameRate, Vec<f64>) {
    let (shortest, longest) = delays.iter().fold((f64::MAX, 0.0_f64), |(a, b), delay| (a.min(*delay), b.max(*delay)));
    // A steady rate is stored in whole ticks: 30 frames a second are 3, 3 and 4 hundredths.
    if longest - shortest < 0.0101 && longest < 1.6 * shortest {
        let mean = delays.iter().sum::<f64>() / delays.len() as f64;
        return (FrameRate::near(1.0 / mean), (1..=delays.len()).map(|count| count as f64 * mean).collect());
    }
    let ends = delays.iter().scan(0.0, |end, delay| {
        *end += delay;
        Some(*end)
    });
    (FrameRate::near(1.0 / shortest), ends.collect())
}
