// Shafts of sunlight under water. They are soft, so they are worked out once into a small picture of the view.

import package::shared::covering::Covering;
import package::water::base::base_at;
import package::water::bindings::{noise, one_level, repeated, shaft_map, water};
import package::water::camera::{camera, near_point, view_at};
import package::water::light::shadow::sunlit;
import package::water::optics::sun_entry;
import package::water::patterns::NOISE_CELLS;
import package::water::switches::{FIELD, FINE, ROUGH, TWO_PHASES};

// That picture's channels hold the mean along the first one, two, three and four stretches of each ray.
fn samples_a_stretch() -> i32 {
    return 4 + 2 * i32(FINE) - i32(ROUGH);
}

// Shafts are about this many tiles of the normal map wide, and are followed for this many `clarity`.
const SHAFT_WIDTH = 0.16;
const SHAFT_REACH = 2.0;
// The square of a product of two noises with a mean of a half has a mean of about 1 over this.
const SHAFT_GAIN = 12.0;
// Their contrast with no `caustics` and for each unit of it, and how fast ripples bring it on.
const SHAFT_CONTRAST = vec2f(0.3, 0.4);
const SHAFT_RIPPLES = 3.0;
// More samples lie near, where more light comes from. The first step is this share of an even one.
const FIRST_STEP = 0.4;

// How much sun is in the water at a point: 1 on average in the open, more in a shaft, and 0 in shadow.
fn sun_in_water(at: vec3f, calm_height: f32) -> f32 {
    let entry = sun_entry(at, calm_height);
    let uv = (entry + camera.origin) * water.normal_tiles / (SHAFT_WIDTH * NOISE_CELLS);
    let drift = mix(water.scroll[0], water.scroll[1], select(0.0, water.phase_blend, TWO_PHASES));
    let crossing = textureSampleLevel(noise, repeated, uv + drift.xy, 0.0).g
        * textureSampleLevel(noise, repeated, uv.yx + drift.wz, 0.0).b;
    let contrast = saturate(SHAFT_CONTRAST.x + water.caustics * SHAFT_CONTRAST.y) * saturate(water.normal_strength * SHAFT_RIPPLES);
    return mix(1.0, crossing * crossing * SHAFT_GAIN, contrast) * sunlit(vec3f(entry.x, calm_height, entry.y));
}

@fragment
fn shaft_fragment(in: Covering) -> @location(0) vec4f {
    let start = near_point(in.uv);
    let reach = -view_at(start) * SHAFT_REACH / water.murkiness;
    // Each of four neighbouring texels samples between the others' steps, and `shafts` takes their mean.
    let corner = vec2u(in.position.xy) & vec2u(1u);
    let jitter = (f32(corner.x * 2u + (corner.x ^ corner.y)) + 0.5) / 4.0;
    // A field's surface climbs its banks, where no shaft is.
    let level = base_at(start.xz).height;
    var sums = vec4f(0.0);
    for (var i = 0; i < 4 * samples_a_stretch(); i++) {
        let along = (f32(i) + jitter) / f32(4 * samples_a_stretch());
        let counts = vec4f(vec4i(i) < vec4i(1, 2, 3, 4) * samples_a_stretch());
        let at = start + reach * along * mix(FIRST_STEP, 1.0, along);
        sums += counts * sun_in_water(at, select(base_at(at.xz).height, level, FIELD));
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
    const GROWTH = 1.0 - FIRST_STEP;
    let along = (sqrt(FIRST_STEP * FIRST_STEP + 4.0 * GROWTH * length * water.murkiness / SHAFT_REACH) - FIRST_STEP) / (2.0 * GROWTH);
    let stretches = along * 4.0;
    return dot(means / 4.0, saturate(1.0 - abs(clamp(stretches, 1.0, 4.0) - vec4f(1.0, 2.0, 3.0, 4.0))));
}
