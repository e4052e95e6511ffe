//! The tiling texture that foam and gusts are looked up in, as working them out for each pixel costs far more.

use glam::{IVec2, Vec2};
use minamo_core::{Random, Result};
use minamo_renderer::Image;
use minamo_shaders::water::patterns;

const SIZE: u32 = patterns::NOISE_TEXELS as u32;
const LACE_CELLS: i32 = patterns::LACE_CELLS as i32;
const NOISE_CELLS: i32 = patterns::NOISE_CELLS as i32;

/// Lace in red, and two smooth noises in green and blue.
pub fn upload(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<wgpu::TextureView> {
    let mut random = Random::new(3, 0);
    let values: Vec<Vec2> = (0..NOISE_CELLS * NOISE_CELLS).map(|_| Vec2::new(random.unit(), random.unit())).collect();
    // Both sides are powers of two.
    let value = |cell: IVec2, side: i32| values[(cell & (side - 1)).dot(IVec2::new(1, side)) as usize];
    let image = Image::from_fn(SIZE, SIZE, |x, y| {
        let uv = (glam::uvec2(x, y).as_vec2() + 0.5) / SIZE as f32;
        let smooth = smooth(uv * NOISE_CELLS as f32, |cell| value(cell, NOISE_CELLS));
        let lace = lace(uv * LACE_CELLS as f32, |cell| value(cell, LACE_CELLS));
        [lace, smooth.x, smooth.y, 1.0].map(|channel| (channel * 255.0 + 0.5) as u8)
    })?;
    image.upload_data(device, queue)
}

/// From 0 to 1: high along the borders between scattered points, as foam gathers between upwellings.
fn lace(at: Vec2, point_in: impl Fn(IVec2) -> Vec2) -> f32 {
    let mut nearest = f32::MAX;
    let mut second = f32::MAX;
    for index in 0..9 {
        let cell = at.as_ivec2() + IVec2::new(index % 3 - 1, index / 3 - 1);
        let gap = at.distance_squared(cell.as_vec2() + point_in(cell));
        (nearest, second) = (nearest.min(gap), second.min(nearest.max(gap)));
    }
    (nearest / second).sqrt()
}

fn smooth(at: Vec2, value_at: impl Fn(IVec2) -> Vec2) -> Vec2 {
    let cell = at.as_ivec2();
    let within = at - at.as_ivec2().as_vec2();
    let share = within * within * (3.0 - 2.0 * within);
    let row = |cell: IVec2| value_at(cell).lerp(value_at(cell + IVec2::X), share.x);
    row(cell).lerp(row(cell + IVec2::Y), share.y)
}
