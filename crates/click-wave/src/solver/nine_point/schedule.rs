//! Cuts a run of steps into batches, and sorts each batch's impulses into the tiles that a solver works on.

use std::ops::Range;

use glam::{IVec2, Vec2};
use minamo_core::{Error, Result};

use crate::grid::{Area, Grid};
use crate::model::Impulse;

/// How a solver divides its work.
#[derive(Clone, Copy)]
pub struct Tiling {
    /// The cells that it steps together, halo included.
    pub size: IVec2,
    /// The most steps in a batch, which is also the widest halo.
    pub most_steps: u64,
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
}

impl Batch {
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
    /// Plans `steps`, which `impulses` fall within.
    /// `active` grows to hold every cell that the waves can reach, and no other cell is worked on.
    pub fn plan(
        &mut self,
        grid: &Grid,
        tiling: Tiling,
        active: &mut Area,
        steps: Range<u64>,
        mut impulses: &[Impulse],
    ) -> Result<()> {
        self.batches.clear();
        self.stamps.clear();
        for first in steps.clone().step_by(tiling.most_steps as usize) {
            let count = (steps.end - first).min(tiling.most_steps);
            let due;
            (due, impulses) = impulses.split_at(impulses.partition_point(|impulse| impulse.step < first + count));
            let touched =
                due.iter().fold(*active, |area, impulse| area.union(Area::around(impulse.center, impulse.radius)));
            let halo = count.next_multiple_of(4) as i32;
            let mut batch = Batch {
                steps: count as u32,
                halo,
                held: *active,
                stored: touched.spread(count as i32, grid),
                core: tiling.size - 2 * halo,
                stamps: self.stamps.len()..0,
            };
            for impulse in due {
                self.add_stamps(grid, &batch, impulse, (impulse.step - first) as u32);
                if self.stamps.len() > MAX_STAMPS {
                    return Err(Error::Limit(
                        "too many large drops fall in one frame; use less rain or smaller drops".into(),
                    ));
                }
            }
            batch.stamps.end = self.stamps.len();
            self.stamps[batch.stamps.clone()].sort_by_key(|stamp| stamp.tile);
            if !batch.stored.is_empty() {
                *active = batch.stored;
                self.batches.push(batch);
            }
        }
        Ok(())
    }

    fn add_stamps(&mut self, grid: &Grid, batch: &Batch, impulse: &Impulse, step: u32) {
        let Impulse { radius, height, .. } = *impulse;
        let (reach, cells) = (radius + batch.halo as f32, grid.cells.as_vec2());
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
