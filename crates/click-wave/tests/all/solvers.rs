//! The water's motion, on both solvers.

use glam::Vec2;
use minamo_click_wave::{ClickWaveParams, Edges, Simulation, Solver, Stencil};
use minamo_testkit::{Rig, check, secs};

use crate::field::{Field, Simulate, after_drop, on_both};

const SMALL: ClickWaveParams =
    ClickWaveParams { resolution: 160, drop_size: 0.06, speed: 0.3, ..ClickWaveParams::DEFAULT };

#[test]
fn classic_gives_the_known_values() {
    let known = [
        (1, [0.99750, -0.62008, 0.0, 0.0], 0.125352),
        (60, [0.12906, 0.14581, 0.07330, 0.05201], 0.105035),
        (300, [0.34528, 0.15010, 0.12907, -0.04406], 0.068238),
    ];
    on_both(ClickWaveParams::CLASSIC, |rig, params| {
        let mut water = rig.water(1.0, params);
        water.drop([0.5, 0.5], secs(0.0)).unwrap();
        for (step, heights, rms) in known {
            let field = rig.heights_at(&mut water, f64::from(step) / 60.0);
            for ((x, y), height) in [(128, 128), (140, 128), (170, 128), (160, 160)].into_iter().zip(heights) {
                check!((field.at(x, y) - height).abs(), < 1e-4, "step {step} at {x}, {y}");
            }
            check!(((field.energy(|_| true) / 65536.0).sqrt() - rms).abs(), < 2e-5);
        }
    });
}

#[test]
fn a_held_classic_button_drops_before_every_step() {
    let rig = Rig::new();
    let [mut held, mut tapped] = [(); 2].map(|()| rig.water(1.0, ClickWaveParams::CLASSIC));
    held.press(0, [0.3, 0.6], secs(0.0)).unwrap();
    held.lift(0, secs(9.5 / 60.0)).unwrap();
    (0..10).for_each(|step| tapped.drop([0.3, 0.6], secs(f64::from(step) / 60.0)).unwrap());
    assert_eq!(rig.heights_at(&mut held, 0.5).gap(&rig.heights_at(&mut tapped, 0.5)), 0.0);
}

#[test]
fn the_solvers_agree_on_odd_and_oblong_grids() {
    let rig = Rig::new();
    let cases = [
        (SMALL, 301, 1.7, Edges::Wrap),
        (SMALL, 97, 0.4, Edges::Absorb),
        (ClickWaveParams::CLASSIC, 283, 2.3, Edges::Reflect),
        (ClickWaveParams::STONE, 301, 1.7, Edges::Wrap),
        (ClickWaveParams::STONE, 97, 0.4, Edges::Absorb),
        (ClickWaveParams::RAIN, 2000, 4.3, Edges::Reflect),
        (ClickWaveParams::STONE, 16, 1.0, Edges::Wrap),
    ];
    for (base, resolution, aspect, edges) in cases {
        let [cpu, gpu] = [Solver::Cpu, Solver::Gpu].map(|solver| {
            let mut water = rig.water(aspect, ClickWaveParams { solver, resolution, edges, rain: 20.0, ..base });
            water.set_obstacles(Some(Stencil::from_fn(64, 64, |uv| uv.distance(Vec2::new(0.7, 0.4)) < 0.1).unwrap()));
            water.drop([0.01, 0.98], secs(0.0)).unwrap();
            (rig.heights_at(&mut water, 0.8), rig.shot(water.field(), minamo_core::Encoding::Linear))
        });
        check!(cpu.0.gap(&gpu.0), < 1e-3, "{edges:?}");
        let field_gap = cpu
            .1
            .pixels
            .iter()
            .zip(&gpu.1.pixels)
            .map(|(a, b)| ((a - b).abs() / a.abs().max(glam::Vec4::ONE)).max_element())
            .fold(0.0, f32::max);
        check!(field_gap, < 0.02, "{edges:?}");
    }
}

#[test]
fn the_solvers_agree_on_a_grid_large_enough_to_unroll_for() {
    let rig = Rig::new();
    let [cpu, gpu] = [Solver::Cpu, Solver::Gpu].map(|solver| {
        let mut water = rig.water(1.3, ClickWaveParams { solver, resolution: 3301, drop_size: 0.01, ..SMALL });
        water.drop([0.99, 0.98], secs(0.0)).unwrap();
        rig.heights_at(&mut water, 0.1)
    });
    check!(cpu.gap(&gpu), < 1e-4);
}

