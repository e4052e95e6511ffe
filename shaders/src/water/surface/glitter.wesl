// The reflections of the sun, in slopes that are normally distributed about the pixel's (Cox and Munk).

import package::shared::math::{PI, TAU, ease};
import package::water::bindings::water;
import package::water::facet::Facet;
import package::water::light::bindings::day;
import package::water::optics::fresnel;
import package::water::patterns::cell_noise;

// Waves hide each other at a glance, which keeps the light finite there.
const LEAST_FACING = 0.25;
// A facet flashes for this share of the slopes that the whole lobe spans, by area.
const FLASH_SHARE = 0.22;
// A flash that falls as (1 - x / this)² holds as much light as one that falls as exp(-x).
const FLASH_CUTOFF = 3.0;
// Three facets in eight circle the other way, and faster. Whole numbers keep a loop seamless.
const CIRCLING = vec2f(2.0, -3.0);
// In pixels: the least side of a facet, and the radius of its flash.
const FACET_PIXELS = 2.4;
const SPARKLE_RADIUS = 1.45;
// Between these lengths of water in a pixel, sparkles merge into a smooth path.
const MERGING_FOOTPRINT = vec2f(0.4, 12.0);
// Nearer, this share of the light is a smooth sheen between the sparkles. It stays under this share of the sun.
const SHEEN_SHARE = 0.035;
const BRIGHTEST_SHEEN = 0.55;
const BRIGHTEST_SPARKLE = 6.0;
// Nothing shows of a light whose slope misses by more than the root of this many variances.
const FURTHEST_MISS = 8.0;

// The slope that would mirror `light` to the eye.
fn mirroring_slope(light: vec3f, view: vec3f) -> vec2f {
    return -(light.xz + view.xz) / max(light.y + view.y, 1e-3);
}

// What a density of slopes there is worth, times π. The water faces the eye by `facing`.
fn glint_weight(light: vec3f, view: vec3f, facing: f32) -> f32 {
    let steepness = 1.0 + dot(mirroring_slope(light, view), mirroring_slope(light, view));
    return water.glitter * fresnel(length(light + view) / 2.0) * steepness * steepness / (4.0 * max(facing, LEAST_FACING));
}

// Added to a whole number, this leaves it in the low bits of the float.
const LOW_BITS = 12582912.0;

// The same light on average, but as sparkles. The water is cut into facets a few pixels wide, which stay where they
// are in the world. Each has a slope of its own that circles, and flashes as that passes the one that mirrors the sun.
// `miss` is in deviations of the slope, and `peak` is the light where it is 0.
fn sparkle(rest: vec2f, pixel: mat2x2f, miss: vec2f, peak: f32) -> f32 {
    // Glitter lies towards the sun, so that is the way in which the view foreshortens it.
    let turn = mat2x2f(day.heading.x, -day.heading.y, day.heading.y, day.heading.x);
    let turned = turn * pixel;
    let footprint2 = turned[0] * turned[0] + turned[1] * turned[1] + 1e-12;
    // A facet's sides are the next powers of two. They come from a float's exponent, and `level` is biased by 64.
    let level = ((bitcast<vec2u>(footprint2 * (FACET_PIXELS * FACET_PIXELS)) >> vec2u(23u)) + 3u) >> vec2u(1u);
    let scale = bitcast<vec2f>((191u - level) << vec2u(23u));
    let at = turn * rest * scale;
    let cell = floor(at);
    let random = cell_noise(vec3u(bitcast<vec2u>(cell + LOW_BITS), level.x * 64u + level.y));

    let side = inverseSqrt(footprint2 * scale * scale);
    let off_center = (at - cell) * side - mix(vec2f(1.0), side - 1.0, random.xy);
    let spot = saturate(1.0 - dot(off_center, off_center) / (SPARKLE_RADIUS * SPARKLE_RADIUS));
    let spot_area = PI * SPARKLE_RADIUS * SPARKLE_RADIUS / 3.0;

    let phase = random.z * TAU + water.twinkle * select(CIRCLING.x, CIRCLING.y, (bitcast<u32>(random.z + 1.0) & 0x38000u) < 0x18000u);
    let tilt = sqrt(-log(random.w) * (1.0 - FLASH_SHARE)) * vec2f(cos(phase), sin(phase));
    // Cut off, as the faint tail of every flash would add up to a white sheet.
    let flash = saturate(1.0 - dot(miss - tilt, miss - tilt) / (FLASH_CUTOFF * FLASH_SHARE));
    // Capped before it is shaped, so that it keeps a soft rim and a slow fade.
    return min(peak * side.x * side.y / (FLASH_SHARE * spot_area), BRIGHTEST_SPARKLE) * flash * flash * spot * spot;
}

// The share of the sun's light that the pixel sends to the eye. `pixel` is the derivative of `rest` on the screen.
fn glitter(rest: vec2f, pixel: mat2x2f, facet: Facet, view: vec3f, facing: f32, variance: f32) -> f32 {
    let miss = mirroring_slope(day.sun, view) - facet.slope;
    if dot(miss, miss) > FURTHEST_MISS * variance {
        return 0.0;
    }
    let sharpness = inverseSqrt(variance);
    let peak = glint_weight(day.sun, view, facing) * sharpness * sharpness;
    let merged = ease(log2(MERGING_FOOTPRINT.x), log2(MERGING_FOOTPRINT.y), facet.longest);
    let sheen = peak * exp(-dot(miss, miss) * sharpness * sharpness) * mix(SHEEN_SHARE, 1.0, merged * merged);
    return sheen / (1.0 + sheen / BRIGHTEST_SHEEN) + sparkle(rest, pixel, miss * sharpness, peak) * (1.0 - merged) * (1.0 - merged);
}
