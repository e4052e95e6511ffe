//! Height, slope and curvature from the heights: the twin of `field.wesl`.

use glam::{IVec2, Vec2, Vec4};
use half::f16;
use half::slice::HalfFloatSliceExt;
use minamo_core::Result;
use minamo_renderer::{gpu, parallel};
use wgpu::{Device, Queue, TextureView};

use super::backend::create_field;
use super::heights::{HeightSource, Heights};
use crate::grid::{Area, Grid};
use crate::probes::{Answer, Question, Sample};

/// Cells that are resolved at a time, on the stack.
const RUN: usize = 256;

pub trait Rows: Sync {
    fn grid(&self) -> Grid;
    /// With a neighbour before its first cell and after its last.
    fn heights(&self, y: i32) -> &[f32];
}

/// The field's texture, filled from the CPU.
pub struct CpuField {
    pub view: TextureView,
    texels: Vec<f16>,
}

impl CpuField {
    pub fn new(device: &Device, grid: &Grid) -> Result<Self> {
        Ok(Self { view: create_field(device, grid, wgpu::TextureUsages::COPY_DST)?, texels: vec![] })
    }

    pub fn write(&mut self, queue: &Queue, water: &impl Rows, area: Area) {
        resolve(water, area, &mut self.texels);
        let origin = wgpu::Origin3d { x: area.min.x as u32, y: area.min.y as u32, z: 0 };
        let corner = wgpu::TexelCopyTextureInfo { origin, ..self.view.texture().as_image_copy() };
        gpu::write_rows(queue, corner, area.size().x as u32, &self.texels);
    }
}

pub fn answer(water: &impl Rows, question: Question) -> Answer {
    let samples = question.uvs.iter().map(|uv| sample(water, water.grid().to_water(*uv))).collect();
    (question, samples)
}

pub fn heights(water: &impl Rows, held: Area) -> Heights {
    let grid = water.grid();
    let rows = (0..grid.cells.y as i32).flat_map(|y| &water.heights(y)[1..=grid.cells.x as usize]);
    Heights { grid, held, source: HeightSource::Memory(rows.copied().collect()) }
}

fn resolve(water: &impl Rows, area: Area, texels: &mut Vec<f16>) {
    let size = area.size().as_uvec2();
    texels.resize(size.element_product() as usize * 4, f16::ZERO);
    parallel::for_each_chunk(texels, size.x as usize * 4, |y, row| {
        let mut floats = [[0.0; 4]; RUN];
        for (x, run) in (0..).step_by(RUN).zip(row.chunks_mut(RUN * 4)) {
            let floats = &mut floats[..run.len() / 4];
            resolve_run(water, area.min + IVec2::new(x, y as i32), floats);
            run.convert_from_f32_slice(floats.as_flattened());
        }
    });
}

/// The field at `point` of the grid's UV, as a bilinear sampler gives it.
fn sample(water: &impl Rows, point: Vec2) -> Sample {
    let cells = water.grid().cells.as_vec2();
    let at = (point * cells - 0.5).clamp(Vec2::ZERO, cells - 1.0);
    let corner = at.floor().min(cells - 2.0);
    let [upper, lower] = [0, 1].map(|dy| {
        let mut pair = [[0.0; 4]; 2];
        resolve_run(water, corner.as_ivec2() + IVec2::Y * dy, &mut pair);
        Vec4::from(pair[0]).lerp(pair[1].into(), at.x - corner.x)
    });
    let mixed = upper.lerp(lower, at.y - corner.y);
    Sample { height: mixed.x, slope: Vec2::new(mixed.y, mixed.z) }
}

fn resolve_run(water: &impl Rows, start: IVec2, out: &mut [[f32; 4]]) {
    let grid = water.grid();
    let count = out.len();
    let shifted = |dx: usize, dy: i32| {
        let y = start.y + dy;
        let rows = grid.cells.y as i32;
        // The rim of a grid that does not wrap is 0, so reading 0 beyond its sides is the same as clamping.
        &water.heights(if grid.wraps() { y.rem_euclid(rows) } else { y.clamp(0, rows - 1) })[start.x as usize + dx..]
            [..count]
    };
    let left = shifted(0, 0);
    let here = shifted(1, 0);
    let right = shifted(2, 0);
    let above = shifted(1, -1);
    let below = shifted(1, 1);
    let scale = grid.cells_a_unit();
    for x in 0..count {
        let curvature = (left[x] + above[x] + right[x] + below[x] - 4.0 * here[x]) * scale * scale;
        let slope = [right[x] - left[x], below[x] - above[x]];
        out[x] = [here[x], slope[0] * 0.5 * scale, slope[1] * 0.5 * scale, curvature.clamp(-6e4, 6e4)];
    }
}
