//! Frames between steps, and water whose pace changes, on both solvers.

use glam::{Vec2, Vec3};
use minamo_click_wave::{Body, ClickWaveParams, Edges, Simulation};
use minamo_core::Encoding;
use minamo_testkit::{Rig, check, secs};

use crate::field::{Field, Simulate, after_drop, on_both};

const STONE: ClickWaveParams = ClickWaveParams { resolution: 96, drop_size: 0.06, ..ClickWaveParams::STONE };
const LAKE: ClickWaveParams = ClickWaveParams { resolution: 96, size: 24.0, ..ClickWaveParams::WAKE };

/// It loses next to nothing, so its waves depend only on how far its own time has come.
const LASTING: ClickWaveParams = ClickWaveParams { fade: 60.0, viscosity: 0.0, edges: Edges::Reflect, ..STONE };

const STANDING: f32 = 1e-4;

/// The frames up to `seconds`. Each comes after `input` has been told its time.
fn film(rig: &Rig, water: &mut Simulation, fps: u32, seconds: f64, input: impl Fn(&mut Simulation, f64)) -> Vec<Field> {
    let frame = |frame: u32| {
        let time = f64::from(frame) / f64::from(fps);
        input(water, time);
        rig.heights_at(water, time)
    };
    (0..=(seconds * f64::from(fps)).round() as u32).map(frame).collect()
}

fn drop_at_first(water: &mut Simulation, time: f64) {
    if time == 0.0 {
        water.drop([0.45, 0.55], secs(0.0)).unwrap();
    }
}

/// How far the water moves from each frame to the next.
fn moves(frames: &[Field]) -> Vec<f32> {
    frames.windows(2).map(|pair| pair[0].gap(&pair[1]) * pair[0].rms()).collect()
}

/// The most by which one move exceeds the one before or after it, as a factor.
fn judder(frames: &[Field]) -> f32 {
    moves(frames).windows(2).map(|pair| pair[0].max(pair[1]) / pair[0].min(pair[1])).fold(1.0, f32::max)
}

/// The greater of the two sizes over the smaller.
fn size_ratio(a: &Field, b: &Field) -> f32 {
    a.rms().max(b.rms()) / a.rms().min(b.rms())
}

fn sail(water: &mut Simulation, time: f64) {
    let boat = Body { length: 3.0, velocity: Vec3::X * 4.0, ..Body::round([4.0 * time as f32, 0.0], 1.6, 0.4) };
    water.move_body(0, boat, secs(time)).unwrap();
}

#[test]
fn rings_move_evenly_at_any_frame_rate() {
    on_both(STONE, |rig, params| {
        for fps in [24, 25, 50, 144] {
            let frames = film(rig, &mut rig.water(1.0, params), fps, 1.2, drop_at_first);
            check!(judder(&frames[frames.len() - 12..]), < 1.08, "at {fps} fps");
        }
    });
}

#[test]
fn a_boat_and_its_wake_move_evenly_at_any_frame_rate() {
    on_both(LAKE, |rig, params| {
        for fps in [25, 144] {
            let frames = film(rig, &mut rig.water(1.0, params), fps, 1.0, sail);
            check!(judder(&frames[frames.len() - 12..]), < 1.08, "at {fps} fps");
        }
    });
}

#[test]
fn a_frame_is_the_same_whatever_frames_came_before_it() {
    // Input comes as late as it can, and so after the step that it lands in has been run ahead.
    let play = |rig: &Rig, params, fps: u32| {
        let mut water = rig.water(1.0, params);
        let mut inputs = (0..19).map(|index| f64::from(index) * 0.037).peekable();
        let frames = (0..fps * 7 / 10).map(|frame| f64::from(frame) / f64::from(fps)).chain([0.707]);
        let frame = |now: f64| {
            while let Some(time) = inputs.next_if(|time| *time <= now) {
                if time > 0.3 {
                    sail(&mut water, time);
                    water.set_center([4.0 * time as f32, 0.0], secs(time)).unwrap();
                    water.stroke(0, [time as f32, 0.3], secs(time)).unwrap();
                }
                water.drop([0.3 + time as f32 / 2.0, 0.7], secs(time)).unwrap();
            }
            rig.heights_at(&mut water, now).cells
        };
        (frames.map(frame).collect::<Vec<_>>().pop(), rig.shot(water.foam(), Encoding::Linear).pixels, water.center())
    };
    on_both(ClickWaveParams { rain: 5.0, ..LAKE }, |rig, params| {
        for time_scale in [1.0, 0.02] {
            let params = ClickWaveParams { time_scale, ..params };
            let alone = play(rig, params, 0);
            assert!([25, 60, 144].iter().all(|fps| play(rig, params, *fps) == alone), "at a scale of {time_scale}");
        }
    });
}

