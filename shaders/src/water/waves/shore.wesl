// Waves that come in over a shelving bed. `waves/spectral/shore.rs` is the twin on the CPU.
//
// In shallows a wave's speed depends on the depth alone, so its crest comes to lie along the bed's contours. The open
// sea dies down there, and breakers whose phase is a function of the depth take its place.

import package::shared::math::{TAU, ease};
import package::water::base::Base;
import package::water::bindings::water;
import package::water::camera::camera;
import package::water::switches::{BED, FIELD, SURF};

// Their wave length is right on a beach of this slope. On one twice as steep they begin to fade, and a wall has none.
const USUAL_SLOPE = 0.04;
// The share of each cascade that is left at a depth of one wave height. Long waves feel the bed first.
const SURVIVAL = vec4f(0.17, 0.25, 0.6, 2.0);
// Breakers rise between these depths, in wave heights, and their faces steepen between the next two.
const RISING_DEPTHS = vec2f(6.0, 2.5);
const STEEPENING_DEPTHS = vec2f(3.5, 1.0);
// The share of a cycle that the face takes to pass, before and after that.
const FACE_SHARES = vec2f(0.48, 0.12);
// No crest is straight. Two sines wander along it, at these radians a wave height. The second is this much of the first,
// and their sum shifts the phase by this much.
const WANDER_RATES = vec2f(0.031, 0.074);
const SECOND_WANDER = 0.6;
const WANDER_SHIFT = 0.7;
// The phase goes with the root of the depth and this much more, so that it runs on smoothly up the sand.
const SWASH_DEPTH = 0.3;
// The mean of a breaker's shape, which lies at the calm level.
const MEAN_SHAPE = 0.35;
// Breakers are this high on a shore that lies along the waves, and this much higher on one that faces them.
const EXPOSURE = vec2f(0.65, 0.35);
// They come in sets of this many, whose mean height and swing are these.
const SET_WAVES = 3.0;
const SET_HEIGHTS = vec2f(0.78, 0.22);
// In wave heights: the highest breaker, and what is left to run up the sand. Between, it is this share of the depth.
const HIGHEST_BREAKER = 0.9;
const SWASH_HEIGHT = 0.22;
const BREAKING_RATIO = 0.6;
// A breaker turns white between these depths, in its own heights.
const WHITENING_DEPTHS = vec2f(2.2, 1.5);
const WEAKEST_BREAKER = 0.05;
// The white starts and ends at these shares of the face, less how far it has broken. Behind, it thins at this rate.
const SPILLING = vec2f(0.9, 1.2);
const THINNING = 4.5;
// The foam that is left between breakers, and what a fresh one adds.
const SURF_FOAM = vec2f(0.2, 0.9);

// Each breaker is higher in some places and lower in others, by this share. Two sines say where, at these radians a wave
// height, and they move on this many times as fast as the sets.
const UNEVENNESS = 0.36;
const PEAK_RATES = vec2f(0.11, 0.27);
const PEAK_DRIFTS = vec2f(2.0, -3.0);
// It has this much of its foam, and this much more where it peaks.
const PEAK_FOAM = vec2f(0.8, 0.85);
// No trough is deeper than this share of the water.
const DEEPEST_TROUGH = 0.55;
// No wave is fed into surf that is higher than the depth over this.
const BREAKING_DEPTH = 1.3;
// The share of each cascade that the wind raises again in a lee.
const REGROWN = vec4f(0.0, 0.0, 0.35, 0.8);

// The share of each cascade that is left over this base, if it were this much `deeper`.
fn surviving(base: Base, deeper: f32) -> vec4f {
    let shallowness = (base.depth + deeper) / water.waves.height;
    let left = select(vec4f(1.0), saturate(shallowness * SURVIVAL), BED || FIELD);
    if !SURF {
        return left;
    }
    let handed_over = (1.0 - base.coast.surf) * saturate(base.coast.depth / (BREAKING_DEPTH * water.waves.height));
    return mix(left, vec4f(handed_over), water.waves.fed * base.coast.near) * max(REGROWN, vec4f(base.coast.exposure));
}

// Keeps a trough from baring the sand.
fn above_the_bed(height: f32, base: Base) -> f32 {
    return select(height, max(height, -DEEPEST_TROUGH * max(base.coast.depth, 0.0)), BED);
}

struct Breaker {
    height: f32,
    foam: f32,
}

fn breaker_at(at: vec2f, depth: f32, deepening: vec2f) -> Breaker {
    let sea = water.waves;
    let shallowness = depth / sea.height;
    if !BED || shallowness >= RISING_DEPTHS.x {
        return Breaker(0.0, 0.0);
    }
    let along = dot(at + camera.origin, vec2f(-sea.main_direction.y, sea.main_direction.x)) / sea.height;
    let wander = sin(along * WANDER_RATES.x) + SECOND_WANDER * sin(along * WANDER_RATES.y + sea.set_phase);
    let lag = sea.shore_rate * depth / sqrt(abs(depth) + SWASH_DEPTH);
    let peaks = sin(along * PEAK_RATES + (sea.set_phase + lag / SET_WAVES) * PEAK_DRIFTS + wander);
    let peak = 0.5 * (peaks.x + peaks.y);
    let cycle = fract((sea.shore_phase + lag + WANDER_SHIFT * (wander + peak)) / TAU);
    let front = mix(FACE_SHARES.x, FACE_SHARES.y, ease(STEEPENING_DEPTHS.x, STEEPENING_DEPTHS.y, shallowness));
    let back = 1.0 - ease(front, 1.0, cycle);
    let shape = ease(0.0, front, cycle) * back * back;
    let exposure = EXPOSURE.x - EXPOSURE.y * dot(deepening / (length(deepening) + 1e-3), sea.main_direction);
    let group = SET_HEIGHTS.x + SET_HEIGHTS.y * sin(sea.set_phase + lag / SET_WAVES + wander);
    let limit = min(HIGHEST_BREAKER * sea.height, SWASH_HEIGHT * sea.height + BREAKING_RATIO * max(depth, 0.0));
    let strength = exposure * group * (1.0 + UNEVENNESS * peak) * min(2.0 * USUAL_SLOPE / (length(deepening) + 1e-6), 1.0);
    let height = (shape - MEAN_SHAPE) * limit * strength * ease(RISING_DEPTHS.x, RISING_DEPTHS.y, shallowness);

    let broken = ease(WHITENING_DEPTHS.x, WHITENING_DEPTHS.y, shallowness / max(strength, WEAKEST_BREAKER));
    // The crest breaks first, and then the white spills down the face. It leaves lace behind it.
    let white = ease(front * (1.0 - broken) * SPILLING.x, front * (SPILLING.y - broken), cycle) * exp(-max(cycle - front, 0.0) * THINNING);
    return Breaker(height, broken * (SURF_FOAM.x + SURF_FOAM.y * white) * saturate(PEAK_FOAM.x + PEAK_FOAM.y * peak));
}
