// The foam that water makes and carries, and the ground that it leaves wet. `cpu/traces.rs` is the twin.

import package::flow::grid::{GRAVITY, SURF, TICKS_A_SECOND, TILE, WALL, cells, control, index_of, job, was_busy};
import package::shared::math::ramp;

// Foam and wetness, in 16 bits each.
@group(0) @binding(3) var<storage> traces: array<u32>;
@group(0) @binding(4) var<storage, read_write> next: array<u32>;

const TICKS_A_TRACE = 2u;
// The shares of the foam and of the wetness that are left after that long: they fall by e in 1.4 s and 25 s.
const LASTING = vec2f(0.9765, 0.99867);
// The foam of salt water falls by e in 3.5 s.
const SURF_LASTING = 0.9905;
// A wave breaks as its face rises at these shares of its own speed, and in shallows at these shares of their depth a second.
const TUMBLING = vec2f(0.16, 0.33);
const SPILLING = vec2f(0.3, 0.75);
// Each also loses this much, and so comes to an end.
const FADING = 1e-4;
// Water turns white as it runs into slower water. These are the head, in metres a metre, that it loses then.
const BREAKING = vec2f(0.07, 0.55);
// Shear counts this much beside that.
const SHEARING = 0.3;
// Between these speeds it takes in air by itself, up to the third number.
const RUSHING = vec3f(2.5, 9.0, 0.5);
// So it does where it falls between these metres a second.
const FALLING = vec2f(0.5, 2.2);
// Water between these depths begins to hold foam.
const FOAMING_DEPTH = vec2f(0.004, 0.03);
// Water between these depths begins to wet the ground, and so does the first as rain. It wicks this far up a bank.
const WETTING_DEPTH = vec2f(3e-4, 2e-3);
const WICKING = 0.07;

fn dampness(near: vec4f, ground: f32) -> f32 {
    return ramp(WETTING_DEPTH.x, WETTING_DEPTH.y, near.x) * saturate(1.0 - abs(near.x + (near.w - ground)) / WICKING);
}

fn drop_from(near: vec4f, own: vec4f) -> f32 {
    return ramp(FOAMING_DEPTH.x, FOAMING_DEPTH.y, near.x) * ((near.x - own.x) + (near.w - own.w));
}

fn foam_at(index: u32) -> f32 {
    return unpack2x16unorm(traces[index]).x;
}

fn traces_at(index: u32) -> vec2f {
    let own = cells[index];
    let west = cells[index - 1u];
    let east = cells[index + 1u];
    let north = cells[index - job.stride];
    let south = cells[index + job.stride];
    let velocity = 0.5 * (own.yz + vec2f(east.y, south.z));
    let speed = length(velocity);

    let squeeze = (own.y - east.y) + (own.z - south.z);
    let shear = 0.5 * abs((east.z - west.z) - (south.y - north.y));
    let is_open = ramp(FOAMING_DEPTH.x, FOAMING_DEPTH.y, min(min(west.x, east.x), min(north.x, south.x)));
    let loss = (squeeze + SHEARING * shear * is_open) * speed / (GRAVITY * job.cell);
    let fall = (abs(velocity.x) * drop_from(select(east, west, velocity.x > 0.0), own) + abs(velocity.y) * drop_from(select(south, north, velocity.y > 0.0), own)) / job.cell;
    var made = max(max(ramp(BREAKING.x, BREAKING.y, loss), ramp(FALLING.x, FALLING.y, fall)), RUSHING.z * ramp(RUSHING.x, RUSHING.y, speed));
    if SURF {
        made = max(ramp(BREAKING.x, BREAKING.y, loss), max(ramp(TUMBLING.x, TUMBLING.y, squeeze * sqrt(own.x / GRAVITY) / job.cell), ramp(SPILLING.x, SPILLING.y, squeeze / job.cell)));
    }

    let old = unpack2x16unorm(traces[index]);
    let way = abs(velocity) * (f32(TICKS_A_TRACE) / (TICKS_A_SECOND * job.cell));
    let upwind = vec2f(foam_at(select(index + 1u, index - 1u, velocity.x > 0.0)), foam_at(select(index + job.stride, index - job.stride, velocity.y > 0.0)));
    let carried = old.x + dot(way, upwind - old.x) / max(way.x + way.y, 1.0);
    let wicked = max(max(dampness(west, own.w), dampness(east, own.w)), max(dampness(north, own.w), dampness(south, own.w)));
    let fresh = vec2f(made * ramp(FOAMING_DEPTH.x, FOAMING_DEPTH.y, own.x), max(ramp(WETTING_DEPTH.x, WETTING_DEPTH.y, own.x), wicked));
    return max(vec2f(carried, old.y + f32(own.w < WALL) * job.rain / WETTING_DEPTH.x) * vec2f(select(LASTING.x, SURF_LASTING, SURF), LASTING.y) - FADING, fresh);
}

var<workgroup> is_busy: bool;

@compute @workgroup_size(32, 8)
fn trace(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) thread: vec3u, @builtin(local_invocation_index) number: u32) {
    let own = tile.y * job.tiles.x + tile.x;
    if number == 0u {
        is_busy = was_busy(own) | (job.rain > 0.0);
    }
    if !workgroupUniformLoad(&is_busy) || thread.x >= TILE {
        return;
    }
    var has_changed = false;
    for (var y = thread.y; y < TILE; y += 8u) {
        let index = index_of(tile.xy * TILE + vec2u(thread.x, y));
        let packed = pack2x16unorm(traces_at(index));
        has_changed |= packed != traces[index];
        next[index] = packed;
    }
    if has_changed {
        atomicStore(&control.tiles[own].marked, job.serial);
    }
}
