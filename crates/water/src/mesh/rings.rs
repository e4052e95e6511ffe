//! The mesh of endless water: square rings around the camera, each with cells twice as large as the one inside it.
//!
//! A ring is 4 x 4 blocks less the middle four, and each block in view is an instance of one small grid.

use glam::{DVec2, IVec2, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

use crate::viewpoint::Viewpoint;
use crate::waves::source::finest_cell;
use crate::{Model, WaterParams};

/// Enough for the edge to lie 4,096 wave lengths away, or 100 km on a spectral sea.
const RINGS: u8 = 13;

/// A byte for each block: its ring in the upper four bits, then two each for its row and its column.
pub type Blocks = [[u8; 16]; 10];

/// For each ring and one more: its middle, and by how many cells that lies off the middle of the next.
pub type Middles = [Vec4; RINGS as usize + 1];

/// The mesh about one point. Its positions are relative to `origin`.
#[derive(Debug, Clone, Copy)]
pub struct Rings {
    pub origin: Vec2,
    pub focus: Vec2,
    pub middles: Middles,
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
    pub fn new(params: &WaterParams, viewpoint: &Viewpoint) -> Self {
        let finest_cell = finest_cell(params);
        let focus = viewpoint.focus.xz();
        // Each ring snaps to its own cells, so its vertices stand still among the waves.
        let middles = std::array::from_fn(|ring| {
            let side = f64::from(finest_cell) * f64::from(1_u32 << ring);
            let cell: DVec2 = ((viewpoint.anchor + focus.as_dvec2()) / side).floor();
            ((cell * side - viewpoint.anchor).as_vec2(), (cell - (cell / 2.0).floor() * 2.0).as_vec2()).into()
        });
        Self { origin: viewpoint.origin.xz(), focus, middles, finest_cell, block_cells: block_cells(params) as f32 }
    }

    fn side(&self, ring: usize) -> f32 {
        self.finest_cell * (1_u32 << ring) as f32
    }

    /// The largest cell at the distance of the host's `rest`, which the vertex shader gives to `displace`.
    pub fn filter(&self, rest: Vec2) -> f32 {
        (rest - self.origin - self.focus).abs().max_element() / self.block_cells
    }

    /// Where in the host's world a vertex of a ring rests: the twin of `endless_vertex` in `surface/mesh.wesl`.
    pub fn vertex(&self, ring: usize, cell: Vec2) -> Vec2 {
        let edge = Vec2::splat(2.0 * self.block_cells);
        let cell = cell.clamp(-edge, edge);
        let from_next = cell + self.middles[ring].zw();
        let is_outer = cell.cmpeq(-edge).any() || from_next.cmpge(edge).any();
        let place = |ring: usize, cell: Vec2| self.middles[ring].xy() + cell * self.side(ring) + self.origin;
        if is_outer { place(ring + 1, (from_next / 2.0).floor()) } else { place(ring, cell) }
    }

    /// The ring that holds the host's `rest`, and its cell there.
    pub fn cell_at(&self, rest: Vec2) -> (usize, Vec2) {
        let in_cells = |ring: usize| (rest - self.origin - self.middles[ring].xy()) / self.side(ring);
        let holds = |ring: &usize| in_cells(ring + 1).abs().max_element() < self.block_cells;
        let ring = (0..RINGS.into()).find(holds).unwrap_or(0);
        (ring, in_cells(ring).floor())
    }

    /// The blocks that may show, from the inside out, and how many they are. Calm water lies at `height`, and waves move
    /// no vertex further than `reach`.
    pub fn blocks_in_view(&self, clip_from_world: &Mat4, height: f32, reach: f32) -> (Blocks, u32) {
        let focus = Vec3::new(self.focus.x, height, self.focus.y);
        let sides = crate::math::sides_of_view(clip_from_world);
        let mut blocks = Blocks::default();
        let mut count = 0;
        for code in 0..RINGS << 4 {
            let place = IVec2::new((code & 3).into(), (code >> 2 & 3).into()).as_vec2() - 1.5;
            let cell = self.side((code >> 4).into());
            let middle = focus + Vec3::new(place.x, 0.0, place.y) * cell * self.block_cells;
            // Snapping to the next ring's cells shifts a vertex by up to two of its own.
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
