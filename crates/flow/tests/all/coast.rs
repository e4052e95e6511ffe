//! Surf, from a sea of one sine and from water's own.

use std::f32::consts::TAU;

use minamo_flow::glam::{Mat4, Vec2, Vec3, vec2};
use minamo_flow::*;
use minamo_testkit::{Rig, assert_fails, check, secs};
use minamo_water::{WaterParams, Waves};

use crate::G;

const PERIOD: f32 = 8.0;
const COARSE: CoastParams = CoastParams { cell: 1.0, reach: 400.0, ..CoastParams::DEFAULT };

/// It says that it is 1 m high, so the solver feels 3 m of water, in which this wave keeps its shape.
struct Sine {
    amplitude: f32,
    direction: Vec2,
    level: f32,
}

impl Sine {
    fn new(amplitude: f32, degrees_off_z: f32) -> Self {
        Self { amplitude, direction: Vec2::from_angle((90.0 - degrees_off_z).to_radians()), level: 0.0 }
    }
}

impl OpenSea for Sine {
    fn sea_state(&self) -> SeaState {
        SeaState { level: self.level, height: 1.0, period: PERIOD, direction: self.direction, shortest: 25.0 }
    }

    fn long_waves(&self, seconds: f64, points: &[Vec2]) -> Vec<Vec3> {
        let height = |at: &Vec2| {
            self.amplitude * (TAU / PERIOD * (at.dot(self.direction) / (G * 3.0).sqrt() - seconds as f32)).cos()
        };
        points.iter().map(|at| Vec3::new(1.0, self.direction.x, self.direction.y) * height(at)).collect()
    }
}

/// Its shore is at z = 60.
fn beach(width: f32, slope: f32) -> Land {
    Land::from_fn([width, 200.0], 1.0, |at| slope * (at.y - 60.0)).unwrap()
}

struct Surf {
    rig: Rig,
    coast: Coast,
    seconds: f64,
}

impl Surf {
    fn new(solver: Solver, land: &Land, params: CoastParams) -> Self {
        let rig = Rig::new();
        Self {
            coast: Coast::new(&rig.device, land.clone(), CoastParams { solver, ..params }).unwrap(),
            rig,
            seconds: 0.0,
        }
    }

    fn after(&mut self, seconds: f64, sea: &impl OpenSea) -> Field {
        self.seconds += seconds;
        for _ in 0..20 {
            self.rig.submit(|encoder| self.coast.prepare(&self.rig.queue, encoder, secs(self.seconds), sea)).unwrap();
            self.rig.wait();
            if let Some(field) = self.coast.field().filter(|field| field.lateness.is_zero()) {
                return field;
            }
        }
        panic!("the field never arrived");
    }
}

/// Sixteen moments of one period, from `start` seconds on.
fn period_of(land: Land, sea: &Sine, start: f64) -> Vec<Field> {
    let mut coast = Coast::without_device(land, COARSE).unwrap();
    coast.run_until(secs(0.0), sea).unwrap();
    let at = |step: u32| coast.run_until(secs(start + f64::from(step) * 0.5), sea).map(|()| coast.field().unwrap());
    (0..16).map(at).collect::<Result<_>>().unwrap()
}

/// The wave at a point: its length is the amplitude, and its angle the phase.
fn wave_at(period: &[Field], at: Vec2) -> Vec2 {
    let term = |(step, field): (usize, &Field)| {
        Vec2::from_angle(step as f32 / 16.0 * TAU) * field.water_at(at).unwrap().height
    };
    period.iter().enumerate().map(term).sum::<Vec2>() / 8.0
}

#[test]
fn crests_turn_towards_the_shore_by_snells_law() {
    let period = period_of(beach(360.0, 0.025), &Sine::new(0.04, 35.0), 48.0);
    let mut before = 35.0;
    for z in [-20.0, 10.0, 30.0] {
        let turn = |at: Vec2, way: Vec2| wave_at(&period, at - way).angle_to(wave_at(&period, at + way));
        let places = (0..40).map(|step| vec2(40.0 + step as f32 * 2.0, z));
        let number: Vec2 = places.map(|at| vec2(turn(at, Vec2::X * 4.0), turn(at, Vec2::Y * 4.0))).sum();
        let angle = number.x.atan2(number.y).to_degrees();
        let snell = (35_f32.to_radians().sin() * (0.025 * (60.0 - z) / 3.0).sqrt()).asin().to_degrees();
        check!((angle - snell).abs(), < 2.5, "at z = {z}: {angle} degrees, and by Snell's law {snell}");
        check!(angle, < before - 3.0);
        before = angle;
    }
}

