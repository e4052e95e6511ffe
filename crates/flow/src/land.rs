use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};
use minamo_core::{Error, Ray, Result, check_finite};

use crate::holes;

/// The most cells along a side of the land.
const MAX_SIDE: u32 = 16_385;

/// No ground is higher or lower, in metres.
pub const HIGHEST: f32 = 1e5;

/// The least and the greatest side of a cell, in metres.
const CELLS: [f32; 2] = [1e-3, 1e4];

/// Ground for water to run over: heights in metres, on a grid of square cells. Clones share them.
#[derive(Debug, Clone, PartialEq)]
pub struct Land {
    /// Its y is added to every height.
    pub(crate) center: Vec3,
    pub(crate) cell: f32,
    pub(crate) cells: UVec2,
    pub(crate) heights: Arc<Vec<f32>>,
}

pub fn check_grid(cells: UVec2, cell: f32) -> Result<()> {
    if cells.min_element() == 0 || cells.max_element() > MAX_SIDE {
        let UVec2 { x, y } = cells;
        return Err(Error::Limit(format!("the land has {x} x {y} cells; each side must be from 1 to {MAX_SIDE}")));
    }
    match (CELLS[0]..=CELLS[1]).contains(&cell) {
        true => Ok(()),
        false => Err(Error::Value(format!("a cell of the land must be from 1 mm to 10 km wide, not {cell} m"))),
    }
}

impl Land {
    /// Land about the origin, from rows of heights. A row runs along x, and `cell` is the side of a cell in metres.
    ///
    /// A height that is NaN or infinite is a hole, which is filled from the ground round it.
    pub fn from_heights(cells: impl Into<UVec2>, cell: f32, heights: impl Into<Vec<f32>>) -> Result<Self> {
        let (cells, mut heights) = (cells.into(), heights.into());
        check_grid(cells, cell)?;
        if heights.len() != cells.element_product() as usize {
            return Err(Error::Value(format!(
                "land of {} x {} cells cannot have {} heights",
                cells.x,
                cells.y,
                heights.len()
            )));
        }
        holes::fill(&mut heights, cells)?;
        if let Some(height) = heights.iter().find(|height| height.abs() > HIGHEST) {
            return Err(Error::Limit(format!("the land has a height of {height} m, and the limit is 100 km")));
        }
        Ok(Self { center: Vec3::ZERO, cell, cells, heights: Arc::new(heights) })
    }

    /// Land of `size` metres along x and z, about the origin. `height` is asked at the middle of each cell.
    pub fn from_fn(size: impl Into<Vec2>, cell: f32, height: impl Fn(Vec2) -> f32) -> Result<Self> {
        let cells = (size.into() / cell).round().as_uvec2();
        check_grid(UVec2::ONE, cell).and_then(|()| check_grid(cells, cell))?;
        let bare = Self { center: Vec3::ZERO, cell, cells, heights: Arc::default() };
        Self::from_heights(cells, cell, bare.places().map(height).collect::<Vec<_>>())
    }

    /// The same land with its middle at this x and z. The y is added to its heights.
    pub fn at(self, center: impl Into<Vec3>) -> Result<Self> {
        let center = center.into();
        check_finite("the middle of the land", center.as_ref()).map(|()| Self { center, ..self })
    }

    /// The same land with this many cells along its longer side.
    pub fn resampled(&self, longer_side: u32) -> Result<Self> {
        let cell = self.size().max_element() / longer_side as f32;
        // Coarser cells take the mean of all that they cover.
        let taps = (cell / self.cell).ceil().clamp(1.0, MAX_SIDE as f32) as u32;
        let local = Self { center: Vec3::ZERO, ..self.clone() };
        let mean = |at: Vec2| {
            let tap = |i: u32| at + ((UVec2::new(i % taps, i / taps).as_vec2() + 0.5) / taps as f32 - 0.5) * cell;
            ((0..taps * taps).map(|i| f64::from(local.height_at(tap(i)))).sum::<f64>() / f64::from(taps * taps)) as f32
        };
        Self::from_fn(self.size().max(Vec2::splat(cell)), cell, mean)?.at(self.center)
    }

