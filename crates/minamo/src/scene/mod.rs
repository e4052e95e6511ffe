//! Everything that decides the frames: panes, inputs, layout and pointer events.

mod draft;
mod file;
mod idle_setting;
mod inputs;
mod layout;
mod lines;
mod options;
mod revise;
mod save;
mod snippets;
mod track;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
pub use file::{Saved, open, parse_green};
pub(crate) use inputs::Footage;
pub use inputs::{InputFiles, Role};
pub(crate) use layout::Cell;
pub use layout::Layout;
pub use lines::as_preset;
use minamo_core::{Settings, find_name};
use minamo_stage::{Effect, PaneSpec};
pub use options::SceneOptions;
pub use snippets::{as_command, as_rust};
pub use track::{Track, parse_drag, parse_touch};

/// The most panes in a scene.
pub const MAX_PANES: usize = 16;

/// The longest side of a frame.
pub const MAX_SIDE: u32 = 16_384;

/// The frame that nothing gives a size.
pub const USUAL_SIZE: [u32; 2] = [1280, 720];

/// The latest time: ten years.
pub const MAX_SECONDS: f64 = 10.0 * 365.0 * 86_400.0;

/// What to show.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scene {
    /// The panes, in reading order.
    pub panes: Vec<PaneSpec>,
    /// How they share the frame.
    pub layout: Layout,
    /// The user's own inputs.
    pub files: InputFiles,
    /// The frame's size, if one was chosen.
    pub size: Option<[u32; 2]>,
    /// The moment that a still shows, if one was chosen.
    pub time: Option<Duration>,
    /// The pointer events; `None` for the built-in script.
    pub track: Option<Track>,
    /// The scene file and the preset files that it was read from, the latter with their panes.
    pub sources: Vec<(PathBuf, Option<usize>)>,
}

impl Scene {
    /// From TARGETs as the command takes them. None means `all`.
    pub fn from_targets(targets: &[String]) -> Result<Self> {
        let mut scene = Self::default();
        for target in targets.iter().map(String::as_str).chain(targets.is_empty().then_some("all")) {
            let (name, preset) = target.split_once(':').map_or((target, None), |(name, preset)| (name, Some(preset)));
            let names = Effect::SCHEMAS.iter().map(|schema| schema.effect).chain(["all"]);
            match find_name("effect", name, names).map(|index| Effect::ALL.get(index)) {
                Ok(Some(effect)) => scene.add(*effect, preset)?,
                Ok(None) => Effect::ALL[..4].iter().try_for_each(|effect| scene.add(*effect, preset))?,
                Err(unknown) if !looks_like_a_file(target) => bail!(unknown),
                Err(_) => match open(Path::new(target))? {
                    Saved::Preset(preset) => scene.add_from(preset, Some(target)),
                    Saved::Scene(saved) if targets.len() == 1 => return Ok(*saved),
                    Saved::Scene(_) => bail!("{target} is a whole scene, so it must be the only target"),
                },
            }
            ensure!(scene.panes.len() <= MAX_PANES, "there are more than {MAX_PANES} panes, which is the limit");
        }
        Ok(scene)
    }

    fn add(&mut self, effect: Effect, preset: Option<&str>) -> Result<()> {
        let name = preset.unwrap_or("default");
        match Settings::preset(effect.schema(), name) {
            Ok(settings) => self.add_from(settings.into(), None),
            Err(unknown) if !looks_like_a_file(name) => bail!(unknown),
            Err(_) => self.add_from(file::open_preset_of(Path::new(name), effect)?, preset),
        }
        Ok(())
    }

    fn add_from(&mut self, pane: PaneSpec, file: Option<&str>) {
        self.sources.extend(file.map(|file| (file.into(), Some(self.panes.len()))));
        self.panes.push(pane);
    }

