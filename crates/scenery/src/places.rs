//! What stands in each place. Water rests at y = 0, but in the valleys.

use std::f32::consts::{PI, TAU};

use glam::{Mat4, Vec2, Vec3};

use crate::Orbit;
use crate::model::{Material, Model, rgb};
use crate::nature::{self, bumps, ease, lift};
use crate::plan::{Plan, Prop};
use crate::valleys::{brook, fall, vale};
use crate::{coasts, pond, props};

/// A ready-made place.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Bare paving.
    Terrace,
    /// Columns and circling balls.
    Plaza,
    /// A sandy shore with rocks, shelving into open water.
    Lagoon,
    /// A square basin with a picture on its floor.
    Basin,
    /// A tiled swimming pool.
    Pool,
    /// A lake among wooded hills.
    Lake,
    /// Open sea with a buoy.
    Ocean,
    /// A sandy bay, with surf.
    Beach,
    /// A rocky shore with stacks, and a breakwater.
    Rocks,
    /// A small river among boulders.
    River,
    /// A mountain stream, in steps and pools.
    Stream,
    /// A stream that goes over a cliff.
    Waterfall,
    /// A reservoir above a village. Its dam gives way.
    Dam,
    /// The same village with no dam, and its river in spate.
    Flood,
    /// A garden pond.
    Pond,
    /// No ground and no sky, only their light.
    Nowhere,
}

/// How fast the things on the plaza go round, in radians a second.
const PLAZA_TURNING: f64 = 0.4;

impl Place {
    /// Whether what goes round in it keeps its speed in this loop.
    pub fn keeps_pace(self, phases: minamo_core::Phases) -> bool {
        self != Self::Plaza || phases.keeps_pace(PLAZA_TURNING)
    }

    pub(crate) fn build(self) -> (Model, Plan) {
        let mut model = Model::default();
        let plan = match self {
            Self::Terrace => terrace(&mut model),
            Self::Plaza => plaza(&mut model),
            Self::Lagoon => lagoon(&mut model),
            Self::Basin => basin(&mut model, Vec2::splat(3.97), 0.7, Material::Floor),
            Self::Pool => pool(&mut model),
            Self::Lake => lake(&mut model),
            Self::Ocean => ocean(&mut model),
            Self::Beach => coasts::beach(&mut model),
            Self::Rocks => coasts::rocks(&mut model),
            Self::Waterfall => fall::build(&mut model),
            Self::River => brook::RIVER.build(&mut model),
            Self::Stream => brook::STREAM.build(&mut model),
            Self::Dam | Self::Flood => vale::build(&mut model, self == Self::Dam),
            Self::Pond => pond::build(&mut model),
            Self::Nowhere => Plan::new(Orbit::new(0.0, 10.0, 17.0).at_height(1.5), 8.0, 0.0),
        };
        (model, plan)
    }
}

fn terrace(model: &mut Model) -> Plan {
    model.block(Vec3::new(-600.0, -1.0, -600.0), Vec3::new(600.0, 0.0, 600.0), Material::Chequer, rgb(0xb3a692));
    Plan::new(Orbit::new(0.0, 16.0, 4.7).at_height(1.6), 14.0, 0.008)
}

