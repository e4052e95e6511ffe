//! Minamo's own sky, for scenes that have none.

use bevy::asset::uuid_handle;
use bevy::light::Skybox;
use bevy::prelude::*;

/// The renderer puts the cubemap under this handle when it is first wanted.
pub const SKY: Handle<Image> = uuid_handle!("6f1d0c52-7b0e-4c57-9d0a-5a4e3b6c8e21");

/// Gives a 3D camera a fair-weather sky box, which turns and dims with the directional light.
/// Water mirrors this sky wherever there is no other.
#[derive(Component, Reflect, Debug, Clone, Default)]
#[reflect(Component, Default)]
#[require(Skybox { image: Some(SKY), ..default() })]
pub struct BuiltInSky;

pub fn plugin(app: &mut App) {
    app.register_type::<BuiltInSky>();
}
