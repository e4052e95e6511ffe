// Local ripples, from a texture of heights and slopes.

import package::shared::bicubic::bicubic;
import package::shared::math::ease;
import package::water::bindings::{disturbance, one_level, wake_foam, water};
import package::water::switches::WAKE;

// They fade to nothing over this share of the texture at its edge, and their foam over the second.
const DISTURBANCE_RIM = 0.02;
const WAKE_RIM = 0.15;
// The texture has no mipmaps, so it fades where a pixel spans between these many of its texels.
const FADING_TEXELS = vec2f(2.5, 8.0);
// The steepest of a wake's waves break, into this much foam.
const BREAKING_SLOPES = vec2f(0.2, 0.55);
const BREAKING_FOAM = 0.8;
// In their units of height: they are taken to be lower than the texture is wide.
const HIGHEST_DISTURBANCE = 100.0;

fn disturbance_uv(at: vec2f) -> vec2f {
    return at * water.disturbance_area.xy + water.disturbance_area.zw;
}

fn inset_of(uv: vec2f) -> f32 {
    return min(min(uv.x, uv.y), 1.0 - max(uv.x, uv.y));
}

// Height and slopes.
fn disturbance_at(at: vec2f) -> vec3f {
    let uv = disturbance_uv(at);
    return textureSampleLevel(disturbance, one_level, uv, 0.0).rgb * ease(0.0, DISTURBANCE_RIM, inset_of(uv));
}

// The slopes and the foam that a pixel of this `footprint` shows.
fn seen_disturbance(at: vec2f, footprint: f32) -> vec3f {
    let texels = footprint * water.disturbance_area.x * f32(textureDimensions(disturbance).x);
    let uv = disturbance_uv(at);
    let inset = inset_of(uv);
    if inset <= 0.0 {
        return vec3f(0.0);
    }
    let slope = bicubic(disturbance, one_level, uv).gb * ease(0.0, DISTURBANCE_RIM, inset) * water.disturbance_slope;
    var foam = 0.0;
    if WAKE {
        let churned = bicubic(wake_foam, one_level, uv).r * ease(0.0, WAKE_RIM, inset);
        foam = max(churned, BREAKING_FOAM * ease(BREAKING_SLOPES.x, BREAKING_SLOPES.y, length(slope)));
    }
    return vec3f(slope * ease(FADING_TEXELS.y, FADING_TEXELS.x, texels), foam);
}
