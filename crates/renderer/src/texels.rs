//! A texture's numbers on the CPU.
#![allow(missing_docs)]

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec4};
use half::f16;

/// The red and green of a texture, laid on the water. Clones share them.
#[derive(Debug, Clone)]
pub struct Texels {
    pub center: Vec2,
    pub extent: Vec2,
    pub size: UVec2,
    /// In rows, which may be padded.
    pub values: Arc<[[f16; 2]]>,
}

impl PartialEq for Texels {
    fn eq(&self, other: &Self) -> bool {
        (self.center, self.extent) == (other.center, other.extent) && Arc::ptr_eq(&self.values, &other.values)
    }
}

impl Texels {
    pub fn uv(&self, at: Vec2) -> Vec2 {
        (at - self.center) / self.extent + 0.5
    }

    /// From an x and z that is relative to `origin` to the UV: a scale in x and y, and then an offset in z and w.
    pub fn uv_about(&self, origin: Vec2) -> Vec4 {
        (1.0 / self.extent, self.uv(origin)).into()
    }

    /// How far inside the edge a point lies, as a share of the side.
    pub fn inset(&self, at: Vec2) -> f32 {
        self.uv(at).min(1.0 - self.uv(at)).min_element()
    }

    /// The length of a texel along x and z.
    pub fn texel(&self) -> Vec2 {
        self.extent / self.size.as_vec2()
    }

    /// As a bilinear sampler gives it.
    pub fn at(&self, at: Vec2) -> Vec2 {
        let place = (self.uv(at) * self.size.as_vec2() - 0.5).max(Vec2::ZERO).min((self.size - 1).as_vec2());
        let stride = self.values.len() / self.size.y as usize;
        let share = place.fract();
        let texel = |step: UVec2| {
            let cell = (place.as_uvec2() + step).min(self.size - 1);
            Vec2::from(self.values[cell.y as usize * stride + cell.x as usize].map(f16::to_f32))
        };
        texel(UVec2::ZERO)
            .lerp(texel(UVec2::X), share.x)
            .lerp(texel(UVec2::Y).lerp(texel(UVec2::ONE), share.x), share.y)
    }
}
