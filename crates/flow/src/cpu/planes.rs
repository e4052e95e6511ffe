//! The water as planes of numbers, and the tiles of them in which anything happens.

use glam::UVec2;
use minamo_renderer::{FieldTile, Throw, parallel};
use minamo_shaders::flow::grid::{GRAVITY, TICKS_A_SECOND};

use super::field::Surface;
use super::lanes::{Band, LANES, apply};
use super::sea::{Sea, Sheets};
use super::step::{Accelerate, Fill, Move, Water};
use super::traces::Trace;
use crate::course::Tick;
use crate::grid::Grid;
use crate::sea_tick::SeaTick;
use crate::state::{Cell, Setting};
use crate::{Edges, FlowState};

/// Rows above and below the tiles, for the lookups that reach past them. A vector's width at the sides keeps rows aligned.
const PADDING: UVec2 = UVec2::new(LANES as u32, 3);

#[derive(Clone, Copy)]
struct Tile {
    /// After its water stops, two more steps leave zeros in all its scratch planes, and then it can be passed over.
    steps_left: u8,
    is_untraced: bool,
    is_unshown: bool,
}

const STIRRED: Tile = Tile { steps_left: 2, is_untraced: true, is_unshown: true };

pub struct Planes {
    pub grid: Grid,
    cell: f32,
    depth: Vec<f32>,
    ground: Vec<f32>,
    speeds: [Vec<f32>; 2],
    next_speeds: [Vec<f32>; 2],
    moved: [Vec<f32>; 2],
    foam: Vec<f32>,
    next_foam: Vec<f32>,
    wetness: Vec<f32>,
    haste: f32,
    tiles: Vec<Tile>,
    /// Of a coast.
    sea: Option<Sea>,
}

fn slices(pair: &[Vec<f32>; 2]) -> [&[f32]; 2] {
    pair.each_ref().map(Vec::as_slice)
}

impl Planes {
    pub fn new(state: &FlowState, edges: Edges) -> Self {
        let grid = Grid::new(&state.setting, LANES as u32, PADDING);
        let zeros = || vec![0.0; grid.length];
        Self {
            grid,
            cell: state.land().cell,
            depth: grid.lay_out(state, edges, |cell, _| cell.depth),
            ground: grid.lay_out(state, edges, |_, ground| ground),
            speeds: [0, 1].map(|axis| grid.lay_out(state, edges, |cell, _| cell.speeds[axis])),
            next_speeds: [zeros(), zeros()],
            moved: [zeros(), zeros()],
            foam: grid.lay_out(state, edges, |cell, _| cell.foam),
            next_foam: zeros(),
            wetness: grid.lay_out(state, edges, |cell, _| cell.wetness),
            haste: state.haste,
            tiles: vec![STIRRED; grid.tile_count()],
            sea: None,
        }
    }

    pub fn state(&self, setting: Setting) -> FlowState {
        self.grid.gather(setting, self.haste, |index| Cell {
            depth: self.depth[index],
            speeds: slices(&self.speeds).map(|speeds| speeds[index]),
            foam: self.foam[index],
            wetness: self.wetness[index],
        })
    }

    pub fn throws(&self) -> &[Throw] {
        self.sea.as_ref().map_or(&[], |sea| &sea.throws)
    }

    pub fn run(&mut self, tick: &Tick) {
        tick.sea.iter().for_each(|sea| self.feed(sea));
        for change in &tick.changes {
            let index = self.grid.index_of(change.cell);
            self.depth[index] = (self.depth[index] + change.water).max(0.0) + 0.0;
            self.ground[index] = change.ground;
            self.stir(change.cell / LANES as u32);
        }
        if tick.rain > 0.0 {
            self.tiles.fill(STIRRED);
        }
        let steps = ((self.haste.sqrt() / (self.cell * TICKS_A_SECOND)).ceil() as u32).clamp(1, tick.most_steps);
        for step in 0..steps {
            self.step(1.0 / (TICKS_A_SECOND * steps as f32), tick.friction, if step == 0 { tick.rain } else { 0.0 });
        }
        if let Some(rain) = tick.traces {
            self.trace(rain);
        }
        let water = Water { depth: &self.depth, ground: &self.ground, speeds: slices(&self.speeds) };
        self.sea.iter_mut().for_each(|sea| sea.watch(&self.grid, water, self.cell));
    }

