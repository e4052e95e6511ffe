//! Nonsense gets an error, never a panic, and leaves the effect working.

use std::time::Duration;

use glam::{Mat4, Vec2, Vec3};
use minamo_core::{Camera, Params, Settings, Value};
use minamo_grab_ripple::Ripple;
use minamo_stage::Effect;
use minamo_testkit::{Rig, secs};
use minamo_touch_ripple::Sprite;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::guest::Guest;

fn seeded(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 30,
        ..Default::default()
    })
}

fn number() -> impl Strategy<Value = f32> {
    prop_oneof![5 => -0.5_f32..1.5, 2 => prop::sample::select(vec![0.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e20, 1e-30])]
}

/// Sets one field to a place in its range, or far outside it, as Rust code can.
fn tamper<P: Params>(params: &mut P, index: usize, share: f32) {
    let mut values: Vec<Value> = Settings::from_params(params).iter().map(|(_, value)| value).collect();
    let (index, specs) = (index % values.len(), P::SCHEMA.specs);
    let (least, most) = if specs[index].name == "resolution" { (16.0, 100.0) } else { specs[index].range };
    if let Value::Number(number) = &mut values[index] {
        *number = least + (most - least) * share;
    }
    *params = P::from_values(&values).unwrap();
}

fn call(guest: &mut Guest, (verb, index, [a, b, c], time): (u8, usize, [f32; 3], Duration)) -> minamo_core::Result<()> {
    let (transform, camera) =
        (Mat4::from_scale(Vec3::new(a, b, 1.0)), Camera::perspective([a, b, c * 5.0], Vec3::ZERO, 50.0, 1.0));
    match (guest, verb) {
        (Guest::Wave(wave), 0) => tamper(&mut wave.params, index, a),
        (Guest::Wave(wave), 1) => wave.drop_scaled([a, b], time, c * 10.0, c)?,
        (Guest::Wave(wave), 2) => {
            wave.press(index as u64 % 3, [a, b], time).and_then(|()| wave.stroke(0, [b, c], time))?
        }
        (Guest::Wave(wave), 3) => wave.set_probes(&[Vec2::new(a, b)]).map(|()| wave.aspect = c + 0.5)?,
        (Guest::Wave(wave), _) => (wave.transform, wave.camera) = (transform, camera),
        (Guest::Touch(ripple), 0) => tamper(&mut ripple.params, index, a),
        (Guest::Touch(ripple), 1 | 2) => ripple.touch_scaled([a, b], time, c)?,
        (Guest::Touch(ripple), _) => {
            (ripple.sprite, ripple.camera) =
                (Some(Sprite { scale: Vec2::new(a, b), rotation: c, ..Default::default() }), camera)
        }
        (Guest::Grab(ripple), 0) => tamper(&mut ripple.params, index, a),
        (Guest::Grab(ripple), 1) => {
            ripple.ripples = vec![Ripple::on_screen([a, b], c).burst(time, secs(index as f64 % 3.0))]
        }
        (Guest::Grab(ripple), 2 | 3) => {
            ripple.ripples = vec![Ripple::facing([a, b, c], b), Ripple::in_world([c, a, b], [a, b, c], a)]
        }
        (Guest::Grab(ripple), _) => ripple.camera = camera,
        (Guest::Water(water), 0..=2) => tamper(&mut water.params, index, a),
        (Guest::Water(water), 3) => water.sun.direction = Vec3::new(a, b, c),
        (Guest::Water(water), _) => (water.transform, water.camera) = (transform, camera),
    }
    Ok(())
}

