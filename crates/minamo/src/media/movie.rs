//! A video or an animation as the picture, one frame at a time.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minamo_renderer::Image;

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
            anyhow::Ok(Some((Self { path: path.into(), rate, seconds, source, shown: 0 }, first)))
        };
        open().with_context(|| cannot_read(path))
    }

    /// Another reader of the same file, at its first frame.
    pub fn reopen(&self) -> Result<Self> {
        Ok(Self::open(&self.path)?.with_context(|| cannot_read(&self.path))?.0)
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
        self.source.frame(index).with_context(|| cannot_read(&self.path))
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
