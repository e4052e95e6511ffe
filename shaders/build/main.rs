//! Links each shader from its WESL modules, and gives Rust their constants and the water's bindings.

mod bindings;
mod constants;

use std::fmt::Write;
use std::path::{Path, PathBuf};

use wesl::{ManglerKind, Wesl};

/// Each shader's name in Rust, its root module, the feature that it is linked with, and what it is for.
const SHADERS: &[(&str, &str, &str, &str)] = &[
    ("CLICK_WAVE_STEP", "click_wave::step", "", "click-wave's fused steps."),
    ("CLICK_WAVE_FIELD", "click_wave::field", "", "click-wave's height, slope and curvature."),
    ("CLICK_WAVE_RETIME", "click_wave::retime", "", "click-wave's change of speed."),
    ("CLICK_WAVE_DISPERSIVE", "click_wave::dispersive", "", "click-wave's dispersive model."),
    ("CLICK_WAVE_PROBE", "click_wave::probe", "", "click-wave's samples at points."),
    ("CLICK_WAVE_DRAW", "click_wave::draw", "", "click-wave's picture."),
    ("GRAB_RIPPLE", "grab_ripple", "", "grab-ripple."),
    ("TOUCH_RIPPLE", "touch_ripple", "", "touch-ripple."),
    ("WATER_CLASSIC", "water::main", "classic", "water, on the classic waves."),
    ("WATER_GERSTNER", "water::main", "gerstner", "water, on Gerstner waves."),
    ("WATER_SPECTRAL", "water::main", "spectral", "water, on a spectral sea."),
    ("SEA_TRANSFORM", "water::sea::transform", "", "That sea's transforms and foam."),
    ("WATER_SCREEN_MIRROR", "water::screen_mirror", "", "What water mirrors of the screen."),
    ("WATER_LENS_MAP", "water::lens_map", "", "What caustics need of a normal map."),
    ("WATER_DAYLIGHT", "water::light::daylight", "", "The light of the sun and the sky on water."),
    ("WATER_SUN_FINDER", "water::light::sun_finder", "", "The sun of a cubemap."),
    ("WATER_PATCH_READER", "water::patch_reader", "", "A patch on its way to the CPU."),
    ("FLOW_STEP", "flow::step", "", "A step of flowing water."),
    ("FLOW_CHANGE", "flow::change", "", "Its springs, and edits of its land."),
    ("FLOW_TRACES", "flow::traces", "", "Its foam, and the ground that it wets."),
    ("FLOW_FIELD", "flow::field", "", "Its surface, to be drawn and asked."),
    ("FLOW_SHIFT", "flow::shift", "", "A coast's grid, as it follows the camera."),
    ("FLOW_FEED", "flow::feed", "", "The sea that comes into it."),
    ("FLOW_THROWS", "flow::throws", "", "The water that its breakers throw up."),
    ("FLOW_GATHER", "flow::gather", "", "What of that is in flight."),
    ("GRAB_COLOR", "renderer::grab_color", "", "A grab of colour by drawing."),
    ("GRAB_DEPTH", "renderer::grab_depth", "", "A grab of depth."),
    ("SCENERY", "scenery::scenery", "", "The sky, ground and props of the ready-made scenes."),
    ("BASELINE", "bench::baseline", "", "The baselines of `minamo bench`."),
    ("PLAIN_SEA", "bench::plain_sea", "", "The baseline of its case `sea`."),
    ("PLAIN_FLOW", "bench::plain_flow", "", "The baseline of its case `flow`."),
    ("PRESENT", "renderer::present", "", "A picture or a finished pane, drawn into a frame."),
];

/// Names are kept as they are, since pipelines and tests ask by them. Indentation would only add to a download.
fn link(root: &str, feature: &str) -> String {
    let mut linker = Wesl::new("src");
    linker.set_mangler(ManglerKind::None).use_stripping(false).set_feature(feature, true);
    let module = format!("package::{root}").parse().expect("a module's path");
    let linked = linker.compile(&module).unwrap_or_else(|error| panic!("{root} does not link:\n{error}")).to_string();
    linked.lines().filter(|line| !line.is_empty()).flat_map(|line| [line.trim_start(), "\n"]).collect()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("cargo::rerun-if-changed=src");
    let mut rust = String::new();
    let mut all = String::new();
    for (name, root, feature, doc) in SHADERS {
        let wgsl = link(root, feature);
        // Statics, so that each source has one address, by which its pipelines are found.
        writeln!(rust, "/// {doc}\npub static {name}: &str = {wgsl:?};")?;
        write!(all, "({name:?}, {name}),")?;
        if *name == "WATER_SPECTRAL" {
            rust += &bindings::declare("WaterBindings", &wgsl);
        }
    }
    writeln!(rust, "/// The name and source of every shader.\npub static ALL: &[(&str, &str)] = &[{all}];")?;
    rust += &constants::declare(Path::new("src"))?;
    Ok(std::fs::write(PathBuf::from(std::env::var("OUT_DIR")?).join("linked.rs"), rust)?)
}
