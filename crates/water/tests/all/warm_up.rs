//! What is compiled, and when.

use glam::{Vec2, Vec3};
use minamo_testkit::{check, secs};
use minamo_water::{Burst, Falloff, Fog, Hull, Lamp, Patch, WaterParams};

use crate::pool::Pool;

/// Each bit of `mix` brings something into play.
fn play(pool: &mut Pool, ripples: &Patch, mix: u32) {
    let has = |bit: u32| mix >> bit & 1 == 1;
    pool.look([0.0, if has(0) { -3.0 } else { 4.0 }, 5.0], [-2.0, 0.0, 0.0], 50.0);
    let water = &mut pool.water;
    water.disturbance = has(1).then(|| ripples.clone());
    water.lighting.lamps = Vec::from_iter(has(2).then(|| Lamp::point([0.0, 2.0, -3.0], [9.0; 3])));
    water.hulls = Vec::from_iter(has(3).then(|| Hull::cuboid([-3.0, -2.0, 0.0], [-2.0, 2.0, 1.0]).unwrap()));
    water.lighting.fog = has(4).then(|| Fog::new(Vec3::ONE, Falloff::Exponential(0.02)));
    water.params.wind_speed = if has(4) { 25.0 } else { 5.0 };
    water.params.rain = if has(2) { 10.0 } else { 0.0 };
    water.bursts = Vec::from_iter(has(3).then(|| Burst::splash([-2.0, 0.0, 0.0], Vec3::NEG_Y * 6.0, 0.3, secs(0.8))));
    water.params.caustics = f32::from(has(4));
}

#[test]
fn after_a_warm_up_nothing_compiles_and_the_frames_are_the_same() {
    let params = WaterParams { mirror_scene: true, ..WaterParams::OCEAN };
    let [mut warm, mut cold] = [(); 2].map(|()| Pool::sized(params, [0.0, 4.0, 5.0], [48, 36]));
    let ripples = |pool: &Pool| {
        let field = pool.rig.picture([16, 16], |uv| [uv.x, 0.3 * uv.y, 0.0, 1.0]);
        Patch::new(&field, Vec2::ZERO, [9.0; 2]).foam(&field)
    };
    let patches = [ripples(&warm), ripples(&cold)];
    let Pool { rig, canvas, water, .. } = &mut warm;
    rig.submit(|encoder| water.warm_up(&rig.queue, encoder, secs(1.0), Some(canvas.backdrop()))).unwrap();

    let compiled = warm.water.pipeline_count();
    for mix in 0..32 {
        play(&mut warm, &patches[0], mix);
        warm.water.surface_at([0.0, 0.0]);
        let shot = warm.over_scene();
        assert_eq!(warm.water.pipeline_count(), compiled, "mix {mix:05b}");
        if [0b00100, 0b01011].contains(&mix) {
            play(&mut cold, &patches[1], mix);
            let before = cold.water.pipeline_count();
            check!(cold.over_scene().mean_gap(&shot), < 0.05, "mix {mix:05b}");
            check!(cold.water.pipeline_count(), > before);
        }
    }
}
