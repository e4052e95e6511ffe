//! When a parameter has any effect. Its meaning, or its group's name, says so in brackets at the end.

use super::Settings;

/// A meaning or a group's name, and the condition in brackets at its end.
pub fn split_condition(text: &str) -> (&str, &str) {
    text.trim_end_matches('.').strip_suffix(')').and_then(|text| text.rsplit_once(" (")).unwrap_or((text, ""))
}

impl Settings {
    /// Whether these values meet a condition. One that is about anything else, such as a backdrop, counts as met.
    pub fn meets(&self, condition: &str) -> bool {
        let is =
            |name: &str, text: &str| self.iter().any(|(spec, value)| spec.name == name && spec.text(value) == text);
        match condition {
            "not classic" => !is("model", "classic"),
            "not endless" => is("endless", "false") || is("model", "classic"),
            "smooth model, or dispersive with `time_scale` at 0" => {
                is("model", "smooth") || is("model", "dispersive") && is("time_scale", "0")
            }
            "with a highlight" => !is("highlight", "0"),
            "with a horizon" => !is("horizon", "0"),
            "with a mirror" => !is("mirror", "0"),
            "with no hard pixels" => is("hard_pixels", "false"),
            "with no horizon" => is("horizon", "0"),
            "with rain" => !is("rain", "0"),
            _ => condition.strip_suffix(" model").is_none_or(|model| is("model", model)),
        }
    }

    /// The condition for want of which the parameter with this index does nothing, if there is one.
    pub fn unmet_condition(&self, index: usize) -> Option<&'static str> {
        let (group, spec) = self.schema().grouped().nth(index)?;
        [group, spec.meaning()].map(|text| split_condition(text).1).into_iter().find(|condition| !self.meets(condition))
    }
}
