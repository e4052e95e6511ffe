use minamo_core::{Color, Solver};

minamo_core::choice! {
    /// The equations of the waves and the light.
    #[non_exhaustive]
    pub enum Model {
        /// A dozen Gerstner waves, and light as real water reflects, bends and absorbs it.
        Natural = "natural",
        /// The widely taught mirrored sines, with rim light and specular over alpha blending.
        Classic = "classic",
        /// Tens of thousands of waves from a real sea's spectrum, in the natural model's light.
        Spectral = "spectral",
    }
}

minamo_core::choice! {
    /// How much work the water does for each pixel.
    pub enum Quality {
        /// For a phone: a coarse mesh, no fine chop, and no reflection of the screen.
        Low = "low",
        /// For a game.
        Medium = "medium",
        /// For stills and film: more layers of chop, softer shadows, and a finer sea.
        High = "high",
    }
}

minamo_core::params! {
    /// How the water moves and looks. The world's unit is a metre.
    pub struct WaterParams for "water" {
        ["Surface"]
        /// The equations of the waves and the light.
        model: Model = Model::Natural;
        /// Whether the water reaches the horizon (not classic).
        endless: bool = true;
        /// The side of the square of water (not endless).
        size: f32 = 12.0, [0.1, 10000.0], "m";
        ["Waves"]
        /// From trough to crest of the larger waves: their significant height. In the classic model, from the rest level to a crest.
        wave_height: f32 = 0.13, [0.0, 20.0], "m";
        /// From crest to crest of the larger waves: the peak of their spectrum (not classic).
        wave_length: f32 = 3.5, [0.2, 300.0], "m";
        /// Multiplies the waves' real speed. In the classic model, it is in radians a second.
        wave_speed: f32 = 0.8, [0.0, 10.0];
        /// How many waves cross the mesh (classic model).
        wave_frequency: f32 = 12.0, [0.0, 50.0], "radians";
        /// Where the waves run to, from +x towards +z.
        wind_angle: f32 = 60.0, [-180.0, 180.0], "degrees";
        /// How far waves stray from the wind (not classic).
        wind_spread: f32 = 55.0, [0.0, 180.0], "degrees";
        /// How sharp the crests are (not classic).
        choppiness: f32 = 0.7, [0.0, 1.0];
        ["Sea (spectral model)"]
        /// Sets the whitecaps, the spray, and the roughness between waves.
        wind_speed: f32 = 5.0, [0.0, 40.0], "m/s";
        /// The significant height of long waves from far away.
        swell_height: f32 = 0.0, [0.0, 20.0], "m";
        /// From crest to crest of the swell.
        swell_length: f32 = 120.0, [10.0, 500.0], "m";
        /// Where the swell runs to, from +x towards +z.
        swell_angle: f32 = 100.0, [-180.0, 180.0], "degrees";
        /// Chooses one of all the seas with this spectrum.
        seed: u32 = 1, [0, 1000000];
        /// Where the sea is worked out.
        solver: Solver = Solver::Auto;
        ["Ripples"]
        /// How steep the normal map's ripples are.
        normal_strength: f32 = 0.6, [0.0, 4.0];
        /// The side of one tile of the normal map.
        normal_size: f32 = 3.0, [0.05, 200.0], "m";
        /// How fast the two normal layers cross.
        normal_speed: f32 = 0.035, [0.0, 1.0], "tiles/s";
        /// How fast the surface flows: along the flow map, or without one, with the wind.
        flow_speed: f32 = 0.0, [0.0, 10.0], "m/s";
        /// Scales the heights and slopes of a disturbance texture (with a disturbance).
        disturbance: f32 = 0.35, [0.0, 4.0];
        /// Rings and jets nearby, and a duller surface far away. A shower is 5, and a downpour 50 (not classic).
        rain: f32 = 0.0, [0.0, 1000.0], "mm/h";
        ["Light (not classic)"]
        /// Multiplies the Fresnel reflection.
        reflection: f32 = 1.2, [0.0, 8.0];
        /// Blurs the reflection and widens the glitter.
        roughness: f32 = 0.025, [0.0, 1.0];
        /// The brightness of the sun on the water.
        glitter: f32 = 1.0, [0.0, 10.0];
        ["Accents"]
        /// Adds reflection where the surface turns away from the eye.
        rim: f32 = 0.0, [0.0, 4.0];
        /// The colour of the added highlight.
        specular_color: Color = Color::WHITE;
        /// How tight the added highlight is.
        specular_power: f32 = 150.0, [1.0, 2000.0];
        /// The brightness of the added highlight.
        specular_gain: f32 = 0.0, [0.0, 10.0];
        ["Depths (not classic)"]
        /// What a white bed turns to under shallow water.
        shallow_color: Color = Color::hex(0x5fe6e0);
        /// The colour of water too deep to see through.
        deep_color: Color = Color::hex(0x07507a);
        /// About how far down one can see.
        clarity: f32 = 3.0, [0.05, 100.0], "m";
        /// How deep the water is taken to be, for its colour with no backdrop, for spectral waves, and for the floor of bounded water.
        depth: f32 = 3.0, [0.0, 1000.0], "m";
        /// How far the bed seems to sway (with a backdrop).
        refraction: f32 = 1.0, [0.0, 4.0];
        /// The depth over which the water fades in at the shore (with a backdrop).
        shore: f32 = 0.05, [0.0, 5.0], "m";
        /// Foam on sharp crests, and with a backdrop at the shore.
        foam: f32 = 0.8, [0.0, 2.0];
        /// How strongly the ripples focus sunlight on the bed (with a backdrop).
        caustics: f32 = 0.9, [0.0, 2.0];
        /// Whether the water mirrors what is on screen (with a backdrop).
        mirror_scene: bool = true;
        ["Surface (not classic)"]
        /// How much work it does for each pixel. Low suits a phone.
        quality: Quality = Quality::Medium;
    }
    presets {
        /// The widely taught effect: a bobbing, half-transparent square with rim light and specular.
        CLASSIC "classic" {
            model: Model::Classic, endless: false, size: 8.0, wave_height: 0.1, wave_speed: 1.0, normal_strength: 1.0,
            normal_size: 4.0, normal_speed: 0.005, rim: 1.0, specular_gain: 3.0, ..DEFAULT
        }
        /// Clear, bounded and nearly still, with bright caustics.
        POOL "pool" {
            endless: false, size: 8.4, wave_height: 0.025, wave_length: 1.5, wave_speed: 0.6, wind_spread: 180.0,
            normal_strength: 0.35, normal_size: 3.2, shallow_color: Color::hex(0x62d8f5), deep_color: Color::hex(0x0a6fa8),
            clarity: 5.0, depth: 1.5, shore: 0.01, foam: 0.0, caustics: 1.3, ..DEFAULT
        }
        /// Calm, green and mirror-like.
        LAKE "lake" {
            wave_height: 0.025, wave_length: 2.5, wave_speed: 0.6, normal_strength: 0.2, normal_speed: 0.02, reflection: 1.8,
            roughness: 0.015, shallow_color: Color::hex(0xa9d8a0), deep_color: Color::hex(0x10352f), clarity: 1.5, foam: 0.0,
            caustics: 0.6, ..DEFAULT
        }
        /// Open sea in a fresh wind, with whitecaps.
        OCEAN "ocean" {
            model: Model::Spectral, wave_height: 1.4, wave_length: 30.0, wave_speed: 1.0, choppiness: 1.0, wind_speed: 10.0,
            swell_height: 0.9, disturbance: 1.0, normal_strength: 0.3, normal_size: 4.0, reflection: 1.0, roughness: 0.02,
            shallow_color: Color::hex(0x2fc4b4), deep_color: Color::hex(0x06304d), clarity: 4.0,
            depth: 200.0, shore: 0.15, foam: 1.0, caustics: 0.0, mirror_scene: false, ..DEFAULT
        }
        /// A gale, with streaks of foam and flying spray.
        STORM "storm" {
            wave_height: 5.5, wave_length: 80.0, wind_speed: 22.0, swell_height: 2.0, swell_length: 200.0, normal_strength: 0.45,
            shallow_color: Color::hex(0x4fb8a4), deep_color: Color::hex(0x0c2a36), ..OCEAN
        }
        /// Shallow and quick. Give it a simulated field, or a flow map.
        RIVER "river" {
            wave_height: 0.05, wave_length: 1.6, wind_angle: 90.0, normal_strength: 1.0, normal_size: 2.2, flow_speed: 1.3,
            shallow_color: Color::hex(0x8fdcc0), deep_color: Color::hex(0x0f4a48), clarity: 1.6, depth: 0.8, shore: 0.025, foam: 0.9,
            caustics: 0.7, ..DEFAULT
        }
    }
}

impl WaterParams {
    #[doc(hidden)]
    pub fn is_endless(&self) -> bool {
        self.endless && self.model != Model::Classic
    }

    /// The significant height of all the waves together.
    pub(crate) fn height(&self) -> f32 {
        self.wave_height.hypot(if self.model == Model::Spectral { self.swell_height } else { 0.0 })
    }
}
