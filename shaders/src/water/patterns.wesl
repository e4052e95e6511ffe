// Where patterns lie in the world, however far the camera is from its origin.
//
// A pattern is looked up at a scale times a position relative to the camera's origin. What that origin adds to each
// lookup comes from `patterns.rs`, which works it out in f64.

import package::water::bindings::{noise, repeated, water};

// Cells across the noise texture: of the lace in red, and of the smooth noise in green and blue.
const LACE_CELLS = 8.0;
const NOISE_CELLS = 16.0;
const NOISE_TEXELS = 256.0;

// The lookups of the normal map. Each is of two layers: a crossing pair, or lone chop and the finest chop.
const MAIN_PAIR = 0u;
const FAR_PAIR = 1u;
const CHOP_PAIR = 2u;
const FAR_CHOP_PAIR = 3u;
const FINE_CHOP_PAIR = 4u;
const LONE_CHOP = 5u;
const LONE_FAR_CHOP = 6u;

// The lookups of the noise.
const GUSTS = 0u;
const SWIRLS = 1u;
const CURLS = 2u;
const COARSE_LACE = 3u;
const FINE_LACE = 4u;
const BUBBLES = 5u;
const LUMPS = 6u;

// For each of two phases, the UV offsets of a lookup's two layers.
fn shifts_of(lookup: u32) -> mat2x4f {
    return mat2x4f(water.layer_shifts[2u * lookup], water.layer_shifts[2u * lookup + 1u]);
}

fn shifts_by_distance(near: u32, far: u32, is_far: bool) -> mat2x4f {
    return mat2x4f(select(shifts_of(near)[0], shifts_of(far)[0], is_far), select(shifts_of(near)[1], shifts_of(far)[1], is_far));
}

// `blur` is the logarithm of a pixel's length in the texture's UV.
fn noise_texel(uv: vec2f, blur: f32) -> vec4f {
    // A level sharper than the pixel, as a blurred pattern would lose its foam.
    return textureSampleLevel(noise, repeated, uv, blur + log2(NOISE_TEXELS / 2.0));
}

// `scale` turns `at` into the texture's UV, and `blur` is the logarithm of a pixel's length before that.
fn noise_at(at: vec2f, scale: f32, blur: f32) -> vec4f {
    return noise_texel(at * scale, blur + log2(scale));
}

// The same for one of the lookups above, where `at` is relative to the camera's origin.
fn shifted_noise(lookup: u32, at: vec2f, scale: f32, blur: f32) -> vec4f {
    return noise_texel(at * scale + water.noise_shifts[lookup].xy, blur + log2(scale));
}

// Four numbers from 0 to 1 for each cell.
fn cell_noise(cell: vec3u) -> vec4f {
    var bits = (cell.x * 0x9e3779b1u) ^ (cell.y * 0x85ebca77u) ^ (cell.z * 0xc2b2ae3du);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    // Each byte becomes the start of the mantissa of a float from 1 to 2, which is faster than converting it.
    let bytes = vec4u(bits << 15u, bits << 7u, bits >> 1u, bits >> 9u) & vec4u(0x7f8000u);
    return bitcast<vec4f>(bytes | vec4u(0x3f804000u)) - 1.0;
}
