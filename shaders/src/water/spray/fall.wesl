// Water that leaves a lip: a ribbon of a sheet, froth that tears off it, and drops and mist where it lands.
//
// A burst is the side of a cell. Its velocity is the way out over that, and its size the drop.

import package::shared::math::{TAU, ease, ramp};
import package::water::bindings::{noise, repeated, water};
import package::water::camera::{UP, camera};
import package::water::clock::cycle_of;
import package::water::field::{field_level, field_motion};
import package::water::spray::mote::{Burst, Corner, FALLING, FILM, FROTH, MIST, PUFF_NOISE, dice, droplet, puff, quad_corner};

// The quads of the ribbon, and the last of its froth, of the froth where it lands, of the foam that spreads from
// there, and of the drops. Mist has the rest.
const RIBBON = 14u;
const FALL_QUADS = vec4f(28.0, 37.0, 49.0, 60.0);
// The water is asked this many cells before the lip, where the solver has not yet sped it up.
const UPSTREAM = 1.2;
// At a brink, water is this many times as fast as at its critical depth.
const BRINK = 1.3;
// Between these m²/s, a trickle comes to leave the rock.
const LEAVING = vec2f(0.002, 0.02);
// A sheet is white after it has fallen the first number of metres times the root of its m²/s, and in rags after the second.
const BREAKING_UP = vec2f(1.6, 26.0);
// The noise's repeats across a metre of it, and in a second.
const STREAKS = vec2f(0.42, 0.5);

// In m/s².
const ROPES = 0.7;
// Foam lies this many metres over the pool, clear of its ripples.
const AFLOAT = 0.06;

struct Brink {
    at: vec3f,
    velocity: vec3f,
    // In m²/s.
    discharge: f32,
}

// `across` is in cells from the middle of the lip. Ribbons that lie side by side agree on their edge.
fn brink_of(burst: Burst, across: f32) -> Brink {
    let way = burst.velocity.xz;
    let at = burst.at.xz + vec2f(-way.y, way.x) * (across * water.field_cell);
    let before = at - way * (UPSTREAM * water.field_cell);
    let motion = field_motion(before);
    let speed = length(motion.xy);
    let discharge = max(motion.w, 0.0) * speed * ramp(0.0, 0.3, dot(motion.xy, way) / (speed + 1e-4));
    let velocity = normalize(motion.xy + way * (0.3 * speed + 1e-4)) * max(min(speed, 8.0), BRINK * pow(-FALLING.y * discharge + 1e-9, 1.0 / 3.0));
    let start = at - way * (0.5 * UPSTREAM * water.field_cell);
    return Brink(vec3f(start.x, field_level(before), start.y), vec3f(velocity.x, 0.0, velocity.y), discharge);
}

fn fallen(brink: Brink, age: f32) -> vec3f {
    return brink.at + brink.velocity * age + FALLING * (0.5 * age * age);
}