    fn feed(&mut self, tick: &SeaTick) {
        let Self { grid, depth, ground, speeds: [x, z], foam, wetness, .. } = self;
        let mut sheets = Sheets { ground, water: [depth, x, z], traces: [foam, wetness] };
        let sea = self.sea.get_or_insert_default();
        if let Some(shift) = &tick.shift {
            sea.shift(grid, &mut sheets, shift);
            self.tiles.fill(STIRRED);
        }
        for tile in sea.feed(grid, sheets, tick) {
            self.tiles[tile] = STIRRED;
        }
    }

    fn stir(&mut self, tile: UVec2) {
        let [first, last] = [tile.saturating_sub(UVec2::ONE), (tile + 1).min(self.grid.tiles - 1)];
        for y in first.y..=last.y {
            self.tiles[(y * self.grid.tiles.x) as usize..][first.x as usize..=last.x as usize].fill(STIRRED);
        }
    }

    fn step(&mut self, seconds: f32, friction: f32, rain: f32) {
        let Self { ref grid, ref ground, .. } = *self;
        let ratio = seconds / self.cell;
        let speeds = slices(&self.speeds);
        let bands = &mut Band::choose(grid, |index| self.tiles[index].steps_left > 0);
        let water = Water { depth: &self.depth, ground, speeds };
        apply(grid, bands, self.moved.each_mut().map(Vec::as_mut_slice), &Move { water, ratio });
        let moved = slices(&self.moved);
        apply(grid, bands, [&mut self.depth], &Fill { moved, cells: grid.cells, rain });
        let water = Water { depth: &self.depth, ground, speeds };
        let rule = Accelerate { water, moved, ratio, drag: GRAVITY * seconds * friction, is_surf: self.sea.is_some() };
        apply(grid, bands, self.next_speeds.each_mut().map(Vec::as_mut_slice), &rule);
        std::mem::swap(&mut self.speeds, &mut self.next_speeds);

        for tile in self.tiles.iter_mut().filter(|tile| tile.steps_left > 0) {
            *tile = Tile { steps_left: tile.steps_left - 1, ..STIRRED };
        }
        self.haste = 0.0;
        for (tile, haste) in Band::measures(bands).filter(|(_, haste)| *haste > 0.0) {
            self.haste = self.haste.max(haste);
            self.stir(tile);
        }
    }

    fn trace(&mut self, rain: f32) {
        let bands = &mut Band::choose(&self.grid, |index| self.tiles[index].is_untraced || rain > 0.0);
        let water = Water { depth: &self.depth, ground: &self.ground, speeds: slices(&self.speeds) };
        let rule = Trace { water, foam: &self.foam, cell: self.cell, rain, is_surf: self.sea.is_some() };
        apply(&self.grid, bands, [&mut self.next_foam, &mut self.wetness], &rule);
        std::mem::swap(&mut self.foam, &mut self.next_foam);
        for (place, change) in Band::measures(bands) {
            let tile = &mut self.tiles[(place.y * self.grid.tiles.x + place.x) as usize];
            tile.is_untraced = change > 0.0;
            tile.is_unshown |= change > 0.0;
        }
    }

    /// The index and the field of each tile that has changed since the last call.
    pub fn changed_tiles(&mut self) -> impl Iterator<Item = (usize, FieldTile)> + use<> {
        let unshown = self
            .tiles
            .iter_mut()
            .enumerate()
            .filter_map(|(index, tile)| std::mem::take(&mut tile.is_unshown).then_some(index));
        let mut jobs: Vec<(usize, Option<FieldTile>)> = unshown.map(|index| (index, None)).collect();
        let water = Water { depth: &self.depth, ground: &self.ground, speeds: slices(&self.speeds) };
        let surface = Surface { grid: &self.grid, water, foam: &self.foam, wetness: &self.wetness, cell: self.cell };
        let across = self.grid.tiles.x;
        let cells = jobs.len() * LANES * LANES;
        parallel::for_each(&mut jobs, cells, |(index, texels)| {
            *texels = Some(surface.tile(UVec2::new(*index as u32 % across, *index as u32 / across)));
        });
        jobs.into_iter().filter_map(|(index, texels)| Some((index, texels?)))
    }
}
