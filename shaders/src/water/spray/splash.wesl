// A splash: a crown round the crater, drops off its rim, a plume of froth, and a jet as the crater closes.
//
// A burst's size is the crater's radius. Water leaves for a while, the first of it fastest, and then only falls.

import package::shared::math::{TAU, ease};
import package::water::bindings::{noise, repeated};
import package::water::camera::UP;
import package::water::spray::mote::{Burst, Corner, FALLING, FILM, FROTH, MIST, QUADS, dice, droplet, flown, puff, quad_corner, surface_under};

// Each is a burst, with a quad for each step round the crown.
const CROWN_ROWS = 6u;
// The crown's rim leaves at this share of the speed of the fall, and the jet's tip at this one. They take on this
// share of a sideways speed.
const CROWN_SPEED = 0.56;
const JET_SPEED = 0.66;
const CARRIED_ON = 0.35;
// Neither is faster than this many times the root of g times the radius, however fast a small thing is.
const FASTEST_SPLASH = vec2f(2.3, 3.0);
// In units of the time in which water falls by the crater's radius: how long the crown is fed, when the jet starts,
// and how long that is fed.
const CROWNING = 1.5;
const JET_START = 2.3;
const JETTING = 1.8;
// The crown starts at this share of the crater's radius, and leans out by this slope.
const CROWN_FOOT = 0.72;
const CROWN_LEAN = 0.36;
// The jet's radius at its tip and at its foot, in the crater's.
const JET_RADII = vec2f(0.13, 0.55);
const JET_SIDES = 8u;

fn unit_of(burst: Burst) -> f32 {
    return sqrt(burst.size / -FALLING.y);
}

fn outward(turn: f32) -> vec3f {
    return vec3f(cos(turn * TAU), 0.0, sin(turn * TAU));
}

fn carried(burst: Burst) -> vec3f {
    return vec3f(burst.velocity.x, 0.0, burst.velocity.z) * CARRIED_ON;
}

fn crown_speed(burst: Burst) -> f32 {
    return min(-burst.velocity.y * CROWN_SPEED, FASTEST_SPLASH.x * burst.size / unit_of(burst));
}

// Of the water that leaves at this `turn` round the crown, when this share of its feeding has gone.
fn crown_velocity(burst: Burst, turn: f32, lateness: f32) -> vec3f {
    let fingers = textureSampleLevel(noise, repeated, vec2f(turn, f32(burst.seed % 256u) / 256.0), 0.0).g;
    let speed = crown_speed(burst) * (1.0 - lateness) * (1.0 + (fingers - 0.5) * 0.7 * (1.0 - lateness));
    return (UP + outward(turn) * CROWN_LEAN) * speed + carried(burst) * (1.0 - lateness);
}

fn crown_foot(burst: Burst, turn: f32, lateness: f32) -> vec3f {
    return burst.at + outward(turn) * (burst.size * mix(CROWN_FOOT, 1.15, sqrt(lateness)));
}

fn crown(burst: Burst, quad: u32, vertex: u32) -> Corner {
    let corner = quad_corner(vertex);
    let turn = (f32(quad) + corner.x) / f32(QUADS);
    let down = (f32(burst.part) + corner.y) / f32(CROWN_ROWS);
    let fed = CROWNING * unit_of(burst);
    let lateness = down * min(burst.age / fed, 1.0);
    let age = burst.age - lateness * fed;
    let world = crown_foot(burst, turn, lateness) + crown_velocity(burst, turn, lateness) * age + FALLING * (0.5 * age * age);
    let life = burst.age / (2.0 * crown_speed(burst) / -FALLING.y + 0.5 * fed);
    let torn = life * mix(1.1, 0.6, down) + 0.55 * pow(1.0 - down, 4.0);
    let place = vec4f(burst.air * mix(1.0, 0.55, down), 0.0, 2.0 * turn, 0.16 * lateness + f32(burst.seed % 64u) / 64.0);
    return Corner(world, place, FILM, f32(life < 1.3), torn, 0.08 * burst.size, surface_under(burst.at.xz).x, outward(turn) - UP * CROWN_LEAN);
}

// Only a fall that digs a deep crater has a jet.
fn jet_speed(burst: Burst) -> f32 {
    return min(-burst.velocity.y * JET_SPEED, FASTEST_SPLASH.y * burst.size / unit_of(burst)) * ease(1.0, 3.5, -burst.velocity.y * unit_of(burst) / burst.size);
}

