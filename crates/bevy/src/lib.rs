#![doc = include_str!("../README.md")]

mod effects;
mod failing;
mod floating;
mod input;
mod picture;
mod preset;
mod render;
mod sky;
mod surface;
mod wake;

use bevy::prelude::*;
use bevy::render::RenderApp;
pub use effects::{ClickWave, Effect, GrabRipple, RippleDisc, TouchRipple, WarmUp, Water};
pub use floating::{DryHull, Floating};
pub use input::Splash;
pub use minamo_click_wave::{self as click_wave, ClickWaveParams};
pub use minamo_grab_ripple::{self as grab_ripple, GrabRippleParams};
pub use minamo_touch_ripple::{self as touch_ripple, TouchRippleParams};
pub use minamo_water::{self as water, Buoyancy, Hull, Motion, Params, Push, SurfacePoint, WaterParams};
pub use minamo_world::Gesture;
pub use picture::RippledImage;
pub use preset::{Preset, PresetFile};
pub use sky::BuiltInSky;
pub use surface::{ShiftOrigin, WaterSurface};
pub use wake::Wake;

/// Adds the four effects. With no renderer, as on a server, queries and floating still work.
pub struct MinamoPlugin;

impl Plugin for MinamoPlugin {
    fn build(&self, app: &mut App) {
        app.add_message::<Splash>().add_message::<ShiftOrigin>();
        app.add_plugins((effects::plugin, surface::plugin, floating::plugin)).register_type::<Wake>();
        if app.is_plugin_added::<AssetPlugin>() {
            app.add_plugins(preset::plugin);
        }
        if app.get_sub_app(RenderApp).is_some() {
            app.add_plugins((input::plugin, picture::plugin, sky::plugin, render::plugin));
        }
    }
}
