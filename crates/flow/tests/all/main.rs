//! minamo-flow through its public API, on both solvers.

mod coast;
mod exact;
mod field;
mod land;
mod river;
mod time;

use minamo_flow::glam::Vec2;
use minamo_flow::*;
use minamo_testkit::{Rig, secs};

#[test]
fn every_struct_matches_its_twin_in_wgsl() {
    minamo_testkit::check_layouts(&[minamo_shaders::FLOW_CHANGE, minamo_shaders::FLOW_THROWS], LAYOUTS);
}

const G: f32 = 9.81;

/// Walls, and no friction.
const IDEAL: FlowParams = FlowParams { friction: 0.0, edges: Edges::Wall, traces: false, ..FlowParams::DEFAULT };
const WALLED: FlowParams = FlowParams { edges: Edges::Wall, ..FlowParams::DEFAULT };

/// A flow and its device.
struct Run {
    rig: Rig,
    flow: Flow,
}

impl Run {
    fn new(solver: Solver, start: impl Into<FlowState>, params: FlowParams) -> Self {
        let rig = Rig::new();
        Self { flow: Flow::new(&rig.device, start, FlowParams { solver, ..params }).unwrap(), rig }
    }

    fn until(&mut self, seconds: f64) -> FlowState {
        while self.flow.time() + secs(0.016) < secs(seconds) {
            self.rig.submit(|encoder| self.flow.advance(&self.rig.queue, encoder, secs(seconds))).unwrap();
            self.rig.wait();
        }
        self.state()
    }

    fn state(&self) -> FlowState {
        let mut saving = self.rig.submit(|encoder| self.flow.save(encoder)).unwrap();
        self.rig.wait();
        saving.take().unwrap().unwrap()
    }

    /// Once all of it has been read back.
    fn field(&mut self) -> Field {
        for _ in 0..20 {
            let time = self.flow.time();
            self.rig.submit(|encoder| self.flow.prepare(&self.rig.queue, encoder, time)).unwrap();
            self.rig.wait();
            if self.flow.field().lateness.is_zero() {
                return self.flow.field();
            }
        }
        panic!("the field never arrived");
    }
}

fn on_both(start: impl Into<FlowState>, params: FlowParams, check: impl Fn(&mut Run)) {
    let start = start.into();
    for solver in [Solver::Cpu, Solver::Gpu] {
        println!("on {solver:?}");
        check(&mut Run::new(solver, start.clone(), params));
    }
}

/// The sum of the depths' errors over the sum of the depths.
fn error(depths: &[f32], exact: impl IntoIterator<Item = f32>) -> f32 {
    let (wrong, all) =
        depths.iter().zip(exact).fold((0.0, 0.0), |(wrong, all), (a, b)| (wrong + (a - b).abs(), all + b));
    println!("error {:.2}%", 100.0 * wrong / all);
    wrong / all
}

fn fastest(state: &FlowState) -> f32 {
    state.velocities().iter().fold(0.0, |most, velocity| velocity.length().max(most))
}

/// From 0 to 1, and unlike its neighbours.
fn noise(at: Vec2) -> f32 {
    minamo_core::Random::new(at.x.to_bits().into(), at.y.to_bits().into()).unit()
}

/// A rough valley that falls along z, with a spring at its head.
fn valley(solver: Solver, params: FlowParams) -> Run {
    let land = Land::from_fn([20.0, 36.0], 0.5, |at| 0.03 * at.x * at.x - 0.04 * at.y + 0.1 * noise(at)).unwrap();
    let mut run = Run::new(solver, land, params);
    run.flow.add_spring([0.0, -12.0], 2.0).unwrap();
    run
}
