// Convex volumes that the water stays out of.

fn is_in(hull: u32, world: vec3f) -> bool {
    let bounds = host.hull_bounds[hull];
    var inside = distance(bounds.xyz, world) < bounds.w;
    for (var face = host.hull_faces[hull].x; inside && face < host.hull_faces[hull].y; face++) {
        inside = dot(host.planes[face], vec4f(world, 1.0)) < 0.0;
    }
    return inside;
}

fn is_in_a_hull(world: vec3f) -> bool {
    for (var hull = 0u; HULLS && hull < host.hull_count; hull++) {
        if is_in(hull, world) {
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
