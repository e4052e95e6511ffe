//! A video's frames, decoded by ffmpeg. Only options that all of its versions from 4.4 on have are used.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use image::{DynamicImage, ImageBuffer};
use minamo_renderer::Image;

use super::ffmpeg::{self, Process};
use super::probe::Facts;

/// Further ahead than this many frames, seeking is faster than decoding.
const SEEK_BEYOND: u64 = 300;

const SCALING: &str = "flags=bicubic+accurate_rnd+full_chroma_int";

pub struct Video {
    pub facts: Facts,
    path: PathBuf,
    decoder: Option<Decoder>,
}

struct Decoder {
    process: Process,
    pipe: BufReader<ChildStdout>,
    /// The index of the frame that it gives next.
    next: u64,
}

impl Video {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { facts: Facts::of(path)?, path: path.into(), decoder: None })
    }

    /// The frame with this index, or the last before it if the file ends early. `None` if that was given already.
    pub fn frame(&mut self, index: u64) -> Result<Option<Image>> {
        let decoder = match self.decoder.take() {
            Some(decoder) if (decoder.next..decoder.next + SEEK_BEYOND).contains(&index) => decoder,
            // A few frames early, in case the file has none left at `index`.
            _ => self.start(index.saturating_sub(3))?,
        };
        let (Decoder { process, pipe, next }, mut frame) = (self.decoder.insert(decoder), None);
        while *next <= index {
            match read_pam(pipe)? {
                Some(samples) => frame = Some(samples),
                None => process.finish()?,
            }
            *next += 1;
        }
        Ok(frame.map(|samples| self.facts.space.convert(samples)).transpose()?)
    }

    /// Whether any pixel of any frame is more than half transparent. ffmpeg stops at the first that is.
    pub fn is_cut_out(&self) -> Result<bool> {
        if !self.facts.has_alpha {
            return Ok(false);
        }
        let mut command = ffmpeg::command("ffmpeg");
        let frames = self.add_input(&mut command, "null")?;
        let find = "format=rgba,alphaextract,lut=c0=255-val,bbox=min_val=127,metadata=select:key=lavfi.bbox.w";
        ffmpeg::words(&mut command, &format!("-filter_complex {frames}{find} -an -frames:v 1 -f rawvideo pipe:1"));
        Ok(!ffmpeg::output(&mut command)?.is_empty())
    }

    /// Returns the start of a chain of filters, which gives whole frames with their alpha, timed by `timing`.
    fn add_input(&self, command: &mut Command, timing: &str) -> Result<String> {
        let Facts { stream, alpha_stream, is_interlaced, decoder, color_matrix, .. } = self.facts;
        command.args(decoder.into_iter().flat_map(|decoder| ["-c:v", decoder]));
        ffmpeg::input(command, &self.path)?;
        let deinterlace = if is_interlaced { "bwdif=mode=send_frame:deint=interlaced," } else { "" };
        let color = format!("[0:{stream}]{deinterlace}{timing},");
        let Some(alpha) = alpha_stream else { return Ok(color) };
        // Each is timed alone, since older versions forget how long the last merged frame lasts.
        let to_rgb = format!("scale={SCALING}:in_color_matrix={color_matrix},format=rgba");
        Ok(format!("{color}{to_rgb}[color];[0:{alpha}]{timing},format=gray[alpha];[color][alpha]alphamerge,"))
    }

    /// Frames are numbered by the file's own clock, so each is the same wherever decoding starts.
    fn start(&self, first: u64) -> Result<Decoder> {
        let Facts { rate, start, ref keyframes, color_matrix, is_deep, .. } = self.facts;
        let mut command = ffmpeg::command("ffmpeg");
        ffmpeg::words(&mut command, "-copyts");
        // Some containers land a little after the time that is asked for, so a spare keyframe is left before it.
        let seconds = first as f64 / rate.get();
        let passed = keyframes.partition_point(|keyframe| *keyframe < start + seconds - 1.0);
        if passed > 2 {
            ffmpeg::words(&mut command, &format!("-seek_timestamp 1 -noaccurate_seek -ss {}", keyframes[passed - 2]));
        }

        let timing = format!("setpts=PTS-round({start}/TB),fps={rate}:start_time={seconds},setpts=PTS-{first}");
        let frames = self.add_input(&mut command, &timing)?;
        let shape = "w='round(iw*if(sar,sar,1))':h=ih";
        let filters = format!("{frames}scale={shape}:{SCALING}:in_color_matrix={color_matrix}");
        let layout = if is_deep { "rgba64be" } else { "rgba" };
        let output = format!("-filter_complex {filters} -an -r {rate} -pix_fmt {layout} -c:v pam -f image2pipe pipe:1");
        let mut process = Process::start(ffmpeg::words(&mut command, &output).stdout(Stdio::piped()))?;
        let pipe = BufReader::new(process.child.stdout.take().context("no pipe")?);
        Ok(Decoder { process, pipe, next: first })
    }
}

/// Frames come as PAM, whose header tells their size after ffmpeg has turned them upright.
fn read_pam(pipe: &mut impl BufRead) -> Result<Option<DynamicImage>> {
    let mut header = String::new();
    while !header.ends_with("ENDHDR\n") {
        if pipe.read_line(&mut header)? == 0 {
            return Ok(None);
        }
    }
    let field = |name: &str| {
        header.lines().find_map(|line| line.strip_prefix(name)?.trim().parse::<u32>().ok()).context("bad frame")
    };
    let (width, height) = (field("WIDTH")?, field("HEIGHT")?);
    Image::check_size(width, height)?;
    if field("MAXVAL")? == 255 {
        let mut frame = image::RgbaImage::new(width, height);
        pipe.read_exact(&mut frame)?;
        return Ok(Some(frame.into()));
    }
    let mut frame = ImageBuffer::<image::Rgba<u16>, _>::new(width, height);
    pipe.read_exact(bytemuck::cast_slice_mut(&mut frame))?;
    frame.iter_mut().for_each(|sample| *sample = u16::from_be(*sample));
    Ok(Some(frame.into()))
}
