// White water that a breaker or a bow throws up: mist, clumps of froth that tear apart, and drops.

import package::shared::math::{ease, ramp};
import package::water::bindings::water;
import package::water::camera::UP;
import package::water::spray::mote::{Burst, Corner, FALLING, FROTH, MIST, dice, droplet, flown, puff, surface_under};

// Of each eight quads, up to this many are froth, by the burst's air. The very first is mist.
const FROTHY_QUADS = 5.0;
// Its parts leave over this many seconds, and stray by this share of its speed.
const THROWING_TIME = 0.3;
const STRAYING = 0.36;
// In 1/s: the drag on froth and on mist.
const THROWN_DRAG = vec2f(0.3, 1.6);
// Mist hangs this many seconds longer than the rest flies, and shows between these m/s.
const MIST_HANGING = 0.9;
const MISTY_SPEEDS = vec2f(4.8, 11.0);
// Spray drifts at this share of the wind.
const THROWN_DRIFT = 0.22;
// The wave that threw it goes on rising, and would swallow its froth. So that rides up, by at most this share of its speed.
const RIDING = 0.8;
// Surf's weak throws only show over white water: between these amounts of foam, up to these speeds.
const OVER_FOAM = vec4f(0.35, 0.7, 5.0, 7.0);

fn thrown(burst: Burst, quad: u32, vertex: u32) -> Corner {
    let random = dice(burst, quad, 0u);
    let more = dice(burst, quad, 1u);
    let speed = max(burst.velocity.y, 0.2 * length(burst.velocity));
    let flight = 2.0 * speed / -FALLING.y;
    let age = burst.age - more.x * more.x * min(THROWING_TIME, 0.5 * flight);
    if age <= 0.0 {
        return Corner();
    }
    let aside = random - 0.5;
    let drift = water.wind * (THROWN_DRIFT * age * saturate(0.5 * age));
    let start = burst.at + vec3f(aside.x * 1.4 * burst.size + drift.x, 0.0, aside.y * 1.4 * burst.size + drift.y);
    let stray = vec3f(aside.z, 0.0, aside.w) * (STRAYING * speed);
    if f32(quad % 8u) >= FROTHY_QUADS * burst.air {
        let velocity = burst.velocity * mix(0.6, 1.25, more.y) + stray * 1.4 + FALLING * (0.5 * age);
        let radius = (0.004 + 0.0011 * speed) * mix(0.5, 1.7, more.z * more.z);
        let opacity = ramp(-0.5 * speed, -0.3 * speed, velocity.y);
        return droplet(start + velocity * age, velocity + FALLING * (0.5 * age), radius, opacity, vertex);
    }

    // About how high it gets.
    let height = speed * flight / 4.0;
    if quad == 0u {
        let life = saturate(burst.age / (flight + MIST_HANGING));
        let center = start + burst.velocity * ((1.0 - exp(-THROWN_DRAG.y * age)) / THROWN_DRAG.y) * vec3f(1.0, 0.7, 1.0);
        let opacity = 0.55 * ease(MISTY_SPEEDS.x, MISTY_SPEEDS.y, speed) * ease(0.0, 0.2, life) * (1.0 - life);
        return puff(MIST, center, (0.3 * burst.size + 0.4 * height) * (0.4 + life), vec3f(0.0), opacity, 0.0, burst.at.y, more, vertex);
    }
    let share = mix(0.35, 1.0, more.y);
    let life = age / (flight * share + 0.25);
    if life >= 1.0 {
        return Corner();
    }
    let velocity = burst.velocity * vec3f(mix(0.8, 1.0, more.y), share, mix(0.8, 1.0, more.y)) + stray * 0.7;
    let radius = (0.23 * burst.size + 0.2 * min(height, 4.0 * burst.size)) * mix(0.6, 1.2, more.z) * (0.45 + life);
    let along = (velocity + FALLING * age) * (0.03 * sqrt(radius));
    let flying = start + flown(velocity, age, THROWN_DRAG.x);
    let surface = surface_under(flying.xz);
    let center = flying + UP * (clamp(surface.x - burst.at.y, 0.0, RIDING * speed) + 0.15 * radius);
    let whiteness = max(ramp(OVER_FOAM.x, OVER_FOAM.y, surface.y), ramp(OVER_FOAM.z, OVER_FOAM.w, speed));
    let opacity = saturate(12.0 * life) * ease(1.0, 0.7, life) * whiteness;
    return puff(FROTH, center, radius, along, opacity, 0.15 + 0.85 * life * life, surface.x, random, vertex);
}
