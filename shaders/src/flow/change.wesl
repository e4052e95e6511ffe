// Adds water to single cells, and moves their ground. `course.rs` works out which.

import package::flow::grid::{TILE, index_of, job, stir};

struct Change {
    cell: vec2u,
    water: f32,
    ground: f32,
}

@group(0) @binding(3) var<storage, read_write> changed: array<vec4f>;
@group(0) @binding(4) var<storage> changes: array<Change>;

const CHANGES_A_GROUP = 256u;

@compute @workgroup_size(CHANGES_A_GROUP)
fn change(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= job.count {
        return;
    }
    let change = changes[job.first + thread.x];
    let index = index_of(change.cell);
    let old = changed[index];
    changed[index] = vec4f(max(old.x + change.water, 0.0), old.yz, change.ground);
    for (var corner = 0u; corner < 4u; corner++) {
        let near = change.cell + vec2u(corner & 1u, corner >> 1u) * 4u + TILE - 2u;
        stir(vec2i(near / TILE) - 1, job.serial);
    }
}
