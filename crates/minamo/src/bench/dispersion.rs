//! A frame of the dispersive model, which is one step, beside the same series run one pass at a time.

use std::time::Duration;

use anyhow::Result;
use glam::uvec2;
use minamo_click_wave::{ClickWaveParams, Edges, Simulation, Solver};
use serde_json::json;
use wgpu::BufferUsages;

use super::Bench;
use super::baseline::{self, Shaders};
use super::solver::{compare, heights};

/// The frame by which a lattice of drops has stirred every cell.
const SETTLED: u32 = 60;

/// Where the plain forms start, and what they run.
struct Plain {
    side: usize,
    /// The heights, those one step ago, and two sums.
    planes: [Vec<f32>; 4],
    wet: Vec<f32>,
    /// The weights of the heights, of the stencil and of the older sum in each pass, and 1 in the last.
    passes: Vec<[f32; 4]>,
    keep: f32,
    blur: f32,
}

fn time_of(frame: u32) -> Duration {
    Duration::from_secs(frame.into()) / 60
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let gpu = bench.gpu.clone();
    for (solver, name) in [(Solver::Gpu, "GPU"), (Solver::Cpu, "CPU")] {
        for &side in bench.either(&[256, 384, 512][..], &[256]) {
            let params = ClickWaveParams { solver, resolution: side, edges: Edges::Reflect, ..ClickWaveParams::STONE };
            let mut water = Simulation::new(&gpu.device, 1.0, params)?;
            (0..16).try_for_each(|i| water.drop((uvec2(i % 4, i / 4).as_vec2() + 0.4) / 4.0, Duration::ZERO))?;
            let [before, now] = [SETTLED - 1, SETTLED].map(|frame| {
                gpu.submit(|encoder| water.advance(&gpu.queue, encoder, time_of(frame)))?;
                heights(&gpu, &water)
            });
            let mut plain = Plain::new(&water, side as usize, now?, before?);

            let ours = bench.time_solver(solver, &mut |encoder, run| {
                Ok(water.advance(&gpu.queue, encoder, time_of(SETTLED + run))?)
            })?;
            let baseline = match solver {
                Solver::Gpu => plain.time_on_gpu(bench)?,
                _ => bench.time_solver(solver, &mut |_, _| {
                    plain.step();
                    Ok(())
                })?,
            };
            let mut facts = compare(&heights(&gpu, &water)?, &plain.planes[0])?;
            let done = SETTLED + bench.runs().0 + bench.runs().1;
            let whole = bench.time_solver(solver, &mut |encoder, run| {
                Ok(water.prepare(&gpu.queue, encoder, time_of(done + run))?)
            })?;
            facts["with_the_field_us"] = json!(whole.round());
            bench.report(&format!("{side} x {side} on the {name}"), ours, Some(baseline), facts)?;
        }
    }
    Ok(())
}

impl Plain {
    fn new(water: &Simulation, side: usize, now: Vec<f32>, before: Vec<f32>) -> Self {
        let series = water.series();
        let mut passes: Vec<[f32; 4]> = series.terms.iter().rev().skip(1).map(|term| [*term, 2.0, 1.0, 0.0]).collect();
        // The first sum is a multiple of the heights, and needs no pass of its own.
        let (top, last) = (series.terms[passes.len()], passes.len() - 1);
        passes[0] = [passes[0][0], 2.0 * top, 0.0, 0.0];
        passes[1] = [passes[1][0] - top, 2.0, 0.0, 0.0];
        passes[last] = [passes[last][0], 1.0, 1.0, 1.0];
        let is_wet = |i: usize| [i % side, i / side].iter().all(|at| (1..side - 1).contains(at));
        let wet = (0..side * side).map(|i| f32::from(is_wet(i))).collect();
        let planes = [now, before, vec![0.0; side * side], vec![0.0; side * side]];
        Self { side, planes, wet, passes, keep: series.keep, blur: series.blur }
    }

