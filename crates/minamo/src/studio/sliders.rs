//! A control for each parameter, made from its declaration.

use egui::{Slider, SliderClamping, Ui};
use minamo_core::{Color, Kind, Settings, Spec, Value, split_condition};
use minamo_scenery::LightParams;
use minamo_stage::PaneSpec;

use super::widgets::{choose, is_edit, key_button};

/// In points. The groups' sliders line up after it.
const NAME_WIDTH: f32 = 96.0;

/// What a pane has, beside its parameters.
#[derive(Clone, Copy)]
pub struct Setup {
    pub is_3d: bool,
    pub has_backdrop: bool,
}

/// Whether the condition at the end of `text` holds.
fn applies(text: &str, settings: &Settings, setup: Setup) -> bool {
    match split_condition(text).1 {
        "with a backdrop" => setup.has_backdrop,
        "in 3D" => setup.is_3d,
        // No pane gives water's own parameters one.
        "with a disturbance" => false,
        condition => settings.meets(condition),
    }
}

/// The controls of `settings`, which are those of the pane's effect or of its light. Keyed ones show and set keys.
pub fn show(ui: &mut Ui, pane: &mut PaneSpec, settings: Settings, setup: Setup, seconds: f64) -> Settings {
    let is_used =
        |(group, spec): &(&str, &Spec)| [*group, spec.meaning()].iter().all(|text| applies(text, &settings, setup));
    let mut groups: Vec<(&str, Vec<(&Spec, Value)>)> = vec![];
    for ((group, spec), (_, value)) in settings.schema().grouped().zip(settings.iter()).filter(|(row, _)| is_used(row))
    {
        let name = split_condition(group).0;
        match groups.iter_mut().find(|(known, _)| *known == name) {
            Some((_, rows)) => rows.push((spec, value)),
            None => groups.push((name, vec![(spec, value)])),
        }
    }
    let mut changed = settings.clone();
    ui.spacing_mut().slider_width = 60.0;
    ui.spacing_mut().indent = 12.0;
    for (name, rows) in groups {
        let id = (settings.schema().effect, name);
        egui::CollapsingHeader::new(egui::RichText::new(name).strong()).id_salt(id).default_open(true).show_unindented(
            ui,
            |ui| {
                egui::Grid::new(id).num_columns(4).min_col_width(12.0).spacing([4.0, 3.0]).show(ui, |ui| {
                    rows.into_iter().for_each(|(spec, plain)| row(ui, pane, &mut changed, spec, plain, seconds));
                });
            },
        );
    }
    changed
}

fn row(ui: &mut Ui, pane: &mut PaneSpec, settings: &mut Settings, spec: &Spec, plain: Value, seconds: f64) {
    let hint = format!("{}\n{} {}", spec.meaning(), spec.range_text(), spec.unit);
    let keyed = pane.keyed_value(spec, seconds);
    let key = key_button(ui, pane.check_keyable(spec).is_ok(), keyed.is_some());
    ui.scope(|ui| {
        ui.set_min_width(NAME_WIDTH);
        ui.label(spec.name).on_hover_text(&hint);
    });
    match control(ui, spec, keyed.unwrap_or(plain), &hint) {
        Some(changed) if keyed.is_some() => pane.set_key(spec, seconds, changed),
        // Every control keeps to the range, so there is nothing to report.
        Some(changed) => drop(settings.set_value(spec.name, changed)),
        None if key.clicked() => pane.set_key(spec, seconds, keyed.unwrap_or(plain)),
        None if key.secondary_clicked() => pane.remove_keys(spec.name),
        None => {}
    }
    ui.add(egui::Label::new(egui::RichText::new(spec.unit).size(9.5).weak()).truncate());
    ui.end_row();
}

pub fn show_light(ui: &mut Ui, pane: &mut PaneSpec, setup: Setup, seconds: f64) {
    let light = pane.light;
    let mut changed: LightParams =
        show(ui, pane, Settings::from_params(&light), setup, seconds).to_params().unwrap_or(light);
    let is_keyed = light.sun_from_sky && !pane.light.sun_from_sky;
    changed.sun_from_sky &= !is_keyed && (changed.sun_angle, changed.sun_height) == (light.sun_angle, light.sun_height);
    pane.light = changed;
}

/// Returns the value if it was just changed.
fn control(ui: &mut Ui, spec: &Spec, value: Value, hint: &str) -> Option<Value> {
    match (spec.kind, value) {
        (Kind::Choice { names, .. }, Value::Choice(index)) => {
            choose(ui, spec.name, 108.0, names[index], &names.iter().map(|name| (*name, "")).collect::<Vec<_>>())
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
        (kind, Value::Number(before)) => {
            let (least, most) = spec.range;
            let mut number = before;
            // Most of the interest in a wide range is at its low end.
            let is_wide = least >= 0.0 && (least == 0.0 || most / least > 30.0);
            let slider = Slider::new(&mut number, least..=most).clamping(SliderClamping::Edits).logarithmic(is_wide);
            let slider =
                if kind == Kind::Whole { slider.integer() } else { slider.smallest_positive(f64::from(most) / 500.0) };
            let decimals = if most < 1.0 { 4 } else { 3 };
            ui.add(slider.max_decimals(decimals)).on_hover_text(hint);
            is_edit(before.into(), number.into(), decimals).then_some(Value::Number(number))
        }
        _ => None,
    }
}
