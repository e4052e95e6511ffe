//! Parameters are declared once, with [`params!`](crate::params). Everything else is derived from that declaration.

mod condition;
mod declare;
#[cfg(feature = "serde")]
mod preset_file;
mod settings;
mod spec;

pub use condition::split_condition;
pub use settings::{Schema, Settings};
pub use spec::{Field, Kind, Spec, Value};

use crate::Result;

/// An effect's parameter struct. Set its fields directly; this trait reaches them by name.
pub trait Params: Copy + PartialEq + Default {
    /// The declarations of the fields and presets.
    const SCHEMA: &'static Schema;

    /// The value of field `index` of the schema.
    fn value(&self, index: usize) -> Value;

    /// The struct with these values, in the schema's order. One that is missing or of the wrong kind is an error.
    fn from_values(values: &[Value]) -> Result<Self>;

    /// Refuses a value outside its range.
    fn validate(&self) -> Result<()> {
        Self::SCHEMA.specs.iter().enumerate().try_for_each(|(index, spec)| spec.check(self.value(index)))
    }

    /// The built-in preset with this name.
    fn preset(name: &str) -> Result<Self> {
        Settings::preset(Self::SCHEMA, name)?.to_params()
    }

    /// Sets a parameter from text, as `--set NAME=VALUE` does.
    fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let mut settings = Settings::from_params(self);
        settings.set(name, text)?;
        *self = settings.to_params()?;
        Ok(())
    }

    /// Reads the text of a preset file.
    #[cfg(feature = "serde")]
    fn from_toml(text: &str) -> Result<Self> {
        Settings::from_toml(text, &[Self::SCHEMA])?.to_params()
    }

    /// The text of a preset file.
    #[cfg(feature = "serde")]
    fn to_toml(&self) -> String {
        Settings::from_params(self).to_toml()
    }
}
