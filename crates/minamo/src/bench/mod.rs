//! `minamo bench`: each effect beside a competent version of how it is usually done, in one run.
//! `docs/performance.md` describes the cases.

mod baseline;
mod coast;
mod dispersion;
mod export;
mod flow;
mod frame;
mod loading;
mod overhead;
mod plain_flow;
mod plain_sea;
mod ripples;
mod sea;
mod solver;
mod water;

use std::io::Write;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use minamo_click_wave::Solver;
use minamo_core::find_name;
use serde_json::{Value, json};

use crate::gpu::Gpu;
use crate::player::{Defaults, GpuTimer};

#[derive(clap::Args)]
pub struct Options {
    /// Only these: overhead, solver-gpu, solver-cpu, dispersion, frame, sparse, rings, grab, water, lighting, sea, queries, flow, coast, spray, export, growth, loading
    #[arg(value_name = "CASE")]
    cases: Vec<String>,
    /// Small sizes and few runs, to end within a minute on a software adapter
    #[arg(long)]
    quick: bool,
    /// Print a JSON list
    #[arg(long)]
    json: bool,
}

type Case = fn(&mut Bench) -> Result<()>;

const CASES: [(&str, Case); 18] = [
    // First, or the driver would have the effects' pipelines in its cache.
    ("overhead", overhead::run),
    ("solver-gpu", solver::on_gpu),
    ("solver-cpu", solver::on_cpu),
    ("dispersion", dispersion::run),
    ("frame", frame::run),
    ("sparse", solver::sparse),
    ("rings", ripples::rings),
    ("grab", ripples::grab),
    ("water", water::presets),
    ("lighting", water::features),
    ("sea", sea::transforms),
    ("queries", sea::queries),
    ("flow", flow::run),
    ("coast", coast::surf),
    ("spray", coast::spray),
    ("export", export::run),
    ("growth", overhead::growth),
    ("loading", loading::run),
];

struct Bench {
    gpu: Gpu,
    defaults: Defaults,
    timer: Option<GpuTimer>,
    quick: bool,
    json: bool,
    case: &'static str,
    rows: Vec<Value>,
}

pub fn run(options: &Options) -> Result<()> {
    let chosen = options
        .cases
        .iter()
        .map(|name| find_name("case", name, CASES.map(|(name, _)| name)))
        .collect::<Result<Vec<_>, _>>()?;
    let gpu = Gpu::headless()?;
    let (defaults, timer, info) =
        (Defaults::new(&gpu.device, &gpu.queue), GpuTimer::new(&gpu)?, gpu.adapter.get_info());
    let mut bench = Bench { gpu, defaults, timer, quick: options.quick, json: options.json, case: "", rows: vec![] };
    if !options.json {
        let header = format!("{:<11} {:<46} {:>11} {:>11} {:>7}", "CASE", "WHAT", "OURS us", "BASELINE us", "RATIO");
        writeln!(
            std::io::stdout(),
            "{} ({:?}), {} threads\n\n{header}",
            info.name,
            info.backend,
            rayon::current_num_threads()
        )?;
    }
    for (_, (name, case)) in
        CASES.into_iter().enumerate().filter(|(index, _)| chosen.is_empty() || chosen.contains(index))
    {
        bench.case = name;
        case(&mut bench).with_context(|| format!("the case {name} failed"))?;
    }
    if options.json {
        writeln!(std::io::stdout(), "{:#}", json!(bench.rows))?;
    }
    Ok(())
}

impl Bench {
    /// The full benchmark's value, or the quick one's.
    fn either<T>(&self, full: T, quick: T) -> T {
        if self.quick { quick } else { full }
    }

    /// The runs that are thrown away, and those that count. Both sides of a case make the same number.
    fn runs(&self) -> (u32, u32) {
        self.either((20, 41), (1, 3))
    }

    /// The median GPU time, in microseconds, of what `record` records. It is told the run's number, from 1.
    fn time(&mut self, record: impl FnMut(&mut wgpu::CommandEncoder, u32) -> Result<()>) -> Result<f64> {
        self.time_after(|| Ok(()), record)
    }

