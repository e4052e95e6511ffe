//! The ripple grids of one water: one that is fixed, or one for each thing that a camera attends to.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use glam::Vec2;
use minamo_click_wave::{ClickWaveParams, Simulation, Stencil};
use minamo_core::{Error, Result};
use wgpu::Device;

use crate::grid::Grid;

/// A rectangle of the world's x and z.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Area {
    /// Its middle.
    pub center: Vec2,
    /// Its extent, in metres.
    pub size: Vec2,
}

impl Area {
    pub(crate) fn validate(&self) -> Result<()> {
        match self.center.is_finite() && self.size.is_finite() && self.size.min_element() > 0.0 {
            true => Ok(()),
            false => Err(Error::Value("`ripple_area` needs a finite centre and a size above 0".into())),
        }
    }
}

/// What the grids should be in this frame.
pub struct Layout {
    pub params: ClickWaveParams,
    pub aspect: f32,
    pub loop_period: Option<Duration>,
    /// No two are the same.
    pub centers: Vec<Vec2>,
}

#[derive(Default)]
pub struct RippleGrids {
    pub all: Vec<Grid>,
    obstacles: Option<Stencil>,
    /// It never runs. It keeps the compiled shaders that all grids, and those of siblings, share.
    prototype: Arc<OnceLock<Result<Simulation>>>,
}

impl RippleGrids {
    pub fn new_sibling(&self) -> Self {
        Self { prototype: self.prototype.clone(), ..Default::default() }
    }

    pub fn set_obstacles(&mut self, obstacles: Option<Stencil>) {
        self.all.iter_mut().for_each(|grid| grid.ripples.set_obstacles(obstacles.clone()));
        self.obstacles = obstacles;
    }

    pub fn simulation(&self, device: &Device, params: ClickWaveParams, aspect: f32) -> Result<Simulation> {
        let smallest = ClickWaveParams { resolution: 16, ..ClickWaveParams::DEFAULT };
        let prototype = self.prototype.get_or_init(|| Simulation::new(device, 1.0, smallest));
        let mut ripples = prototype.as_ref().map_err(Clone::clone)?.new_sibling(aspect, params)?;
        ripples.set_obstacles(self.obstacles.clone());
        Ok(ripples)
    }

    /// Leaves a grid at each centre, in their order, for the `frame` between two times. Each is the nearest that there was,
    /// so its waves go on.
    pub fn arrange(
        &mut self,
        device: &Device,
        layout: &Layout,
        frame: [Duration; 2],
        current_at: impl Fn(Vec2) -> Vec2,
    ) -> Result<()> {
        let mut free: Vec<_> = std::mem::take(&mut self.all).into_iter().map(Some).collect();
        let gap = |grid: &Option<Grid>, center: Vec2| {
            grid.as_ref().map_or(f32::INFINITY, |grid| grid.center.distance(center))
        };
        // The nearest pairs first, so that a new camera does not take the grid of one that has stayed.
        let mut pairs: Vec<_> =
            (0..layout.centers.len()).flat_map(|place| (0..free.len()).map(move |old| (place, old))).collect();
        pairs.sort_by(|a, b| gap(&free[a.1], layout.centers[a.0]).total_cmp(&gap(&free[b.1], layout.centers[b.0])));
        let mut kept: Vec<Option<Grid>> = layout.centers.iter().map(|_| None).collect();
        for (place, old) in pairs {
            kept[place] = kept[place].take().or_else(|| free[old].take());
        }

        for (kept, &center) in kept.into_iter().zip(&layout.centers) {
            let create = || self.simulation(device, layout.params, layout.aspect).map(Grid::new);
            let mut grid = kept.map_or_else(create, Ok)?;
            grid.ripples.params = layout.params;
            grid.ripples.aspect = layout.aspect;
            grid.ripples.loop_period = layout.loop_period;
            grid.move_to(center, current_at(center), frame)?;
            self.all.push(grid);
        }
        Ok(())
    }
}