#[test]
fn the_solvers_agree_wherever_a_wall_stands_on_wrapping_water() {
    let rig = Rig::new();
    let params = ClickWaveParams { resolution: 38, rate: 960.0, edges: Edges::Wrap, ..ClickWaveParams::CLASSIC };
    let mut waters = [Solver::Cpu, Solver::Gpu].map(|solver| rig.water(1.0, ClickWaveParams { solver, ..params }));
    for place in 0..38 {
        let wall = Stencil::from_fn(38, 38, |uv| ((uv.y * 38.0) as u32 == place) && uv.x > 0.3).unwrap();
        let [cpu, gpu] = waters.each_mut().map(|water| {
            water.reset();
            water.set_obstacles(Some(wall.clone()));
            water.drop([0.6, (place as f32 / 38.0 + 0.4).fract()], secs(0.0)).unwrap();
            rig.heights_at(water, 0.1)
        });
        check!(cpu.gap(&gpu), < 1e-4, "row {place}");
    }
}

#[test]
fn rings_are_round_smooth_and_add_no_water() {
    on_both(ClickWaveParams { resolution: 300, drop_size: 0.03, speed: 0.3, ..SMALL }, |rig, params| {
        let field = after_drop(rig, 1.5, params, [0.5, 0.5], 0.85);
        let along = |direction: Vec2| -> Vec<(f32, f32)> {
            let cells = field.iter().map(|(uv, height)| ((uv - 0.5) * Vec2::new(300.0, 200.0), height));
            cells
                .filter(|(at, _)| at.normalize().dot(direction) > 0.995)
                .map(|(at, height)| (at.length(), height * height))
                .collect()
        };
        let radius = |direction| {
            along(direction).iter().map(|(r, energy)| r * energy).sum::<f32>()
                / along(direction).iter().map(|(_, e)| e).sum::<f32>()
        };
        for direction in [Vec2::Y, Vec2::ONE.normalize()] {
            check!((radius(direction) / radius(Vec2::X) - 1.0).abs(), < 0.02);
        }
        let row = &field.cells[100 * 300 + 150..101 * 300];
        let peak = row.iter().fold(0.0_f32, |a, b| a.max(*b));
        check!(row.windows(3).filter(|h| h[1] > h[0] && h[1] > h[2] && h[1] > peak * 0.2).count(), >= 3);
        // The fourth difference passes wavelengths under four cells, and little else.
        let noise: f32 =
            row.windows(5).map(|h| ((h[0] - 4.0 * h[1] + 6.0 * h[2] - 4.0 * h[3] + h[4]) / 16.0).powi(2)).sum();
        check!(noise / row.iter().map(|h| h * h).sum::<f32>(), < 1e-3);
        check!(field.cells.iter().sum::<f32>().abs() / field.cells.iter().map(|h| h.abs()).sum::<f32>(), < 2e-3);
    });
}

#[test]
fn drops_add_up() {
    on_both(SMALL, |rig, params| {
        let [a, b] = [[0.4, 0.5], [0.45, 0.52]].map(|at| after_drop(rig, 1.0, params, at, 0.6));
        let mut water = rig.water(1.0, params);
        [[0.4, 0.5], [0.45, 0.52]].into_iter().for_each(|at| water.drop(at, secs(0.0)).unwrap());
        let sum = Field { cells: a.cells.iter().zip(&b.cells).map(|(a, b)| a + b).collect(), ..a };
        check!(sum.gap(&rig.heights_at(&mut water, 0.6)), < 1e-4);
    });
}

#[test]
fn drops_far_apart_add_up_as_their_waves_meet_and_old_waves_stay_gone() {
    let params = ClickWaveParams { resolution: 900, drop_size: 0.012, speed: 0.5, ..SMALL };
    let drops = [[0.05, 0.06], [0.93, 0.9], [0.9, 0.1], [0.15, 0.2], [0.1, 0.9], [0.5, 0.5], [0.5, 0.05], [0.7, 0.93]];
    on_both(params, |rig, params| {
        let mut water = rig.water(1.0, params);
        let mut heights_after = |drops: &[[f32; 2]], seconds: f64| {
            water.reset();
            drops.iter().for_each(|at| water.drop(*at, secs(0.0)).unwrap());
            let heights: Vec<f32> = rig.heights_at(&mut water, seconds).iter().map(|(_, height)| height).collect();
            let field = rig.shot(water.field(), minamo_core::Encoding::Linear);
            assert!(field.pixels.iter().zip(&heights).all(|(texel, height)| (texel.x - height).abs() < 0.01));
            heights
        };
        heights_after(&[[0.3, 0.6]], 0.3);
        for seconds in [0.04, 0.25] {
            let [all, first, rest] = [&drops[..], &drops[..2], &drops[2..]].map(|drops| heights_after(drops, seconds));
            let gaps = all.iter().zip(first.iter().zip(&rest)).map(|(all, (first, rest))| (all - first - rest).abs());
            check!(gaps.fold(0.0, f32::max), < 1e-4, "after {seconds} s");
            assert!(all[(0.9 * 900.0) as usize * 900..].iter().any(|height| height.abs() > 0.01));
        }
    });
}