    /// As `time`, with an untimed step before each run.
    fn time_after(
        &mut self,
        mut before: impl FnMut() -> Result<()>,
        mut record: impl FnMut(&mut wgpu::CommandEncoder, u32) -> Result<()>,
    ) -> Result<f64> {
        let is_software = self.gpu.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        if !is_software && !self.quick {
            solver::wake(&self.gpu)?;
        }
        let ((warm_up, counted), mut times) = (self.runs(), vec![]);
        for run in 1..=warm_up + counted {
            before()?;
            self.gpu.wait()?;
            let start = Instant::now();
            self.gpu.submit(|encoder| {
                self.timer.iter_mut().for_each(|timer| timer.start(encoder));
                let recorded = record(encoder, run);
                self.timer.iter_mut().for_each(|timer| timer.stop(encoder));
                recorded
            })?;
            self.gpu.wait()?;
            let (wall, stamped) = (microseconds(start), self.timer.as_mut().map(GpuTimer::take).transpose()?.flatten());
            // A software adapter's timestamps do not wait for its drawing.
            times.push(stamped.filter(|_| !is_software).unwrap_or(wall));
        }
        Ok(median(times.split_off(warm_up as usize)))
    }

    /// The median wall time of `work`, after `before`, which is told the run's number.
    fn time_cpu<T>(
        &self,
        mut before: impl FnMut(u32) -> Result<T>,
        mut work: impl FnMut(T) -> Result<()>,
    ) -> Result<f64> {
        let (warm_up, counted) = self.runs();
        let run = |run: u32| {
            let (input, start) = (before(run)?, Instant::now());
            work(input).map(|()| microseconds(start))
        };
        Ok(median((1..=warm_up + counted).map(run).collect::<Result<Vec<_>>>()?.split_off(warm_up as usize)))
    }

    /// GPU time for the GPU's solver, and wall time for the CPU's.
    fn time_solver(
        &mut self,
        solver: Solver,
        record: &mut dyn FnMut(&mut wgpu::CommandEncoder, u32) -> Result<()>,
    ) -> Result<f64> {
        let gpu = self.gpu.clone();
        match solver {
            Solver::Gpu => self.time(record),
            _ => {
                // The submit is not timed, but it frees the uploads.
                let flush = |run: u32| gpu.submit(|_| anyhow::Ok(())).and_then(|()| gpu.wait()).map(|()| run);
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                self.time_cpu(flush, |run| record(&mut encoder, run))
            }
        }
    }

    /// Adds a row. `extra` is a JSON object of further facts.
    fn report(&mut self, what: &str, ours: f64, baseline: Option<f64>, extra: Value) -> Result<()> {
        let (ratio, adapter) = (baseline.map(|baseline| baseline / ours), self.gpu.adapter.get_info().name);
        let mut row = json!({ "case": self.case, "what": what, "ours_us": ours, "baseline_us": baseline, "ratio": ratio, "adapter": adapter });
        let mut facts = String::new();
        for (key, value) in extra.as_object().into_iter().flatten() {
            row[key] = value.clone();
            facts += &format!("  {key}={value}");
        }
        self.rows.push(row);
        if !self.json {
            let [baseline, ratio] =
                [baseline.map(|time| format!("{time:.1}")), ratio.map(|ratio| format!("{ratio:.2}x"))]
                    .map(Option::unwrap_or_default);
            writeln!(std::io::stdout(), "{:<11} {what:<46} {ours:>11.1} {baseline:>11} {ratio:>7}{facts}", self.case)?;
        }
        Ok(())
    }

    /// The mean difference of two frames in 255ths, which must be at most `limit`.
    fn compare_frames(&self, ours: &wgpu::TextureView, baseline: &wgpu::TextureView, limit: f64) -> Result<Value> {
        let (ours, baseline) = (self.gpu.read(ours.texture())?, self.gpu.read(baseline.texture())?);
        let mean = ours.iter().zip(&baseline).map(|(a, b)| f64::from(a.abs_diff(*b))).sum::<f64>() / ours.len() as f64;
        ensure!(mean <= limit, "the two sides drew different frames, {mean:.2}/255 apart on average");
        Ok(json!({ "mean_difference": rounded(mean) }))
    }
}

fn microseconds(since: Instant) -> f64 {
    since.elapsed().as_secs_f64() * 1e6
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// To two significant digits.
fn rounded(number: f64) -> f64 {
    format!("{number:.1e}").parse().unwrap_or(number)
}
