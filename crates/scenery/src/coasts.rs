//! Places where the sea meets land. It comes from -z, and its level is 0.

use std::f32::consts::PI;

use glam::{Mat4, Vec2, Vec3};
use minamo_core::Random;
use minamo_flow::Land;
use minamo_shaders::water::base::OPEN_SEA;

use crate::Orbit;
use crate::model::Model;
use crate::nature::{self, bumps, ease, lift};
use crate::plan::Plan;
use crate::valleys::ground;

const CELL: f32 = 0.5;

/// The most cells along a side of the mesh of the user's own land.
const FINEST: u32 = 768;

/// Sand up to this height, and grass from the second.
fn cover(height: f32, shore: [f32; 2]) -> Vec3 {
    Vec3::new(1.5, ease(shore[0], shore[1], height), 0.0)
}

/// A bay, with a bar that channels cut through, and a low headland on its left.
fn beach_ground(at: Vec2) -> f32 {
    let inland = at.y
        + 4.0
        + 45.0 * (1.0 - (at.x / 130.0).clamp(-PI, PI).cos())
        + 1.5 * bumps(at * 0.02)
        + 1.1 * (at.x * 0.27 + 2.0 * (at.x * 0.06).sin()).sin() * ease(14.0, 0.0, (at.y + 4.0).abs());
    let out = (-inland).max(0.0);
    let profile =
        0.075 * inland.clamp(0.0, 24.0) - 0.45 * (1.0 - (-out / 9.0).exp()) - 0.028 * out - 0.0001 * out * out;
    let bar = 0.95
        * ease(20.0, 0.0, (out - 52.0 - 9.0 * (at.x * 0.021).sin()).abs())
        * ease(-0.8, 0.5, (at.x * 0.052 + 1.0).cos());
    let dunes = 4.5 * ease(20.0, 60.0, inland) * (1.0 + 0.4 * bumps(at * 0.04));
    let headland = ((at - Vec2::new(-128.0, -65.0)) / Vec2::new(26.0, 62.0)).length() + 0.12 * bumps(at * 0.05);
    let bed = profile + bar + dunes + 0.05 * bumps(at * 0.11) * ease(0.0, 12.0, out);
    bed + (9.0 + 2.0 * bumps(at * 0.03) - bed).max(0.0) * ease(1.25, 0.3, headland)
}

/// Each is an x, a z, a radius, and its height beside that.
fn boulders(places: impl IntoIterator<Item = [f32; 4]>, ground: impl Fn(Vec2) -> f32) -> Model {
    let mut model = Model::default();
    for (seed, [x, z, radius, tall]) in (70..).zip(places) {
        let at = Vec2::new(x, z);
        let lowest = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| ground(at + way * 0.6 * radius));
        nature::rock(
            &mut model,
            lift(at, lowest.into_iter().fold(f32::MAX, f32::min) + 0.2 * radius * tall),
            Vec3::new(1.0, tall, 1.0) * radius,
            seed,
        );
    }
    model
}

/// The ground goes on beyond `size` as it is at its edge.
fn build(
    model: &mut Model,
    size: Vec2,
    stride: u32,
    shore: [f32; 2],
    height: impl Fn(Vec2) -> f32,
    rocks: &Model,
) -> Land {
    let ground = |at: Vec2| height(at.clamp(-size / 2.0, size / 2.0));
    let land = ground::land(size, CELL, ground, rocks);
    ground::draw(model, &land, stride, 3000.0, ground, |at| cover(ground(at), shore));
    model.add(rocks, Mat4::IDENTITY, Vec3::ONE);
    land
}

