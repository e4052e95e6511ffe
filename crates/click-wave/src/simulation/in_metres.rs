//! The verbs of a simulation that lies in a host's world.

use std::time::Duration;

use glam::Vec2;
use minamo_core::{Error, Result};

use super::Simulation;
use crate::grid::Grid;
use crate::placement::cell_side;
use crate::{Body, Model};

impl Simulation {
    /// Makes the water follow a world's x and z from `time` on. It moves by whole cells, and its waves stay where they
    /// are in the world. Any but the dispersive model is calmed by a move.
    pub fn set_center(&mut self, center: impl Into<Vec2>, time: Duration) -> Result<()> {
        self.placement.set_center(time.as_secs_f64(), center.into())
    }

    /// The world's x and z of the middle of the [`field`](Self::field), as of the last `prepare`.
    pub fn center(&self) -> Vec2 {
        self.placement.center(cell_side(&self.grid, self.applied.0.size))
    }

    /// Says that the host has moved its world's origin, so that what was at `p` is now at `p - by`. Waves, foam, bodies
    /// and waiting input stay where they are in the world, and [`center`](Self::center) changes at once.
    pub fn shift_origin(&mut self, by: impl Into<Vec2>) -> Result<()> {
        self.placement.shift_origin(by.into())
    }

    /// The metres that the field covers along x and z, as of the last `prepare`.
    pub fn extent(&self) -> Vec2 {
        self.grid.cells.as_vec2() * self.applied.0.size / self.grid.cells_a_side
    }

    /// The UV of a world's x and z, for a drop, a finger or a probe, about the centre that was last set.
    pub fn uv_at(&self, at: impl Into<Vec2>) -> Vec2 {
        let grid = Grid::new(&self.params, self.aspect);
        let cells = self.placement.cells_to(at.into(), cell_side(&grid, self.params.size));
        grid.to_picture(cells / grid.cells.as_vec2() + 0.5)
    }

    /// Says where a body is at `time`. As it moves it pushes the water, and leaves [`foam`](Self::foam). Any number
    /// names a body. It needs the dispersive model.
    pub fn move_body(&mut self, id: u64, body: Body, time: Duration) -> Result<()> {
        self.require_dispersive("bodies")?;
        self.placement.move_body(time.as_secs_f64(), id, body)
    }

    /// Drops a round thing of `radius` (0.001 to 100 m) in at a world's x and z. It needs the dispersive model.
    ///
    /// Its crater is as deep as its radius, up to 3 m and a quarter of `size`. Under two cells in radius, it is widened
    /// and made as much shallower. From 0.1 m up it leaves [`foam`](Self::foam).
    pub fn splash(&mut self, at: impl Into<Vec2>, radius: f32, time: Duration) -> Result<()> {
        self.require_dispersive("splashes")?;
        self.placement.splash(time.as_secs_f64(), at.into(), radius)
    }

    fn require_dispersive(&self, what: &str) -> Result<()> {
        let refusal = || format!("{what} need `model` to be dispersive, as it is in `ClickWaveParams::WAKE`");
        (self.params.model == Model::Dispersive).then_some(()).ok_or_else(|| Error::Value(refusal()))
    }

    /// Forgets a body, with no splash.
    pub fn remove_body(&mut self, id: u64, time: Duration) -> Result<()> {
        self.placement.remove_body(time.as_secs_f64(), id)
    }
}
