//! Settings to and from TOML and serde.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::{Deserialize, Deserializer, Serializer, de};

use super::{Schema, Settings, Spec, Value};
use crate::document::{Document, FORMAT_VERSION, Node};
use crate::{Result, find_name};

impl Settings {
    /// Reads a preset file for one of the effects in `schemas`.
    pub fn from_toml(text: &str, schemas: &[&'static Schema]) -> Result<Self> {
        let document = Document::parse(text)?;
        document.root().allow_keys(&["version", "effect", "preset", "params"])?;
        Self::from_table(document.root(), document.version(), schemas)
    }

    /// Reads the keys `effect`, `preset` and `params` of a table, in a file of this format version.
    pub fn from_table(table: Node<'_>, version: u32, schemas: &[&'static Schema]) -> Result<Self> {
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
        if let Some(params) = table.get("params") {
            for (name, value) in params.entries()? {
                value.read(|text| match text.contains('@') {
                    true => Err(crate::Error::Value("keys go in a scene, under [pane.keys]".into())),
                    false => settings.set(name, text),
                })?;
            }
        }
        Ok(settings)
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
