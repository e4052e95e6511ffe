//! What ffprobe can tell of a video.

use std::path::Path;

use anyhow::{Context, Result};
use minamo_renderer::decode::ColorSpace;
use serde_json::Value;

use super::{FrameRate, ffmpeg, playlist};

/// The most frames a second that are read.
const FASTEST: f64 = 240.0;

/// Times are in seconds on the file's own clock, on which the picture may start late.
pub struct Facts {
    /// The index of the picture's stream.
    pub stream: u64,
    /// That of a second one with its alpha, as an animated AVIF has.
    pub alpha_stream: Option<u64>,
    pub has_alpha: bool,
    /// Whether a frame holds two fields, taken at different moments.
    pub is_interlaced: bool,
    pub rate: FrameRate,
    pub frames: u64,
    /// The time of the first frame.
    pub start: f64,
    /// The frames that decoding can start from, in order.
    pub keyframes: Vec<f64>,
    /// The decoder that sees the file's alpha, where that is not ffmpeg's first choice.
    pub decoder: Option<&'static str>,
    pub color_matrix: &'static str,
    pub space: ColorSpace,
    /// Whether it has more than eight bits a channel.
    pub is_deep: bool,
    pub sound: Option<Sound>,
}

/// A video's first sound track.
#[derive(Debug, Clone, Copy)]
pub struct Sound {
    /// Samples a second.
    pub rate: u32,
    /// When the picture starts, on the file's clock.
    pub picture_start: f64,
}

fn number(value: &Value) -> Option<f64> {
    value.as_str()?.parse().ok().filter(|number: &f64| number.is_finite())
}

fn list(value: &Value) -> impl Iterator<Item = &Value> + Clone {
    value.as_array().into_iter().flatten()
}

fn ask(path: &Path, question: &str) -> Result<Value> {
    let mut command = ffmpeg::command("ffprobe");
    ffmpeg::input(ffmpeg::words(&mut command, &format!("-of json {question}")), path)?;
    Ok(serde_json::from_str(&String::from_utf8_lossy(&ffmpeg::output(&mut command)?))?)
}

impl Facts {
    pub fn of(path: &Path) -> Result<Self> {
        playlist::refuse(path)?;
        let streams = ask(path, "-show_streams -show_format")?;
        let of_kind = |kind: &'static str| list(&streams["streams"]).filter(move |stream| stream["codec_type"] == kind);
        // A cover picture is a stream too.
        let is_cover = |stream: &&Value| stream["disposition"]["attached_pic"] == 1 || stream["nb_frames"] == "1";
        let video = of_kind("video").min_by_key(is_cover).context("it has no picture")?;
        let stream = video["index"].as_u64().unwrap_or_default();

        // A stated length may be missing, or be that of the sound, so the packets are counted.
        let entries = "-show_entries packet=pts_time,dts_time,duration_time,flags";
        let packets = ask(path, &format!("-select_streams {stream} {entries}"))?;
        let has_flag = |packet: &Value, flag: char| packet["flags"].as_str().is_some_and(|flags| flags.contains(flag));
        let time_of = |packet: &Value| number(&packet["pts_time"]).or(number(&packet["dts_time"]));
        let shown = list(&packets["packets"]).filter(|packet| !has_flag(packet, 'D'));
        // Only some packets may say when they are shown, and then all are measured by when they are decoded.
        let clock =
            if shown.clone().all(|packet| number(&packet["pts_time"]).is_some()) { "pts_time" } else { "dts_time" };
        let on_clock = |packet: &Value| number(&packet[clock]).or(time_of(packet));
        let rate = frame_rate(video, shown.clone().filter_map(on_clock).collect());
        let first = shown.clone().filter_map(on_clock).reduce(f64::min).context("it has no frames")?;
        let end_of = |packet: &Value| {
            Some(on_clock(packet)? + number(&packet["duration_time"]).unwrap_or_default().max(1.0 / rate.get()))
        };
        let seconds = shown.filter_map(end_of).fold(first, f64::max) - first;
        let keyframes = list(&packets["packets"]).filter(|packet| has_flag(packet, 'K')).filter_map(time_of).collect();

        // Where packets have no times of their own, as in AVI, the decoder's delay adds to them.
        let entries = "-read_intervals %+#20 -show_entries frame=best_effort_timestamp_time,interlaced_frame";
        let decoded = ask(path, &format!("-select_streams {stream} {entries}"))?;
        let start = list(&decoded["frames"]).find_map(|frame| number(&frame["best_effort_timestamp_time"]));
        let start = start.unwrap_or(first);

        let alpha_stream = alpha_stream(&streams, video);
        let layout = video["pix_fmt"].as_str().unwrap_or_default();
        let has_alpha_plane = ["yuva", "gbrap", "ya", "pal", "rgba", "bgra", "argb", "abgr"]
            .iter()
            .any(|start| layout.starts_with(start));
        let has_side_alpha = ["alpha_mode", "ALPHA_MODE"].iter().any(|key| video["tags"][key] == "1");
        let decoders = [("vp8", "libvpx"), ("vp9", "libvpx-vp9")];
        // Players take untagged HD for BT.709, and ffmpeg would take it for BT.601.
        let is_hd = video["width"].as_u64() >= Some(1280) || video["height"].as_u64() >= Some(720);
        let is_untagged_hd = video["color_space"].is_null() && is_hd;
        let sound_rate = of_kind("audio").next().and_then(|sound| number(&sound["sample_rate"]));
        Ok(Self {
            stream,
            alpha_stream,
            has_alpha: has_alpha_plane || has_side_alpha || alpha_stream.is_some(),
            is_interlaced: ["tt", "bb", "tb", "bt"].iter().any(|order| video["field_order"] == *order)
                || list(&decoded["frames"]).any(|frame| frame["interlaced_frame"] == 1),
            rate,
            frames: ((seconds * rate.get()).round() as u64).max(1),
            start,
            keyframes,
            decoder: decoders
                .iter()
                .find(|(codec, _)| has_side_alpha && video["codec_name"] == *codec)
                .map(|found| found.1),
            color_matrix: if is_untagged_hd { "bt709" } else { "auto" },
            space: color_space(video),
            // Only formats of more than a byte a sample have a byte order.
            is_deep: layout.ends_with("le") || layout.ends_with("be"),
            sound: sound_rate.map(|rate| Sound { rate: rate as u32, picture_start: start }),
        })
    }

