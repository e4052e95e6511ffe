// The dispersive model's step. Its twin is `solver/dispersive/cpu.rs`.
//
// A workgroup holds a tile in registers, 4 x 4 cells to a thread, and runs several passes of the series on it. Wrong
// values creep in from the rim by a cell a pass, so only the core is stored. A `mat4x4f` is a block, indexed by row.

override WRAP: bool = false;

struct Job {
    terms: array<vec4f, 6>,
    cells: vec2i,
    scroll: vec2i,
    first_bump: u32,
    end_bump: u32,
    term_count: i32,
    first_pass: i32,
    passes: i32,
    // The half of `sums` that the last dispatch wrote.
    sums_from: u32,
    keep: f32,
    blur: f32,
    foam_keep: f32,
    // Cells in one unit of length.
    scale: f32,
    unused: vec2u,
}

struct Bump {
    center: vec2f,
    // From cells to its own coordinates, in which it is a unit circle.
    along: vec2f,
    across: vec2f,
    height: f32,
    // 6 for a bump that adds no water, and 0 for a dome.
    ring: f32,
    foam: f32,
    reach: f32,
}

@group(0) @binding(0) var<uniform> job: Job;
@group(0) @binding(1) var<storage> bumps: array<Bump>;
// Each cell's height, its height one step ago, and its foam.
@group(0) @binding(2) var<storage> state: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> next_state: array<vec4f>;
// Clenshaw's last two sums, between dispatches.
@group(0) @binding(4) var<storage, read_write> sums: array<vec2f>;
@group(0) @binding(5) var levels: texture_2d<u32>;
@group(0) @binding(6) var field: texture_storage_2d<rgba16float, write>;
@group(0) @binding(7) var foam: texture_storage_2d<rgba8unorm, write>;

const ACROSS = 16u;
const DOWN = 15u;
const TILE = vec2i(i32(ACROSS) * 4, i32(DOWN) * 4);

var<workgroup> tile: array<vec4f, ACROSS * DOWN * 4u>;

// Beyond the grid lies its other side, or else its rim, which is a wall.
fn within(cell: vec2i) -> vec2i {
    if WRAP {
        return vec2i(vec2u(cell + job.cells) % vec2u(job.cells));
    }
    return clamp(cell, vec2i(0), job.cells - 1);
}

fn index_of(cell: vec2i) -> u32 {
    return u32(cell.y * job.cells.x + cell.x);
}

fn openness(cell: vec2i) -> f32 {
    let level = f32(textureLoad(levels, cell, 0).r);
    // Some drivers rearrange the sum, and a wall must come to exactly 0.
    return select((65025.0 - level * level) / 65025.0, 0.0, level == 255.0);
}

@compute @workgroup_size(16, 8)
fn stir(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    let grid = vec4i(0, 0, job.cells);
    if !inside(cell, grid) {
        return;
    }
    let open = openness(cell);
    var water = vec4f(0.0);
    if inside(cell + job.scroll, grid) && open > 0.0 {
        water = state[index_of(cell + job.scroll)];
    }
    for (var i = job.first_bump; i < job.end_bump; i++) {
        let bump = bumps[i];
        let own = (vec2f(cell) - bump.center) * mat2x2f(bump.along, bump.across);
        let s = min(dot(own, own), 1.0);
        let fall = (1.0 - s) * (1.0 - s);
        let rise = bump.height * fall * fall * (1.0 - bump.ring * s) * open;
        water = vec4f(water.xy + rise, max(water.z, bump.foam * fall), 0.0);
    }
    next_state[index_of(cell)] = water;
}

fn term(j: i32) -> f32 {
    return job.terms[j >> 2u][j & 3];
}

// A cell's height, whether it is wet, and its last two sums.
fn load_cell(at: vec2i) -> vec4f {
    let cell = within(at);
    let wet = f32(openness(cell) > 0.0);
    let height = state[index_of(cell)].x * wet;
    if job.first_pass == 0 {
        return vec4f(height, wet, term(job.term_count - 1) * height, 0.0);
    }
    return vec4f(height, wet, sums[index_of(cell) * 2u + job.sums_from]);
}

// The same four, each as a vector along the row.
fn load_row(at: vec2i) -> mat4x4f {
    return transpose(mat4x4f(load_cell(at), load_cell(at + vec2i(1, 0)), load_cell(at + vec2i(2, 0)), load_cell(at + vec2i(3, 0))));
}

// A row's cells, and the sums of their left and right neighbours.
fn read_row(index: u32) -> mat2x4f {
    let here = tile[index];
    return mat2x4f(here, vec4f(tile[max(index, 1u) - 1u].w, here.xyz) + vec4f(here.yzw, tile[min(index + 1u, ACROSS * DOWN * 4u - 1u)].x));
}

