use super::{Params, Spec, Value};
use crate::{Error, Result, find_name};

/// The declarations of one effect's parameters and presets.
#[derive(Debug)]
pub struct Schema {
    /// The effect's name, such as `click-wave`.
    pub effect: &'static str,
    /// The name of its parameter struct.
    pub type_name: &'static str,
    /// Its parameters.
    pub specs: &'static [Spec],
    /// The name and the doc comment of each preset, `default` first.
    pub presets: &'static [(&'static str, &'static str)],
    /// The values of the preset with this index.
    pub preset_values: fn(usize) -> Vec<Value>,
}

impl PartialEq for Schema {
    fn eq(&self, other: &Self) -> bool {
        self.effect == other.effect
    }
}

impl Schema {
    /// Each parameter, after the name of its group. A condition in brackets at the end of that holds for all of them.
    pub fn grouped(&self) -> impl Iterator<Item = (&'static str, &'static Spec)> {
        self.specs.iter().scan("", |group, spec| {
            *group = if spec.starts_group.is_empty() { group } else { spec.starts_group };
            Some((*group, spec))
        })
    }

    /// The index of the parameter with this name.
    pub fn find(&self, name: &str) -> Result<usize> {
        find_name(&format!("{} parameter", self.effect), name, self.specs.iter().map(|spec| spec.name))
    }
}

/// The parameters of any one effect, for programs that choose the effect at run time.
#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    schema: &'static Schema,
    preset: usize,
    values: Vec<Value>,
}

impl Settings {
    /// The `default` preset.
    pub fn new(schema: &'static Schema) -> Self {
        Self { schema, preset: 0, values: (schema.preset_values)(0) }
    }

    /// The built-in preset with this name.
    pub fn preset(schema: &'static Schema, name: &str) -> Result<Self> {
        let names = schema.presets.iter().map(|(name, _)| *name);
        let preset = find_name(&format!("{} preset", schema.effect), name, names)?;
        Ok(Self { schema, preset, values: (schema.preset_values)(preset) })
    }

    /// The values of a parameter struct.
    pub fn from_params<P: Params>(params: &P) -> Self {
        let values = (0..P::SCHEMA.specs.len()).map(|index| params.value(index)).collect();
        Self { schema: P::SCHEMA, preset: 0, values }
    }

    /// The values as their effect's parameter struct. Another effect's is an error.
    pub fn to_params<P: Params>(&self) -> Result<P> {
        if self.schema != P::SCHEMA {
            let (given, wanted) = (self.schema.effect, P::SCHEMA.effect);
            return Err(Error::Value(format!("these are parameters of {given}, not of {wanted}")));
        }
        P::from_values(&self.values)
    }

    /// Whose parameters these are.
    pub fn schema(&self) -> &'static Schema {
        self.schema
    }

    /// The name of the preset that they started from.
    pub fn preset_name(&self) -> &'static str {
        self.schema.presets[self.preset].0
    }

    /// Returns to that preset.
    pub fn reset(&mut self) {
        self.values = (self.schema.preset_values)(self.preset);
    }

    /// Each parameter with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Spec, Value)> + '_ {
        self.schema.specs.iter().zip(self.values.iter().copied())
    }

    /// The parameters that differ from the preset.
    pub fn changes(&self) -> impl Iterator<Item = (&'static Spec, Value)> + '_ {
        let preset = (self.schema.preset_values)(self.preset);
        self.iter().zip(preset).filter(|((_, value), original)| value != original).map(|(change, _)| change)
    }

    /// Sets a parameter from text. An error changes nothing.
    pub fn set(&mut self, name: &str, text: &str) -> Result<()> {
        let index = self.schema.find(name)?;
        self.values[index] = self.schema.specs[index].parse(text)?;
        Ok(())
    }

    /// Sets a parameter. An error changes nothing.
    pub fn set_value(&mut self, name: &str, value: Value) -> Result<()> {
        let index = self.schema.find(name)?;
        self.schema.specs[index].check(value)?;
        self.values[index] = value;
        Ok(())
    }
}
