//! What each preset and each feature of water costs. The scene behind it is not timed.

use std::time::Duration;

use anyhow::{Context, Result};
use glam::{Mat4, Vec2, Vec3};
use minamo_core::{Params, Random, Target};
use minamo_flow::{Coast, Flow, FlowParams};
use minamo_renderer::Image;
use minamo_renderer::gpu::Canvas;
use minamo_scenery::{Orbit, Place, Scenery};
use minamo_stage::BuiltIn;
use minamo_water::{Hull, Lamp, Model, Patch, Quality, Water, WaterParams};
use serde_json::json;

use super::Bench;

pub const TIME: Duration = Duration::from_secs(3);

/// From here, water of any size fills the frame.
const ABOVE: Orbit = Orbit::new(0.0, 50.0, 3.0);
const TO_THE_HORIZON: Orbit = Orbit::new(0.0, 15.0, 7.5);
const UNDER_WATER: Orbit = Orbit::new(90.0, -10.0, 7.0);

/// A scene, and water to time in it.
pub struct Shoot {
    pub scenery: Scenery,
    canvas: Canvas,
    pub water: Water,
    /// Its surf is timed with the water.
    pub coast: Option<Coast>,
}

impl Shoot {
    /// The water has the scenery's camera and sun, and nothing else of it.
    pub fn new(bench: &Bench, place: Place, camera: Orbit, params: WaterParams) -> Result<Self> {
        let (device, sky) = (&bench.gpu.device, bench.defaults.sky()?);
        let target = Target { samples: 1, ..Canvas::scene_target(device) };
        let canvas = Canvas::new(device, &target, bench.either([1920, 1080], [640, 360]))?;
        let mut scenery = Scenery::new(device, &target, place, &sky, &bench.defaults.pebbles()?)?;
        scenery.start_from(camera);
        let mut water = Water::new(device, &target, &sky.view, &bench.defaults.normal_map()?)?;
        (water.params, water.camera, water.sun) = (params, scenery.camera(canvas.aspect()), sky.sun);
        Ok(Self { scenery, canvas, water, coast: None })
    }

    pub fn time(&mut self, bench: &mut Bench) -> Result<f64> {
        let (gpu, Self { scenery, canvas, water, coast }) = (bench.gpu.clone(), self);
        let draw_scene = || {
            gpu.submit(|encoder| {
                let prepared = scenery.prepare(&gpu.queue, encoder, TIME, canvas.size(), None);
                prepared.map(|()| scenery.draw(&mut canvas.clear(encoder, wgpu::Color::BLACK)))
            })
        };
        bench.time_after(draw_scene, |encoder, run| {
            let time = TIME + Duration::from_secs(run.into()) / 60;
            if let Some(coast) = coast {
                coast.prepare(&gpu.queue, encoder, time, water.update_waves(time)?)?;
                water.field = coast.field();
            }
            match water.params.model {
                Model::Classic => water.prepare(&gpu.queue, encoder, time)?,
                _ => water.prepare_over(&gpu.queue, encoder, time, canvas.backdrop())?,
            }
            let mut pass = canvas.resume(encoder);
            water.draw(&mut pass);
            water.draw_underwater(&mut pass);
            Ok(())
        })
    }
}

/// Each beside `classic`.
pub fn presets(bench: &mut Bench) -> Result<()> {
    let classic = Shoot::new(bench, Place::Lagoon, ABOVE, WaterParams::CLASSIC)?.time(bench)?;
    let with = |quality: Quality| WaterParams { quality, ..WaterParams::DEFAULT };
    let mut cases = vec![];
    for name in ["default", "pool", "lake", "river", "ocean"] {
        cases.push((format!("{name}, from above"), Place::Lagoon, ABOVE, WaterParams::preset(name)?));
    }
    let others = [
        ("default at the low quality", Place::Lagoon, ABOVE, with(Quality::Low)),
        ("default at the high quality", Place::Lagoon, ABOVE, with(Quality::High)),
        ("default, to the horizon", Place::Lagoon, TO_THE_HORIZON, WaterParams::DEFAULT),
        ("lake, mirroring a forest on screen", Place::Lake, Orbit::new(0.0, 6.0, 8.0), WaterParams::LAKE),
        ("ocean, to the horizon", Place::Ocean, Orbit::new(0.0, 10.0, 17.0), WaterParams::OCEAN),
        ("storm, to the horizon", Place::Ocean, Orbit::new(0.0, 15.0, 30.0), WaterParams::STORM),
    ];
    cases.extend(others.map(|(what, place, camera, params)| (what.into(), place, camera, params)));
    for (what, place, camera, params) in cases.into_iter().take(bench.either(usize::MAX, 5)) {
        let time = Shoot::new(bench, place, camera, params)?.time(bench)?;
        bench.report(&what, time, Some(classic), json!({ "times_classic": (time / classic * 10.0).round() / 10.0 }))?;
    }
    Ok(())
}

