//! Every effect, in every kind of host.

use glam::Vec3;
use minamo::gpu::Gpu;
use minamo_click_wave::{ClickWave, Geometry, Solver};
use minamo_core::{Camera, Encoding, Result, Target, Viewport};
use minamo_grab_ripple::{GrabRipple, Ripple};
use minamo_renderer::{Backdrop, Grab, Picture, gpu};
use minamo_stage::{Canvas, Finish, Present};
use minamo_touch_ripple::{Sprite, TouchRipple};
use minamo_water::Water;
use wgpu::TextureFormat::*;
use wgpu::{CommandEncoder, TextureUsages, TextureView};

use crate::check;
use crate::rig::{self, Rig, Shot, assert_fails, plain_target, secs};
use crate::water::{bumpy_normals, direction_sky};

const SIZE: [u32; 2] = [96, 64];
const WHOLE: Viewport = Viewport::new(0, 0, 96, 64);

pub enum Guest {
    Wave(Box<ClickWave>),
    Touch(Box<TouchRipple>),
    Grab(Box<GrabRipple>),
    Water(Box<Water>),
}

impl Guest {
    /// Effect `kind` of four, disturbed by `amount`. With a camera it stands in the world.
    pub fn new(
        rig: &Rig,
        kind: usize,
        target: &Target,
        picture: Picture,
        camera: Option<Camera>,
        amount: f32,
    ) -> Result<Self> {
        Ok(match kind {
            0 => {
                let mut wave = ClickWave::new(&rig.device, target, picture)?;
                (wave.params.resolution, wave.params.drop_size, wave.camera) = (96, 0.1, camera.unwrap_or(wave.camera));
                wave.set_mesh(camera.map(|_| Geometry::quad()).as_ref())?;
                wave.drop_scaled([0.5, 0.5], secs(0.0), 1.0, amount)?;
                Self::Wave(wave.into())
            }
            1 => {
                let mut ripple = TouchRipple::new(&rig.device, target, picture)?;
                (ripple.sprite, ripple.camera) = (camera.map(|_| Sprite::default()), camera.unwrap_or(ripple.camera));
                ripple.touch_scaled([0.5, 0.5], secs(0.0), amount)?;
                Self::Touch(ripple.into())
            }
            2 => {
                let mut ripple = GrabRipple::new(&rig.device, target)?;
                (ripple.camera, ripple.params.power, ripple.params.period) =
                    (camera.unwrap_or(ripple.camera), 70.0, 6.0);
                ripple.ripples.push(
                    camera
                        .map_or(Ripple::on_screen([0.8, 0.5], 0.6), |_| Ripple::facing(Vec3::ZERO, 0.8))
                        .strength(amount),
                );
                Self::Grab(ripple.into())
            }
            _ => {
                let mut water = Water::new(&rig.device, target, &direction_sky(rig).view, &bumpy_normals(rig))?;
                (water.params.endless, water.params.size, water.params.depth, water.params.glitter) =
                    (false, 3.0, 1.0, 0.0);
                (water.params.normal_strength, water.camera) = (amount, camera.unwrap_or(water.camera));
                Self::Water(water.into())
            }
        })
    }

    pub fn prepare(
        &mut self,
        rig: &Rig,
        encoder: &mut CommandEncoder,
        backdrop: Backdrop<'_>,
        seconds: f64,
    ) -> Result<()> {
        let (queue, time) = (&rig.queue, secs(seconds));
        match self {
            Self::Wave(wave) => wave.prepare(queue, encoder, time),
            Self::Touch(ripple) => ripple.prepare(queue, encoder, time),
            Self::Grab(ripple) => ripple.prepare(queue, encoder, time, backdrop),
            Self::Water(water) => water.prepare(queue, encoder, time),
        }
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>) {
        match self {
            Self::Wave(wave) => wave.draw(pass),
            Self::Touch(ripple) => ripple.draw(pass),
            Self::Grab(ripple) => ripple.draw(pass),
            Self::Water(water) => water.draw(pass),
        }
    }
}

/// Draws `picture` and then a guest in each viewport, over magenta, in one submit.
fn host(rig: &Rig, canvas: &Canvas, picture: &TextureView, guests: &mut [(Guest, Viewport)]) -> Shot {
    let place = |pass: &mut wgpu::RenderPass<'_>, at: Viewport| {
        pass.set_viewport(at.x as f32, at.y as f32, at.width as f32, at.height as f32, 0.0, 1.0)
    };
    rig.frame(canvas, |encoder| {
        canvas.clear(encoder, wgpu::Color { r: 1.0, g: 0.0, b: 1.0, a: 1.0 });
        for (guest, viewport) in guests {
            let mut pass = canvas.resume(encoder);
            place(&mut pass, *viewport);
            Present::new(&rig.device, &canvas.target)?.draw(
                &rig.queue,
                &mut pass,
                &picture.into(),
                Finish::default(),
            )?;
            drop(pass);
            guest.prepare(rig, encoder, canvas.backdrop().viewport(*viewport), 0.9)?;
            let mut pass = canvas.resume(encoder);
            place(&mut pass, *viewport);
            guest.draw(&mut pass);
        }
        Ok(())
    })
}

