//! A pane as text to paste elsewhere.

use minamo_core::{Kind, Settings, Spec, Value};
use minamo_renderer::Green;
use minamo_stage::PaneSpec;

use super::{InputFiles, Role};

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
    words.extend(pane.springs.iter().map(|spring| format!("--spring={spring}")));
    words.extend(pane.drops.iter().map(|drop| format!("--drop={drop}")));
    let light = &pane.light;
    words.extend((!light.sun_from_sky).then(|| format!("--sun={},{}", light.sun_angle, light.sun_height)));
    words.extend((!light.props).then(|| "--no-props".into()));
    for (spec, value) in Settings::from_params(light)
        .changes()
        .filter(|(spec, _)| ["sun_strength", "exposure", "fog", "fov"].contains(&spec.name))
    {
        words.push(format!("--{}={}", spec.name.replace('_', "-"), spec.text(value)));
    }
    for role in Role::ALL {
        words.extend(files[role].as_ref().map(|path| format!("--{}={}", role.key().replace('_', "-"), path.display())));
    }
    words.extend((files.green != Green::Detect).then(|| format!("--normal-green={:?}", files.green).to_lowercase()));
    for (spec, value) in pane.settings.changes() {
        words.extend(["--set".into(), format!("{}={}", spec.name, spec.text(value))]);
    }
    let sun = ["sun_angle", "sun_height"];
    for keys in pane.keys.iter().filter(|keys| !sun.contains(&keys.name)) {
        let (name, text) = (keys.name, pane.keys_text(keys));
        let is_option = pane.settings.schema().find(name).is_err();
        let option = format!("--{}=", name.replace('_', "-"));
        words.retain(|word| !(is_option && word.starts_with(&option)));
        words.push(if is_option { option + &text } else { format!("--set={name}={text}") });
    }
    let mut times: Vec<f64> = sun.iter().filter_map(|name| pane.keys_of(name)).flat_map(|keys| keys.times()).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    if !times.is_empty() {
        let key =
            |time: &f64| pane.at(*time).ok().map(|at| format!("{},{}@{time}", at.light.sun_angle, at.light.sun_height));
        words.retain(|word| !word.starts_with("--sun="));
        words.push(format!("--sun={}", times.iter().filter_map(key).collect::<Vec<_>>().join(":")));
    }
    let quote = |word: &String| match word.chars().all(|c| c.is_alphanumeric() || "-_=.,:/".contains(c)) {
        true => word.clone(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    };
    words.iter().map(quote).collect::<Vec<_>>().join(" ")
}
