//! A step of flowing water beside the same scheme in plain passes, and what a river costs to draw.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use glam::Vec2;
use minamo_flow::{Edges, Flow, FlowParams, FlowState, Land, Solver};
use serde_json::json;

use super::plain_flow::PlainFlow;
use super::{Bench, rounded};

/// On cells of a metre, this water takes one step in each 60th of a second.
const PARAMS: FlowParams = FlowParams { edges: Edges::Wall, traces: false, ..FlowParams::DEFAULT };

/// Steps in a timed run.
const GPU_STEPS: u32 = 16;
const CPU_STEPS: u32 = 2;

/// Waves on a metre of water, over a rough bed. With `is_river`, banks leave a winding tenth of it wet.
fn water(side: u32, is_river: bool) -> Result<FlowState> {
    let side = side as f32;
    let is_bank = |at: Vec2| is_river && (at.x - 0.2 * side * (at.y / side * 9.0).sin()).abs() > 0.05 * side;
    let ground = |at: Vec2| if is_bank(at) { 2.0 } else { 0.2 * (at.x * 0.3).sin() * (at.y * 0.23).cos() };
    let land = Land::from_fn([side; 2], 1.0, ground)?;
    Ok(FlowState::filled(land, |at| 1.0 + 0.2 * (at.x * 0.17).sin() + 0.2 * (at.y * 0.21).sin())?)
}

struct Timed {
    /// Of a step.
    time: f64,
    flow: Flow,
}

fn time(bench: &mut Bench, start: &FlowState, solver: Solver) -> Result<Timed> {
    let gpu = bench.gpu.clone();
    let steps = if solver == Solver::Gpu { GPU_STEPS } else { CPU_STEPS };
    let mut flow = Flow::new(&gpu.device, start.clone(), FlowParams { solver, ..PARAMS })?;
    let time = bench.time_solver(solver, &mut |encoder, run| {
        Ok(flow.advance(&gpu.queue, encoder, Duration::from_secs((run * steps).into()) / 60)?)
    })?;
    Ok(Timed { time: time / f64::from(steps), flow })
}

/// Of a 30th of a second with all that drawing needs: two steps, the foam and the field.
fn time_whole_frame(bench: &mut Bench, flow: &mut Flow) -> Result<f64> {
    let (gpu, first) = (bench.gpu.clone(), flow.time());
    flow.params.traces = true;
    let frames = bench.time_solver(flow.solver(), &mut |encoder, run| {
        Ok(flow.prepare(&gpu.queue, encoder, first + Duration::from_secs((2 * run).into()) / 60)?)
    });
    frames.map(f64::round)
}

fn beside_plain(bench: &mut Bench, side: u32, solver: Solver) -> Result<()> {
    let (gpu, start) = (bench.gpu.clone(), water(side, false)?);
    let before = gpu.allocated()?;
    let Timed { time: ours, mut flow } = time(bench, &start, solver)?;
    let bytes = gpu.allocated()?.zip(before).filter(|_| solver == Solver::Gpu);
    let mut plain = PlainFlow::new(&start);
    let baseline = match solver {
        Solver::Gpu => plain.time_on_gpu(bench, GPU_STEPS)? / f64::from(GPU_STEPS),
        _ => {
            let run = |()| {
                (0..CPU_STEPS).for_each(|_| plain.step());
                Ok(())
            };
            bench.time_cpu(|_| Ok(()), run)? / f64::from(CPU_STEPS)
        }
    };

    let mut saving = gpu.submit(|encoder| flow.save(encoder))?;
    gpu.wait()?;
    let depths = saving.take()?.context("the water did not arrive")?.depths();
    let apart = depths.iter().zip(plain.depths()).fold(0.0, |most, (a, b)| (a - b).abs().max(most));
    ensure!(apart < 0.02, "the two sides' depths are {apart} m apart");
    let cells = f64::from(side * side);
    let facts = json!({
        "billion_cell_steps": (cells / ours / 10.0).round() / 100.0,
        "two_steps_and_field_us": time_whole_frame(bench, &mut flow)?,
        "bytes_a_cell": bytes.map(|(after, before)| (after.saturating_sub(before) as f64 / cells).round()),
        "metres_apart": rounded(apart.into()),
    });
    bench.report(&format!("{side} x {side} on the {solver:?}"), ours, Some(baseline), facts)
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let sizes = [
        (Solver::Gpu, bench.either(&[256, 512, 1024, 2048, 4096][..], &[128])),
        (Solver::Cpu, bench.either(&[256, 512, 1024][..], &[256])),
    ];
    for (solver, sides) in sizes {
        sides.iter().try_for_each(|side| beside_plain(bench, *side, solver))?;
        let side = bench.either(2048, sides[0]);
        let all_wet = time(bench, &water(side, false)?, solver)?.time;
        let Timed { time: river, mut flow } = time(bench, &water(side, true)?, solver)?;
        let facts = json!({ "two_steps_and_field_us": time_whole_frame(bench, &mut flow)? });
        bench.report(&format!("a tenth of {side} x {side} wet, on the {solver:?}"), river, Some(all_wet), facts)?;
    }
    super::water::rivers(bench)
}
