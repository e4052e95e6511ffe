//! A village on a river that runs towards +z, under a dam or in a flood.

use std::sync::OnceLock;
use std::time::Duration;

use glam::{Mat4, Vec2, Vec3};
use minamo_core::{Random, Result};
use minamo_flow::{Edit, FlowState};

use super::ground;
use crate::model::{Material, Model, rgb};
use crate::nature::{self, bumps, ease, lift, placed};
use crate::plan::Plan;
use crate::{Orbit, Valley};

const SIZE: Vec2 = Vec2::new(120.0, 200.0);
const CELL: f32 = 0.5;

/// The dam's z, its top, and the reservoir's level.
const DAM: f32 = -28.0;
const CREST: f32 = 7.5;
const RESERVOIR: f32 = 7.0;

/// The breach opens in this many steps, between these seconds.
const BREACH_STEPS: u32 = 40;
const BREACHING: [f32; 2] = [0.3, 2.3];

const SPRING: f32 = -76.0;

fn middle(z: f32) -> f32 {
    7.0 * ((z - DAM) * 0.045).sin() * ease(0.0, 30.0, (z - DAM).abs())
}

/// 0 in the river, and about 1 at the foot of the hills. The valley narrows at the dam, and closes behind the spring.
fn outwardness(at: Vec2) -> f32 {
    let width = 34.0 - 14.0 * ease(30.0, 0.0, (at.y - DAM).abs());
    (at.x - 0.4 * middle(at.y)).abs() / width + 0.06 * bumps(at * 0.05) + 1.9 * ease(SPRING + 22.0, SPRING - 34.0, at.y)
}

fn plain(at: Vec2) -> f32 {
    -0.012 * at.y.clamp(-150.0, 150.0) - 9.0 * ease(88.0, 140.0, at.y)
}

/// 0 in midstream, and about 1 at the banks.
fn from_the_river(at: Vec2) -> f32 {
    (at.x - middle(at.y)).abs() / 4.5 + 0.15 * bumps(at * 0.15)
}

fn ground(at: Vec2) -> f32 {
    let out = outwardness(at);
    plain(at) - 1.3 * ease(1.3, 0.3, from_the_river(at))
        + 0.9 * out.min(1.0)
        + 0.16 * bumps(at * 0.11)
        + 0.05 * bumps(at * 0.4)
        + 11.0 * ease(0.8, 1.75, out)
        + 24.0 * ease(1.4, 7.0, out) * (1.0 + 0.5 * bumps(at * 0.012))
}

fn dam(at: Vec2) -> f32 {
    CREST - 0.85 * ((at.y - DAM).abs() - 1.5).max(0.0)
}

/// About 6 by 8 m, with its floor at 0.
fn house(wall: Vec3) -> Model {
    let mut model = Model::default();
    model.block(Vec3::new(-3.0, -2.0, -4.0), Vec3::new(3.0, 3.6, 4.0), Material::Matte, wall);
    for side in [-1.0, 1.0] {
        model.surface([1, 1], Material::Matte, |uv| {
            (Vec3::new(side * 3.05 * uv.y, 5.8 - 2.2 * uv.y, side * (4.05 - 8.1 * uv.x)), rgb(0x8f4630))
        });
        model.surface([1, 1], Material::Matte, |uv| {
            (Vec3::new(side * (uv.x - 0.5) * (0.01 + 6.0 * uv.y), 5.75 - 2.2 * uv.y, side * 4.0), wall)
        });
        for along in [-1.5, 1.5] {
            for (place, half) in [
                (Vec3::new(along, 2.2, side * 4.0), Vec3::new(0.45, 0.6, 0.03)),
                (Vec3::new(side * 3.0, 2.2, along * 1.3), Vec3::new(0.03, 0.6, 0.45)),
            ] {
                model.block(place - half, place + half, Material::Glossy, rgb(0x1c2730));
            }
        }
    }
    model
}

