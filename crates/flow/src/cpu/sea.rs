//! The sea's part in a coast: the twin of `shift.wesl`, `feed.wesl` and `throws.wesl`, which explain it.

use std::sync::Arc;

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use glam::{UVec2, Vec2, Vec3};
use minamo_renderer::Throw;
use minamo_shaders::flow::feed::{LEAST_FED_DEPTH, PULL};
use minamo_shaders::flow::grid::{GRAVITY, TICKS_A_SECOND, WALL};
use minamo_shaders::flow::shift::FRESH;
use minamo_shaders::flow::throws::{BROKEN, FASTEST_THROW, GROWING, HANGING, ONWARD, REBOUND, SLOWEST_THROW, THROWING};

use super::lanes::{At, Band, LANES, Lanes, Rule, apply};
use super::step::Water;
use crate::grid::Grid;
use crate::sea_tick::{Nodes, SeaTick, Shift, Site};

/// The planes that the sea changes. The water is its depth and its two speeds.
pub struct Sheets<'a> {
    pub ground: &'a mut Vec<f32>,
    pub water: [&'a mut Vec<f32>; 3],
    pub traces: [&'a mut Vec<f32>; 2],
}

#[derive(Default)]
pub struct Sea {
    /// How far out in the band each cell lies, and the share of the waves that it is fed.
    feeding: [Vec<f32>; 2],
    /// The tiles that hold any of the band.
    band: Vec<bool>,
    frames: Vec<Frame>,
    sites: Vec<Site>,
    pub throws: Vec<Throw>,
}

/// Nodes, with each row of them stretched to a value for every cell, so that vectors can read it.
struct Frame {
    nodes: Arc<Nodes>,
    rows: [Vec<f32>; 3],
}

impl Frame {
    fn new(nodes: &Arc<Nodes>, grid: &Grid) -> Self {
        let step = nodes.step as usize;
        let stretched = |channel: usize| {
            let mut rows = vec![0.0; (nodes.count.y as usize + LANES) * grid.stride];
            for (row, nodes) in rows.chunks_mut(grid.stride).zip(nodes.values.chunks(nodes.count.x as usize)) {
                for (cells, pair) in row.chunks_mut(step).zip(nodes.windows(2)) {
                    let [first, next] = [pair[0][channel], pair[1][channel]];
                    (0..).zip(cells).for_each(|(x, cell)| *cell = first + (next - first) * x as f32 / step as f32);
                }
            }
            rows
        };
        Self { nodes: nodes.clone(), rows: [0, 1, 2].map(stretched) }
    }
}

impl Sea {
    pub fn shift(&mut self, grid: &Grid, sheets: &mut Sheets<'_>, shift: &Shift) {
        let ground = grid.lay_berths(&shift.berths, |berth| berth.ground);
        self.feeding =
            [0, 1].map(|part| grid.lay_berths(&shift.berths, |berth| f32::from(berth.feeding[part]) / 65535.0));
        self.band = vec![false; grid.tile_count()];
        let mut planes = [(); 5].map(|()| vec![0.0; grid.length]);
        let [depth, x, z] = &mut sheets.water;
        let [foam, wetness] = &mut sheets.traces;
        let old = [depth, x, z, foam, wetness];
        let is_on_land = |cell: &UVec2| cell.wrapping_sub(UVec2::ONE).cmplt(grid.cells).all();
        for cell in grid.ringed().filter(|cell| is_on_land(cell) && ground[grid.index_of(*cell)] < WALL) {
            let index = grid.index_of(cell);
            let tile = cell / LANES as u32;
            self.band[(tile.y * grid.tiles.x + tile.x) as usize] |= self.feeding[0][index] > 0.0;
            let before = Some(cell.wrapping_add_signed(shift.by)).filter(is_on_land).map(|cell| grid.index_of(cell));
            let Some(before) = before.filter(|before| sheets.ground[*before] < WALL) else {
                planes[0][index] = FRESH;
                continue;
            };
            planes.iter_mut().zip(&old).for_each(|(plane, old)| plane[index] = old[before]);
            if planes[0][index] > 0.0 {
                planes[0][index] = (planes[0][index] + (sheets.ground[before] - ground[index])).max(0.0);
            }
        }
        old.into_iter().zip(planes).for_each(|(old, new)| **old = new);
        *sheets.ground = ground;
        let kept = |site: &Site| self.throws.get(site.before as usize).copied().unwrap_or_else(Throw::zeroed);
        self.throws = shift.sites.iter().map(kept).collect();
        self.sites.clone_from(&shift.sites);
    }

    /// Returns the tiles that it has fed.
    pub fn feed(&mut self, grid: &Grid, sheets: Sheets<'_>, tick: &SeaTick) -> impl Iterator<Item = usize> {
        let mut old = std::mem::take(&mut self.frames);
        for nodes in &tick.frames {
            let kept = old.extract_if(.., |frame| Arc::ptr_eq(nodes, &frame.nodes)).next();
            self.frames.push(kept.unwrap_or_else(|| Frame::new(nodes, grid)));
        }
        let bands = &mut Band::choose(grid, |tile| tick.shift.is_some() || self.band[tile]);
        let rule = Feed { sea: self, tick, ground: sheets.ground, stride: grid.stride };
        apply(grid, bands, sheets.water.map(Vec::as_mut_slice), &rule);
        (0..self.band.len()).filter(|tile| self.band[*tile])
    }

    pub fn watch(&mut self, grid: &Grid, water: Water<'_>, cell: f32) {
        for (thrown, site) in self.throws.iter_mut().zip(&self.sites) {
            let index = grid.index_of(site.cell);
            let [x, z] = water.speeds;
            let [near, far] = [Vec2::new(x[index], z[index]), Vec2::new(x[index + 1], z[index + grid.stride])];
            let depth = water.depth[index];
            let rise = ((near - far).element_sum() * depth / cell).max(0.0);
            let is_rock = site.outward != Vec2::ZERO;
            let wave_speed = (GRAVITY * depth).sqrt();
            let fastest =
                if is_rock { FASTEST_THROW[1] } else { FASTEST_THROW[0] * f32::from(rise > BROKEN * wave_speed) };
            let speed = ((rise * wave_speed).sqrt() * THROWING).min(fastest);
            let level = |index: usize| water.depth[index] + water.ground[index];
            let downhill = Vec2::from([1, grid.stride].map(|step| level(index - step) - level(index + step)));
            let sideways = if is_rock {
                site.outward * (speed * REBOUND)
            } else {
                downhill.normalize_or_zero() * (wave_speed * ONWARD)
            };
            let velocity = Vec3::new(sideways.x, speed, sideways.y);
            let at = Vec3::new(site.at.x, level(index), site.at.y);
            thrown.age += 1.0 / TICKS_A_SECOND;
            if thrown.width == 0.0 || thrown.age > 2.0 * thrown.velocity.y / GRAVITY + HANGING {
                *thrown = Throw {
                    at,
                    age: 0.0,
                    velocity,
                    width: if speed > SLOWEST_THROW { site.width } else { 0.0 },
                    ..*thrown
                };
            } else if thrown.age < GROWING && speed > thrown.velocity.y {
                *thrown = Throw { at: thrown.at.with_y(at.y), velocity, ..*thrown };
            }
        }
    }
}

struct Feed<'a> {
    sea: &'a Sea,
    tick: &'a SeaTick,
    ground: &'a [f32],
    stride: usize,
}

