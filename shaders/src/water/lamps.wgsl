// The host's lamps. Vertices tell the pixels which of them may glint, and on a fine mesh also sum their soft light.

struct Lamplight {
    // Mirrored towards the eye.
    streaks: vec3f,
    // On a level white surface.
    level: vec3f,
}

// A lamp's reflection can be seen from any distance, so only the pool of light under it ends at its range.
fn pool_of_light(lamp: Lamp, world: vec3f) -> vec3f {
    let to_lamp = lamp.position - world;
    let out = dot(to_lamp, to_lamp) / (lamp.range * lamp.range);
    let reach = saturate(1.0 - out * out);
    return lamp_light(lamp, world) * max(to_lamp.y * inverseSqrt(dot(to_lamp, to_lamp) + 1e-6), 0.0) * reach * reach;
}

struct LampsNear {
    level: vec3f,
    glinting: u32,
}

// For the triangles of side `cell` about a vertex.
fn lamps_near(world: vec3f, cell: f32) -> LampsNear {
    var near: LampsNear;
    let view = view_at(world);
    for (var i = 0u; LAMPS && i < host.lamp_count; i++) {
        let lamp = host.lamps[i];
        if POOLS_BY_VERTEX {
            near.level += pool_of_light(lamp, world);
        }
        let nearness = inverseSqrt(dot(lamp.position - world, lamp.position - world) + 1e-6);
        let halfway = (lamp.position - world) * nearness + view;
        let turning = cell * (nearness + water.eye.w / max(eye_distance(world), 1e-3));
        let steepest = water.steepest + 1.5 * lamp.radius * nearness;
        near.glinting |= u32(length(halfway.xz) < steepest * max(halfway.y, 0.0) + turning) << i;
    }
    return near;
}

fn lamplight(in: Varyings, slope: vec2f, view: vec3f, facing: f32, variance: f32) -> Lamplight {
    var sum: Lamplight;
    if POOLS_BY_VERTEX {
        sum.level = max(in.lamp_light, vec3f(0.0));
    }
    for (var i = 0u; LAMPS && !POOLS_BY_VERTEX && i < host.lamp_count; i++) {
        sum.level += pool_of_light(host.lamps[i], in.world);
    }
    for (var left = in.near.x; LAMPS && left != 0u; left &= left - 1u) {
        let index = lowest_bit(left);
        let to_lamp = host.lamps[index].position - in.world;
        let nearness = inverseSqrt(dot(to_lamp, to_lamp) + 1e-6);
        let towards = to_lamp * nearness;
        let miss = mirroring_slope(towards, view) - slope;
        // A mirror turns a ray by twice its slope.
        let size = host.lamps[index].radius * nearness / 2.0;
        let spread = variance + size * size;
        if dot(miss, miss) < FURTHEST_MISS * spread {
            // Lamps are bright enough for the end of the tail to show.
            let density = (exp(-dot(miss, miss) / spread) - exp(-FURTHEST_MISS)) / spread;
            sum.streaks += lamp_light(host.lamps[index], in.world) * (ramp(0.0, 0.01, towards.y) * density * glint_weight(towards, view, facing));
        }
    }
    return sum;
}