fn solids() -> Model {
    let mut model = Model::default();
    let houses = [
        [-11.0, 3.0, 0.2],
        [17.0, 9.0, 1.4],
        [-8.0, 22.0, 1.2],
        [-21.0, 15.0, 0.5],
        [19.0, 27.0, 0.1],
        [-17.0, 38.0, 0.9],
        [12.0, 47.0, 1.7],
    ];
    for (index, [x, z, turn]) in houses.into_iter().enumerate() {
        let at = Vec2::new(x, z);
        model.add(
            &house(rgb([0xeee6d6, 0xe3c98f, 0xd9d9d2][index % 3])),
            placed(lift(at, ground(at)), turn, 0.85),
            Vec3::ONE,
        );
    }
    for index in 0..40 {
        let mut random = Random::new(21, index);
        let z = random.range(-16.0, 70.0);
        let at = Vec2::new(middle(z) + random.range(-12.0, 12.0), z);
        nature::rock(&mut model, lift(at, ground(at)), Vec3::splat(0.5 + 1.1 * random.unit().powi(3)), index);
    }
    model
}

pub fn build(model: &mut Model, is_dammed: bool) -> Plan {
    static SETTLED: [OnceLock<Result<FlowState>>; 2] = [OnceLock::new(), OnceLock::new()];
    let is_dam = |at: Vec2| is_dammed && dam(at) > ground(at);
    let height = |at: Vec2| if is_dam(at) { dam(at) } else { ground(at) };
    let solids = solids();
    let land = ground::land(SIZE, CELL, height, &solids);
    ground::draw(model, &land, 1, 500.0, height, |at| match is_dam(at) {
        true => Vec3::ZERO,
        false => Vec3::new(0.0, ease(0.7, 1.2, from_the_river(at)), 0.85 * ease(1.3, 2.0, outwardness(at))),
    });
    model.add(&solids, Mat4::IDENTITY, Vec3::ONE);
    let wooded =
        |near: f32, far: f32| move |at: Vec2| (near..far).contains(&outwardness(at)).then(|| (ground(at), 9.0));
    nature::plant(model, &nature::fir(60), 2600, 110.0, wooded(1.42, 2.4));
    nature::plant(model, &nature::fir(22), 4200, 200.0, wooded(2.4, 9.0));

    let breach = |step: u32| {
        let share = step as f32 / BREACH_STEPS as f32;
        let time = Duration::from_secs_f32(BREACHING[0] + (BREACHING[1] - BREACHING[0]) * share);
        let floor = move |at: Vec2| {
            CREST - 8.0 * share + 0.4 * bumps(at * 0.3) + 1.4 * (at.x.abs() - 1.0 - 3.5 * share).max(0.0)
        };
        (
            time,
            Edit::from_fn([-14.0, DAM - 14.0], [14.0, DAM + 14.0], move |at, height| {
                height.min(floor(at).max(ground(at)))
            }),
        )
    };
    let level = move |at: Vec2| match is_dammed {
        true if at.y < DAM => RESERVOIR,
        true => plain(at) - 0.5,
        false => plain(at) + 0.75 * ease(-5.0, -60.0, at.y) - 0.3,
    };
    let valley = Valley {
        land,
        script: (1..=BREACH_STEPS).filter(|_| is_dammed).map(breach).collect(),
        springs: vec![match is_dammed {
            true => (Vec2::new(0.0, DAM + 13.0), 4.0),
            false => (Vec2::new(middle(SPRING + 8.0), SPRING + 8.0), 110.0),
        }],
        level: Box::new(level),
        settling: Duration::from_secs(if is_dammed { 4 } else { 26 }),
        settled: Some(&SETTLED[usize::from(is_dammed)]),
    };
    Plan { valley: Some(valley), ..Plan::new(Orbit::new(14.0, 24.0, 58.0), 90.0, 0.0006) }
}