fn jet(burst: Burst, quad: u32, vertex: u32) -> Corner {
    let corner = quad_corner(vertex);
    let turn = (f32(quad % JET_SIDES) + corner.x) / f32(JET_SIDES);
    let down = (f32(quad / JET_SIDES) + corner.y) / f32(QUADS / JET_SIDES);
    let since = burst.age - JET_START * unit_of(burst);
    let fed = JETTING * unit_of(burst);
    let lateness = down * saturate(since / fed);
    let age = since - lateness * fed;
    let life = since / (2.0 * jet_speed(burst) / -FALLING.y + 1e-3);
    let knots = dice(burst, quad / JET_SIDES + u32(corner.y), 2u) - 0.5;
    let radius = burst.size * mix(JET_RADII.x, JET_RADII.y, down * down * down) * saturate(16.0 * down) * (1.0 + 0.7 * knots.x);
    let velocity = (UP + vec3f(knots.y, 0.0, knots.z) * 0.05) * (jet_speed(burst) * (1.0 - lateness)) + carried(burst) * 0.3;
    let world = burst.at + outward(turn) * radius + velocity * age + FALLING * (0.5 * age * age);
    let place = vec4f(burst.air, 0.0, turn, 0.25 * lateness + f32(burst.seed % 64u) / 64.0);
    return Corner(world, place, FILM, f32(since > 0.0 && life < 1.0), life * burst.air * 0.9, 0.08 * burst.size, surface_under(burst.at.xz).x, outward(turn));
}

// Drops are this share of the crater's radius to the power of the second number, in metres.
const SPLASH_DROPS = vec2f(0.016, 0.45);
// This share of them, and of the froth, comes off the jet.
const OFF_THE_JET = 0.22;

struct Flight {
    start: vec3f,
    velocity: vec3f,
    age: f32,
}

// `faster` is its speed beside that of the film that it left.
fn flight_of(burst: Burst, random: vec4f, stray: vec3f, faster: f32) -> Flight {
    let lateness = random.y * random.y * 0.7;
    if random.z < OFF_THE_JET {
        let velocity = (UP * min(faster, 1.1) + stray * 0.26) * (jet_speed(burst) * (1.0 - lateness)) + carried(burst) * 0.3;
        return Flight(burst.at, velocity, burst.age - (JET_START + JETTING * lateness) * unit_of(burst));
    }
    let velocity = crown_velocity(burst, random.x, lateness);
    let strayed = velocity * faster + (stray + outward(random.x) * (random.w * random.w * 1.2)) * (0.3 * velocity.y);
    return Flight(crown_foot(burst, random.x, lateness), strayed, burst.age - CROWNING * lateness * unit_of(burst));
}

fn splashed_drop(burst: Burst, quad: u32, vertex: u32) -> Corner {
    let more = dice(burst, quad, 1u);
    let flight = flight_of(burst, dice(burst, quad, 0u), more.xyz - 0.5, mix(0.85, 1.6, more.w * more.w));
    // The fastest are the finest.
    let radius = SPLASH_DROPS.x * pow(burst.size, SPLASH_DROPS.y) * mix(1.5, 0.45, more.w) * mix(0.5, 1.2, more.x * more.x);
    let way = flown(flight.velocity, flight.age, 0.2);
    return droplet(flight.start + way, flight.velocity + FALLING * flight.age, radius, f32(flight.age > 0.0 && way.y > -burst.size), vertex);
}

fn plume(burst: Burst, quad: u32, vertex: u32) -> Corner {
    let random = dice(burst, quad, 0u);
    let more = dice(burst, quad, 1u);
    let flight = flight_of(burst, random, (more.xyz - 0.5) * 0.6, mix(0.6, 1.2, more.w));
    let life = flight.age / (2.0 * flight.velocity.y / -FALLING.y + unit_of(burst));
    let height = flight.velocity.y * flight.velocity.y / (-2.0 * FALLING.y);
    if flight.age <= 0.0 {
        return Corner();
    }
    if quad % 16u == 0u {
        let slow = saturate(0.55 * life);
        let center = flight.start + flight.velocity * (0.4 * (1.0 - exp(-2.0 * flight.age)));
        let opacity = 0.3 * burst.air * ease(0.5, 4.0, height) * ease(0.0, 0.25, slow) * (1.0 - slow);
        return puff(MIST, center, (burst.size + 0.3 * height) * (0.5 + slow), vec3f(0.0), opacity, 0.0, burst.at.y, random, vertex);
    }
    let radius = (0.16 * burst.size + 0.05 * height) * mix(0.6, 1.3, more.x) * (0.5 + life);
    let along = (flight.velocity + FALLING * flight.age) * (0.09 * sqrt(radius));
    let opacity = burst.air * saturate(10.0 * life) * ease(1.0, 0.7, life);
    return puff(FROTH, flight.start + flown(flight.velocity, flight.age, 0.25), radius, along, opacity, 0.15 + 0.85 * life, surface_under(burst.at.xz).x, more, vertex);
}
