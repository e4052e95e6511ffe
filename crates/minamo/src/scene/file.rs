//! Reads scenes and presets. `docs/files.md` describes the format.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use glam::Vec2;
use minamo_core::document::{BACKSLASH_ADVICE, Document, Node};
use minamo_core::{Params, Settings, find_name};
use minamo_renderer::Green;
use minamo_scenery::{MAX_CRATES, Orbit};
use minamo_stage::{Action, CAMERA, DropSpec, Effect, PaneSpec, Pointer, SpringSpec};

use super::{Layout, MAX_PANES, Role, Scene, Track, parse_drag, parse_size, parse_time, parse_touch};

const MAX_FILE_BYTES: u64 = 256 << 20;
const KEYS: [&str; 18] = [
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
    "terrain",
    "state",
    "touches",
    "drags",
    "pointer",
    "pane",
];
pub(super) const TRACK_KEYS: [&str; 3] = ["touches", "drags", "pointer"];
const FLAGS: [(&str, bool); 2] = [("true", true), ("false", false)];
pub(super) const GREENS: [(&str, Green); 3] = [("detect", Green::Detect), ("up", Green::Up), ("down", Green::Down)];

/// What a TOML file holds.
pub enum Saved {
    /// One effect's parameters, and their keys.
    Preset(PaneSpec),
    /// A whole scene.
    Scene(Box<Scene>),
}

/// Reads a preset or a scene. An error names the file and the line.
pub fn open(path: &Path) -> Result<Saved> {
    read(&read_text(path)?, path).with_context(|| path.display().to_string())
}

/// Reads the text of the file at `path`.
pub(super) fn read(text: &str, path: &Path) -> Result<Saved> {
    let document = Document::parse(text)?;
    let root = document.root();
    if root.get("effect").is_some() || root.get("params").is_some() {
        root.allow_keys(&Settings::FILE_KEYS)?;
        return read_settings(root, document.version()).map(Saved::Preset);
    }
    read_scene(&document, path).map(|scene| Saved::Scene(Box::new(scene)))
}

pub(super) fn open_preset_of(path: &Path, effect: Effect) -> Result<PaneSpec> {
    let Saved::Preset(preset) = open(path)? else { bail!("{} is a whole scene, not a preset", path.display()) };
    let (found, wanted) = (preset.settings.schema().effect, effect.schema().effect);
    ensure!(found == wanted, "{} is a preset for {found}, not for {wanted}", path.display());
    Ok(preset)
}

pub(super) fn read_text(path: &Path) -> Result<String> {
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
    table.allow_keys(&[
        "effect",
        "preset",
        "scenery",
        "camera",
        "fixed_camera",
        "springs",
        "drops",
        "params",
        "light",
        "keys",
    ])?;
    let mut pane = read_settings(table, version)?;
    let fixed = table.get("fixed_camera").map(|fixed| fixed.read(|text| choose("`fixed_camera` choice", text, &FLAGS)));
    pane.camera_is_fixed = fixed.transpose()?.unwrap_or_default();
    table.get("scenery").map(|scenery| scenery.read(|name| pane.set_scenery(name))).transpose()?;
    if let Some(springs) = table.get("springs") {
        ensure!(pane.effect().has_land(), springs.error("only flow and coast have springs"));
        pane.springs = springs.items().iter().map(|spring| spring.read(SpringSpec::parse)).collect::<Result<_, _>>()?;
    }
    if let Some(drops) = table.get("drops") {
        ensure!(pane.effect().is_water(), drops.error("only water, pond, flow and coast have drops"));
        pane.drops = drops.items().iter().map(|drop| drop.read(DropSpec::parse)).collect::<Result<_, _>>()?;
        ensure!(pane.drops.len() <= MAX_CRATES, drops.error(&format!("a pane takes at most {MAX_CRATES} drops")));
    }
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
    let (typed, recorded) = read_events(root)?;
    let is_given = TRACK_KEYS.iter().any(|key| root.get(key).is_some());
    Ok(is_given.then(|| typed.events().iter().copied().chain(recorded).collect()))
}

/// The events of `touches` and `drags`, and those of `pointer` as they are listed.
pub(super) fn read_events(root: Node<'_>) -> Result<(Track, Vec<Pointer>)> {
    let [touches, drags, recorded] = TRACK_KEYS.map(|key| root.get(key).map(|list| list.items()).unwrap_or_default());
    let gestures =
        touches.iter().map(|touch| touch.read(parse_touch)).chain(drags.iter().map(|drag| drag.read(parse_drag)));
    let typed = Track::from_gestures(gestures.collect::<Result<Vec<_>, _>>()?);
    Ok((typed, recorded.iter().map(|event| event.read(parse_event)).collect::<Result<_, _>>()?))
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
