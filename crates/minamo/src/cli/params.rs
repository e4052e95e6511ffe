//! Parameters as text: for the terminal, as JSON and as a Markdown table.

use std::io::Write;

use anyhow::Result;
use minamo_core::{Kind, Schema, Settings, Spec, Value};
use minamo_stage::Effect;
use serde_json::json;

/// Name, default, range, unit and meaning, under the name of each run of a group.
fn groups(schema: &'static Schema) -> Vec<(&'static str, Vec<[String; 5]>)> {
    let params: Vec<(&Spec, Value)> = Settings::new(schema).iter().collect();
    let row = |&(spec, value): &(&Spec, Value)| {
        [spec.name.into(), spec.text(value), spec.range_text(), spec.unit.into(), spec.meaning().into()]
    };
    let runs = params.chunk_by(|_, (next, _)| next.starts_group.is_empty());
    runs.map(|run| (run[0].0.starts_group, run.iter().map(row).collect())).collect()
}

pub fn print(effect: Effect, as_json: bool) -> Result<()> {
    let (schema, mut out) = (effect.schema(), std::io::stdout().lock());
    if as_json {
        let params = schema.grouped().zip((schema.preset_values)(0));
        let list = params.map(|((group, spec), value)| describe(group, spec, value)).collect::<Result<Vec<_>>>()?;
        return Ok(writeln!(out, "{:#}", json!(list))?);
    }
    let mut groups = groups(schema);
    groups.insert(0, ("", vec![["NAME", "DEFAULT", "RANGE", "UNIT", "MEANING"].map(String::from)]));
    let width = |column: usize| groups.iter().flat_map(|(_, rows)| rows).map(|row| row[column].len()).max();
    let [a, b, c, d] = [0, 1, 2, 3].map(|column| width(column).unwrap_or(0));
    for (group, rows) in &groups {
        if !group.is_empty() {
            writeln!(out, "\n{group}:")?;
        }
        for [name, default, range, unit, meaning] in rows {
            writeln!(out, "{name:a$}  {default:b$}  {range:c$}  {unit:d$}  {meaning}")?;
        }
    }
    writeln!(out, "\nPRESETS")?;
    Ok(schema.presets.iter().try_for_each(|(name, doc)| writeln!(out, "{name:a$}  {}", doc.trim()))?)
}

fn describe(group: &str, spec: &Spec, default: Value) -> Result<serde_json::Value> {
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
        json!({ "name": spec.name, "group": group, "type": kind, "default": default, "range": range, "unit": spec.unit, "meaning": spec.meaning() }),
    )
}

/// The tables of parameters and presets in an effect's README.
pub fn markdown_table(schema: &'static Schema) -> String {
    let row = |[name, default, range, unit, meaning]: [String; 5]| {
        format!("| `{name}` | {default} | {range} | {unit} | {meaning} |\n")
    };
    let group = |(name, rows): (&str, Vec<[String; 5]>)| {
        format!("| **{name}** | | | | |\n") + &rows.into_iter().map(row).collect::<String>()
    };
    let params: String = groups(schema).into_iter().map(group).collect();
    let presets: String = schema.presets.iter().map(|(name, doc)| format!("| `{name}` | {} |\n", doc.trim())).collect();
    format!(
        "| Name | Default | Range | Unit | Meaning |\n| --- | --- | --- | --- | --- |\n{params}\n| Preset | Look |\n| --- | --- |\n{presets}"
    )
}