#[test]
fn resolution_changes_the_sharpness_and_not_the_look() {
    let rig = Rig::new();
    let [coarse, fine] =
        [300, 900].map(|resolution| after_drop(&rig, 1.0, ClickWaveParams { resolution, ..SMALL }, [0.5, 0.5], 1.0));
    let sampled =
        Field { width: 300, cells: (0..300 * 300).map(|i| fine.at(i % 300 * 3 + 1, i / 300 * 3 + 1)).collect() };
    check!(coarse.gap(&sampled), < 0.2);
}

#[test]
fn no_setting_is_unstable() {
    let rig = Rig::new();
    for (speed, resolution, edges) in
        [(1.0, 96, Edges::Wrap), (1.0, 144, Edges::Reflect), (0.01, 16, Edges::Wrap), (1.0, 16, Edges::Absorb)]
    {
        let mut water =
            rig.water(1.0, ClickWaveParams { speed, resolution, edges, fade: 60.0, drop_size: 0.002, ..SMALL });
        water.drop([0.4, 0.5], secs(0.0)).unwrap();
        // A frame that came more steps late than one catches up would start from calm water.
        let early = rig.heights_at(&mut water, 0.1).energy(|_| true);
        let late = [25.0, 50.0, 75.0, 100.0].map(|time| rig.heights_at(&mut water, time).energy(|_| true));
        assert!(late[0] > 0.0 && late.iter().all(|late| *late < early * 5.0), "{speed} at {resolution}: {late:?}");
    }
}

/// Plays a straight drag as a host would: the events that have happened, then a frame.
fn drag(rig: &Rig, water: &mut Simulation, fps: u32, events_a_second: u32) -> Field {
    let mut events = (0..=events_a_second / 2).map(|i| f64::from(i) / f64::from(events_a_second)).peekable();
    for frame in 1..=fps * 3 / 4 {
        let now = f64::from(frame) / f64::from(fps);
        while let Some(time) = events.next_if(|time| *time <= now) {
            (0..2).for_each(|finger| {
                water.stroke(finger, [0.1 + 1.5 * time as f32, 0.3 + 0.4 * finger as f32], secs(time)).unwrap()
            });
        }
        rig.submit(|encoder| water.prepare(&rig.queue, encoder, secs(now))).unwrap();
    }
    rig.heights_at(water, 0.75)
}

#[test]
fn wakes_and_rain_are_the_same_at_any_frame_rate_and_event_rate() {
    let rig = Rig::new();
    let play = |rain, fps, events| drag(&rig, &mut rig.water(1.0, ClickWaveParams { rain, ..SMALL }), fps, events);
    let usual = play(9.0, 60, 60);
    for fps in [24, 144] {
        assert_eq!(usual.gap(&play(9.0, fps, 60)), 0.0);
    }
    let wake = play(0.0, 60, 1000);
    check!(wake.gap(&play(0.0, 60, 30)), < 0.02);
    for x in (25..80).map(|x| x as f32 / 100.0) {
        for y in [0.3, 0.7] {
            check!(wake.energy(|uv| (uv.x - x).abs() < 0.005 && (uv.y - y).abs() < 0.2), > 0.1, "a gap in the wake at {x}");
        }
    }
}

#[test]
fn rain_comes_from_its_seed_at_its_rate() {
    on_both(SMALL, |rig, params| {
        let shower = |seed, rain| rig.heights_at(&mut rig.water(1.0, ClickWaveParams { seed, rain, ..params }), 1.0);
        assert_eq!(shower(1, 30.0).gap(&shower(1, 30.0)), 0.0);
        check!(shower(1, 30.0).gap(&shower(2, 30.0)), > 0.5);
        let ratio = shower(1, 240.0).energy(|_| true) / shower(1, 60.0).energy(|_| true);
        assert!((2.5..6.0).contains(&ratio), "{ratio}");
    });
}

