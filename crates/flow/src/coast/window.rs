//! The part of a coast that is simulated: where it lies, and what each of its cells is.

use std::collections::HashMap;

use glam::{IVec2, UVec2, Vec2, Vec3};
use minamo_core::{Error, Random, Result};
use minamo_renderer::parallel;
use minamo_shaders::flow::grid::{TILE, WALL};
use minamo_shaders::flow::throws::NO_SITE;

use super::CoastParams;
use super::chart::Chart;
use crate::Land;
use crate::sea_tick::{Berth, MAX_SITES, Site};

/// The most cells along a side.
const MAX_SIDE: u32 = 2600;

/// It reaches this many cells further than it is asked to. There the sea is fed in, and the surf fades from sight.
const RIM: u32 = 45;

/// It moves in steps of this many cells.
const STEP: i32 = TILE as i32;

/// It may lie this many cells off its place. That is over half a step, so a focus that wavers does not drag it to and fro.
const SLACK: f32 = 18.0;

/// This far out in the band, the solver has no more water.
const VOID: f32 = 1.25;

/// One cell is watched for spray in each square of this many along a side, which divides a step.
const BLOCK: u32 = 5;

/// Ground is a rock where it rises by this slope over two cells.
const ROCKY: f32 = 0.8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Window {
    /// In its own cells, from the corner of the land.
    pub corner: IVec2,
    pub cells: UVec2,
    pub cell: f32,
}

impl Window {
    /// With the corners of where it shows, which follow the focus smoothly. It stays as it is `now` if that will do.
    pub fn about(focus: Vec2, land: &Land, params: &CoastParams, now: Option<Self>) -> Result<(Self, [Vec2; 2])> {
        let cell = params.cell;
        let inner = (land.size().min(Vec2::splat(params.reach)) / cell).round().as_uvec2();
        if inner.max_element() > MAX_SIDE {
            return Err(Error::Limit(format!(
                "the surf would have {} x {} cells, and may have {MAX_SIDE} along a side; raise `cell`, or lower `reach`",
                inner.x, inner.y
            )));
        }
        let origin = land.place_of(Vec2::ZERO);
        let room = (land.size() / cell - inner.as_vec2()).max(Vec2::ZERO);
        let first = ((focus - origin) / cell - inner.as_vec2() / 2.0).clamp(Vec2::ZERO, room);
        let wanted = first - RIM as f32;
        let is_near = |now: &Self| now.cell == cell && (now.corner.as_vec2() - wanted).abs().max_element() <= SLACK;
        let corner =
            now.filter(is_near).map_or((first / STEP as f32).round().as_ivec2() * STEP - RIM as i32, |now| now.corner);
        let margin = RIM as f32 - SLACK - 1.0;
        let shown = [first - margin, first + inner.as_vec2() + margin].map(|place| origin + place * cell);
        Ok((Self { corner, cells: inner + 2 * RIM, cell }, shown))
    }

    /// The world's x and z of a cell, counted from the corner of the ring.
    pub fn place_of(&self, land: &Land, cell: UVec2) -> Vec2 {
        land.place_of(Vec2::ZERO) + ((self.corner + cell.as_ivec2()).as_vec2() - 0.5) * self.cell
    }

    /// Its own land, as deep as the solver feels it.
    pub fn land(&self, land: &Land, chart: &Chart) -> Result<Land> {
        let lowest = chart.weather.level - chart.weather.deepest();
        let mut heights = vec![0.0; self.cells.element_product() as usize];
        parallel::for_each_chunk(&mut heights, self.cells.x as usize, |y, row| {
            for (x, height) in (1..).zip(row) {
                *height = land.height_at(self.place_of(land, UVec2::new(x, y as u32 + 1))).max(lowest);
            }
        });
        let middle = self.place_of(land, UVec2::ZERO).midpoint(self.place_of(land, self.cells + 1));
        Land::from_heights(self.cells, self.cell, heights)?.at(Vec3::new(middle.x, 0.0, middle.y))
    }

