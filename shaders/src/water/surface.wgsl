// The shape of the water: the vertex shader, and the slopes that fragments see.

// Height and slopes, fading to nothing at the edge of the texture.
fn disturbance_at(at: vec2f) -> vec3f {
    let uv = at * water.disturbance_area.xy + water.disturbance_area.zw;
    let inset = min(uv, 1.0 - uv);
    return textureSampleLevel(disturbance, one_level, uv, 0.0).rgb * ease(0.0, 0.02, min(inset.x, inset.y));
}

// Of the water that rests at `rest`, on a mesh with cells of side `cell`.
fn offset_at(rest: vec2f, uv: vec2f, cell: f32) -> vec3f {
    var offset = vec3f(0.0);
    if WAVES {
        offset = displace(rest, uv, cell);
    }
    if DISTURBED {
        offset.y += disturbance_at(rest + offset.xz).x * water.disturbance_height;
    }
    return offset;
}

// Where a vertex of the endless mesh rests. `uv` is its place in its block.
fn endless_vertex(uv: vec2f, instance: u32) -> vec2f {
    let block = water.blocks[instance / 16u][instance / 4u % 4u] >> (instance % 4u * 8u);
    var cell = round((uv + vec2f(vec2u(block, block >> 2u) & vec2u(3u)) - 2.0) * water.block_cells);
    var size = water.finest_cell * f32(1u << ((block >> 4u) & 15u));
    // A ring's outer vertices are those of the next ring, so no crack can open between the two.
    if any(abs(cell) == vec2f(2.0 * water.block_cells)) {
        cell = floor(cell * 0.5);
        size *= 2.0;
    }
    // Each ring snaps to its own cells, so its vertices stand still in the world.
    return (floor(water.focus / size) + cell) * size;
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) uv: vec2f, @builtin(instance_index) instance: u32) -> Varyings {
    var rest = (water.world_from_mesh * vec4f(position, 1.0)).xyz;
    var cell = 0.0;
    if ENDLESS {
        let at = endless_vertex(uv, instance);
        rest = vec3f(at.x, water.level, at.y);
        // The largest cell at this distance. Unlike the ring's own, it does not jump.
        cell = max(abs(at.x - water.focus.x), abs(at.y - water.focus.y)) / water.block_cells;
    }

    let world = rest + offset_at(rest.xz, uv, cell);
    var clip = water.clip_from_world * vec4f(world, 1.0);
    if ENDLESS && water.eye.w != 0.0 && clip.w > 0.0 {
        // The far plane would cut the water short of the horizon.
        clip.z = select(min(clip.z, clip.w * 0.999999), max(clip.z, clip.w * 1e-9), REVERSED_Z);
    }
    cell = max(cell, water.finest_cell);
    let lamps = lamps_near(world, cell);
    return Varyings(clip, world, rest, uv, lamps.level, vec2u(lamps.glinting, hulls_near(world, cell)));
}

fn surface_at(in: Varyings) -> Surface {
    let across = dpdx(in.rest.xz);
    let down = dpdy(in.rest.xz);
    // The squares of the pixel's sides.
    let sides = max(vec2f(dot(across, across), dot(down, down)), vec2f(1e-16));
    let longest = 0.5 * log2(max(sides.x, sides.y));
    let blur = 0.25 * log2(sides.x * sides.y);
    let footprint = exp2(blur);
    let flow = flow_at(in.rest.xz);
    var surface: Surface;
    if WAVES {
        surface = wave_surface(in.rest.xz, in.uv, longest);
    }
    surface.footprint = footprint;
    surface.blur = blur;
    surface.longest = longest;
    surface.flow = flow;
    if NORMALS {
        let ripples = ripples_at(in.rest.xz, surface);
        surface.slope += ripples.xy;
        surface.variance += ripples.z;
    }
    if DISTURBED {
        // The texture has no mipmaps, so it fades where a pixel spans many of its texels.
        const FADE_TEXELS = vec2f(8.0, 2.5);
        let texels = footprint * water.disturbance_area.x * f32(textureDimensions(disturbance).x);
        let uv = in.world.xz * water.disturbance_area.xy + water.disturbance_area.zw;
        let inset = min(min(uv.x, uv.y), 1.0 - max(uv.x, uv.y));
        if inset > 0.0 {
            let slope = bicubic(disturbance, one_level, uv).gb * ease(0.0, 0.02, inset) * water.disturbance_slope;
            surface.slope += slope * ease(FADE_TEXELS.x, FADE_TEXELS.y, texels);
            if WAKE {
                // The steepest of its waves break.
                const BREAKING_SLOPES = vec2f(0.2, 0.55);
                let churned = bicubic(wake_foam, one_level, uv).r * ease(0.0, 0.15, inset);
                surface.foam = max(surface.foam, max(churned, 0.8 * ease(BREAKING_SLOPES.x, BREAKING_SLOPES.y, length(slope))));
            }
        }
    }
    return surface;
}
