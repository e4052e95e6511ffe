//! The spectral sea with no drawing: its transforms and foam, and its queries.

use std::time::Duration;

use anyhow::Result;
use glam::{Mat4, Vec2};
use minamo_core::Random;
use minamo_renderer::gpu::Canvas;
use minamo_stage::BuiltIn;
use minamo_water::{Solver, Water, WaterParams, Waves};
use serde_json::json;

use super::Bench;

fn water(bench: &Bench, params: WaterParams) -> Result<Water> {
    let sky = bench.defaults.sky()?;
    let mut water = Water::new(&bench.gpu.device, &Canvas::flat_target(), &sky.view, &bench.defaults.normal_map()?)?;
    (water.params, water.sun) = (params, sky.sun);
    Ok(water)
}

pub fn transforms(bench: &mut Bench) -> Result<()> {
    let (gpu, plain) = (bench.gpu.clone(), super::plain_sea::time(bench)?);
    let memory = || gpu.device.generate_allocator_report().map(|report| report.total_allocated_bytes as f64 / 1e6);
    let mut sea = water(bench, WaterParams { solver: Solver::Gpu, ..WaterParams::OCEAN })?;
    gpu.submit(|_| anyhow::Ok(())).and_then(|()| gpu.wait())?;
    let before = memory();
    for (what, fps) in
        [("a frame at 60 Hz", 60.0), ("a frame with a tick of foam", 15.0), ("a frame after a seek", 0.01)]
    {
        let time = bench.time(|encoder, run| {
            Ok(sea.update(&gpu.queue, encoder, Duration::from_secs_f64(f64::from(run) / fps))?)
        })?;
        bench.report(
            what,
            time,
            // The plain sea has no past to work out.
            (fps > 1.0).then_some(plain),
            json!({ "gpu_mb": memory().zip(before).map(|(after, before)| (after - before).round()) }),
        )?;
    }
    let cases = [
        ("CPU time of a frame", Solver::Gpu, 0.0),
        ("CPU time while a parameter changes", Solver::Gpu, 0.01),
        ("CPU time with no compute", Solver::Cpu, 0.0),
    ];
    for (what, solver, growth) in cases {
        let time = bench.time_cpu(
            |run| gpu.wait().map(|()| run),
            |run| {
                (sea.params.solver, sea.params.wave_length) = (solver, sea.params.wave_length + growth);
                gpu.submit(|encoder| sea.update(&gpu.queue, encoder, Duration::from_secs(run.into()) / 60))
            },
        )?;
        bench.report(what, time, None, json!({}))?;
    }
    Ok(())
}

pub fn queries(bench: &mut Bench) -> Result<()> {
    let mut random = Random::new(1, 0);
    let points: Vec<Vec2> =
        (0..10_000).map(|_| Vec2::new(random.range(-200.0, 200.0), random.range(-200.0, 200.0))).collect();
    let ask = |question: &dyn Fn(Vec2) -> f32| {
        std::hint::black_box(points.iter().map(|at| question(*at)).sum::<f32>());
        Ok(())
    };
    let (gpu, params) = (bench.gpu.clone(), WaterParams::OCEAN);
    let mut waves = Waves::new(&params, Mat4::IDENTITY, Duration::ZERO, None);
    let preparing = bench.time_cpu(Ok, |run| {
        waves.update(&params, Mat4::IDENTITY, Duration::from_secs(run.into()), None);
        std::hint::black_box(waves.height_at(Vec2::ZERO));
        Ok(())
    })?;
    bench.report("a moment's first height", preparing, None, json!({}))?;
    let together = bench.time_cpu(Ok, |_| {
        std::hint::black_box(waves.heights_at(&points));
        Ok(())
    })?;
    bench.report("10,000 heights in one call", together, None, json!({}))?;
    let mut sea = water(bench, params)?;
    gpu.submit(|encoder| sea.prepare(&gpu.queue, encoder, Duration::from_secs(3)))?;
    let cases: [(&str, &dyn Fn(Vec2) -> f32); 3] = [
        ("10,000 heights", &|at| waves.height_at(at)),
        ("10,000 with normal and velocity", &|at| waves.surface_at(at).normal.y),
        ("10,000 heights on the drawn mesh", &|at| sea.height_at(at)),
    ];
    for (what, question) in cases {
        let time = bench.time_cpu(Ok, |_| ask(question))?;
        bench.report(what, time, None, json!({}))?;
    }
    Ok(())
}
