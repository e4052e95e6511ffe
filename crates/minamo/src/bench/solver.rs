//! The solvers alone, 16 steps a frame, beside plain ones that start from the same water.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use glam::Vec2;
use minamo_click_wave::{ClickWaveParams, Edges, Simulation, Solver, Stencil};
use serde_json::{Value, json};
use wgpu::BufferUsages;

use super::baseline::{self, Shaders};
use super::{Bench, median, microseconds, rounded};
use crate::gpu::Gpu;

const STEPS: u32 = 16;
const RATE: u32 = 60 * STEPS;

/// Waves from a lattice of drops have reached every cell by this step.
const SETTLED: u32 = 96;

fn time_of(step: u32) -> Duration {
    Duration::from_secs(step.into()) / RATE
}

fn classic(solver: Solver, loss: f32) -> ClickWaveParams {
    ClickWaveParams { solver, loss, rate: RATE as f32, ..ClickWaveParams::CLASSIC }
}

fn calm_water(gpu: &Gpu, [width, height]: [u32; 2], params: ClickWaveParams) -> Result<Simulation> {
    Ok(Simulation::new(
        &gpu.device,
        width as f32 / height as f32,
        ClickWaveParams { resolution: width.max(height), ..params },
    )?)
}

/// Fills the water with waves, and returns its heights now and one step ago.
fn stir(gpu: &Gpu, water: &mut Simulation, size: [u32; 2]) -> Result<[Vec<f32>; 2]> {
    let [across, down] = size.map(|side| side.div_ceil(90));
    for index in 0..across * down {
        water.drop(
            (glam::uvec2(index % across, index / across).as_vec2() + 0.5) / glam::uvec2(across, down).as_vec2(),
            Duration::ZERO,
        )?;
    }
    let mut heights_after = |step: u32| {
        gpu.submit(|encoder| water.advance(&gpu.queue, encoder, time_of(step)))?;
        heights(gpu, water)
    };
    let before = heights_after(SETTLED - 1)?;
    Ok([heights_after(SETTLED)?, before])
}

pub fn heights(gpu: &Gpu, water: &Simulation) -> Result<Vec<f32>> {
    let mut heights = gpu.submit(|encoder| water.read_heights(encoder))?;
    gpu.wait()?;
    heights.take()?.context("the heights did not arrive")
}

/// The largest difference as a share of the largest height. It fails where that is more than rounding.
pub fn compare(ours: &[f32], baseline: &[f32]) -> Result<Value> {
    let largest = |heights: &mut dyn Iterator<Item = f32>| heights.map(f32::abs).max_by(f32::total_cmp).unwrap_or(0.0);
    let difference =
        largest(&mut ours.iter().zip(baseline).map(|(a, b)| a - b)) / largest(&mut baseline.iter().copied());
    ensure!(
        ours.len() == baseline.len() && difference < 5e-3,
        "the two sides computed different heights, {difference} apart"
    );
    Ok(json!({ "largest_difference": rounded(difference.into()) }))
}

fn time_steps(bench: &mut Bench, water: &mut Simulation) -> Result<f64> {
    let queue = bench.gpu.queue.clone();
    bench.time(|encoder, run| Ok(water.advance(&queue, encoder, time_of(SETTLED + run * STEPS))?))
}

/// Keeps a GPU busy for a moment. An idle one slows its clock several times over, and a short case would end before
/// it is back to speed.
pub fn wake(gpu: &Gpu) -> Result<()> {
    let (mut water, start) = (calm_water(gpu, [2048; 2], classic(Solver::Auto, 0.0))?, Instant::now());
    water.drop(Vec2::splat(0.5), Duration::ZERO)?;
    for run in (1..).take_while(|_| start.elapsed() < Duration::from_millis(500)) {
        gpu.submit(|encoder| water.advance(&gpu.queue, encoder, time_of(run * 50 * STEPS)))?;
        gpu.wait()?;
    }
    Ok(())
}

pub fn on_gpu(bench: &mut Bench) -> Result<()> {
    let (gpu, params) = (bench.gpu.clone(), classic(Solver::Gpu, 0.0025));
    let full =
        [[256, 256], [512, 512], [1001, 777], [1024, 1024], [2048, 2048], [3001, 1203], [4096, 4096], [8192, 8192]];
    let fits =
        |size: &&[u32; 2]| u64::from(size[0] * size[1] * 4) <= gpu.device.limits().max_storage_buffer_binding_size;
    for &size in bench.either(&full[..], &[[256, 256], [301, 177]]).iter().filter(fits) {
        let mut water = calm_water(&gpu, size, params)?;
        let start = stir(&gpu, &mut water, size)?;
        let ours = time_steps(bench, &mut water)?;
        let (baseline, plain) = plain_kernel(bench, size, params.loss, &start)?;
        let mut facts = compare(&heights(&gpu, &water)?, &plain)?;
        facts["billion_cells_a_second"] = json!((f64::from(size[0] * size[1] * STEPS) / ours / 100.0).round() / 10.0);
        bench.report(&format!("{} x {}", size[0], size[1]), ours, Some(baseline), facts)?;

        if size == bench.either([4096, 4096], [256, 256]) {
            let mut walled = calm_water(&gpu, size, ClickWaveParams { edges: Edges::Absorb, ..params })?;
            walled.set_obstacles(Some(Stencil::from_fn(1024, 1024, |uv| ((uv * 9.0).fract() - 0.2).length() < 0.15)?));
            stir(&gpu, &mut walled, size)?;
            let with_walls = time_steps(bench, &mut walled)?;
            bench.report(
                "the same with obstacles and absorbing edges",
                with_walls,
                Some(ours),
                json!({ "baseline": "ours without them" }),
            )?;
        }
    }
    Ok(())
}

