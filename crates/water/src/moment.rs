use std::time::Duration;

use glam::{DVec2, Mat4};
use minamo_renderer::{Field, Sun};

use crate::{Burst, Hull, Model, Patch, WaterParams};

/// The water's public fields, as the last `update` found them.
pub struct Moment {
    pub params: WaterParams,
    pub transform: Mat4,
    pub origin: DVec2,
    pub sun: Sun,
    pub disturbances: Vec<Patch>,
    pub flow: Option<Patch>,
    pub bed: Option<Patch>,
    pub field: Option<Field>,
    /// In place of that, the field of a coast.
    pub surf: Option<Field>,
    pub bursts: Vec<Burst>,
    pub hulls: Vec<Hull>,
    pub time: Duration,
    pub loop_period: Option<Duration>,
}

impl Moment {
    /// A river's field or a coast's.
    pub fn simulated(&self) -> Option<&Field> {
        self.field.as_ref().or(self.surf.as_ref())
    }

    /// That, unless it is a coast with no river.
    pub fn river(&self) -> Option<&Field> {
        self.simulated().filter(|field| field.shore.as_ref().is_none_or(|shore| shore.has_rivers))
    }

    /// `None` where the host has left the sun for the water to find.
    pub fn given_sun(&self) -> Option<Sun> {
        Some(self.sun).filter(|sun| *sun != Sun::default() || self.params.model == Model::Classic)
    }
}
