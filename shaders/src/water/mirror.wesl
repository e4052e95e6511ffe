// The host's scene, as the water mirrors it.

import package::shared::color::{srgb_to_linear, unpremultiply};
import package::shared::math::{ndc_to_uv, ramp};
import package::water::bindings::{mirror, one_level, water};
import package::water::camera::eye_distance;
import package::water::switches::{MIRROR, MIRROR_ENCODED, ROUGH, SLOPED, TRACED};
import package::water::traced_mirror::traced;

// How far from a point of the water, as a share of its distance from the eye, the things that it mirrors are taken
// to stand. The further, the more ripples shift them.
const MIRRORED_DISTANCE = 0.22;
const NEAREST_MIRRORED = 0.3;

// The mirror is a level plane. It fades as water leaves that by these heights, and tilts from it by these slopes.
const OFF_THE_MIRROR = vec2f(0.3, 0.8);
const TILTED_FROM_MIRROR = vec2f(0.02, 0.1);

// A smear is not drawn where the water mirrors less than this share of the light.
const FAINT_MIRROR = vec2f(0.05, 0.09);

fn mirror_texel(uv: vec2f) -> vec4f {
    let texel = textureSampleLevel(mirror, one_level, uv, 0.0);
    if MIRROR_ENCODED {
        return vec4f(srgb_to_linear(unpremultiply(texel)) * texel.a, texel.a);
    }
    return vec4f(texel.rgb, saturate(texel.a));
}

// The host's scene along a reflected ray, premultiplied by how much of the sky it hides. Ripples too fine to see
// tilt the ray with this `variance`, which smears it up and down. `share` of it will show.
fn mirrored(world: vec3f, base_slope: vec2f, ray: vec3f, variance: f32, share: f32) -> vec4f {
    if TRACED {
        return traced(world, ray, share);
    }
    if !MIRROR || ray.y * water.mirror_side < 0.0 {
        return vec4f(0.0);
    }
    let reach = NEAREST_MIRRORED + MIRRORED_DISTANCE * eye_distance(world);
    let clip = water.mirror_from_world * vec4f(world + ray * reach, 1.0);
    let scale = 1.0 / max(clip.w, 1e-4);
    let uv = ndc_to_uv(clip.xy * scale);
    var scene = mirror_texel(uv);
    if !ROUGH && share > FAINT_MIRROR.x {
        let up = water.mirror_from_world[1];
        let smear = (up.xy - clip.xy * scale * up.w) * vec2f(0.25, -0.25) * scale * sqrt(variance) * reach;
        scene = mix(scene, (mirror_texel(uv + smear) + mirror_texel(uv - smear)) / 2.0, 0.5 * ramp(FAINT_MIRROR.x, FAINT_MIRROR.y, share));
    }
    if SLOPED {
        scene *= ramp(OFF_THE_MIRROR.y, OFF_THE_MIRROR.x, abs(world.y - water.mirror_height) - water.wave_height);
        scene *= ramp(TILTED_FROM_MIRROR.y, TILTED_FROM_MIRROR.x, length(base_slope));
    }
    return scene * water.mirror_trust;
}
