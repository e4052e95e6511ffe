//! An effect's parameters, which outlive any device.

use minamo_core::Settings;
use minamo_stage::Effect;
use wasm_bindgen::prelude::*;

/// An effect's parameters.
#[wasm_bindgen]
pub struct Tuning(pub(crate) Settings);

#[wasm_bindgen]
impl Tuning {
    /// Starts from `preset`, and sets each name to its value.
    #[wasm_bindgen(constructor)]
    pub fn new(effect: &str, preset: &str, names: Vec<String>, values: Vec<String>) -> Result<Tuning, JsError> {
        let mut settings = Settings::preset(Effect::find(effect)?.schema(), preset)?;
        names.iter().zip(&values).try_for_each(|(name, value)| settings.set(name, value))?;
        Ok(Self(settings))
    }

    /// The value of a parameter, as JSON.
    pub fn get(&self, name: &str) -> Result<String, JsError> {
        let index = self.0.schema().find(name)?;
        Ok(self.0.iter().nth(index).map(|(spec, value)| spec.literal(value)).unwrap_or_default())
    }
}
