//! Reads the TOML of presets and scenes as people type it, with errors that name the line.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::{Error, Result, find_name};

/// The version of the preset and scene formats that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 2;

/// What to do about a Windows path between double quotes.
pub const BACKSLASH_ADVICE: &str =
    "backslashes start escapes between double quotes, so put the path in single quotes or write it with /";

/// A parsed file whose format version has been checked.
pub struct Document<'a> {
    text: &'a str,
    root: Spanned<DeValue<'a>>,
}

impl<'a> Document<'a> {
    /// Parses `text`. A file without `version` is of the newest.
    pub fn parse(text: &'a str) -> Result<Self> {
        let table = DeTable::parse(text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            let line = text.lines().nth(line_number(text, at) - 1).unwrap_or_default().trim();
            // TOML's own message does not name these causes.
            let hint = match line {
                _ if line.replace(' ', "").contains("=#") => "; put a colour in quotes",
                _ if line.contains(['\u{a0}', '“', '”', '‘', '’']) => {
                    "; retype its no-break space or curly quotes as plain ones"
                }
                _ if line.contains('\r') => "; save the file with LF or CRLF line endings",
                _ if line.contains('\\') && line.contains('"') => &format!("; {BACKSLASH_ADVICE}"),
                _ => "",
            };
            let line = line.replace('\r', " ");
            located(text, at, &format!("{}, in `{line:.80}`{hint}", error.message().trim().replace('\n', ", ")))
        })?;
        let document = Self { text, root: Spanned::new(0..0, DeValue::Table(table.into_inner())) };
        if let Some(node) = document.root().get("version") {
            let version = node.number()?;
            if !(1..=FORMAT_VERSION).any(|known| f64::from(known) == version) {
                let advice = if version > f64::from(FORMAT_VERSION) { "; update Minamo to open it" } else { "" };
                return Err(node.error(&format!(
                    "this file is in format version {version}, and this Minamo reads versions 1 to {FORMAT_VERSION}{advice}"
                )));
            }
        }
        Ok(document)
    }

    /// The format version that the file is in.
    pub fn version(&self) -> u32 {
        self.root().get("version").and_then(|node| node.number().ok()).map_or(FORMAT_VERSION, |version| version as u32)
    }

    /// The top table.
    pub fn root(&self) -> Node<'_> {
        Node { text: self.text, value: &self.root }
    }
}

fn line_number(text: &str, at: usize) -> usize {
    1 + text.bytes().take(at).filter(|byte| *byte == b'\n').count()
}

fn located(text: &str, at: usize, message: &str) -> Error {
    Error::File(format!("line {}: {message}", line_number(text, at)))
}

/// A value, list or table of a [`Document`] that knows its line.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    text: &'a str,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Node<'a> {
    /// An error at this node's line.
    pub fn error(&self, message: &str) -> Error {
        located(self.text, self.value.span().start, message)
    }

    /// The keys and values of a table.
    pub fn entries(&self) -> Result<Vec<(&'a str, Self)>> {
        let DeValue::Table(table) = self.value.get_ref() else {
            return Err(self.error("expected a table, which starts with its name in square brackets"));
        };
        let entries = table.iter().map(|(key, value)| (key.get_ref().as_ref(), Self { text: self.text, value }));
        let entries: Vec<(&str, Self)> = entries.collect();
        // Letter case is ignored, so TOML's own check for repeated keys is not enough.
        for (index, (key, node)) in entries.iter().enumerate() {
            if entries[..index].iter().any(|(earlier, _)| same_key(earlier, key)) {
                return Err(node.error(&format!("`{key}` is given twice")));
            }
        }
        Ok(entries)
    }

    /// Refuses a key of this table that is not in `keys`.
    pub fn allow_keys(&self, keys: &[&str]) -> Result<()> {
        for (key, node) in self.entries()? {
            find_name("key", key, keys.iter().copied()).map_err(|error| node.error(&error.to_string()))?;
        }
        Ok(())
    }

    /// The value at `key` of this table.
    pub fn get(&self, key: &str) -> Option<Self> {
        let DeValue::Table(table) = self.value.get_ref() else { return None };
        let (_, value) = table.iter().find(|(name, _)| same_key(name.get_ref(), key))?;
        Some(Self { text: self.text, value })
    }

    /// The value at `key` of this table, which must be there.
    pub fn require(&self, key: &str) -> Result<Self> {
        self.get(key).ok_or_else(|| self.error(&format!("the key `{key}` is missing")))
    }

    /// The items of a list. Anything else counts as a list of one.
    pub fn items(&self) -> Vec<Self> {
        match self.value.get_ref() {
            DeValue::Array(items) => items.iter().map(|value| Self { text: self.text, value }).collect(),
            _ => vec![*self],
        }
    }

    /// Hands the value to `parse` as text, a list with commas, and puts the line on any error.
    pub fn read<T, E: ToString>(&self, parse: impl FnOnce(&str) -> Result<T, E>) -> Result<T> {
        parse(&self.as_text()?).map_err(|error| self.error(&error.to_string()))
    }

    /// The value as a finite number.
    pub fn number(&self) -> Result<f64> {
        self.read(|text| {
            let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
            number.ok_or_else(|| format!("expected a number, not `{text}`"))
        })
    }

    fn as_text(&self) -> Result<String> {
        Ok(match self.value.get_ref() {
            DeValue::String(text) => text.to_string(),
            DeValue::Integer(whole) if whole.radix() == 16 => format!("#{}", whole.as_str()),
            DeValue::Integer(whole) if whole.radix() == 10 => whole.as_str().into(),
            DeValue::Float(number) => number.as_str().into(),
            DeValue::Boolean(flag) => flag.to_string(),
            DeValue::Array(_) => self.items().iter().map(Self::as_text).collect::<Result<Vec<_>>>()?.join(","),
            _ => return Err(self.error("expected a number, a word in quotes, true or false")),
        })
    }
}

fn same_key(a: &str, b: &str) -> bool {
    a.replace('-', "_").eq_ignore_ascii_case(&b.replace('-', "_"))
}
