// How the normal map's slopes change along u and v, which is all that caustics need of it. Each level of the result is
// for ripples twice as coarse as the last.

import package::shared::covering::Covering;
import package::water::lens::FINEST_LENS;

// Of the result's first level.
const SIDE = 256.0;

@group(0) @binding(0) var normal_map: texture_2d<f32>;
@group(0) @binding(1) var repeated: sampler;

fn slope_at(uv: vec2f, blur: f32) -> vec2f {
    let normal = textureSampleLevel(normal_map, repeated, uv, log2(blur * f32(textureDimensions(normal_map).x))).xyz - 0.5;
    // Green points up the picture, against v.
    return vec2f(-normal.x, normal.y) / max(normal.z, 0.1);
}

@fragment
fn fragment(in: Covering) -> @location(0) vec4f {
    let step = FINEST_LENS * SIDE * fwidth(in.uv.x);
    let further = vec4f(slope_at(in.uv + vec2f(step, 0.0), step), slope_at(in.uv + vec2f(0.0, step), step));
    return (further - slope_at(in.uv, step).xyxy) / step;
}
