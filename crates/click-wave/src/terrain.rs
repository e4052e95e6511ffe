//! Edges, obstacles and dry land, as one damping for each cell.

use glam::{IVec2, Vec2};
use minamo_renderer::parallel;

use crate::grid::{Grid, MIN_DROP_CELLS};
use crate::{Edges, Stencil};

/// The damping of a cell that stays 0.
pub const WALL: u8 = 255;

/// Dry land takes 12% off a wave in each step, so that little crosses it or comes back.
const DRY: u8 = 88;

/// 1 in open water, 0 in a wall, and between them where waves are absorbed.
#[inline(always)]
pub fn openness(damping: u8) -> f32 {
    const WALL_SQUARED: f32 = WALL as f32 * WALL as f32;
    (WALL_SQUARED - f32::from(damping) * f32::from(damping)) * (1.0 / WALL_SQUARED)
}

pub struct Terrain {
    /// Rows are padded with wall to a multiple of four cells.
    pub dampings: Vec<u8>,
    pub stride: usize,
    /// Each cell's distance to an obstacle; empty where there is none.
    clearance: Vec<u16>,
    cells: IVec2,
}

/// The shape of the band that absorbs waves at the edge.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Sponge {
    width: u32,
    outer_damping: u8,
}

impl Sponge {
    /// A sponge that is steep beside the wavelength reflects, and so does one too weak to stop a wave on its way
    /// out and back.
    pub fn new(grid: &Grid, drop_radius: f32, cells_a_step: f32) -> Option<Self> {
        let width = (2.0 * drop_radius).max(16.0).min(grid.cells.min_element() as f32 / 4.0);
        // With damping that grows as the square of depth, a return trip keeps exp(-2/3 * outer * width / speed).
        Self::shaped(grid, width, 6.5 * cells_a_step / width)
    }

    /// `width` cells wide, and taking `outer` of a wave in each step at its outside.
    pub fn shaped(grid: &Grid, width: f32, outer: f32) -> Option<Self> {
        let outer_damping = (outer.min(0.6).sqrt() * 255.0).ceil() as u8;
        (grid.edges == Edges::Absorb).then_some(Self { width: width as u32, outer_damping })
    }
}

impl Terrain {
    pub fn new(grid: &Grid, sponge: Option<Sponge>, obstacles: Option<&Stencil>, mask: Option<&Stencil>) -> Self {
        let cells = grid.cells.as_ivec2();
        let stride = (cells.x as usize).next_multiple_of(4);
        let covers = |stencil: &Stencil, x: i32, y: i32| {
            let corner = |dx: i32, dy: i32| grid.to_picture(IVec2::new(x + dx, y + dy).as_vec2() / cells.as_vec2());
            stencil.most(corner(0, 0).min(corner(0, 1)), corner(1, 1).max(corner(1, 0))) >= 128
        };
        let mut dampings = vec![WALL; stride * cells.y as usize];
        parallel::for_each_chunk(&mut dampings, stride, |y, row| {
            for (x, damping) in (0..cells.x).zip(row) {
                let solid = obstacles.is_some_and(|obstacles| covers(obstacles, x, y as i32));
                *damping =
                    if solid { WALL } else { DRY * u8::from(mask.is_some_and(|mask| !covers(mask, x, y as i32))) };
            }
        });

        let mut terrain = Self { dampings, stride, clearance: vec![], cells };
        if obstacles.is_some() {
            terrain.close_diagonal_gaps();
            terrain.measure_clearance();
        }
        if !grid.wraps() {
            terrain.add_rim(sponge);
        }
        terrain
    }

    /// A step reaches corner neighbours, so waves would slip between two wall cells that touch only at a corner.
    fn close_diagonal_gaps(&mut self) {
        for y in 1..self.cells.y as usize {
            for here in (1..self.cells.x as usize).map(|x| y * self.stride + x) {
                let [a, b, c, d] =
                    [here - self.stride - 1, here - self.stride, here - 1, here].map(|i| self.dampings[i] == WALL);
                if a == d && b == c && a != b {
                    self.dampings[here - 1..=here].fill(WALL);
                }
            }
        }
    }

