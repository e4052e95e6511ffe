//! Many touch rings and many grab ripples, beside a pass or a grab for each.

use std::time::Duration;

use anyhow::Result;
use glam::{Vec2, Vec4};
use minamo_core::Random;
use minamo_grab_ripple::{GrabRipple, GrabRippleParams, Ripple};
use minamo_renderer::gpu;
use minamo_renderer::gpu::Canvas;
use minamo_touch_ripple::{TouchRipple, TouchRippleParams};
use serde_json::json;
use wgpu::BindingResource::{Sampler, TextureView as View};
use wgpu::{BufferUsages, TextureUsages, TextureView};

use super::Bench;
use super::baseline::{self, FORMAT, Shaders};

/// A baseline's pipeline with one list of items.
struct Pass<'a> {
    shaders: &'a Shaders,
    pipeline: wgpu::RenderPipeline,
    items: wgpu::Buffer,
}

impl<'a> Pass<'a> {
    fn new(bench: &Bench, shaders: &'a Shaders, vertex: &str, fragment: &str, items: &[Vec4]) -> Self {
        let padded: Vec<Vec4> = items.iter().copied().chain(std::iter::repeat(Vec4::ZERO)).take(128).collect();
        Self {
            shaders,
            pipeline: shaders.render(vertex, fragment, FORMAT),
            items: baseline::buffer(&bench.gpu, &padded, BufferUsages::UNIFORM),
        }
    }

    fn reading(&self, image: &TextureView) -> wgpu::BindGroup {
        let resources = [(0, self.items.as_entire_binding()), (1, View(image)), (2, Sampler(&self.shaders.sampler))];
        self.shaders.bind(&self.pipeline.get_bind_group_layout(0), &resources)
    }
}

fn frames(bench: &Bench) -> Result<([u32; 2], TextureView, [Canvas; 3])> {
    let size = bench.either([3840, 2160], [480, 270]);
    let canvas = || baseline::canvas(&bench.gpu, size);
    Ok((size, baseline::picture(&bench.gpu, size)?, [canvas()?, canvas()?, canvas()?]))
}

pub fn rings(bench: &mut Bench) -> Result<()> {
    let (gpu, shaders, (size, picture, [ours, theirs @ ..])) =
        (bench.gpu.clone(), Shaders::new(&bench.gpu), frames(bench)?);
    // Radii up to 24 / 120 of the height.
    let params = TouchRippleParams {
        duration: 1.0,
        amplitude: 0.004,
        frequency: 120.0,
        chirp: 0.0,
        speed: 24.0,
        ..TouchRippleParams::CLASSIC
    };
    let mut random = Random::new(1, 0);
    let rings: Vec<Vec4> =
        (0..64).map(|_| Vec4::new(random.unit(), random.unit(), random.range(0.3, 0.99), params.amplitude)).collect();
    let time_ours = |bench: &mut Bench, rings: &[Vec4]| {
        let mut ripple = TouchRipple::new(&gpu.device, &ours.target, &picture)?;
        ripple.params = params;
        rings.iter().try_for_each(|ring| ripple.touch([ring.x, ring.y], Duration::from_secs_f32(1.0 - ring.z)))?;
        bench.time(|encoder, _| {
            ripple.prepare(&gpu.queue, encoder, Duration::from_secs(1))?;
            ripple.draw(&mut ours.clear(encoder, wgpu::Color::TRANSPARENT));
            Ok(())
        })
    };

    let (our_time, pass) = (time_ours(bench, &rings)?, Pass::new(bench, &shaders, "full_screen", "ring_pass", &rings));
    let groups = [&theirs[0].color, &theirs[1].color, &picture].map(|image| pass.reading(image));
    let baseline = bench.time(|encoder, _| {
        for ring in 0..rings.len() {
            let from = if ring == 0 { 2 } else { 1 - ring % 2 };
            baseline::draw(encoder, &theirs[ring % 2].color, true, &pass.pipeline, &groups[from], ring as u32);
        }
        Ok(())
    })?;
    // One pass after another blurs a little, and is not quite a sum.
    let facts = bench.compare_frames(&ours.color, &theirs[1].color, 2.0)?;
    bench.report(&format!("64 rings at {}p", size[1]), our_time, Some(baseline), facts)?;

    let (one, plain) = (time_ours(bench, &rings[..1])?, Pass::new(bench, &shaders, "full_screen", "picture_pass", &[]));
    let group = plain.reading(&picture);
    let baseline = bench.time(|encoder, _| {
        baseline::draw(encoder, &theirs[0].color, true, &plain.pipeline, &group, 0);
        Ok(())
    })?;
    bench.report(&format!("1 ring at {}p", size[1]), one, Some(baseline), json!({ "baseline": "the plain picture" }))
}

pub fn grab(bench: &mut Bench) -> Result<()> {
    const RADIUS: f32 = 0.03;
    let (gpu, shaders, (size, picture, [ours, theirs, _])) =
        (bench.gpu.clone(), Shaders::new(&bench.gpu), frames(bench)?);
    let scene = Pass::new(bench, &shaders, "full_screen", "picture_pass", &[]);
    let scene_group = scene.reading(&picture);
    let draw_scene = |canvas: &Canvas| {
        gpu.submit(|encoder| {
            baseline::draw(encoder, &canvas.color, true, &scene.pipeline, &scene_group, 0);
            anyhow::Ok(())
        })
    };
    let copy = gpu::texture(
        &gpu.device,
        &gpu::describe("the grab", size, FORMAT, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST),
    )?;

    let mut random = Random::new(2, 0);
    for count in [1, 100, 1000] {
        let centers: Vec<Vec2> = (0..count).map(|_| Vec2::new(random.unit(), random.unit())).collect();
        let mut ripple = GrabRipple::new(&gpu.device, &ours.target)?;
        ripple.params = GrabRippleParams { power: 2.0, ..GrabRippleParams::CLASSIC };
        ripple.ripples.extend(centers.iter().map(|center| Ripple::on_screen(*center, RADIUS)));
        let record = |encoder: &mut wgpu::CommandEncoder, _| {
            ripple.prepare(&gpu.queue, encoder, Duration::ZERO, &ours.color)?;
            ripple.draw(&mut ours.resume(encoder));
            Ok(())
        };
        let (our_time, what) =
            (bench.time_after(|| draw_scene(&ours), record)?, format!("{count} small at {}p", size[1]));
        if count > 100 {
            return bench.report(&what, our_time, None, json!({}));
        }

        let items: Vec<Vec4> =
            centers.iter().map(|center| center.extend(RADIUS / ours.aspect()).extend(RADIUS)).collect();
        let pass = Pass::new(bench, &shaders, "ripple_triangle", "ripple_pass", &items);
        let group = pass.reading(&copy);
        let record = |encoder: &mut wgpu::CommandEncoder, _| {
            for item in 0..count {
                encoder.copy_texture_to_texture(
                    theirs.color.texture().as_image_copy(),
                    copy.texture().as_image_copy(),
                    copy.texture().size(),
                );
                baseline::draw(encoder, &theirs.color, false, &pass.pipeline, &group, item);
            }
            Ok(())
        };
        let baseline = bench.time_after(|| draw_scene(&theirs), record)?;
        let facts = bench.compare_frames(&ours.color, &theirs.color, 0.002 * f64::from(count))?;
        bench.report(&what, our_time, Some(baseline), facts)?;
    }
    Ok(())
}
