//! Makes the text of a file say what a scene or a preset now holds, by changing only the lines that say otherwise.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context, Result, bail};
use minamo_core::document::Document;
use minamo_stage::{CAMERA, Pointer};
use toml_edit::Item;

use super::file::{self, Saved, TRACK_KEYS};
use super::lines::{Lines, PaneLines, event_text, scene_lines};
use super::{Scene, draft};

/// One line can change what others mean, as `preset` does, so the text is read again after each round of changes.
const ROUNDS: usize = 6;

/// `text`, changed so that a file at `path` in the canonical `folder` holds `wanted`.
pub fn revise(mut text: String, wanted: &Saved, path: &Path, folder: &Path) -> Result<String> {
    for _ in 0..ROUNDS {
        text = match (&file::read(&text, path)?, wanted) {
            (Saved::Preset(old), Saved::Preset(new)) => match [old, new].map(PaneLines::of_preset) {
                [old, new] if old == new => return Ok(text),
                [old, new] => draft::edit(&text, |root| revise_pane(root, &old, &new))?,
            },
            (Saved::Scene(old), Saved::Scene(new)) => {
                match [SceneLines::of(old, folder)?, SceneLines::of(new, folder)?] {
                    [old, new] if old == new => return Ok(text),
                    [old, new] => draft::edit(&text, |root| revise_scene(root, &text, &old, &new))?,
                }
            }
            _ => bail!("a preset and a scene cannot be made into each other"),
        };
    }
    bail!("its lines contradict each other; choose another name")
}

#[derive(PartialEq)]
struct SceneLines {
    own: Lines,
    events: Option<Vec<String>>,
    panes: Vec<PaneLines>,
}

impl SceneLines {
    fn of(scene: &Scene, folder: &Path) -> Result<Self> {
        Ok(Self {
            own: scene_lines(scene, folder)?,
            events: scene.track.as_ref().map(|track| texts_of(track.events())),
            panes: scene.panes.iter().map(PaneLines::of_pane).collect(),
        })
    }
}

fn texts_of(events: &[Pointer]) -> Vec<String> {
    events.iter().map(event_text).collect()
}

fn value_of<'a>(lines: &'a Lines, name: &str) -> Option<&'a str> {
    lines.iter().find(|(known, _)| *known == name).map(|(_, value)| value.as_str())
}

/// Each name whose value differs, with its new one if it still has any.
fn changes<'a>(old: &'a Lines, new: &'a Lines) -> impl Iterator<Item = (&'static str, Option<&'a str>)> {
    let gone = old.iter().filter(|(name, _)| value_of(new, name).is_none()).map(|(name, _)| (*name, None));
    gone.chain(new.iter().filter(|line| !old.contains(line)).map(|(name, value)| (*name, Some(value.as_str()))))
}

fn write(table: &mut Item, name: &str, value: Option<&str>) -> Result<()> {
    match value {
        Some(value) => draft::set(table, name, value),
        None => draft::remove(table, name),
    }
}

fn revise_scene(root: &mut Item, text: &str, old: &SceneLines, new: &SceneLines) -> Result<()> {
    changes(&old.own, &new.own).try_for_each(|(name, value)| write(root, name, value))?;
    if new.panes.len() < old.panes.len() && value_of(&new.own, "focus").is_none() {
        // A grid ignores it, but it must name a pane.
        draft::remove(root, "focus")?;
    }
    match &new.events {
        _ if new.events == old.events => {}
        Some(events) => revise_events(root, text, events)?,
        None => TRACK_KEYS.iter().try_for_each(|name| draft::remove(root, name))?,
    }

    let (tables, kept) = (draft::get(root, "pane").context("it has no pane")?, kept_panes(&old.panes, &new.panes));
    (0..old.panes.len()).rev().filter(|index| !kept.contains(index)).for_each(|index| draft::remove_nth(tables, index));
    (kept.len()..new.panes.len()).for_each(|_| draft::push_table(tables));
    let blank = PaneLines::default();
    for (index, pane) in new.panes.iter().enumerate() {
        revise_pane(draft::nth(tables, index)?, kept.get(index).map_or(&blank, |kept| &old.panes[*kept]), pane)?;
    }
    Ok(())
}

