// The shape of the water: the vertex shader, and the slopes that fragments see. `waves.rs` is its twin on the CPU.

fn classic_angle(uv: vec2f) -> vec2f {
    return abs(2.0 * uv - 1.0) * water.wave_frequency + water.classic_phase;
}

// Waves that cells this large cannot carry are left out, so the far mesh does not swim.
fn gerstner_offset(waves: FourWaves, at: vec2f, cell: f32) -> vec3f {
    let angle = waves.x * at.x + waves.z * at.y - waves.phase;
    let carried = saturate(2.4 - 0.9 * waves.number * cell);
    let sideways = waves.sway * carried * cos(angle);
    return vec3f(dot(sideways, waves.x), dot(waves.lift * carried, sin(angle)), dot(sideways, waves.z));
}

// Height and slopes, fading to nothing at the edge of the texture.
fn disturbance_at(at: vec2f) -> vec3f {
    let uv = at * water.disturbance_area.xy + water.disturbance_area.zw;
    let inset = min(uv, 1.0 - uv);
    return textureSampleLevel(disturbance, clamped, uv, 0.0).rgb * ease(0.0, 0.02, min(inset.x, inset.y));
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) uv: vec2f) -> Varyings {
    var rest = (water.world_from_mesh * vec4f(position, 1.0)).xyz;
    var cell = 0.0;
    if ENDLESS {
        // `position` is a whole number of cells and a level. Each level snaps to its own cells, so its vertices stand
        // still in the world.
        let size = water.finest_cell * f32(1u << u32(position.y));
        let at = (floor(water.focus / size) + position.xz) * size;
        rest = vec3f(at.x, water.world_from_mesh[3].y, at.y);
        // The largest cell at this distance. Unlike `size`, it does not jump.
        cell = max(abs(at.x - water.focus.x), abs(at.y - water.focus.y)) / 32.0;
    }

    var world = rest;
    if CLASSIC {
        let w = sin(classic_angle(uv));
        world.y += water.wave_height * (w.x + w.y) / 2.0;
    } else if WAVES {
        world += gerstner_offset(water.waves[0], rest.xz, cell) + gerstner_offset(water.waves[1], rest.xz, cell);
    }
    if DISTURBED {
        world.y += disturbance_at(world.xz).x * water.disturbance_height;
    }

    var clip = water.clip_from_world * vec4f(world, 1.0);
    if ENDLESS && water.eye.w != 0.0 && clip.w > 0.0 {
        // The far plane would cut the water short of the horizon.
        clip.z = select(min(clip.z, clip.w * 0.999999), max(clip.z, clip.w * 1e-9), water.reversed_z != 0u);
    }
    return Varyings(clip, world, rest, uv);
}

struct Surface {
    // How fast the height rises along x and z.
    slope: vec2f,
    // The variance of the slopes too fine for this pixel.
    variance: f32,
    // How much the waves have squeezed the water together, as they do at a sharp crest.
    squeeze: f32,
}

// The first column is the rise along x and z and the variance left out. The second is the derivatives xx, xz and zz
// of the sideways motion.
fn gerstner_terms(waves: FourWaves, at: vec2f, pixel: f32, moving: bool) -> mat2x3f {
    let angle = waves.x * at.x + waves.z * at.y - waves.phase;
    // By the pixel's longer side: a wave that runs across the view would else show alone to the horizon, as a fan.
    let shown = saturate(1.6 - 0.45 * waves.number * pixel);
    let rise = waves.amplitude * shown * cos(angle);
    let steepness = waves.amplitude * waves.number;
    let slopes = vec3f(dot(rise, waves.x), dot(rise, waves.z), 0.5 * dot(steepness * steepness, 1.0 - shown * shown));
    if !moving {
        return mat2x3f(slopes, vec3f(0.0));
    }
    let pull = -waves.sway * shown * sin(angle);
    return mat2x3f(slopes, vec3f(dot(pull * waves.x, waves.x), dot(pull * waves.x, waves.z), dot(pull * waves.z, waves.z)));
}

// The exact slope of the Gerstner waves, where a pixel is `pixel` long.
fn gerstner_surface(at: vec2f, pixel: f32) -> Surface {
    let sum = gerstner_terms(water.waves[0], at, pixel, true) + gerstner_terms(water.waves[1], at, pixel, true)
        + gerstner_terms(water.waves[2], at, pixel, false);
    let rise = sum[0].xy;
    let stretch = sum[1] + vec3f(1.0, 0.0, 1.0);
    let area = max(stretch.x * stretch.z - stretch.y * stretch.y, 0.05);
    let slope = vec2f(stretch.z * rise.x - stretch.y * rise.y, stretch.x * rise.y - stretch.y * rise.x) / area;
    return Surface(slope, sum[0].z, 1.0 - area);
}