fn shoot(rig: &Rig, kind: usize, target: Target, camera: Option<Camera>, amount: f32) -> Shot {
    let (canvas, picture) = (Canvas::new(&rig.device, &target, SIZE).unwrap(), rig.pattern(SIZE));
    host(
        rig,
        &canvas,
        &picture,
        &mut [(Guest::new(rig, kind, &target, (&picture).into(), camera, amount).unwrap(), WHOLE)],
    )
}

fn perspective() -> Camera {
    Camera::perspective([0.3, 0.9, 1.4], Vec3::ZERO, 50.0, 1.5)
}

#[test]
fn calm_output_equals_the_input() {
    let rig = Rig::new();
    for target in [plain_target(), Target::new(Rgba8Unorm), Target::new(Rgba16Float)] {
        let pixels = rig::pattern(SIZE[0], SIZE[1])
            .to_srgb()
            .iter()
            .map(|pixel| minamo_core::Color(pixel.map(|c| f32::from(c) / 255.0)).linear())
            .collect();
        let input = Shot { size: SIZE, pixels };
        for kind in 0..3 {
            check!(shoot(&rig, kind, target, None, 1e-6).largest_gap(&input), <= 1.01, "effect {kind} on {:?}", target.format);
        }
    }
}

#[test]
fn every_format_sample_count_and_depth_gives_the_same_look() {
    let rig = Rig::new();
    for kind in 0..4 {
        for camera in [perspective(), Camera::orthographic([0.3, 0.9, 1.4], Vec3::ZERO, 1.6, 1.5)] {
            let usual = shoot(&rig, kind, plain_target(), Some(camera), 1.0);
            let effect = usual.mean_gap(&shoot(&rig, kind, plain_target(), Some(camera), 0.0));
            check!(effect, > 0.8, "effect {kind}");
            let formats = [Rgba8Unorm, Bgra8UnormSrgb, Rgb10a2Unorm, Rgba16Float].map(Target::new);
            let others = [
                formats[2].encoding(Encoding::Linear),
                formats[3].samples(4).reversed_depth(Depth32Float),
                formats[1].depth(Depth24PlusStencil8),
            ];
            for target in formats.into_iter().filter(|_| !camera.is_orthographic()).chain(others) {
                let camera = if target.is_reversed_z(&camera) { camera.reverse_z() } else { camera };
                // With no backdrop, an encoded target blends water in encoded colour. The shader makes up for most of it.
                let allowed =
                    if kind == 3 && target.encoding == Encoding::Srgb { 9.0 } else { (effect * 0.6).min(1.5) };
                let mut gaps: Vec<f32> = shoot(&rig, kind, target, Some(camera), 1.0).gaps(&usual).collect();
                // MSAA is meant to change the outline.
                gaps.sort_by(f32::total_cmp);
                gaps.truncate(gaps.len() * if target.samples > 1 { 96 } else { 100 } / 100);
                check!(gaps.iter().sum::<f32>() / gaps.len() as f32, < allowed, "effect {kind} on {target:?}");
            }
        }
    }
}

