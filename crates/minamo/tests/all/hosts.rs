//! Every effect, in every kind of host.

use glam::{Vec3, Vec4};
use minamo_click_wave::{ClickWave, Geometry, Solver};
use minamo_core::{Camera, Encoding, Target, Viewport};
use minamo_grab_ripple::GrabRipple;
use minamo_renderer::gpu::{Canvas, Finish, Present};
use minamo_renderer::{Grab, Picture, gpu};
use minamo_testkit::{Rig, Shot, assert_fails, check, plain_target, secs};
use minamo_touch_ripple::TouchRipple;
use minamo_water::Water;
use wgpu::TextureFormat::*;
use wgpu::{TextureUsages, TextureView};

use crate::guest::Guest;

const MAGENTA: Vec4 = Vec4::new(1.0, 0.0, 1.0, 1.0);
const SIZE: [u32; 2] = [96, 64];
const WHOLE: Viewport = Viewport::new(0, 0, 96, 64);

/// Draws a guest in each viewport, over magenta, in one submit. grab-ripple grabs `picture`, and water blends over it;
/// nothing else of it shows unless a guest draws it.
fn host(rig: &Rig, canvas: &Canvas, picture: &TextureView, guests: &mut [(Guest, Viewport)]) -> Shot {
    let magenta = rig.picture([1, 1], |_| MAGENTA.into());
    rig.frame(canvas, |encoder| {
        rig.paint(encoder, canvas, &magenta)?;
        for (guest, at) in guests {
            let begin = |encoder: &mut wgpu::CommandEncoder| {
                let mut pass = canvas.resume(encoder).forget_lifetime();
                pass.set_viewport(at.x as f32, at.y as f32, at.width as f32, at.height as f32, 0.0, 1.0);
                pass
            };
            let paint = |encoder: &mut wgpu::CommandEncoder, picture: &TextureView| {
                Present::new(&rig.device, &canvas.target)?.draw(
                    &rig.queue,
                    &mut begin(encoder),
                    &picture.into(),
                    Finish::default(),
                )
            };
            paint(encoder, picture)?;
            guest.prepare(rig, encoder, canvas.backdrop().viewport(*at), 0.9)?;
            if !matches!(guest, Guest::Water(_)) {
                paint(encoder, &magenta)?;
            }
            guest.draw(&mut begin(encoder));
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
        let pixels = minamo_testkit::pattern(SIZE[0], SIZE[1])
            .to_srgb()
            .iter()
            .map(|pixel| minamo_core::Color(pixel.map(|c| f32::from(c) / 255.0)).linear())
            .collect();
        let input = Shot { size: SIZE, pixels };
        for kind in 0..3 {
            let shot = shoot(&rig, kind, target, None, 1e-6);
            let drawn: Vec<f32> = shot
                .gaps(&input)
                .zip(&shot.pixels)
                .filter(|(_, color)| **color != MAGENTA)
                .map(|(gap, _)| gap)
                .collect();
            // grab-ripple only covers its circle.
            check!(drawn.len(), >= if kind == 2 { 2500 } else { 96 * 64 }, "effect {kind}");
            check!(drawn.into_iter().fold(0.0, f32::max), <= 1.01, "effect {kind} on {:?}", target.format);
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
                // With no backdrop, an encoded target blends water in encoded colour. Blending gives only straight lines, which leaves this much.
                let allowed =
                    if kind == 3 && target.encoding == Encoding::Srgb { 7.0 } else { (effect * 0.6).min(1.5) };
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
    let draw = |rig: &Rig, target: Target, has_water: bool| {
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
            water.prepare_over(&rig.queue, encoder, secs(1.0), canvas.backdrop())?;
            has_water.then(|| water.draw(&mut canvas.resume(encoder)));
            Ok(())
        })
        .crop([0, 24], [96, 40])
    };
    let shoot_over = |rig: &Rig, target: Target| draw(rig, target, true);
    let rig = Rig::new();
    // Multisampled depth is not taken at the pixel's centre, which in so small a frame shifts the caustics.
    let usual = shoot_over(&rig, plain_target().depth(Depth32Float));
    check!(usual.mean_gap(&draw(&rig, plain_target().depth(Depth32Float), false)), > 25.0);
    for target in [
        Target::new(Rgba8Unorm).depth(Depth24PlusStencil8),
        Target::new(Rgb10a2Unorm).reversed_depth(Depth32Float),
        Target::new(Rgba16Float).samples(4).reversed_depth(Depth32Float),
    ] {
        check!(shoot_over(&rig, target).mean_gap(&usual), < if target.samples > 1 { 3.5 } else { 2.0 }, "{target:?}");
    }
    if cfg!(target_os = "linux") {
        let gl = Rig::on(&minamo_testkit::adapter(wgpu::Backends::GL), wgpu::Limits::downlevel_webgl2_defaults());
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
        let gl = minamo_testkit::adapter(wgpu::Backends::GL);
        rigs.extend([limits, Default::default()].map(|limits| Rig::on(&gl, limits)));
    }
    let (usual, target) = (Rig::new(), plain_target().depth(Depth32Float));
    for kind in 0..4 {
        let expected = shoot(&usual, kind, target, Some(perspective()), 1.0);
        for rig in &rigs {
            check!(shoot(rig, kind, target, Some(perspective()), 1.0).mean_gap(&expected), < 0.5, "effect {kind} on {:?}", rig.device.adapter_info().backend);
        }
    }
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
        assert!(kind < 3 || shot.at([0.51, 0.51]).x < 39.0, "no water was drawn");
    }
}

#[test]
fn instances_keep_to_their_own_viewports_and_parameters() {
    let rig = Rig::new();
    let (canvas, picture) = (Canvas::new(&rig.device, &plain_target(), [210, 80]).unwrap(), rig.pattern(SIZE));
    for kind in 0..4 {
        // Water filters by derivatives, which a GPU takes over squares of four pixels that start on even ones.
        let even = u32::from(kind == 3);
        let places =
            [(Viewport::new(5 + even, 7 + even, 96, 64), 0.1), (Viewport::new(107 + even, 11 + even, 96, 64), 3.0)];
        // Water's own camera stands so far off that it would fill little of the viewport.
        let camera = (kind == 3).then(perspective);
        let mut guests = places.map(|(viewport, amount)| {
            (Guest::new(&rig, kind, &canvas.target, (&picture).into(), camera, amount).unwrap(), viewport)
        });
        let shot = host(&rig, &canvas, &picture, &mut guests);
        for (viewport, amount) in places {
            check!(shot.crop([viewport.x, viewport.y], SIZE).mean_gap(&shoot(&rig, kind, plain_target(), camera, amount)), < 0.15, "effect {kind}");
        }
        let [first, second] = places.map(|(viewport, _)| shot.crop([viewport.x, viewport.y], SIZE));
        check!(first.mean_gap(&second), > 0.8, "effect {kind}");
        let is_outside = |uv: glam::Vec2| {
            let pixel = (uv * glam::vec2(210.0, 80.0)).as_uvec2();
            places.iter().all(|(at, _)| !(at.x..at.x + 96).contains(&pixel.x) || !(at.y..at.y + 64).contains(&pixel.y))
        };
        assert!(shot.iter().all(|(uv, color)| color == MAGENTA || !is_outside(uv)), "effect {kind}");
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

    let (sky, normals) = (rig.direction_sky().view, rig.bumpy_normals());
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
    rig.wait();
}
