//! Water that follows a point in a world, and the bodies that push it.

use glam::{Vec2, Vec3};
use minamo_click_wave::{Body, ClickWaveParams, Simulation};
use minamo_core::Encoding;
use minamo_testkit::{Rig, check, secs};

use crate::field::{Field, Simulate, on_both};

/// Its cells are a quarter of a metre.
const LAKE: ClickWaveParams = ClickWaveParams { resolution: 256, size: 64.0, ..ClickWaveParams::WAKE };

/// Sails along x for `seconds`, telling the water where the boat is once a frame. The boat ends at column 218.
fn sail(rig: &Rig, water: &mut Simulation, speed: f32, fps: u32, seconds: u32) -> Field {
    for time in (0..fps * seconds).map(|frame| f64::from(frame) / f64::from(fps)) {
        let position = Vec2::new(1000.0 + speed * time as f32, -500.0);
        water
            .move_body(
                7,
                Body { length: 3.0, velocity: Vec3::X * speed, ..Body::round(position, 1.6, 0.4) },
                secs(time),
            )
            .unwrap();
        water
            .set_center(Vec2::new(1000.0 + speed * time.floor() as f32 + speed - 22.5, -500.0), secs(time.floor()))
            .unwrap();
        rig.submit(|encoder| water.prepare(&rig.queue, encoder, secs(time))).unwrap();
    }
    rig.heights_at(water, seconds.into())
}

#[test]
fn a_boat_leaves_kelvins_wake_and_foam_on_water_that_follows_it() {
    on_both(LAKE, |rig, params| {
        let mut water = rig.water(1.0, params);
        let wake = sail(rig, &mut water, 3.0, 10, 24);
        assert_eq!((water.center(), water.extent()), (Vec2::new(1049.5, -500.0), Vec2::splat(64.0)));
        check!((wake.wake_half_angle(218) - 19.5).abs(), < 2.5);
        let foam = rig.shot(water.foam(), Encoding::Linear);
        let [near, far, beside] = [[0.8, 0.5], [0.5, 0.5], [0.5, 0.6]].map(|uv| foam.at(uv).x);
        assert!(near > far && far > 0.1 && beside == 0.0, "{near} {far} {beside}");
    });
}

#[test]
fn any_frame_rate_gives_the_same_wake() {
    let rig = Rig::new();
    let [usual, slow, fast] = [60, 24, 144].map(|fps| sail(&rig, &mut rig.water(1.0, LAKE), 4.0, fps, 2));
    check!(usual.gap(&slow).max(usual.gap(&fast)), < 0.03);
}

#[test]
fn waves_stay_where_they_were_made_while_the_grid_moves() {
    on_both(LAKE, |rig, params| {
        let [still, moved] = [Vec2::ZERO, Vec2::new(5.1, -2.4)].map(|to| {
            let mut water = rig.water(1.0, params);
            water.drop(water.uv_at([3.0, 1.0]), secs(0.0)).unwrap();
            (1..=10)
                .for_each(|tenth| water.set_center(to * tenth as f32 / 10.0, secs(f64::from(tenth) / 10.0)).unwrap());
            rig.heights_at(&mut water, 1.5)
        });
        let part = |field: &Field, x: usize, y: usize| Field {
            width: 100,
            cells: (0..10_000).map(|i| field.at(x + i % 100, y + i / 100)).collect(),
        };
        check!(part(&still, 90, 80).gap(&part(&moved, 70, 90)), < 0.01);
    });
}

#[test]
fn a_body_makes_rings_when_it_falls_in_and_none_at_rest() {
    on_both(LAKE, |rig, params| {
        let [falling, resting] = [2.0, 0.0].map(|speed| {
            let mut water = rig.water(1.0, params);
            water
                .move_body(0, Body { velocity: Vec3::NEG_Y * speed, ..Body::round([0.0, 0.0], 2.0, 0.1) }, secs(0.0))
                .unwrap();
            rig.heights_at(&mut water, 8.0)
        });
        check!(falling.ring_radii().len(), >= 3);
        assert_eq!(resting.energy(|_| true), 0.0);
    });
}

#[test]
fn a_wrong_body_is_refused() {
    let (rig, body) = (Rig::new(), Body::round([0.0, 0.0], 1.0, 0.2));
    let mut water = rig.water(1.0, LAKE);
    for wrong in [Body { draught: f32::NAN, ..body }, Body { beam: 0.0, ..body }, Body { heading: Vec2::ZERO, ..body }]
    {
        assert!(water.move_body(0, wrong, secs(0.0)).is_err());
    }
    let refusal = rig.water(1.0, ClickWaveParams::CLASSIC).move_body(0, body, secs(0.0)).unwrap_err();
    assert!(refusal.to_string().contains("dispersive"), "{refusal}");
}

#[test]
#[ignore = "a long run: scripts/soak"]
fn after_an_hour_of_boating_the_wake_is_as_it_was_and_then_dies_away() {
    let rig = Rig::new();
    let mut water = rig.water(1.0, LAKE);
    // A turn a minute, through its own wake, on a drift that takes it kilometres away.
    let mut a_minute = |minute: u32| {
        for time in (0..600).map(|frame| f64::from(minute * 600 + frame) / 10.0) {
            let turn = std::f64::consts::TAU / 60.0;
            let round = Vec2::from_angle((time * turn % std::f64::consts::TAU) as f32);
            let position = round * 25.0 + Vec2::X * time as f32;
            let velocity = round.perp() * 25.0 * turn as f32 + Vec2::X;
            let velocity_3d = Vec3::new(velocity.x, 0.0, velocity.y);
            let boat =
                Body { length: 3.0, heading: velocity, velocity: velocity_3d, ..Body::round(position, 1.6, 0.4) };
            water.move_body(0, boat, secs(time)).unwrap();
            water.set_center(position, secs(time)).unwrap();
            rig.submit(|encoder| water.prepare(&rig.queue, encoder, secs(time))).unwrap();
        }
        rig.heights_at(&mut water, f64::from(minute + 1) * 60.0)
    };
    let wakes: Vec<Field> = (0..60).map(&mut a_minute).collect();
    let [early, late] = [1, 59].map(|minute| wakes[minute].energy(|_| true));
    println!("energy {early} early, {late} late, and a gap of {}", wakes[1].gap(&wakes[59]));
    check!((late / early - 1.0).abs(), < 0.05);

    water.remove_body(0, secs(3600.0)).unwrap();
    check!(rig.heights_at(&mut water, 3600.0 + 3.0 * f64::from(LAKE.fade)).energy(|_| true), < 1e-3 * late);
}
