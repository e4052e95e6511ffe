//! Files are written beside their place and moved there when whole, so a failure leaves what was there as it was.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes Ctrl-C end the work through [`check_interrupt`], so that what was staged is removed.
pub fn catch_interrupts() -> Result<()> {
    Ok(ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed))?)
}

pub fn check_interrupt() -> Result<()> {
    ensure!(!INTERRUPTED.load(Ordering::Relaxed), "interrupted, so nothing was written");
    Ok(())
}

/// A hidden folder that is removed with all in it, unless it is committed.
pub struct Staging {
    hidden: tempfile::TempDir,
    folder: PathBuf,
}

impl Staging {
    /// For files in the folder of `destination`, which is made if it is missing.
    pub fn beside(destination: &Path) -> Result<Self> {
        let folder = std::path::absolute(destination)?.parent().map(Path::to_path_buf).unwrap_or_default();
        let hidden = std::fs::create_dir_all(&folder)
            .and_then(|()| tempfile::Builder::new().prefix(".minamo-").tempdir_in(&folder));
        Ok(Self { hidden: hidden.with_context(|| format!("cannot write to {}", folder.display()))?, folder })
    }

    /// Where to write what will become `destination`.
    pub fn path_for(&self, destination: &Path) -> PathBuf {
        self.hidden.path().join(destination.file_name().unwrap_or_default())
    }

    pub fn commit(self) -> Result<()> {
        for entry in std::fs::read_dir(self.hidden.path())? {
            let entry = entry?;
            let destination = self.folder.join(entry.file_name());
            if let Ok(old) = std::fs::metadata(&destination) {
                std::fs::set_permissions(entry.path(), old.permissions())?;
            }
            std::fs::rename(entry.path(), &destination)
                .with_context(|| format!("cannot write {}", destination.display()))?;
        }
        Ok(())
    }
}

/// Refuses a destination that is no ordinary file, or is one of `inputs`.
pub fn check_destination(destination: &Path, inputs: &[PathBuf]) -> Result<()> {
    let Ok(real) = destination.canonicalize() else { return Ok(()) };
    if !real.is_file() {
        bail!("cannot write {}: it is a folder or a device, not a file", destination.display());
    }
    if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == real)) {
        bail!("{} is also an input, and would be lost; choose another name", destination.display());
    }
    Ok(())
}

pub fn write_text(destination: &Path, text: &str) -> Result<()> {
    let destination = &destination.canonicalize().unwrap_or_else(|_| destination.into());
    let staging = Staging::beside(destination)?;
    std::fs::write(staging.path_for(destination), text)
        .with_context(|| format!("cannot write {}", destination.display()))?;
    staging.commit()
}
