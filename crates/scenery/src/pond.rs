//! The pond's shape and what lives in it.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Vec2, Vec3};
use minamo_core::{Phases, Random};

use crate::Orbit;
use crate::model::{Model, rgb};
use crate::nature::{self, bumps, ease, lift, placed};
use crate::plan::{Plan, Prop};
use crate::props;

/// The side of the square of water that holds the pond.
pub const SIDE: f32 = 7.4;

/// How many ducks swim on it.
pub const DUCKS: usize = 2;

/// The x, z and radius of each rock that stands in the water.
const ROCKS: [[f32; 3]; 5] =
    [[-1.55, -0.95, 0.46], [-2.0, -0.42, 0.27], [2.15, 0.75, 0.36], [0.95, -1.85, 0.34], [-0.95, 1.75, 0.24]];

/// 0 in the middle and 1 at the waterline.
fn outwardness(at: Vec2) -> f32 {
    (at / Vec2::new(3.15, 2.55)).length() * (1.0 + 0.07 * bumps(at * 0.45))
}

fn ground(at: Vec2) -> f32 {
    let out = outwardness(at);
    0.22 * ease(0.85, 1.45, out) - 0.035 - 0.62 * ease(1.03, 0.3, out)
        + 0.018 * bumps(at * 1.6)
        + 0.25 * ease(1.6, 4.0, out) * (1.0 + bumps(at * 0.2))
}

/// The centre and radius of every rock: those in the water, and a ring along the bank.
fn rocks() -> impl Iterator<Item = (Vec2, f32)> {
    let bank = (0..58).map(|index| {
        let mut random = Random::new(21, index);
        let direction = Vec2::from_angle((index as f32 + random.range(-0.35, 0.35)) * TAU / 58.0);
        let at = direction / outwardness(direction * 2.85) * 2.85 * random.range(0.99, 1.09);
        (at, (0.12 + 0.26 * random.unit().powi(2)) * (1.0 - 0.25 * direction.y))
    });
    ROCKS.into_iter().map(|[x, z, radius]| (Vec2::new(x, z), radius)).chain(bank)
}

/// Tells where waves bounce off the bank or a rock.
pub fn dry_land() -> impl Fn(Vec2) -> bool {
    let rocks: Vec<(Vec2, f32)> = rocks().collect();
    move |at| {
        ground(at) > 0.01 || rocks.iter().any(|(center, radius)| at.distance_squared(*center) < radius * radius * 0.7)
    }
}

/// How fast the ducks go round, in radians a second, and how fast the koi swim, in metres a second.
const DUCK_TURNING: f64 = 0.56;
const KOI_SPEED: f32 = 0.3;

/// Each koi's colour, the radius of its circle, and which way round it swims.
const KOI: [(u32, f32, f32); 3] = [(0xff4d12, 1.15, -1.0), (0xff9a1a, 0.75, 1.0), (0xe02410, 1.45, -1.0)];

/// In a loop too short for their round, the ducks take a smaller one, down to this share of it. Then they rest.
const SMALLEST_ROUND: f32 = 0.3;

/// Where a duck is, and which way it heads. They paddle a little faster than ripples spread, and so leave a wake.
pub fn duck(index: usize, phases: Phases) -> (Vec2, Vec2) {
    let share = phases.circling(DUCK_TURNING).length();
    let (turned, share) = if share < SMALLEST_ROUND { (0.0, 1.0) } else { (phases.radians(DUCK_TURNING), share) };
    let around = Vec2::from_angle(turned + 0.3 - index as f32 * 0.5 / share);
    let radii = (Vec2::new(1.3, 1.0) + index as f32 * 0.06) * share;
    (Vec2::new(0.25, 0.1) + around * radii, (around.perp() * radii).normalize())
}