#[test]
fn heights_field_and_probes_all_lie_between_two_steps() {
    on_both(STONE, |rig, params| {
        let mut water = rig.water(1.0, params);
        water.set_probes(&Vec::from_iter((0..96).map(|x| Vec2::new(x as f32 + 0.5, 48.5) / 96.0))).unwrap();
        water.drop([0.5, 0.5], secs(0.0)).unwrap();
        let [before, _, between] = [30.0, 30.25, 30.25].map(|step| rig.heights_at(&mut water, step / 60.0));
        let field = rig.shot(water.field(), Encoding::Linear).pixels.iter().map(|texel| texel.x).collect();
        check!(between.gap(&Field { width: 96, cells: field }), < 2e-3);
        let probed = Field { width: 96, cells: water.samples().iter().map(|sample| sample.height).collect() };
        check!(probed.gap(&Field { width: 96, cells: between.cells[48 * 96..49 * 96].into() }), < 2e-3);
        let after = rig.heights_at(&mut water, 31.0 / 60.0);
        let mixed = before.cells.iter().zip(&after.cells).map(|(before, after)| 0.75 * before + 0.25 * after);
        check!(between.gap(&Field { width: 96, cells: mixed.collect() }), < 1e-5);
    });
}

#[test]
fn water_slows_stands_and_goes_on_as_if_only_its_clock_had() {
    on_both(LASTING, |rig, params| {
        for (fps, ramp) in [(60, 0.5), (25, 0.5), (144, 1e-9)] {
            // It stands from 1 s to 3 s, and by 4 s has come as far as it would have in 1.5 s or 2 s.
            let pace = |time: f64| (((time - 2.0).abs() - 1.0) / ramp).clamp(0.0, 1.0);
            let frames = film(rig, &mut rig.water(1.0, params), fps, 4.0, |water, time| {
                drop_at_first(water, time);
                water.params.time_scale = (2.0 * pace(time - 0.5 / f64::from(fps) + 1e-7) as f32).max(STANDING);
            });
            let at = |time: f64| &frames[(time * f64::from(fps)) as usize];
            check!(at(1.1).gap(at(2.9)), < 0.01, "at {fps} fps");
            let mut steady = rig.water(1.0, params);
            drop_at_first(&mut steady, 0.0);
            let steady = rig.heights_at(&mut steady, 2.0 - ramp);
            check!(steady.gap(at(4.0)), < 0.2, "at {fps} fps");
            check!(size_ratio(&steady, at(4.0)), < 1.05, "at {fps} fps");
        }
    });
}

#[test]
fn water_that_stops_between_two_steps_stays_as_it_was_shown() {
    on_both(STONE, |rig, params| {
        let mut water = rig.water(1.0, ClickWaveParams { fade: 0.5, ..params });
        drop_at_first(&mut water, 0.0);
        let shown = rig.heights_at(&mut water, 30.7 / 60.0);
        water.params.time_scale = STANDING;
        water.params.rain = 2.0;
        // Long enough to have fallen asleep, had it been fading.
        for time in [30.8 / 60.0, 31.1 / 60.0, 10.0] {
            check!(shown.gap(&rig.heights_at(&mut water, time)), < 0.03, "at {time} s");
        }
    });
}

#[test]
fn a_new_step_rate_makes_no_jolt() {
    // At a scale of about 5.37, the rate goes from 60 to 120.
    on_both(LASTING, |rig, params| {
        for scales in [[5.36, 5.38], [5.38, 5.36]] {
            let mut water = rig.water(1.0, ClickWaveParams { time_scale: scales[0], ..params });
            drop_at_first(&mut water, 0.0);
            rig.heights_at(&mut water, 18.7 / 60.0);
            let rate = water.step_rate();
            water.params.time_scale = scales[1];
            let changed = rig.heights_at(&mut water, 20.0 / 60.0);
            assert_ne!(water.step_rate(), rate);
            let steady =
                after_drop(rig, 1.0, ClickWaveParams { time_scale: scales[0], ..params }, [0.45, 0.55], 20.0 / 60.0);
            check!(steady.gap(&changed), < 0.1, "{scales:?}");
        }
    });
}

#[test]
fn a_new_speed_changes_how_fast_rings_go_and_not_how_high() {
    for base in [ClickWaveParams { model: minamo_click_wave::Model::Smooth, resolution: 160, ..LASTING }, LASTING] {
        on_both(ClickWaveParams { time_scale: 0.0, speed: 0.2, ..base }, |rig, params| {
            let mut water = rig.water(1.0, params);
            drop_at_first(&mut water, 0.0);
            rig.heights_at(&mut water, 1.5);
            // Each stretch takes the rings as far as half a second did at first.
            let mut time = 1.5;
            let mut stretch = |speed: f32| {
                water.params.speed = speed;
                time += 0.1 / f64::from(speed);
                rig.heights_at(&mut water, time)
            };
            for (index, speed) in [0.1, 1.0, 0.05].into_iter().enumerate() {
                let steady = after_drop(rig, 1.0, params, [0.45, 0.55], 2.0 + 0.5 * index as f64);
                check!(steady.gap(&stretch(speed)), < 0.3, "{:?} at {speed}", params.model);
            }
        });
    }
}

#[test]
fn a_finger_held_through_a_standstill_drips_again() {
    on_both(STONE, |rig, params| {
        let mut water = rig.water(1.0, ClickWaveParams { time_scale: STANDING, fade: 0.5, ..params });
        water.press(0, [0.5, 0.5], secs(0.0)).unwrap();
        let pressed = rig.heights_at(&mut water, 0.1);
        check!(pressed.gap(&rig.heights_at(&mut water, 3.0)), < 0.01);
        water.params.time_scale = 2.0;
        check!(rig.heights_at(&mut water, 5.6).rms(), > 0.1 * pressed.rms());
    });
}
