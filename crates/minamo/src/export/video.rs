//! Video, piped to ffmpeg.

use std::io::Write as _;
use std::path::Path;
use std::process::Stdio;
use std::sync::Mutex;

use anyhow::{Context, Result};
use yuv::{YuvChromaSubsampling, YuvConversionMode, YuvPlanarImageMut, YuvRange, YuvStandardMatrix};

use super::animation::lock;
use super::names::Format;
use super::{Clip, Encoder, Write};
use crate::ffmpeg::{self, Process, words};
use crate::movie::Movie;

/// Left alone, ffmpeg converts by BT.601 and says nothing, and players then read HD as BT.709.
const TO_BT709: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,";
const TAGS: &str = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 \
                    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

pub struct Video {
    ffmpeg: Mutex<Process>,
    /// The frames' size, if they are sent as YUV. That spares ffmpeg the conversion, and the pipe most of its bytes.
    yuv_from: Option<[u32; 2]>,
}

impl Video {
    /// The sound, if any, comes from `movie`.
    pub fn start(path: &Path, format: Format, clip: &Clip, movie: Option<&Movie>) -> Result<Self> {
        let (video, sound) = match format {
            Format::WebM => (
                "-pix_fmt yuva420p -c:v libvpx-vp9 -crf 26 -b:v 0 -row-mt 1 -deadline good -cpu-used 5 -f webm",
                "libopus",
            ),
            Format::Mov => {
                ("-pix_fmt yuva444p10le -c:v prores_ks -profile:v 4444 -movflags +write_colr -f mov", "pcm_s16le")
            }
            _ => {
                ("-chroma_sample_location center -c:v libx264 -crf 17 -preset fast -movflags +faststart -f mp4", "aac")
            }
        };
        let yuv_from = (format == Format::Mp4).then_some(clip.size);
        let (layout, [width, height], convert) =
            yuv_from.map_or(("rgba", clip.size, TO_BT709), |size| ("yuv420p", even(size), ""));

        let mut command = ffmpeg::command("ffmpeg");
        words(
            &mut command,
            &format!("-f rawvideo -pix_fmt {layout} -s {width}x{height} -framerate {} -i pipe:0", clip.rate),
        );
        if let Some(movie) = movie.filter(|movie| movie.has_sound) {
            let start = (clip.start + clip.rate.time_of(clip.frames.start)).as_secs_f64() % movie.seconds();
            let length = clip.rate.time_of(clip.frames.end - clip.frames.start).as_secs_f64();
            let repeats = ((start + length) / movie.seconds()) as u64;
            ffmpeg::input(words(&mut command, &format!("-stream_loop {repeats}")), &movie.path)?;
            words(
                &mut command,
                &format!(
                    "-map 0:v -map 1:a:0 -af atrim=start={start}:duration={length},asetpts=PTS-STARTPTS -c:a {sound}"
                ),
            );
        }
        words(&mut command, &format!("-vf {convert}{TAGS} {video} -y")).arg(ffmpeg::file(path)?);
        Ok(Self { ffmpeg: Mutex::new(Process::start(command.stdin(Stdio::piped()).stdout(Stdio::null()))?), yuv_from })
    }
}

impl Encoder for Video {
    fn encode(&self, _: u64, pixels: Vec<u8>) -> Result<Write<'_>> {
        let bytes = match self.yuv_from {
            Some(size) => to_yuv(pixels, size)?,
            None => pixels,
        };
        Ok(Box::new(move || {
            let mut process = lock(&self.ffmpeg)?;
            let sent = process.child.stdin.as_mut().context("ffmpeg has ended")?.write_all(&bytes);
            // A broken pipe says nothing, but ffmpeg's own last words do.
            sent.or_else(|_| process.finish().and(Err(anyhow::anyhow!("ffmpeg ended before the last frame"))))
        }))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        lock(&self.ffmpeg)?.finish()
    }
}

/// The H.264 that players accept has even sides.
fn even(size: [u32; 2]) -> [u32; 2] {
    size.map(|side| side.next_multiple_of(2))
}

/// An odd side repeats its last pixel.
fn padded(pixels: Vec<u8>, size: [u32; 2]) -> Vec<u8> {
    let ([width, height], row) = (even(size), size[0] as usize * 4);
    if [width, height] == size {
        return pixels;
    }
    let mut padded = Vec::with_capacity(width as usize * height as usize * 4);
    for y in 0..height {
        let source = &pixels[y.min(size[1] - 1) as usize * row..][..row];
        padded.extend_from_slice(source);
        padded.extend_from_slice(&source[row - (width - size[0]) as usize * 4..]);
    }
    padded
}

/// BT.709 planes at 4:2:0.
fn to_yuv(pixels: Vec<u8>, size: [u32; 2]) -> Result<Vec<u8>> {
    let ([width, height], padded) = (even(size), padded(pixels, size));
    let mut planes = YuvPlanarImageMut::alloc(width, height, YuvChromaSubsampling::Yuv420);
    let (range, matrix) = (YuvRange::Limited, YuvStandardMatrix::Bt709);
    yuv::rgba_to_yuv420(&mut planes, &padded, width * 4, range, matrix, YuvConversionMode::Balanced)?;
    Ok([planes.y_plane.borrow(), planes.u_plane.borrow(), planes.v_plane.borrow()].concat())
}
