// Rain's rings. In each of a few grids, turned against each other, a cell has one drop at a time.

import package::shared::math::{TAU, ramp};
import package::water::bindings::water;
import package::water::camera::camera;
import package::water::patterns::{NOISE_CELLS, cell_noise, noise_at};
import package::water::switches::{FINE, ROUGH};

// In metres and seconds. A ring stays within its cell, so it lies at most this share off the middle.
const RAIN_CELL = 0.38;
const RING_LIFE = 0.75;
const RING_SCATTER = 0.13;
// Only the larger drops leave a ring that stands out. At this many mm an hour, every cell has one.
const FULL_RAIN = 12.0;
// Heavier rain looks no different.
const HEAVIEST_RAIN = 100.0;
// From crest to crest, in metres, and the most that a ring slopes.
const RING_LENGTH = 0.046;
const RING_SLOPE = 0.7;
// Between these lengths of a pixel across it, a ring fades.
const RING_FADING = vec2f(0.012, 0.036);
// The smaller drops only roughen the water: by this variance at 1 mm an hour, which grows with this power. Where rings
// show, this share of it is left.
const RAIN_ROUGHNESS = vec3f(0.0022, 0.62, 0.12);

struct Raindrop {
    // From the middle of its cell, in cells.
    off: vec2f,
    // From 0 to 1.
    age: f32,
    // About 1, or 0 where there is none.
    size: f32,
}

// From the world to the cells of a grid.
fn rain_turn(layer: u32) -> mat2x2f {
    let way = vec2f(cos(f32(layer) * 1.23 + 0.4), sin(f32(layer) * 1.23 + 0.4)) / RAIN_CELL;
    return mat2x2f(way.x, way.y, -way.y, way.x);
}

fn raindrop_in(cell: vec2f, layer: u32) -> Raindrop {
    let bits = bitcast<vec2u>(vec2i(cell));
    let gone = water.raining.x + fract(dot(cell, vec2f(0.7548777, 0.5698403)) + 0.37 * sin(cell.x * 2.1 + cell.y * 5.3));
    let cycle = vec2f(fract(gone), select(floor(gone), 0.0, gone >= water.raining.y));
    let random = cell_noise(vec3u(bits, layer + 8u * u32(cycle.y)));
    return Raindrop((random.xy - 0.5) * (2.0 * RING_SCATTER), cycle.x, mix(0.55, 1.0, random.z) * f32(random.w * FULL_RAIN < water.rain));
}

fn ring_slope(at: vec2f, layer: u32, pixel: mat2x2f) -> vec2f {
    let turn = rain_turn(layer);
    let place = turn * at;
    let drop = raindrop_in(floor(place), layer);
    let off = fract(place) - 0.5 - drop.off;
    let distance = length(off) * RAIN_CELL + 1e-5;
    let front = (0.5 - RING_SCATTER) * RAIN_CELL * drop.size * (0.12 + 0.88 * drop.age);
    if distance > front {
        return vec2f(0.0);
    }
    let away = off * turn * (RAIN_CELL * RAIN_CELL);
    // A few crests follow the front, round calm water.
    let within = saturate((front - distance) / min(front, 2.2 * RING_LENGTH));
    let train = 4.0 * within * (1.0 - within) * sin((front - distance) * (TAU / RING_LENGTH));
    let shown = ramp(RING_FADING.y, RING_FADING.x, length(away * pixel) / distance);
    return away * (train * shown * RING_SLOPE * drop.size * (1.0 - drop.age * drop.age) / distance);
}

// Those drops dimple it too: in cells of this many metres, with this slope at 1 mm an hour.
const STIPPLE = vec2f(0.045, 0.03);

// Its two noises turn through each other twice in the life of a ring, so each dimple heaves in its own time.
fn stipple(at: vec2f, longest: f32) -> vec2f {
    let dimples = noise_at(at, 1.0 / (STIPPLE.x * NOISE_CELLS), longest - 1.0).gb - 0.5;
    return vec2f(dot(dimples, water.stipple), dot(dimples, vec2f(-water.stipple.y, water.stipple.x)));
}

// The slope along x and z, and the variance of what this pixel cannot show.
fn rain_at(rest: vec2f, pixel: mat2x2f, longest: f32) -> vec3f {
    var slope = vec2f(0.0);
    if min(dot(pixel[0], pixel[0]), dot(pixel[1], pixel[1])) < RING_FADING.y * RING_FADING.y && longest < log2(8.0 * RING_FADING.y) {
        let at = rest + camera.origin;
        slope = ring_slope(at, 0u, pixel) + ring_slope(at, 1u, pixel);
        if !ROUGH {
            slope += ring_slope(at, 2u, pixel);
        }
        if FINE {
            slope += ring_slope(at, 3u, pixel) + ring_slope(at, 4u, pixel) + ring_slope(at, 5u, pixel);
        }
    }
    slope += stipple(rest + camera.origin, longest);
    let blurred = ramp(log2(RING_FADING.x), log2(8.0 * RING_FADING.y), longest);
    return vec3f(slope, water.rain_variance * mix(RAIN_ROUGHNESS.z, 1.0, blurred));
}
