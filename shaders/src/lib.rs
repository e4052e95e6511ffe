//! The WGSL of Minamo's effects, linked from WESL modules when this crate is built.
//!
//! Each module's plain numbers are here too, as `water::base::BED_STEP` is, so that its twin on the CPU shares them.

include!(concat!(env!("OUT_DIR"), "/linked.rs"));

/// Turns each `override NAME: TYPE = DEFAULT;` into a constant, with its value from `values` if it is there.
///
/// Pipelines get no overrides, as Safari 26 silently makes none when a stage is given one that it does not use.
pub fn bake(source: &str, values: &[(&str, u32)]) -> String {
    debug_assert!(values.iter().all(|(name, _)| source.contains(&format!("override {name}:"))), "{values:?}");
    let mut baked = String::with_capacity(source.len());
    for line in source.lines() {
        match line.strip_prefix("override ").and_then(|declaration| declaration.split_once(": ")) {
            None => baked += line,
            Some((name, rest)) => {
                baked += &match values.iter().find(|(given, _)| *given == name) {
                    Some((_, value)) if rest.starts_with("bool") => format!("const {name} = {};", *value != 0),
                    Some((_, value)) => format!("const {name} = {value}u;"),
                    None => format!("const {name}: {rest}"),
                }
            }
        }
        baked.push('\n');
    }
    baked
}
