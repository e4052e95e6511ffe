//! How a solver lays its cells out: the land, a ring of dry cells round it, and padding.

use glam::UVec2;
use minamo_renderer::FieldPlace;
use minamo_shaders::flow::grid::WALL;

use crate::sea_tick::Berth;
use crate::state::{Cell, Setting};
use crate::{Edges, FlowState, Land};

/// The ground of a cell, counted from the corner of the ring.
pub fn ground_of(land: &Land, edges: Edges, cell: UVec2) -> f32 {
    let nearest = cell.clamp(UVec2::ONE, land.cells);
    if cell == nearest || edges == Edges::Open { land.heights[land.index_of(nearest - 1)] } else { WALL }
}

pub fn field_place(setting: &Setting, tile: u32) -> FieldPlace {
    let Land { center, cell, cells, .. } = setting.land;
    FieldPlace { center, cell, cells, tile, heights: setting.heights.map(|height| height as f32 + center.y) }
}

#[derive(Debug, Clone, Copy)]
pub struct Grid {
    /// Of the land.
    pub cells: UVec2,
    pub tiles: UVec2,
    pub stride: usize,
    pub length: usize,
    /// The index of the corner of the ring.
    pub first: usize,
}

impl Grid {
    pub fn new(setting: &Setting, tile: u32, padding: UVec2) -> Self {
        let tiles = field_place(setting, tile).tiles();
        let padded = tiles * tile + 2 * padding;
        Self {
            cells: setting.land.cells,
            tiles,
            stride: padded.x as usize,
            length: padded.element_product() as usize,
            first: (padding.y * padded.x + padding.x) as usize,
        }
    }

    pub fn index_of(&self, cell: UVec2) -> usize {
        self.first + cell.y as usize * self.stride + cell.x as usize
    }

    pub fn tile_count(&self) -> usize {
        self.tiles.element_product() as usize
    }

    pub fn ringed(&self) -> impl Iterator<Item = UVec2> + use<> {
        let size = self.cells + 2;
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
    }

    /// One value for each place in the layout, from its cell and its ground.
    pub fn lay_out<T: Clone>(&self, state: &FlowState, edges: Edges, value: impl Fn(&Cell, f32) -> T) -> Vec<T> {
        let mut values = vec![value(&Cell::default(), WALL); self.length];
        for (place, cell) in self.ringed().zip(state.cells.iter()) {
            values[self.index_of(place)] = value(cell, ground_of(state.land(), edges, place));
        }
        values
    }

    /// The same for a coast's.
    pub fn lay_berths<T: Clone>(&self, berths: &[Berth], value: impl Fn(&Berth) -> T) -> Vec<T> {
        let mut values = vec![value(&Berth::VOID); self.length];
        for (y, row) in (0..).zip(berths.chunks(self.cells.x as usize + 2)) {
            values[self.index_of(UVec2::Y * y)..].iter_mut().zip(row).for_each(|(place, berth)| *place = value(berth));
        }
        values
    }

    /// The other way round from `lay_out`.
    pub fn gather(&self, setting: Setting, haste: f32, cell_at: impl Fn(usize) -> Cell) -> FlowState {
        let cells: Vec<Cell> = self.ringed().map(|place| cell_at(self.index_of(place))).collect();
        FlowState { setting, cells: cells.into(), haste }
    }
}
