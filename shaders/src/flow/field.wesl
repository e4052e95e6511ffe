// From the cells to a surface that can be drawn, and on to the CPU. `cpu/field.rs` is the twin.
//
// The surface runs on level for a cell into each bank, so that the ground cuts it along a smooth line.

import package::flow::grid::{GRAVITY, TILE, cells, control, index_of, job, was_busy};
import package::shared::math::ramp;

struct Outbox {
    used: atomic<u32>,
    // For each tile its slot, or one of the three below. Then the slots, with five words for each texel.
    words: array<u32>,
}

const UNCHANGED = 4294967295u;
const EMPTY = 4294967294u;
const LEFT_OVER = 4294967293u;

@group(0) @binding(3) var<storage> traces: array<u32>;
@group(0) @binding(4) var<storage, read_write> outbox: Outbox;
@group(0) @binding(5) var levels: texture_storage_2d<r32uint, write>;
@group(0) @binding(6) var motions: texture_storage_2d<rgba16float, write>;
@group(0) @binding(7) var shapes: texture_storage_2d<rgba16float, write>;

// In metres. Between these depths, water turns from wet ground to a surface.
const FILM = vec2f(0.002, 0.012);
// Keeps a mean over hardly any water from jumping.
const LEAST_WEIGHT = 0.05;
// A fast rivulet would be a hair in the bottom of its cells. Between these squares of the Froude number, it comes to lean
// on its banks with at most the third as its slope, and so fills them.
const LEANING = vec3f(0.2, 1.0, 0.35);
// Half floats hold no more.
const DEEPEST = 6e4;

struct Texel {
    level: f32,
    motion: vec4f,
    shape: vec4f,
}

// Of a cell beside one whose ground is at `ground`: its weight, its surface over that ground, and its velocity.
fn near_cell(index: u32, ground: f32) -> vec4f {
    let own = cells[index];
    let velocity = 0.5 * (own.yz + vec2f(cells[index + 1u].y, cells[index + job.stride].z));
    return vec4f(ramp(FILM.x, FILM.y, own.x), own.x + (own.w - ground), velocity);
}

// The weight of the rise from one to the other, and their product.
fn rise(a: vec4f, b: vec4f) -> vec2f {
    return a.x * b.x * vec2f(1.0, b.y - a.y);
}

fn texel_at(index: u32) -> Texel {
    let own = cells[index];
    var sum = vec4f(0.0);
    var depths = 0.0;
    var rises = vec4f(0.0);
    var above = mat3x4f();
    for (var y = 0u; y < 3u; y++) {
        let middle = index + (y - 1u) * job.stride;
        let row = mat3x4f(near_cell(middle - 1u, own.w), near_cell(middle, own.w), near_cell(middle + 1u, own.w));
        let weight = select(1.0, 2.0, y == 1u);
        sum += weight * (row[0].x * vec4f(1.0, row[0].yzw) + 2.0 * row[1].x * vec4f(1.0, row[1].yzw) + row[2].x * vec4f(1.0, row[2].yzw));
        depths += weight * (row[0].x * cells[middle - 1u].x + 2.0 * row[1].x * cells[middle].x + row[2].x * cells[middle + 1u].x);
        rises += vec4f(weight * (rise(row[0], row[1]) + rise(row[1], row[2])), rise(above[0], row[0]) + 2.0 * rise(above[1], row[1]) + rise(above[2], row[2]));
        above = row;
    }
    let mean = sum.yzw / max(sum.x, LEAST_WEIGHT);
    let weight = near_cell(index, own.w).x;
    let mean_depth = depths / max(sum.x, LEAST_WEIGHT);
    let leaning = LEANING.z * job.cell * ramp(LEANING.x, LEANING.y, dot(mean.yz, mean.yz) / (GRAVITY * max(mean_depth, FILM.x)));
    let bank = min(max(mean.x, min(mean.x + leaning, -mean_depth)), 0.0);
    let depth = weight * own.x + (1.0 - weight) * bank;
    let slope = clamp(rises.yw / (max(rises.xz, vec2f(LEAST_WEIGHT)) * job.cell), vec2f(-DEEPEST), vec2f(DEEPEST));
    let marks = unpack2x16unorm(traces[index]);
    return Texel(own.w + depth, vec4f(mean.yz, marks.x, clamp(depth, -DEEPEST, DEEPEST)), vec4f(slope, sum.x / 16.0, marks.y));
}

// Not every device has `pack2x16float`. Scaled so, an f32 has a half float's exponent.
fn halves(pair: vec2f) -> u32 {
    let bits = ((bitcast<vec2u>(abs(pair) * exp2(-112.0)) + 0x1000u) >> vec2u(13u)) | (vec2u(pair < vec2f(0.0)) << vec2u(15u));
    return bits.x | (bits.y << 16u);
}

var<workgroup> is_busy: bool;
var<workgroup> holds_any: atomic<u32>;
var<workgroup> slot: u32;

fn find_slot(tile: u32) {
    slot = EMPTY;
    if atomicLoad(&holds_any) != 0u {
        slot = atomicAdd(&outbox.used, 1u);
        slot = select(LEFT_OVER, slot, slot < job.count);
    }
    // With no room at all, the outbox is not read.
    atomicStore(&control.tiles[tile].unsent, u32(slot == LEFT_OVER || job.count == 0u));
    outbox.words[tile] = slot;
}

@compute @workgroup_size(32, 8)
fn field(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u, @builtin(local_invocation_index) number: u32) {
    // The first to come get the slots, so the tiles take turns to be first.
    let tile_count = job.tiles.x * job.tiles.y;
    let own = (group.y * job.tiles.x + group.x + job.first) % tile_count;
    if number == 0u {
        is_busy = (job.since > 0u && was_busy(own)) || atomicLoad(&control.tiles[own].unsent) != 0u;
        outbox.words[own] = UNCHANGED;
        atomicStore(&holds_any, 0u);
    }
    if !workgroupUniformLoad(&is_busy) {
        return;
    }
    var texels: array<Texel, 4>;
    for (var row = 0u; row < 4u; row++) {
        let within = vec2u(thread.x, thread.y + 8u * row);
        if all(within < vec2u(TILE)) {
            let cell = vec2u(own % job.tiles.x, own / job.tiles.x) * TILE + within;
            let texel = texel_at(index_of(cell));
            textureStore(levels, cell, vec4u(bitcast<u32>(texel.level)));
            textureStore(motions, cell, texel.motion);
            textureStore(shapes, cell, texel.shape);
            texels[row] = texel;
            if texel.shape.z + texel.shape.w > 0.0 {
                atomicStore(&holds_any, 1u);
            }
        }
    }
    workgroupBarrier();
    if number == 0u {
        find_slot(own);
    }
    let found = workgroupUniformLoad(&slot);
    for (var row = 0u; row < 4u; row++) {
        let within = vec2u(thread.x, thread.y + 8u * row);
        if found < LEFT_OVER && all(within < vec2u(TILE)) {
            let texel = texels[row];
            let first = tile_count + 5u * ((found * TILE + within.y) * TILE + within.x);
            outbox.words[first] = bitcast<u32>(texel.level);
            outbox.words[first + 1u] = halves(texel.motion.xy);
            outbox.words[first + 2u] = halves(texel.motion.zw);
            outbox.words[first + 3u] = halves(texel.shape.xy);
            outbox.words[first + 4u] = halves(texel.shape.zw);
        }
    }
}
