//! The mesh of a field: a quadtree of blocks, each an instance of one small grid. See `surface/field_mesh.wesl`.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles, Vec4};
use minamo_renderer::Field;
use minamo_shaders::water::surface::field_mesh::BLOCK_CELLS;

use crate::math::sides_of_view;
use crate::viewpoint::Viewpoint;
use crate::{Quality, WaterParams};

/// A block's first texel, and the texels in one of its cells.
pub type Block = Vec3;

pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
    array_stride: size_of::<Block>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![2 => Float32x3],
};

/// A field as one camera has it. Positions are relative to its viewpoint.
pub struct Blocks<'a> {
    field: &'a Field,
    /// Of the first texel, with the y that is added to the field's levels.
    first: Vec3,
    /// How far the eye is above or below all the water.
    pub gap: f32,
    /// From the eye to where cells first double.
    pub range: f32,
    focus: Vec2,
    heights: [f32; 2],
    sides: [Vec4; 4],
}

impl<'a> Blocks<'a> {
    /// Waves move no vertex further than `reach`.
    pub fn new(field: &'a Field, params: &WaterParams, viewpoint: &Viewpoint, reach: f32) -> Self {
        let Viewpoint { origin, camera, focus, .. } = viewpoint;
        let place = &field.place;
        let [lowest, highest] = place.heights.map(|height| height - origin.y);
        // Under 81 cells, a block would still be sliding where it meets a finer one.
        let cells = match params.quality {
            Quality::Low => 84.0,
            Quality::Medium => 176.0,
            Quality::High => 384.0,
        };
        let gap = match camera.is_orthographic() {
            true => 2.0 / camera.projection.y_axis.y.abs(),
            false => (lowest - focus.y).max(focus.y - highest).max(0.0),
        };
        // Springs and splashes heap water above the land.
        let margin = reach + highest - lowest + BLOCK_CELLS as f32 * place.cell;
        Self {
            field,
            first: Vec3::new(place.first().x, place.center.y, place.first().y) - origin,
            gap,
            range: cells * place.cell,
            focus: focus.xz(),
            heights: [lowest - reach, highest + margin],
            sides: sides_of_view(&camera.view_projection()),
        }
    }

    pub fn in_view(&self) -> Vec<Block> {
        let mut blocks = vec![];
        let step = (self.field.place.cells.max_element() + 1).div_ceil(BLOCK_CELLS).next_power_of_two();
        self.visit(IVec2::ZERO, step as i32, &mut blocks);
        blocks
    }

    fn visit(&self, corner: IVec2, step: i32, blocks: &mut Vec<Block>) {
        let place = &self.field.place;
        let side = step * BLOCK_CELLS as i32;
        // Sliding takes vertices a cell back.
        let [least, most] = [corner - step, corner + side].map(|texel| self.first.xz() + texel.as_vec2() * place.cell);
        let [low, high] = [Vec3::new(least.x, self.heights[0], least.y), Vec3::new(most.x, self.heights[1], most.y)];
        let is_in_view =
            |plane: &Vec4| plane.dot(Vec3::select(plane.truncate().cmpgt(Vec3::ZERO), high, low).extend(1.0)) >= 0.0;
        let is_on_land = corner.as_uvec2().cmple(place.cells).all();
        if !(is_on_land && self.sides.iter().all(is_in_view) && self.field.may_be_wet(corner - step, corner + side)) {
            return;
        }
        let nearest = self.focus.clamp(least + step as f32 * place.cell, most);
        if step == 1 || nearest.distance(self.focus).hypot(self.gap) >= self.range * step as f32 / 2.0 {
            return blocks.push(corner.extend(step).as_vec3());
        }
        for quarter in [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE] {
            self.visit(corner + quarter * side / 2, step / 2, blocks);
        }
    }
}
