// The pass that puts the host's scene under water.

import package::shared::color::to_target;
import package::shared::math::{covering_triangle, uv_to_ndc};
import package::water::base::base_at;
import package::water::bindings::water;
import package::water::camera::{BEYOND, camera, near_point};
import package::water::caustics::caustics_at;
import package::water::disturbance::HIGHEST_DISTURBANCE;
import package::water::grab::frame_at;
import package::water::hulls::dry_run;
import package::water::light::day::BRIGHTEST;
import package::water::light::scene::{grabbed_depth, scene_at, unproject};
import package::water::optics::{LEG, transmittance};
import package::water::surface::shape::offset_at;
import package::water::switches::{ENCODE, ENDLESS, FIELD, HULLS, MULTISAMPLED, SURF};
import package::water::under::through::through_water;

// The mesh is within this share of the wave height of the true surface, near the eye.
const WATERLINE_DOUBT = 0.05;
// Endless water surely hides what stands this many wave heights above it, and this share of its distance more.
const COVERED_ABOVE = vec2f(2.0, 0.02);
// Beyond this distance, waves and pixels are not worth telling apart.
const FAR_AWAY = 1e3;

// How far `world` is above the surface.
fn height_above(world: vec3f) -> f32 {
    // The water that is here now rests a little to one side.
    var offset = vec3f(0.0);
    for (var i = 0; i < 4; i++) {
        offset = offset_at(world.xz - offset.xz, vec2f(0.5), 0.0);
    }
    let base = base_at(world.xz);
    let is_dry = (FIELD && (base.depth <= 0.0 || world.y < base.height - base.depth - water.field_cell)) || (SURF && base.coast.surf > 0.5 && base.depth <= 0.0);
    return select(world.y - base.height - offset.y, BEYOND, is_dry);
}

@vertex
fn underwater_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    // The CPU only knows that the near plane is among the waves. Where it is clear of them, nothing need be drawn.
    var lowest = BEYOND;
    for (var corner = 0u; corner < 4u; corner++) {
        lowest = min(lowest, height_above(near_point(covering_triangle(corner) / 2.0)));
    }
    let is_dry = camera.eye.w != 0.0 && lowest > 2.0 * WATERLINE_DOUBT * water.wave_height + HIGHEST_DISTURBANCE * water.disturbance_height;
    return vec4f(uv_to_ndc(covering_triangle(index)), 0.5, 1.0) * f32(!is_dry);
}

struct Submerged {
    @location(0) color: vec4f,
    // The scene's own, so that this draw hides behind the surface whichever is drawn first.
    @builtin(frag_depth) depth: f32,
}

// The point `end` of the scene, which shows in `pixel`, seen through the water from `start`.
fn submerged_at(pixel: vec2f, start: vec3f, end: vec3f, angle: f32) -> vec3f {
    let length = distance(start, end);
    let base = base_at(end.xz);
    let depth = max(base.height - end.y, 0.0);
    let caustics = caustics_at(end, depth, LEG * (depth + length), log2(angle * min(length, FAR_AWAY)), base.flow);
    let uv = (pixel - camera.picture.corner) / camera.picture.size;
    return through_water(frame_at(pixel) * caustics * transmittance(LEG * depth), start, (end - start) / length, length, uv);
}

// Whether the water lies between the two ends of a pixel's ray.
fn is_under_water(start: vec3f, end: vec3f, length: f32) -> bool {
    if water.is_sunk != 0u {
        // Endless water will be drawn over whatever is well above it.
        let is_covered = end.y - water.calm_height > dot(COVERED_ABOVE, vec2f(water.wave_height, length)) + HIGHEST_DISTURBANCE * water.disturbance_height;
        return !(ENDLESS && !HULLS && is_covered);
    }
    // This pixel only shows if no surface lies between its two ends, so either tells its side. The mesh cuts corners
    // off the waves, which makes the end that is further from the surface the surer.
    let near = height_above(start);
    if abs(near) > WATERLINE_DOUBT * water.wave_height {
        return near <= 0.0;
    }
    let far = select(height_above(end), end.y - base_at(end.xz).height, length > FAR_AWAY);
    return select(far, near, abs(near) > abs(far)) <= 0.0;
}

// An edge is where the next pixel is this many times as far away.
const EDGE_RATIO = 1.15;

// The steps on the screen towards those of a pixel's neighbours that lie beyond an edge.
fn way_off_edge(pixel: vec2f, near: vec3f, length: f32) -> vec2f {
    const STEP = vec2f(1.0, 0.0);
    let around = array(scene_at(pixel + STEP), scene_at(pixel + STEP.yx), scene_at(pixel - STEP), scene_at(pixel - STEP.yx));
    let lengths = vec4f(distance(near, around[0]), distance(near, around[1]), distance(near, around[2]), distance(near, around[3]));
    let beyond = vec4f(lengths > vec4f(length * EDGE_RATIO));
    return beyond.xy - beyond.zw;
}

fn submerged_color(pixel: vec2f) -> vec4f {
    let near = unproject(pixel, camera.near);
    let end = scene_at(pixel);
    let direction = normalize(end - near);
    let length = distance(near, end);
    let angle = distance(dpdx(direction), vec3f(0.0));
    let dry = dry_run(near, direction);
    let start = near + direction * min(dry, length);
    if dry >= length || !is_under_water(start, end, length) {
        discard;
    }

    // On an edge, MSAA has mixed a near colour with a far one, which would glow. Its two neighbours are pure.
    var outwards = vec2f(0.0);
    if MULTISAMPLED {
        outwards = way_off_edge(pixel, near, length);
    }
    var color: vec3f;
    if all(outwards == vec2f(0.0)) {
        color = submerged_at(pixel, start, end, angle);
    } else {
        for (var side = -1.0; side < 2.0; side += 2.0) {
            color += submerged_at(pixel + outwards * side, start, scene_at(pixel + outwards * side), angle) / 2.0;
        }
    }
    return to_target(vec4f(min(color, vec3f(BRIGHTEST)), 1.0), ENCODE);
}

@fragment
fn underwater_fragment(@builtin(position) position: vec4f) -> Submerged {
    return Submerged(submerged_color(position.xy), grabbed_depth(vec2i(position.xy)));
}

@fragment
fn depthless_underwater_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return submerged_color(position.xy);
}
