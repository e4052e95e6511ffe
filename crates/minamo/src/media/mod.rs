//! The user's files: pictures and clips on their way in, and the safe way out for any output.

mod animation;
pub mod ffmpeg;
mod frame_rate;
mod heif;
mod movie;
mod playlist;
mod probe;
mod staging;
mod svg;
mod video;

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result};
pub use frame_rate::FrameRate;
use minamo_renderer::Image;
use minamo_renderer::decode::{self, Content};
pub use movie::Movie;
pub use probe::Sound;
pub use staging::Staging;

const VIDEO_EXTENSIONS: [&str; 16] =
    ["mp4", "m4v", "mov", "webm", "mkv", "avi", "mpg", "mpeg", "ogv", "wmv", "ts", "mts", "m2ts", "flv", "3gp", "mxf"];

/// What a file is. Its contents decide, and its name only where they cannot.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Kind {
    /// What the effect crates read too, and anything unknown.
    Picture,
    Heic,
    Avif,
    Svg,
    Video,
}

impl Kind {
    fn of(path: &Path) -> Self {
        let mut head = vec![];
        // A file that cannot be read gets its error when it is opened.
        let _ = std::fs::File::open(path).and_then(|file| file.take(1024).read_to_end(&mut head));
        Self::of_contents(&head, Some(path))
    }

    /// `head` is the start of the file, or all of it.
    fn of_contents(head: &[u8], path: Option<&Path>) -> Self {
        let extension = path.and_then(Path::extension).unwrap_or_default();
        let is_named = |names: &[&str]| names.iter().any(|name| extension.eq_ignore_ascii_case(name));
        match heif::kind_of(head) {
            Some(kind) => kind,
            None if head.is_empty() || decode::format_of(head, path).is_some() => Self::Picture,
            None if is_named(&VIDEO_EXTENSIONS) => Self::Video,
            None if is_named(&["svg", "svgz"]) || head.windows(4).any(|word| word == b"<svg") => Self::Svg,
            None => Self::Picture,
        }
    }
}

/// Whether the file is drawn anew for each size of frame.
pub fn is_vector(path: &Path) -> bool {
    Kind::of(path) == Kind::Svg
}

/// Opens a still picture. An SVG is drawn large enough to cover `frame`, or with none, at its own size.
pub fn open_still(path: &Path, content: Content, frame: Option<[u32; 2]>) -> Result<Image> {
    let open = || {
        let bytes = decode::read(path)?;
        match Kind::of(path) {
            Kind::Heic => heif::decode_heic(&bytes, content),
            Kind::Avif => heif::decode_avif(&bytes, content),
            Kind::Svg => svg::rasterise(&bytes, path, frame),
            Kind::Picture | Kind::Video => Ok(decode::decode(&bytes, Some(path), content)?),
        }
    };
    open().with_context(|| cannot_read(path))
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
