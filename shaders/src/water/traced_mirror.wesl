// What water of any height and slope mirrors of the screen, found by following each pixel's ray over the grabbed depth.

import package::shared::grabbed_depth::is_nearer;
import package::shared::math::ramp;
import package::water::camera::{camera, eye_distance};
import package::water::grab::frame_at;
import package::water::light::scene::{grabbed_depth, scene_at, within_grab};
import package::water::switches::{FINE, REVERSED_Z};

// The first step is this share of the distance from the eye, and this many metres more. Each reaches this much further.
const FIRST_TRACED = vec2f(0.03, 0.05);
const TRACED_GROWTH = 3.0;
// Nothing is traced where the water mirrors less than this share of the light.
const FAINT_TRACE = vec2f(0.035, 0.06);
// A ray that ends behind something by these shares of its length has passed it by.
const PASSED_BEHIND = vec2f(0.4, 0.9);
// What is mirrored fades out over this share of the frame beyond its edge.
const TRACED_RIM = 0.25;

// From `span.x`, which is in the open, to `span.y`, which is hidden, once it has been tried at `reach`.
fn narrowed(span: vec2f, start: vec4f, way: vec4f, reach: f32) -> vec2f {
    let end = start + way * reach;
    let is_hidden = end.w > 0.0 && is_nearer(grabbed_depth(vec2i(within_grab(end.xy / end.w))), end.z / end.w, REVERSED_Z);
    return select(vec2f(reach, span.y), vec2f(span.x, reach), is_hidden);
}

// Strides out until the ray is hidden, and then halves the span.
fn traced_on(span: vec2f, start: vec4f, way: vec4f) -> vec2f {
    return narrowed(span, start, way, select(0.5 * (span.x + span.y), span.x * TRACED_GROWTH, span.y == 0.0));
}

fn traced_thrice(span: vec2f, start: vec4f, way: vec4f) -> vec2f {
    return traced_on(traced_on(traced_on(span, start, way), start, way), start, way);
}

// Premultiplied by how much of the sky it hides. `share` of it will show.
fn traced(world: vec3f, ray: vec3f, share: f32) -> vec4f {
    if share < FAINT_TRACE.x {
        return vec4f(0.0);
    }
    let start = camera.pixel_from_world * vec4f(world, 1.0);
    let way = camera.pixel_from_world * vec4f(ray, 0.0);
    let first = vec2f(FIRST_TRACED.x * eye_distance(world) + FIRST_TRACED.y, 0.0);
    var span = traced_thrice(traced_thrice(first, start, way), start, way);
    if FINE {
        span = traced_thrice(span, start, way);
    }
    if span.y == 0.0 {
        return vec4f(0.0);
    }
    let end = start + way * span.y;
    let pixel = within_grab(end.xy / end.w);
    let behind = (eye_distance(world + ray * span.x) - eye_distance(scene_at(pixel))) / span.y;
    let outside = distance(pixel, end.xy / end.w) / camera.picture.size.y;
    let trust = ramp(PASSED_BEHIND.y, PASSED_BEHIND.x, behind) * ramp(TRACED_RIM, 0.0, outside);
    return vec4f(frame_at(pixel), 1.0) * trust * ramp(FAINT_TRACE.x, FAINT_TRACE.y, share);
}