    /// Applies `NAME=VALUE` to every pane that has such a parameter, or `EFFECT.NAME=VALUE` to that effect's panes.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let (name, value) = assignment.split_once('=').with_context(|| format!("`{assignment}` is not NAME=VALUE"))?;
        let (effect, name) = match name.split_once('.') {
            Some((effect, name)) => (Some(Effect::find(effect)?), name),
            None => (None, name),
        };
        let mut panes: Vec<&mut PaneSpec> =
            self.panes.iter_mut().filter(|pane| effect.is_none_or(|effect| pane.effect() == effect)).collect();
        ensure!(!panes.is_empty(), "`{assignment}` is for an effect that no pane shows");
        let known = panes.iter().flat_map(|pane| pane.settings.schema().specs).map(|spec| spec.name);
        find_name("parameter", name, known)?;

        let several = panes.iter().any(|pane| pane.effect() != panes[0].effect());
        for pane in panes.iter_mut().filter(|pane| pane.settings.schema().find(name).is_ok()) {
            let effect = pane.settings.schema().effect;
            pane.remove_keys(name);
            let set = if value.contains('@') { pane.set_keys(name, value) } else { pane.settings.set(name, value) };
            set.map_err(|error| match several {
                true => anyhow!("for {effect}, {error}; to set it for one effect only, write EFFECT.{name}={value}"),
                false => error.into(),
            })?;
        }
        Ok(())
    }

    /// The preset file of a pane, or with `None` the scene file.
    pub fn source_of(&self, pane: Option<usize>) -> Option<&PathBuf> {
        self.sources.iter().find(|(_, of)| *of == pane).map(|(path, _)| path)
    }

    /// Notes where a pane's preset, or with `None` the scene, was read or saved.
    pub fn set_source(&mut self, pane: Option<usize>, path: &Path) {
        self.sources.retain(|(_, of)| *of != pane);
        self.sources.push((path.into(), pane));
    }

    /// Removes a pane, and forgets its preset file.
    pub fn remove_pane(&mut self, index: usize) {
        self.panes.remove(index);
        self.sources.retain(|(_, pane)| *pane != Some(index));
        self.sources
            .iter_mut()
            .filter_map(|(_, pane)| pane.as_mut())
            .filter(|pane| **pane > index)
            .for_each(|pane| *pane -= 1);
    }

    /// Whether the picture fills the frame, and so gives it a size where none was chosen.
    pub fn is_one_picture(&self) -> bool {
        matches!(&self.panes[..], [pane] if pane.is_flat() || pane.is_alone()) && self.files[Role::Image].is_some()
    }

    /// The built-in taps, if a pane would show nothing without them. `walls_move` says that the obstacles are a video.
    pub fn usual_track(&self, walls_move: bool) -> Track {
        let is_needed = self.panes.is_empty() || self.panes.iter().any(|pane| pane.needs_touches(walls_move));
        if is_needed { Track::built_in() } else { Track::default() }
    }

    /// Every file that it reads.
    pub fn files_read(&self) -> Vec<PathBuf> {
        self.files.paths().into_iter().chain(self.sources.iter().map(|(path, _)| path.clone())).collect()
    }
}

fn looks_like_a_file(text: &str) -> bool {
    text.contains(['.', '/', '\\']) || Path::new(text).is_file()
}

/// Reads `WxH`.
pub fn parse_size(text: &str) -> Result<[u32; 2]> {
    let sides = text
        .split_once(['x', 'X', '×', ','])
        .map(|(width, height)| [width, height].map(|side| side.trim().parse::<u32>()));
    match sides {
        Some([Ok(width @ 1..=MAX_SIDE), Ok(height @ 1..=MAX_SIDE)]) if width * height <= 1 << 27 => Ok([width, height]),
        _ => bail!("a size is WxH, with each side from 1 to {MAX_SIDE} and at most 134 megapixels, not `{text}`"),
    }
}

/// Reads seconds.
pub fn parse_time(text: &str) -> Result<Duration> {
    match text.trim().trim_end_matches('s').parse::<f64>() {
        Ok(seconds) if (0.0..=MAX_SECONDS).contains(&seconds) => Ok(Duration::from_secs_f64(seconds.abs())),
        _ => bail!("a time is in seconds, from 0 to {MAX_SECONDS} (ten years), not `{text}`"),
    }
}
