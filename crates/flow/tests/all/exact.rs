//! Against exact solutions of the shallow-water equations.

use std::f32::consts::TAU;

use super::*;

fn strip(length: f32, cell: f32, height: impl Fn(f32) -> f32) -> Land {
    Land::from_fn([length, cell], cell, |at| height(at.x)).unwrap()
}

/// Stoker's depth on a wet bed, and Ritter's on a dry one.
fn after_a_dam_break(speed: f32, upstream: f32, downstream: f32) -> f32 {
    let wave = (G * upstream).sqrt();
    let fan = ((2.0 * wave - speed) / 3.0).clamp(0.0, wave).powi(2) / G;
    if downstream == 0.0 {
        return fan;
    }
    let behind_fan = |depth: f32| 2.0 * (wave - (G * depth).sqrt());
    let behind_bore =
        |depth: f32| (depth - downstream) * (G * (depth + downstream) / (2.0 * depth * downstream)).sqrt();
    let middle = root(downstream, upstream, |depth| behind_bore(depth) - behind_fan(depth));
    if speed < middle * behind_fan(middle) / (middle - downstream) { fan.max(middle) } else { downstream }
}

/// Where a function that is below 0 at `low` and above 0 at `high` is 0.
fn root(mut low: f32, mut high: f32, function: impl Fn(f32) -> f32) -> f32 {
    for _ in 0..40 {
        let middle = low.midpoint(high);
        *(if function(middle) < 0.0 { &mut low } else { &mut high }) = middle;
    }
    low
}

#[test]
fn a_dam_breaks_as_stoker_and_ritter_say() {
    // The last is far faster than a step of a 60th of a second could carry.
    for (upstream, downstream, seconds, bound) in
        [(2.0, 0.4, 5.0, 0.01), (2.0, 0.0, 5.0, 0.015), (30.0, 0.0, 1.25, 0.015)]
    {
        let land = strip(100.0, 0.25, |_| 0.0);
        let start = FlowState::filled(land.clone(), |at| if at.x < 0.0 { upstream } else { downstream }).unwrap();
        on_both(start, IDEAL, |run| {
            let exact = land.places().map(|at| after_a_dam_break(at.x / seconds, upstream, downstream));
            assert!(error(&run.until(seconds.into()).depths(), exact) < bound);
        });
    }
}

#[test]
fn a_dam_breaks_along_z_as_along_x() {
    let depths = [0, 1].map(|axis| {
        let land = Land::from_fn(Vec2::AXES[axis] * 39.5 + 0.5, 0.5, |at| 0.02 * at[axis]).unwrap();
        let start = FlowState::filled(land, |at| if at[axis] < 0.0 { 2.0 } else { -9.0 }).unwrap();
        [Solver::Cpu, Solver::Gpu].map(|solver| Run::new(solver, start.clone(), WALLED).until(4.0).depths())
    });
    assert!(depths[0][0][70] > 0.05);
    assert!((0..2).all(|solver| error(&depths[0][solver], depths[1][solver].clone()) < 1e-5));
}

#[test]
fn a_tilted_lake_comes_back_after_three_of_thackers_periods() {
    let bowl = |x: f32| 2.0 * ((x / 30.0).powi(2) - 1.0);
    let start = FlowState::filled(strip(100.0, 0.25, bowl), |at| bowl(at.x) - bowl(at.x + 8.0)).unwrap();
    let period = f64::from(TAU * 30.0 / (4.0 * G).sqrt());
    on_both(start.clone(), IDEAL, |run| {
        assert!(error(&run.until(0.5 * period).depths(), start.depths()) > 0.5);
        assert!(error(&run.until(3.0 * period).depths(), start.depths()) < 0.006);
    });
}

#[test]
fn a_lake_among_islands_stays_at_rest_800_m_up() {
    let land = Land::from_fn([48.0; 2], 1.0, |at| 800.0 + 2.0 * noise(at)).unwrap();
    let start = FlowState::filled(land, |_| 801.2).unwrap();
    on_both(start.clone(), WALLED, |run| {
        let end = run.until(60.0);
        assert!(fastest(&end) < 1e-3 && error(&end.depths(), start.depths()) < 1e-5);
    });
}

