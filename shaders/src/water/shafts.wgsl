// Shafts of sunlight under water. They are soft, so they are worked out once into a small picture of the view.

// That picture's channels hold the mean along the first one, two, three and four stretches of each ray.
fn samples_a_stretch() -> i32 {
    return 4 + 2 * i32(FINE) - i32(ROUGH);
}

// Shafts are about this many tiles of the normal map wide, and are followed for this many `clarity`.
const SHAFT_WIDTH = 0.16;
const SHAFT_REACH = 2.0;

// How much sun is in the water at a point: 1 on average in the open, more in a shaft, and 0 in shadow.
fn sun_in_water(at: vec3f) -> f32 {
    let entry = sun_entry(at, water.level);
    let uv = entry * water.normal_tiles / (SHAFT_WIDTH * NOISE_CELLS);
    let drift = mix(water.scroll[0], water.scroll[1], select(0.0, water.phase_blend, TWO_PHASES));
    let crossing = textureSampleLevel(noise, repeated, uv + drift.xy, 0.0).g
        * textureSampleLevel(noise, repeated, uv.yx + drift.wz, 0.0).b;
    // The square of a product of two noises with a mean of a half has a mean of about a twelfth.
    let focus = crossing * crossing * 12.0;
    return mix(1.0, focus, saturate(water.caustics * 0.4 + 0.3) * saturate(water.normal_strength * 3.0)) * sunlit(vec3f(entry.x, water.level, entry.y));
}

struct ShaftVaryings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn shaft_vertex(@builtin(vertex_index) index: u32) -> ShaftVaryings {
    let uv = covering_triangle(index);
    return ShaftVaryings(vec4f(uv_to_ndc(uv), 0.0, 1.0), uv);
}

@fragment
fn shaft_fragment(in: ShaftVaryings) -> @location(0) vec4f {
    let start = near_point(in.uv);
    let reach = -view_at(start) * SHAFT_REACH / water.murkiness;
    // Each of four neighbouring texels samples between the others' steps, and `shafts` takes their mean.
    let corner = vec2u(in.position.xy) & vec2u(1u);
    let jitter = (f32(corner.x * 2u + (corner.x ^ corner.y)) + 0.5) / 4.0;
    var sums = vec4f(0.0);
    for (var i = 0; i < 4 * samples_a_stretch(); i++) {
        // More samples lie near, where more light comes from.
        let along = (f32(i) + jitter) / f32(4 * samples_a_stretch());
        let counts = vec4f(vec4i(i) < vec4i(1, 2, 3, 4) * samples_a_stretch());
        sums += counts * sun_in_water(start + reach * along * (0.4 + 0.6 * along));
    }
    return sums / vec4f(vec4i(1, 2, 3, 4) * samples_a_stretch());
}

// The mean of `sun_in_water` along `length` of the ray through `uv`.
fn shafts(uv: vec2f, length: f32) -> f32 {
    let half = 0.5 / vec2f(textureDimensions(shaft_map));
    let means = textureSampleLevel(shaft_map, one_level, uv - half, 0.0) + textureSampleLevel(shaft_map, one_level, uv + half, 0.0)
        + textureSampleLevel(shaft_map, one_level, uv + half * vec2f(1.0, -1.0), 0.0)
        + textureSampleLevel(shaft_map, one_level, uv + half * vec2f(-1.0, 1.0), 0.0);
    // The inverse of the samples' spacing.
    let stretches = (sqrt(0.16 + 2.4 * length * water.murkiness / SHAFT_REACH) - 0.4) / 1.2 * 4.0;
    return dot(means / 4.0, saturate(1.0 - abs(clamp(stretches, 1.0, 4.0) - vec4f(1.0, 2.0, 3.0, 4.0))));
}
