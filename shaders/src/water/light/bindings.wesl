// The light of one view, which `light/mod.rs` keeps. Nothing in this folder knows of the water's surface.

import package::water::light::day::Daylight;

const MAX_CASCADES = 4u;
const MAX_LAMPS = 32u;

struct Lamp {
    position: vec3f,
    radius: f32,
    // What a white surface shows at 1 m.
    color: vec3f,
    range: f32,
    // The cone's light is saturate(dot(cone, (direction from the lamp, 1)))².
    cone: vec4f,
}

// The host's light, exposed.
struct Lights {
    // As in `Water`.
    unread: vec4f,
    sky_from_world: mat3x3f,
    // The share of the light that fog lets through at distance d is saturate(x + y d) exp(-z d - (w d)²).
    fog_terms: vec4f,
    fog_color: vec3f,
    sky_gain: f32,
    // The sky's mip level on which a texel spans a radian.
    sky_level: f32,
    cascade_count: u32,
    first_layer: u32,
    lamp_count: u32,
    shadow_from_world: array<mat4x4f, MAX_CASCADES>,
    lamps: array<Lamp, MAX_LAMPS>,
}

@group(0) @binding(2) var<uniform> lights: Lights;
@group(0) @binding(3) var<uniform> day: Daylight;
@group(0) @binding(4) var sky_sampler: sampler;
@group(0) @binding(5) var sky: texture_cube<f32>;
@group(0) @binding(6) var shadow_sampler: sampler_comparison;
// OpenGL cannot take a texture of one layer for an array.
@group(0) @binding(7) var shadow_map: texture_depth_2d;
@group(0) @binding(8) var shadow_layers: texture_depth_2d_array;
@group(0) @binding(9) var depths: texture_2d<u32>;
