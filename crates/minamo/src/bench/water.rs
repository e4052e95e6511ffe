//! What each preset and each feature of water costs, beside the classic one. The scene behind it is not timed.

use std::time::Duration;

use anyhow::Result;
use minamo_core::{Params, Target};
use minamo_renderer::gpu::Canvas;
use minamo_scenery::{Orbit, Place, Scenery};
use minamo_stage::BuiltIn;
use minamo_water::{Model, Water, WaterParams};
use serde_json::json;

use super::Bench;

pub fn run(bench: &mut Bench) -> Result<()> {
    let (gpu, sky, time) = (bench.gpu.clone(), bench.defaults.sky()?, Duration::from_secs(3));
    let target = Target { samples: 1, ..Canvas::scene_target(&gpu.device) };
    let canvas = Canvas::new(&gpu.device, &target, bench.either([1920, 1080], [320, 180]))?;
    // One view for all, in which water of any size fills the frame.
    let mut scenery = Scenery::new(&gpu.device, &target, Place::Lagoon, &sky, &bench.defaults.pebbles()?)?;
    scenery.start_from(Orbit::new(0.0, 50.0, 3.0));
    let mut water = Water::new(&gpu.device, &target, &sky.view, &bench.defaults.normal_map()?)?;
    (water.camera, water.sun) = (scenery.camera(canvas.aspect()), sky.sun);

    let mut measure = |bench: &mut Bench, params: WaterParams, over: bool| {
        water.params = params;
        let draw_scene = || {
            gpu.submit(|encoder| {
                scenery
                    .prepare(&gpu.queue, encoder, time, canvas.size(), None)
                    .map(|()| scenery.draw(&mut canvas.clear(encoder, wgpu::Color::BLACK)))
            })
        };
        let record = |encoder: &mut wgpu::CommandEncoder, _| {
            match over && params.model != Model::Classic {
                true => water.prepare_over(&gpu.queue, encoder, time, canvas.backdrop())?,
                false => water.prepare(&gpu.queue, encoder, time)?,
            }
            water.draw(&mut canvas.resume(encoder));
            Ok(())
        };
        bench.time_after(draw_scene, record)
    };

    let classic = measure(bench, WaterParams::CLASSIC, false)?;
    let bare = WaterParams {
        wave_height: 0.0,
        normal_strength: 0.0,
        foam: 0.0,
        caustics: 0.0,
        mirror_scene: false,
        ..WaterParams::DEFAULT
    };
    let mut cases = vec![("ocean, no backdrop".to_string(), WaterParams::OCEAN, false)];
    // A storm would cover this camera.
    for (name, _) in WaterParams::SCHEMA
        .presets
        .iter()
        .filter(|(name, _)| !["classic", "storm"].contains(name))
        .take(bench.either(usize::MAX, 1))
    {
        cases.push((format!("{name}, over a backdrop"), WaterParams::preset(name)?, true));
    }
    let features = [
        ("bare: flat, with Fresnel and glitter", bare, false),
        ("bare + waves", WaterParams { wave_height: 0.13, ..bare }, false),
        ("bare + normal layers", WaterParams { normal_strength: 0.6, ..bare }, false),
        ("bare + normal layers + flow", WaterParams { normal_strength: 0.6, flow_speed: 1.0, ..bare }, false),
        ("bare + backdrop", bare, true),
        ("bare + backdrop + foam", WaterParams { foam: 0.8, ..bare }, true),
        (
            "bare + backdrop + normal layers + caustics",
            WaterParams { normal_strength: 0.6, caustics: 0.9, ..bare },
            true,
        ),
        ("bare + backdrop + mirror", WaterParams { mirror_scene: true, ..bare }, true),
    ];
    cases.extend(
        features.into_iter().take(bench.either(usize::MAX, 0)).map(|(name, params, over)| (name.into(), params, over)),
    );
    for (what, params, over) in cases {
        let time = measure(bench, params, over)?;
        bench.report(&what, time, Some(classic), json!({ "times_classic": (time / classic * 10.0).round() / 10.0 }))?;
    }
    Ok(())
}
