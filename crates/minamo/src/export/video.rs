//! Video, piped to ffmpeg.

use std::io::Write as _;
use std::path::Path;
use std::process::Stdio;
use std::sync::Mutex;

use anyhow::{Context, Result};

use super::animation::lock;
use super::names::Format;
use super::{Clip, Encoder, Write};
use crate::ffmpeg::{self, Process, words};
use crate::movie::Movie;

/// Left alone, ffmpeg converts by BT.601 and says nothing, and players then read HD as BT.709.
const TO_BT709: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,\
                        setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
const TAGS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

pub struct Video(Mutex<Process>);

impl Video {
    /// The sound, if any, comes from `movie`.
    pub fn start(path: &Path, format: Format, clip: &Clip, movie: Option<&Movie>) -> Result<Self> {
        let [width, height] = clip.size;
        // The H.264 that players accept has even sides, so an odd one repeats its last pixel.
        let even =
            format!("pad=ceil(iw/2)*2:ceil(ih/2)*2,fillborders=right={}:bottom={}:mode=smear,", width % 2, height % 2);
        let (before, video, sound) = match format {
            Format::WebM => (
                "",
                "-pix_fmt yuva420p -c:v libvpx-vp9 -crf 26 -b:v 0 -row-mt 1 -deadline good -cpu-used 5 -f webm",
                "libopus",
            ),
            Format::Mov => {
                ("", "-pix_fmt yuva444p10le -c:v prores_ks -profile:v 4444 -movflags +write_colr -f mov", "pcm_s16le")
            }
            _ => (
                if (width | height) % 2 == 1 { even.as_str() } else { "" },
                "-pix_fmt yuv420p -c:v libx264 -crf 17 -preset fast -movflags +faststart -f mp4",
                "aac",
            ),
        };

        let mut command = ffmpeg::command("ffmpeg");
        words(
            &mut command,
            &format!("-f rawvideo -pix_fmt rgba -s {width}x{height} -framerate {} -i pipe:0", clip.rate),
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
        words(&mut command, &format!("-vf {before}{TO_BT709} {TAGS} {video} -y")).arg(ffmpeg::file(path)?);
        Ok(Self(Mutex::new(Process::start(command.stdin(Stdio::piped()).stdout(Stdio::null()))?)))
    }
}

impl Encoder for Video {
    fn encode(&self, _: u64, pixels: Vec<u8>) -> Result<Write<'_>> {
        Ok(Box::new(move || {
            let mut process = lock(&self.0)?;
            let sent = process.child.stdin.as_mut().context("ffmpeg has ended")?.write_all(&pixels);
            // A broken pipe says nothing, but ffmpeg's own last words do.
            sent.or_else(|_| process.finish().and(Err(anyhow::anyhow!("ffmpeg ended before the last frame"))))
        }))
    }

    fn finish(self: Box<Self>) -> Result<()> {
        lock(&self.0)?.finish()
    }
}
