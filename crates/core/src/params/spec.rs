use crate::{Color, Error, Result, find_name};

/// The sort of value that a parameter takes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    /// An `f32` in the spec's range.
    Number,
    /// A `u32` in the spec's range.
    Whole,
    /// A `bool`.
    Flag,
    /// A [`Color`].
    Color,
    /// One of a few names.
    Choice {
        /// The enum's name in Rust.
        type_name: &'static str,
        /// The names that people type.
        names: &'static [&'static str],
    },
}

/// The value of a parameter of any [`Kind`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value {
    /// For [`Kind::Number`] and [`Kind::Whole`].
    Number(f32),
    /// For [`Kind::Flag`].
    Flag(bool),
    /// For [`Kind::Color`].
    Color(Color),
    /// For [`Kind::Choice`]: an index into its names.
    Choice(usize),
}

/// A type that a parameter can have.
pub trait Field: Copy {
    /// How it is typed and shown.
    const KIND: Kind;
    /// Wraps it.
    fn to_value(self) -> Value;
    /// Unwraps it; `None` for a value of another kind.
    fn from_value(value: Value) -> Option<Self>;
}

macro_rules! field {
    ($type:ty, $kind:ident, $variant:ident $(as $stored:ty)?) => {
        impl Field for $type {
            const KIND: Kind = Kind::$kind;
            fn to_value(self) -> Value {
                Value::$variant(self $(as $stored)?)
            }
            fn from_value(value: Value) -> Option<Self> {
                if let Value::$variant(inner) = value { Some(inner as Self) } else { None }
            }
        }
    };
}
field!(f32, Number, Number);
field!(u32, Whole, Number as f32);
field!(bool, Flag, Flag);
field!(Color, Color, Color);

/// The declaration of one parameter.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spec {
    /// The field's name.
    pub name: &'static str,
    /// The name of the group that it and those after it are in, or nothing to stay in the last.
    pub starts_group: &'static str,
    /// Its doc comment as written; [`Spec::meaning`] tidies it.
    pub doc: &'static str,
    /// Its unit, or nothing.
    pub unit: &'static str,
    /// Its sort.
    pub kind: Kind,
    /// The least and the greatest value of a number.
    pub range: (f32, f32),
}

impl Spec {
    /// What the parameter does.
    pub fn meaning(&self) -> &'static str {
        self.doc.trim()
    }

    /// The values it takes, in a few words.
    pub fn range_text(&self) -> String {
        match self.kind {
            Kind::Number | Kind::Whole => format!("{} to {}", self.range.0, self.range.1),
            Kind::Flag => "true, false".into(),
            Kind::Color => "colour".into(),
            Kind::Choice { names, .. } => names.join(", "),
        }
    }

    /// Refuses a value of another kind or outside the range.
    pub fn check(&self, value: Value) -> Result<()> {
        let in_range = |number: f32| (self.range.0..=self.range.1).contains(&number);
        let good = match (self.kind, value) {
            (Kind::Number, Value::Number(number)) => in_range(number),
            (Kind::Whole, Value::Number(number)) => in_range(number) && number.fract() == 0.0,
            (Kind::Flag, Value::Flag(_)) => true,
            (Kind::Color, Value::Color(color)) => color.0.iter().all(|channel| (0.0..=1.0).contains(channel)),
            (Kind::Choice { names, .. }, Value::Choice(index)) => index < names.len(),
            _ => false,
        };
        if good { Ok(()) } else { Err(self.refusal(&self.text(value))) }
    }

    /// Reads and checks a value as people type it.
    pub fn parse(&self, text: &str) -> Result<Value> {
        let value = match self.kind {
            Kind::Number | Kind::Whole => text.trim().parse().ok().map(Value::Number),
            Kind::Flag => match text.trim().to_ascii_lowercase().as_str() {
                "true" | "on" | "yes" | "1" => Some(Value::Flag(true)),
                "false" | "off" | "no" | "0" => Some(Value::Flag(false)),
                _ => None,
            },
            Kind::Color => Color::parse(text).map(Value::Color),
            Kind::Choice { names, .. } => {
                Some(Value::Choice(find_name(&format!("`{}` choice", self.name), text, names.iter().copied())?))
            }
        };
        value.filter(|value| self.check(*value).is_ok()).ok_or_else(|| self.refusal(text))
    }

    /// The value as [`parse`](Self::parse) reads it.
    pub fn text(&self, value: Value) -> String {
        match (value, self.kind) {
            (Value::Number(number), _) => number.to_string(),
            (Value::Flag(flag), _) => flag.to_string(),
            (Value::Color(color), _) => color.to_string(),
            (Value::Choice(index), Kind::Choice { names, .. }) if index < names.len() => names[index].into(),
            (Value::Choice(index), _) => format!("choice {index}"),
        }
    }

    fn refusal(&self, text: &str) -> Error {
        let wanted = match self.kind {
            Kind::Number => format!("a number from {}", self.range_text()),
            Kind::Whole => format!("a whole number from {}", self.range_text()),
            Kind::Color => "a colour such as #3080ff or 0.2,0.5,1".into(),
            Kind::Flag | Kind::Choice { .. } => format!("one of {}", self.range_text()),
        };
        Error::Value(format!("`{}` must be {wanted}, not `{text}`", self.name))
    }
}
