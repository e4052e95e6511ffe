//! What the sea does to a solver in one tick of a coast.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec2, Vec4};
use minamo_renderer::gpu_struct;

/// The most cells that are watched for spray.
pub const MAX_SITES: usize = 8192;

pub struct SeaTick {
    /// It comes first, and only in the first tick of those that run together.
    pub shift: Option<Shift>,
    pub level: f32,
    /// The sea a little before and after, and how far it has come between the two.
    pub frames: [Arc<Nodes>; 2],
    pub blend: f32,
}

/// The open sea on a coarse grid, whose first node is the corner of the ring.
pub struct Nodes {
    pub count: UVec2,
    /// In cells.
    pub step: u32,
    pub values: Vec<Vec4>,
}

/// A new place or a new shape for the grid.
pub struct Shift {
    /// In cells.
    pub by: IVec2,
    /// In rows, with the ring.
    pub berths: Vec<Berth>,
    pub sites: Vec<Site>,
}

/// See `shift.wesl`.
#[repr(C)]
#[derive(Debug, Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Berth {
    pub ground: f32,
    pub feeding: [u16; 2],
}

impl Berth {
    /// Beyond the band, where no water is simulated.
    pub const VOID: Self = Self { ground: minamo_shaders::flow::grid::WALL, feeding: [0; 2] };
}

gpu_struct! {
    /// See `throws.wesl`.
    pub struct Site as "Site" {
        pub cell: UVec2,
        pub outward: Vec2,
        pub at: Vec2,
        pub width: f32,
        pub before: u32,
    }
}
