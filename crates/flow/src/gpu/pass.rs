//! What one dispatch is told. `grid.wesl` explains the fields.

use glam::{IVec2, UVec2};
use minamo_renderer::gpu_struct;

gpu_struct! {
    pub struct Pass as "Pass" {
        pub cells: UVec2,
        pub tiles: UVec2,
        pub stride: u32,
        pub serial: u32,
        pub turn: u32,
        pub most_steps: u32,
        pub cell: f32,
        pub friction: f32,
        pub rain: f32,
        pub since: u32,
        pub first: u32,
        pub count: u32,
        pub shift: IVec2,
        pub level: f32,
        pub blend: f32,
        pub frames: UVec2,
        pub nodes: u32,
        pub node_step: u32,
        pub unused: UVec2,
    }
}
