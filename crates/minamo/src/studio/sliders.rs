//! A control for each parameter, made from its declaration.

use egui::{Slider, SliderClamping, Ui};
use minamo_core::{Color, Kind, Settings, Spec, Value};
use minamo_scenery::LightParams;
use minamo_stage::PaneSpec;

use super::panel::choose;

/// Whether the rest of `settings` leaves a parameter any use, as the end of its meaning says.
fn is_used(spec: &Spec, settings: &Settings) -> bool {
    let text = |name: &str| {
        settings.iter().find(|(spec, _)| spec.name == name).map(|(spec, value)| spec.text(value)).unwrap_or_default()
    };
    match spec.meaning().strip_suffix(").").and_then(|meaning| meaning.rsplit_once('(')).map(|(_, when)| when) {
        Some("not classic") => text("model") != "classic",
        Some("with a horizon") => text("horizon") != "0",
        Some(when) => when.strip_suffix(" model").is_none_or(|model| model == text("model")),
        None => true,
    }
}

/// The controls of `settings`, which are those of the pane's effect or of its light. Keyed ones show and set keys.
pub fn show(ui: &mut Ui, pane: &mut PaneSpec, mut settings: Settings, seconds: f64) -> Settings {
    ui.spacing_mut().slider_width = 72.0;
    egui::Grid::new(settings.schema().effect).num_columns(3).min_col_width(12.0).show(ui, |ui| {
        for (spec, plain) in settings.iter().filter(|(spec, _)| is_used(spec, &settings)).collect::<Vec<_>>() {
            let (hint, keyed) =
                (format!("{}\n{} {}", spec.meaning(), spec.range_text(), spec.unit), pane.keyed_value(spec, seconds));
            let key = ui
                .add_visible(pane.check_keyable(spec).is_ok(), egui::Button::selectable(keyed.is_some(), "K").small());
            let key = key.on_hover_text("Set a key at this time. The right button removes its keys.");
            ui.label(spec.name).on_hover_text(&hint);
            match control(ui, spec, keyed.unwrap_or(plain), &hint) {
                Some(changed) if keyed.is_some() => pane.set_key(spec, seconds, changed),
                // Every control keeps to the range, so there is nothing to report.
                Some(changed) => drop(settings.set_value(spec.name, changed)),
                None if key.clicked() => pane.set_key(spec, seconds, keyed.unwrap_or(plain)),
                None if key.secondary_clicked() => pane.remove_keys(spec.name),
                None => {}
            }
            ui.end_row();
        }
    });
    settings
}

pub fn show_light(ui: &mut Ui, pane: &mut PaneSpec, seconds: f64) {
    let light = pane.light;
    let mut changed: LightParams = show(ui, pane, Settings::from_params(&light), seconds).to_params().unwrap_or(light);
    let is_keyed = light.sun_from_sky && !pane.light.sun_from_sky;
    changed.sun_from_sky &= !is_keyed && (changed.sun_angle, changed.sun_height) == (light.sun_angle, light.sun_height);
    pane.light = changed;
}

/// Returns the value if it was just changed.
fn control(ui: &mut Ui, spec: &Spec, value: Value, hint: &str) -> Option<Value> {
    match (spec.kind, value) {
        (Kind::Choice { names, .. }, Value::Choice(index)) => {
            choose(ui, spec.name, names[index], &names.iter().map(|name| (*name, "")).collect::<Vec<_>>())
                .map(Value::Choice)
        }
        (_, Value::Flag(mut flag)) => {
            ui.checkbox(&mut flag, "").on_hover_text(hint).changed().then_some(Value::Flag(flag))
        }
        (_, Value::Color(color)) => {
            let mut bytes = color.0.map(|channel| (channel * 255.0).round() as u8);
            let changed = ui.color_edit_button_srgba_unmultiplied(&mut bytes).on_hover_text(hint).changed();
            changed.then(|| Value::Color(Color(bytes.map(|byte| f32::from(byte) / 255.0))))
        }
        (kind, Value::Number(mut number)) => {
            let (least, most) = spec.range;
            // Most of the interest in a wide range is at its low end.
            let is_wide = least >= 0.0 && (least == 0.0 || most / least > 30.0);
            let slider = Slider::new(&mut number, least..=most).clamping(SliderClamping::Edits).logarithmic(is_wide);
            let slider =
                if kind == Kind::Whole { slider.integer() } else { slider.smallest_positive(f64::from(most) / 500.0) };
            // The hint has those that do not fit.
            let unit = match spec.unit {
                "degrees" => "°".into(),
                unit if unit.len() <= 3 => format!(" {unit}"),
                _ => String::new(),
            };
            ui.add(slider.suffix(unit.trim_end()).max_decimals(if most < 1.0 { 4 } else { 3 }))
                .on_hover_text(hint)
                .changed()
                .then_some(Value::Number(number))
        }
        _ => None,
    }
}