#[test]
fn no_sequence_of_calls_panics_trips_validation_or_draws_nan() {
    let rig = Rig::new();
    let (canvas, picture) = (rig.canvas([24, 16]), rig.pattern([24, 16]));
    let time = prop_oneof![6 => (0.0..3.0).prop_map(secs), 1 => Just(Duration::MAX), 1 => Just(secs(1e9))];
    let calls = prop::collection::vec((0..5_u8, 0..64_usize, [number(), number(), number()], time), 1..8);
    for (kind, cases) in [(0, 40), (1, 40), (2, 40), (3, 12)] {
        let outcome = seeded(cases).run(&calls, |calls| {
            let camera = (calls.len() % 2 == 0).then(|| Camera::perspective([0.0, 1.0, 2.0], Vec3::ZERO, 50.0, 1.5));
            let mut guest = Guest::new(&rig, kind, &canvas.target, (&picture).into(), camera, 1.0).unwrap();
            for step in calls {
                let _ = call(&mut guest, step);
                let shot = rig.frame(&canvas, |encoder| {
                    rig.paint(encoder, &canvas, &picture)?;
                    let _ = guest.prepare(&rig, encoder, canvas.backdrop(), step.3.as_secs_f64().min(1e19));
                    guest.draw(&mut canvas.resume(encoder));
                    Ok(())
                });
                prop_assert!(shot.is_finite());
            }
            Ok(())
        });
        outcome.unwrap_or_else(|failure| panic!("effect {kind}: {failure}"));
    }
}

#[test]
fn no_text_panics_a_preset_or_leaves_it_out_of_range() {
    let line = "(rain|edges|seed|deep_color|Foam|x) = (-?[0-9e.]{1,6}|nan|\"[#a-f0-9é,]{0,9}\"|\\[[0-9., ]{0,12}\\]|\\PC{0,6})";
    let outcome = seeded(600).run(&(0..5_usize, line), |(effect, line)| {
        if let Ok(settings) = Settings::from_toml(
            &format!("effect = '{}'\n[params]\n{line}", Effect::SCHEMAS[effect].effect),
            &Effect::SCHEMAS,
        ) {
            prop_assert!(settings.iter().all(|(spec, value)| spec.check(value).is_ok()));
        }
        Ok(())
    });
    outcome.unwrap();
}

#[cfg(target_os = "linux")]
fn status(key: &str) -> i64 {
    let text = std::fs::read_to_string("/proc/self/status").unwrap();
    text.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok()).unwrap()
}