pub(crate) fn build(model: &mut Model) -> Plan {
    nature::terrain(model, 5.0, 90.0, ground, |at, _| Vec3::Y * ease(1.02, 1.22, outwardness(at)));
    for (seed, (at, radius)) in (0..).zip(rocks()) {
        let tall = if seed < ROCKS.len() as u64 { 1.0 } else { 0.66 };
        nature::rock(model, lift(at, ground(at).max(-0.3 * radius)), Vec3::new(radius, radius * tall, radius), seed);
    }
    let lawn = |at: Vec2| (1.13..3.4).contains(&outwardness(at)).then(|| (ground(at), 0.17 + 0.07 * bumps(at)));
    nature::plant(model, &nature::tuft(7, 0.085, 0.8), 20_000, 9.0, lawn);
    let reeds = |at: Vec2| {
        ((1.2..1.45).contains(&outwardness(at)) && at.y < -0.4 && bumps(at * 0.7) > 0.15).then(|| (ground(at), 0.95))
    };
    nature::plant(model, &nature::tuft(16, 0.028, 0.42), 800, 4.8, reeds);
    nature::plant(model, &nature::fir(130), 420, 40.0, |at| (at.length() > 14.0).then(|| (ground(at), 6.5)));

    let mut props = vec![];
    let pads = [
        [-2.2, 0.55, 0.27],
        [-1.75, 0.95, 0.22],
        [-2.25, 1.1, 0.18],
        [-1.65, 0.42, 0.15],
        [1.85, -1.15, 0.26],
        [2.3, -0.72, 0.21],
        [1.6, -1.6, 0.17],
        [2.35, -1.2, 0.14],
        [-0.45, -1.75, 0.22],
        [-0.02, -1.95, 0.16],
        [1.25, 1.7, 0.22],
        [0.82, 1.9, 0.15],
    ];
    for (index, [x, z, radius]) in pads.into_iter().enumerate() {
        let mut pad = nature::lily_pad(rgb(0x3d8a36).lerp(rgb(0x6aa636), (index % 3) as f32 / 2.0));
        if index % 4 == 0 {
            pad.add(
                &nature::lily(rgb(if index == 8 { 0xffe9f0 } else { 0xff5f9e })),
                placed(Vec3::X * 0.2, 0.0, 0.68),
                Vec3::ONE,
            );
        }
        props.push(Prop::new(pad, 0.12, move |moment| {
            let sway = moment.phases.circling(0.5).rotate(Vec2::from_angle(index as f32)).y;
            placed(Vec3::new(x + 0.02 * sway, 0.004, z), index as f32 * 2.1 + 0.1 * sway, radius)
        }));
    }
    for index in 0..DUCKS {
        props.push(Prop::new(props::duck(), 0.2, move |moment| {
            let (at, heading) = duck(index, moment.phases);
            placed(lift(at, 0.0), -heading.to_angle(), 0.16 - 0.055 * index as f32)
        }));
    }
    for (index, (color, radius, way)) in KOI.into_iter().enumerate() {
        props.push(Prop::new(props::koi(rgb(color), index as f32 * 3.0, 0.13 * way), 0.0, move |moment| {
            // A loop that would hurry a koi leaves it hovering.
            let rate = (KOI_SPEED * way / radius).into();
            let turned = if moment.phases.has_room_for(rate) { moment.phases.radians(rate) } else { 0.0 };
            let angle = turned + index as f32 * 2.3 + 2.6;
            let wiggle = 0.1 * (moment.phases.radians(4.5) + index as f32).sin();
            placed(
                lift(Vec2::from_angle(angle) * radius, -0.2 - 0.04 * index as f32),
                -angle - FRAC_PI_2 * way + wiggle,
                0.27,
            )
        }));
    }
    Plan {
        valley: None,
        coast: None,
        is_stony: false,
        props,
        orbit: Orbit::new(28.0, 36.0, 4.6).at_height(-0.2),
        shadow_reach: 6.5,
        pebble_size: 2.1,
        haze: 0.003,
        is_mirrored: false,
    }
}
