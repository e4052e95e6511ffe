//! Springs, rain, edges and edits, on land that is not smooth.

use super::*;

fn assert_volume(state: &FlowState, expected: f64, share: f64) {
    assert!(state.depths().iter().all(|depth| (0.0..f32::INFINITY).contains(depth)));
    assert!((state.volume() / expected - 1.0).abs() < share, "{} m³, not {expected}", state.volume());
}

#[test]
fn no_ordinary_land_blows_up_or_loses_water() {
    let lands: [fn(Vec2) -> f32; 4] = [
        |at| if at.x < 0.0 { 50.0 - 0.02 * at.x } else { 0.0 },
        |at| if at.distance(Vec2::new(-2.0, 0.0)) < 1.1 { -200.0 } else { 0.2 * at.distance(Vec2::new(-2.0, 0.0)) },
        |at| (-0.3 * at.x).floor() * 0.8,
        |at| 6.0 * noise(at),
    ];
    for height in lands {
        on_both(Land::from_fn([14.0, 10.0], 0.5, height).unwrap(), FlowParams { friction: 0.01, ..WALLED }, |run| {
            run.flow.set_spring(1, Some(Spring { radius: 1.0, ..Spring::new([-4.0, 0.0], 30.0) }), secs(0.0)).unwrap();
            run.flow.set_spring(1, None, secs(12.0)).unwrap();
            let state = run.until(20.0);
            assert_volume(&state, 360.0, 1e-4);
            // No faster than it could have fallen.
            assert!(fastest(&state) < 35.0, "{}", fastest(&state));
        });
    }
}

#[test]
fn a_lake_too_deep_for_the_shortest_step_still_settles() {
    let start = FlowState::filled(Land::from_fn([0.4; 2], 0.02, |_| 0.0).unwrap(), |at| 900.0 + at.x).unwrap();
    on_both(start.clone(), WALLED, |run| {
        let state = run.until(0.5);
        assert_volume(&state, start.volume(), 1e-6);
        assert!(state.depths().iter().all(|depth| (depth - 900.0).abs() < 0.5));
    });
}

#[test]
fn drizzle_and_a_trickle_are_not_lost_in_a_deep_lake() {
    let start = FlowState::filled(Land::from_fn([20.0; 2], 1.0, |_| 0.0).unwrap(), |_| 30.0).unwrap();
    on_both(start.clone(), FlowParams { rain: 36.0, ..WALLED }, |run| {
        let rained = run.until(20.0).volume() - start.volume();
        assert!((rained / (400.0 * 20.0 * 1e-5) - 1.0).abs() < 0.02, "{rained}");
    });
    on_both(start.clone(), WALLED, |run| {
        run.flow.add_spring([1.0, 2.0], 1e-4).unwrap();
        let added = run.until(20.0).volume() - start.volume();
        assert!((added / 2e-3 - 1.0).abs() < 0.02, "{added}");
    });
}

#[test]
fn a_drain_takes_its_rate_and_no_more_than_there_is() {
    let bowl = Land::from_fn([12.0; 2], 0.5, |at| 0.05 * at.length_squared()).unwrap();
    let start = FlowState::filled(bowl, |_| 1.0).unwrap();
    on_both(start.clone(), WALLED, |run| {
        run.flow.add_spring([0.0, 0.0], -1.0).unwrap();
        assert_volume(&run.until(5.0), start.volume() - 5.0, 1e-4);
        let state = run.until(50.0);
        assert!(state.volume() < 0.1 && state.depths().iter().all(|depth| *depth >= 0.0));
    });
}

#[test]
fn each_open_edge_lets_water_go_until_it_is_a_wall() {
    for downhill in [Vec2::X, Vec2::NEG_X, Vec2::Y, Vec2::NEG_Y] {
        let trough = |at: Vec2| 0.3 * at.perp_dot(downhill).powi(2) - 0.1 * at.dot(downhill);
        on_both(Land::from_fn([8.0; 2], 0.5, trough).unwrap(), FlowParams::DEFAULT, |run| {
            run.flow.add_spring(downhill * -2.0, 0.2).unwrap();
            let [early, late] = [12.0, 16.0].map(|seconds| run.until(seconds).volume());
            assert!(early > 0.3 && (late - early).abs() < 0.02, "{early} and {late}");
            run.flow.params.edges = Edges::Wall;
            assert_volume(&run.until(20.0), late + 0.8, 1e-4);
        });
    }
}