/// Mesa 22's software driver compiles some shaders that branch on a uniform anew at each draw, and leaks them.
#[test]
#[cfg(target_os = "linux")]
#[ignore = "a long run, which needs the process to itself: scripts/soak"]
fn five_hundred_frames_leak_no_memory() {
    let rig = Rig::new();
    let (canvas, picture) = (rig.depth_canvas([32; 2]), rig.pattern([32; 2]));
    let mut growths = vec![];
    use minamo_flow::{Coast, CoastParams, Edges, Flow, FlowParams, FlowState, Land, Solver};
    use minamo_water::{Falloff, Fog, WaterParams};
    let presets = [WaterParams::DEFAULT, WaterParams::POOL, WaterParams::RIVER, WaterParams::STORM];
    let bases = presets.map(|params| (params, None)).into_iter();
    let simulated = [WaterParams::RIVER, WaterParams { rain: 9.0, ..WaterParams::OCEAN }];
    let rivers =
        simulated.into_iter().flat_map(|params| [Solver::Cpu, Solver::Gpu].map(|solver| (params, Some(solver))));
    let waters = bases.chain(rivers).flat_map(|(params, solver)| [2.0, -1.0].map(|eye| (3, params, eye, solver)));
    for (kind, params, eye, solver) in (0..3).map(|kind| (kind, WaterParams::DEFAULT, 2.0, None)).chain(waters) {
        let lake = FlowState::filled(Land::from_fn([16.0; 2], 0.5, |_| -2.0).unwrap(), |at| 0.1 * at.x).unwrap();
        // Walls keep the eye on its side of the surface. Crossing it would compile a pipeline, once.
        let walled = FlowParams { edges: Edges::Wall, rain: 9.0, ..FlowParams::DEFAULT };
        let mut river = solver.map(|solver| Flow::new(&rig.device, lake, FlowParams { solver, ..walled }).unwrap());
        let beach = Land::from_fn([16.0; 2], 0.5, |at| -2.5 - 0.4 * at.y).unwrap();
        let surf = |solver| Coast::new(&rig.device, beach, CoastParams { solver, ..CoastParams::LOW }).unwrap();
        let mut coast = river.take_if(|_| params.rain > 0.0).and(solver).map(surf);
        let camera = Camera::perspective([0.0, eye, 3.0], Vec3::ZERO, 50.0, 1.0);
        let mut guest = Guest::new(&rig, kind, &canvas.target, (&picture).into(), Some(camera), 1.0).unwrap();
        if let Guest::Water(water) = &mut guest {
            water.params = params;
            water.lighting.fog = (eye < 0.0).then(|| Fog::new(Vec3::ONE, Falloff::Exponential(0.01)));
        }
        let mut after = |frames: std::ops::Range<u32>| {
            for time in frames.map(|frame| f64::from(frame) / 600.0) {
                if let Guest::Water(water) = &mut guest {
                    let turning = Vec3::new(time as f32, 1.0, 0.0);
                    (water.sun.direction, water.lighting.lamps) =
                        (turning, vec![minamo_water::Lamp::point(turning, Vec3::ONE)]);
                    water.hulls = vec![
                        minamo_water::Hull::cuboid(Vec3::NEG_ONE, Vec3::ZERO)
                            .unwrap()
                            .at(Mat4::from_translation(turning)),
                    ];
                }
                rig.frame(&canvas, |encoder| {
                    drop(canvas.clear(encoder, wgpu::Color::BLACK));
                    if let (Guest::Water(water), Some(river)) = (&mut guest, &mut river) {
                        river.pour([0.0, 0.0], 1.0, 0.05, river.time())?;
                        river.prepare(&rig.queue, encoder, secs(10.0 * time))?;
                        water.field = Some(river.field());
                    }
                    if let (Guest::Water(water), Some(coast)) = (&mut guest, &mut coast) {
                        coast.prepare(&rig.queue, encoder, secs(10.0 * time), water.update_waves(secs(time))?)?;
                        water.field = coast.field();
                        water.bursts = vec![minamo_water::Burst::splash(Vec3::ZERO, Vec3::NEG_Y, 0.5, secs(0.0))];
                    }
                    guest
                        .prepare(&rig, encoder, canvas.backdrop(), time)
                        .map(|()| guest.draw(&mut canvas.resume(encoder)))
                });
            }
            status("VmRSS:")
        };
        let before = after(0..20);
        growths.push(after(20..520) - before);
    }
    assert!(growths.iter().all(|kilobytes| *kilobytes < 16_000), "{growths:?}");
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "a long run, which needs the process to itself: scripts/soak"]
fn a_thousand_effects_leak_no_memory_and_no_thread() {
    let rig = Rig::new();
    let (canvas, picture) = (rig.canvas([256; 2]), rig.pattern([256; 2]));
    for kind in 0..4 {
        let cycle = |count: u32| {
            for _ in 0..count {
                let mut guest = Guest::new(&rig, kind, &canvas.target, (&picture).into(), None, 1.0).unwrap();
                rig.submit(|encoder| guest.prepare(&rig, encoder, canvas.backdrop(), 0.1)).unwrap();
                rig.wait();
            }
            (
                status("VmRSS:"),
                status("Threads:"),
                rig.device.generate_allocator_report().map(|report| report.total_allocated_bytes),
            )
        };
        let (before, after) = (cycle(50), cycle(1000));
        println!("effect {kind}: kB, threads and GPU bytes {before:?}, then {after:?}");
        assert!(after.0 - before.0 < 16_000 && (after.1, after.2) == (before.1, before.2));
    }
}
