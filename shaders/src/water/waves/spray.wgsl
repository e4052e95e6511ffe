// Spray that a gale tears off the whitecaps. Each cell of a grid about the eye has one puff, which shows while the
// foam under it is fresh, so spray has no state of its own.

// `view.rs` has the same number.
const SPRAY_CELLS = 96u;
// In wave heights: the side of a cell, and how far a puff flies and how wide it grows.
const SPRAY_CELL = 0.3;
const SPRAY_FLIGHT = 1.5;
const SPRAY_WIDTH = 0.55;

struct Puff {
    @builtin(position) position: vec4f,
    @location(0) world: vec3f,
    // From -1 to 1 across it, and where it lies in the noise.
    @location(1) corner: vec4f,
    @location(2) density: f32,
}

@vertex
fn spray_vertex(@builtin(vertex_index) vertex: u32) -> Puff {
    let instance = vertex / 6u;
    let sea = water.waves;
    // A power of two, so that the grid stays put while the waves grow.
    let side = exp2(round(log2(SPRAY_CELL * sea.height)));
    let place = vec2f(vec2u(instance % SPRAY_CELLS, instance / SPRAY_CELLS)) - f32(SPRAY_CELLS / 2u);
    let cell = floor(water.focus / side) + place;
    let random = cell_noise(bitcast<vec3u>(vec3i(vec2i(cell), 7)));
    let rest = (cell + random.xy) * side;
    let age = fract(sea.spray_phase + random.z);
    let nearness = ease(0.5, 0.35, distance(rest, water.focus) / (side * f32(SPRAY_CELLS)));
    let density = ease(0.25, 0.7, whitecap_at(rest, 0.0, squall_at(rest).y)) * sea.spray * nearness * ease(0.0, 0.15, age) * (1.0 - age) * (1.0 - age);
    var puff: Puff;
    if density > 0.004 {
        let flight = vec3f(sea.wind.x * age, (0.1 + 0.25 * random.w) * sqrt(age) * (1.0 - 0.5 * age), sea.wind.y * age);
        let center = vec3f(rest.x, water.level, rest.y) + displace(rest, vec2f(0.0), side) + flight * SPRAY_FLIGHT * sea.height;
        let view = view_at(center);
        let right = normalize(cross(UP, view) + vec3f(1e-6, 0.0, 0.0));
        let corner = square_corner(vertex) * 2.0 - 1.0;
        let across = right * corner.x + cross(view, right) * corner.y * 0.6;
        // The wind draws it out.
        let drawn = across + vec3f(sea.wind.x, 0.0, sea.wind.y) * dot(across.xz, sea.wind) * age;
        puff.world = center + drawn * SPRAY_WIDTH * sea.height * (0.35 + 0.65 * age);
        puff.position = water.clip_from_world * vec4f(puff.world, 1.0);
        puff.corner = vec4f(corner, corner * vec2f(0.09, 0.16) + random.xw);
        puff.density = density * ease(0.2, 1.0, eye_distance(center) / sea.height + 1.0 - water.eye.w);
    }
    return puff;
}

@fragment
fn spray_fragment(in: Puff) -> @location(0) vec4f {
    let wisps = textureSample(noise, repeated, in.corner.zw).g * 0.5 + textureSample(noise, repeated, in.corner.zw * 3.3).b * 0.3
        + textureSample(noise, repeated, in.corner.wz * 11.0).g * 0.2;
    let body = saturate(1.0 - length(in.corner.xy));
    let cover = saturate(body * 0.9 + wisps * 2.6 - 1.65) * sqrt(body) * in.density * 2.4 * select(1.0, 0.0, is_in_a_hull(in.world, (1u << host.hull_count) - 1u));
    // Drops scatter most light onwards.
    let onward = pow(saturate(-dot(view_at(in.world), day.sun)), 4.0);
    let light = day.ambient * 1.2 + sun_light(in.world) * (0.55 + 0.8 * onward);
    return to_target(vec4f(min(mix(water.fog_color, light, clear_air(in.world)), vec3f(BRIGHTEST)), 1.0) * saturate(cover), ENCODE);
}
