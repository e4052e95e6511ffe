// The host's shadow map.

import package::shared::math::{ndc_to_uv, ramp};
import package::water::light::bindings::{lights, shadow_layers, shadow_map, shadow_sampler};
import package::water::switches::{SHADOW, SHADOW_LAYERS};

// A cascade holds what lies within this share of its half width. The last one fades out from the other share on.
const CASCADE_REACH = 0.99;
const SHADOW_FADING = 0.9;

fn shadow_texel(uv: vec2f, cascade: u32, depth: f32) -> f32 {
    if SHADOW_LAYERS {
        return textureSampleCompareLevel(shadow_layers, shadow_sampler, uv, lights.first_layer + cascade, depth);
    }
    return textureSampleCompareLevel(shadow_map, shadow_sampler, uv, depth);
}

// Where `world` lies in the first cascade that holds it: clip x, y and depth, and the cascade. Beyond the last one's far plane,
// whatever that holds still casts its shadow.
fn in_shadow_map(world: vec3f) -> vec4f {
    var cascade = 0u;
    var clip = lights.shadow_from_world[0] * vec4f(world, 1.0);
    while SHADOW_LAYERS && cascade + 1u < lights.cascade_count && !is_held(clip) {
        cascade++;
        clip = lights.shadow_from_world[cascade] * vec4f(world, 1.0);
    }
    return vec4f(clip.xyz / clip.w, f32(cascade));
}

fn is_held(clip: vec4f) -> bool {
    return max(abs(clip.x), abs(clip.y)) < CASCADE_REACH * clip.w && clip.z >= 0.0 && clip.z <= clip.w;
}

// The share of the sun that reaches `world`. Shadows fade out at the edge of the last cascade.
fn sunlit(world: vec3f) -> f32 {
    if !SHADOW {
        return 1.0;
    }
    let at = in_shadow_map(world);
    let outwards = max(abs(at.x), abs(at.y));
    let is_last = !SHADOW_LAYERS || u32(at.w) + 1u == lights.cascade_count;
    return max(shadow_texel(ndc_to_uv(at.xy), u32(at.w), saturate(at.z)), select(0.0, ramp(SHADOW_FADING, CASCADE_REACH, outwards), is_last));
}
