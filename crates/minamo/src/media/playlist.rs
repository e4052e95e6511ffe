//! Videos that only point at other files. `ffmpeg::input` keeps those from being read, and this says why.

use std::io::Read;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Result, bail};

use super::ffmpeg::{self, Process};

const RULE: &str = "a video may read only itself; open that file, or save the clip whole";

/// Refuses a playlist, or a QuickTime movie whose tracks lie in other files.
pub fn refuse(path: &Path) -> Result<()> {
    let mut head = vec![];
    std::fs::File::open(path)?.take(1 << 16).read_to_end(&mut head)?;
    if let Some(link) = first_entry(&String::from_utf8_lossy(&head)) {
        bail!("it is a playlist that links `{}`: {RULE}", link.trim_matches([' ', '\'']));
    }

    let mut command = ffmpeg::command("ffprobe");
    ffmpeg::input(ffmpeg::words(&mut command, "-loglevel warning"), path)?;
    let (_, messages) = Process::start(command.stdout(Stdio::null()))?.wait()?;
    if let Some((_, alias)) = messages.split_once("Skipped opening external track") {
        bail!("it links `{}`: {RULE}", alias.split('\'').nth(1).unwrap_or_default());
    }
    if let Some(line) = messages.lines().find(|line| line.contains("Format not on whitelist")) {
        bail!(
            "it holds `{}`, which is not among the kinds of video that are read",
            line.split(['[', ' ']).nth(1).unwrap_or(line)
        );
    }
    Ok(())
}

/// Of HLS, ffconcat or DASH.
fn first_entry(text: &str) -> Option<&str> {
    let mut lines = text.lines().map(str::trim);
    match text.trim_start_matches('\u{feff}') {
        text if text.starts_with("#EXTM3U") => lines.skip(1).find(|line| !line.is_empty() && !line.starts_with('#')),
        text if text.starts_with("ffconcat") => lines.find_map(|line| line.strip_prefix("file ")),
        text if text.starts_with('<') => text.split_once("<BaseURL>")?.1.split('<').next(),
        _ => None,
    }
}
