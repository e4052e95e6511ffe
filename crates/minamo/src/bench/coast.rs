//! What surf, spray and rain add to a sea.

use std::time::Duration;

use anyhow::{Context, Result};
use glam::{Vec2, Vec3};
use minamo_core::{Random, Solver};
use minamo_flow::{Coast, CoastParams};
use minamo_scenery::{Orbit, Place};
use minamo_water::{Burst, WaterParams};
use serde_json::json;

use super::Bench;
use super::water::{Shoot, TIME};

const TO_THE_HORIZON: Orbit = Orbit::new(0.0, 10.0, 17.0);

/// A thin burst of spray has no froth, so all its quads are drops.
const DROPS_A_BURST: u32 = minamo_shaders::water::spray::mote::QUADS;

fn report(bench: &mut Bench, what: &str, time: f64, without: f64) -> Result<()> {
    bench.report(what, time, Some(without), json!({ "added_percent": (100.0 * (time / without - 1.0)).round() }))
}

/// A frame of a coast, with its tick of surf, beside the open sea from the same camera.
pub fn surf(bench: &mut Bench) -> Result<()> {
    let gpu = bench.gpu.clone();
    let params = bench.either(CoastParams::DEFAULT, CoastParams::LOW);
    let views = [
        ("a beach, from the sand", Place::Beach, Orbit::new(20.0, 10.0, 12.0), 0.0, WaterParams::OCEAN),
        ("a beach, from in the surf", Place::Beach, TO_THE_HORIZON, -30.0, WaterParams::OCEAN),
        ("a beach, from the air", Place::Beach, Orbit::new(0.0, 40.0, 90.0), -60.0, WaterParams::OCEAN),
        ("a storm on rocks", Place::Rocks, Orbit::new(62.0, 20.0, 44.0), -10.0, WaterParams::STORM),
    ];
    for (what, place, camera, z, sea) in views.into_iter().take(bench.either(usize::MAX, 1)) {
        let mut times = [0.0; 2];
        for (time, place) in times.iter_mut().zip([Place::Ocean, place]) {
            let mut shoot = Shoot::new(bench, place, camera, sea)?;
            shoot.scenery.focus = Vec3::Z * z;
            shoot.water.camera = shoot.scenery.camera(16.0 / 9.0);
            shoot.coast =
                shoot.scenery.coast().map(|land| Coast::new(&gpu.device, land.clone(), params)).transpose()?;
            *time = shoot.time(bench)?;
        }
        report(bench, what, times[1], times[0])?;
    }

    let Shoot { scenery, mut water, .. } = Shoot::new(bench, Place::Beach, TO_THE_HORIZON, WaterParams::OCEAN)?;
    let land = scenery.coast().context("the beach has no coast")?;
    let cases = [
        ("CPU time of a frame", params, 1.0 / 60.0, 0.0),
        ("CPU time of a frame that runs a second", params, 1.0, 0.0),
        ("CPU time of a frame that moves the grid", params, 1.0 / 60.0, 15.0),
        ("a second of surf on the CPU", CoastParams { solver: Solver::Cpu, ..params }, 1.0, 0.0),
        ("the same at the low quality", CoastParams { solver: Solver::Cpu, ..CoastParams::LOW }, 1.0, 0.0),
    ];
    for (what, params, seconds, stride) in cases {
        let mut coast = Coast::new(&gpu.device, land.clone(), params)?;
        let before = |run: u32| gpu.wait().map(|()| run);
        let time = bench.time_cpu(before, |run| {
            let time = Duration::from_secs_f64(seconds * f64::from(run) + 1e-4);
            coast.focus = Vec2::X * stride * (run % 2) as f32;
            gpu.submit(|encoder| coast.prepare(&gpu.queue, encoder, time, water.update_waves(time)?))
        })?;
        bench.report(what, time, None, json!({}))?;
    }
    Ok(())
}

/// Each beside the same sea without it.
pub fn spray(bench: &mut Bench) -> Result<()> {
    let mut shoot = Shoot::new(bench, Place::Ocean, TO_THE_HORIZON, WaterParams::OCEAN)?;
    let plain = shoot.time(bench)?;
    let mut random = Random::new(8, 0);
    let mut scatter = || Vec3::new(random.range(-12.0, 12.0), 0.0, random.range(-43.0, 2.0));
    let drops: u32 = bench.either(100_000, 5_000);
    let thrown = |_| Burst::spray(scatter(), [0.0, 8.0, 0.0], 0.01, TIME);
    shoot.water.bursts = (0..drops.div_ceil(DROPS_A_BURST)).map(thrown).collect();
    let time = shoot.time(bench)?;
    report(bench, &format!("{drops} drops, 15 to 60 m away"), time, plain)?;

    shoot.water.bursts = vec![Burst::splash([0.0, 0.0, 10.0], [0.0, -9.0, 0.0], 0.35, TIME)];
    let time = shoot.time(bench)?;
    report(bench, "a crate's splash, 7 m away", time, plain)?;

    let mut shoot = Shoot::new(bench, Place::Ocean, Orbit::new(0.0, 25.0, 6.0), WaterParams::OCEAN)?;
    let plain = shoot.time(bench)?;
    shoot.water.params.rain = 50.0;
    let time = shoot.time(bench)?;
    report(bench, "a downpour, from 2.5 m up", time, plain)
}
