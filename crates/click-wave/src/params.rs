use minamo_core::{Color, Solver};

minamo_core::choice! {
    /// The equations of the water and its drops.
    #[non_exhaustive]
    pub enum Model {
        /// Round rings that add up, in units of the picture and in seconds.
        Smooth = "smooth",
        /// The widely taught eight-neighbour sum and cosine drop, in cells and steps.
        Classic = "classic",
        /// As real water, in metres: each length of wave has its own speed. It alone scrolls, and takes bodies.
        Dispersive = "dispersive",
    }
}

minamo_core::choice! {
    /// What a wave does at the edge of the picture.
    pub enum Edges {
        /// It bounces back.
        Reflect = "reflect",
        /// It dies away, as if the water went on.
        Absorb = "absorb",
        /// It comes in at the opposite edge, so that the picture tiles.
        Wrap = "wrap",
    }
}

minamo_core::params! {
    /// How the water moves and looks. A length is a share of the picture's longer side.
    pub struct ClickWaveParams for "click-wave" {
        ["Waves"]
        /// The equations of the water and its drops.
        model: Model = Model::Smooth;
        /// Cells along the longer side. More are sharper and, but for the classic model, change nothing else. The dispersive model takes at most 512.
        resolution: u32 = 512, [16, 8192], "cells";
        /// How fast rings spread (smooth model, or dispersive with `time_scale` at 0).
        speed: f32 = 0.2, [0.01, 1.0], "sides/s";
        /// The time in which waves fall to a tenth of their height (not classic).
        fade: f32 = 5.0, [0.1, 60.0], "s";
        /// The radius of a drop, and about the distance between its rings (not classic).
        drop_size: f32 = 0.03, [0.002, 0.2], "sides";
        ["Real water (dispersive model)"]
        /// The longer side. Under about a metre, fine ripples lead the long ones.
        size: f32 = 8.0, [0.1, 2000.0], "m";
        /// How much faster than real water it runs. At 0, whatever makes rings spread at `speed`.
        time_scale: f32 = 0.0, [0.0, 10.0];
        /// Under about 3% of `size`, all waves run at one speed.
        depth: f32 = 100.0, [0.001, 100.0], "m";
        /// Surface tension over density, beside clean water's.
        tension: f32 = 1.0, [0.0, 10.0];
        /// How fast the finest ripples die, beside water's.
        viscosity: f32 = 1.0, [0.0, 1000.0];
        ["Waves (classic model)"]
        /// Steps a second.
        rate: f32 = 60.0, [1.0, 1000.0], "steps/s";
        /// The share of its height that the water loses in each step.
        loss: f32 = 0.0025, [0.0, 0.5];
        ["Waves"]
        /// What a wave does at the edge of the picture.
        edges: Edges = Edges::Reflect;
        ["Rain"]
        /// Raindrops that fall on the picture.
        rain: f32 = 0.0, [0.0, 1000.0], "drops/s";
        /// Chooses where the rain falls (with rain).
        seed: u32 = 1, [0, 1000000];
        ["View"]
        /// How far from straight above the water is seen. It lays the rings flat on a lake in a photograph (with no horizon).
        tilt: f32 = 0.0, [0.0, 75.0], "degrees";
        /// The v of a horizon, below which the water lies in true perspective. It replaces `tilt`. At 0 there is none.
        horizon: f32 = 0.0, [0.0, 0.95];
        ["Shore (with a horizon)"]
        /// How far the water hides the picture under it, and mirrors the picture above.
        mirror: f32 = 0.0, [0.0, 1.0];
        /// What shows where that water mirrors little. Its alpha hides the picture under it (with a mirror).
        water_color: Color = Color::hex(0x12303c);
        /// Ripples from the wind.
        wind: f32 = 0.0, [0.0, 4.0];
        ["Look"]
        /// Moves whole pixels of the picture, for pixel art.
        hard_pixels: bool = false;
        /// How far a slope bends the picture.
        strength: f32 = 0.05, [0.0, 1.0];
        /// How far red and blue part where the picture bends (with no hard pixels).
        fringe: f32 = 0.04, [0.0, 1.0];
        /// How strongly crests focus light on the picture, and troughs spread it.
        caustics: f32 = 0.8, [0.0, 4.0];
        /// How much sky the slopes mirror.
        reflection: f32 = 0.7, [0.0, 4.0];
        /// The brightness of the sun's glint.
        highlight: f32 = 0.7, [0.0, 4.0];
        /// Where the sun stands, clockwise from the top of the picture (with a highlight).
        light_angle: f32 = -40.0, [-180.0, 180.0], "degrees";
        ["Waves"]
        /// Where the water is simulated.
        solver: Solver = Solver::Auto;
    }
    presets {
        /// The widely taught effect: 256 cells, refraction and no light.
        CLASSIC "classic" {
            model: Model::Classic, resolution: 256, strength: 0.025,
            fringe: 0.0, caustics: 0.0, reflection: 0.0, highlight: 0.0, ..DEFAULT
        }
        /// The classic effect on a coarser grid, stronger and shorter-lived.
        CLASSIC_STRONG "classic-strong" { resolution: 128, loss: 0.025, strength: 0.25, ..CLASSIC }
        /// A stone in a pond: a growing train of rings round a calm centre.
        STONE "stone" {
            model: Model::Dispersive, resolution: 384, time_scale: 2.0, depth: 2.0, drop_size: 0.03125, edges: Edges::Absorb, ..DEFAULT
        }
        /// A steady shower on open water, with fine rings that lead.
        RAIN "rain" {
            model: Model::Dispersive, size: 0.5, time_scale: 0.25, fade: 2.2, drop_size: 0.018, edges: Edges::Absorb, rain: 16.0,
            strength: 0.03, caustics: 0.6, reflection: 1.3, ..DEFAULT
        }
        /// Open water in real time, for boats to leave wakes on.
        WAKE "wake" {
            model: Model::Dispersive, size: 80.0, time_scale: 1.0, fade: 14.0, drop_size: 0.02, edges: Edges::Absorb, ..DEFAULT
        }
        /// Broad, lasting waves that throw bright caustics.
        POOL "pool" {
            speed: 0.16, fade: 9.0, drop_size: 0.055, strength: 0.06, fringe: 0.08, caustics: 2.0, reflection: 0.4, ..DEFAULT
        }
        /// Thick, slow and glossy.
        SYRUP "syrup" {
            speed: 0.07, fade: 3.0, drop_size: 0.06, edges: Edges::Absorb, strength: 0.1, fringe: 0.0, caustics: 0.5,
            reflection: 0.5, highlight: 1.2, ..DEFAULT
        }
        /// Water below a horizon, which mirrors the picture above it.
        SHORE "shore" {
            horizon: 0.6, mirror: 1.0, wind: 1.0, resolution: 1024, speed: 0.12, fade: 4.0, edges: Edges::Absorb, strength: 0.2,
            fringe: 0.0, caustics: 0.0, reflection: 0.3, highlight: 0.0, ..DEFAULT
        }
        /// Light rain on a lake seen from its shore. Use it with a wet mask.
        LAKE "lake" {
            resolution: 1280, speed: 0.1, fade: 2.6, drop_size: 0.024, edges: Edges::Absorb, rain: 40.0, tilt: 66.0,
            strength: 0.06, fringe: 0.0, caustics: 0.35, reflection: 0.9, highlight: 0.15, ..DEFAULT
        }
    }
}