#[test]
fn a_breakwater_spares_the_water_behind_it_even_where_that_is_deep() {
    let height_behind = |wall: f32| {
        let ground =
            |at: Vec2| if at.x < 40.0 && (at.y + 40.0).abs() < 2.0 { wall } else { (0.15 * (at.y - 80.0)).max(-9.0) };
        let period = period_of(Land::from_fn([300.0, 200.0], 1.0, ground).unwrap(), &Sine::new(0.3, 0.0), 24.0);
        [-70.0, 110.0]
            .map(|x| (0..20).map(|step| wave_at(&period, vec2(x, 45.0 + step as f32)).length()).sum::<f32>() / 20.0)
    };
    let ([open, _], [sheltered, beside]) = (height_behind(-9.0), height_behind(4.0));
    check!(open, > 0.2);
    check!(sheltered, < 0.2 * open);
    check!(beside, > 0.7 * open);
}

#[test]
fn the_sea_goes_on_in_the_band_with_no_jump_in_phase() {
    let land = beach(160.0, 0.04);
    let params = WaterParams { wave_height: 0.6, swell_height: 1.2, ..WaterParams::OCEAN };
    let mut sea = Waves::new(&params, Mat4::IDENTITY, secs(0.0), None);
    let mut coast = Coast::without_device(land, COARSE).unwrap();
    let [mut gaps, mut squares] = [0.0; 2];
    for seconds in (0..36).map(f64::from) {
        sea.update(&params, Mat4::IDENTITY, secs(seconds), None);
        coast.run_until(secs(seconds), &sea).unwrap();
        // Where what is drawn passes from the one to the other.
        let (field, points) = (coast.field().unwrap(), (-60..60).map(|x| vec2(x as f32, -45.0)).collect::<Vec<_>>());
        for (at, open) in points.iter().zip(sea.long_waves(seconds, &points)) {
            gaps += (field.water_at(*at).unwrap().height - open.x).powi(2);
            squares += open.x * open.x;
        }
    }
    check!((squares / 4320.0).sqrt(), > 0.2);
    check!((gaps / squares).sqrt(), < 0.3);
}

#[test]
fn waves_break_run_up_the_sand_and_leave_it_wet_and_never_bare_it_between_crests() {
    let sea = Sine::new(0.5, 0.0);
    let land = Land::from_fn([20.0, 160.0], 0.5, |at| 0.04 * (at.y - 55.0)).unwrap();
    let runs = [Solver::Cpu, Solver::Gpu].map(|solver| {
        let mut surf = Surf::new(solver, &land, CoastParams::DEFAULT);
        let fields: Vec<Field> = (0..32).map(|_| surf.after(0.25, &sea)).collect();
        let line = || (-20..150).map(|z| vec2(0.0, z as f32 / 2.0));
        let edge = |field: &Field| line().find(|at| field.water_at(*at).is_none()).unwrap().y;
        let [lowest, highest] = [f32::min, f32::max].map(|pick| fields.iter().map(edge).reduce(pick).unwrap());
        check!(lowest, > 55.0 - 0.3 / 0.04, "{solver:?}: sand is bare under 0.3 m of still water");
        check!(highest, > 57.0, "{solver:?}");
        check!(highest - lowest, > 1.0, "{solver:?}");
        assert!(fields.iter().all(|field| field.wetness_at([0.0, highest - 1.5]) > 0.6));
        assert_eq!(fields[31].wetness_at([0.0, highest + 5.0]), 0.0);

        let foam = |z: f32| fields.iter().map(|field| field.water_at([0.0, z]).unwrap().foam).fold(0.0, f32::max);
        check!(foam(-20.0), < 0.1, "{solver:?}");
        check!(foam(35.0), > 0.6, "{solver:?}");
        line().map(|at| fields[31].water_at(at).map_or(0.0, |water| water.depth)).collect::<Vec<_>>()
    });
    check!(crate::error(&runs[0], runs[1].clone()), < 0.01);
}

