//! The mesh of endless water: square rings around the camera, each with cells twice as large as the one inside it.
//!
//! A ring is 4 x 4 blocks less the middle four, and each block in view is an instance of one small grid.

use glam::{IVec2, Mat4, Vec2, Vec3};

use crate::waves::finest_cell;
use crate::{Model, WaterParams};

/// Enough for the edge to lie 4,096 wave lengths away, or 100 km on a spectral sea.
const LEVELS: u8 = 13;

/// A byte for each block: its level in the upper four bits, then two each for its row and its column.
pub type Blocks = [[u8; 16]; 10];

/// The mesh about one point.
#[derive(Debug, Clone, Copy)]
pub struct Rings {
    /// The world's x and z of its middle.
    pub focus: Vec2,
    /// The side of the innermost cells.
    pub finest_cell: f32,
    /// Along a side of a block.
    pub block_cells: f32,
}

/// A spectral sea has waves of every length, so a finer mesh shows more of it.
pub fn block_cells(params: &WaterParams) -> u32 {
    let by_quality = if params.model == Model::Spectral { [20, 32, 64] } else { [16, 24, 32] };
    by_quality[params.quality as usize]
}

impl Rings {
    pub fn new(params: &WaterParams, focus: Vec2) -> Self {
        Self { focus, finest_cell: finest_cell(params), block_cells: block_cells(params) as f32 }
    }

    /// The largest cell at the distance of `rest`, which the vertex shader gives to `displace`.
    pub fn filter(&self, rest: Vec2) -> f32 {
        (rest - self.focus).abs().max_element() / self.block_cells
    }

    /// Where a vertex of the ring with cells of this `size` rests: the twin of `endless_vertex` in `surface.wgsl`.
    pub fn vertex(&self, size: f32, cell: Vec2) -> Vec2 {
        let edge = 2.0 * self.block_cells;
        let cell = cell.clamp(Vec2::splat(-edge), Vec2::splat(edge));
        let (size, cell) =
            if cell.abs().max_element() == edge { (size * 2.0, (cell / 2.0).floor()) } else { (size, cell) };
        ((self.focus / size).floor() + cell) * size
    }

    /// The size of the cells of the ring that holds `rest`, and its cell there.
    pub fn cell_at(&self, rest: Vec2) -> (f32, Vec2) {
        let holds = |size: &f32| {
            (rest / size - (self.focus / (2.0 * size)).floor() * 2.0).abs().max_element() < 2.0 * self.block_cells
        };
        let size = (0..LEVELS)
            .map(|level| self.finest_cell * f32::from(1_u16 << level))
            .find(holds)
            .unwrap_or(self.finest_cell);
        (size, (rest / size).floor() - (self.focus / size).floor())
    }

    /// The blocks that may show, from the inside out, and how many they are. Calm water lies at `level`, and waves move
    /// no vertex further than `reach`.
    pub fn blocks_in_view(&self, clip_from_world: &Mat4, level: f32, reach: f32) -> (Blocks, u32) {
        let (focus, finest_cell) = (Vec3::new(self.focus.x, level, self.focus.y), self.finest_cell);
        let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
        let sides = [w + x, w - x, w + y, w - y];
        let (mut blocks, mut count) = (Blocks::default(), 0);
        for code in 0..LEVELS << 4 {
            let place = IVec2::new((code & 3).into(), (code >> 2 & 3).into()).as_vec2() - 1.5;
            let cell = finest_cell * f32::from(1_u16 << (code >> 4));
            let middle = focus + Vec3::new(place.x, 0.0, place.y) * cell * self.block_cells;
            // Snapping to the next level's cells shifts a vertex by up to two of its own.
            let extent = Vec3::new(1.0, 0.0, 1.0) * cell * (self.block_cells / 2.0 + 2.0) + reach;
            let is_hole = code >= 16 && place.abs().max_element() < 1.0;
            if !is_hole
                && sides.iter().all(|side| side.dot(middle.extend(1.0)) + side.truncate().abs().dot(extent) >= 0.0)
            {
                blocks.as_flattened_mut()[count] = code;
                count += 1;
            }
        }
        (blocks, count as u32)
    }
}