#[test]
fn water_over_a_backdrop_looks_the_same_in_every_host() {
    let shoot_over = |rig: &Rig, target: Target| {
        let (canvas, picture) = (Canvas::new(&rig.device, &target, SIZE).unwrap(), rig.pattern(SIZE));
        let camera = if target.is_reversed_z(&perspective()) { perspective().reverse_z() } else { perspective() };
        let Guest::Water(mut water) = Guest::new(rig, 3, &target, (&picture).into(), Some(camera), 1.0).unwrap() else {
            unreachable!()
        };
        let Guest::Wave(mut bed) = Guest::new(rig, 0, &target, (&picture).into(), Some(camera), 0.0).unwrap() else {
            unreachable!()
        };
        bed.set_mesh(Some(&Geometry::grid(1))).unwrap();
        (bed.transform, water.params.size) =
            (glam::Mat4::from_translation(Vec3::Y * -0.6) * glam::Mat4::from_scale(Vec3::splat(60.0)), 60.0);
        rig.frame(&canvas, |encoder| {
            bed.prepare(&rig.queue, encoder, secs(0.0))?;
            bed.draw(&mut canvas.clear(encoder, wgpu::Color::BLACK));
            water
                .prepare_over(&rig.queue, encoder, secs(1.0), canvas.backdrop())
                .map(|()| water.draw(&mut canvas.resume(encoder)))
        })
        .crop([0, 24], [96, 40])
    };
    let rig = Rig::new();
    // Multisampled depth is not taken at the pixel's centre, which in so small a frame shifts the caustics.
    let usual = shoot_over(&rig, plain_target().depth(Depth32Float));
    for target in [
        Target::new(Rgba8Unorm).depth(Depth24PlusStencil8),
        Target::new(Rgb10a2Unorm).reversed_depth(Depth32Float),
        Target::new(Rgba16Float).samples(4).reversed_depth(Depth32Float),
    ] {
        check!(shoot_over(&rig, target).mean_gap(&usual), < if target.samples > 1 { 3.5 } else { 2.0 }, "{target:?}");
    }
    if cfg!(target_os = "linux") {
        let gl = Rig(Gpu::with(
            &rig::adapter(wgpu::Backends::GL),
            wgpu::Limits::downlevel_webgl2_defaults(),
            Default::default(),
        )
        .unwrap());
        check!(shoot_over(&gl, plain_target().depth(Depth32Float)).mean_gap(&usual), < 2.0);
        let multisampled = Canvas::new(&gl.device, &plain_target().samples(4).depth(Depth32Float), SIZE).unwrap();
        let (backdrop, mut encoder) = (multisampled.backdrop(), gl.device.create_command_encoder(&Default::default()));
        assert_fails(
            Grab::new(&gl.device, &multisampled.target).capture_depth(&mut encoder, &backdrop, WHOLE, false),
            "OpenGL",
        );
    }
}

#[test]
fn webgl2_limits_and_the_gl_back_end_give_the_same_look() {
    let limits = wgpu::Limits::downlevel_webgl2_defaults();
    let mut rigs = vec![Rig::with_limits(limits.clone())];
    if cfg!(target_os = "linux") {
        let gl = rig::adapter(wgpu::Backends::GL);
        rigs.extend(
            [limits, Default::default()].map(|limits| Rig(Gpu::with(&gl, limits, Default::default()).unwrap())),
        );
    }
    let (usual, target) = (Rig::new(), plain_target().depth(Depth32Float));
    for kind in 0..4 {
        let expected = shoot(&usual, kind, target, Some(perspective()), 1.0);
        for rig in &rigs {
            check!(shoot(rig, kind, target, Some(perspective()), 1.0).mean_gap(&expected), < 0.5, "effect {kind} on {:?}", rig.adapter.get_info().backend);
        }
    }
    let on = |rig: &Rig, solver| {
        let mut water = rig.water(
            1.0,
            minamo_click_wave::ClickWaveParams { solver, resolution: 100, rain: 9.0, ..Default::default() },
        );
        rig.heights_at(&mut water, 0.4)
    };
    check!(on(rigs.last().unwrap_or(&usual), if rigs.len() > 1 { Solver::Gpu } else { Solver::Cpu }).gap(&on(&usual, Solver::Cpu)), < 1e-3);
}

#[test]
fn hdr_values_are_kept() {
    let rig = Rig::new();
    let (canvas, bright) = (rig.canvas(SIZE), rig.picture(SIZE, |_| [40.0, 20.0, 10.0, 1.0]));
    for kind in 0..4 {
        let shot = host(
            &rig,
            &canvas,
            &bright,
            &mut [(Guest::new(&rig, kind, &canvas.target, (&bright).into(), None, 0.05).unwrap(), WHOLE)],
        );
        check!(shot.at([0.51, 0.51]).x, > 10.0, "effect {kind}");
    }
}

#[test]
fn instances_keep_to_their_own_viewports_and_parameters() {
    let rig = Rig::new();
    let (canvas, picture) = (Canvas::new(&rig.device, &plain_target(), [210, 80]).unwrap(), rig.pattern(SIZE));
    let places = [(Viewport::new(5, 7, 96, 64), 1.0), (Viewport::new(107, 11, 96, 64), 3.0)];
    for kind in 0..4 {
        let mut guests = places.map(|(viewport, amount)| {
            (Guest::new(&rig, kind, &canvas.target, (&picture).into(), None, amount).unwrap(), viewport)
        });
        let shot = host(&rig, &canvas, &picture, &mut guests);
        for (viewport, amount) in places {
            check!(shot.crop([viewport.x, viewport.y], SIZE).mean_gap(&shoot(&rig, kind, plain_target(), None, amount)), < 0.15, "effect {kind}");
        }
        let magenta = shot.pixels.iter().filter(|color| color.x == 1.0 && color.y == 0.0 && color.z == 1.0).count();
        assert_eq!(magenta, 210 * 80 - 2 * 96 * 64, "effect {kind}");
    }
}

