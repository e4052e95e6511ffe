// Moves a coast's grid under its water. `cpu/sea.rs` is the twin.

import package::flow::grid::{TILE, WALL, cells, index_of, job, stir};

// The ground, and in 16 bits each how far out in the band the cell lies, and the share of the waves that it is fed.
struct Berth {
    ground: f32,
    feeding: u32,
}

@group(0) @binding(3) var<storage, read_write> next: array<vec4f>;
@group(0) @binding(4) var<storage> traces: array<u32>;
@group(0) @binding(5) var<storage, read_write> next_traces: array<u32>;
@group(0) @binding(6) var<storage> berths: array<Berth>;

// The depth of a cell that has had no water of its own yet. `feed.wesl` gives it the sea's.
const FRESH = -1.0;

@compute @workgroup_size(32, 8)
fn shift(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    stir(vec2i(tile.xy), job.serial);
    for (var y = thread.y; y < TILE && thread.x < TILE; y += 8u) {
        let cell = tile.xy * TILE + vec2u(thread.x, y);
        let before = vec2u(vec2i(cell) + job.shift);
        let ground = berths[index_of(cell)].ground;
        var water = vec4f(0.0, 0.0, 0.0, ground);
        var marks = 0u;
        if all(cell - 1u < job.cells) && ground < WALL {
            water.x = FRESH;
            let old = cells[index_of(min(before, job.cells))];
            if all(before - 1u < job.cells) && old.w < WALL {
                water = vec4f(select(old.x, max(old.x + (old.w - ground), 0.0), old.x > 0.0), old.yz, ground);
                marks = traces[index_of(before)];
            }
        }
        next[index_of(cell)] = water;
        next_traces[index_of(cell)] = marks;
    }
}
