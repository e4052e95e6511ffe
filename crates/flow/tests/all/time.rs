//! Frame rates, stalls, saves and threads.

use super::*;

/// With an edit, a pour and a change of spring between any frames.
fn eventful(solver: Solver) -> Run {
    let mut run = valley(solver, FlowParams { rain: 20.0, ..FlowParams::DEFAULT });
    run.flow.edit(Edit::raise([-3.0, -8.0], [3.0, -8.0], 1.0, 0.4), secs(1.234)).unwrap();
    run.flow.pour([2.0, 5.0], 1.0, 3.0, secs(0.567)).unwrap();
    run.flow.set_spring(7, Some(Spring::new([-4.0, 9.0], 0.5)), secs(1.789)).unwrap();
    run
}

#[test]
fn any_frame_rate_and_any_stall_give_the_same_water() {
    for solver in [Solver::Cpu, Solver::Gpu] {
        let whole = eventful(solver).until(5.0);
        for rate in [24, 144] {
            let Run { rig, mut flow } = eventful(solver);
            // Nothing is drawn from the first second to the fourth.
            for frame in (0..rate).chain(4 * rate..=5 * rate) {
                rig.submit(|encoder| flow.prepare(&rig.queue, encoder, secs(f64::from(frame) / f64::from(rate))))
                    .unwrap();
            }
            assert!(Run { rig, flow }.state() == whole, "{solver:?} at {rate} frames a second");
        }
    }
}

#[test]
fn a_saved_flow_goes_on_as_if_it_had_never_stopped() {
    for solver in [Solver::Cpu, Solver::Gpu] {
        let mut run = eventful(solver);
        run.flow.params.rain = 0.0;
        let bytes = run.until(3.05).to_bytes();
        let end = run.until(6.0);
        let saved = FlowState::from_bytes(&bytes).unwrap();
        assert!(Run::new(solver, saved.clone(), FlowParams::DEFAULT).until(6.0) == end);
        run.flow.restore(&saved).unwrap();
        assert!(run.state() == saved && run.until(6.0) == end);

        let later = Run::new(solver, saved.at_time(secs(1003.05)), FlowParams::DEFAULT).until(1006.0);
        assert!(error(&later.depths(), end.depths()) < 1e-3);
    }
}

#[test]
fn damaged_bytes_are_an_error() {
    let bytes = eventful(Solver::Cpu).until(2.0).to_bytes();
    assert!([0, 5, 40, 100, bytes.len() - 1].iter().all(|length| FlowState::from_bytes(&bytes[..*length]).is_err()));
    for place in (0..160).chain([bytes.len() / 2, bytes.len() - 4]).step_by(4) {
        let mut damaged = bytes.clone();
        damaged[place..][..4].fill(0xff);
        if let Ok(state) = FlowState::from_bytes(&damaged) {
            let mut flow = Flow::without_device(state.clone(), WALLED).unwrap();
            flow.run_until(state.time() + secs(0.1)).unwrap();
            assert!(flow.state().unwrap().volume().is_finite(), "at byte {place}");
        }
    }
}

#[test]
fn the_cpu_gives_the_same_bits_on_any_number_of_threads() {
    let land = Land::from_fn([100.0, 90.0], 0.5, |at| noise(at) * 0.3 + 0.02 * at.x).unwrap();
    let start = FlowState::filled(land, |at| if at.y < 0.0 { 2.5 } else { 0.5 }).unwrap();
    let bytes = [1, 2, 7].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let mut flow =
                Flow::without_device(start.clone(), FlowParams { rain: 50.0, ..FlowParams::DEFAULT }).unwrap();
            flow.add_spring([20.0, 20.0], 3.0).unwrap();
            flow.run_until(secs(2.0)).unwrap();
            flow.state().unwrap().to_bytes()
        })
    });
    assert!(bytes[0] == bytes[1] && bytes[0] == bytes[2] && bytes[0] != start.to_bytes());
}

/// A change to the scheme changes this number, and breaks lockstep between versions. A processor must not.
#[test]
fn the_cpu_gives_the_same_bits_on_any_processor() {
    let land = Land::from_fn([20.0, 36.0], 0.5, |at| 0.03 * at.x * at.x - 0.04 * at.y + 0.1 * noise(at)).unwrap();
    let mut flow = Flow::without_device(land, FlowParams { rain: 20.0, ..FlowParams::DEFAULT }).unwrap();
    flow.add_spring([0.0, -12.0], 2.0).unwrap();
    flow.edit(Edit::dam([-6.0, -3.0], [6.0, -1.0], 1.0, 0.7), secs(4.0)).unwrap();
    flow.run_until(secs(12.0)).unwrap();
    let bytes = flow.state().unwrap().to_bytes();
    assert_eq!(
        bytes.iter().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add((*byte).into())),
        1_120_337_425
    );
}

#[test]
fn the_two_solvers_agree() {
    let [cpu, gpu] = [Solver::Cpu, Solver::Gpu].map(|solver| eventful(solver).until(12.0));
    assert!(error(&gpu.depths(), cpu.depths()) < 0.01);
}

#[test]
fn a_shift_of_the_origin_moves_the_land_and_all_that_waits() {
    let by = glam::vec3(512.0, 4.0, -256.0);
    let mut run = eventful(Solver::Cpu);
    run.until(0.5);
    run.flow.shift_origin(by).unwrap();
    let mut unmoved = eventful(Solver::Cpu);
    assert!(error(&run.until(4.0).depths(), unmoved.until(4.0).depths()) < 1e-3);
    let height = run.field().water_at([-512.0, 244.0]).unwrap().height;
    assert!((height + 4.0 - unmoved.field().water_at([0.0, -12.0]).unwrap().height).abs() < 1e-3);
}
