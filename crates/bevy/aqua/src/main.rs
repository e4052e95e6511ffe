//! bevy-aqua's spectral ocean, as its own example sets it up, with the sky mirrored and no planar reflection.

#[path = "../../examples/bench/scene.rs"]
mod scene;

use bevy::core_pipeline::prepass::DepthPrepass;
use bevy::prelude::*;
use bevy_aqua::{AquaPlugin, AquaSettings, Ocean, OceanWaves, ReflectionMode, SeaState, WaveModel};

/// wgpu 29's way.
fn read_mapped(buffer: &wgpu::Buffer) -> Vec<u8> {
    buffer.get_mapped_range(..).to_vec()
}

fn main() {
    let plugins = |app: &mut App| {
        let waves = OceanWaves {
            model: WaveModel::Spectral,
            sea_state: SeaState::Moderate,
            wind_direction_degrees: 25.0,
            wind_speed: 14.0,
            fetch: 60_000.0,
            ..default()
        };
        let settings = AquaSettings { reflections: ReflectionMode::Cubemap, caustics: None, ..default() };
        app.insert_resource(Ocean::default()).insert_resource(waves).insert_resource(settings).add_plugins(AquaPlugin);
    };
    scene::report("bevy-aqua", plugins, |world, camera| _ = world.entity_mut(camera).insert(DepthPrepass));
}
