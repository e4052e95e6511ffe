// How the water is seen. Every position in its shaders is relative to an origin near the camera, where f32 is fine.

import package::shared::math::{ndc_to_uv, uv_to_ndc};
import package::shared::picture::Picture;

struct Camera {
    // As in `Water`.
    unread: vec4f,
    clip_from_world: mat4x4f,
    world_from_clip: mat4x4f,
    // To and from x and y in the grab's pixels, and depth.
    pixel_from_world: mat4x4f,
    world_from_pixel: mat4x4f,
    picture: Picture,
    // The eye's position with w = 1, or for parallel rays the direction to it with w = 0.
    eye: vec4f,
    // The least and the greatest x and y of the grab's pixels at which it may be looked up.
    grabbed: vec4f,
    // Where that origin is. Added to a position it is only good to a millimetre or so, which serves broad patterns.
    origin: vec2f,
    // The depth of the near plane: 1 with reversed Z, and else 0.
    near: f32,
    // -1 for a camera that sees the world mirrored, and else 1.
    handedness: f32,
}

@group(0) @binding(1) var<uniform> camera: Camera;

const UP = vec3f(0.0, 1.0, 0.0);

// Further than any water is clear or any mesh reaches.
const BEYOND = 1e7;

// For parallel rays, 0.
fn eye_distance(world: vec3f) -> f32 {
    return length(camera.eye.xyz - world * camera.eye.w) * camera.eye.w;
}

fn view_at(world: vec3f) -> vec3f {
    return normalize(camera.eye.xyz - world * camera.eye.w);
}

fn screen_uv(world: vec3f) -> vec2f {
    let clip = camera.clip_from_world * vec4f(world, 1.0);
    return ndc_to_uv(clip.xy / clip.w);
}

fn near_point(uv: vec2f) -> vec3f {
    let point = camera.world_from_clip * vec4f(uv_to_ndc(uv), camera.near, 1.0);
    return point.xyz / point.w;
}