    /// `own` is its own land.
    pub fn berths(&self, own: &Land, chart: &Chart) -> Vec<Berth> {
        let weather = &chart.weather;
        let berth = |cell: UVec2| {
            let nearest = cell.clamp(UVec2::ONE, self.cells);
            let ground = own.heights[own.index_of(nearest - 1)];
            let depth = weather.level - ground;
            if cell != nearest {
                // A river may leave over the edge, and the sea may not.
                return if depth < -2.0 * weather.height { Berth { ground, feeding: [0; 2] } } else { Berth::VOID };
            }
            if depth <= 0.0 {
                return Berth { ground, feeding: [0; 2] };
            }
            let at = own.middle_of(cell - 1);
            let offing = chart.offing.at(at).x;
            if offing > VOID {
                return Berth::VOID;
            }
            let carried = weather.carried(depth);
            let rim = 1.0 - cell.min(self.cells + 1 - cell).min_element() as f32 / RIM as f32;
            // Where surf crosses the rim, the open sea is no guide to it.
            let feeding = [offing.max(rim * carried), chart.bed.at(at).y * carried];
            Berth { ground, feeding: feeding.map(|share| (share * f32::from(u16::MAX)) as u16) }
        };
        let mut berths = vec![Berth::VOID; (self.cells + 2).element_product() as usize];
        parallel::for_each_chunk(&mut berths, self.cells.x as usize + 2, |y, row| {
            (0..).zip(row).for_each(|(x, place)| *place = berth(UVec2::new(x, y as u32)));
        });
        berths
    }

    /// The cells to watch for spray. `before` are those that there were, `by` cells from here.
    pub fn sites(&self, own: &Land, chart: &Chart, berths: &[Berth], before: &[Site], by: IVec2) -> Vec<Site> {
        let weather = &chart.weather;
        let berth = |cell: UVec2| &berths[(cell.y * (self.cells.x + 2) + cell.x) as usize];
        let is_surf = |cell: &UVec2| berth(*cell).feeding[0] == 0 && berth(*cell).ground < weather.level;
        let rock_at = |cell: UVec2| {
            let rise =
                |way: IVec2| Some(berth(cell.wrapping_add_signed(2 * way)).ground).filter(|ground| *ground < WALL);
            let tops = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|way| (rise(way).unwrap_or(f32::MIN), way));
            let (top, way) = tops.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
            let is_rock = top - berth(cell).ground > 2.0 * ROCKY * self.cell && top > weather.level;
            is_rock.then_some((top, cell, -way.as_vec2()))
        };
        let numbers: HashMap<IVec2, u32> = (0..)
            .zip(before)
            .map(|(number, site)| ((site.cell / BLOCK).as_ivec2() - by / BLOCK as i32, number))
            .collect();
        let site_in = |block: UVec2| {
            let world = self.corner / BLOCK as i32 + block.as_ivec2();
            let mut random = Random::new(world.x as u64, world.y as u64);
            let cells = (0..BLOCK * BLOCK).map(|index| block * BLOCK + UVec2::new(index % BLOCK, index / BLOCK));
            let rock = cells.filter(is_surf).filter_map(rock_at).max_by(|a, b| a.0.total_cmp(&b.0));
            let any = block * BLOCK + (Vec2::new(random.unit(), random.unit()) * BLOCK as f32).as_uvec2();
            let (cell, outward) =
                rock.map(|(_, cell, outward)| (cell, outward)).or(is_surf(&any).then_some((any, Vec2::ZERO)))?;
            let before = numbers.get(&block.as_ivec2()).copied().unwrap_or(NO_SITE);
            let site = Site { cell, outward, at: own.middle_of(cell - 1), width: BLOCK as f32 * self.cell, before };
            Some((if rock.is_some() { 0.0 } else { random.unit() }, site))
        };
        let [first, end] = [UVec2::splat(RIM / BLOCK), (self.cells - RIM) / BLOCK];
        let blocks = (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| UVec2::new(x, y)));
        let mut found: Vec<_> = blocks.map(|block| (block, None)).collect();
        parallel::for_each(&mut found, berths.len(), |(block, site)| *site = site_in(*block));
        let mut sites: Vec<(f32, Site)> = found.into_iter().filter_map(|(_, site)| site).collect();
        // Where there are too many, rocks come first, and the rest are thinned evenly.
        sites.sort_by(|a, b| a.0.total_cmp(&b.0));
        sites.into_iter().take(MAX_SITES).map(|(_, site)| site).collect()
    }
}
