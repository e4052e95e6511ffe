//! A [`FlowState`] in a file: a header, the springs, the heights and the cells, all as little-endian numbers.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice, pod_collect_to_vec, pod_read_unaligned};
use glam::{UVec2, Vec2, Vec3};
use minamo_core::{Error, Result};

use crate::land::check_grid;
use crate::state::{Cell, DEEPEST, FASTEST, Setting};
use crate::{FlowState, Land, Spring};

const MAGIC: [u8; 12] = *b"minamo flow\n";
const VERSION: u32 = 1;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    magic: [u8; 12],
    version: u32,
    tick: u64,
    heights: [f64; 2],
    cells: UVec2,
    center: Vec3,
    cell: f32,
    haste: f32,
    springs: u32,
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SavedSpring {
    id: u64,
    at: Vec2,
    rate: f32,
    radius: f32,
}

impl FlowState {
    /// All of it, for a file or the network: 24 bytes a cell, which compress well.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Setting { ref land, ref springs, tick, heights } = self.setting;
        let Land { center, cell, cells, .. } = *land;
        let springs: Vec<_> =
            springs.iter().map(|(&id, &Spring { at, rate, radius })| SavedSpring { id, at, rate, radius }).collect();
        let count = springs.len() as u32;
        let header = Header {
            magic: MAGIC,
            version: VERSION,
            tick,
            heights,
            cells,
            center,
            cell,
            haste: self.haste,
            springs: count,
        };
        [bytes_of(&header), cast_slice(&springs), cast_slice(land.heights()), cast_slice(&self.cells)].concat()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let damaged = || Error::File("the saved flow is damaged or cut short".into());
        if !bytes.starts_with(&MAGIC) {
            return Err(Error::File("these bytes are no saved flow".into()));
        }
        let (header, rest) = bytes.split_at_checked(size_of::<Header>()).ok_or_else(damaged)?;
        let Header { version, tick, heights, cells: size, center, cell, haste, springs, .. } =
            pod_read_unaligned(header);
        if version != VERSION {
            return Err(Error::File(format!("the flow was saved in format {version}; update Minamo to open it")));
        }
        check_grid(size, cell).map_err(|_| damaged())?;
        let spring_bytes = (springs as usize).saturating_mul(size_of::<SavedSpring>());
        let (springs, rest) = rest.split_at_checked(spring_bytes).ok_or_else(damaged)?;
        let (ground, cells) = rest.split_at_checked(4 * size.element_product() as usize).ok_or_else(damaged)?;
        if cells.len() != (size + 2).element_product() as usize * size_of::<Cell>() {
            return Err(damaged());
        }

        let land = Land::from_heights(size, cell, pod_collect_to_vec(ground)).and_then(|land| land.at(center));
        let (land, cells): (_, Vec<Cell>) = (land.map_err(|_| damaged())?, pod_collect_to_vec(cells));
        let springs: Vec<SavedSpring> = pod_collect_to_vec(springs);
        let springs = springs.into_iter().map(|SavedSpring { id, at, rate, radius }| (id, Spring { at, rate, radius }));
        let setting = Setting { land, springs: springs.collect(), tick, heights };
        let is_sound = |cell: &Cell| {
            (0.0..=DEEPEST).contains(&cell.depth)
                && cell.speeds.iter().all(|speed| speed.abs() <= FASTEST)
                && [cell.foam, cell.wetness].iter().all(|share| (0.0..=1.0).contains(share))
        };
        let is_whole = cells.iter().all(is_sound)
            && setting.springs.values().all(|spring| spring.validate(&setting.land).is_ok())
            && (0.0..1e30).contains(&(heights[1] - heights[0]))
            && (0.0..f32::INFINITY).contains(&haste)
            && tick <= 1 << 60;
        is_whole.then(|| Self { setting, cells: Arc::new(cells), haste }).ok_or_else(damaged)
    }
}
