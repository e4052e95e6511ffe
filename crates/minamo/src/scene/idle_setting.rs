//! A `--set` that the other parameters leave with nothing to do.

use minamo_stage::{Effect, PaneSpec};

/// What to say of `NAME=VALUE`, once it has been set, if it does nothing in any pane that it is for.
pub fn warning(panes: &[PaneSpec], assignment: &str) -> Option<String> {
    let (target, _) = assignment.split_once('=')?;
    let (effect, name) =
        target.split_once('.').map_or((None, target), |(effect, name)| (Effect::find(effect).ok(), name));
    let mut unmet = None;
    for pane in panes.iter().filter(|pane| effect.is_none_or(|effect| pane.effect() == effect)) {
        let Ok(index) = pane.settings.schema().find(name) else { continue };
        // Keys may meet the condition for only part of the time.
        for seconds in pane.parameter_keys().flat_map(|keys| keys.times()).chain([0.0]) {
            unmet = Some(pane.at(seconds).ok()?.settings.unmet_condition(index)?);
        }
    }
    unmet.map(|condition| format!("`{name}` does nothing here; it applies only when this holds: {condition}"))
}
