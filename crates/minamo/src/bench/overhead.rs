//! What has no baseline: CPU time a frame, time to the first frame, GPU memory, and loading.

use std::time::{Duration, Instant};

use anyhow::Result;
use minamo_click_wave::{ClickWave, Solver};
use minamo_core::Target;
use minamo_grab_ripple::{GrabRipple, Ripple};
use minamo_renderer::{Image, Sky};
use minamo_stage::Canvas;
use minamo_touch_ripple::TouchRipple;
use minamo_water::Water;
use serde_json::json;
use wgpu::CommandEncoder;

use super::{Bench, baseline, median, microseconds};

pub fn run(bench: &mut Bench) -> Result<()> {
    let (gpu, size) = (bench.gpu.clone(), bench.either([1920, 1080], [160, 90]));
    let (device, queue) = (&gpu.device, &gpu.queue);
    let (picture, sky, normal_map) =
        (baseline::picture(&gpu, size)?, bench.defaults.sky()?, bench.defaults.normal_map()?);
    let target = Target::new(baseline::FORMAT).depth(wgpu::TextureFormat::Depth32Float);
    let canvas = &Canvas::new(device, &target, size)?;

    let create = || {
        let mut wave = ClickWave::new(device, &target, &picture)?;
        (wave.params.solver, wave.params.rain) = (Solver::Gpu, 5.0);
        wave.drop([0.5, 0.5], Duration::ZERO).map(|()| wave)
    };
    measure(
        bench,
        "click-wave",
        canvas,
        create,
        |wave, encoder, time| wave.prepare(queue, encoder, time),
        ClickWave::draw,
    )?;
    let create = || {
        let mut ripple = GrabRipple::new(device, &target)?;
        ripple.ripples.push(Ripple::on_screen([0.5, 0.5], 0.3));
        Ok(ripple)
    };
    measure(
        bench,
        "grab-ripple",
        canvas,
        create,
        |ripple, encoder, time| ripple.prepare(queue, encoder, time, &canvas.color),
        GrabRipple::draw,
    )?;
    let create = || {
        let mut ripple = TouchRipple::new(device, &target, &picture)?;
        ripple.touch([0.5, 0.5], Duration::ZERO).map(|()| ripple)
    };
    measure(
        bench,
        "touch-ripple",
        canvas,
        create,
        |ripple, encoder, time| ripple.prepare(queue, encoder, time),
        TouchRipple::draw,
    )?;
    let create = || Water::new(device, &target, &sky.view, &normal_map);
    measure(
        bench,
        "water",
        canvas,
        create,
        |water, encoder, time| water.prepare_over(queue, encoder, time, canvas.backdrop()),
        Water::draw,
    )?;
    loading(bench)
}

fn measure<E>(
    bench: &mut Bench,
    name: &str,
    canvas: &Canvas,
    create: impl FnOnce() -> minamo_core::Result<E>,
    prepare: impl Fn(&mut E, &mut CommandEncoder, Duration) -> minamo_core::Result<()>,
    draw: impl Fn(&E, &mut wgpu::RenderPass<'_>),
) -> Result<()> {
    let gpu = bench.gpu.clone();
    let allocated =
        || gpu.wait().map(|()| gpu.device.generate_allocator_report().map(|report| report.total_allocated_bytes));
    // Uploads hold memory until a submit has carried them.
    gpu.queue.submit([]);
    let (before, start) = (allocated()?, Instant::now());
    let (mut effect, mut first_frame, mut times) = (create()?, None, vec![]);
    for frame in 1..=bench.either(120, 5) {
        gpu.submit(|encoder| {
            let preparing = Instant::now();
            prepare(&mut effect, encoder, Duration::from_secs(frame) / 60)?;
            let (prepared, mut pass) = (microseconds(preparing), canvas.clear(encoder, wgpu::Color::BLACK));
            let drawing = Instant::now();
            draw(&effect, &mut pass);
            times.push(prepared + microseconds(drawing));
            anyhow::Ok(())
        })?;
        gpu.wait()?;
        first_frame.get_or_insert(microseconds(start));
    }
    let megabytes =
        allocated()?.zip(before).map(|(after, before)| (after.saturating_sub(before) as f64 / 1e4).round() / 100.0);
    bench.report(
        &format!("{name}: CPU time of prepare and draw"),
        median(times),
        None,
        json!({ "gpu_megabytes": megabytes }),
    )?;
    bench.report(&format!("{name}: new to first frame done"), first_frame.unwrap_or_default(), None, json!({}))
}

/// From a file's bytes to a mipmapped texture.
fn loading(bench: &mut Bench) -> Result<()> {
    let (gpu, source) = (bench.gpu.clone(), image::load_from_memory(minamo_assets::PEBBLES)?.into_rgb8());
    let encode = |[width, height]: [u32; 2], format: image::ImageFormat| {
        let tiled =
            image::RgbImage::from_fn(width, height, |x, y| *source.get_pixel(x % source.width(), y % source.height()));
        let (tiled, mut bytes) = (image::DynamicImage::from(tiled), std::io::Cursor::new(vec![]));
        if format == image::ImageFormat::Hdr { tiled.into_rgb32f().into() } else { tiled }
            .write_to(&mut bytes, format)?;
        anyhow::Ok((format!("load a {width} x {height} {format:?}"), bytes.into_inner()))
    };
    let (what, bytes) = encode(bench.either([5472, 3648], [1368, 912]), image::ImageFormat::Jpeg)?;
    let start = Instant::now();
    Image::decode(&bytes)?.upload(&gpu.device, &gpu.queue)?;
    bench.report(&what, microseconds(start), None, json!({}))?;

    let (what, bytes) = encode(bench.either([4096, 2048], [1024, 512]), image::ImageFormat::Hdr)?;
    let start = Instant::now();
    Sky::from_image(&gpu.device, &gpu.queue, &Image::decode(&bytes)?)?;
    bench.report(&format!("{what} panorama"), microseconds(start), None, json!({}))
}
