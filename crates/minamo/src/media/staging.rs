//! Files are written beside their place and moved there when all are whole, so a failure leaves what was there.

use std::collections::{HashMap, HashSet, hash_map};
use std::fs::{self, File};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use same_file::Handle;
use tempfile::TempDir;

/// As on Linux.
const MAX_LINKS: u32 = 40;

/// The outputs of one job. Unless they are committed, they are removed.
pub struct Staging {
    inputs: Vec<Handle>,
    /// A hidden folder in each folder that is written to.
    hidden: HashMap<PathBuf, TempDir>,
    /// Each file as it is written, and its place.
    moves: Vec<(PathBuf, PathBuf)>,
    taken: HashSet<PathBuf>,
}

impl Staging {
    /// No output may replace one of `inputs`.
    pub fn new(inputs: &[PathBuf]) -> Self {
        let files = inputs.iter().filter(|input| input.is_file());
        let inputs = files.filter_map(|input| Handle::from_path(input).ok()).collect();
        Self { inputs, hidden: HashMap::new(), moves: vec![], taken: HashSet::new() }
    }

    /// Writes one file.
    pub fn write(mut self, destination: &Path, text: &str) -> Result<()> {
        fs::write(self.claim(destination)?, text).with_context(|| format!("cannot write {}", destination.display()))?;
        self.commit()
    }

    /// Where to write what will become `destination`. It refuses one that must not be replaced.
    pub fn claim(&mut self, destination: &Path) -> Result<PathBuf> {
        let name = destination.display();
        let place =
            resolve(&std::path::absolute(destination)?, MAX_LINKS).with_context(|| format!("cannot write {name}"))?;
        if let Ok(old) = fs::metadata(&place) {
            ensure!(old.is_file(), "cannot write {name}: it is a folder or a device, not a file");
            let is_input = Handle::from_path(&place).is_ok_and(|old| self.inputs.contains(&old));
            ensure!(!is_input, "{name} is also an input, and would be lost; choose another name");
            let is_writable = !old.permissions().readonly() && File::options().write(true).open(&place).is_ok();
            ensure!(is_writable, "{name} is write-protected; choose another name, or allow writing to it");
        }
        // The usual file systems of these two ignore letter case.
        let ignores_case = cfg!(any(windows, target_os = "macos"));
        let key = if ignores_case { place.to_string_lossy().to_lowercase().into() } else { place.clone() };
        ensure!(self.taken.insert(key), "two outputs are both named {name}");

        let (folder, file) = place.parent().zip(place.file_name()).with_context(|| format!("{name} names no file"))?;
        let hidden = match self.hidden.entry(folder.into()) {
            hash_map::Entry::Occupied(entry) => entry.into_mut(),
            hash_map::Entry::Vacant(entry) => {
                let create = || tempfile::Builder::new().prefix(".minamo-").tempdir_in(folder);
                let hidden = fs::create_dir_all(folder).and_then(|()| create());
                entry.insert(hidden.with_context(|| format!("cannot write to {}", folder.display()))?)
            }
        };
        let staged = hidden.path().join(file);
        self.moves.push((staged.clone(), place));
        Ok(staged)
    }

    /// Moves every file into its place, or if one cannot be moved, puts back all that were there.
    pub fn commit(self) -> Result<()> {
        let mut done: Vec<(&PathBuf, Option<PathBuf>)> = vec![];
        for (index, (staged, place)) in self.moves.iter().enumerate() {
            // The last file replaces its old one in a single step, with nothing left that could fail.
            let aside = (index + 1 < self.moves.len()).then(|| staged.with_file_name(format!(".old-{index}")));
            match replace(staged, place, aside) {
                Ok(old) => done.push((place, old)),
                Err(error) => {
                    for (place, old) in done {
                        let _ = old.map_or_else(|| fs::remove_file(place), |old| fs::rename(old, place));
                    }
                    return Err(error).with_context(|| format!("cannot write {}", place.display()));
                }
            }
        }
        Ok(())
    }
}

/// Returns where the old file went, if there was one and `aside` gave it a place.
fn replace(staged: &Path, place: &Path, aside: Option<PathBuf>) -> Result<Option<PathBuf>> {
    let Ok(old) = fs::metadata(place) else { return Ok(fs::rename(staged, place).map(|()| None)?) };
    ensure!(old.is_file(), "it has become a folder");
    // Some file systems report a full disk only here.
    File::options().write(true).open(staged)?.sync_all()?;
    fs::set_permissions(staged, old.permissions())?;
    aside.iter().try_for_each(|aside| fs::rename(place, aside))?;
    fs::rename(staged, place).inspect_err(|_| drop(aside.as_ref().map(|aside| fs::rename(aside, place))))?;
    Ok(aside)
}

/// Where an absolute path leads, through links and `..`, even if parts of it are not there yet.
fn resolve(path: &Path, links_left: u32) -> Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(part);
        if let Ok(target) = fs::read_link(&real) {
            let Some(links_left) = links_left.checked_sub(1) else { bail!("its links run in a circle") };
            real.pop();
            real = resolve(&real.join(target), links_left)?;
        }
    }
    Ok(real)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commit_that_fails_halfway_puts_everything_back() {
        let folder = tempfile::tempdir().unwrap();
        let [old, new, blocked] = ["old", "new", "blocked"].map(|name| folder.path().join(name));
        fs::write(&old, "precious").unwrap();
        let mut staging = Staging::new(&[]);
        [&old, &new, &blocked].into_iter().for_each(|place| fs::write(staging.claim(place).unwrap(), "").unwrap());
        fs::create_dir(&blocked).unwrap();
        assert!(staging.commit().is_err());
        assert_eq!(fs::read_to_string(old).unwrap(), "precious");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }
}
