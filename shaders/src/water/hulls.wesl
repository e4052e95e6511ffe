// Convex volumes that the water stays out of.

import package::shared::math::lowest_bit;
import package::water::bindings::{hulls, water};
import package::water::camera::BEYOND;
import package::water::switches::HULLS;

// Waves stretch a triangle to at most this many of its cells.
const STRETCHED_CELLS = 3.0;

fn is_in(hull: u32, world: vec3f) -> bool {
    let bounds = hulls.bounds[hull];
    var holds = dot(bounds.xyz - world, bounds.xyz - world) < bounds.w * bounds.w;
    for (var face = hulls.faces[hull].x; holds && face < hulls.faces[hull].y; face++) {
        holds = dot(hulls.planes[face], vec4f(world, 1.0)) < 0.0;
    }
    return holds;
}

// A bit for each hull that may reach into the triangles of side `cell` about a vertex.
fn hulls_near(world: vec3f, cell: f32) -> u32 {
    var near = 0u;
    for (var hull = 0u; HULLS && hull < water.hull_count; hull++) {
        near |= u32(distance(hulls.bounds[hull].xyz, world) < hulls.bounds[hull].w + STRETCHED_CELLS * cell) << hull;
    }
    return near;
}

// Only the hulls with a bit in `near` are looked at.
fn is_in_a_hull(world: vec3f, near: u32) -> bool {
    for (var left = near; HULLS && left != 0u; left &= left - 1u) {
        if is_in(lowest_bit(left), world) {
            return true;
        }
    }
    return false;
}

// How far a ray runs before it is out of the hull that it starts in, and of those that it goes straight on into.
fn dry_run(start: vec3f, direction: vec3f) -> f32 {
    var run = 0.0;
    // Twice round, as the next cabin may come earlier in the list.
    for (var i = 0u; HULLS && i < 2u * water.hull_count; i++) {
        let hull = i % water.hull_count;
        if is_in(hull, start + direction * run) {
            var exit = BEYOND;
            for (var face = hulls.faces[hull].x; face < hulls.faces[hull].y; face++) {
                let plane = hulls.planes[face];
                let closing = dot(plane.xyz, direction);
                exit = select(exit, min(exit, -dot(plane, vec4f(start, 1.0)) / closing), closing > 1e-6);
            }
            run = exit + 1e-3;
        }
    }
    return run;
}