fn stencil_row(above: mat2x4f, here: mat2x4f, below: mat2x4f) -> vec4f {
    return (above[0] + below[0] + here[1] - here[0]) * 0.25 + (above[1] + below[1]) * 0.0625;
}

fn stencil(block: mat4x4f, thread: vec2u) -> mat4x4f {
    let first = thread.y * 4u * ACROSS + thread.x;
    workgroupBarrier();
    tile[first] = block[0];
    tile[first + ACROSS] = block[1];
    tile[first + 2u * ACROSS] = block[2];
    tile[first + 3u * ACROSS] = block[3];
    workgroupBarrier();
    let above = read_row(max(first, ACROSS) - ACROSS);
    let a = read_row(first);
    let b = read_row(first + ACROSS);
    let c = read_row(first + 2u * ACROSS);
    let d = read_row(first + 3u * ACROSS);
    let below = read_row(first + select(4u * ACROSS, 0u, thread.y == DOWN - 1u));
    return mat4x4f(stencil_row(above, a, b), stencil_row(a, b, c), stencil_row(b, c, d), stencil_row(c, d, below));
}

fn times(a: mat4x4f, b: mat4x4f) -> mat4x4f {
    return mat4x4f(a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]);
}

fn speed_of(at: vec2i, middle: f32) -> f32 {
    return openness(within(at)) * (middle - state[index_of(within(at))].y);
}

fn speed_row(at: vec2i, m: vec4f) -> vec4f {
    return vec4f(speed_of(at, m.x), speed_of(at + vec2i(1, 0), m.y), speed_of(at + vec2i(2, 0), m.z), speed_of(at + vec2i(3, 0), m.w));
}

fn store_cell(cell: vec2i, core: vec4i, last: f32, older: f32) {
    if !inside(cell, core) {
        return;
    }
    let index = index_of(cell);
    if job.first_pass + job.passes < job.term_count {
        sums[index * 2u + 1u - job.sums_from] = vec2f(last, older);
    } else {
        let before = state[index];
        let open = openness(cell);
        next_state[index] = vec4f(older + open * job.keep * last, before.x * f32(open > 0.0), before.z * job.foam_keep, 0.0);
    }
}

fn store_row(at: vec2i, core: vec4i, last: vec4f, older: vec4f) {
    store_cell(at, core, last.x, older.x);
    store_cell(at + vec2i(1, 0), core, last.y, older.y);
    store_cell(at + vec2i(2, 0), core, last.z, older.z);
    store_cell(at + vec2i(3, 0), core, last.w, older.w);
}

@compute @workgroup_size(ACROSS, DOWN)
fn run_passes(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u) {
    const NEXT_ROW = vec2i(0, 1);
    let start = vec2i(group.xy) * (TILE - 2 * job.passes);
    let at = start - job.passes + vec2i(thread.xy) * 4;
    let rows = array(load_row(at), load_row(at + NEXT_ROW), load_row(at + 2 * NEXT_ROW), load_row(at + 3 * NEXT_ROW));
    let heights = mat4x4f(rows[0][0], rows[1][0], rows[2][0], rows[3][0]);
    let wet = mat4x4f(rows[0][1], rows[1][1], rows[2][1], rows[3][1]);
    var last = mat4x4f(rows[0][2], rows[1][2], rows[2][2], rows[3][2]);
    var older = mat4x4f(rows[0][3], rows[1][3], rows[2][3], rows[3][3]);

    // The series' terms count down to 0, and one more pass blurs the water's speed.
    let first_term = job.term_count - 2 - job.first_pass;
    for (var j = first_term; j > first_term - job.passes; j--) {
        let spread = times(stencil(last, thread.xy), wet);
        if j > 0 {
            let sum = heights * term(j) + spread * 2.0 - older;
            older = last;
            last = sum;
        } else if j == 0 {
            older = heights * term(0) + spread - older;
            last = mat4x4f(
                speed_row(at, older[0]), speed_row(at + NEXT_ROW, older[1]),
                speed_row(at + 2 * NEXT_ROW, older[2]), speed_row(at + 3 * NEXT_ROW, older[3]),
            );
        } else {
            last += (spread - last) * job.blur;
        }
    }

    let core = vec4i(start, min(start + TILE - 2 * job.passes, job.cells));
    store_row(at, core, last[0], older[0]);
    store_row(at + NEXT_ROW, core, last[1], older[1]);
    store_row(at + 2 * NEXT_ROW, core, last[2], older[2]);
    store_row(at + 3 * NEXT_ROW, core, last[3], older[3]);
}

fn height(cell: vec2i) -> f32 {
    return state[index_of(within(cell))].x;
}

@compute @workgroup_size(16, 8)
fn resolve(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if all(cell < job.cells) {
        textureStore(field, cell, field_texel(cell));
        textureStore(foam, cell, vec4f(state[index_of(cell)].z));
    }
}