    /// The same land with its heights multiplied by `factor`.
    pub fn stretched(&self, factor: f32) -> Result<Self> {
        check_finite("the land's stretch", &[factor])?;
        Self::from_heights(
            self.cells,
            self.cell,
            self.heights.iter().map(|height| height * factor).collect::<Vec<_>>(),
        )?
        .at(self.center)
    }

    /// Cells along x and z.
    pub fn cells(&self) -> UVec2 {
        self.cells
    }

    /// The side of a cell, in metres.
    pub fn cell_size(&self) -> f32 {
        self.cell
    }

    /// Its extent along x and z.
    pub fn size(&self) -> Vec2 {
        self.cells.as_vec2() * self.cell
    }

    /// Its middle, as [`at`](Self::at) has set it.
    pub fn center(&self) -> Vec3 {
        self.center
    }

    /// The ground at the middle of each cell, in the world and in rows: the vertices of a mesh.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.places().zip(self.heights()).map(|(at, height)| Vec3::new(at.x, self.center.y + height, at.y))
    }

    /// In rows, as they were given: without the y of its middle.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// The world's x and z at a U and V from 0 to 1 across it.
    pub fn place_of(&self, uv: impl Into<Vec2>) -> Vec2 {
        self.center.xz() + (uv.into() - 0.5) * self.size()
    }

    /// The world's x and z of the middle of each cell, in rows.
    pub fn places(&self) -> impl Iterator<Item = Vec2> {
        (0..self.cells.y).flat_map(move |y| (0..self.cells.x).map(move |x| self.middle_of(UVec2::new(x, y))))
    }

    /// The world's y of the ground at an x and z. Beyond its edges, it goes on as it is there.
    pub fn height_at(&self, at: impl Into<Vec2>) -> f32 {
        let place = self.in_cells(at.into()).max(Vec2::ZERO).min((self.cells - 1).as_vec2());
        let height = |step: UVec2| self.heights[self.index_of((place.as_uvec2() + step).min(self.cells - 1))];
        let row =
            |y: u32| height(UVec2::new(0, y)) + (height(UVec2::new(1, y)) - height(UVec2::new(0, y))) * place.x.fract();
        self.center.y + row(0) + (row(1) - row(0)) * place.y.fract()
    }

    /// Where a ray first meets the ground from above, for picking.
    pub fn hit(&self, ray: &Ray) -> Option<Vec3> {
        let reach = Vec3::new(self.size().x / 2.0, HIGHEST, self.size().y / 2.0);
        ray.hit_heights([self.center - reach, self.center + reach], self.cell, |at| Some(self.height_at(at)))
    }

    pub(crate) fn check_holds(&self, what: &str, at: Vec2) -> Result<()> {
        let [least, most] = [Vec2::ZERO, Vec2::ONE].map(|uv| self.place_of(uv));
        match (at - self.center.xz()).abs().cmple((self.size() + self.cell) / 2.0).all() {
            true => Ok(()),
            false => Err(Error::Value(format!("{what} at {at} misses the land, which runs from {least} to {most}"))),
        }
    }

    pub(crate) fn index_of(&self, cell: UVec2) -> usize {
        (cell.y * self.cells.x + cell.x) as usize
    }

    pub(crate) fn middle_of(&self, cell: UVec2) -> Vec2 {
        self.center.xz() + (cell.as_vec2() + 0.5 - self.cells.as_vec2() / 2.0) * self.cell
    }

    fn in_cells(&self, at: Vec2) -> Vec2 {
        (at - self.center.xz()) / self.cell + self.cells.as_vec2() / 2.0 - 0.5
    }

    /// The cells whose middles lie between two corners, in rows.
    pub(crate) fn cells_within(&self, least: Vec2, most: Vec2) -> impl Iterator<Item = UVec2> + use<> {
        let first = self.in_cells(least).ceil().as_uvec2();
        let end = (self.in_cells(most).floor() + 1.0).as_uvec2().min(self.cells);
        (first.y..end.y).flat_map(move |y| (first.x..end.x).map(move |x| UVec2::new(x, y)))
    }
}
