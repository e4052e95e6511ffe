//! What has no baseline: CPU time a frame, time to the first frame, and how time and memory grow with size.

use std::time::{Duration, Instant};

use anyhow::Result;
use minamo_click_wave::ClickWave;
use minamo_core::Target;
use minamo_grab_ripple::{GrabRipple, Ripple};
use minamo_renderer::gpu::Canvas;
use minamo_stage::BuiltIn;
use minamo_touch_ripple::TouchRipple;
use minamo_water::Water;
use serde_json::json;
use wgpu::{CommandEncoder, RenderPass, TextureView};

use super::{Bench, baseline, median, microseconds, rounded};
use crate::gpu::Gpu;

/// Records an effect's frame of this number, and returns the microseconds of CPU time in `prepare` and `draw`.
type Record<'a> = Box<dyn FnMut(&mut CommandEncoder, u32) -> Result<f64> + 'a>;

type Create = for<'a> fn(&'a Host) -> Result<Record<'a>>;

const EFFECTS: [(&str, Create); 4] =
    [("click-wave", click_wave), ("grab-ripple", grab_ripple), ("touch-ripple", touch_ripple), ("water", water)];

/// What a program has ready before it makes an effect.
struct Host {
    gpu: Gpu,
    canvas: Canvas,
    picture: TextureView,
    sky: TextureView,
    normal_map: TextureView,
    /// How many times the usual number of pixels and cells.
    scale: f32,
}

impl Host {
    fn new(bench: &mut Bench, scale: f32) -> Result<Self> {
        let size = bench.either([1920.0, 1080.0], [160.0, 90.0]).map(|side| (side * scale.sqrt()) as u32);
        let (gpu, target) = (bench.gpu.clone(), Target::new(baseline::FORMAT).depth(wgpu::TextureFormat::Depth32Float));
        let (canvas, picture) = (Canvas::new(&gpu.device, &target, size)?, baseline::picture(&gpu, size)?);
        Ok(Self {
            gpu,
            canvas,
            picture,
            sky: bench.defaults.sky()?.view,
            normal_map: bench.defaults.normal_map()?,
            scale,
        })
    }

    fn frames<'a, E: 'a>(
        &'a self,
        mut effect: E,
        prepare: impl Fn(&mut E, &mut CommandEncoder, Duration) -> minamo_core::Result<()> + 'a,
        draw: fn(&E, &mut RenderPass<'_>),
    ) -> Record<'a> {
        Box::new(move |encoder, frame| {
            let preparing = Instant::now();
            prepare(&mut effect, encoder, Duration::from_secs(frame.into()) / 60)?;
            let (prepared, mut pass) = (microseconds(preparing), self.canvas.clear(encoder, wgpu::Color::BLACK));
            let drawing = Instant::now();
            draw(&effect, &mut pass);
            Ok(prepared + microseconds(drawing))
        })
    }

    /// In megabytes.
    fn allocated(&self) -> Result<Option<f64>> {
        Ok(self.gpu.allocated()?.map(|bytes| bytes as f64 / 1e6))
    }
}

fn click_wave(host: &Host) -> Result<Record<'_>> {
    let mut wave = ClickWave::new(&host.gpu.device, &host.canvas.target, &host.picture)?;
    wave.params.rain = 5.0;
    wave.params.resolution = (wave.params.resolution as f32 * host.scale.sqrt()) as u32;
    wave.drop([0.5, 0.5], Duration::ZERO)?;
    Ok(host.frames(wave, |wave, encoder, time| wave.prepare(&host.gpu.queue, encoder, time), ClickWave::draw))
}

fn grab_ripple(host: &Host) -> Result<Record<'_>> {
    let mut ripple = GrabRipple::new(&host.gpu.device, &host.canvas.target)?;
    ripple.ripples.push(Ripple::on_screen([0.5, 0.5], 0.3));
    let (queue, frame) = (&host.gpu.queue, &host.canvas.color);
    let prepare = move |ripple: &mut GrabRipple, encoder: &mut CommandEncoder, time: Duration| {
        ripple.ripples[0] = Ripple::on_screen([0.4 + 0.1 * time.as_secs_f32(), 0.5], 0.3);
        ripple.prepare(queue, encoder, time, frame)
    };
    Ok(host.frames(ripple, prepare, GrabRipple::draw))
}

fn touch_ripple(host: &Host) -> Result<Record<'_>> {
    let mut ripple = TouchRipple::new(&host.gpu.device, &host.canvas.target, &host.picture)?;
    ripple.touch([0.5, 0.5], Duration::ZERO)?;
    Ok(host.frames(ripple, |ripple, encoder, time| ripple.prepare(&host.gpu.queue, encoder, time), TouchRipple::draw))
}

fn water(host: &Host) -> Result<Record<'_>> {
    let water = Water::new(&host.gpu.device, &host.canvas.target, &host.sky, &host.normal_map)?;
    let (queue, canvas) = (&host.gpu.queue, &host.canvas);
    Ok(host.frames(
        water,
        move |water, encoder, time| water.prepare_over(queue, encoder, time, canvas.backdrop()),
        Water::draw,
    ))
}

pub fn run(bench: &mut Bench) -> Result<()> {
    let (host, frames) = (Host::new(bench, 1.0)?, bench.either(240, 6));
    // A driver loads its compiler for the first pipeline, which would be one of the host's own.
    baseline::Shaders::new(&host.gpu).render("full_screen", "picture_pass", baseline::FORMAT);
    for (name, create) in EFFECTS {
        host.allocated()?;
        let start = Instant::now();
        let mut record = create(&host)?;
        let created = microseconds(start);
        let prepared = host.gpu.submit(|encoder| record(encoder, 1))?;
        host.gpu.wait()?;
        let facts = json!({ "new_us": rounded(created), "prepare_us": rounded(prepared) });
        bench.report(&format!("{name}: new to first frame done"), microseconds(start), None, facts)?;

        // A core that has slept runs the next frame several times slower, so both ways of waiting take turns.
        let mut times = [vec![], vec![]];
        for frame in 2..=frames {
            let sleeps = frame / (frames / 6) % 2 == 1;
            times[usize::from(sleeps)].push(host.gpu.submit(|encoder| record(encoder, frame))?);
            let wait = if sleeps { wgpu::PollType::wait_indefinitely() } else { wgpu::PollType::Poll };
            while !host.gpu.device.poll(wait.clone())?.is_queue_empty() {}
        }
        let [awake, slept] = times.map(median);
        let facts = json!({ "after_sleeping_us": rounded(slept) });
        bench.report(&format!("{name}: CPU time of prepare and draw"), awake, None, facts)?;
    }
    Ok(())
}

/// GPU time and memory at the usual size, and at ten times the pixels and cells.
pub fn growth(bench: &mut Bench) -> Result<()> {
    let hosts = [Host::new(bench, 1.0)?, Host::new(bench, 10.0)?];
    for (name, create) in EFFECTS {
        for host in &hosts {
            let before = host.allocated()?;
            let mut record = create(host)?;
            let time = bench.time(|encoder, frame| record(encoder, frame).map(|_| ()))?;
            let megabytes = host.allocated()?.zip(before).map(|(after, before)| rounded((after - before).max(0.0)));
            let frame = host.canvas.color.texture();
            let what = format!("{name} at {} x {}", frame.width(), frame.height());
            bench.report(&what, time, None, json!({ "gpu_megabytes": megabytes }))?;
        }
    }
    Ok(())
}