impl Feed<'_> {
    #[inline(always)]
    fn waves<S: Simd>(&self, at: At<S>, channel: usize) -> Lanes<S> {
        let step = self.tick.frames[0].step;
        let first = (at.cell.y / step) as usize * self.stride + at.cell.x as usize;
        let share = (at.cell.y % step) as f32 / step as f32;
        let mut sum = at.all(0.0);
        for (frame, weight) in self.sea.frames.iter().zip([1.0 - self.tick.blend, self.tick.blend]) {
            let rows = &frame.rows[channel][first..];
            sum += Lanes::from_slice(at.simd, &rows[..LANES]) * (weight * (1.0 - share))
                + Lanes::from_slice(at.simd, &rows[self.stride..][..LANES]) * (weight * share);
        }
        sum * at.get(&self.sea.feeding[1], 0, 0)
    }
}

impl Rule<3> for Feed<'_> {
    #[inline(always)]
    fn apply<S: Simd>(&self, at: At<S>, water: &mut [Lanes<S>; 3]) -> Lanes<S> {
        let depth = at.all(self.tick.level) - at.get(self.ground, 0, 0);
        let speed = (at.all(GRAVITY) / depth.max(LEAST_FED_DEPTH)).sqrt();
        let sea = [(depth + self.waves(at, 0)).max(0.0), self.waves(at, 1) * speed, self.waves(at, 2) * speed];
        let outwards = at.get(&self.sea.feeding[0], 0, 0);
        let pull = water[0].simd_lt(0.0).select(at.all(1.0), outwards * outwards * (PULL / TICKS_A_SECOND));
        for (own, sea) in water.iter_mut().zip(sea) {
            *own = *own * (at.all(1.0) - pull) + sea * pull;
        }
        at.all(0.0)
    }
}
