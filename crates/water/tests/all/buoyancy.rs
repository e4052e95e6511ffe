//! A box on flat water, beside what theory says.

use glam::{Quat, Vec3};
use minamo_testkit::check;
use minamo_water::{Buoyancy, Motion, SurfacePoint};

const FLAT: SurfacePoint = SurfacePoint { height: 0.0, normal: Vec3::Y, velocity: Vec3::ZERO };

/// A box 2 by 1 by 2 m of half water's density, each millisecond for 20 s, on water that runs at `current`.
fn float(drag: f32, current: Vec3) -> Vec<Motion> {
    let hull = Buoyancy { drag: Vec3::splat(drag), ..Buoyancy::cuboid([2.0, 1.0, 2.0]) };
    let mut motion = Motion { position: Vec3::Y * 0.3, ..Default::default() };
    let step = |_| {
        let push = hull.push(&motion, |_| SurfacePoint { velocity: current, ..FLAT });
        motion.velocity += (push.force / 2000.0 - Vec3::Y * 9.81) * 1e-3;
        motion.position += motion.velocity * 1e-3;
        motion
    };
    (0..20_000).map(step).collect()
}

#[test]
fn half_as_dense_settles_half_under_and_drifts_with_the_water() {
    let last = float(2.0, Vec3::X).pop().unwrap();
    check!(last.position.y.abs(), < 1e-3);
    check!(last.velocity.distance(Vec3::X), < 1e-3);
}

#[test]
fn it_bobs_at_the_period_of_its_draught() {
    let path = float(0.0, Vec3::ZERO);
    let rises: Vec<usize> =
        (1..path.len()).filter(|i| path[i - 1].position.y < 0.0 && path[*i].position.y >= 0.0).collect();
    let period = (rises[10] - rises[0]) as f32 / 1e4;
    check!((period / (std::f32::consts::TAU * (0.5_f32 / 9.81).sqrt()) - 1.0).abs(), < 0.01);
}

#[test]
fn a_tilted_box_rights_itself() {
    let tilted = Motion { rotation: Quat::from_rotation_z(0.2), ..Default::default() };
    let push = Buoyancy::cuboid([2.0, 1.0, 2.0]).push(&tilted, |_| FLAT);
    // Its weight times its metacentric height of 5/12 m times the angle's sine.
    check!((push.torque.z / (-19_620.0 * 5.0 / 12.0 * 0.2_f32.sin()) - 1.0).abs(), < 0.25);
    check!((push.submerged - 0.5).abs(), < 1e-3);
}
