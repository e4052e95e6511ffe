//! Reflections of the host's scene.

use glam::{Vec3, Vec4Swizzles};
use minamo_testkit::{Canvas, Host, check};
use minamo_water::{Camera, PlanarReflection, WaterParams};

use crate::pool::{Pool, STILL, block, snapshot};

const RED: [f32; 3] = [4.0, 0.0, 0.0];
const GLASSY: WaterParams = WaterParams { reflection: 8.0, roughness: 0.0, ..STILL };

#[test]
fn a_thin_mast_and_a_thin_yard_are_mirrored_whole() {
    let mut pool = Pool::sized(GLASSY, [0.0; 3], [480, 270]);
    pool.look([0.0, 1.5, 9.0], [0.0, 0.3, 0.0], 50.0);
    pool.host.solids = vec![block([0.5, 1.0, 0.0], [0.1, 4.0, 0.1], RED), block([0.5, 2.0, 0.0], [4.0, 0.1, 0.1], RED)];
    let shot = pool.over_scene();
    let reddest = |at: Vec3, across: Vec3| {
        (-3..=3).map(|i| pool.seen(&shot, (at + across * 0.03 * i as f32).into()).x).fold(0.0, f32::max)
    };
    for along in (5..95).map(|i| i as f32 / 100.0) {
        check!(reddest(Vec3::new(0.5, -3.0 * along, 0.0), Vec3::X), > 0.8, "the mast at {along}");
        check!(reddest(Vec3::new(4.0 * along - 1.5, -2.0, 0.0), Vec3::Y), > 0.8, "the yard at {along}");
    }
    check!(pool.seen(&shot, [1.5, -1.0, 0.0]).x, < 0.6);
}

#[test]
fn a_planar_reflection_shows_what_is_off_screen_and_nothing_that_is_under_water() {
    let mut pool = Pool::new(GLASSY, [0.0, 4.0, 6.0]);
    pool.host.solids =
        vec![block([1.0, 3.5, -2.0], [1.0; 3], RED), block([-1.5, -2.0, -1.0], [1.0; 3], [0.0, 90.0, 0.0])];
    pool.water.params.clarity = 0.05;
    pool.look([0.0, 4.0, 6.0], [0.0, -2.0, 0.0], 40.0);
    let without = pool.over_scene();
    assert!(without.pixels.iter().all(|pixel| pixel.x < 0.6));

    let perspective = pool.water.camera;
    for camera in
        [Camera::orthographic([0.0, 8.0, 12.0], [0.0, -1.0, 0.0], 7.0, 4.0 / 3.0), perspective.reverse_z(), perspective]
    {
        let mirror = pool.water.mirror_camera(&camera);
        assert!(
            mirror.clip_plane.xyz() == Vec3::Y
                && mirror.camera.view_projection().determinant() * camera.view_projection().determinant() > 0.0
        );
        let depth = wgpu::TextureFormat::Depth32Float;
        let target =
            if camera.is_reversed_z() { Canvas::flat_target().reversed_depth(depth) } else { pool.canvas.target };
        let canvas = Canvas::new(&pool.rig.device, &target, [200, 150]).unwrap();
        let host = Host::new(&pool.rig, &target, pool.host.solids.clone());
        let drawn = pool.rig.frame(&canvas, |encoder| {
            host.draw(&pool.rig, &mut canvas.clear(encoder, wgpu::Color::TRANSPARENT), &mirror.camera)
        });
        assert!(drawn.pixels.iter().all(|pixel| pixel.y == 0.0));

        pool.water.camera = pool.canvas.target.orient(camera);
        pool.water.lighting.reflection = Some(PlanarReflection { view: canvas.color, camera: mirror.camera });
        let shot = pool.over_scene();
        let [mirrored, beside] = [1.0, -1.0].map(|x| pool.seen(&shot, [x, -3.5, -2.0]).x);
        check!(mirrored, > beside + 0.4);
    }
    pool.water.params.normal_strength = 0.5;
    let rippled = pool.over_scene();
    pool.water.lighting.reflection = None;
    rippled.check_snapshot(&snapshot("planar"), &pool.over_scene());
}

#[test]
fn the_sea_behind_a_beach_does_not_mirror_it() {
    let mut pool = Pool::new(WaterParams { roughness: 0.1, ..STILL }, [0.0; 3]);
    pool.set_sky(|_| Vec3::Z);
    pool.host.solids = vec![block([0.0, 0.0, -10.0], [100.0, 0.3, 30.0], [8.0, 0.0, 0.0])];
    pool.look([0.0, 1.5, 0.0], [0.0, 1.5, -10.0], 30.0);
    let shot = pool.over_scene();
    check!(pool.seen(&shot, [0.0, 0.0, -80.0]).x, < 0.05);
}
