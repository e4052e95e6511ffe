//! Scenes to and from TOML. `docs/files.md` describes the format.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use glam::Vec2;
use minamo_core::document::{BACKSLASH_ADVICE, Document, FORMAT_VERSION, Node};
use minamo_core::{Params, Settings, find_name};
use minamo_renderer::Green;
use minamo_scenery::Orbit;
use minamo_stage::{Action, CAMERA, Effect, Keys, PaneSpec, Pointer};

use super::{Layout, MAX_PANES, Role, Scene, Track, parse_drag, parse_size, parse_time, parse_touch};
use crate::media::Staging;

const MAX_FILE_BYTES: u64 = 256 << 20;
const KEYS: [&str; 16] = [
    "version",
    "size",
    "time",
    "layout",
    "focus",
    "wipe",
    "image",
    "sky",
    "normal_map",
    "normal_green",
    "obstacles",
    "mask",
    "touches",
    "drags",
    "pointer",
    "pane",
];
const FLAGS: [(&str, bool); 2] = [("true", true), ("false", false)];
const GREENS: [(&str, Green); 3] = [("detect", Green::Detect), ("up", Green::Up), ("down", Green::Down)];

/// What a TOML file holds.
pub enum Saved {
    /// One effect's parameters, and their keys.
    Preset(PaneSpec),
    /// A whole scene.
    Scene(Box<Scene>),
}

/// Reads a preset or a scene. An error names the file and the line.
pub fn open(path: &Path) -> Result<Saved> {
    let read = |text: &str| {
        let document = Document::parse(text)?;
        let root = document.root();
        if root.get("effect").is_some() || root.get("params").is_some() {
            root.allow_keys(&Settings::FILE_KEYS)?;
            return read_settings(root, document.version()).map(Saved::Preset);
        }
        read_scene(&document, path).map(|scene| Saved::Scene(Box::new(scene)))
    };
    read(&read_text(path)?).with_context(|| path.display().to_string())
}

pub(super) fn open_preset_of(path: &Path, effect: Effect) -> Result<PaneSpec> {
    let Saved::Preset(preset) = open(path)? else { bail!("{} is a whole scene, not a preset", path.display()) };
    let (found, wanted) = (preset.settings.schema().effect, effect.schema().effect);
    ensure!(found == wanted, "{} is a preset for {found}, not for {wanted}", path.display());
    Ok(preset)
}

/// The text of a preset file with the pane's parameters and their keys.
pub fn as_preset(pane: &PaneSpec) -> String {
    pane.settings.to_toml() + &keys_table("keys", pane, pane.parameter_keys())
}

fn keys_table<'a>(header: &str, pane: &PaneSpec, keys: impl Iterator<Item = &'a Keys>) -> String {
    let lines: String = keys.map(|keys| format!("{} = \"{}\"\n", keys.name, pane.keys_text(keys))).collect();
    if lines.is_empty() { lines } else { format!("\n[{header}]\n{lines}") }
}

