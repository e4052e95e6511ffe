// Convex volumes that the water stays out of.

fn is_in(hull: u32, world: vec3f) -> bool {
    let bounds = host.hull_bounds[hull];
    var inside = dot(bounds.xyz - world, bounds.xyz - world) < bounds.w * bounds.w;
    for (var face = host.hull_faces[hull].x; inside && face < host.hull_faces[hull].y; face++) {
        inside = dot(host.planes[face], vec4f(world, 1.0)) < 0.0;
    }
    return inside;
}

// A bit for each hull that may reach into the triangles of side `cell` about a vertex.
fn hulls_near(world: vec3f, cell: f32) -> u32 {
    var near = 0u;
    for (var hull = 0u; HULLS && hull < host.hull_count; hull++) {
        // Waves stretch a triangle.
        near |= u32(distance(host.hull_bounds[hull].xyz, world) < host.hull_bounds[hull].w + 3.0 * cell) << hull;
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
    for (var i = 0u; HULLS && i < 2u * host.hull_count; i++) {
        let hull = i % host.hull_count;
        if is_in(hull, start + direction * run) {
            var exit = BEYOND;
            for (var face = host.hull_faces[hull].x; face < host.hull_faces[hull].y; face++) {
                let plane = host.planes[face];
                let closing = dot(plane.xyz, direction);
                exit = select(exit, min(exit, -dot(plane, vec4f(start, 1.0)) / closing), closing > 1e-6);
            }
            run = exit + 1e-3;
        }
    }
    return run;
}
