use glam::{UVec2, Vec2};
use minamo_core::{Error, Result};

use crate::Land;

/// In cubic metres a second: several Amazons.
const STRONGEST: f32 = 1e6;

/// The least and the greatest radius, in cells. Any point is within reach of several, and each is work in every tick.
const RADII: [f32; 2] = [1.5, 64.0];

/// Where water wells up, or drains away.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Spring {
    /// The world's x and z.
    pub at: Vec2,
    /// In cubic metres a second. Below 0 it is a drain, which takes no more than there is.
    pub rate: f32,
    /// Of the disc that it spreads over, in metres. It counts as from 1.5 to 64 cells.
    pub radius: f32,
}

impl Spring {
    /// One that is wide enough to well up gently.
    pub fn new(at: impl Into<Vec2>, rate: f32) -> Self {
        Self { at: at.into(), rate, radius: 0.8 * rate.abs().sqrt() }
    }

    pub(crate) fn validate(&self, land: &Land) -> Result<()> {
        if !(-STRONGEST..=STRONGEST).contains(&self.rate) {
            return Err(Error::Value(format!("a spring gives or takes at most a million m³/s, not {}", self.rate)));
        }
        if !(0.0..f32::INFINITY).contains(&self.radius) {
            return Err(Error::Value(format!("a spring's radius must be 0 or more, not {}", self.radius)));
        }
        land.check_holds("water", self.at)
    }

    /// Each cell that it reaches, and the metres a second by which it raises the water there.
    pub(crate) fn spread(&self, land: &Land) -> Vec<(UVec2, f64)> {
        let radius = self.radius.clamp(RADII[0] * land.cell, RADII[1] * land.cell);
        let weigh = |cell: UVec2| (cell, f64::from(1.0 - ((land.middle_of(cell) - self.at) / radius).length_squared()));
        let cells = land.cells_within(self.at - radius, self.at + radius);
        let weights: Vec<_> = cells.map(weigh).filter(|(_, weight)| *weight > 0.0).collect();
        let area = weights.iter().map(|(_, weight)| weight).sum::<f64>() * f64::from(land.cell) * f64::from(land.cell);
        weights.into_iter().map(|(cell, weight)| (cell, weight * f64::from(self.rate) / area)).collect()
    }
}
