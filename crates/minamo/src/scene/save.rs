//! Saves scenes and presets. A file that is saved over changes only where it has to.

use std::mem::discriminant;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Scene;
use super::file::{self, Saved};
use super::lines::{as_preset, as_scene};
use super::revise::revise;
use crate::media::Staging;

impl Scene {
    /// Writes the scene, with its inputs relative to the file. A failure leaves an existing file as it was.
    pub fn save(&self, path: &Path) -> Result<()> {
        let presets = self.sources.iter().filter(|(_, pane)| pane.is_some()).map(|(path, _)| path.clone());
        let inputs: Vec<_> = self.files.paths().into_iter().chain(presets).collect();
        save(&Saved::Scene(Box::new(self.clone())), path, self.source_of(None), &inputs)
    }

    /// Writes one pane's parameters and their keys as a preset.
    pub fn save_preset(&self, pane: usize, path: &Path) -> Result<()> {
        let inputs: Vec<_> = self.files.paths().into_iter().chain(self.source_of(None).cloned()).collect();
        save(&Saved::Preset(self.panes[pane].clone()), path, self.source_of(Some(pane)), &inputs)
    }
}

fn save(contents: &Saved, path: &Path, source: Option<&PathBuf>, inputs: &[PathBuf]) -> Result<()> {
    let text = text_for(contents, path, source).with_context(|| format!("cannot write {}", path.display()))?;
    Staging::new(inputs).write(path, &text)
}

/// It starts from the file that it replaces, or else from the one that it was read from.
fn text_for(contents: &Saved, path: &Path, source: Option<&PathBuf>) -> Result<String> {
    // Inputs are looked for beside the name that the scene is opened by.
    let folder = std::path::absolute(path)?.parent().map(Path::to_path_buf).unwrap_or_default();
    std::fs::create_dir_all(&folder)?;
    let folder = folder.canonicalize()?;
    let revised = |from: &Path| {
        let text = from.is_file().then(|| file::read_text(from))?.ok()?;
        let is_same_kind = discriminant(&file::read(&text, from).ok()?) == discriminant(contents);
        is_same_kind.then(|| revise(text, contents, path, &folder))
    };
    revised(path).or_else(|| revised(source?).filter(Result::is_ok)).unwrap_or_else(|| match contents {
        Saved::Preset(pane) => Ok(as_preset(pane)),
        Saved::Scene(scene) => as_scene(scene, &folder),
    })
}
