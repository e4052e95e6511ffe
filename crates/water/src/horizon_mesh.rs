//! The mesh of endless water: square rings around the camera, each with cells twice as large as the one inside it.
//!
//! A ring is 4 x 4 blocks less the middle four, and each block in view is an instance of one small grid.

use glam::{IVec2, Mat4, Vec2, Vec3};

/// Cells along a side of a block. `surface.wgsl` has the same number.
pub const BLOCK_CELLS: u32 = 32;

/// Enough for the edge to lie 4,096 wave lengths away.
const LEVELS: u8 = 13;

/// A byte for each block: its level in the upper four bits, then two each for its row and its column.
pub type Blocks = [[u8; 16]; 10];

/// The side of the innermost cells.
pub fn finest_cell(wave_length: f32) -> f32 {
    wave_length / (2 * BLOCK_CELLS) as f32
}

/// Cells from the middle of a ring to its edge.
const RING_CELLS: f32 = 2.0 * BLOCK_CELLS as f32;

/// Where a vertex of the ring with cells of this `size` rests: the twin of `endless_vertex` in `surface.wgsl`.
pub fn vertex(focus: Vec2, size: f32, cell: Vec2) -> Vec2 {
    let cell = cell.clamp(Vec2::splat(-RING_CELLS), Vec2::splat(RING_CELLS));
    let (size, cell) =
        if cell.abs().max_element() == RING_CELLS { (size * 2.0, (cell / 2.0).floor()) } else { (size, cell) };
    ((focus / size).floor() + cell) * size
}

/// The size of the cells of the ring that holds `rest`, and its cell there.
pub fn cell_at(focus: Vec2, finest_cell: f32, rest: Vec2) -> (f32, Vec2) {
    let holds = |size: &f32| (rest / size - (focus / (2.0 * size)).floor() * 2.0).abs().max_element() < RING_CELLS;
    let size = (0..LEVELS).map(|level| finest_cell * f32::from(1_u16 << level)).find(holds).unwrap_or(finest_cell);
    (size, (rest / size).floor() - (focus / size).floor())
}

/// The blocks that may show, from the inside out, and how many they are. `focus` is the middle of the mesh at rest,
/// and waves move no vertex further than `reach`.
pub fn blocks_in_view(clip_from_world: &Mat4, focus: Vec3, finest_cell: f32, reach: f32) -> (Blocks, u32) {
    let [x, y, w] = [0, 1, 3].map(|row| clip_from_world.row(row));
    let sides = [w + x, w - x, w + y, w - y];
    let (mut blocks, mut count) = (Blocks::default(), 0);
    for code in 0..LEVELS << 4 {
        let place = IVec2::new((code & 3).into(), (code >> 2 & 3).into()).as_vec2() - 1.5;
        let cell = finest_cell * f32::from(1_u16 << (code >> 4));
        let middle = focus + Vec3::new(place.x, 0.0, place.y) * cell * BLOCK_CELLS as f32;
        // Snapping to the next level's cells shifts a vertex by up to two of its own.
        let extent = Vec3::new(1.0, 0.0, 1.0) * cell * (BLOCK_CELLS / 2 + 2) as f32 + reach;
        let is_hole = code >= 16 && place.abs().max_element() < 1.0;
        if !is_hole && sides.iter().all(|side| side.dot(middle.extend(1.0)) + side.truncate().abs().dot(extent) >= 0.0)
        {
            blocks.as_flattened_mut()[count] = code;
            count += 1;
        }
    }
    (blocks, count as u32)
}