fn read_text(path: &Path) -> Result<String> {
    let read = || {
        ensure!(std::fs::metadata(path)?.len() <= MAX_FILE_BYTES, "it is past the limit of 256 MiB");
        String::from_utf8(std::fs::read(path)?)
            .ok()
            .context("a preset or a scene must be text saved as UTF-8, and this is not")
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

pub(super) fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T> {
    Ok(choices[find_name(what, name, choices.iter().map(|(name, _)| *name))?].1)
}

fn name_of<T: PartialEq>(value: T, choices: &[(&'static str, T)]) -> &'static str {
    choices.iter().find(|(_, choice)| *choice == value).map_or("", |(name, _)| name)
}

/// Reads `detect`, `up` or `down`.
pub fn parse_green(text: &str) -> Result<Green> {
    choose("direction of green", text, &GREENS)
}

fn read_scene(document: &Document<'_>, path: &Path) -> Result<Scene> {
    let root = document.root();
    root.allow_keys(&KEYS)?;
    let panes = root.get("pane").map(|panes| panes.items()).unwrap_or_default();
    ensure!(
        !panes.is_empty(),
        "it has neither a line such as effect = \"water\", as a preset has, nor a [[pane]], as a scene has"
    );
    if let Some(extra) = panes.get(MAX_PANES) {
        bail!(extra.error(&format!("a scene has at most {MAX_PANES} panes")));
    }
    let mut scene = Scene {
        panes: panes.iter().map(|pane| read_pane(*pane, document.version())).collect::<Result<_>>()?,
        layout: read_layout(root, panes.len())?,
        size: root.get("size").map(|size| size.read(parse_size)).transpose()?,
        time: root.get("time").map(|time| time.read(parse_time)).transpose()?,
        track: read_track(root)?,
        sources: vec![(path.into(), None)],
        ..Default::default()
    };
    let folder = path.parent().unwrap_or(Path::new(""));
    for role in Role::ALL {
        let file = root.get(role.key()).map(|file| file.read(parse_path)).transpose()?;
        scene.files[role] = file.map(|file| folder.join(file));
    }
    scene.files.tell_of_those_outside(path)?;
    scene.files.green = root.get("normal_green").map(|green| green.read(parse_green)).transpose()?.unwrap_or_default();
    Ok(scene)
}

fn parse_path(text: &str) -> Result<String> {
    // As in "pictures\floor.jpg", where TOML has made a form feed of the `\f`.
    ensure!(!text.contains(char::is_control), "this path has lost a backslash; {BACKSLASH_ADVICE}");
    Ok(text.replace('\\', "/"))
}

/// Reads a preset file, or those parts of a scene's pane. Keys may stand under `keys`, or in place of a value.
fn read_settings(table: Node<'_>, version: u32) -> Result<PaneSpec> {
    let (settings, keyed) = Settings::from_table(table, version, &Effect::SCHEMAS)?;
    let mut pane = PaneSpec::from(settings);
    for (name, keys) in
        keyed.into_iter().chain(table.get("keys").map(|keys| keys.entries()).transpose()?.unwrap_or_default())
    {
        keys.read(|text| pane.set_keys(name, text))?;
    }
    Ok(pane)
}

fn read_pane(table: Node<'_>, version: u32) -> Result<PaneSpec> {
    table.allow_keys(&["effect", "preset", "scenery", "camera", "fixed_camera", "params", "light", "keys"])?;
    let mut pane = read_settings(table, version)?;
    let fixed = table.get("fixed_camera").map(|fixed| fixed.read(|text| choose("`fixed_camera` choice", text, &FLAGS)));
    pane.camera_is_fixed = fixed.transpose()?.unwrap_or_default();
    table.get("scenery").map(|scenery| scenery.read(|name| pane.set_scenery(name))).transpose()?;
    if let Some(camera) = table.get("camera") {
        camera.read(|text| match text.contains('@') {
            true => pane.set_keys(CAMERA, text),
            false => Orbit::parse(text).map(|camera| pane.camera = Some(camera)),
        })?;
    }
    if let Some(light) = table.get("light") {
        let entries = light.entries()?;
        // To say where the sun stands is to move it there, unless the file says otherwise.
        pane.light.sun_from_sky &= ["sun_angle", "sun_height"].iter().all(|name| light.get(name).is_none());
        for (name, value) in entries {
            value
                .read(|text| if text.contains('@') { pane.set_keys(name, text) } else { pane.light.set(name, text) })?;
        }
    }
    Ok(pane)
}

fn read_layout(root: Node<'_>, panes: usize) -> Result<Layout> {
    let within = |key: &str, least: f64, most: f64, usual: f64| {
        let Some(node) = root.get(key) else { return Ok(usual) };
        let number = node.number()?;
        ensure!(
            (least..=most).contains(&number),
            node.error(&format!("`{key}` must be from {least} to {most}, not {number}"))
        );
        Ok(number)
    };
    let (focus, at) = (within("focus", 1.0, panes as f64, 1.0)? as usize - 1, within("wipe", 0.0, 1.0, 0.5)? as f32);
    let layouts =
        [("grid", Layout::Grid), ("single", Layout::Single(focus)), ("wipe", Layout::Wipe { left: focus, at })];
    Ok(root
        .get("layout")
        .map(|layout| layout.read(|name| choose("layout", name, &layouts)))
        .transpose()?
        .unwrap_or_default())
}

fn read_track(root: Node<'_>) -> Result<Option<Track>> {
    let [touches, drags, recorded] = ["touches", "drags", "pointer"].map(|key| root.get(key).map(|list| list.items()));
    if [&touches, &drags, &recorded].iter().all(|list| list.is_none()) {
        return Ok(None);
    }
    let gestures = touches
        .iter()
        .flatten()
        .map(|touch| touch.read(parse_touch))
        .chain(drags.iter().flatten().map(|drag| drag.read(parse_drag)));
    let typed = Track::from_gestures(gestures.collect::<Result<Vec<_>, _>>()?);
    let recorded = recorded.iter().flatten().map(|event| event.read(parse_event)).collect::<Result<Vec<_>, _>>()?;
    Ok(Some(typed.events().iter().copied().chain(recorded).collect()))
}

fn parse_event(text: &str) -> Result<Pointer> {
    let wrong = || format!("a pointer event is [time, action, finger, u, v], not [{text}]");
    let [time, action, finger, u, v] = text.split(',').collect::<Vec<_>>()[..] else { bail!(wrong()) };
    let at = u.parse().ok().zip(v.parse().ok()).map(Vec2::from).filter(|at| at.abs().cmple(Vec2::splat(1e4)).all());
    Ok(Pointer {
        time: parse_time(time)?,
        action: choose("pointer action", action, Action::NAMED)?,
        finger: finger.parse().ok().with_context(wrong)?,
        at: at.with_context(wrong)?,
    })
}

impl Scene {
    /// Writes the scene, with its inputs relative to the file. A failure leaves an existing file as it was.
    pub fn save(&self, path: &Path) -> Result<()> {
        let presets = self.sources.iter().filter(|(_, pane)| pane.is_some()).map(|(path, _)| path.clone());
        let mut staging = Staging::new(&self.files.paths().into_iter().chain(presets).collect::<Vec<_>>());
        let staged = staging.claim(path)?;
        // Inputs are looked for beside the name that the scene is opened by.
        let folder = std::path::absolute(path)?.parent().map(Path::to_path_buf).unwrap_or_default();
        let write = || anyhow::Ok(std::fs::write(staged, self.to_toml(&folder.canonicalize()?)?)?);
        write().with_context(|| format!("cannot write {}", path.display()))?;
        staging.commit()
    }

    fn to_toml(&self, folder: &Path) -> Result<String> {
        let mut text = format!("version = {FORMAT_VERSION}\n");
        if let Some([width, height]) = self.size {
            writeln!(text, "size = \"{width}x{height}\"")?;
        }
        if let Some(time) = self.time {
            writeln!(text, "time = {}", time.as_secs_f64())?;
        }
        match self.layout {
            Layout::Grid => {}
            Layout::Single(pane) => writeln!(text, "layout = \"single\"\nfocus = {}", pane % self.panes.len() + 1)?,
            Layout::Wipe { left, at } => {
                writeln!(text, "layout = \"wipe\"\nfocus = {}\nwipe = {at}", left % self.panes.len() + 1)?
            }
        }
        for (role, file) in Role::ALL.into_iter().filter_map(|role| Some((role, self.files[role].as_ref()?))) {
            let file: PathBuf = file.canonicalize().or_else(|_| std::path::absolute(file))?;
            let relative = pathdiff::diff_paths(&file, folder).unwrap_or(file);
            let name = relative
                .to_str()
                .with_context(|| format!("{} is not named in Unicode; rename it", relative.display()))?;
            writeln!(text, "{} = {}", role.key(), toml::Value::from(name.replace(std::path::MAIN_SEPARATOR, "/")))?;
        }
        if self.files.green != Green::Detect {
            writeln!(text, "normal_green = \"{}\"", name_of(self.files.green, &GREENS))?;
        }
        if let Some(track) = &self.track {
            text += "\n# time, action, finger, u, v\npointer = [\n";
            for Pointer { time, action, finger, at } in track.events() {
                writeln!(
                    text,
                    "    [{}, \"{}\", {finger}, {}, {}],",
                    time.as_secs_f64(),
                    name_of(*action, Action::NAMED),
                    at.x,
                    at.y
                )?;
            }
            text += "]\n";
        }
        for pane in &self.panes {
            text += "\n[[pane]]\n";
            if let Some(scenery) = pane.scenery {
                writeln!(text, "scenery = \"{scenery}\"")?;
            }
            if let Some(Orbit { yaw, pitch, distance, .. }) = pane.camera {
                writeln!(text, "camera = [{yaw}, {pitch}, {distance}]")?;
            }
            if pane.camera_is_fixed {
                text += "fixed_camera = true\n";
            }
            text += &pane.settings.to_table("pane.params");
            if pane.light != Default::default() {
                text += "\n[pane.light]\n";
                for (spec, value) in Settings::from_params(&pane.light).iter() {
                    writeln!(text, "{} = {}", spec.name, spec.literal(value))?;
                }
            }
            text += &keys_table("pane.keys", pane, pane.keys.iter());
        }
        Ok(text)
    }
}
