// Draws a picture, or a finished pane, across the viewport.

import package::shared::color::{to_target, unpremultiply};
import package::shared::covering::Covering;
import package::shared::math::ramp;
import package::shared::picture::{Picture, look_up, picture_level};

override ENCODE: bool = false;
override TONE_MAP: bool = false;
override STRAIGHT_ALPHA: bool = false;
override DITHER: bool = false;

@group(0) @binding(0) var<uniform> picture: Picture;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;

// Leaves ordinary colours alone, and rolls brighter ones off towards white.
fn tone_map(color: vec3f) -> vec3f {
    const KNEE = 0.65;
    let over = max(color - KNEE, vec3f(0.0)) / (1.0 - KNEE);
    return min(color, vec3f(KNEE)) + (1.0 - KNEE) * (1.0 - exp(-over));
}

// Less than half a step either way, so a colour that eight bits can hold, such as black, stays as it is.
fn dither(pixel: vec2f) -> f32 {
    let noise = fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
    return (noise - 0.5) * 0.8 / 255.0;
}

@fragment
fn fragment(in: Covering) -> @location(0) vec4f {
    var color = look_up(image, bilinear, picture, in.uv, picture_level(picture, dpdx(in.uv), dpdy(in.uv)));
    if TONE_MAP {
        // A glint on clear water is brighter than its alpha allows, and a file could not hold that.
        let rolled = tone_map(color.rgb);
        color = vec4f(rolled, max(max(color.a, rolled.r), max(rolled.g, rolled.b)));
    } else if ENCODE {
        // The same for a flame, whose light comes with next to no alpha.
        let peak = max(color.r, max(color.g, color.b));
        color.a = max(color.a, min(peak, 1.0) * ramp(4.0, 16.0, peak / max(color.a, 1e-6)));
    }
    color = to_target(color, ENCODE);
    if DITHER {
        color += vec4f(vec3f(dither(floor(in.uv * picture.size)) * color.a), 0.0);
    }
    if STRAIGHT_ALPHA {
        return vec4f(unpremultiply(color), color.a);
    }
    return color;
}
