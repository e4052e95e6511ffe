//! The grid's shape, derived from the parameters.

use glam::{IVec2, UVec2, Vec2};

use crate::{ClickWaveParams, Edges, Model};

/// The fewest cells along a side. A wrapping grid must be no narrower than a tile's halo.
const MIN_CELLS: u32 = 16;

/// A smaller drop would be mostly grid noise.
pub const MIN_DROP_CELLS: f32 = 5.0;

/// Along the picture's longer side. The dispersive model's cost grows as the cube of that.
pub const MAX_DISPERSIVE_CELLS: f32 = 512.0;

/// The tangent of half the vertical field of view with which tilted water is seen.
const HALF_VIEW: f32 = 0.2;

/// Under a horizon, the grid reaches this many times as far from the eye as the picture's lower edge is.
const REACH: f32 = 4.0;

/// How the cells lie on the picture.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    pub cells: UVec2,
    /// Cells in a length equal to the picture's longer side.
    pub cells_a_side: f32,
    /// 0 from straight above. Things at the top of the picture are `1 - perspective` times as large as in its middle.
    pub perspective: f32,
    /// The v of the picture at the grid's far edge.
    pub top: f32,
    pub edges: Edges,
    pub model: Model,
}

impl Grid {
    pub fn new(params: &ClickWaveParams, aspect: f32) -> Self {
        let picture = Vec2::new(aspect, 1.0) / aspect.max(1.0);
        // Either way the picture shows a trapezium of water, and the grid is the rectangle around it.
        let (perspective, top, water) = if params.horizon > 0.0 {
            // Through a lens as long as the picture, whose lower edge has the picture's own scale.
            let top = params.horizon + (1.0 - params.horizon) / REACH;
            ((REACH - 1.0) / (REACH + 1.0), top, Vec2::new(picture.x * REACH, REACH - 1.0))
        } else {
            let tilt = params.tilt.to_radians();
            let q = HALF_VIEW * tilt.tan();
            (q, 0.0, picture / Vec2::new(1.0 - q, (1.0 - q * q) * tilt.cos()))
        };
        let finest = if params.model == Model::Dispersive { MAX_DISPERSIVE_CELLS } else { f32::INFINITY };
        let cells_a_side = (params.resolution as f32 / water.max_element()).min(finest);
        let cells = (water * cells_a_side).round().as_uvec2().max(UVec2::splat(MIN_CELLS));
        Self { cells, cells_a_side, perspective, top, edges: params.edges, model: params.model }
    }

    /// From the picture's UV to the grid's.
    pub fn to_water(self, uv: Vec2) -> Vec2 {
        let q = self.perspective;
        if q == 0.0 {
            return uv;
        }
        let uv = uv.with_y((uv.y - self.top) / (1.0 - self.top));
        let nearness = (1.0 - q + 2.0 * q * uv.y).max(0.01);
        Vec2::new(0.5 + (uv.x - 0.5) * (1.0 - q) / nearness, uv.y * (1.0 + q) / nearness)
    }

    /// From the grid's UV to the picture's.
    pub fn to_picture(self, water: Vec2) -> Vec2 {
        let q = self.perspective;
        let widening = 1.0 / (1.0 + q - 2.0 * q * water.y);
        Vec2::new(
            0.5 + (water.x - 0.5) * (1.0 + q) * widening,
            self.top + (1.0 - self.top) * water.y * (1.0 - q) * widening,
        )
    }

    /// From the picture's UV to cells, whose centres are whole numbers.
    pub fn to_cells(self, uv: Vec2) -> Vec2 {
        self.to_water(uv) * self.cells.as_vec2() - 0.5
    }

    /// Cells in the field's unit of length, a hundredth of the picture's longer side.
    pub fn cells_a_unit(self) -> f32 {
        self.cells_a_side / 100.0
    }

    pub fn wraps(self) -> bool {
        self.edges == Edges::Wrap
    }

    pub fn area(self) -> Area {
        Area { min: IVec2::ZERO, max: self.cells.as_ivec2() }
    }
}

/// A rectangle of cells. `max` is just outside it.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Area {
    pub min: IVec2,
    pub max: IVec2,
}

impl Area {
    /// The cells within `radius` of `center` along each axis.
    pub fn around(center: Vec2, radius: f32) -> Self {
        Self { min: (center - radius).as_ivec2() - 1, max: (center + radius).as_ivec2() + 1 }
    }

    pub fn is_empty(self) -> bool {
        self.min.cmpge(self.max).any()
    }

    pub fn size(self) -> IVec2 {
        (self.max - self.min).max(IVec2::ZERO)
    }

    pub fn count(self) -> i32 {
        self.size().element_product()
    }

    /// The least area that holds them all.
    pub fn around_all(areas: impl IntoIterator<Item = Self>) -> Self {
        areas.into_iter().fold(Self::default(), Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        match (self.is_empty(), other.is_empty()) {
            (true, _) => other,
            (_, true) => self,
            _ => Self { min: self.min.min(other.min), max: self.max.max(other.max) },
        }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// The cells that waves in this area can reach in `steps` steps. It starts and ends on a whole texel of four.
    pub fn spread(self, steps: i32, grid: &Grid) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        let grown = Self { min: (self.min - steps) & !3, max: (self.max + steps + 3) & !3 };
        let clipped = grown.intersection(grid.area());
        if grid.wraps() && clipped != grown { grid.area() } else { clipped }
    }

    pub fn to_ivec4(self) -> glam::IVec4 {
        (self.min, self.max).into()
    }
}
