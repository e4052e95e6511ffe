//! Video, piped to ffmpeg.

use std::io::Write as _;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use yuv::{YuvChromaSubsampling, YuvConversionMode, YuvPlanarImageMut, YuvRange, YuvStandardMatrix};

use super::animation::lock;
use super::names::Format;
use super::{Clip, Encoder, Write};
use crate::media::ffmpeg::{self, Process, words};
use crate::media::{Movie, Sound};

/// Left alone, ffmpeg converts by BT.601 and says nothing, and players then read HD as BT.709.
const TO_BT709: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,";
const TAGS: &str = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 \
                    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

pub struct Video {
    ffmpeg: Mutex<Process>,
    path: PathBuf,
    frames: u64,
    /// The frames' size, if they are sent as YUV. That spares ffmpeg the conversion, and the pipe most of its bytes.
    yuv_from: Option<[u32; 2]>,
}

impl Video {
    /// The sound, if any, comes from `movie`.
    pub fn start(path: &Path, format: Format, clip: &Clip, movie: Option<&Movie>) -> Result<Self> {
        let (video, sound_codec) = match format {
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
        if let Some((movie, sound)) = movie.and_then(|movie| Some((movie, movie.sound()?))) {
            // Opus takes only the usual layouts: the 5.1 of AC-3, with speakers at the sides, is not one of them.
            let layouts =
                ",aformat=sample_fmts=flt:sample_rates=48000:channel_layouts=7.1|6.1|5.1|5.0|quad|3.0|stereo|mono";
            let filters = sound_filters(sound, movie.seconds, clip) + if format == Format::WebM { layouts } else { "" };
            ffmpeg::input(words(&mut command, "-copyts"), &movie.path)?;
            words(&mut command, &format!("-map 0:v -map 1:a:0 -af {filters} -c:a {sound_codec}"));
        }
        words(&mut command, &format!("-vf {convert}{TAGS} {video} -y")).arg(ffmpeg::file(path)?);
        let ffmpeg = Mutex::new(Process::start(command.stdin(Stdio::piped()).stdout(Stdio::null()))?);
        Ok(Self { ffmpeg, path: path.into(), frames: clip.frames.end - clip.frames.start, yuv_from })
    }
}

/// Lays the sound on the picture's clock, with silence where it has none, so that both repeat after `period` seconds.
fn sound_filters(Sound { rate, picture_start }: Sound, period: f64, clip: &Clip) -> String {
    let samples = |seconds: f64| (seconds * f64::from(rate)).round() as u64;
    let first = samples((clip.start + clip.rate.time_of(clip.frames.start)).as_secs_f64() % period);
    let end = first + samples(clip.rate.time_of(clip.frames.end - clip.frames.start).as_secs_f64());
    let period = samples(period);
    let aligned = format!("asetpts=PTS-({picture_start})/TB,aresample={rate}:async=1:first_pts=0");
    // Looping holds a whole period in memory.
    let looped = if end > period { format!("aloop=loop=-1:size={period},") } else { String::new() };
    format!(
        "{aligned},apad,atrim=end_sample={period},{looped}atrim=start_sample={first}:end_sample={end},asetpts=N/SR/TB"
    )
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
        lock(&self.ffmpeg)?.finish()?;
        // Not every failed write is reported, so the file has to show that it is whole.
        let mut command = ffmpeg::command("ffprobe");
        let question = "-select_streams v:0 -count_packets -show_entries stream=nb_read_packets -of default=nw=1:nk=1";
        let count = ffmpeg::output(ffmpeg::input(words(&mut command, question), &self.path)?)?;
        let count = String::from_utf8_lossy(&count).trim().parse().unwrap_or(0_u64);
        ensure!(count == self.frames, "only {count} of its {} frames arrived; is the disk full?", self.frames);
        Ok(())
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