/// A simulated river, beside a level one on a flow map in the same valley.
pub fn rivers(bench: &mut Bench) -> Result<()> {
    let gpu = bench.gpu.clone();
    for (what, camera) in [("from above", ABOVE), ("from the bank", Orbit::new(8.0, 20.0, 7.5))] {
        let mut shoot = Shoot::new(bench, Place::River, camera, WaterParams::RIVER)?;
        let map = Image::from_fn(192, 640, |x, _| [128, 160 + (x % 64) as u8, 0, 255])?
            .upload_data(&gpu.device, &gpu.queue)?;
        shoot.water.flow = Some(Patch::new(&map, Vec2::ZERO, [24.0, 80.0]));
        let level = shoot.time(bench)?;

        let valley = shoot.scenery.valley().context("the river has no valley")?;
        let mut flow = Flow::new(&gpu.device, valley.start(&valley.land)?, FlowParams::DEFAULT)?;
        for _ in 0..3 {
            gpu.submit(|encoder| flow.prepare(&gpu.queue, encoder, Duration::ZERO))?;
            gpu.wait()?;
        }
        // As late as it is in play, when the CPU cannot tell which blocks are dry.
        shoot.water.field = Some(flow.field());
        shoot.water.field.iter_mut().for_each(|field| field.lateness = Duration::from_millis(33));
        let simulated = shoot.time(bench)?;
        bench.report(&format!("drawing a river {what}"), simulated, Some(level), json!({}))?;
    }
    Ok(())
}

/// What the host's scene adds to the default, beside the same frame without it.
pub fn features(bench: &mut Bench) -> Result<()> {
    let report = |bench: &mut Bench, what: &str, time: f64, without: f64| {
        bench.report(what, time, Some(without), json!({ "added_percent": (100.0 * (time / without - 1.0)).round() }))
    };
    let (gpu, mut random) = (bench.gpu.clone(), Random::new(5, 0));
    let mut shoot = Shoot::new(bench, Place::Lagoon, TO_THE_HORIZON, WaterParams::DEFAULT)?;
    let plain = shoot.time(bench)?;
    let mut scatter = |height: f32| {
        let at = Vec2::new(random.range(-8.0, 8.0), random.range(-14.0, 3.0));
        Vec3::new(at.x, height, at.y)
    };

    shoot.water.lighting.lamps = (0..16).map(|_| Lamp::point(scatter(2.0), Vec3::splat(4.0))).collect();
    let time = shoot.time(bench)?;
    report(bench, "16 lamps", time, plain)?;
    shoot.water.lighting.lamps.clear();

    let hull = Hull::cuboid([-0.4, -0.5, -1.0], [0.4, 0.5, 1.0])?;
    shoot.water.hulls = (0..8).map(|_| hull.at(Mat4::from_translation(scatter(0.0)))).collect();
    let time = shoot.time(bench)?;
    report(bench, "8 hulls", time, plain)?;
    shoot.water.hulls.clear();

    gpu.submit(|encoder| {
        shoot.scenery.prepare(&gpu.queue, encoder, TIME, shoot.canvas.size(), Some(&mut shoot.water))
    })?;
    let time = shoot.time(bench)?;
    report(bench, "shadows", time, plain)?;

    let dive = Shoot::new(bench, Place::Lagoon, UNDER_WATER, WaterParams::DEFAULT)?.time(bench)?;
    let full_frame = Shoot::new(bench, Place::Lagoon, ABOVE, WaterParams::DEFAULT)?.time(bench)?;
    report(bench, "under water, beside a frame full of water", dive, full_frame)
}
