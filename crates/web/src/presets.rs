//! Reads preset files. It is a build of its own, so that only pages that load one fetch a TOML parser.

use minamo_core::Settings;
use minamo_stage::Effect;
use wasm_bindgen::prelude::*;

/// The effect, the preset and every parameter of a preset file, as a JSON object.
#[wasm_bindgen]
pub fn read_preset(text: &str) -> Result<String, JsError> {
    let settings = Settings::from_toml(text, &Effect::SCHEMAS[..4])?;
    let params: String =
        settings.iter().map(|(spec, value)| format!(r#","{}":{}"#, spec.name, spec.literal(value))).collect();
    Ok(format!(r#"{{"effect":"{}","preset":"{}"{params}}}"#, settings.schema().effect, settings.preset_name()))
}
