#![doc = include_str!("../README.md")]

mod effects;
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
pub use effects::{ClickWave, Effect, GrabRipple, RippleDisc, TouchRipple, Water};
pub use floating::{DryHull, Floating};
pub use input::{Gesture, Splash};
pub use minamo_click_wave::{self as click_wave, ClickWaveParams};
pub use minamo_grab_ripple::{self as grab_ripple, GrabRippleParams};
pub use minamo_touch_ripple::{self as touch_ripple, TouchRippleParams};
pub use minamo_water::{self as water, Buoyancy, Hull, Motion, Params, Push, SurfacePoint, WaterParams};
pub use picture::RippledImage;
pub use preset::{Preset, PresetFile};
pub use sky::BuiltInSky;
pub use surface::WaterSurface;
pub use wake::Wake;

/// Adds the four effects. With no renderer, as on a server, queries and floating still work.
pub struct MinamoPlugin;

impl Plugin for MinamoPlugin {
    fn build(&self, app: &mut App) {
        app.add_message::<Splash>();
        app.add_plugins((effects::plugin, surface::plugin, floating::plugin, wake::plugin));
        if app.is_plugin_added::<AssetPlugin>() {
            app.add_plugins(preset::plugin);
        }
        if app.get_sub_app(RenderApp).is_some() {
            app.add_plugins((input::plugin, picture::plugin, sky::plugin, render::plugin));
        }
    }
}

/// Logs the first error of a run of them.
#[derive(Default)]
struct Failing(bool);

impl Failing {
    fn report<T>(&mut self, entity: Entity, result: minamo_core::Result<T>) -> Option<T> {
        if let (false, Err(error)) = (std::mem::replace(&mut self.0, result.is_err()), &result) {
            error!("Minamo's effect on entity {entity}: {error}");
        }
        result.ok()
    }
}