#[test]
fn absorbing_edges_return_under_a_hundredth() {
    on_both(ClickWaveParams { resolution: 256, drop_size: 0.03, speed: 0.4, fade: 60.0, ..SMALL }, |rig, params| {
        let left = |edges| after_drop(rig, 1.0, ClickWaveParams { edges, ..params }, [0.5, 0.5], 2.5).energy(|_| true);
        check!(left(Edges::Absorb) / left(Edges::Reflect), < 0.01);
    });
}

#[test]
fn wrapping_edges_tile_without_a_seam() {
    on_both(ClickWaveParams { edges: Edges::Wrap, resolution: 150, ..SMALL }, |rig, params| {
        let [middle, corner] = [[0.5, 0.5], [0.0, 0.0]].map(|at| after_drop(rig, 1.0, params, at, 1.2));
        let shifted = Field {
            width: 150,
            cells: (0..150 * 150).map(|i| corner.at((i + 75) % 150, (i / 150 + 75) % 150)).collect(),
        };
        check!(middle.gap(&shifted), < 1e-4);
    });
}

#[test]
fn waves_never_cross_a_wall_but_bend_round_its_end() {
    on_both(SMALL, |rig, params| {
        let beyond = |uv: Vec2| uv.x - uv.y > 0.02;
        let mut water = rig.water(1.0, params);
        water.set_obstacles(Some(Stencil::from_fn(160, 160, |uv| (uv.x - uv.y).abs() < 0.001).unwrap()));
        water.drop([0.48, 0.51], secs(0.0)).unwrap();
        let walled = rig.heights_at(&mut water, 1.0);
        assert!(walled.energy(beyond) == 0.0 && walled.energy(|uv| !beyond(uv)) > 1.0);

        water.set_obstacles(Some(Stencil::from_fn(160, 160, |uv| (uv.x - uv.y).abs() < 0.001 && uv.x < 0.55).unwrap()));
        water.reset();
        water.drop([0.45, 0.65], secs(0.0)).unwrap();
        let in_shadow = |uv: Vec2| beyond(uv) && uv.x + uv.y < 1.03;
        check!(rig.heights_at(&mut water, 1.3).energy(in_shadow), > 0.1);
    });
}

#[test]
fn probes_tell_height_and_slope_without_blocking() {
    on_both(SMALL, |rig, params| {
        let mut water = rig.water(1.0, params);
        water.set_probes(&[Vec2::new(100.5, 80.5) / 160.0, Vec2::splat(0.02)]).unwrap();
        water.drop([0.5, 0.5], secs(0.0)).unwrap();
        let field = [(); 2].map(|()| rig.heights_at(&mut water, 0.6)).into_iter().last().unwrap();
        let (sample, slope) = (water.samples()[0], (field.at(101, 80) - field.at(99, 80)) / 2.0 * 1.6);
        assert!(
            field.at(100, 80).abs() > 0.02
                && (sample.height - field.at(100, 80)).abs() < 0.005
                && (sample.slope.x - slope).abs() < 0.005
        );
        check!(water.samples()[1].height.abs(), < 1e-4);
    });
}

#[test]
fn an_answer_never_lands_on_another_point_or_on_water_that_was_reset() {
    on_both(SMALL, |rig, params| {
        let (mut water, stirred, still) = (rig.water(1.0, params), Vec2::new(100.5, 80.5) / 160.0, Vec2::splat(0.02));
        water.set_probes(&[stirred, stirred]).unwrap();
        water.drop([0.5, 0.5], secs(0.0)).unwrap();
        for time in [0.59, 0.6] {
            rig.heights_at(&mut water, time);
        }
        // The first drifts, as under a boat, and the second is somewhere else.
        let moved = [stirred + 0.002, still];
        water.set_probes(&moved).unwrap();
        assert_eq!(water.samples()[1], Default::default());
        rig.heights_at(&mut water, 0.61);
        assert!(water.samples()[0].height.abs() > 0.005 && water.samples()[1].height.abs() < 1e-4);
        let (time, points) = water.probed();
        match params.solver {
            Solver::Gpu => assert!(time == secs(0.6) && points[0] == stirred && points[1].is_nan()),
            _ => assert_eq!((time, points), (secs(0.61), &moved[..])),
        }

        water.reset();
        water.drop(still, secs(0.0)).unwrap();
        rig.heights_at(&mut water, 0.05);
        check!(water.samples()[0].height.abs(), < 1e-4);
    });
}

