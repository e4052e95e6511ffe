// The sunlight that ripples focus on the bed.

import package::water::bindings::{lens_map, repeated, water};
import package::water::camera::UP;
import package::water::disturbance::disturbance_at;
import package::water::lens::FINEST_LENS;
import package::water::light::bindings::day;
import package::water::light::shadow::sunlit;
import package::water::patterns::{MAIN_PAIR, shifts_of};
import package::water::surface::ripples::{SECOND_SCALE, second_uv, upstream};
import package::water::switches::{CAUSTICS, DISTURBED, NORMALS, TWO_PHASES};

// Caustics are drawn as if ripples were this much steeper than they are, up to those of a full-strength normal map.
const LENS_GAIN = 4.0;
const DISTURBANCE_LENS_GAIN = 1.5;
// How far a slope of 1 moves a ray, in tiles of the normal map.
const LENS_LEVER = 0.085;
// No lens is finer than this.
const PIXELS_A_LENS = 1.5;
// Rays reach their first focus at about this depth.
const FOCUS_DEPTH = 0.25;
// The sun is no point, which keeps a focus from being brighter than 1 / sqrt(this).
const FOCUS_BLUR = 0.03;

// How the two layers' slopes change along u and v, in a tile.
fn layer_bends(at: vec2f, scroll: vec4f, level: f32) -> vec4f {
    let first = textureSampleLevel(lens_map, repeated, at + scroll.xy, level);
    // The second is coarser, and so takes a finer level. Only the determinant is used, so it need not be turned back.
    let second = textureSampleLevel(lens_map, repeated, second_uv(at) + scroll.zw, max(level - 1.0, 0.0));
    return (first + second * SECOND_SCALE) / 2.0;
}

// How the slopes that focus sunlight change in a tile along x and along z, at a pixel whose length has the logarithm `blur`.
fn lens_bends(at: vec2f, blur: f32, flow: vec2f) -> vec4f {
    var bends = vec4f(0.0);
    if NORMALS {
        let uv = at * water.normal_tiles;
        let shifts = shifts_of(MAIN_PAIR);
        let level = max(blur + water.tile_level + log2(PIXELS_A_LENS / FINEST_LENS), 0.0);
        bends = layer_bends(upstream(uv, flow, 0u), shifts[0], level);
        if TWO_PHASES {
            bends = bends * water.phase_weights.x + layer_bends(upstream(uv, flow, 1u), shifts[1], level) * water.phase_weights.y;
        }
        bends *= min(water.normal_strength * LENS_GAIN, 1.0);
    }
    if DISTURBED {
        let step = max(exp2(blur) * PIXELS_A_LENS, FINEST_LENS / water.normal_tiles);
        let further = vec4f(disturbance_at(at + vec2f(step, 0.0)).yz, disturbance_at(at + vec2f(0.0, step)).yz);
        bends += (further - disturbance_at(at).yzyz) * water.disturbance_slope * DISTURBANCE_LENS_GAIN / (step * water.normal_tiles);
    }
    return bends;
}

// The brightness of the sunlight on the bed, about 1 on average: the inverse of how much the surface above has
// stretched it, which is the determinant of the refracted rays' Jacobian.
fn focus_at(bed: vec3f, depth: f32, blur: f32, flow: vec2f) -> f32 {
    let entry = bed.xz + day.slant * depth;
    // Past the first focus the rays cross, which one lookup cannot follow, so the lever stops growing there.
    let lever = LENS_LEVER * (1.0 - exp(-depth / FOCUS_DEPTH));
    let bends = lens_bends(entry, blur, flow) * lever;
    let area = (1.0 + bends.x) * (1.0 + bends.w) - bends.y * bends.z;
    return sqrt(1.0 + FOCUS_BLUR) * inverseSqrt(area * area + FOCUS_BLUR);
}

// No caustics show through more than this many `clarity`.
const CAUSTICS_REACH = 3.0;
// The bed casts a shadow on itself, so the shadow is looked up this far above it.
const BED_CLEARANCE = 0.15;
// The share of the sunlight that is focused, at a `caustics` of 1.
const CAUSTICS_CONTRAST = 0.6;

// What multiplies the colour of a thing `depth` under the surface, seen through `path`.
fn caustics_at(bed: vec3f, depth: f32, path: f32, blur: f32, flow: vec2f) -> f32 {
    if !CAUSTICS || path * water.murkiness > CAUSTICS_REACH {
        return 1.0;
    }
    let share = day.sun_share * sunlit(bed + (day.sun + UP) * BED_CLEARANCE);
    return max(mix(1.0, focus_at(bed, depth, blur, flow), water.caustics * CAUSTICS_CONTRAST * share), 0.0);
}
