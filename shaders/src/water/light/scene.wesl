// Where the host's scene is, from its grabbed depth.

import package::water::camera::{BEYOND, camera};
import package::water::light::bindings::depths;

// The point in the world at this pixel of the grab and this depth. Where nothing was drawn, the far plane is no bed.
fn unproject(pixel: vec2f, depth: f32) -> vec3f {
    let point = camera.world_from_pixel * vec4f(pixel, depth, 1.0);
    if depth == 1.0 - camera.near && camera.eye.w != 0.0 {
        return camera.eye.xyz + normalize(point.xyz - camera.eye.xyz * point.w) * BEYOND;
    }
    return point.xyz / max(point.w, 1e-7);
}

fn grabbed_depth(texel: vec2i) -> f32 {
    return bitcast<f32>(textureLoad(depths, texel, 0).r);
}

fn within_grab(pixel: vec2f) -> vec2f {
    return clamp(pixel, camera.grabbed.xy, camera.grabbed.zw);
}

// What shows at the centre of a pixel.
fn scene_at(pixel: vec2f) -> vec3f {
    return unproject(pixel, grabbed_depth(vec2i(within_grab(pixel))));
}