fn plaza(model: &mut Model) -> Plan {
    let mut plan = Plan { orbit: Orbit::new(200.0, 15.0, 7.0).at_height(1.7), ..terrace(model) };
    let colors = [0xe8503a, 0xf2b134, 0x2fa89a, 0x2f6fd6, 0xe86a9c].map(rgb);
    for column in 0..20 {
        let foot = lift(Vec2::from_angle(column as f32 * TAU / 20.0 + 0.1) * 9.5, 0.0);
        for band in 0..9 {
            let (low, color) = (band as f32 * 0.5, if band % 2 == 1 { rgb(0xfaf6ee) } else { colors[column % 5] });
            model.lathe(foot, &[[0.0, low + 0.5], [0.42, low + 0.5], [0.42, low]], Material::Glossy, color);
        }
        model.ellipsoid(foot + Vec3::Y * 4.9, Vec3::splat(0.42), Material::Glossy, colors[(column + 2) % 5]);
    }
    for (index, color) in colors.into_iter().enumerate() {
        let mut ball = Model::default();
        ball.ellipsoid(Vec3::ZERO, Vec3::splat(0.42), Material::Glossy, color);
        plan.props.push(Prop::new(ball, 0.0, move |moment| {
            let angle = moment.phases.radians(PLAZA_TURNING) + index as f32 * TAU / 5.0;
            Mat4::from_translation(lift(Vec2::from_angle(angle) * 2.9, 1.3 + 0.7 * (2.0 * angle + index as f32).sin()))
        }));
    }
    plan
}

fn lagoon(model: &mut Model) -> Plan {
    let from_isle = |at: Vec2| ((at - Vec2::new(-7.5, -3.0)) / Vec2::new(1.0, 1.15)).length() + 0.7 * bumps(at * 0.22);
    let ground = |at: Vec2| {
        let shelf = 0.55 - 1.15 * ease(1.5, 8.0, from_isle(at)) - 1.5 * ease(7.0, 17.0, from_isle(at));
        shelf - 30.0 * ease(14.0, 70.0, from_isle(at)) + 0.05 * bumps(at * 0.7)
    };
    let cover = |at: Vec2, height: f32| {
        Vec3::new(0.78 + 0.5 * bumps(at * 0.25 + 2.0) + 0.5 * ease(-0.4, 0.0, height), ease(0.3, 0.55, height), 0.0)
    };
    nature::terrain(model, 15.0, 160.0, ground, cover);
    let rocks = [
        [-3.3, -3.2, 1.0],
        [-2.1, -2.2, 0.55],
        [-4.4, -5.6, 1.5],
        [3.9, -4.5, 1.25],
        [5.2, -3.6, 0.8],
        [-3.0, 1.4, 0.4],
        [1.6, 1.3, 0.45],
        [-6.5, -3.5, 1.1],
    ];
    for (seed, [x, z, radius]) in (0..).zip(rocks) {
        let at = Vec2::new(x, z);
        nature::rock(model, lift(at, ground(at) + 0.45 * radius), Vec3::new(1.15, 1.0, 1.0) * radius, seed);
    }
    nature::plant(model, &nature::tuft(16, 0.028, 0.7), 3500, 12.0, |at| {
        (ground(at) > 0.36).then(|| (ground(at), 0.6))
    });
    Plan::new(Orbit::new(0.0, 15.0, 7.5).at_height(0.3), 13.0, 0.001)
}

/// A tiled pit in paving, with these half extents.
fn basin(model: &mut Model, half: Vec2, depth: f32, floor: Material) -> Plan {
    let (tile, far) = (rgb(0xbfe6f2), 600.0);
    model.block(lift(-half, -depth - 1.0), lift(half, -depth), floor, tile);
    let sides = |inner: Vec2, outer: Vec2| {
        [
            [-outer.x, -outer.y, outer.x, -inner.y],
            [-outer.x, inner.y, outer.x, outer.y],
            [-outer.x, -inner.y, -inner.x, inner.y],
            [inner.x, -inner.y, outer.x, inner.y],
        ]
    };
    let rings = [
        (half, half + 0.3, -depth, 0.2, Material::Tiles, tile),
        (half - 0.04, half + 0.4, 0.2, 0.27, Material::Matte, rgb(0xe9e2d4)),
        (half + 0.3, Vec2::splat(far), 0.0, 0.22, Material::Paving, rgb(0xcdb79a)),
    ];
    for (inner, outer, low, high, material, color) in rings {
        for [left, back, right, front] in sides(inner, outer) {
            model.block(Vec3::new(left, low, back), Vec3::new(right, high, front), material, color);
        }
    }
    Plan { pebble_size: 4.0, ..Plan::new(Orbit::new(25.0, 20.0, 8.0), 8.0, 0.014) }
}

