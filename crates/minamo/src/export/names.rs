//! What an output's name says: its format, and whether it is a sequence.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::animation::{Apng, Gif};
use super::still::Stills;
use super::video::Video;
use super::{Clip, Encoder};
use crate::Output;
use crate::movie::Movie;
use crate::staging::{self, Staging};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Png,
    Jpeg,
    Exr,
    Gif,
    Apng,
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

    fn is_still(self) -> bool {
        matches!(self, Self::Png | Self::Jpeg | Self::Exr)
    }
}

#[derive(Clone)]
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
            Some((name[..at].into(), width, after.into()))
        });
        ensure!(
            numbered.is_none() || format.is_still(),
            "{name} is numbered, but only PNG, JPEG and EXR make sequences"
        );
        // A link is written through, not replaced.
        let path = path.canonicalize().ok().filter(|_| path.is_symlink()).unwrap_or_else(|| path.into());
        Ok(Self { path, format, numbered })
    }

    pub fn pattern(&self) -> &Path {
        &self.path
    }

    pub fn of(&self, frame: u64) -> PathBuf {
        match &self.numbered {
            Some((before, width, after)) => self.path.with_file_name(format!("{before}{frame:0width$}{after}")),
            None => self.path.clone(),
        }
    }

    /// Whether the name asks for more than one frame.
    pub fn moves(&self) -> bool {
        self.numbered.is_some() || !self.format.is_still()
    }

    pub fn check(&self, frames: &Range<u64>, inputs: &[PathBuf]) -> Result<()> {
        let count = frames.end - frames.start;
        ensure!(
            count == 1 || self.moves(),
            "{} holds one frame, and the clip has {count}; number the name, as in frames/%04d.{}, or write a .gif, .apng or video",
            self.path.display(),
            self.path.extension().unwrap_or_default().display()
        );
        let distinct = if self.numbered.is_some() { count } else { 1 };
        frames.clone().take(distinct as usize).try_for_each(|frame| staging::check_destination(&self.of(frame), inputs))
    }

    /// The same names inside `staging`.
    pub fn staged(&self, staging: &Staging) -> Self {
        Self { path: staging.path_for(&self.path), ..self.clone() }
    }

    pub(super) fn encoder(&self, staging: &Staging, clip: &Clip, movie: Option<&Movie>) -> Result<Box<dyn Encoder>> {
        let names = self.staged(staging);
        Ok(match self.format {
            Format::Png | Format::Jpeg | Format::Exr => Box::new(Stills { names, size: clip.size }),
            Format::Gif => Box::new(Gif::create(&names.path, clip)?),
            Format::Apng => Box::new(Apng::create(&names.path, clip)?),
            Format::Mp4 | Format::WebM | Format::Mov => Box::new(Video::start(&names.path, self.format, clip, movie)?),
        })
    }
}
