// The normal map's ripples: two crossing layers, and where water flows or loops, two phases of each.

// How much coarser the second layer is.
const SECOND_SCALE = 0.57;

fn flow_at(at: vec2f) -> vec2f {
    if FLOW_MAP {
        let uv = at * water.flow_area.xy + water.flow_area.zw;
        return textureSampleLevel(flow_map, one_level, uv, 0.0).rg * 2.0 - 1.0;
    }
    return water.current;
}

// Where to look up the two layers. The second is turned and enlarged, so that they never repeat together.
fn layer_uvs(uv: vec2f, flow: vec2f, phase: u32) -> vec4f {
    let at = select(uv, uv - flow * water.flowed[phase] * water.normal_tiles, TWO_PHASES);
    let turned = vec2f(0.8 * at.x - 0.6 * at.y, 0.6 * at.x + 0.8 * at.y) * SECOND_SCALE;
    return vec4f(at, select(turned, at, CLASSIC)) + water.scroll[phase];
}

// The mean of two layers' texels, with x along u, y along v and z out of the water. It is not normalised.
fn cross_layers(first: vec4f, second: vec4f) -> vec3f {
    let a = first.xyz - 0.5;
    let b = second.xyz - 0.5;
    let turned_back = vec3f(0.8 * b.x - 0.6 * b.y, 0.8 * b.y + 0.6 * b.x, b.z);
    // Green points up the picture, against v.
    return (a + select(turned_back, b, CLASSIC)) * vec3f(1.0, -1.0, 1.0);
}

// A flowing or looping pattern cannot scroll for ever, so two copies take turns to fade out and start again.
fn mix_phases(a: vec3f, b: vec3f) -> vec3f {
    let mixed = mix(a, b, water.phase_blend);
    // Mixing two patterns flattens them, which would pulse.
    return vec3f(mixed.xy / length(vec2f(1.0 - water.phase_blend, water.phase_blend)), mixed.z);
}

fn seen_layers(uvs: vec4f) -> vec3f {
    return cross_layers(textureSample(normal_map, repeated, uvs.xy), textureSample(normal_map, repeated, uvs.zw));
}

fn blurred_layers(uvs: vec4f, level: f32) -> vec3f {
    let second = textureSampleLevel(normal_map, repeated, uvs.zw, level + log2(SECOND_SCALE));
    return cross_layers(textureSampleLevel(normal_map, repeated, uvs.xy, level), second);
}

// The normal as this pixel sees it. The sampler works out the derivatives, several times faster than it takes ours.
fn seen_normal(uv: vec2f, flow: vec2f) -> vec3f {
    let first = seen_layers(layer_uvs(uv, flow, 0u));
    if TWO_PHASES {
        return mix_phases(first, seen_layers(layer_uvs(uv, flow, 1u)));
    }
    return first;
}

// The normal, averaged over `blur` tiles.
fn blurred_normal(uv: vec2f, blur: f32, flow: vec2f) -> vec3f {
    let level = log2(blur * f32(textureDimensions(normal_map).x));
    let first = blurred_layers(layer_uvs(uv, flow, 0u), level);
    if TWO_PHASES {
        return mix_phases(first, blurred_layers(layer_uvs(uv, flow, 1u), level));
    }
    return first;
}

fn slope_of(normal: vec3f) -> vec2f {
    return -normal.xy / max(normal.z, 0.2);
}

// Gusts are this many times as wide as a tile, and roughen the water by a factor within this range.
const GUST_TILES = 4.3;
const GUST_STRENGTH = vec2f(0.45, 1.35);
// The layers are looked up again at these scales: finer nearby, and coarser where the others have blurred away.
const CHOP_SCALE = 3.7;
const FINE_CHOP_SCALE = 11.3;
const FAR_SCALE = 0.09;
// The share of a tile that a pixel covers where the chop gives way to the coarse layers.
const FAR_FOOTPRINT = 0.025;
// Of the slopes in a usual normal map.
const MAP_VARIANCE = 0.02;

// The slope along x and z, and the variance of what this pixel cannot show.
fn ripples_at(at: vec2f, footprint: f32, flow: vec2f) -> vec3f {
    let uv = at * water.normal_tiles;
    let gust = textureSample(noise, repeated, uv / (GUST_TILES * NOISE_CELLS)).g;
    let strength = water.normal_strength * mix(GUST_STRENGTH.x, GUST_STRENGTH.y, gust);
    let tiles = footprint * water.normal_tiles;
    let farness = log2(max(tiles, 1e-9) / FAR_FOOTPRINT);
    let scale = select(CHOP_SCALE, FAR_SCALE, farness > 0.0);
    let second = slope_of(seen_normal(uv.yx * scale, flow.yx * scale)).yx * saturate(abs(farness) * 0.7);
    let finest = slope_of(seen_normal(uv * FINE_CHOP_SCALE, flow * FINE_CHOP_SCALE));
    // Only wind raises chop, so it grows faster than the ripples do.
    let chop = (second * 0.8 + finest * 0.6) * saturate(strength * 1.5);
    // Mipmaps average the ripples away once a tile is only some tens of pixels wide.
    let variance = strength * strength * MAP_VARIANCE * ease(0.0005, 0.05, tiles);
    return vec3f((slope_of(seen_normal(uv, flow)) * 0.8 + chop) * strength, variance);
}