#[test]
fn a_frame_can_be_post_processed_however_it_can_be_grabbed_and_at_any_size() {
    let rig = Rig::new();
    let target = plain_target();
    for kind in 0..2 {
        let expected = shoot(&rig, kind, target, None, 1.0);
        let (mut guest, mut grab) = (
            Guest::new(&rig, kind, &target, (&rig.pattern([3, 2])).into(), None, 1.0).unwrap(),
            Grab::new(&rig.device, &target),
        );
        let ways = [
            ([48, 32], 1, TextureUsages::COPY_SRC),
            (SIZE, 1, TextureUsages::COPY_SRC),
            (SIZE, 1, TextureUsages::TEXTURE_BINDING),
            (SIZE, 4, TextureUsages::empty()),
        ];
        for (size, sample_count, usage) in ways {
            let descriptor = gpu::describe("frame", size, target.format, usage | TextureUsages::RENDER_ATTACHMENT);
            let frame = Canvas::around(
                gpu::texture(&rig.device, &wgpu::TextureDescriptor { sample_count, ..descriptor }).unwrap(),
                &target.samples(sample_count),
            );
            let out = Canvas::new(&rig.device, &target, size).unwrap();
            let shot = rig.frame(&out, |encoder| {
                rig.paint(encoder, &frame, &rig.pattern(size))?;
                let grabbed = grab.capture(encoder, &frame.color)?;
                match &mut guest {
                    Guest::Wave(wave) => wave.set_picture(grabbed)?,
                    Guest::Touch(ripple) => ripple.set_picture(grabbed)?,
                    _ => unreachable!(),
                }
                guest
                    .prepare(&rig, encoder, out.backdrop(), 0.9)
                    .map(|()| guest.draw(&mut out.clear(encoder, wgpu::Color::BLACK)))
            });
            if size == SIZE {
                check!(shot.largest_gap(&expected), < 2.1, "effect {kind} by {usage:?}");
            }
        }
    }
}

#[test]
fn a_callers_mistake_says_what_to_change() {
    let rig = Rig::with_limits(wgpu::Limits::downlevel_webgl2_defaults());
    let (device, target, picture) = (&rig.device, plain_target(), rig.pattern([8, 8]));
    let texture = |format, usage, sample_count| {
        gpu::texture(device, &wgpu::TextureDescriptor { sample_count, ..gpu::describe("t", [8, 8], format, usage) })
            .unwrap()
    };
    let (sampled, attachment) = (TextureUsages::TEXTURE_BINDING, TextureUsages::RENDER_ATTACHMENT);
    assert_fails(ClickWave::new(device, &target, &texture(Rgba8Unorm, attachment, 1)), "TEXTURE_BINDING");
    assert_fails(TouchRipple::new(device, &target, &texture(Rgba8Unorm, sampled | attachment, 4)), "multisampled");
    assert_fails(TouchRipple::new(device, &target, &texture(Rgba32Float, sampled, 1)), "cannot be filtered");
    assert_fails(TouchRipple::new(device, &target, Picture::new(&picture).rect(Viewport::new(4, 4, 8, 8))), "inside");
    assert_fails(GrabRipple::new(device, &target.samples(3)), "1 or 4");
    assert_fails(GrabRipple::new(device, &Target::new(Depth32Float)), "no colour target");

    let (sky, normals) = (direction_sky(&rig).view, bumpy_normals(&rig));
    assert_fails(Water::new(device, &target, &picture, &normals), "no cubemap");
    assert_fails(Water::new(device, &target, &sky.texture().create_view(&Default::default()), &normals), "Cube");
    assert_fails(Water::new(device, &target, &sky, &picture), "sRGB");
    assert_fails(ClickWave::new(device, &target, &sky), "D2");

    let mut encoder = device.create_command_encoder(&Default::default());
    assert_fails(Grab::new(device, &target).capture(&mut encoder, &texture(Rgba8Unorm, attachment, 1)), "COPY_SRC");
    let mut wave = ClickWave::new(device, &target, &picture).unwrap();
    wave.params.resolution = 4096;
    assert_fails(wave.prepare(&rig.queue, &mut encoder, secs(0.0)), "2048");
    (wave.params.resolution, wave.params.solver) = (64, Solver::Gpu);
    assert_fails(wave.prepare(&rig.queue, &mut encoder, secs(0.0)), "auto");
    let mut water = Water::new(device, &target.reversed_depth(Depth32Float), &sky, &normals).unwrap();
    water.camera = perspective();
    assert_fails(water.prepare(&rig.queue, &mut encoder, secs(0.0)), "reverse_z");
    rig.wait().unwrap();
}