#[test]
fn a_channel_runs_at_mannings_depth() {
    on_both(strip(400.0, 1.0, |x| if x < 0.0 { -0.01 * x } else { -5.0 }), WALLED, |run| {
        run.flow.add_spring([-198.0, 0.0], 1.0).unwrap();
        assert!(error(&run.until(200.0).depths()[120..121], [0.4856]) < 0.02);
    });
}

#[test]
fn a_jump_stands_behind_a_bump_where_swashes_has_it() {
    const DISCHARGE: f32 = 0.18;
    let bump = |x: f32| (0.2 - 0.05 * (x + 2.5).powi(2)).max(0.0);
    let energy = |depth: f32| depth + DISCHARGE * DISCHARGE / (2.0 * G * depth * depth);
    let thrust = |depth: f32| DISCHARGE * DISCHARGE / depth + G * depth * depth / 2.0;
    let critical = (DISCHARGE * DISCHARGE / G).cbrt();
    let exact = |x: f32| {
        let slow = |head: f32| root(critical, 1.0, |depth| energy(depth) + bump(x) - head);
        let fast = root(0.01, critical, |depth| energy(critical) + 0.2 - energy(depth) - bump(x));
        let has_jumped = energy(0.33) - bump(x) > energy(critical) && thrust(slow(energy(0.33))) > thrust(fast);
        if x < -2.5 {
            slow(energy(critical) + 0.2)
        } else if has_jumped {
            slow(energy(0.33))
        } else {
            fast
        }
    };
    // It starts level on either side of the bump, and a drain stands for the water's way on.
    let land = strip(25.0, 0.125, bump);
    let volume_of = |depths: &[f32]| depths.iter().sum::<f32>();
    let exact: Vec<f32> = land.places().map(|at| exact(at.x)).collect();
    let start = |level: f32| FlowState::filled(land.clone(), |at| if at.x < -2.5 { 0.41 } else { level }).unwrap();
    on_both(start(root(0.2, 0.4, |level| volume_of(&start(level).depths()) - volume_of(&exact))), IDEAL, |run| {
        run.flow.add_spring([-12.4, 0.0], DISCHARGE * 0.125).unwrap();
        run.flow.add_spring([12.4, 0.0], -DISCHARGE * 0.125).unwrap();
        assert!(error(&run.until(120.0).depths(), exact.clone()) < 0.02);
    });
}

#[test]
fn a_broad_weir_passes_what_its_head_says() {
    let ground = |x: f32| if x < 10.0 { 2.0 * f32::from(x > -10.0) } else { -40.0 };
    let start = FlowState::filled(strip(60.0, 0.25, |x| ground(x).min(ground(x + 10.0))), |at| {
        if at.x < -10.0 { 2.6 } else { -99.0 }
    });
    on_both(start.unwrap(), IDEAL, |run| {
        run.flow.add_spring([-29.0, 0.0], 0.25).unwrap();
        let state = run.until(60.0);
        let head = state.depths()[40] - 2.0 + state.velocities()[40].length_squared() / (2.0 * G);
        assert!(error(&[1.0 / head.powf(1.5)], [1.705]) < 0.05);
    });
}

#[test]
fn walls_keep_all_the_water_for_4000_steps() {
    let land = Land::from_fn([24.0; 2], 0.5, |at| noise(at) + 0.05 * at.x).unwrap();
    let start = FlowState::filled(land, |at| if at.x > 3.0 && at.y > 0.0 { 4.0 } else { 0.0 }).unwrap();
    on_both(start.clone(), WALLED, |run| {
        let end = run.until(4000.0 / 60.0);
        assert!(error(&end.depths(), start.depths()) > 0.5);
        assert!((end.volume() / start.volume() - 1.0).abs() < 1e-5, "{}", end.volume() / start.volume() - 1.0);
    });
}
