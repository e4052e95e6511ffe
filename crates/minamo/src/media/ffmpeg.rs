//! Runs ffmpeg and ffprobe as child processes.

use std::ffi::OsString;
use std::io::{Read, Seek};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};

use anyhow::{Context, Result, anyhow, bail};

/// A path as ffmpeg must be given it, so that no name is taken for an option or a URL.
pub fn file(path: &Path) -> Result<OsString> {
    let mut name = OsString::from("file:");
    name.push(std::path::absolute(path)?);
    Ok(name)
}

/// Adds the words of `arguments`, which hold no user's text.
pub fn words<'a>(command: &'a mut Command, arguments: &str) -> &'a mut Command {
    command.args(arguments.split_whitespace())
}

/// The containers and bare streams that open no other file, as playlists and image sequences do. QuickTime's can, but
/// only with `enable_drefs`.
const SELF_CONTAINED: &str = "mov,matroska,avi,mpeg,mpegts,ogg,asf,flv,live_flv,mxf,nut,rm,dv,ivf,yuv4mpegpipe,\
                              mpegvideo,m4v,h263,h264,hevc,vc1,obu,av1,mjpeg";

/// Adds an input that can read nothing but itself, whatever it holds.
pub fn input<'a>(command: &'a mut Command, path: &Path) -> Result<&'a mut Command> {
    Ok(words(command, &format!("-protocol_whitelist file -format_whitelist {SELF_CONTAINED} -i")).arg(file(path)?))
}

pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    words(&mut command, "-hide_banner -loglevel error").stdin(Stdio::null());
    command
}

/// Runs `command`, and returns what it prints.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    let (mut process, mut bytes) = (Process::start(command.stdout(Stdio::piped()))?, vec![]);
    process.child.stdout.take().context("no pipe")?.read_to_end(&mut bytes)?;
    process.finish().map(|()| bytes)
}

/// A running child, which is stopped when this is dropped.
pub struct Process {
    pub child: Child,
    /// A file, since a full pipe would block the child.
    messages: std::fs::File,
}

impl Process {
    pub fn start(command: &mut Command) -> Result<Self> {
        let messages = tempfile::tempfile()?;
        let child = command.stderr(messages.try_clone()?).spawn().map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => anyhow!(
                "video and AVIF need {}, which was not found; install ffmpeg, on Debian with `sudo apt-get install ffmpeg`",
                command.get_program().display()
            ),
            _ => anyhow!("cannot start {}: {error}", command.get_program().display()),
        })?;
        Ok(Self { child, messages })
    }

    /// Waits for it to end, and returns all that it said.
    pub fn wait(&mut self) -> Result<(ExitStatus, String)> {
        let status = self.child.wait()?;
        let mut bytes = vec![];
        self.messages.rewind().and_then(|()| self.messages.read_to_end(&mut bytes))?;
        Ok((status, String::from_utf8_lossy(&bytes).into()))
    }

    /// Waits for it to end. A failure carries its last words.
    pub fn finish(&mut self) -> Result<()> {
        let (status, text) = self.wait()?;
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        // Some versions exit with 0 when the end of their file could not be written.
        let lost_write = lines.clone().find(|line| line.contains("Error writing") || line.contains("Error closing"));
        if status.success() && lost_write.is_none() {
            return Ok(());
        }
        bail!("ffmpeg failed: {}", lost_write.or(lines.next()).map_or(status.to_string(), Into::into))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