/// Typed touches and drags stay as long as all of them are still played. Other events go in `pointer`.
fn revise_events(root: &mut Item, text: &str, events: &[String]) -> Result<()> {
    let (typed, recorded) = file::read_events(Document::parse(text)?.root())?;
    let mut unplayed: HashMap<String, usize> = HashMap::new();
    texts_of(typed.events()).into_iter().for_each(|event| *unplayed.entry(event).or_default() += 1);
    let mut others = events.to_vec();
    others.retain(|event| unplayed.get_mut(event).filter(|count| **count > 0).map(|count| *count -= 1).is_none());
    if unplayed.values().any(|count| *count > 0) {
        ["touches", "drags"].iter().try_for_each(|name| draft::remove(root, name))?;
        others = events.to_vec();
    }
    draft::set_list(root, "pointer", &texts_of(&recorded), &others)
}

/// The old panes that became the first new ones. Where some were removed, those most like the new ones are left.
fn kept_panes(old: &[PaneLines], new: &[PaneLines]) -> Vec<usize> {
    let distance = |a: &PaneLines, b: &PaneLines| -> usize {
        let tables = [(&a.own, &b.own), (&a.params, &b.params), (&a.light, &b.light), (&a.keys, &b.keys)];
        tables.into_iter().map(|(a, b)| changes(a, b).count()).sum()
    };
    let distances: Vec<Vec<usize>> = old.iter().map(|a| new.iter().map(|b| distance(a, b)).collect()).collect();
    let choices = (0..1u32 << old.len()).filter(|bits| bits.count_ones() as usize == old.len().min(new.len()));
    choices
        .map(|bits| (0..old.len()).filter(|index| bits >> index & 1 == 1).collect::<Vec<_>>())
        .min_by_key(|kept| kept.iter().enumerate().map(|(new, old)| distances[*old][new]).sum::<usize>())
        .unwrap_or_default()
}

fn revise_pane(pane: &mut Item, old: &PaneLines, new: &PaneLines) -> Result<()> {
    let differs = |name: &str| value_of(&old.own, name) != value_of(&new.own, name);
    // These two decide what the other lines mean, which the next round will show.
    if differs("effect") {
        return replace_effect(pane, new);
    } else if differs("preset") {
        return write(pane, "preset", value_of(&new.own, "preset"));
    }
    if old.keys != new.keys {
        let values = || {
            changes(&old.own, &new.own).chain(changes(&old.params, &new.params)).chain(changes(&old.light, &new.light))
        };
        let new_value = |name: &str| values().find(|(changed, _)| *changed == name).and_then(|(_, value)| value);
        return changes(&old.keys, &new.keys)
            .try_for_each(|(name, keys)| write_keys(pane, name, keys, new_value(name)));
    }
    let tables = [
        (None, &old.own, &new.own),
        (Some("params"), &old.params, &new.params),
        (Some("light"), &old.light, &new.light),
    ];
    for (within, old, lines) in tables {
        for (name, value) in changes(old, lines) {
            if holds_keys(table_of(pane, within), name) {
                write(draft::table(pane, "keys"), name, value_of(&new.keys, name))?;
            }
            write(table_of(pane, within), name, value)?;
        }
    }
    Ok(())
}

fn table_of<'a>(pane: &'a mut Item, within: Option<&str>) -> &'a mut Item {
    match within {
        Some(name) => draft::table(pane, name),
        None => pane,
    }
}

/// Another effect has other parameters, and other ranges for those of the same name.
fn replace_effect(pane: &mut Item, new: &PaneLines) -> Result<()> {
    for within in ["params", "keys"] {
        if let Some(table) = draft::get(pane, within) {
            draft::names(table).iter().try_for_each(|name| draft::remove(table, name))?;
        }
    }
    ["effect", "preset", "scenery", "springs", "drops"]
        .iter()
        .try_for_each(|name| write(pane, name, value_of(&new.own, name)))?;
    new.params.iter().try_for_each(|(name, value)| draft::set(draft::table(pane, "params"), name, value))
}

fn holds_keys(table: &mut Item, name: &str) -> bool {
    // Its comment may have an `@` too.
    let value = draft::get(table, name).and_then(|item| item.as_value().cloned());
    value.is_some_and(|value| value.decorated("", "").to_string().contains('@'))
}

/// Keys stay where they stand, which may be in place of a value; a new `value` takes that place back.
/// New ones go under `keys`.
fn write_keys(pane: &mut Item, name: &str, keys: Option<&str>, value: Option<&str>) -> Result<()> {
    let mut is_written = false;
    for within in [None, Some("params"), Some("light"), Some("keys")] {
        let table = match within {
            Some(within) => draft::get(pane, within),
            None => Some(&mut *pane).filter(|_| name == CAMERA),
        };
        if let Some(table) = table
            && holds_keys(table, name)
        {
            write(table, name, keys.or(value.filter(|_| within != Some("keys"))))?;
            is_written = true;
        }
    }
    if is_written { Ok(()) } else { write(draft::table(pane, "keys"), name, keys) }
}
