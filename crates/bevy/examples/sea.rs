//! The smallest sea.

use bevy::prelude::*;
use bevy_minamo::*;

fn main() {
    App::new().add_plugins((DefaultPlugins, MinamoPlugin)).add_systems(Startup, setup).run();
}

fn setup(mut commands: Commands) {
    commands.spawn(Water(WaterParams::OCEAN));
    commands.spawn((
        Camera3d::default(),
        BuiltInSky,
        Transform::from_xyz(0.0, 5.0, 30.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}
