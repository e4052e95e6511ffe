//! What the solver keeps on the GPU. `grid.wesl` has the layout.

use glam::UVec2;
use minamo_core::Result;
use minamo_renderer::FieldTextures;
use minamo_shaders::flow::grid::{PADDING, TILE};
use wgpu::{Buffer, Device, Queue};

use super::sea::Sea;
use super::storage::storage;
use crate::grid::Grid;
use crate::state::{Cell, Setting};
use crate::{Edges, FlowState};

/// Words in `Control` before its tiles, and in each of those.
const HASTES: usize = 4;
const TILE_WORDS: usize = 3;

pub struct Buffers {
    pub grid: Grid,
    pub cells: [Buffer; 2],
    pub traces: [Buffer; 2],
    pub control: Buffer,
    pub textures: FieldTextures,
    /// Of a coast.
    pub sea: Option<Sea>,
}

pub fn pack(cell: &Cell) -> [u16; 2] {
    [cell.foam, cell.wetness].map(|share| (share * f32::from(u16::MAX)).round() as u16)
}

pub fn unpack([depth, x, z, _]: [f32; 4], traces: [u16; 2]) -> Cell {
    let [foam, wetness] = traces.map(|share| f32::from(share) / f32::from(u16::MAX));
    Cell { depth, speeds: [x, z], foam, wetness }
}

impl Buffers {
    pub fn new(device: &Device, setting: &Setting, is_surf: bool) -> Result<Self> {
        let grid = Grid::new(setting, TILE, UVec2::splat(PADDING));
        let pair = |bytes: usize| Ok([storage(device, bytes)?, storage(device, bytes)?]);
        Ok(Self {
            grid,
            cells: pair(grid.length * size_of::<[f32; 4]>())?,
            traces: pair(grid.length * size_of::<[u16; 2]>())?,
            control: storage(device, 4 * (HASTES + TILE_WORDS * grid.tile_count()))?,
            textures: FieldTextures::new(device, grid.tiles * TILE, wgpu::TextureUsages::STORAGE_BINDING)?,
            sea: is_surf.then(|| Sea::new(device, &grid)).transpose()?,
        })
    }

    /// Every tile is busy at `serial`.
    pub fn write(&self, queue: &Queue, state: &FlowState, edges: Edges, serial: u32) {
        let cells =
            self.grid.lay_out(state, edges, |cell, ground| [cell.depth, cell.speeds[0], cell.speeds[1], ground]);
        self.cells.iter().for_each(|buffer| queue.write_buffer(buffer, 0, bytemuck::cast_slice(&cells)));
        let traces = self.grid.lay_out(state, edges, |cell, _| pack(cell));
        self.traces.iter().for_each(|buffer| queue.write_buffer(buffer, 0, bytemuck::cast_slice(&traces)));
        let mut control = [vec![0; HASTES], [serial, serial, 1].repeat(self.grid.tile_count())].concat();
        control[(state.setting.tick % 3) as usize] = state.haste.to_bits();
        queue.write_buffer(&self.control, 0, bytemuck::cast_slice(&control));
    }
}