    pub fn seconds(&self) -> f64 {
        self.frames as f64 / self.rate.get()
    }
}

/// In an AVIF, it is the next track like the picture's.
fn alpha_stream(file: &Value, video: &Value) -> Option<u64> {
    let brands = ["major_brand", "compatible_brands"].map(|key| file["format"]["tags"][key].as_str());
    let is_avif = brands.into_iter().flatten().any(|brands| brands.contains("avis"));
    let is_alike = |other: &&Value| ["width", "height", "nb_frames"].iter().all(|key| other[key] == video[key]);
    let mut alike = list(&file["streams"]).filter(is_alike).filter_map(|other| other["index"].as_u64());
    alike.find(|other| is_avif && Some(*other) > video["index"].as_u64())
}

/// The rate that the file states, if its frames at `times` bear that out, and else their mean rate between pauses.
fn frame_rate(video: &Value, mut times: Vec<f64>) -> FrameRate {
    times.sort_by(f64::total_cmp);
    // VP8's hidden frames have packets too, a tick after their neighbours'.
    let mut gaps: Vec<f64> = times.windows(2).map(|pair| pair[1] - pair[0]).filter(|gap| *gap > 0.0015).collect();
    gaps.sort_by(f64::total_cmp);
    let moving = &gaps[..gaps.partition_point(|gap| *gap < 3.0 * gaps[gaps.len() / 2])];
    let mean = (!moving.is_empty()).then(|| moving.len() as f64 / moving.iter().sum::<f64>());
    // ffprobe's first guess is a rate with a tick for every frame, which for 30 and 24 together is 120.
    let fits = |rate: f64| {
        let peak = |_| 1.25 / gaps[gaps.len() / 10];
        rate >= 0.9 * mean.unwrap_or(0.0) && rate <= mean.map_or(FASTEST, peak).max(FrameRate::DEFAULT.get())
    };
    let stated = ["r_frame_rate", "avg_frame_rate"].map(|key| FrameRate::parse(video[key].as_str()?).ok());
    let mut rates = stated.into_iter().flatten().filter(|rate| fits(rate.get())).chain(mean.map(FrameRate::near));
    rates.find(|rate| rate.get() <= FASTEST).unwrap_or(FrameRate::DEFAULT)
}

/// Players take all other primaries and curves for sRGB's.
fn color_space(video: &Value) -> ColorSpace {
    let code =
        |key: &str, codes: &[(&str, u8)]| codes.iter().find(|(name, _)| video[key] == *name).map_or(1, |found| found.1);
    ColorSpace::from_codes(
        code("color_primaries", &[("bt2020", 9), ("smpte431", 11), ("smpte432", 12)]),
        code("color_transfer", &[("linear", 8), ("smpte2084", 16), ("arib-std-b67", 18)]),
    )
}
