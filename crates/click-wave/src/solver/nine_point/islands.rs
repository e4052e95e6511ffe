//! The parts of the grid that waves can have reached, as a few rectangles that keep apart.

use crate::grid::{Area, Grid};

/// More would be joined.
pub const MAX_ISLANDS: usize = 6;

/// Solvers work on whole vectors of cells, which must not reach from one island into the next.
const CHANNEL: i32 = 16;

/// What a batch of steps does to one rectangle.
#[derive(Debug, Clone, Copy)]
pub struct Island {
    /// The cells that may be other than 0 before it.
    pub held: Area,
    /// The same after it.
    pub stored: Area,
}

/// The islands after `steps` more steps of those in `active`, with drops in `touched`. Two are joined if they meet, or
/// if that adds fewer than `spare_cells`.
pub fn grow(
    grid: &Grid,
    active: &[Area],
    touched: impl Iterator<Item = Area>,
    steps: i32,
    spare_cells: i32,
) -> Vec<Island> {
    let old = active.iter().map(|area| Island { held: *area, stored: area.spread(steps, grid) });
    let new = touched.map(|area| Island { held: Area::default(), stored: area.spread(steps, grid) });
    let mut islands: Vec<Island> = vec![];
    for mut island in old.chain(new).filter(|island| !island.stored.is_empty()) {
        while let Some(index) = partner_of(island.stored, &islands, spare_cells) {
            let other = islands.swap_remove(index);
            island = Island { held: island.held.union(other.held), stored: island.stored.union(other.stored) };
        }
        islands.push(island);
    }
    islands
}

/// The island that `area` has to join, or gains by joining.
fn partner_of(area: Area, islands: &[Island], spare_cells: i32) -> Option<usize> {
    let with_channel = Area { min: area.min - CHANNEL, max: area.max + CHANNEL };
    let waste = |other: Area| match with_channel.intersection(other).is_empty() {
        true => area.union(other).count() - area.count() - other.count(),
        false => i32::MIN,
    };
    let (least, index) = islands.iter().enumerate().map(|(index, island)| (waste(island.stored), index)).min()?;
    (least < spare_cells || islands.len() == MAX_ISLANDS).then_some(index)
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::ClickWaveParams;

    #[test]
    fn drops_in_opposite_corners_leave_the_water_between_them_asleep() {
        let grid = Grid::new(&ClickWaveParams { resolution: 4096, ..ClickWaveParams::DEFAULT }, 1.0);
        let drops = [100.0, 120.0, 4000.0].map(|at| Area::around(Vec2::splat(at), 20.0));
        let islands = grow(&grid, &[], drops.into_iter(), 8, 300_000);
        assert_eq!(islands.len(), 2);
        assert!(islands.iter().all(|island| island.stored.count() < 100 * 100));
    }
}