    /// The chessboard distance, in two sweeps. It is never more than the true one.
    fn measure_clearance(&mut self) {
        let width = self.cells.x as usize;
        let stride = self.stride;
        let solid =
            |(index, damping): (usize, &u8)| if *damping == WALL && index % stride < width { 0 } else { u16::MAX };
        let mut clearance: Vec<u16> = self.dampings.iter().enumerate().map(solid).collect();
        for _ in 0..2 {
            for y in 0..self.cells.y as usize {
                for x in 0..stride {
                    let mut nearest = if x > 0 { clearance[y * stride + x - 1] } else { u16::MAX };
                    if y > 0 {
                        let above = &clearance[(y - 1) * stride..][x.saturating_sub(1)..(x + 2).min(stride)];
                        nearest = above.iter().fold(nearest, |a, b| a.min(*b));
                    }
                    clearance[y * stride + x] = clearance[y * stride + x].min(nearest.saturating_add(1));
                }
            }
            clearance.reverse();
        }
        self.clearance = clearance;
    }

    fn add_rim(&mut self, sponge: Option<Sponge>) {
        let cells = self.cells;
        parallel::for_each_chunk(&mut self.dampings, self.stride, |y, row| {
            for (x, damping) in (0..cells.x).zip(row) {
                let cell = IVec2::new(x, y as i32);
                let inset = cell.min(cells - 1 - cell);
                if inset.min_element() == 0 {
                    *damping = WALL;
                } else if let Some(sponge) = sponge.filter(|sponge| inset.min_element() < sponge.width as i32) {
                    let depth = (1.0 - inset.as_vec2() / sponge.width as f32).max(Vec2::ZERO).length();
                    *damping = (*damping).max((depth * f32::from(sponge.outer_damping)).round() as u8);
                }
            }
        });
    }

    /// Gives walls a skin that calms the water. A bare one that moves would cut waves off, and leave grid noise.
    pub fn soften_walls(&mut self) {
        const SKIN: [u8; 7] = [WALL, 215, 165, 120, 80, 48, 22];
        for (damping, clearance) in self.dampings.iter_mut().zip(&self.clearance) {
            *damping = SKIN.get(usize::from(*clearance)).map_or(*damping, |skin| *skin.max(damping));
        }
    }

    /// Where walls have swept over water since `before`, in blocks of `side` cells: the middle of what each has gained
    /// or lost, and its share of the block, which is negative for a loss.
    pub fn swept_since(&self, before: &Self, side: i32) -> impl Iterator<Item = (Vec2, f32)> {
        let blocks = (self.cells + side - 1) / side;
        (0..blocks.element_product()).filter_map(move |block| {
            let corner = IVec2::new(block % blocks.x, block / blocks.x) * side;
            let end = (corner + side).min(self.cells);
            let mut places = IVec2::ZERO;
            let mut changed = 0;
            let mut gained = 0;
            for cell in (corner.y..end.y).flat_map(|y| (corner.x..end.x).map(move |x| IVec2::new(x, y))) {
                let index = cell.y as usize * self.stride + cell.x as usize;
                let change = i32::from(self.dampings[index] == WALL) - i32::from(before.dampings[index] == WALL);
                places += cell * change.abs();
                changed += change.abs();
                gained += change;
            }
            (gained != 0).then(|| (places.as_vec2() / changed as f32, gained as f32 / (side * side) as f32))
        })
    }

    fn clearance_at(&self, at: Vec2) -> f32 {
        let cell = (at + 0.5).as_ivec2().clamp(IVec2::ZERO, self.cells - 1);
        self.clearance[cell.y as usize * self.stride + cell.x as usize].into()
    }

    /// Moves and shrinks a drop until no part of it is across a wall. One that lands on an obstacle is lost.
    pub fn fit(&self, mut center: Vec2, radius: f32) -> Option<(Vec2, f32)> {
        if self.clearance.is_empty() {
            return Some((center, radius));
        }
        let mut room = Some(self.clearance_at(center)).filter(|room| *room > 0.0)?;
        while room < (radius * 0.7).max(MIN_DROP_CELLS) {
            let moves = [
                Vec2::X,
                Vec2::NEG_X,
                Vec2::Y,
                Vec2::NEG_Y,
                Vec2::ONE,
                Vec2::NEG_ONE,
                Vec2::ONE.perp(),
                -Vec2::ONE.perp(),
            ];
            let Some(roomier) = moves.into_iter().map(|step| center + step).find(|to| self.clearance_at(*to) > room)
            else {
                break;
            };
            center = roomier;
            room = self.clearance_at(roomier);
        }
        (room >= 3.0).then_some((center, radius.min(room)))
    }
}
