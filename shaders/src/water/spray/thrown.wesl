// White water that a breaker or a bow throws up: mist, then clumps of froth that tear apart, then drops.

import package::shared::math::{TAU, ease, ramp};
import package::water::base::base_at;
import package::water::bindings::water;
import package::water::spray::mote::{Burst, Corner, FALLING, FROTH, MIST, dice, droplet, flown, puff, surface_under};

// Of each eight quads, the first five are froth. The very first is mist.
const FROTHY_QUADS = 5u;
// Its parts leave over this many seconds, and stray by this share of its speed.
const THROWING_TIME = 0.3;
const STRAYING = 0.22;
// In 1/s: the drag on drops, on froth and on mist.
const THROWN_DRAG = vec3f(0.15, 0.3, 1.6);
// Mist hangs this many seconds longer than the rest flies, and shows in full from this many m/s.
const MIST_HANGING = 0.9;
const MISTY_SPEED = 8.0;
// Spray drifts at this share of the wind.
const THROWN_DRIFT = 0.22;

// The wave that threw it goes on rising, and would swallow it. So it rides up with that, by at most this share of its speed.
const RIDING = 0.8;

fn riding(at: vec3f, burst: Burst) -> vec3f {
    return at + vec3f(0.0, clamp(surface_under(at.xz) - burst.at.y, 0.0, RIDING * burst.velocity.y), 0.0);
}

// Surf's weak throws only show over white water: between these amounts of foam, up to these speeds.
const OVER_FOAM = vec4f(0.35, 0.7, 4.5, 6.5);

fn whiteness(at: vec3f, speed: f32) -> f32 {
    let base = base_at(at.xz);
    return max(max(ramp(OVER_FOAM.x, OVER_FOAM.y, base.foam), ramp(OVER_FOAM.z, OVER_FOAM.w, speed)), 1.0 - base.coast.surf);
}

fn thrown(burst: Burst, quad: u32, vertex: u32) -> Corner {
    let random = dice(burst, quad, 0u);
    let more = dice(burst, quad, 1u);
    let speed = max(burst.velocity.y, 0.2 * length(burst.velocity));
    let flight = 2.0 * speed / -FALLING.y;
    let start = burst.at + vec3f(random.x - 0.5, 0.0, random.y - 0.5) * (1.4 * burst.size);
    let stray = vec3f(cos(random.z * TAU), 0.0, sin(random.z * TAU)) * (STRAYING * speed * random.w);
    let age = burst.age - more.x * more.x * min(THROWING_TIME, 0.5 * flight);
    let drift = vec3f(water.wind.x, 0.0, water.wind.y) * (THROWN_DRIFT * age * saturate(0.5 * age));
    // About how high it gets.
    let height = speed * flight / 4.0;
    if age <= 0.0 {
        return Corner();
    }
    if quad == 0u {
        let life = saturate(burst.age / (flight + MIST_HANGING));
        let center = start + drift * 1.5 + burst.velocity * ((1.0 - exp(-THROWN_DRAG.z * age)) / THROWN_DRAG.z) * vec3f(1.0, 0.7, 1.0);
        let opacity = 0.55 * ease(0.2 * MISTY_SPEED, MISTY_SPEED, speed) * ease(0.0, 0.2, life) * (1.0 - life);
        return puff(MIST, center, (0.3 * burst.size + 0.5 * height) * (0.4 + life), vec3f(0.0), opacity, 0.0, more, vertex);
    }
    if quad % 8u < FROTHY_QUADS {
        let share = mix(0.35, 1.0, more.y);
        let velocity = burst.velocity * vec3f(mix(0.8, 1.0, more.y), share, mix(0.8, 1.0, more.y)) + stray * 0.7;
        let life = age / (flight * share + 0.25);
        let radius = (0.23 * burst.size + 0.15 * height) * mix(0.6, 1.2, more.z) * (0.45 + life);
        let along = (velocity + FALLING * age) * (0.03 * sqrt(radius));
        let center = riding(start + drift + flown(velocity, age, THROWN_DRAG.y), burst) + vec3f(0.0, 0.15 * radius, 0.0);
        return puff(FROTH, center, radius, along, saturate(12.0 * life) * ease(1.0, 0.7, life) * whiteness(center, speed), 0.15 + 0.85 * life * life, random, vertex);
    }
    let velocity = burst.velocity * mix(0.6, 1.25, more.y) + stray * 1.4;
    let radius = (0.006 + 0.0022 * speed) * mix(0.5, 1.7, more.z * more.z);
    let center = riding(start + drift + flown(velocity, age, THROWN_DRAG.x), burst);
    return droplet(center, velocity + FALLING * age, radius, ease(flight + MIST_HANGING, flight + 0.5 * MIST_HANGING, burst.age) * whiteness(center, speed), vertex);
}