#[test]
fn a_dam_holds_a_lake_and_a_gate_lets_it_out_and_neither_loses_water() {
    for solver in [Solver::Cpu, Solver::Gpu] {
        let mut run = valley(solver, WALLED);
        let below = |state: &FlowState| {
            let cells = state.land().places().zip(state.depths());
            cells.filter(|(at, _)| at.y > 2.0).map(|(_, depth)| depth * 0.25).sum::<f32>()
        };
        // The river is running there by then.
        run.flow.edit(Edit::dam([-10.0, 0.0], [10.0, 0.0], 1.5, 3.0), secs(10.0)).unwrap();
        run.flow.edit(Edit::cut([0.0, -3.0], [0.0, 3.0], 2.0, 0.0), secs(30.0)).unwrap();
        let [dammed, full, opened] = [14.0, 30.0, 36.0].map(|seconds| run.until(seconds));
        assert!(below(&dammed) > 1.0 && below(&full) - below(&dammed) < 0.2);
        assert!(below(&opened) > below(&full) + 8.0);
        assert_eq!([&full, &opened].map(|state| state.land().height_at([0.0, 0.0])), [3.0, 0.0]);
        [(dammed, 28.0), (full, 60.0), (opened, 72.0)]
            .iter()
            .for_each(|(state, volume)| assert_volume(state, *volume, 1e-4));
    }
}

#[test]
fn water_piles_up_before_a_rock_and_eddies_behind_it() {
    let ground = |at: Vec2| -0.004 * at.x + if at.abs().cmplt(Vec2::new(0.5, 1.0)).all() { 2.0 } else { 0.0 };
    let land = Land::from_fn([22.0, 7.0], 0.25, ground).unwrap();
    on_both(FlowState::filled(land, |_| 0.5).unwrap(), WALLED, |run| {
        for (x, rate) in [(-10.0, 3.0), (10.0, -3.0)] {
            run.flow.add_spring([x, 0.0], rate).unwrap();
        }
        run.until(20.0);
        let field = run.field();
        let [before, beside, behind] = [[-0.7, 0.0], [0.0, 2.0], [1.8, 0.0]].map(|at| field.water_at(at).unwrap());
        assert!(before.height > beside.height + 0.03, "{before:?} {beside:?}");
        assert!(beside.velocity.x > 0.8 && behind.velocity.x < -0.05, "{beside:?} {behind:?}");
    });
}

#[test]
fn a_dam_thinner_than_a_cell_holds_to_its_top() {
    let land = Land::from_fn([12.0; 2], 0.75, |_| 0.0).unwrap();
    let mut run = Run::new(Solver::Cpu, land, WALLED);
    let before = run.flow.land_version();
    run.flow.edit(Edit::dam([-7.0, -3.1], [7.0, 4.3], 0.1, 2.0), secs(0.0)).unwrap();
    run.flow.add_spring([3.0, -4.0], 3.0).unwrap();
    run.until(30.0);
    let field = run.field();
    assert!(field.water_at([3.0, -4.0]).unwrap().depth > 1.2 && field.water_at([-3.0, 4.0]).is_none());
    assert!(run.flow.land_version() > before);
}

#[test]
fn a_pour_adds_its_volume_once() {
    on_both(Land::from_fn([40.0; 2], 1.0, |at| 0.01 * at.length_squared()).unwrap(), WALLED, |run| {
        run.flow.pour([12.0, -9.0], 2.0, 7.0, secs(1.0)).unwrap();
        assert_eq!(run.until(1.0).volume(), 0.0);
        assert_volume(&run.until(3.0), 7.0, 1e-5);
    });
}

#[test]
fn bad_numbers_are_refused_and_change_nothing() {
    let mut run = valley(Solver::Cpu, WALLED);
    let flow = &mut run.flow;
    let errors = [
        flow.add_spring([f32::NAN, 0.0], 1.0).map(drop),
        flow.add_spring([99.0, 0.0], 1.0).map(drop),
        flow.add_spring([0.0, 0.0], f32::INFINITY).map(drop),
        flow.pour([0.0, 0.0], -1.0, 1.0, secs(0.0)),
        flow.pour([0.0, 0.0], 1.0, f32::NAN, secs(0.0)),
        flow.edit(Edit::raise([0.0, 0.0], [1.0, 0.0], 0.0, 1.0), secs(0.0)),
        flow.edit(Edit::dam([0.0, 0.0], [1.0, 0.0], 1.0, f32::NAN), secs(0.0)),
        flow.edit(Edit::dam([50.0, 0.0], [60.0, 0.0], 1.0, 2.0), secs(0.0)),
        flow.shift_origin([f32::NAN; 3]),
    ];
    assert!(errors.iter().all(Result::is_err), "{errors:?}");
    flow.edit(Edit::from_fn([-1e30; 2], [1e30; 2], |_, _| f32::NAN), secs(0.0)).unwrap();
    assert_eq!(run.until(2.0), valley(Solver::Cpu, WALLED).until(2.0));
}
