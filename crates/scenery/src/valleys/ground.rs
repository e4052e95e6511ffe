//! A valley's ground, as it is drawn and as the water feels it.

use glam::{Vec2, Vec3, Vec3Swizzles};
use minamo_core::Ray;
use minamo_flow::Land;

use crate::model::{Material, Model};
use crate::nature::lift;

/// Rows of the mesh on each side of the land, which grow apart towards the horizon.
const OUTER_ROWS: u32 = 44;

/// `ground`, and on it whatever of `solids` is higher.
pub fn land(size: Vec2, cell: f32, ground: impl Fn(Vec2) -> f32, solids: &Model) -> Land {
    let bare = Land::from_fn(size, cell, ground).expect("a valley's own size");
    let mut heights = bare.heights().to_vec();
    for corners in solids.triangles() {
        let in_cells = |pick: fn(Vec2, Vec2) -> Vec2| {
            (corners.map(Vec3::xz).into_iter().reduce(pick).unwrap_or_default() + size / 2.0) / cell - 0.5
        };
        let [first, end] =
            [in_cells(Vec2::min).ceil(), in_cells(Vec2::max) + 1.0].map(|at| at.as_uvec2().min(bare.cells()));
        for (x, z) in (first.y..end.y).flat_map(|z| (first.x..end.x).map(move |x| (x, z))) {
            let origin = lift((Vec2::new(x as f32, z as f32) + 0.5) * cell - size / 2.0, 0.0);
            let height = &mut heights[(z * bare.cells().x + x) as usize];
            let from_above = Ray { origin: origin + Vec3::Y * 100.0, direction: Vec3::NEG_Y };
            *height = from_above.hit_triangle(corners).map_or(*height, |(distance, _)| height.max(100.0 - distance));
        }
    }
    Land::from_heights(bare.cells(), cell, heights).expect("a valley's own heights")
}

/// Draws `ground` with a vertex on every `stride`th cell of `land`, and on out to `reach`. `cover` gives its sand, grass
/// and woods.
pub fn draw(
    model: &mut Model,
    land: &Land,
    stride: u32,
    reach: f32,
    ground: impl Fn(Vec2) -> f32,
    cover: impl Fn(Vec2) -> Vec3,
) {
    let step = land.cell_size() * stride as f32;
    let inner = (land.cells() / stride).max(glam::UVec2::ONE);
    let cells = inner + 2 * OUTER_ROWS;
    model.surface(cells.into(), Material::Ground, |uv| {
        let row = (uv * cells.as_vec2()).round() - OUTER_ROWS as f32;
        let beyond = (row - row.clamp(Vec2::ZERO, inner.as_vec2())) / OUTER_ROWS as f32;
        let at = (land.cell_size() - land.size()) / 2.0 + row * step + beyond * beyond * beyond * reach;
        (lift(at, ground(at)), cover(at))
    });
}
