//! Small controls that several parts of the window use.

use egui::{ComboBox, Key, Response, Ui};

pub fn key_button(ui: &mut Ui, is_keyable: bool, is_keyed: bool) -> egui::Response {
    ui.add_visible(is_keyable, egui::Button::selectable(is_keyed, "K").small())
        .on_hover_text("Set a key at this time. The right button removes its keys.")
}

/// A menu of names with their tooltips. Returns the index of one that was just chosen.
pub fn choose(ui: &mut Ui, id: &str, width: f32, current: &str, choices: &[(&str, &str)]) -> Option<usize> {
    let mut chosen = None;
    let menu = ComboBox::from_id_salt(id).width(width).truncate().selected_text(current);
    let items = |ui: &mut Ui| {
        for (index, (name, hint)) in choices.iter().enumerate() {
            let item = ui.selectable_label(*name == current, *name);
            if (if hint.is_empty() { item } else { item.on_hover_text(hint.trim()) }).clicked() && *name != current {
                chosen = Some(index);
            }
        }
    };
    // A long name would widen it.
    ui.allocate_ui(egui::vec2(width, ui.spacing().interact_size.y), |ui| menu.show_ui(ui, items));
    chosen
}

/// Whether Enter has just ended the typing in this field.
pub fn was_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter))
}

/// Whether a number's field was really edited. One that is entered and left hands back its value as it showed it.
pub fn is_edit(before: f64, after: f64, decimals: usize) -> bool {
    (after - before).abs() > 0.51 * 0.1f64.powi(decimals as i32)
}