#[test]
fn it_follows_the_focus_and_keeps_its_water() {
    let land = Land::from_fn([6000.0, 160.0], 2.0, |at| 0.05 * (at.y - 40.0) + 0.3 * (at.x * 0.1).sin()).unwrap();
    let (sea, params) = (Sine::new(0.4, 0.0), CoastParams { reach: 120.0, ..COARSE });
    for solver in [Solver::Cpu, Solver::Gpu] {
        let [mut still, mut moving] = [(); 2].map(|()| Surf::new(solver, &land, params));
        let depths = |field: Field, x: f32| -> Vec<f32> {
            (0..35).map(|z| field.water_at([x, z as f32]).unwrap().depth).collect()
        };
        for step in 0..4 {
            moving.coast.focus = vec2(20.0 * step as f32, 0.0);
            let [stayed, moved] = [&mut still, &mut moving].map(|surf| depths(surf.after(0.5, &sea), 30.0));
            check!(crate::error(&moved, stayed), < 0.005, "{solver:?}, step {step}");
        }
        moving.coast.focus = vec2(160.0, 0.0);
        let field = moving.after(0.5, &sea);
        assert!(
            (0..40).any(|z| field.water_at([210.0, z as f32]).is_some_and(|water| water.foam > 0.3)),
            "after a cut"
        );
        moving.coast.focus = vec2(-2500.0, 0.0);
        let field = moving.after(0.5, &sea);
        assert!(field.water_at([30.0, 10.0]).is_none());
        assert!(
            (0..40).any(|z| field.water_at([-2500.0, z as f32]).is_some_and(|water| water.foam > 0.3)),
            "{solver:?}"
        );
    }
}

#[test]
fn the_frame_rate_does_not_change_it_and_a_stall_or_a_step_back_does_no_harm() {
    let (sea, land) = (Sine::new(0.4, 10.0), beach(30.0, 0.05));
    for solver in [Solver::Cpu, Solver::Gpu] {
        let heights =
            |field: Field| -> Vec<f32> { (0..50).map(|z| field.water_at([0.0, z as f32]).unwrap().height).collect() };
        let [mut slow, mut fast] = [(); 2].map(|()| Surf::new(solver, &land, COARSE));
        slow.after(1.5, &sea);
        let often = (0..25).map(|_| fast.after(0.125, &sea)).last().unwrap();
        assert_eq!(heights(slow.after(1.625, &sea)), heights(often), "{solver:?}");
        for jump in [1e6, -5e5] {
            assert!(heights(slow.after(jump, &sea)).iter().all(|height| height.abs() < 1.0));
        }
    }
}

#[test]
fn the_tide_comes_in_and_a_river_runs_out() {
    let land = Land::from_fn([40.0, 120.0], 1.0, |at| 0.05 * at.y + 0.004 * at.x * at.x).unwrap();
    let mut coast = Coast::without_device(land, COARSE).unwrap();
    let mut sea = Sine::new(0.0, 0.0);
    coast.add_spring([0.0, 50.0], 2.0).unwrap();
    coast.run_until(secs(0.0), &sea).unwrap();
    coast.run_until(secs(40.0), &sea).unwrap();
    let field = coast.field().unwrap();
    check!(field.water_at([0.0, 20.0]).unwrap().velocity.y, < -1.0);
    check!(field.water_at([0.0, -15.0]).unwrap().velocity.y, < -0.02);
    assert!(field.water_at([12.0, 2.0]).is_none());
    for second in 41..200 {
        sea.level = (0.01 * (second - 40) as f32).min(1.2);
        coast.run_until(secs(second.into()), &sea).unwrap();
    }
    check!((coast.field().unwrap().water_at([12.0, 2.0]).unwrap().height - 1.2).abs(), < 0.05);
}

#[test]
fn what_it_cannot_do_is_refused() {
    let land = beach(100.0, 0.05);
    assert_fails(Coast::without_device(land.clone(), CoastParams { cell: 0.05, ..COARSE }).map(drop), "raise `cell`");
    let mut coast = Coast::without_device(land, COARSE).unwrap();
    assert!(coast.field().is_none());
    assert_fails(coast.add_spring([900.0, 0.0], 1.0), "misses the land");
    assert_fails(coast.run_until(secs(1.0), &Sine { level: f32::NAN, ..Sine::new(0.1, 0.0) }), "the sea");
    assert_fails(coast.run_until(secs(1.0), &Sine::new(f32::NAN, 0.0)), "long waves");
    coast.run_until(secs(2.0), &Sine::new(0.1, 0.0)).unwrap();
    assert!(coast.field().unwrap().water_at([0.0, 40.0]).is_some());
    coast.focus = Vec2::NAN;
    assert_fails(coast.run_until(secs(1.0), &Sine::new(0.1, 0.0)), "focus");
}