// Turns and enlarges the second layer, so that the two never repeat together.
fn second_layer(v: vec2f) -> vec2f {
    return select(vec2f(0.8 * v.x - 0.6 * v.y, 0.6 * v.x + 0.8 * v.y) * 0.57, v, CLASSIC);
}

// The mean of two crossing lookups, with x along u, y along v and z out of the water. It is not normalised.
fn crossing_layers(uv: vec2f, dx: vec2f, dy: vec2f, scroll: vec4f) -> vec3f {
    let green_down = vec3f(1.0, -1.0, 1.0);
    let a = (textureSampleGrad(normal_map, repeated, uv + scroll.xy, dx, dy).xyz * 2.0 - 1.0) * green_down;
    var b = (textureSampleGrad(normal_map, repeated, second_layer(uv) + scroll.zw, second_layer(dx), second_layer(dy)).xyz * 2.0 - 1.0) * green_down;
    if !CLASSIC {
        b = vec3f(0.8 * b.x + 0.6 * b.y, 0.8 * b.y - 0.6 * b.x, b.z);
    }
    return (a + b) / 2.0;
}

fn flow_at(at: vec2f) -> vec2f {
    if FLOW_MAP {
        return textureSampleLevel(flow_map, clamped, at * water.flow_area.xy + water.flow_area.zw, 0.0).rg * 2.0 - 1.0;
    }
    return water.current;
}

// A flowing or looping pattern cannot scroll for ever, so two copies take turns to fade out and start again.
fn detail_normal(uv: vec2f, dx: vec2f, dy: vec2f, flow: vec2f) -> vec3f {
    if !TWO_PHASES {
        return crossing_layers(uv, dx, dy, water.scroll[0]);
    }
    let a = crossing_layers(uv - flow * water.flowed.x * water.normal_tiles, dx, dy, water.scroll[0]);
    let b = crossing_layers(uv - flow * water.flowed.y * water.normal_tiles, dx, dy, water.scroll[1]);
    let mixed = mix(a, b, water.phase_blend);
    // Mixing two patterns flattens them, which would pulse.
    return vec3f(mixed.xy / length(vec2f(1.0 - water.phase_blend, water.phase_blend)), mixed.z);
}

// The slope that the normal map gives at `at`.
fn detail_slope(at: vec2f, dx: vec2f, dy: vec2f, flow: vec2f) -> vec2f {
    let normal = detail_normal(at * water.normal_tiles, dx * water.normal_tiles, dy * water.normal_tiles, flow);
    return -normal.xy / max(normal.z, 0.2);
}

fn surface_at(in: Varyings, dx: vec2f, dy: vec2f, flow: vec2f) -> Surface {
    var surface = Surface(vec2f(0.0), 0.0, 0.0);
    if WAVES {
        surface = gerstner_surface(in.rest.xz, max(length(dx), length(dy)));
    }
    let footprint = sqrt(length(dx) * length(dy));
    if NORMALS {
        // Gusts roughen some patches more than others, which also hides the map's tiling.
        let gust = mix(0.55 + 0.9 * value_noise(in.rest.xz * water.normal_tiles * 0.23), 1.0, saturate(footprint * water.normal_tiles * 0.5));
        let strength = water.normal_strength * gust;
        // The same layers once more: much finer nearby, to break the glitter into points, and much coarser far
        // away, where the others have blurred to nothing.
        let farness = log2(max(footprint * water.normal_tiles, 1e-9) / 0.025);
        let scale = select(4.3, 0.09, farness > 0.0);
        let extra = detail_slope(in.rest.zx * scale, dx.yx * scale, dy.yx * scale, flow.yx * scale).yx * saturate(abs(farness) * 0.7);
        surface.slope += (detail_slope(in.rest.xz, dx, dy, flow) + extra * 0.7 * saturate(strength * 1.5)) * strength * 0.85;
        // Mipmaps average the ripples away once a tile is only some tens of pixels wide.
        surface.variance += strength * strength * 0.02 * ease(0.003, 0.08, footprint * water.normal_tiles);
    }
    if DISTURBED {
        // The texture has no mipmaps, so it fades where a pixel spans many of its texels.
        let texels = footprint * water.disturbance_area.x * f32(textureDimensions(disturbance).x);
        surface.slope += disturbance_at(in.world.xz).yz * water.disturbance_slope * ease(8.0, 2.5, texels);
    }
    return surface;
}
