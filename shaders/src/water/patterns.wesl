// Where patterns lie in the world, however far the camera is from its origin.
//
// A pattern is looked up at a scale times a position in tiles of the normal map. The whole tiles up to the camera's
// origin are multiplied apart, in fixed point, where all but the fraction that matters wraps away.

import package::water::bindings::{noise, repeated, water};

// Cells across the noise texture: of the lace in red, and of the smooth noise in green and blue.
const LACE_CELLS = 8.0;
const NOISE_CELLS = 16.0;
const NOISE_TEXELS = 256.0;

// From the whole tiles on.
fn in_tiles(at: vec2f) -> vec2f {
    return at * water.normal_tiles + water.tile_shift;
}

fn fixed_point(scale: f32) -> u32 {
    return u32(fract(scale) * 4294967296.0);
}

// From 1 to 2, which is as good to a texture that repeats, and faster than converting.
fn fraction_of(fixed: vec2u) -> vec2f {
    return bitcast<vec2f>((fixed >> vec2u(9u)) | vec2u(0x3f800000u));
}

// What `whole` tiles add to a lookup at this scale.
fn anchor(whole: vec2u, scale: f32) -> vec2f {
    return fraction_of(whole * fixed_point(scale));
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

// Four numbers from 0 to 1 for each cell.
fn cell_noise(cell: vec3u) -> vec4f {
    var bits = (cell.x * 0x9e3779b1u) ^ (cell.y * 0x85ebca77u) ^ (cell.z * 0xc2b2ae3du);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    // Each byte becomes the start of the mantissa of a float from 1 to 2, which is faster than converting it.
    let bytes = vec4u(bits << 15u, bits << 7u, bits >> 1u, bits >> 9u) & vec4u(0x7f8000u);
    return bitcast<vec4f>(bytes | vec4u(0x3f804000u)) - 1.0;
}