    fn step(&mut self) {
        let (side, [now, before, last, older]) = (self.side, &mut self.planes);
        let inner = side + 1..side * (side - 1) - 1;
        let wet = &self.wet[inner.clone()];
        for (index, [own, spread, back, _]) in self.passes.iter().copied().enumerate() {
            let source = if index == 0 { &*now } else { &*last };
            plain_pass(&mut older[inner.clone()], source, side, &now[inner.clone()], wet, [own, spread, -back]);
            std::mem::swap(last, older);
        }
        before.iter_mut().zip(&*last).for_each(|(before, middle)| *before = middle - *before);
        let weights = [self.keep * (1.0 - self.blur), self.keep * self.blur, 1.0];
        plain_pass(&mut last[inner.clone()], before, side, &before[inner], wet, weights);
        self.planes[..3].rotate_right(1);
    }

    fn time_on_gpu(&mut self, bench: &mut Bench) -> Result<f64> {
        let (gpu, shaders, side) = (bench.gpu.clone(), Shaders::new(&bench.gpu), self.side as u32);
        let [term, finish] = ["plain_term", "plain_finish"].map(|entry| shaders.compute(entry));
        let uniform = |pass: &[f32; 4]| {
            baseline::buffer(
                &gpu,
                &[[[side as f32, side as f32, self.keep, self.blur], *pass]; 64],
                BufferUsages::UNIFORM,
            )
        };
        let items: Vec<wgpu::Buffer> = self.passes.iter().map(uniform).collect();
        let wet = baseline::buffer(&gpu, &self.wet, BufferUsages::STORAGE);
        let mut planes = self.planes.each_ref().map(|plane| baseline::buffer(&gpu, plane, BufferUsages::STORAGE));
        let time = bench.time(|encoder, _| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            let mut dispatch = |pipeline: &wgpu::ComputePipeline, buffers: &[(u32, &wgpu::Buffer)]| {
                let resources: Vec<_> =
                    buffers.iter().map(|(binding, buffer)| (*binding, buffer.as_entire_binding())).collect();
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, &shaders.bind(&pipeline.get_bind_group_layout(0), &resources), &[]);
                pass.dispatch_workgroups(side.div_ceil(32), side.div_ceil(8), 1);
            };
            let [now, before, last, older] = &mut planes;
            for (index, items) in items.iter().enumerate() {
                let source = if index == 0 { &*now } else { &*last };
                dispatch(&term, &[(0, items), (5, source), (6, older), (7, &wet), (8, now), (9, before)]);
                std::mem::swap(last, older);
            }
            dispatch(&finish, &[(0, &items[0]), (5, before), (6, last), (7, &wet)]);
            planes[..3].rotate_right(1);
            Ok(())
        })?;
        self.planes[0] = baseline::read(&gpu, &planes[0])?;
        Ok(time)
    }
}

/// Sets each cell inside the rim from `other`, the stencil of `source`, and itself. As a function of its own, with slices
/// of one length, the compiler vectorises it.
#[inline(never)]
fn plain_pass(out: &mut [f32], source: &[f32], side: usize, other: &[f32], wet: &[f32], weights: [f32; 3]) {
    let count = out.len();
    let at = |dx: usize, dy: usize| &source[dy * side + dx..][..count];
    let (a, b, c, d, e, f, g, h, i) =
        (at(0, 0), at(1, 0), at(2, 0), at(0, 1), at(1, 1), at(2, 1), at(0, 2), at(1, 2), at(2, 2));
    let (other, wet) = (&other[..count], &wet[..count]);
    for x in 0..count {
        let stencil = (b[x] + h[x] + d[x] + f[x] - e[x]) * 0.25 + (a[x] + c[x] + g[x] + i[x]) * 0.0625;
        out[x] = wet[x] * (weights[0] * other[x] + weights[1] * stencil + weights[2] * out[x]);
    }
}
