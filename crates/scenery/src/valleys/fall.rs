//! A stream that runs towards the sun, and goes over a cliff into a pool. It is laid out along +z, and then turned round.

use std::sync::OnceLock;
use std::time::Duration;

use glam::{Mat4, Vec2, Vec3};
use minamo_core::{Random, Result};
use minamo_flow::FlowState;

use super::ground;
use crate::model::Model;
use crate::nature::{self, bumps, ease, lift};
use crate::plan::Plan;
use crate::{Orbit, Valley};

const SIZE: Vec2 = Vec2::new(36.0, 64.0);
const CELL: f32 = 0.2;

/// In metres, and in m³/s.
const HEIGHT: f32 = 7.0;
const DISCHARGE: f32 = 1.6;

const SPRING: f32 = -26.0;

static SETTLED: OnceLock<Result<FlowState>> = OnceLock::new();

/// How far before the cliff, which curves round the pool.
fn before_the_cliff(at: Vec2) -> f32 {
    at.y + 5.0 - 9.0 * ease(1.5, 17.0, at.x.abs())
        + 0.25 * bumps(at * 0.4)
        + 0.9 * bumps(at * 0.15) * ease(2.0, 5.0, at.x.abs())
}

/// Of the stream above and below it: 0 in the middle, and about 1 at the banks.
fn outwardness(at: Vec2) -> [f32; 2] {
    let above = (at.x - 1.2 * ((at.y + 5.0) * 0.2).sin()).abs() / 2.6 + 4.0 * ease(SPRING, SPRING - 8.0, at.y);
    let below = (at.x - 2.0 * ease(4.0, 20.0, at.y)).abs() / (7.5 - 4.5 * ease(2.0, 13.0, at.y));
    [above, below].map(|out| out + 0.08 * bumps(at * 0.35))
}

/// About where the water stands.
fn levels(at: Vec2) -> [f32; 2] {
    [HEIGHT - 0.015 * (at.y + 5.0).max(-40.0), -0.02 * (at.y - 10.0).max(0.0) - 7.0 * ease(26.0, 48.0, at.y)]
}

fn ground(at: Vec2) -> f32 {
    let ([above, below], levels) = (outwardness(at), levels(at));
    let bank = |out: f32| 0.8 * ease(0.8, 1.8, out) + 4.0 * ease(2.0, 14.0, out) * (1.0 + 0.5 * bumps(at * 0.05));
    let top = levels[0] + bank(above) - 0.3 * ease(1.05, 0.4, above) + 0.07 * bumps(at * 0.8);
    let floor =
        levels[1] + bank(below) - (0.3 + 1.5 * ease(11.0, 2.0, at.y)) * ease(1.05, 0.4, below) + 0.04 * bumps(at);
    let width = 0.35 + 2.2 * ease(2.5, 7.0, at.x.abs());
    let crags = 0.55 * (2.0 * bumps(at * 0.45).abs() - 0.8) + 0.3 * (2.0 * bumps(at * 1.1).abs() - 0.8);
    let down = ease(-width, width, before_the_cliff(at));
    top + (floor - top) * (down + down * (1.0 - down) * crags * ease(2.5, 4.0, at.x.abs()))
}

fn rocks() -> Model {
    let mut model = Model::default();
    for index in 0..900 {
        let mut random = Random::new(15, index);
        let at = Vec2::new(random.range(-15.0, 15.0), random.range(-16.0, 20.0));
        let [above, below] = outwardness(at);
        let out = if before_the_cliff(at) > 0.0 { below } else { above };
        let is_scree = (1.3..2.6).contains(&before_the_cliff(at)) && at.x.abs() > 3.8;
        if is_scree || (0.85..1.3).contains(&out) {
            let radius = if is_scree { random.range(0.5, 1.4) } else { 0.25 + 0.6 * random.unit().powi(2) };
            nature::rock(&mut model, lift(-at, ground(at) - 0.3 * radius), Vec3::splat(radius), index);
        }
    }
    model
}

pub fn build(model: &mut Model) -> Plan {
    let rocks = rocks();
    let ground = |at: Vec2| ground(-at);
    let before_the_cliff = |at: Vec2| before_the_cliff(-at);
    let land = ground::land(SIZE, CELL, ground, &rocks);
    let out = move |at: Vec2| outwardness(-at)[usize::from(before_the_cliff(at) > 0.0)];
    ground::draw(model, &land, 1, 200.0, ground, |at| {
        let is_rock = ease(2.6, 1.6, before_the_cliff(at).abs());
        Vec3::new(
            0.0,
            ease(1.05, 1.35, out(at)) * (1.0 - 0.45 * is_rock),
            0.8 * ease(2.5, 6.0, out(at)).max(0.55 * is_rock),
        )
    });
    model.add(&rocks, Mat4::IDENTITY, Vec3::ONE);
    let is_level = |at: Vec2| before_the_cliff(at).abs() > 1.6;
    nature::plant(model, &nature::tuft(7, 0.06, 0.8), 12_000, 18.0, |at| {
        (is_level(at) && (1.2..2.6).contains(&out(at))).then(|| (ground(at), 0.4))
    });
    nature::plant(model, &nature::fir(150), 1100, 60.0, |at| {
        (is_level(at) && at.y > -2.0 && (2.4..14.0).contains(&out(at))).then(|| (ground(at), 6.5))
    });
    let level = move |at: Vec2| match before_the_cliff(at) {
        _ if out(at) > 1.2 => f32::NAN,
        ..-1.0 => levels(-at)[0],
        _ => levels(-at)[1],
    };
    let valley = Valley {
        land,
        script: vec![],
        springs: vec![(-Vec2::new(1.0, SPRING), DISCHARGE)],
        level: Box::new(level),
        settling: Duration::from_secs(20),
        settled: Some(&SETTLED),
    };
    Plan { valley: Some(valley), ..Plan::new(Orbit::new(202.0, 9.0, 15.0), 24.0, 0.002) }
}
