//! The whole grid, read back.

use minamo_core::Result;
use minamo_renderer::gpu::Readback;

use crate::grid::{Area, Grid};

/// The grid's heights in f32, on their way from the solver.
pub struct Heights {
    pub(super) grid: Grid,
    pub(super) held: Area,
    pub(super) source: HeightSource,
}

pub enum HeightSource {
    Memory(Vec<f32>),
    /// With the floats from one row to the next, and where each of the grid's rows lies.
    Device(Readback, usize, fn(usize, &Grid) -> usize),
    /// Four floats a cell, of which the height is the first.
    Cells(Readback),
}

impl Heights {
    /// Cells across and down.
    pub fn size(&self) -> [u32; 2] {
        self.grid.cells.into()
    }

    /// The side of a cell, in the heights' own unit.
    pub fn cell_size(&self) -> f32 {
        1.0 / self.grid.cells_a_unit()
    }

    /// The heights, row by row, or `None` until the encoder has been submitted and the device has finished it.
    pub fn take(&mut self) -> Result<Option<Vec<f32>>> {
        let width = self.grid.cells.x as usize;
        let held = self.held;
        let mut heights = vec![0.0; width * self.grid.cells.y as usize];
        let mut copy = |source: &[f32], start_of: &dyn Fn(usize) -> usize| {
            let columns = held.min.x as usize..held.max.x as usize;
            for y in held.min.y as usize..held.max.y as usize {
                heights[y * width..][columns.clone()].copy_from_slice(&source[start_of(y)..][columns.clone()]);
            }
        };
        let arrived = match &mut self.source {
            HeightSource::Memory(source) => {
                copy(source, &|y| y * width);
                true
            }
            HeightSource::Cells(readback) => readback
                .take(|cells: &[[f32; 4]]| copy(&Vec::from_iter(cells.iter().map(|cell| cell[0])), &|y| y * width))?
                .is_some(),
            HeightSource::Device(readback, stride, row_of) => {
                readback.take(|source| copy(source, &|y| row_of(y, &self.grid) * *stride))?.is_some()
            }
        };
        Ok(arrived.then_some(heights))
    }
}
