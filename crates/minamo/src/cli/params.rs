//! Parameters as text: for the terminal, as JSON, as a Markdown table, as Rust and as a command.

use std::io::Write;

use anyhow::Result;
use minamo_core::{Kind, Schema, Settings, Spec, Value};
use minamo_renderer::Green;
use minamo_stage::{Effect, PaneSpec};
use serde_json::json;

use crate::scene::{InputFiles, Role};

/// Name, default, range, unit and meaning.
fn rows(schema: &'static Schema) -> Vec<[String; 5]> {
    let row = |(spec, value): (&Spec, Value)| {
        [spec.name.into(), spec.text(value), spec.range_text(), spec.unit.into(), spec.meaning().into()]
    };
    Settings::new(schema).iter().map(row).collect()
}

pub fn print(effect: Effect, as_json: bool) -> Result<()> {
    let (schema, mut out) = (effect.schema(), std::io::stdout().lock());
    if as_json {
        let list =
            Settings::new(schema).iter().map(|(spec, value)| describe(spec, value)).collect::<Result<Vec<_>>>()?;
        return Ok(writeln!(out, "{:#}", json!(list))?);
    }
    let rows: Vec<[String; 5]> =
        [["NAME", "DEFAULT", "RANGE", "UNIT", "MEANING"].map(String::from)].into_iter().chain(rows(schema)).collect();
    let [a, b, c, d] = [0, 1, 2, 3].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    for [name, default, range, unit, meaning] in &rows {
        writeln!(out, "{name:a$}  {default:b$}  {range:c$}  {unit:d$}  {meaning}")?;
    }
    writeln!(out, "\nPRESETS")?;
    Ok(schema.presets.iter().try_for_each(|(name, doc)| writeln!(out, "{name:a$}  {}", doc.trim()))?)
}

fn describe(spec: &Spec, default: Value) -> Result<serde_json::Value> {
    let number = |number: f32| serde_json::from_str::<serde_json::Value>(&number.to_string());
    let (kind, range) = match spec.kind {
        Kind::Number => ("number", json!([number(spec.range.0)?, number(spec.range.1)?])),
        Kind::Whole => ("integer", json!([number(spec.range.0)?, number(spec.range.1)?])),
        Kind::Flag => ("boolean", json!(null)),
        Kind::Color => ("color", json!(null)),
        Kind::Choice { names, .. } => ("choice", json!(names)),
    };
    let default: serde_json::Value = serde_json::from_str(&spec.literal(default))?;
    Ok(
        json!({ "name": spec.name, "type": kind, "default": default, "range": range, "unit": spec.unit, "meaning": spec.meaning() }),
    )
}

/// The tables of parameters and presets in an effect's README.
pub fn markdown_table(schema: &'static Schema) -> String {
    let row = |[name, default, range, unit, meaning]: [String; 5]| {
        format!("| `{name}` | {default} | {range} | {unit} | {meaning} |\n")
    };
    let params: String = rows(schema).into_iter().map(row).collect();
    let presets: String = schema.presets.iter().map(|(name, doc)| format!("| `{name}` | {} |\n", doc.trim())).collect();
    format!(
        "| Name | Default | Range | Unit | Meaning |\n| --- | --- | --- | --- | --- |\n{params}\n| Preset | Look |\n| --- | --- |\n{presets}"
    )
}

/// The settings as an expression of the effect's parameter struct.
pub fn as_rust(settings: &Settings) -> String {
    let field = |(spec, value): (&Spec, Value)| {
        let value = match (spec.kind, value) {
            (Kind::Number, Value::Number(number)) => format!("{number:?}"),
            (_, Value::Color(color)) => format!("Color({:?})", color.0),
            (Kind::Choice { type_name, .. }, _) => {
                let name = spec.text(value);
                format!("{type_name}::{}{}", name[..1].to_uppercase(), &name[1..])
            }
            _ => spec.text(value),
        };
        format!("    {}: {value},\n", spec.name)
    };
    let (name, fields) = (settings.schema().type_name, settings.changes().map(field).collect::<String>());
    let preset = format!("{name}::{}", settings.preset_name().to_uppercase().replace('-', "_"));
    if fields.is_empty() { preset } else { format!("{name} {{\n{fields}    ..{preset}\n}}") }
}

/// The command that shows a pane, quoted for a POSIX shell.
pub fn as_command(pane: &PaneSpec, files: &InputFiles) -> String {
    let mut words = vec!["minamo".into(), "show".into(), pane.label()];
    words.extend(pane.scenery.map(|scenery| format!("--scenery={scenery}")));
    words.extend(pane.camera.map(|orbit| format!("--camera={},{},{}", orbit.yaw, orbit.pitch, orbit.distance)));
    for role in Role::ALL {
        words.extend(files[role].as_ref().map(|path| format!("--{}={}", role.key().replace('_', "-"), path.display())));
    }
    words.extend((files.green != Green::Detect).then(|| format!("--normal-green={:?}", files.green).to_lowercase()));
    for (spec, value) in pane.settings.changes() {
        words.extend(["--set".into(), format!("{}={}", spec.name, spec.text(value))]);
    }
    let quote = |word: &String| match word.chars().all(|c| c.is_alphanumeric() || "-_=.,:/".contains(c)) {
        true => word.clone(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}
