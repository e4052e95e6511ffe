//! The mesh of endless water: square rings around the camera, each with cells twice as large as the one inside it.

use glam::{IVec2, Vec2};
use minamo_core::Result;
use minamo_renderer::{Mesh, Vertex};

/// Cells from a ring's centre to its outer edge. `surface.wgsl` divides by half of this.
const REACH: i32 = 64;

/// Enough for the edge to lie 4,096 wave lengths away.
const LEVELS: i32 = 13;

/// The side of the innermost cells.
pub fn finest_cell(wave_length: f32) -> f32 {
    wave_length / REACH as f32
}

/// Each vertex holds a whole number of cells in x and z, and its level in y.
pub fn build(device: &wgpu::Device) -> Result<Mesh> {
    let side = 2 * REACH + 1;
    let (mut vertices, mut indices) = (vec![], vec![]);
    for level in 0..LEVELS {
        for cell in (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| IVec2::new(x, y))) {
            let (here, below) = (vertices.len() as u32, vertices.len() as u32 + side as u32);
            let in_hole = level > 0 && cell.min_element() >= -REACH / 2 && cell.max_element() < REACH / 2;
            if cell.max_element() < REACH && !in_hole {
                indices.extend([here, below, here + 1, here + 1, below, below + 1]);
            }
            // A ring's outer vertices are those of the next ring, so no crack can open between the two.
            let (cell, level) = if cell.abs().max_element() == REACH { (cell >> 1, level + 1) } else { (cell, level) };
            vertices.push(Vertex { position: glam::ivec3(cell.x, level, cell.y).as_vec3(), uv: Vec2::ZERO });
        }
    }
    Mesh::new(device, &vertices, &indices)
}
