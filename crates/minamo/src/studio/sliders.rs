//! A control for each parameter, made from its declaration.

use egui::{Slider, SliderClamping, Ui};
use minamo_core::{Color, Kind, Settings, Spec, Value};
use minamo_scenery::LightParams;

use super::panel::choose;

pub fn show(ui: &mut Ui, settings: &mut Settings) {
    ui.spacing_mut().slider_width = 120.0;
    egui::Grid::new(settings.schema().effect).num_columns(2).min_col_width(96.0).show(ui, |ui| {
        for (spec, value) in settings.iter().collect::<Vec<_>>() {
            let hint = format!("{}\n{} {}", spec.meaning(), spec.range_text(), spec.unit);
            ui.label(spec.name).on_hover_text(&hint);
            if let Some(changed) = control(ui, spec, value, &hint) {
                // Every control keeps to the range, so there is nothing to report.
                let _ = settings.set_value(spec.name, changed);
            }
            ui.end_row();
        }
    });
}

pub fn show_light(ui: &mut Ui, light: &mut LightParams) {
    let mut settings = Settings::from_params(light);
    show(ui, &mut settings);
    let mut changed: LightParams = settings.to_params().unwrap_or(*light);
    changed.sun_from_sky &= (changed.sun_angle, changed.sun_height) == (light.sun_angle, light.sun_height);
    *light = changed;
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
            ui.add(slider).on_hover_text(hint).changed().then_some(Value::Number(number))
        }
        _ => None,
    }
}
