//! A video or an animated GIF as the picture, decoded by ffmpeg one frame at a time.

use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{ChildStdout, Stdio};

use anyhow::{Context, Result, ensure};
use minamo_renderer::Image;

use crate::export::FrameRate;
use crate::ffmpeg::{self, Process};

const VIDEO_EXTENSIONS: [&str; 10] = ["mp4", "m4v", "mov", "webm", "mkv", "avi", "mpg", "mpeg", "ogv", "wmv"];

/// Further ahead than this many frames, seeking is faster than decoding.
const SEEK_BEYOND: u64 = 300;

pub struct Movie {
    pub path: PathBuf,
    pub rate: FrameRate,
    /// After these it starts again.
    pub frames: u64,
    pub has_sound: bool,
    /// VP9's alpha needs a decoder that is not ffmpeg's first choice.
    needs_libvpx: bool,
    color_matrix: &'static str,
    /// The decoder, and the index of the frame that it gives next.
    decoder: Option<(Process, BufReader<ChildStdout>, u64)>,
    shown: Option<u64>,
}

impl Movie {
    /// Whether `path` moves. A still picture with a video's extension does not.
    pub fn is_one(path: &Path) -> bool {
        let mut head = vec![];
        let Ok(_) = std::fs::File::open(path).and_then(|file| file.take(32).read_to_end(&mut head)) else {
            return false;
        };
        match image::guess_format(&head) {
            Ok(image::ImageFormat::Gif) => {
                let decoder =
                    std::fs::File::open(path).ok().and_then(|file| gif::Decoder::new(BufReader::new(file)).ok());
                decoder.is_some_and(|mut decoder| (0..2).all(|_| matches!(decoder.next_frame_info(), Ok(Some(_)))))
            }
            Ok(format) if format.reading_enabled() => false,
            _ => path
                .extension()
                .is_some_and(|extension| VIDEO_EXTENSIONS.iter().any(|video| extension.eq_ignore_ascii_case(video))),
        }
    }

    /// Opens it, and returns its first frame too.
    pub fn open(path: &Path) -> Result<(Self, Image)> {
        let open = || {
            let mut movie = Self::probe(path)?;
            let first = movie.decode(0)?.context("it has no frames")?;
            anyhow::Ok((movie, first))
        };
        open().with_context(|| format!("cannot read {}", path.display()))
    }

    fn probe(path: &Path) -> Result<Self> {
        let mut command = ffmpeg::command("ffprobe");
        ffmpeg::input(ffmpeg::words(&mut command, "-of json -show_streams -show_format"), path)?;
        let mut process = Process::start(command.stdin(Stdio::null()).stdout(Stdio::piped()))?;
        let facts: serde_json::Result<serde_json::Value> =
            serde_json::from_reader(process.child.stdout.take().context("no pipe")?);
        process.finish()?;
        let facts = facts?;

        let stream = |kind: &str| facts["streams"].as_array()?.iter().find(|stream| stream["codec_type"] == kind);
        let video = stream("video").context("it has no picture")?;
        let rate = ["r_frame_rate", "avg_frame_rate"]
            .iter()
            .find_map(|key| FrameRate::parse(video[key].as_str()?).ok().filter(|rate| rate.get() <= 240.0));
        let rate = rate.unwrap_or(FrameRate::DEFAULT);
        let seconds = [&video["duration"], &facts["format"]["duration"]]
            .iter()
            .find_map(|value| value.as_str()?.parse::<f64>().ok());
        // Players take untagged HD for BT.709, and ffmpeg would take it for BT.601.
        let is_untagged_hd = video["color_space"].is_null() && video["height"].as_u64() >= Some(720);
        Ok(Self {
            path: path.into(),
            rate,
            frames: ((seconds.context("its length is unknown")? * rate.get()).round() as u64).max(1),
            has_sound: stream("audio").is_some(),
            needs_libvpx: video["codec_name"] == "vp9"
                && ["alpha_mode", "ALPHA_MODE"].iter().any(|key| video["tags"][key] == "1"),
            color_matrix: if is_untagged_hd { "bt709" } else { "auto" },
            decoder: None,
            shown: Some(0),
        })
    }

    pub fn seconds(&self) -> f64 {
        self.frames as f64 / self.rate.get()
    }

    /// Hands the frame at `seconds` to `upload`, unless it was the last one handed over.
    pub fn show(&mut self, seconds: f64, upload: impl FnOnce(&Image) -> Result<()>) -> Result<()> {
        let index = (seconds * self.rate.get() + 0.01) as u64 % self.frames;
        if self.shown.replace(index) == Some(index) {
            return Ok(());
        }
        // A file may say that it is a frame or two longer than it is. The last frame then stays.
        self.decode(index)
            .with_context(|| format!("cannot read {}", self.path.display()))?
            .map_or(Ok(()), |image| upload(&image))
    }

    fn decode(&mut self, index: u64) -> Result<Option<Image>> {
        let decoder = match self.decoder.take() {
            Some(decoder) if (decoder.2..decoder.2 + SEEK_BEYOND).contains(&index) => decoder,
            _ => self.start(index)?,
        };
        let (process, pipe, next) = self.decoder.insert(decoder);
        let mut image = None;
        while *next <= index {
            match read_pam(pipe)? {
                Some(frame) => image = Some(frame),
                None => process.finish()?,
            }
            *next += 1;
        }
        Ok(image)
    }

    fn start(&self, index: u64) -> Result<(Process, BufReader<ChildStdout>, u64)> {
        // A little early and on a whole frame, with the timestamps kept, so that frames fall as they do from the start.
        let first = if index < SEEK_BEYOND { 0 } else { index };
        let mut command = ffmpeg::command("ffmpeg");
        if first > 0 {
            ffmpeg::words(
                &mut command,
                &format!(
                    "-copyts -start_at_zero -noaccurate_seek -ss {}",
                    (first as f64 / self.rate.get() - 2.0).max(0.0)
                ),
            );
        }
        ffmpeg::input(ffmpeg::words(&mut command, if self.needs_libvpx { "-c:v libvpx-vp9" } else { "" }), &self.path)?;
        let filters = format!(
            "fps={},trim=start_pts={first},scale=w='round(iw*if(sar,sar,1))':h=ih:in_color_matrix={}:flags=bicubic+accurate_rnd+full_chroma_int",
            self.rate, self.color_matrix
        );
        ffmpeg::words(
            &mut command,
            &format!("-map 0:v:0 -vf {filters} -vsync passthrough -pix_fmt rgba -c:v pam -f image2pipe pipe:1"),
        );
        let mut process = Process::start(command.stdin(Stdio::null()).stdout(Stdio::piped()))?;
        let pipe = BufReader::new(process.child.stdout.take().context("no pipe")?);
        Ok((process, pipe, first))
    }
}

/// Frames come as PAM, whose header tells their size after ffmpeg has turned them upright.
fn read_pam(pipe: &mut impl BufRead) -> Result<Option<Image>> {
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
    ensure!(u64::from(width) * u64::from(height) <= Image::MAX_PIXELS, "its frames are too large");
    let mut pixels = vec![[0; 4]; width as usize * height as usize];
    pipe.read_exact(pixels.as_flattened_mut())?;
    Ok(Some(Image::new(width, height, minamo_renderer::Pixels::Srgb(pixels))?))
}
