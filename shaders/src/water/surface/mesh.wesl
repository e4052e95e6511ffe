// The vertex stage. `mesh/rings.rs` and `mesh/drawn.rs` are its twins on the CPU.

import package::water::base::base_at;
import package::water::bindings::water;
import package::water::camera::{camera, eye_distance, view_at};
import package::water::facet::Varyings;
import package::water::hulls::hulls_near;
import package::water::surf::sheet_lead;
import package::water::surface::lamplight::lamps_near;
import package::water::surface::shape::offset_over;
import package::water::switches::{ENDLESS, REVERSED_Z, SURF};

// A mesh that is steeper than about 1 over this is lit as if it were not.
const LEAST_UPRIGHT = 0.05;

// Where a vertex of the endless mesh rests. `uv` is its place in its block.
fn endless_vertex(uv: vec2f, instance: u32) -> vec2f {
    let block = water.blocks[instance / 16u][instance / 4u % 4u] >> (instance % 4u * 8u);
    let edge = 2.0 * water.block_cells;
    var cell = round((uv + vec2f(vec2u(block, block >> 2u) & vec2u(3u)) - 2.0) * water.block_cells);
    var ring = (block >> 4u) & 15u;
    // A ring's outer vertices are those of the next ring, so no crack can open between the two.
    let from_next = cell + water.rings[ring].zw;
    if any(cell == vec2f(-edge)) || any(from_next >= vec2f(edge)) {
        cell = floor(from_next * 0.5);
        ring++;
    }
    return water.rings[ring].xy + cell * (water.finest_cell * f32(1u << ring));
}

// The waves leave out what cells of side `cell` cannot carry.
fn placed(rest: vec3f, base_slope: vec2f, uv: vec2f, cell: f32) -> Varyings {
    let base = base_at(rest.xz);
    let world = rest + offset_over(base, rest.xz, uv, cell);
    var drawn = world;
    if SURF {
        drawn += view_at(world) * min(sheet_lead(base, cell, view_at(world)), 0.1 * eye_distance(world) + 1.0 - camera.eye.w);
    }
    var clip = camera.clip_from_world * vec4f(drawn, 1.0);
    if ENDLESS && camera.eye.w != 0.0 && clip.w > 0.0 {
        // The far plane would cut the water short of the horizon.
        clip.z = select(min(clip.z, clip.w * 0.999999), max(clip.z, clip.w * 1e-9), REVERSED_Z);
    }
    let reach = max(cell, water.finest_cell);
    let lamps = lamps_near(world, reach);
    return Varyings(clip, world, rest, uv, base_slope, lamps.pooled, vec2u(lamps.glinting, hulls_near(world, reach)));
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) uv: vec2f, @builtin(instance_index) instance: u32) -> Varyings {
    if ENDLESS {
        let at = endless_vertex(uv, instance);
        // The largest cell at this distance. Unlike the ring's own, it does not jump.
        let cell = max(abs(at.x - water.focus.x), abs(at.y - water.focus.y)) / water.block_cells;
        return placed(vec3f(at.x, water.calm_height, at.y), vec2f(0.0), uv, cell);
    }
    return placed((water.world_from_mesh * vec4f(position, 1.0)).xyz, water.calm_slope, uv, 0.0);
}

@vertex
fn host_vertex(@location(0) position: vec3f, @location(1) uv: vec2f, @location(2) normal: vec3f) -> Varyings {
    let turned = normalize(water.normal_from_mesh * normal);
    let slope = -turned.xz * select(1.0, -1.0, turned.y < 0.0) / max(abs(turned.y), LEAST_UPRIGHT);
    return placed((water.world_from_mesh * vec4f(position, 1.0)).xyz, slope, uv, 0.0);
}
