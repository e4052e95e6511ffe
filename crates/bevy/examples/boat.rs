//! Steer a boat among crates with the arrow keys. Space pauses, and D dives.

use bevy::camera::Hdr;
use bevy::post_process::bloom::Bloom;
use bevy::prelude::*;
use bevy_minamo::*;

const HULL: Vec3 = vec3(1.5, 1.0, 3.8);

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, MinamoPlugin))
        .add_systems(Startup, setup)
        .add_systems(Update, (steer, follow))
        .run();
}

fn setup(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    commands.spawn(Water(WaterParams { swell_height: 0.5, ..WaterParams::from_wind(4.0, 8000.0) }));
    commands.spawn((Camera3d::default(), Hdr, Bloom::NATURAL, BuiltInSky, Transform::from_xyz(0.0, 5.0, 15.0)));
    let sun = DirectionalLight { shadow_maps_enabled: true, illuminance: 6000.0, ..default() };
    commands.spawn((sun, Transform::from_xyz(2.0, 2.0, -3.0).looking_at(Vec3::ZERO, Vec3::Y)));

    let mut block = |size: Vec3, color: Color, at: Vec3| {
        (
            Mesh3d(meshes.add(Cuboid::from_size(size))),
            MeshMaterial3d(materials.add(color)),
            Transform::from_translation(at),
        )
    };
    let (red, wood) = (Color::srgb(0.7, 0.12, 0.1), Color::srgb(0.7, 0.55, 0.35));
    let inside = DryHull(Hull::cuboid(-HULL * 0.48, HULL * 0.48)?);
    commands.spawn((Floating::boat(HULL, 1.8), Wake::new(HULL), inside, Visibility::default())).with_children(|boat| {
        boat.spawn(block(HULL.with_y(0.1), wood, Vec3::NEG_Y * 0.45));
        boat.spawn(block(vec3(0.1, 4.0, 0.1), Color::WHITE, vec3(0.0, 1.5, -0.5)));
        for side in [-0.5, 0.5] {
            boat.spawn(block(HULL.with_x(0.1), red, Vec3::X * HULL * side));
            boat.spawn(block(HULL.with_z(0.1), red, Vec3::Z * HULL * side));
        }
    });
    for i in 0..24 {
        let (size, side) = (vec3(0.9, 0.6, 0.9), (i % 2 * 2 - 1) as f32 * (3 + i * 7 % 5) as f32);
        commands.spawn((block(size, wood, vec3(side, 0.0, -4.0 * i as f32)), Floating::cuboid(size)));
    }
    Ok(())
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    mut boat: Single<&mut Floating, With<Wake>>,
    mut time: ResMut<Time<Virtual>>,
) {
    let axis = |more, less| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    boat.steering.y = 1.5 * axis(KeyCode::ArrowLeft, KeyCode::ArrowRight);
    boat.thrust.z = -1.8 - 1.8 * axis(KeyCode::ArrowUp, KeyCode::ArrowDown);
    if keys.just_pressed(KeyCode::Space) {
        time.toggle();
    }
}

fn follow(
    (keys, time): (Res<ButtonInput<KeyCode>>, Res<Time<Real>>),
    boat: Single<&Transform, With<Wake>>,
    mut camera: Single<&mut Transform, (With<Camera>, Without<Wake>)>,
) {
    let eye = (boat.translation + boat.back() * 11.0).with_y(if keys.pressed(KeyCode::KeyD) { -2.0 } else { 5.0 });
    camera.translation.smooth_nudge(&eye, 1.5, time.delta_secs());
    camera.look_at(boat.translation.with_y(0.0), Vec3::Y);
}
