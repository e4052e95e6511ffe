//! Finds the edges of the land over which water would fall free.

use std::sync::Arc;

use glam::{IVec2, UVec2};
use minamo_renderer::Lip;

use crate::Land;

/// A cliff falls by at least the first of these slopes all the way, and by the second on the whole.
const STEEP: [f32; 2] = [1.0, 1.9];

/// It is at least this many metres high, and this many cells.
const LOWEST: [f32; 2] = [0.8, 2.5];

/// Its foot is looked for this many cells away.
const REACH: i32 = 24;

/// They are looked for when they are first wanted, and after that only near edits.
#[derive(Default)]
pub struct Lips {
    found: Option<Arc<[Lip]>>,
    /// The least and the greatest cell that has changed since.
    edited: Option<[IVec2; 2]>,
}

impl Lips {
    /// For land that no river runs over.
    pub fn none() -> Self {
        Self { found: Some(Arc::default()), edited: None }
    }

    pub fn note_edit(&mut self, cell: UVec2) {
        let cell = cell.as_ivec2();
        self.edited = Some(self.edited.map_or([cell; 2], |[least, most]| [least.min(cell), most.max(cell)]));
    }

    pub fn on(&mut self, land: &Land) -> Arc<[Lip]> {
        let last = land.cells.as_ivec2() - 1;
        let found = match (self.found.take(), self.edited.take()) {
            (None, _) => within(land, IVec2::ZERO, last).collect(),
            (Some(found), None) => found,
            (Some(found), Some([least, most])) => {
                let [least, most] = [(least - REACH).max(IVec2::ZERO), (most + REACH).min(last)];
                let is_kept = |lip: &Lip| (lip.texel.as_ivec2() - 1).clamp(least, most) != lip.texel.as_ivec2() - 1;
                let mut lips: Vec<Lip> =
                    found.iter().copied().filter(is_kept).chain(within(land, least, most)).collect();
                // The order in which they are drawn must not depend on that of the edits.
                lips.sort_by_key(|lip| (lip.texel.y, lip.texel.x));
                lips.into()
            }
        };
        self.found.insert(found).clone()
    }
}

fn within(land: &Land, least: IVec2, most: IVec2) -> impl Iterator<Item = Lip> {
    let cells = (least.y..=most.y).flat_map(move |y| (least.x..=most.x).map(move |x| IVec2::new(x, y)));
    cells.flat_map(|cell| [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y].map(|way| lip_at(land, cell, way))).flatten()
}

#[inline]
fn lip_at(land: &Land, cell: IVec2, way: IVec2) -> Option<Lip> {
    let last = land.cells.as_ivec2() - 1;
    let ground = |steps: i32| land.heights[land.index_of((cell + way * steps).max(IVec2::ZERO).min(last).as_uvec2())];
    let is_steep = |steps: &i32| ground(*steps) - ground(steps + 1) > STEEP[0] * land.cell;
    if !is_steep(&0) || is_steep(&-1) {
        return None;
    }
    let steps = (0..REACH).take_while(is_steep).count() as i32;
    let drop = ground(0) - ground(steps);
    let least = LOWEST[0].max(land.cell * LOWEST[1].max(STEEP[1] * steps as f32));
    (drop >= least).then_some(Lip { texel: cell.as_uvec2() + 1, way, height: ground(0), drop })
}
