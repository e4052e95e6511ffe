//! A video or an animation as the picture, one frame at a time.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minamo_renderer::{Image, Pixels};

use super::animation::Animation;
use super::video::Video;
use super::{FrameRate, Kind, Sound, cannot_read};

pub struct Movie {
    pub path: PathBuf,
    pub rate: FrameRate,
    /// After this long it starts again.
    pub seconds: f64,
    source: Source,
    shown: u64,
    /// Whether its frames are given as their alpha, in grey.
    gives_alpha: bool,
}

enum Source {
    Video(Video),
    Animation(Animation),
}

impl Movie {
    /// Opens `path` if it moves, and returns its first frame too.
    pub fn open(path: &Path) -> Result<Option<(Self, Image)>> {
        let open = || {
            let source = match Kind::of(path) {
                Kind::Video => Some(Source::Video(Video::open(path)?)),
                Kind::Picture => Animation::open(path)?.map(Source::Animation),
                _ => None,
            };
            let Some(mut source) = source else { return Ok(None) };
            let first = source.frame(0)?.context("it has no frames")?;
            let (rate, seconds) = match &source {
                Source::Video(video) => (video.facts.rate, video.facts.seconds()),
                Source::Animation(animation) => (animation.rate, animation.seconds()),
            };
            anyhow::Ok(Some((Self { path: path.into(), rate, seconds, source, shown: 0, gives_alpha: false }, first)))
        };
        open().with_context(|| cannot_read(path))
    }

    /// As [`open`](Self::open), for a stencil. Whether alpha or brightness is its shape is settled for the whole clip,
    /// as a frame that a cut-out fills looks like one with no alpha.
    pub fn open_stencil(path: &Path) -> Result<Option<(Self, Image)>> {
        let Some((mut movie, first)) = Self::open(path)? else { return Ok(None) };
        movie.gives_alpha = match &movie.source {
            Source::Video(video) => video.is_cut_out().with_context(|| cannot_read(path))?,
            Source::Animation(animation) => animation.is_cut_out,
        };
        let first = movie.given(first)?;
        Ok(Some((movie, first)))
    }

    fn given(&self, frame: Image) -> Result<Image> {
        if !self.gives_alpha {
            return Ok(frame);
        }
        let alpha = frame.to_srgb().iter().map(|&[.., alpha]| [alpha, alpha, alpha, u8::MAX]).collect();
        Ok(Image::new(frame.size()[0], frame.size()[1], Pixels::Srgb(alpha))?)
    }

    /// Another reader of the same file, at its first frame.
    pub fn reopen(&self) -> Result<Self> {
        let (movie, _) = Self::open(&self.path)?.with_context(|| cannot_read(&self.path))?;
        Ok(Self { gives_alpha: self.gives_alpha, ..movie })
    }

    pub fn sound(&self) -> Option<Sound> {
        if let Source::Video(video) = &self.source { video.facts.sound } else { None }
    }

    /// Whether it has highlights brighter than white, which a screen should roll off.
    pub fn is_hdr(&self) -> bool {
        matches!(&self.source, Source::Video(video) if video.facts.space.is_hdr())
    }

    /// The frame at `seconds`, unless it is the one that was given last.
    pub fn next_at(&mut self, seconds: f64) -> Result<Option<Image>> {
        // A frame's own time must reach that frame, however it was rounded.
        let seconds = (seconds + 0.01 / self.rate.get()) % self.seconds;
        let index = match &self.source {
            Source::Video(_) => (seconds * self.rate.get()) as u64,
            Source::Animation(animation) => animation.index_at(seconds),
        };
        if std::mem::replace(&mut self.shown, index) == index {
            return Ok(None);
        }
        let frame = self.source.frame(index).with_context(|| cannot_read(&self.path))?;
        frame.map(|frame| self.given(frame)).transpose()
    }
}

impl Source {
    fn frame(&mut self, index: u64) -> Result<Option<Image>> {
        match self {
            Self::Video(video) => video.frame(index),
            Self::Animation(animation) => animation.frame(index),
        }
    }
}