fn plain_kernel(bench: &mut Bench, size: [u32; 2], loss: f32, start: &[Vec<f32>; 2]) -> Result<(f64, Vec<f32>)> {
    let (gpu, shaders) = (bench.gpu.clone(), Shaders::new(&bench.gpu));
    let pipeline = shaders.compute("plain_step");
    let items =
        baseline::buffer(&gpu, &[[size[0] as f32, size[1] as f32, 1.0 - loss, 0.0]; 128], BufferUsages::UNIFORM);
    let state = start.each_ref().map(|heights| baseline::buffer(&gpu, heights, BufferUsages::STORAGE));
    let groups = [0, 1].map(|now| {
        let resources = [
            (0, items.as_entire_binding()),
            (5, state[now].as_entire_binding()),
            (6, state[1 - now].as_entire_binding()),
        ];
        shaders.bind(&pipeline.get_bind_group_layout(0), &resources)
    });
    let time = bench.time(|encoder, _| {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        for group in groups.iter().cycle().take(STEPS as usize) {
            pass.set_bind_group(0, group, &[]);
            pass.dispatch_workgroups(size[0].div_ceil(32), size[1].div_ceil(8), 1);
        }
        Ok(())
    })?;

    Ok((time, baseline::read(&gpu, &state[0])?))
}

pub fn on_cpu(bench: &mut Bench) -> Result<()> {
    let full = [
        ([256, 256], 0.0025),
        ([512, 512], 0.0025),
        ([1001, 777], 0.0025),
        ([2048, 2048], 0.0025),
        ([1024, 1024], 0.02),
    ];
    let (gpu, (warm_up, counted)) = (bench.gpu.clone(), bench.runs());
    for &(size, loss) in bench.either(&full[..], &full[..2]) {
        let mut water = calm_water(&gpu, size, classic(Solver::Cpu, loss))?;
        let [mut h, mut p] = stir(&gpu, &mut water, size)?;
        let (mut ours, mut baseline, mut encoder) =
            (vec![], vec![], gpu.device.create_command_encoder(&Default::default()));
        for run in 1..=warm_up + counted {
            let start = Instant::now();
            water.advance(&gpu.queue, &mut encoder, time_of(SETTLED + run * STEPS))?;
            ours.push(microseconds(start));
        }
        for _ in 1..=warm_up + counted {
            let start = Instant::now();
            for _ in 0..STEPS {
                plain_loop(&h, &mut p, size.map(|side| side as usize), 1.0 - loss);
                std::mem::swap(&mut h, &mut p);
            }
            baseline.push(microseconds(start));
        }
        let what = format!("{} x {}{}", size[0], size[1], if loss > 0.01 { ", dying away" } else { "" });
        let [ours, baseline] = [ours, baseline].map(|mut times| median(times.split_off(warm_up as usize)));
        bench.report(&what, ours, Some(baseline), compare(&heights(&gpu, &water)?, &h)?)?;
    }
    Ok(())
}

fn plain_loop(h: &[f32], p: &mut [f32], [width, height]: [usize; 2], keep: f32) {
    for y in 1..height - 1 {
        for i in y * width + 1..(y + 1) * width - 1 {
            let (above, below) = (i - width, i + width);
            let sum =
                h[above - 1] + h[above] + h[above + 1] + h[i - 1] + h[i + 1] + h[below - 1] + h[below] + h[below + 1];
            p[i] = (sum / 4.0 - p[i]).clamp(-1.0, 1.0) * keep;
        }
    }
}

/// A whole `prepare` in the first second after a few drops, beside the same with waves everywhere.
pub fn sparse(bench: &mut Bench) -> Result<()> {
    let gpu = bench.gpu.clone();
    for (solver, name, side) in
        [(Solver::Gpu, "GPU", bench.either(4096, 768)), (Solver::Cpu, "CPU", bench.either(2048, 768))]
    {
        let mut water = calm_water(&gpu, [side; 2], classic(solver, 0.0025))?;
        stir(&gpu, &mut water, [side; 2])?;
        let baseline = bench.time_solver(solver, &mut |encoder, run| {
            Ok(water.prepare(&gpu.queue, encoder, time_of(SETTLED + run * STEPS))?)
        })?;
        let (warm_up, counted) = bench.runs();
        for (what, drops) in [("one drop", &[0.5][..]), ("drops in opposite corners", &[0.05, 0.95])] {
            let ours = bench.time_solver(solver, &mut |encoder, run| {
                if run == 1 || run == warm_up + 1 {
                    water.reset();
                    drops.iter().try_for_each(|at| water.drop(Vec2::splat(*at), Duration::ZERO))?;
                }
                Ok(water.prepare(
                    &gpu.queue,
                    encoder,
                    time_of(if run > warm_up { run - warm_up } else { run } * STEPS),
                )?)
            })?;
            let facts = json!({ "baseline": "ours, all active", "median_age_in_steps": (counted / 2 + 1) * STEPS });
            bench.report(&format!("{what}, {side} x {side}, {name}"), ours, Some(baseline), facts)?;
        }
    }
    Ok(())
}
