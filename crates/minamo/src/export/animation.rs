//! Animated GIF and PNG.

use std::fs::File;
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Context, Result, anyhow};
use quantette::{ImageBuf, Pipeline};

use super::changes::Changes;
use super::{Clip, Encoder, FrameRate, Write, still};

const TRANSPARENT: u8 = 255;

pub struct Gif {
    /// With the last frame, which waits to hear whether the next one builds on it.
    file: Mutex<(gif::Encoder<File>, Option<gif::Frame<'static>>)>,
    changes: Mutex<Changes>,
    size: [u16; 2],
    rate: FrameRate,
}

impl Gif {
    pub fn create(path: &Path, clip: &Clip) -> Result<Self> {
        let size = [clip.size[0].try_into()?, clip.size[1].try_into()?];
        let mut file = gif::Encoder::new(File::create(path)?, size[0], size[1], &[])?;
        file.set_repeat(gif::Repeat::Infinite)?;
        let changes = Mutex::new(Changes::new(clip.size[0], 1, true));
        Ok(Self { file: Mutex::new((file, None)), changes, size, rate: clip.rate })
    }
}

impl Encoder for Gif {
    fn sift(&self, index: u64, pixels: &mut [u8]) -> Result<()> {
        lock(&self.changes).map(|mut changes| changes.sift(index, pixels))
    }

    /// Each frame gets its own palette, chosen and dithered in a perceptual colour space.
    fn encode(&self, index: u64, pixels: Vec<u8>) -> Result<Write<'_>> {
        let [width, height] = self.size;
        let colors = image::RgbImage::from_raw(width.into(), height.into(), still::without_alpha(&pixels))
            .context("a short frame")?;
        let colors = ImageBuf::try_from(colors)?;
        let pipeline = Pipeline::new().palette_size(u16::from(TRANSPARENT).try_into()?).dedup(false);
        let (palette, mut indices) = pipeline.input_image(colors.as_ref()).output_srgb8_indexed_image().into_parts();
        let mut palette: Vec<u8> = palette.iter().flat_map(|color| [color.red, color.green, color.blue]).collect();
        palette.resize(256 * 3, 0);
        for (index, _) in indices.iter_mut().zip(pixels.chunks(4)).filter(|(_, pixel)| pixel[3] < 128) {
            *index = TRANSPARENT;
        }

        let mut frame = gif::Frame::from_palette_pixels(width, height, indices, palette, Some(TRANSPARENT));
        (frame.delay, frame.dispose) = (self.rate.ticks_of(index, 100), gif::DisposalMethod::Background);
        frame.make_lzw_pre_encoded();
        let is_partial = lock(&self.changes)?.take_is_partial(index);
        Ok(Box::new(move || {
            let (file, waiting) = &mut *lock(&self.file)?;
            let Some(mut last) = waiting.replace(frame) else { return Ok(()) };
            if is_partial {
                last.dispose = gif::DisposalMethod::Keep;
            }
            Ok(file.write_lzw_pre_encoded_frame(&last)?)
        }))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        let (mut file, last) = self.file.into_inner().map_err(|_| anyhow!("an encoder crashed"))?;
        last.iter().try_for_each(|last| file.write_lzw_pre_encoded_frame(last))?;
        file.into_inner()?;
        Ok(())
    }
}

pub struct Apng {
    file: Mutex<png::Writer<File>>,
    rate: FrameRate,
}

impl Apng {
    pub fn create(path: &Path, clip: &Clip) -> Result<Self> {
        let mut encoder = still::png_encoder(File::create(path)?, clip.size, true);
        encoder.set_animated((clip.frames.end - clip.frames.start) as u32, 0)?;
        Ok(Self { file: Mutex::new(encoder.write_header()?), rate: clip.rate })
    }
}

impl Encoder for Apng {
    fn encode(&self, index: u64, pixels: Vec<u8>) -> Result<Write<'_>> {
        // Most frame rates divide this, and ten seconds of it fit the format's 16 bits.
        const TICKS: u16 = 6000;
        Ok(Box::new(move || {
            let mut file = lock(&self.file)?;
            file.set_frame_delay(self.rate.ticks_of(index, TICKS), TICKS)?;
            Ok(file.write_image_data(&pixels)?)
        }))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        Ok(self.file.into_inner().map_err(|_| anyhow!("an encoder crashed"))?.finish()?)
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> Result<std::sync::MutexGuard<'_, T>> {
    mutex.lock().map_err(|_| anyhow!("an encoder crashed"))
}
