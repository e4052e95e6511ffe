//! Crates that fall on each other and float, with the Avian physics engine.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_minamo::*;

const SIZE: Vec3 = vec3(1.4, 0.8, 1.4);

#[derive(Component)]
struct Buoyant(Buoyancy);

fn main() {
    let plugins = (DefaultPlugins, PhysicsPlugins::default(), MinamoPlugin);
    App::new().add_plugins(plugins).add_systems(Startup, setup).add_systems(FixedUpdate, float).run();
}

fn float(water: WaterSurface, mut bodies: Query<(Forces, &Buoyant)>) {
    for (mut body, Buoyant(hull)) in &mut bodies {
        let (position, rotation) = (body.position(), body.rotation());
        let motion =
            Motion { position, rotation, velocity: body.linear_velocity(), angular_velocity: body.angular_velocity() };
        // They make ripples, so they must not feel them.
        let push = water.push(hull, &motion, false);
        body.apply_force(push.force);
        body.apply_torque(push.torque);
    }
}

fn setup(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>, mut materials: ResMut<Assets<StandardMaterial>>) {
    commands.spawn(Water(WaterParams::from_wind(5.0, 10_000.0)));
    commands.spawn((
        Camera3d::default(),
        BuiltInSky,
        Transform::from_xyz(0.0, 5.0, 14.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
    commands.spawn((DirectionalLight::default(), Transform::from_xyz(2.0, 3.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y)));
    let look = (Mesh3d(meshes.add(Cuboid::from_size(SIZE))), MeshMaterial3d(materials.add(Color::srgb(0.7, 0.5, 0.3))));
    for i in (0..8).map(|i| i as f32) {
        let body = (RigidBody::Dynamic, Collider::cuboid(SIZE.x, SIZE.y, SIZE.z), ColliderDensity(500.0));
        let wake = Wake { is_followed: false, ..Wake::new(SIZE) };
        let at = Transform::from_xyz(i.sin(), 2.0 + 1.5 * i, i.cos());
        commands.spawn((look.clone(), body, Buoyant(Buoyancy::cuboid(SIZE)), wake, at));
    }
}
