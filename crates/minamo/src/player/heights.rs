use anyhow::{Context, Result};
use glam::{UVec2, Vec2, Vec3};
use minamo_flow::{FlowState, Saving};
use minamo_stage::{HeightMap, Pane};

use crate::gpu::Gpu;

/// A pane's heights, on the CPU.
pub struct Heights {
    /// Row by row.
    pub values: Vec<f32>,
    /// Cells across and down.
    pub size: [u32; 2],
    /// The sides of a cell, in the heights' own unit.
    pub cell: Vec2,
    /// Of a flow or a coast: each cell's depth, and its speed along x and z.
    pub water: Vec<Vec3>,
    /// And its land.
    pub ground: Vec<f32>,
}

impl Heights {
    pub(super) fn of(gpu: &Gpu, pane: &dyn Pane, size: [u32; 2]) -> Result<Self> {
        Ok(match gpu.submit(|encoder| pane.heights(encoder, size))?.context("this pane has no heights")? {
            HeightMap::Sampled(values, extent) => {
                Self { values, size, cell: extent / UVec2::from(size).as_vec2(), water: vec![], ground: vec![] }
            }
            HeightMap::Grid(mut grid) => {
                gpu.wait()?;
                let values = grid.take()?.context("the GPU did not return the heights")?;
                Self { values, size: grid.size(), cell: Vec2::splat(grid.cell_size()), water: vec![], ground: vec![] }
            }
            HeightMap::Flow(saving) => Self::of_state(&saved(gpu, saving)?),
            HeightMap::Coast(saving, spread) => Self::of_state(&spread(&saved(gpu, saving)?)?),
        })
    }

    fn of_state(state: &FlowState) -> Self {
        let (land, depths) = (state.land(), state.depths());
        Self {
            values: depths.iter().zip(land.heights()).map(|(depth, ground)| ground + depth).collect(),
            ground: land.heights().into(),
            size: land.cells().into(),
            cell: Vec2::splat(land.cell_size()),
            water: depths
                .into_iter()
                .zip(state.velocities())
                .map(|(depth, speed)| Vec3::new(depth, speed.x, speed.y))
                .collect(),
        }
    }

    pub(super) fn mix(&mut self, other: &Self, share: f32) {
        self.values.iter_mut().zip(&other.values).for_each(|(own, other)| *own += (other - *own) * share);
        self.water.iter_mut().zip(&other.water).for_each(|(own, other)| *own = own.lerp(*other, share));
    }
}

fn saved(gpu: &Gpu, mut saving: Saving) -> Result<FlowState> {
    gpu.wait()?;
    saving.take()?.context("the GPU did not return the water")
}
