//! What the lines of a scene or a preset say, and the text of a new file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minamo_core::Settings;
use minamo_core::document::FORMAT_VERSION;
use minamo_renderer::Green;
use minamo_scenery::Orbit;
use minamo_stage::{Action, Keys, PaneSpec, Pointer};

use super::file::GREENS;
use super::{Layout, Role, Scene};

/// Names, with their values as TOML.
pub type Lines = Vec<(&'static str, String)>;

/// The lines of a preset, or of a scene's pane.
#[derive(Default, PartialEq)]
pub struct PaneLines {
    /// Those before its first table.
    pub own: Lines,
    pub params: Lines,
    pub light: Lines,
    pub keys: Lines,
}

impl PaneLines {
    pub fn of_preset(pane: &PaneSpec) -> Self {
        Self {
            own: vec![
                ("effect", quoted(pane.settings.schema().effect)),
                ("preset", quoted(pane.settings.preset_name())),
            ],
            params: value_lines(&pane.settings),
            light: vec![],
            keys: key_lines(pane, pane.parameter_keys()),
        }
    }

    pub fn of_pane(pane: &PaneSpec) -> Self {
        let (preset, mut own) = (Self::of_preset(pane), Lines::new());
        own.extend(pane.scenery.map(|scenery| ("scenery", quoted(scenery))));
        own.extend(
            pane.camera.map(|Orbit { yaw, pitch, distance, .. }| ("camera", format!("[{yaw}, {pitch}, {distance}]"))),
        );
        own.extend(pane.camera_is_fixed.then(|| ("fixed_camera", "true".into())));
        let springs: Vec<_> =
            pane.springs.iter().map(|spring| format!("[{}]", spring.to_string().replace(',', ", "))).collect();
        own.extend((!springs.is_empty()).then(|| ("springs", format!("[{}]", springs.join(", ")))));
        let drops: Vec<_> = pane.drops.iter().map(|drop| quoted(&drop.to_string())).collect();
        own.extend((!drops.is_empty()).then(|| ("drops", format!("[{}]", drops.join(", ")))));
        own.extend(preset.own);
        let light = value_lines(&Settings::from_params(&pane.light));
        Self { own, params: preset.params, light, keys: key_lines(pane, pane.keys.iter()) }
    }
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn value_lines(settings: &Settings) -> Lines {
    settings.iter().map(|(spec, value)| (spec.name, spec.literal(value))).collect()
}

fn key_lines<'a>(pane: &PaneSpec, keys: impl Iterator<Item = &'a Keys>) -> Lines {
    keys.map(|keys| (keys.name, quoted(&pane.keys_text(keys)))).collect()
}

fn name_of<T: PartialEq>(value: T, choices: &[(&'static str, T)]) -> &'static str {
    choices.iter().find(|(_, choice)| *choice == value).map_or("", |(name, _)| name)
}

/// The lines at the top of a scene file in `folder`, which is a canonical path.
pub fn scene_lines(scene: &Scene, folder: &Path) -> Result<Lines> {
    let mut lines = Lines::new();
    lines.extend(scene.size.map(|[width, height]| ("size", format!("\"{width}x{height}\""))));
    lines.extend(scene.time.map(|time| ("time", time.as_secs_f64().to_string())));
    let focus = |pane: usize| ("focus", (pane % scene.panes.len() + 1).to_string());
    match scene.layout {
        Layout::Grid => {}
        Layout::Single(pane) => lines.extend([("layout", quoted("single")), focus(pane)]),
        Layout::Wipe { left, at } => lines.extend([("layout", quoted("wipe")), focus(left), ("wipe", at.to_string())]),
    }
    for (role, file) in Role::ALL.into_iter().filter_map(|role| Some((role, scene.files[role].as_ref()?))) {
        let file: PathBuf = file.canonicalize().or_else(|_| std::path::absolute(file))?;
        let relative = pathdiff::diff_paths(&file, folder).unwrap_or(file);
        let name =
            relative.to_str().with_context(|| format!("{} is not named in Unicode; rename it", relative.display()))?;
        lines.push((role.key(), quoted(&name.replace(std::path::MAIN_SEPARATOR, "/"))));
    }
    let green = scene.files.green;
    lines.extend((green != Green::Detect).then(|| ("normal_green", quoted(name_of(green, &GREENS)))));
    Ok(lines)
}

/// An item of `pointer`.
pub fn event_text(Pointer { time, action, finger, at }: &Pointer) -> String {
    format!("[{}, \"{}\", {finger}, {}, {}]", time.as_secs_f64(), name_of(*action, Action::NAMED), at.x, at.y)
}

fn text_of(lines: &Lines) -> String {
    lines.iter().map(|(name, value)| format!("{name} = {value}\n")).collect()
}

fn table(header: &str, lines: &Lines) -> String {
    if lines.is_empty() { String::new() } else { format!("\n[{header}]\n{}", text_of(lines)) }
}

/// The text of a new preset file with the pane's parameters and their keys.
pub fn as_preset(pane: &PaneSpec) -> String {
    pane.settings.to_toml() + &table("keys", &PaneLines::of_preset(pane).keys)
}

/// The text of a new scene file in `folder`.
pub fn as_scene(scene: &Scene, folder: &Path) -> Result<String> {
    let mut text = format!("version = {FORMAT_VERSION}\n{}", text_of(&scene_lines(scene, folder)?));
    if let Some(track) = &scene.track {
        text += "\n# time, action, finger, u, v\npointer = [\n";
        text.extend(track.events().iter().map(|event| format!("    {},\n", event_text(event))));
        text += "]\n";
    }
    for pane in &scene.panes {
        let PaneLines { own, params, light, keys } = PaneLines::of_pane(pane);
        text += &format!("\n[[pane]]\n{}{}", text_of(&own), table("pane.params", &params));
        if pane.light != Default::default() {
            text += &table("pane.light", &light);
        }
        text += &table("pane.keys", &keys);
    }
    Ok(text)
}
