// The normal map's ripples: two crossing layers, and where water flows or loops, two phases of each.

import package::shared::math::ease;
import package::water::bindings::{normal_map, repeated, water};
import package::water::facet::Facet;
import package::water::patterns::{CHOP_PAIR, FAR_CHOP_PAIR, FAR_PAIR, FINE_CHOP_PAIR, GUSTS, LONE_CHOP, LONE_FAR_CHOP, MAIN_PAIR, NOISE_CELLS, shifted_noise, shifts_by_distance, shifts_of};
import package::water::switches::{CLASSIC, FINE, ROUGH, SPECTRAL, TWO_PHASES};

// How much coarser the second layer is.
const SECOND_SCALE = 0.57;
// The cosine and the sine of the angle by which it is turned.
const SECOND_WAY = vec2f(0.8, 0.6);
const SECOND_TURN = mat2x2f(SECOND_WAY.x, -SECOND_WAY.y, SECOND_WAY.y, SECOND_WAY.x);

// Where a phase's pattern has come from.
fn upstream(uv: vec2f, flow: vec2f, phase: u32) -> vec2f {
    return select(uv, uv - flow * (water.flowed[phase] * water.normal_tiles), TWO_PHASES);
}

// Where to look up the second layer. It is turned and enlarged, so that the two never repeat together.
fn second_uv(at: vec2f) -> vec2f {
    return select(at * (SECOND_TURN * SECOND_SCALE), at, CLASSIC);
}

// The sum of two layers' texels, with x along u, y along v and z out of the water. It is not normalised.
fn cross_layers(first: vec4f, second: vec4f) -> vec3f {
    // Green points up the picture, against v.
    let a = (first.xyz - 0.5) * vec3f(1.0, -1.0, 1.0);
    let b = (second.xyz - 0.5) * vec3f(1.0, -1.0, 1.0);
    return a + select(vec3f(SECOND_TURN * b.xy, b.z), b, CLASSIC);
}

// A flowing or looping pattern cannot scroll for ever, so two copies take turns to fade out and start again.
// Plain mixing would flatten them, which would pulse.
fn mix_phases(a: vec3f, b: vec3f) -> vec3f {
    return vec3f(a.xy * water.phase_weights.x + b.xy * water.phase_weights.y, mix(a.z, b.z, water.phase_blend));
}

// The sampler works out the derivatives, several times faster than it takes ours. Where ripples
// matter less, the mip `level` spares it the anisotropy.
fn seen_layers(at: vec2f, level: f32, scroll: vec4f) -> vec3f {
    if !CLASSIC && !FINE && (SPECTRAL || ROUGH) {
        let first = textureSampleLevel(normal_map, repeated, at + scroll.xy, level);
        return cross_layers(first, textureSampleLevel(normal_map, repeated, second_uv(at) + scroll.zw, level + log2(SECOND_SCALE)));
    }
    let first = textureSample(normal_map, repeated, at + scroll.xy);
    return cross_layers(first, textureSample(normal_map, repeated, second_uv(at) + scroll.zw));
}

// The normal as this pixel sees it.
fn seen_normal(uv: vec2f, flow: vec2f, level: f32, shifts: mat2x4f) -> vec3f {
    let first = seen_layers(upstream(uv, flow, 0u), level, shifts[0]);
    if TWO_PHASES {
        return mix_phases(first, seen_layers(upstream(uv, flow, 1u), level, shifts[1]));
    }
    return first;
}

// The slopes of two layers of chop, which cross as the main ones do: one at `scale`, and the finest. Their mip levels
// are given, as anisotropic lookups would cost more than all the rest of the ripples.
fn chop_layers(at: vec2f, scale: f32, level: vec2f, shifts: vec4f) -> vec4f {
    let coarse = textureSampleLevel(normal_map, repeated, at.yx * scale + shifts.xy, level.x).rg;
    let finest = textureSampleLevel(normal_map, repeated, at * FINE_CHOP_SCALE + shifts.zw, level.y).rg;
    return (vec4f(coarse.yx, finest) - 0.5) * vec4f(1.0, -1.0, -1.0, 1.0) * LONE_LAYER_GAIN;
}

// Chop is looked up this many mip levels sharper than the pixel's longer side, and the far layer this many.
const CHOP_SHARPNESS = vec2f(0.9, 1.8);

fn chop_level(facet: Facet, is_far: bool) -> f32 {
    return max(facet.blur, facet.longest - select(CHOP_SHARPNESS.x, CHOP_SHARPNESS.y, is_far)) + water.map_level;
}