#[test]
fn a_coarse_grid_does_not_raise_the_waves() {
    let rig = Rig::new();
    let highest = |resolution, tilt| {
        let field = after_drop(&rig, 1.78, ClickWaveParams { resolution, tilt, ..Default::default() }, [0.5, 0.3], 0.5);
        field.cells.iter().fold(0.0_f32, |highest, height| highest.max(height.abs()))
    };
    for (resolution, tilt) in [(16, 75.0), (16, 0.0), (64, 75.0), (64, 0.0)] {
        check!(highest(resolution, tilt), < 3.0 * highest(512, 0.0), "{resolution} cells at {tilt} degrees");
    }
}

#[test]
fn the_compute_solver_fits_downlevel_limits() {
    let rig = Rig::with_limits(wgpu::Limits::downlevel_defaults());
    let [cpu, gpu] = [Solver::Cpu, Solver::Gpu]
        .map(|solver| after_drop(&rig, 1.0, ClickWaveParams { solver, ..SMALL }, [0.5; 2], 0.5));
    check!(cpu.gap(&gpu), < 1e-4);
    // wgpu does not check this limit itself.
    let module = naga::front::wgsl::parse_str(minamo_shaders::CLICK_WAVE_STEP).unwrap();
    let shared = module.global_variables.iter().filter(|(_, global)| global.space == naga::AddressSpace::WorkGroup);
    check!(shared.map(|(_, global)| module.types[global.ty].inner.size(module.to_ctx())).sum::<u32>(), <= 16_352);
}

#[test]
fn calm_water_sleeps_and_wakes_clean() {
    on_both(ClickWaveParams { fade: 0.3, ..SMALL }, |rig, params| {
        let mut water = rig.water(1.0, params);
        assert!(water.is_calm());
        water.drop([0.2, 0.2], secs(0.0)).unwrap();
        assert!(rig.heights_at(&mut water, 0.4).energy(|_| true) > 0.0 && !water.is_calm());
        assert!(rig.heights_at(&mut water, 3.0).energy(|_| true) == 0.0 && water.is_calm());
        assert!(
            rig.shot(water.field(), minamo_core::Encoding::Linear)
                .pixels
                .iter()
                .all(|texel| *texel == glam::Vec4::ZERO)
        );

        assert!(!records_work(rig, &mut water, 4.0));
        water.drop([0.6, 0.6], secs(4.0)).unwrap();
        assert_eq!(rig.heights_at(&mut water, 4.4).gap(&after_drop(rig, 1.0, params, [0.6, 0.6], 0.4)), 0.0);
        assert_eq!(records_work(rig, &mut water, 4.5), params.solver == Solver::Gpu);
    });
}

/// An open pass locks its encoder, so that recording anything else is an error.
fn records_work(rig: &Rig, water: &mut Simulation, seconds: f64) -> bool {
    let scope = rig.device.push_error_scope(wgpu::ErrorFilter::Validation);
    let mut encoder = rig.device.create_command_encoder(&Default::default());
    let lock = encoder.begin_compute_pass(&Default::default()).forget_lifetime();
    water.prepare(&rig.queue, &mut encoder, secs(seconds)).unwrap();
    drop(lock);
    encoder.finish();
    pollster::block_on(scope.pop()).is_some()
}

#[test]
fn the_cpu_solver_gives_the_same_bits_on_any_number_of_threads() {
    let rig = Rig::new();
    for (edges, aspect, rain) in [(Edges::Wrap, 1.3, 9.0), (Edges::Absorb, 0.6, 9.0), (Edges::Wrap, 1.0, 0.0)] {
        let params = ClickWaveParams { solver: Solver::Cpu, resolution: 333, edges, rain, ..SMALL };
        let [one, others @ ..] = [1, 2, 5, 16].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| after_drop(&rig, aspect, params, [0.3, 0.6], 1.5))
        });
        assert!(one.energy(|_| true) > 1.0 && others.iter().all(|other| other.cells == one.cells), "{edges:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_compute_solver_runs_on_opengl() {
    let gl = Rig::on(&minamo_testkit::adapter(wgpu::Backends::GL), Default::default());
    let on =
        |rig: &Rig, solver| rig.heights_at(&mut rig.water(1.0, ClickWaveParams { solver, rain: 9.0, ..SMALL }), 0.4);
    check!(on(&gl, Solver::Gpu).gap(&on(&Rig::new(), Solver::Cpu)), < 1e-3);
}
