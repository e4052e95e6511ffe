//! Cuts a run of steps into batches, and sorts each batch's impulses into the tiles that a solver works on.

use std::ops::Range;

use glam::{IVec2, Vec2};
use minamo_core::{Error, Result};

use super::islands::{self, Island};
use crate::grid::{Area, Grid};
use crate::impulse::Impulse;

/// How a solver divides its work.
#[derive(Clone, Copy)]
pub struct Tiling {
    /// The cells that it steps together, halo included.
    pub size: IVec2,
    /// The most steps in a batch, which is also the widest halo.
    pub most_steps: u64,
    /// Stepping this many calm cells costs what one more batch does.
    pub spare_cells: i32,
}

/// As many as fit the 128 MiB that a storage binding may have by default.
pub const MAX_STAMPS: usize = 1 << 22;

minamo_renderer::gpu_struct! {
    /// An impulse as one tile sees it.
    pub struct Stamp as "Stamp" {
        /// The tile's row in the upper 16 bits, and its column in the lower.
        pub tile: u32,
        /// The step of the batch before which it lands, from 0.
        pub step: u32,
        /// In cells.
        pub center: Vec2,
        /// In cells.
        pub radius: f32,
        /// At its peak.
        pub height: f32,
    }
}

/// Steps that each tile runs alone, with a halo of its neighbours' cells around it.
pub struct Batch {
    pub steps: u32,
    pub halo: i32,
    /// The cells that may be other than 0 before the batch.
    pub held: Area,
    /// The same after it. Tiles start at its corner.
    pub stored: Area,
    /// A tile without its halo.
    pub core: IVec2,
    pub stamps: Range<usize>,
    /// Whether it is the last island to take these steps.
    pub is_last: bool,
    /// Whether it only clears away old waves.
    pub wipes: bool,
}

impl Batch {
    fn new(tiling: Tiling, Island { held, stored }: Island, steps: u64, first_stamp: usize) -> Self {
        let halo = steps.next_multiple_of(4) as i32;
        let core = tiling.size - 2 * halo;
        let stamps = first_stamp..first_stamp;
        Self { steps: steps as u32, halo, held, stored, core, stamps, is_last: true, wipes: false }
    }

    pub fn tiles(&self) -> IVec2 {
        (self.stored.size() + self.core - 1) / self.core
    }
}

#[derive(Default)]
pub struct Schedule {
    pub batches: Vec<Batch>,
    pub stamps: Vec<Stamp>,
}

impl Schedule {
    /// Plans `steps`, which `impulses` fall within. `active` grows to hold every cell that the waves can reach, and no
    /// other cell is worked on. The waves in `stale` are cleared first, so that the water between islands is calm.
    pub fn plan(
        &mut self,
        grid: &Grid,
        tiling: Tiling,
        active: &mut Vec<Area>,
        stale: Area,
        steps: Range<u64>,
        mut impulses: &[Impulse],
    ) -> Result<()> {
        self.batches.clear();
        self.stamps.clear();
        if !stale.is_empty() {
            // Once for each of the two sets that take turns.
            let wipe =
                || Batch { wipes: true, ..Batch::new(tiling, Island { held: Area::default(), stored: stale }, 2, 0) };
            self.batches.extend([wipe(), wipe()]);
        }
        for first in steps.clone().step_by(tiling.most_steps as usize) {
            let count = (steps.end - first).min(tiling.most_steps);
            let due;
            (due, impulses) = impulses.split_at(impulses.partition_point(|impulse| impulse.step < first + count));
            let touched = |impulse: &Impulse| Area::around(impulse.center, impulse.radius);
            let islands = islands::grow(grid, active, due.iter().map(touched), count as i32, tiling.spare_cells);
            for (index, island) in islands.iter().enumerate() {
                let mut batch = Batch::new(tiling, *island, count, self.stamps.len());
                let lands = |impulse: &&Impulse| {
                    !touched(impulse).spread(count as i32, grid).intersection(island.stored).is_empty()
                };
                for impulse in due.iter().filter(lands) {
                    self.add_stamps(grid, &batch, impulse, (impulse.step - first) as u32);
                    if self.stamps.len() > MAX_STAMPS {
                        return Err(Error::Limit(
                            "too many large drops fall in one frame; use less rain or smaller drops".into(),
                        ));
                    }
                }
                batch.stamps.end = self.stamps.len();
                batch.is_last = index + 1 == islands.len();
                self.stamps[batch.stamps.clone()].sort_by_key(|stamp| stamp.tile);
                self.batches.push(batch);
            }
            active.clear();
            active.extend(islands.iter().map(|island| island.stored));
        }
        Ok(())
    }

    fn add_stamps(&mut self, grid: &Grid, batch: &Batch, impulse: &Impulse, step: u32) {
        let Impulse { radius, height, .. } = *impulse;
        let reach = radius + batch.halo as f32;
        let cells = grid.cells.as_vec2();
        // On wrapping water, a tile also sees the copies of an impulse that lie whole grids away.
        let turns = if grid.wraps() { (reach / cells).as_ivec2() + 1 } else { IVec2::ZERO };
        for turn in (-turns.y..=turns.y).flat_map(|y| (-turns.x..=turns.x).map(move |x| IVec2::new(x, y))) {
            let center = impulse.center + turn.as_vec2() * cells;
            let seen = Area::around(center, reach).intersection(batch.stored);
            if seen.is_empty() {
                continue;
            }
            let [first, last] =
                [seen.min, seen.max - 1].map(|cell| ((cell - batch.stored.min) / batch.core).as_uvec2());
            for y in first.y..=last.y {
                self.stamps.extend((first.x..=last.x).map(|x| Stamp {
                    tile: y << 16 | x,
                    step,
                    center,
                    radius,
                    height,
                }));
            }
        }
    }
}