fn fall(burst: Burst, quad: u32, vertex: u32) -> Corner {
    let middle = brink_of(burst, 0.0);
    if middle.discharge < LEAVING.x {
        return Corner();
    }
    let longest = sqrt(2.0 * (burst.size + 2.0 * water.field_cell) / -FALLING.y);
    if quad < RIBBON {
        let corner = quad_corner(vertex);
        let brink = brink_of(burst, corner.x - 0.5);
        let down = (f32(quad) + corner.y) / f32(RIBBON);
        let age = longest * down;
        let broken = 0.5 * -FALLING.y * age * age / sqrt(brink.discharge + 1e-4) / BREAKING_UP;
        let side = dot(brink.at.xz + camera.origin, vec2f(0.83, 0.56)) + dot(brink.at.xz + camera.origin, abs(burst.velocity.zx)) * 0.5;
        let place = vec4f(0.2 + 0.8 * saturate(sqrt(broken.x)), 0.0, side * STREAKS.x, cycle_of(1.0 / STREAKS.y, 0.0).x - age * STREAKS.y);
        let torn = 0.12 + 0.5 * saturate(sqrt(sqrt(broken.y)) * 1.2 - 0.15) + 0.6 * ramp(4.0 * LEAVING.y, LEAVING.x, brink.discharge);
        let normal = UP * length(brink.velocity) + burst.velocity * (-FALLING.y * age) + UP * 1e-3;
        // Ropes of it leave faster than the rest.
        let rope = textureSampleLevel(noise, repeated, vec2f(0.25 * side * STREAKS.x, place.w), 0.0).gb - 0.5;
        let swaying = (burst.velocity * rope.x + vec3f(burst.velocity.z, 0.0, burst.velocity.x) * (0.5 * rope.y)) * (ROPES * age * age);
        return Corner(fallen(brink, age) + swaying, place, FILM, saturate(f32(RIBBON) * down) + 1e-3, torn, 0.0, 0.0, normal);
    }

    // Where it comes down on the water below.
    let below = clamp(middle.at.y - field_level(fallen(middle, 0.9 * longest).xz), 0.2 * burst.size, burst.size + middle.discharge);
    let floor = middle.at.y - below;
    let flight = sqrt(2.0 * below / -FALLING.y);
    let landing = flight * -FALLING.y;
    let strength = ramp(LEAVING.x, LEAVING.y, middle.discharge);
    let thickness = 0.25 * sqrt(middle.discharge) + 0.03 * below;
    let kind = dot(vec4f(vec4f(f32(quad)) >= FALL_QUADS), vec4f(1.0));
    let rise = min(0.3 * landing, 1.5 + 4.0 * sqrt(middle.discharge));
    let lasting = array(flight, 2.0 * rise / -FALLING.y, 1.0, 2.6 * rise / -FALLING.y, 1.5 + flight)[u32(kind)];
    // Rounded, so that a surge does not change its rhythm.
    let cycle = cycle_of(exp2(round(log2(array(longest, 0.55 * sqrt(longest), 4.0, 0.75 * sqrt(longest), 3.0)[u32(kind)]))), dice(burst, quad, 0u).x);
    let random = dice(burst, quad, 128u * u32(cycle.y + 1.0));
    let more = dice(burst, quad, 128u * u32(cycle.y + 1.0) + 1u);
    let age = cycle.x * lasting;
    let aside = vec3f(-burst.velocity.z, 0.0, burst.velocity.x) * ((random.x - 0.5) * water.field_cell);
    let stray = vec3f(cos(random.y * TAU), 0.0, sin(random.y * TAU)) * random.z;
    // Narrow cells would crowd their puffs, so only a share of them has one.
    let crowding = water.field_cell / thickness;
    if kind == 0.0 {
        let center = fallen(middle, age) + aside + (stray + burst.velocity * 0.5) * (thickness * cycle.x);
        let opacity = strength * ease(0.25, 0.6, cycle.x) * f32(random.w < crowding);
        return puff(FROTH, center, thickness * mix(0.5, 1.3, more.x) * (0.3 + cycle.x), FALLING * (0.05 * age), 0.85 * opacity, 0.3 + 0.45 * more.y, floor, more, vertex);
    }
    let foot = fallen(middle, flight) + aside;
    let velocity = (UP * mix(0.45, 1.0, more.y) + stray * 0.5 + burst.velocity * 0.3) * rise;
    if kind == 1.0 {
        let center = foot + velocity * age + FALLING * (0.5 * age * age);
        let opacity = strength * saturate(8.0 * cycle.x) * ease(1.0, 0.7, cycle.x) * f32(random.w < crowding);
        return puff(FROTH, center, 1.4 * thickness * mix(0.7, 1.3, more.x) * (0.6 + cycle.x), vec3f(0.0), opacity, cycle.x * 0.9, floor, more, vertex);
    }
    if kind == 2.0 {
        let spread = (2.5 * thickness + 0.12 * landing) * (1.0 - (1.0 - cycle.x) * (1.0 - cycle.x));
        let radius = 1.5 * thickness * mix(0.7, 1.3, more.x) * (0.8 + cycle.x);
        let corner = quad_corner(vertex) * 2.0 - 1.0;
        let at = foot.xz + (stray.xz + burst.velocity.xz * 0.4) * spread + corner * radius;
        let opacity = strength * saturate(10.0 * cycle.x) * ease(1.0, 0.6, cycle.x) * f32(random.w < crowding);
        let world = vec3f(at.x, floor + AFLOAT, at.y);
        return Corner(world, vec4f(corner, corner * PUFF_NOISE + more.zw), FROTH, opacity, 0.1 + 0.8 * cycle.x, 0.0, 0.0, UP);
    }
    if kind == 3.0 {
        let thrown = velocity * 1.3 + stray * (0.4 * rise);
        return droplet(foot + thrown * age + FALLING * (0.5 * age * age), thrown + FALLING * age, mix(0.005, 0.016, more.x * more.x), strength, vertex);
    }
    let radius = (0.22 * below + thickness) * mix(0.7, 1.3, more.x);
    let center = foot + (burst.velocity * 0.9 + stray + UP * (0.3 + more.y)) * (radius * (0.2 + cycle.x));
    let opacity = 0.3 * strength * ease(3.0, 14.0, landing) * ease(0.0, 0.25, cycle.x) * (1.0 - cycle.x) * f32(random.w * radius < 1.5 * water.field_cell);
    return puff(MIST, center, radius * (0.6 + cycle.x), vec3f(0.0), opacity, 0.0, floor, more, vertex);
}
