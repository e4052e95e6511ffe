//! A whole frame of the classic click-wave: drops, a step and the picture. The baseline has jquery.ripples' structure.

use std::time::Duration;

use anyhow::Result;
use glam::Vec2;
use minamo_click_wave::{ClickWave, ClickWaveParams, Solver};
use minamo_core::Random;
use minamo_renderer::gpu;
use minamo_renderer::gpu::Canvas;
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{BufferUsages, TextureFormat, TextureUsages, TextureView};

use super::Bench;
use super::baseline::{self, Shaders};

pub fn run(bench: &mut Bench) -> Result<()> {
    let (gpu, size, cells) = (bench.gpu.clone(), bench.either([1920, 1080], [480, 270]), bench.either(512, 128));
    if !gpu.device.features().contains(wgpu::Features::FLOAT32_FILTERABLE) {
        eprintln!("The case `frame` is left out: its baseline filters f32 textures, and this device cannot.");
        return Ok(());
    }
    let (picture, ours, theirs) =
        (baseline::picture(&gpu, size)?, baseline::canvas(&gpu, size)?, baseline::canvas(&gpu, size)?);
    for drops in [1, 100] {
        let mut wave = ClickWave::new(&gpu.device, &ours.target, &picture)?;
        (wave.params, wave.aspect) =
            (ClickWaveParams { resolution: cells, solver: Solver::Gpu, ..ClickWaveParams::CLASSIC }, 1.0);
        let our_time = bench.time(|encoder, run| {
            for cell in drop_cells(run, drops, cells) {
                wave.drop((cell + 0.5) / cells as f32, Duration::from_secs((run - 1).into()) / 60)?;
            }
            wave.prepare(&gpu.queue, encoder, Duration::from_secs(run.into()) / 60)?;
            wave.draw(&mut ours.clear(encoder, wgpu::Color::TRANSPARENT));
            Ok(())
        })?;
        for (in_compute, stage) in [(false, "fragment"), (true, "compute")] {
            let baseline = ping_pong(bench, &picture, &theirs, cells, drops, in_compute)?;
            let facts = bench.compare_frames(&ours.color, &theirs.color, 0.5)?;
            bench.report(
                &format!("{drops} a frame at {}p, baseline in {stage}", size[1]),
                our_time,
                Some(baseline),
                facts,
            )?;
        }
    }
    Ok(())
}

/// Clear of the rim, which the baseline's drops would write to.
fn drop_cells(run: u32, drops: u32, cells: u32) -> impl Iterator<Item = Vec2> {
    let mut random = Random::new(run.into(), 0);
    (0..drops).map(move |_| (Vec2::new(random.unit(), random.unit()) * (cells - 44) as f32).floor() + 22.0)
}

fn ping_pong(
    bench: &mut Bench,
    picture: &TextureView,
    canvas: &Canvas,
    cells: u32,
    drops: u32,
    in_compute: bool,
) -> Result<f64> {
    let (gpu, shaders, format) = (bench.gpu.clone(), Shaders::new(&bench.gpu), TextureFormat::Rgba32Float);
    let usage = TextureUsages::TEXTURE_BINDING
        | if in_compute { TextureUsages::STORAGE_BINDING } else { TextureUsages::RENDER_ATTACHMENT };
    let create = || gpu::texture(&gpu.device, &gpu::describe("the state", [cells; 2], format, usage));
    let state = [create()?, create()?];
    // A dispatch has no instance index, so each drop binds its own place in the buffer.
    let items = baseline::buffer(&gpu, &[[0.0_f32; 4]; 128 + 16 * 100], BufferUsages::UNIFORM);
    let item = |index: u32| {
        (
            0,
            wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &items,
                offset: u64::from(index) * 256,
                size: wgpu::BufferSize::new(2048),
            }),
        )
    };

    let passes = ["drop_pass", "step_pass"].map(|entry| shaders.render("full_screen", entry, format));
    let dispatches = ["drop_dispatch", "step_dispatch"].map(|entry| shaders.compute(entry));
    let bind = |index: u32, now: usize| match (in_compute, usize::from(index == drops)) {
        (false, kind) => shaders.bind(&passes[kind].get_bind_group_layout(0), &[item(index), (3, View(&state[now]))]),
        (true, kind) => {
            let resources = [item(index), (3, View(&state[now])), (4, View(&state[1 - now]))];
            shaders.bind(&dispatches[kind].get_bind_group_layout(0), &resources[kind..])
        }
    };
    let groups: Vec<[wgpu::BindGroup; 2]> = (0..=drops).map(|index| [bind(index, 0), bind(index, 1)]).collect();
    let refract = shaders.render("full_screen", "refract_pass", baseline::FORMAT);
    let refract_groups = state.each_ref().map(|state| {
        shaders.bind(
            &refract.get_bind_group_layout(0),
            &[item(0), (1, View(picture)), (2, Sampler(&shaders.sampler)), (3, View(state))],
        )
    });

    let mut now = 0;
    bench.time(|encoder, run| {
        let centers: Vec<[Vec2; 32]> = drop_cells(run, drops, cells).map(|cell| [cell; 32]).collect();
        gpu.queue.write_buffer(&items, 0, bytemuck::cast_slice(&centers));
        let kinds = (0..=drops).map(|index| usize::from(index == drops)).zip(&groups);
        if in_compute {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            for (kind, groups) in kinds {
                pass.set_pipeline(&dispatches[kind]);
                pass.set_bind_group(0, &groups[now], &[]);
                pass.dispatch_workgroups(cells / 16, cells / 16, 1);
                now = 1 - now;
            }
        } else {
            for (kind, groups) in kinds {
                baseline::draw(encoder, &state[1 - now], true, &passes[kind], &groups[now], 0);
                now = 1 - now;
            }
        }
        baseline::draw(encoder, &canvas.color, true, &refract, &refract_groups[now], 0);
        Ok(())
    })
}