fn chop_at(uv: vec2f, is_far: bool, facet: Facet) -> vec4f {
    let scale = select(CHOP_SCALE, FAR_SCALE, is_far);
    let flow = facet.base.flow;
    if FINE {
        let pairs = vec2f(scale, FINE_CHOP_SCALE) * PAIR_SCALE;
        let shifts = shifts_by_distance(CHOP_PAIR, FAR_CHOP_PAIR, is_far);
        let coarse = seen_normal(uv.yx * pairs.x, flow.yx * pairs.x, 0.0, shifts);
        let finest = seen_normal(uv * pairs.y, flow * pairs.y, 0.0, shifts_of(FINE_CHOP_PAIR));
        return vec4f(slope_of(coarse).yx, slope_of(finest));
    }
    let coarse_level = chop_level(facet, is_far) + select(log2(CHOP_SCALE), log2(FAR_SCALE), is_far);
    let level = vec2f(coarse_level, chop_level(facet, false) + log2(FINE_CHOP_SCALE));
    let shifts = shifts_by_distance(LONE_CHOP, LONE_FAR_CHOP, is_far);
    let first = chop_layers(upstream(uv, flow, 0u), scale, level, shifts[0]);
    if TWO_PHASES {
        return first * water.phase_weights.x + chop_layers(upstream(uv, flow, 1u), scale, level, shifts[1]) * water.phase_weights.y;
    }
    return first;
}

// A normal map is taken to be no steeper than 1 over this.
const LEAST_NORMAL_Z = 0.2;

fn slope_of(normal: vec3f) -> vec2f {
    return -normal.xy / max(normal.z, LEAST_NORMAL_Z);
}

// Gusts are this many times as wide as a tile, and roughen the water by a factor within this range.
const GUST_TILES = 4.3;
const GUST_STRENGTH = vec2f(0.45, 1.35);
// The map is looked up again at these scales: finer nearby, and coarser where the others have blurred away.
const CHOP_SCALE = 2.8;
const FINE_CHOP_SCALE = 8.5;
const FAR_SCALE = 0.068;
// At the high quality each of those is a pair of layers, on either side of that scale. One alone is as steep as a
// pair when it is multiplied by this.
const PAIR_SCALE = 1.325;
const LONE_LAYER_GAIN = 1.45;
// The share of a tile that a pixel covers where the chop gives way to the coarse layers.
const FAR_FOOTPRINT = 0.025;
// The share of a tile along a pixel's longer side at which nothing is left of the layers.
const BLURRED_AWAY = 0.15;
// Of the slopes in a usual normal map.
const MAP_VARIANCE = 0.02;
// Mipmaps average those away as a pixel grows between these shares of a tile.
const AVERAGED_AWAY = vec2f(0.0005, 0.05);
// The share of its slopes that the main pair gives, the coarse chop, and the finest.
const LAYER_WEIGHTS = vec3f(0.8, 0.8, 0.6);
// Only wind raises chop, so it grows this much faster than the ripples do.
const CHOP_GROWTH = 1.5;
// Where the coarse chop changes its scale, it fades this much in each mip level.
const CHOP_FADING = 0.7;

// The slope along x and z, and the variance of what this pixel cannot show.
fn ripples_at(at: vec2f, facet: Facet, gain: f32) -> vec3f {
    let flow = facet.base.flow;
    let uv = at * water.normal_tiles;
    let gust = shifted_noise(GUSTS, uv, 1.0 / (GUST_TILES * NOISE_CELLS), facet.longest + water.tile_level).g;
    let strength = water.normal_strength * gain * mix(GUST_STRENGTH.x, GUST_STRENGTH.y, gust);
    let tiles = facet.footprint * water.normal_tiles;
    let choppiness = saturate(strength * CHOP_GROWTH);
    var slope: vec2f;
    if FINE || (!ROUGH && !SPECTRAL) {
        let farness = facet.blur + water.tile_level - log2(FAR_FOOTPRINT);
        let chop = chop_at(uv, farness > 0.0, facet);
        slope = slope_of(seen_normal(uv, flow, 0.0, shifts_of(MAIN_PAIR))) * LAYER_WEIGHTS.x
            + (chop.xy * saturate(abs(farness) * CHOP_FADING) * LAYER_WEIGHTS.y + chop.zw * LAYER_WEIGHTS.z) * choppiness;
    } else {
        // A spectral sea has chop of its own. The two layers are also the coarse ones, once they have blurred away.
        let farness = facet.longest + water.tile_level - log2(BLURRED_AWAY);
        let scale = select(1.0, FAR_SCALE * PAIR_SCALE, farness > 0.0);
        let level = chop_level(facet, farness > 0.0) + select(0.0, log2(FAR_SCALE * PAIR_SCALE), farness > 0.0);
        let shifts = shifts_by_distance(MAIN_PAIR, FAR_PAIR, farness > 0.0);
        slope = slope_of(seen_normal(uv * scale, flow * scale, level, shifts)) * LAYER_WEIGHTS.x * saturate(abs(farness)) * select(1.0, choppiness, farness > 0.0);
    }
    return vec3f(slope * strength, strength * strength * MAP_VARIANCE * ease(AVERAGED_AWAY.x, AVERAGED_AWAY.y, tiles));
}
