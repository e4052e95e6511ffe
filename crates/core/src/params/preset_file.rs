//! Settings to and from TOML and serde.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::{Deserialize, Deserializer, Serializer, de};

use super::{Schema, Settings, Spec, Value};
use crate::document::{Document, FORMAT_VERSION, Node};
use crate::{Result, find_name};

impl Settings {
    /// What a preset file may hold.
    pub const FILE_KEYS: [&str; 5] = ["version", "effect", "preset", "params", "keys"];

    /// Reads a preset file for one of the effects in `schemas`. Its `[keys]` are the command's, and are passed over.
    pub fn from_toml(text: &str, schemas: &[&'static Schema]) -> Result<Self> {
        let document = Document::parse(text)?;
        document.root().allow_keys(&Self::FILE_KEYS)?;
        let (settings, keyed) = Self::from_table(document.root(), document.version(), schemas)?;
        match keyed.first() {
            Some((_, keys)) => {
                Err(keys.error("only the command plays keys; give a plain value here, and them under [keys]"))
            }
            None => Ok(settings),
        }
    }

    /// Reads the keys `effect`, `preset` and `params` of a table, in a file of this format version. Parameters that have
    /// keyframes in place of a value are handed back.
    pub fn from_table<'a>(
        table: Node<'a>,
        version: u32,
        schemas: &[&'static Schema],
    ) -> Result<(Self, Vec<(&'a str, Node<'a>)>)> {
        let names = schemas.iter().map(|schema| schema.effect);
        let schema = schemas[table.require("effect")?.read(|name| find_name("effect", name, names))?];
        let mut settings = match table.get("preset") {
            Some(preset) => preset.read(|name| Self::preset(schema, name))?,
            None => Self::new(schema),
        };
        // In version 1 the pond had one model, and did not name it.
        if version == 1 && schema.effect == "pond" {
            settings.set("model", "smooth")?;
        }
        let mut keyed = vec![];
        for (name, value) in table.get("params").map(|params| params.entries()).transpose()?.unwrap_or_default() {
            value.read(|text| match text.contains('@') {
                true => schema.find(name).map(|_| keyed.push((name, value))),
                false => settings.set(name, text),
            })?;
        }
        Ok((settings, keyed))
    }

    /// The text of a preset file.
    pub fn to_toml(&self) -> String {
        format!("version = {FORMAT_VERSION}\n{}", self.to_table("params"))
    }

    /// The lines that [`from_table`](Self::from_table) reads, with the parameters under `[header]`.
    ///
    /// Every parameter is written, so that the file keeps its look if a default changes.
    pub fn to_table(&self, header: &str) -> String {
        let (effect, preset) = (self.schema().effect, self.preset_name());
        let mut text = format!("effect = \"{effect}\"\npreset = \"{preset}\"\n\n[{header}]\n");
        for (spec, value) in self.iter() {
            let _ = writeln!(text, "{} = {}", spec.name, spec.literal(value));
        }
        text
    }

    #[doc(hidden)]
    pub fn serialize_values<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(spec, value)| (spec.name, spec.typed(value))))
    }

    #[doc(hidden)]
    pub fn deserialize_values<'de, D: Deserializer<'de>>(schema: &'static Schema, from: D) -> Result<Self, D::Error> {
        let mut settings = Self::new(schema);
        for (name, typed) in BTreeMap::<String, Typed>::deserialize(from)? {
            let text = match typed {
                Typed::Flag(flag) => flag.to_string(),
                Typed::Number(number) => number.to_string(),
                Typed::Text(text) => text,
                Typed::List(list) => list.iter().map(f32::to_string).collect::<Vec<_>>().join(","),
            };
            settings.set(&name, &text).map_err(de::Error::custom)?;
        }
        Ok(settings)
    }
}

#[derive(serde::Serialize, Deserialize)]
#[serde(untagged)]
enum Typed {
    Flag(bool),
    Number(f32),
    Text(String),
    List(Vec<f32>),
}

impl Spec {
    fn typed(&self, value: Value) -> Typed {
        match value {
            Value::Number(number) => Typed::Number(number),
            Value::Flag(flag) => Typed::Flag(flag),
            Value::Color(_) | Value::Choice(_) => Typed::Text(self.text(value)),
        }
    }

    /// The value as it is written in TOML, JSON and JavaScript.
    pub fn literal(&self, value: Value) -> String {
        match self.typed(value) {
            Typed::Text(text) => format!("\"{text}\""),
            _ => self.text(value),
        }
    }
}
