use std::fmt;

use glam::Vec2;
use minamo_core::{Error, Result};

/// A spring on a flow pane's land.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SpringSpec {
    /// From 0 to 1 along x and z.
    pub uv: Vec2,
    /// In m³/s. Below 0 it is a drain.
    pub rate: f32,
}

impl SpringSpec {
    /// Reads `U,V,RATE`.
    pub fn parse(text: &str) -> Result<Self> {
        let numbers: Option<Vec<f32>> = text.split(',').map(|number| number.trim().parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[u @ 0.0..=1.0, v @ 0.0..=1.0, rate @ -1e6..=1e6]) => Ok(Self { uv: Vec2::new(u, v), rate }),
            _ => Err(Error::Value(format!(
                "a spring is U,V,RATE, with U and V from 0 to 1 across the land and at most a million m³/s either way, not `{text}`"
            ))),
        }
    }
}

impl fmt::Display for SpringSpec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{},{},{}", self.uv.x, self.uv.y, self.rate)
    }
}
