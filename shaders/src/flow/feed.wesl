// Draws the water of a coast's outer band towards the open sea's, which also swallows what comes back. `cpu/sea.rs` is the twin.

import package::flow::grid::{GRAVITY, TICKS_A_SECOND, TILE, index_of, job, stir};

@group(0) @binding(3) var<storage, read_write> fed: array<vec4f>;
// As in `shift.wesl`.
@group(0) @binding(4) var<storage> berths: array<vec2u>;
// What `OpenSea::long_waves` gave, on a coarse grid.
@group(0) @binding(5) var<storage> nodes: array<vec4f>;

// In 1/s, at the band's outer edge.
const PULL = 9.0;
// Shallower water is fed as if it were this deep.
const LEAST_FED_DEPTH = 0.1;

fn node_at(index: u32) -> vec3f {
    return mix(nodes[job.frames.x + index].xyz, nodes[job.frames.y + index].xyz, job.blend);
}

fn waves_at(cell: vec2u) -> vec3f {
    let first = cell.y / job.node_step * job.nodes + cell.x / job.node_step;
    let share = vec2f(cell % job.node_step) / f32(job.node_step);
    return mix(mix(node_at(first), node_at(first + 1u), share.x), mix(node_at(first + job.nodes), node_at(first + job.nodes + 1u), share.x), share.y);
}

@compute @workgroup_size(32, 8)
fn feed(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    var is_fed = false;
    for (var y = thread.y; y < TILE && thread.x < TILE; y += 8u) {
        let cell = tile.xy * TILE + vec2u(thread.x, y);
        let index = index_of(cell);
        let feeding = unpack2x16unorm(berths[index].y);
        // `job.count` is 1 after a shift.
        if feeding.x > 0.0 || (job.count > 0u && fed[index].x < 0.0) {
            let own = fed[index];
            let depth = job.level - own.w;
            let waves = waves_at(cell) * feeding.y;
            let sea = vec3f(max(depth + waves.x, 0.0), waves.yz * sqrt(GRAVITY / max(depth, LEAST_FED_DEPTH)));
            let pull = select(feeding.x * feeding.x * (PULL / TICKS_A_SECOND), 1.0, own.x < 0.0);
            fed[index] = vec4f(own.xyz * (1.0 - pull) + sea * pull, own.w);
            is_fed = true;
        }
    }
    if is_fed {
        stir(vec2i(tile.xy), job.serial);
    }
}
