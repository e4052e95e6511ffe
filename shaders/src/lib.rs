//! The WGSL of Minamo's effects, each shader joined with the shared functions that it calls.
//!
//! A shader's own file comes first, so that the line numbers in an error are true for it.

macro_rules! files {
    ($($file:literal)+) => { concat!($(include_str!(concat!($file, ".wgsl")),)+) };
}

/// All of the water but its wave source.
macro_rules! water {
    () => {
        files!("water/shading" "water/classic" "water/underwater" "water/encoded" "water/light" "water/optics"
            "water/caustics" "water/lens" "water/lamps" "water/shafts" "water/glitter" "water/foam" "water/hulls" "shared/bicubic" "water/surface" "water/ripples" "water/backdrop"
            "water/day" "water/bindings" "shared/inspect" "shared/grabbed_depth" "shared/picture" "shared/color" "shared/math")
    };
}

// Statics, so that each source has one address, by which its pipelines are found.
macro_rules! shaders {
    ($($(#[$doc:meta])* $name:ident = $($file:literal)+ $(+ $rest:ident)?;)+) => {
        $($(#[$doc])* pub static $name: &str = concat!(files!($($file)+) $(, $rest!())?);)+

        /// The name and source of every shader.
        pub static ALL: &[(&str, &str)] = &[$((stringify!($name), $name),)+];
    };
}

shaders! {
    /// click-wave's fused steps.
    CLICK_WAVE_STEP = "click_wave/step" "click_wave/state" "shared/math";
    /// click-wave's height, slope and curvature.
    CLICK_WAVE_FIELD = "click_wave/field" "click_wave/field_texel" "click_wave/state" "shared/math";
    /// click-wave's change of speed.
    CLICK_WAVE_RETIME = "click_wave/retime";
    /// click-wave's dispersive model.
    CLICK_WAVE_DISPERSIVE = "click_wave/dispersive" "click_wave/field_texel" "shared/math";
    /// click-wave's samples at points.
    CLICK_WAVE_PROBE = "click_wave/probe";
    /// click-wave's picture.
    CLICK_WAVE_DRAW = "click_wave/draw" "shared/bicubic" "shared/inspect" "shared/picture" "shared/color" "shared/math";
    /// grab-ripple.
    GRAB_RIPPLE = "grab_ripple" "shared/inspect" "shared/grabbed_depth" "shared/picture" "shared/color" "shared/math";
    /// touch-ripple.
    TOUCH_RIPPLE = "touch_ripple" "shared/inspect" "shared/picture" "shared/color" "shared/math";
    /// water, on the classic waves.
    WATER_CLASSIC = "water/waves/classic" + water;
    /// water, on Gerstner waves.
    WATER_GERSTNER = "water/waves/gerstner" + water;
    /// water, on a spectral sea.
    WATER_SPECTRAL = "water/waves/spectral" "water/waves/shore" "water/waves/spray" + water;
    /// That sea's transforms and foam.
    SEA_TRANSFORM = "water/sea/transform" "shared/math";
    /// What water mirrors of the screen.
    WATER_SCREEN_MIRROR = "water/screen_mirror" "shared/grabbed_depth" "shared/picture" "shared/color" "shared/math";
    /// What caustics need of a normal map.
    WATER_LENS_MAP = "water/lens_map" "water/lens" "shared/covering" "shared/math";
    /// The light of the sun and the sky on water.
    WATER_DAYLIGHT = "water/daylight" "water/day" "shared/color" "shared/math";
    /// The sun of a cubemap.
    WATER_SUN_FINDER = "water/sun_finder" "shared/color" "shared/math";
    /// A patch on its way to the CPU.
    WATER_PATCH_READER = "water/patch_reader" "shared/covering" "shared/math";
    /// A grab of colour by drawing.
    GRAB_COLOR = "renderer/grab_color" "shared/math";
    /// A grab of depth.
    GRAB_DEPTH = "renderer/grab_depth" "shared/math";
    /// The sky, ground and props of the ready-made scenes.
    SCENERY = "scenery/scenery" "scenery/noise" "shared/color" "shared/math";
    /// The baselines of `minamo bench`.
    BASELINE = "bench/baseline" "shared/math";
    /// The baseline of its case `sea`.
    PLAIN_SEA = "bench/plain_sea" "shared/math";
    /// A picture or a finished pane, drawn into a frame.
    PRESENT = "renderer/present" "shared/covering" "shared/picture" "shared/color" "shared/math";
}

/// Turns each `override NAME: TYPE = DEFAULT;` into a constant, with its value from `values` if it is there.
///
/// Pipelines get no overrides, as Safari 26 silently makes none when a stage is given one that it does not use.
pub fn bake(source: &str, values: &[(&str, u32)]) -> String {
    debug_assert!(values.iter().all(|(name, _)| source.contains(&format!("override {name}:"))), "{values:?}");
    let mut baked = String::with_capacity(source.len());
    for line in source.lines() {
        match line.strip_prefix("override ").and_then(|declaration| declaration.split_once(": ")) {
            None => baked += line,
            Some((name, rest)) => {
                baked += &match values.iter().find(|(given, _)| *given == name) {
                    Some((_, value)) if rest.starts_with("bool") => format!("const {name} = {};", *value != 0),
                    Some((_, value)) => format!("const {name} = {value}u;"),
                    None => format!("const {name}: {rest}"),
                }
            }
        }
        baked.push('\n');
    }
    baked
}