fn pool(model: &mut Model) -> Plan {
    let mut plan = Plan {
        orbit: Orbit::new(118.0, 26.0, 7.0).at_height(0.1),
        ..basin(model, Vec2::new(4.1, 2.7), 1.3, Material::Tiles)
    };
    let steel = rgb(0xc9ced4);
    for x in [-2.4, -1.85] {
        model.tube(0.025, steel, |t| {
            let (up, out) = ((t - 0.5) * 2.5 * PI).clamp(0.0, PI).sin_cos();
            Vec3::new(x, 0.75 + 0.27 * up - 3.4 * (0.5 - t).max(0.0) - 6.0 * (t - 0.9).max(0.0), -2.8 + 0.27 * out)
        });
    }
    for y in [-0.75, -0.42, -0.09] {
        model.block(Vec3::new(-2.4, y, -2.6), Vec3::new(-1.85, y + 0.03, -2.46), Material::Glossy, steel);
    }
    plan.props.push(Prop::new(props::beach_ball(0.33), 0.0, |moment| {
        moment.afloat(Vec2::new(0.9, -0.6) + moment.phases.circling(0.2) * 0.3)
    }));
    plan
}

fn lake(model: &mut Model) -> Plan {
    let outwardness =
        |at: Vec2| ((at - Vec2::new(0.0, -22.0)) / Vec2::new(34.0, 33.0)).length() + 0.1 * bumps(at * 0.05);
    let ground = |at: Vec2| {
        let (out, hills) = (outwardness(at), 1.0 + 0.55 * bumps(at * 0.007) + 0.12 * bumps(at * 0.025));
        1.4 * ease(0.8, 1.3, out) - 0.4 - 3.0 * ease(0.98, 0.3, out)
            + 0.05 * bumps(at * 0.6)
            + 38.0 * ease(1.3, 9.0, out) * hills
    };
    let cover = |at: Vec2, height: f32| Vec3::new(0.0, ease(0.05, 0.4, height), ease(1.2, 1.9, outwardness(at)));
    nature::terrain(model, 55.0, 500.0, ground, cover);
    let wooded =
        |near: f32, far: f32| move |at: Vec2| (near..far).contains(&outwardness(at)).then(|| (ground(at), 9.0));
    nature::plant(model, &nature::fir(150), 1900, 75.0, wooded(1.1, 1.55));
    nature::plant(model, &nature::fir(22), 5200, 170.0, wooded(1.55, 4.4));
    for (seed, [x, z, radius]) in (0..).zip([[-3.4, 1.0, 1.1], [-2.0, 2.4, 0.6], [-5.5, -1.5, 1.4], [4.5, 2.0, 0.75]]) {
        nature::rock(model, Vec3::new(x, -0.3 * radius, z), Vec3::splat(radius), seed + 30);
    }
    Plan { is_mirrored: true, ..Plan::new(Orbit::new(0.0, 6.0, 8.0).at_height(1.0), 60.0, 0.0012) }
}

fn ocean(model: &mut Model) -> Plan {
    for (seed, [x, z, radius, tall]) in
        (0..).zip([[-46.0, -95.0, 8.0, 1.7], [-34.0, -92.0, 4.0, 1.5], [-58.0, -99.0, 6.0, 1.0]])
    {
        nature::rock(model, Vec3::new(x, 0.0, z), Vec3::new(1.0, tall, 1.0) * radius, seed + 50);
    }
    let buoy = Prop::new(props::buoy(), 0.0, |moment| moment.afloat(Vec2::new(-3.5, 0.0)));
    Plan { props: vec![buoy], ..Plan::new(Orbit::new(0.0, 10.0, 17.0).at_height(1.5), 8.0, 0.002) }
}
