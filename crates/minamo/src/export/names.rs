//! What an output's name says: its format, and whether it is a sequence.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::media::Staging;
use crate::player::Output;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Png,
    Jpeg,
    Exr,
    Gif,
    Apng,
    WebP,
    Mp4,
    WebM,
    Mov,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        use Format::*;
        let known = [
            ("png", Png),
            ("jpg", Jpeg),
            ("jpeg", Jpeg),
            ("exr", Exr),
            ("gif", Gif),
            ("apng", Apng),
            ("webp", WebP),
            ("mp4", Mp4),
            ("webm", WebM),
            ("mov", Mov),
        ];
        let found = known
            .iter()
            .find(|(name, _)| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(name)));
        let names = known.map(|(name, _)| format!(".{name}")).join(", ");
        found
            .map(|(_, format)| *format)
            .with_context(|| format!("cannot tell the format of {}; end it in one of {names}", path.display()))
    }

    pub fn output(self) -> Output {
        match self {
            Self::Exr => Output::Linear,
            Self::Jpeg | Self::Mp4 => Output::Screen,
            _ => Output::Straight,
        }
    }

    /// Frames a second. Browsers slow down a frame that lasts a hundredth of a second or less.
    pub fn fastest_rate(self) -> f64 {
        match self {
            Self::Gif => 50.0,
            Self::WebP => 90.0,
            _ => f64::MAX,
        }
    }

    fn is_still(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg | Self::Exr)
    }
}

pub struct Names {
    path: PathBuf,
    pub format: Format,
    /// The file name before a `%04d`, its digits, and the name after it.
    numbered: Option<(String, usize, String)>,
}

impl Names {
    pub fn new(path: &Path) -> Result<Self> {
        let (format, name) = (Format::of(path)?, path.file_name().unwrap_or_default().to_string_lossy());
        let numbered = name.match_indices('%').find_map(|(at, _)| {
            let (digits, after) =
                name[at + 1..].split_once('d').filter(|(digits, _)| digits.is_empty() || digits.starts_with('0'))?;
            let width = if digits.is_empty() { 0 } else { digits.parse().ok().filter(|width| *width <= 12)? };
            // In `50%done.png`, the `d` starts a word.
            let is_word = digits.is_empty() && after.starts_with(char::is_alphabetic);
            (!is_word).then(|| (name[..at].into(), width, after.into()))
        });
        ensure!(
            numbered.is_none() || format.is_still(),
            "{name} is numbered, but only PNG, JPEG and EXR make sequences"
        );
        Ok(Self { path: path.into(), format, numbered })
    }

    pub fn pattern(&self) -> &Path {
        &self.path
    }

    fn of(&self, frame: u64) -> PathBuf {
        match &self.numbered {
            Some((before, width, after)) => self.path.with_file_name(format!("{before}{frame:0width$}{after}")),
            None => self.path.clone(),
        }
    }

    /// Whether the name asks for more than one frame.
    pub fn moves(&self) -> bool {
        self.numbered.is_some() || !self.format.is_still()
    }

    /// Finds room in `staging` for these frames.
    pub fn claim(&self, frames: &Range<u64>, staging: &mut Staging) -> Result<Staged> {
        let count = frames.end - frames.start;
        ensure!(
            count == 1 || self.moves(),
            "{} holds one frame, and the clip has {count}; number the name, as in frames/%04d.{}, or write a .gif, .webp, .apng or video",
            self.path.display(),
            self.path.extension().unwrap_or_default().display()
        );
        let distinct = if self.numbered.is_some() { count } else { 1 };
        let paths = frames.clone().take(distinct as usize).map(|frame| staging.claim(&self.of(frame)));
        Ok(Staged { first: frames.start, paths: paths.collect::<Result<_>>()? })
    }
}

/// Where the frames of one output are written for now.
pub struct Staged {
    first: u64,
    paths: Vec<PathBuf>,
}

impl Staged {
    pub fn of(&self, frame: u64) -> &Path {
        &self.paths[(frame - self.first) as usize]
    }
}
