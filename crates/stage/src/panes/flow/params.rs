use minamo_core::{Color, Solver};
use minamo_flow::{Edges, FlowParams};
use minamo_water::{Quality, WaterParams};

minamo_core::params! {
    /// How water runs over land in the command, and how it looks.
    pub struct RiverParams for "flow" {
        ["Land"]
        /// The longer side of the land; at 0, a metre to each pixel (with a terrain).
        size: f32 = 0.0, [0.0, 100000.0], "m";
        /// How high white is in a file of whole numbers (with a terrain).
        terrain_height: f32 = 25.0, [0.0, 10000.0], "m";
        /// Multiplies the heights, such as those of a file in metres (with a terrain).
        height_scale: f32 = 1.0, [0.0, 10000.0];
        /// Cells along the longer side; at 0, one to each pixel, or the scenery's own.
        resolution: u32 = 0, [0, 8192], "cells";
        ["Flow"]
        /// Manning's n: 0.012 for concrete, 0.03 for a river, and 0.06 among boulders.
        friction: f32 = 0.03, [0.0, 1.0];
        /// What lies beyond the land.
        edges: Edges = Edges::Open;
        /// Falls evenly on all the land. A downpour is 50.
        rain: f32 = 0.0, [0.0, 100000.0], "mm/h";
        /// Where the water is simulated.
        solver: Solver = Solver::Auto;
        /// Scales what the pointer pours, digs and builds.
        brush: f32 = 1.0, [0.1, 10.0];
        ["Water"]
        /// What a white bed turns to under shallow water.
        shallow_color: Color = WaterParams::RIVER.shallow_color;
        /// The colour of water too deep to see through.
        deep_color: Color = WaterParams::RIVER.deep_color;
        /// About how far down one can see.
        clarity: f32 = WaterParams::RIVER.clarity, [0.05, 100.0], "m";
        /// How white rapids are.
        foam: f32 = WaterParams::RIVER.foam, [0.0, 2.0];
        /// How steep the ripples on running water are.
        ripples: f32 = WaterParams::RIVER.normal_strength, [0.0, 4.0];
        /// How much work it does for each pixel. Low suits a phone.
        quality: Quality = Quality::Medium;
        ["Camera"]
        /// Where it looks, from 0 to 1 along x.
        look_u: f32 = 0.5, [0.0, 1.0];
        /// Where it looks, from 0 to 1 along z.
        look_v: f32 = 0.5, [0.0, 1.0];
        /// How far above the ground it looks.
        look_height: f32 = 1.2, [-100.0, 1000.0], "m";
    }
    presets {
        /// A mountain stream, in white steps and clear pools.
        STREAM "stream" { shallow_color: Color::hex(0x7fe3d4), deep_color: Color::hex(0x0b4a55), clarity: 2.0, look_height: 1.5, ..DEFAULT }
        /// A stream goes over a cliff of 7 m.
        WATERFALL "waterfall" { look_v: 0.55, look_height: 4.8, ..STREAM }
        /// A dam gives way above a village.
        DAM_BREAK "dam-break" { shallow_color: Color::hex(0x9cc9a4), deep_color: Color::hex(0x16403f), clarity: 1.2, ..DEFAULT }
        /// A muddy river leaves its banks, after rain.
        FLOOD "flood" { rain: 80.0, shallow_color: Color::hex(0xd9b77c), deep_color: Color::hex(0x6b5233), clarity: 0.2, ..DEFAULT }
    }
}

impl RiverParams {
    /// Those that steer the water.
    pub(crate) const OF_THE_FLOW: [&str; 4] = ["friction", "edges", "rain", "brush"];

    pub(super) fn flow(&self) -> FlowParams {
        let Self { friction, edges, rain, solver, .. } = *self;
        FlowParams { friction, edges, rain, solver, ..FlowParams::DEFAULT }
    }

    pub(crate) fn water(&self) -> WaterParams {
        let Self { shallow_color, deep_color, clarity, foam, ripples, quality, rain, .. } = *self;
        WaterParams {
            shallow_color,
            deep_color,
            clarity,
            foam,
            normal_strength: ripples,
            quality,
            rain: rain.min(1000.0),
            ..WaterParams::RIVER
        }
    }
}
