use minamo_core::{Color, Solver};
use minamo_flow::{CoastParams, Land};
use minamo_water::{Quality, WaterParams};

/// A terrain's own cells serve the surf if they are of these sizes, and all of it is simulated if it has no more along a side.
const OWN_CELLS: [f32; 2] = [0.1, 2.0];
const WHOLE: f32 = 1100.0;

minamo_core::params! {
    /// A sea that breaks on land in the command, and how it looks.
    pub struct SurfParams for "coast" {
        ["Land"]
        /// The longer side of the land; at 0, a metre to each pixel (with a terrain).
        size: f32 = 0.0, [0.0, 100000.0], "m";
        /// How high white is in a file of whole numbers (with a terrain).
        terrain_height: f32 = 25.0, [0.0, 10000.0], "m";
        /// Multiplies the heights, such as those of a file in metres (with a terrain).
        height_scale: f32 = 1.0, [0.0, 10000.0];
        /// The height of calm water. Key it for a tide.
        sea_level: f32 = 0.0, [-1000.0, 10000.0], "m";
        ["Sea"]
        /// From trough to crest of the wind's larger waves: their significant height.
        wave_height: f32 = 0.5, [0.0, 20.0], "m";
        /// From crest to crest of those.
        wave_length: f32 = 18.0, [0.2, 300.0], "m";
        /// Multiplies the waves' real speed.
        wave_speed: f32 = 1.0, [0.0, 10.0];
        /// Where the wind's waves run to, from +x towards +z.
        wind_angle: f32 = 70.0, [-180.0, 180.0], "degrees";
        /// How far they stray from that.
        wind_spread: f32 = 55.0, [0.0, 180.0], "degrees";
        /// How sharp their crests are.
        choppiness: f32 = 1.0, [0.0, 1.0];
        /// Sets the whitecaps, the spray, and the roughness between waves.
        wind_speed: f32 = 6.0, [0.0, 40.0], "m/s";
        /// The significant height of long waves from far away.
        swell_height: f32 = 1.3, [0.0, 20.0], "m";
        /// From crest to crest of the swell.
        swell_length: f32 = 110.0, [10.0, 500.0], "m";
        /// Where the swell runs to, from +x towards +z.
        swell_angle: f32 = 100.0, [-180.0, 180.0], "degrees";
        /// How deep the open sea is taken to be.
        depth: f32 = 200.0, [0.0, 1000.0], "m";
        /// Chooses one of all the seas with this spectrum.
        seed: u32 = 1, [0, 1000000];
        /// Rings and jets nearby, and a duller surface far away.
        rain: f32 = 0.0, [0.0, 1000.0], "mm/h";
        ["Surf"]
        /// The side of the square in which surf is simulated, round where the camera looks; at 0, all of a small terrain, or 640 cells.
        reach: f32 = 0.0, [0.0, 20000.0], "m";
        /// The side of its cells; at 0, a terrain's own, or half a metre.
        cell: f32 = 0.0, [0.0, 50.0], "m";
        /// Manning's n: 0.015 for sand, and 0.04 for shingle or a reef.
        friction: f32 = CoastParams::DEFAULT.friction, [0.0, 1.0];
        /// Where the sea and its surf are worked out.
        solver: Solver = Solver::Auto;
        ["Water"]
        /// What a white bed turns to under shallow water.
        shallow_color: Color = Color::hex(0x4fdcd0);
        /// The colour of water too deep to see through.
        deep_color: Color = Color::hex(0x074668);
        /// About how far down one can see.
        clarity: f32 = 2.2, [0.05, 100.0], "m";
        /// How white the surf is.
        foam: f32 = 1.0, [0.0, 2.0];
        /// How much work it does for each pixel and in the surf. Low suits a phone.
        quality: Quality = Quality::Medium;
        ["Camera"]
        /// Where it looks, from 0 to 1 along x.
        look_u: f32 = 0.5, [0.0, 1.0];
        /// Where it looks, from 0 to 1 along z.
        look_v: f32 = 0.5, [0.0, 1.0];
        /// Raises the point that it looks at.
        look_height: f32 = 0.0, [-100.0, 1000.0], "m";
    }
    presets {
        /// A gale on rocks.
        STORM "storm" {
            wave_height: 3.0, wave_length: 60.0, wind_angle: 80.0, wind_speed: 19.0, swell_height: 3.0, swell_length: 150.0,
            friction: 0.03, shallow_color: Color::hex(0x5fc4b0), deep_color: Color::hex(0x0c3440), clarity: 1.2, ..DEFAULT
        }
    }
}

impl SurfParams {
    pub(super) fn coast(&self, land: &Land, is_own: bool) -> CoastParams {
        let usual = if self.quality == Quality::Low { CoastParams::LOW } else { CoastParams::DEFAULT };
        let has_own_cells =
            is_own && self.quality != Quality::Low && (OWN_CELLS[0]..=OWN_CELLS[1]).contains(&land.cell_size());
        let cell = match self.cell {
            0.0 if has_own_cells => land.cell_size(),
            0.0 => usual.cell,
            cell => cell.max(0.05),
        };
        let side = land.size().max_element();
        let reach = match self.reach {
            0.0 if has_own_cells && side / cell <= WHOLE => side,
            0.0 => usual.reach / usual.cell * cell,
            reach => reach,
        };
        CoastParams { reach: reach.clamp(20.0, 20000.0), cell, friction: self.friction, solver: self.solver }
    }

    pub(crate) fn water(&self) -> WaterParams {
        macro_rules! with {
            ($($name:ident),+) => {
                WaterParams { $($name: self.$name,)+ caustics: 0.5, mirror_scene: true, ..WaterParams::OCEAN }
            };
        }
        with!(
            wave_height,
            wave_length,
            wave_speed,
            wind_angle,
            wind_spread,
            choppiness,
            wind_speed,
            swell_height,
            swell_length,
            swell_angle,
            depth,
            seed,
            rain,
            solver,
            shallow_color,
            deep_color,
            clarity,
            foam,
            quality
        )
    }
}
