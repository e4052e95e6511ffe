//! The options of the window and of exports.

use std::ops::Range;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use clap::Args;

use crate::export::{Export, FrameRate};
use crate::scene;

#[derive(Args, Default)]
pub struct WindowOptions {
    /// Draw as fast as the GPU can
    #[arg(long)]
    pub no_vsync: bool,
}

#[derive(Args)]
pub struct RenderOptions {
    /// .png, .jpg, .exr, .gif, .webp, .apng, .mp4, .webm or .mov; 'dir/%04d.png' writes a sequence
    #[arg(long, short, value_name = "FILE", allow_hyphen_values = true)]
    out: Option<PathBuf>,
    /// The heights, as f32 in R; a numbered name writes a sequence
    #[arg(long, value_name = "FILE.exr")]
    height_out: Option<PathBuf>,
    /// The normal map of those heights, with green up; a numbered name writes a sequence
    #[arg(long, value_name = "FILE.png")]
    normal_out: Option<PathBuf>,
    /// flow's water, as --state takes it; a numbered name writes a sequence
    #[arg(long, value_name = "FILE.exr")]
    state_out: Option<PathBuf>,
    /// flow's land with its edits, in metres, as --terrain takes it
    #[arg(long, value_name = "FILE.exr")]
    terrain_out: Option<PathBuf>,
    /// Seconds of animation [default: a video's own, or 4]
    #[arg(long, value_name = "D", allow_hyphen_values = true, value_parser = parse_duration)]
    duration: Option<Duration>,
    /// Frames a second [default: a video's own, or 30]
    #[arg(long, value_name = "N", allow_hyphen_values = true, value_parser = FrameRate::parse)]
    fps: Option<FrameRate>,
    /// Only these frames of the clip, counted from 0, both included
    #[arg(long, value_name = "FIRST-LAST", value_parser = parse_frames)]
    frames: Option<Range<u64>>,
    /// Make the last frame lead seamlessly to the first
    #[arg(long = "loop")]
    looping: bool,
}

fn parse_duration(text: &str) -> Result<Duration> {
    let duration = scene::parse_time(text)?;
    ensure!(!duration.is_zero(), "a duration must be above 0");
    Ok(duration)
}

fn parse_frames(text: &str) -> Result<Range<u64>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.trim().parse::<u32>(), last.trim().parse::<u32>()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first.into()..u64::from(last) + 1),
        _ => bail!("frames are FIRST-LAST, such as 0-99, not `{text}`"),
    }
}

impl RenderOptions {
    pub fn writes(&self) -> bool {
        [&self.out, &self.height_out, &self.normal_out, &self.state_out, &self.terrain_out]
            .iter()
            .any(|name| name.is_some())
    }

    pub fn export(&self, time: Option<Duration>) -> Export {
        let (out, height_out, normal_out) = (self.out.clone(), self.height_out.clone(), self.normal_out.clone());
        let (duration, fps, frames, looping) = (self.duration, self.fps, self.frames.clone(), self.looping);
        let (state_out, terrain_out) = (self.state_out.clone(), self.terrain_out.clone());
        Export {
            out,
            height_out,
            normal_out,
            state_out,
            terrain_out,
            time,
            duration,
            fps,
            frames,
            looping,
            ..Default::default()
        }
    }
}