pub fn beach(model: &mut Model) -> Plan {
    let near = [
        [-38.0, -19.0, 2.4, 0.9],
        [-34.0, -13.0, 1.3, 0.9],
        [-44.0, -26.0, 3.2, 0.9],
        [-13.0, -9.0, 1.1, 0.8],
        [30.0, -35.0, 2.6, 1.0],
    ];
    let off_the_headland = (0..46).map(|index| {
        let mut random = Random::new(21, index);
        let at = Vec2::new(-128.0, -65.0)
            + Vec2::from_angle(random.range(-2.4, -0.1)) * Vec2::new(26.0, 62.0) * random.range(0.9, 1.15);
        [at.x, at.y, random.range(1.5, 4.2), random.range(0.7, 1.2)]
    });
    let rocks = boulders(near.into_iter().chain(off_the_headland), beach_ground);
    let land = build(model, Vec2::new(704.0, 400.0), 4, [1.9, 3.0], beach_ground, &rocks);
    Plan { coast: Some(land), ..Plan::new(Orbit::new(52.0, 10.0, 15.0).at_height(0.5), 60.0, 0.0005) }
}

/// A ledge that drops into deep water, and on its right a harbour behind a breakwater.
fn rocky_ground(at: Vec2) -> f32 {
    let inland = at.y - 14.0 + 7.0 * bumps(at * 0.022) + 2.2 * bumps(at * 0.09) - 60.0 * ease(50.0, 110.0, at.x)
        + 110.0 * ease(-110.0, -190.0, at.x);
    let ledge = 5.2 * ease(-3.0, 3.5, inland)
        + 9.0 * ease(2.0, 50.0, inland) * (1.0 + 0.5 * bumps(at * 0.017))
        + 0.5 * bumps(at * 0.2) * ease(-6.0, 0.0, inland);
    let bed = -2.6 - 0.075 * (-inland).clamp(0.0, 250.0) + 0.5 * bumps(at * 0.04) + ledge;
    let along = (at - Vec2::new(44.0, 18.0)).dot(Vec2::new(0.93, -0.37)).clamp(0.0, 95.0);
    bed.max(5.5 - 1.1 * (at.distance(Vec2::new(44.0, 18.0) + Vec2::new(0.93, -0.37) * along) - 2.5).max(0.0))
}

pub fn rocks(model: &mut Model) -> Plan {
    let stacks = [
        [-4.0, -8.0, 5.5, 1.6],
        [-22.0, -20.0, 7.0, 2.0],
        [15.0, -4.0, 4.0, 1.4],
        [-48.0, -9.0, 6.0, 1.5],
        [-13.0, -2.0, 3.0, 1.3],
    ];
    let strewn = (0..520).filter_map(|index| {
        let mut random = Random::new(22, index);
        let x = random.range(-150.0, 150.0);
        let height = random.range(-1.5, 3.5);
        let z = (-120..120).map(|z| z as f32).find(|z| rocky_ground(Vec2::new(x, *z)) > height)?;
        Some([x, z, 0.9 + 2.2 * random.unit().powi(2), random.range(0.7, 1.1)])
    });
    let rocks = boulders(stacks.into_iter().chain(strewn), rocky_ground);
    let land = build(model, Vec2::new(400.0, 400.0), 2, [6.0, 8.0], rocky_ground, &rocks);
    Plan { coast: Some(land), is_stony: true, ..Plan::new(Orbit::new(62.0, 13.0, 44.0).at_height(3.0), 80.0, 0.0008) }
}

/// The user's own land, which lies about the origin, by a sea at this `level`.
pub fn own(land: &Land, level: f32, model: &mut Model) -> Plan {
    let stride = land.cells().max_element().div_ceil(FINEST);
    let side = land.size().max_element();
    // Beyond its edges it sinks, as the sea takes it to.
    let ground = |at: Vec2| {
        let sunk = ease(OPEN_SEA[0], OPEN_SEA[1], (at.abs() - land.size() / 2.0).max_element());
        land.height_at(at) * (1.0 - sunk) + (level - OPEN_SEA[2]) * sunk
    };
    // Grass keeps off what is only a rock or a wall in the sea.
    let lowest_near = |at: Vec2| {
        let near = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| ground(at + 6.0 * way));
        near.into_iter().fold(f32::MAX, f32::min)
    };
    ground::draw(model, land, stride, OPEN_SEA[1], ground, |at| cover(lowest_near(at) - level, [1.8, 3.0]));
    let orbit = Orbit::new(20.0, 28.0, (0.5 * side).clamp(5.0, 170.0));
    Plan { coast: Some(land.clone()), ..Plan::new(orbit, 0.8 * side, 0.0003) }
}
