// The dispersive model's step. Its twin is `solver/dispersive/cpu.rs`.
//
// A workgroup holds a tile in registers, 4 x 4 cells to a thread, and runs several passes of the series on it. Wrong
// values creep in from the rim by a cell a pass, so only the core is stored. A `mat4x4f` is a block, indexed by row.

import package::click_wave::field_texel::field_texel;
import package::shared::math::inside;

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
    // How much of `next_state`, which has been run ahead, `resolve` shows.
    share: f32,
    unused: u32,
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
// What `load_cell` gives, between dispatches. Two halves take turns. `resolve` leaves the water that it shows there.
@group(0) @binding(4) var<storage, read_write> sums: array<vec4f>;
@group(0) @binding(5) var dampings: texture_2d<u32>;
@group(0) @binding(6) var field: texture_storage_2d<rgba16float, write>;
@group(0) @binding(7) var foam: texture_storage_2d<rgba8unorm, write>;

const ACROSS = 16u;
const DOWN = 15u;
const TILE = vec2i(i32(ACROSS) * 4, i32(DOWN) * 4);

const THREADS = ACROSS * DOWN;

// The workgroup of the shaders that give a thread to each cell.
const CELL_GROUP = vec2u(16u, 8u);

// The damping of a cell that stays 0.
const WALL = 255.0;

// The stencil's weights for each edge neighbour and each corner one. The cell's own is minus `EDGE`.
const EDGE = 0.25;
const CORNER = 0.0625;

// Where neighbouring threads swap their top and bottom rows, and what their left and right columns add to the next.
var<workgroup> rim_rows: array<vec4f, THREADS * 2u>;
var<workgroup> contributions: array<vec4f, THREADS * 2u>;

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

fn sum_index(cell: vec2i, half: u32) -> u32 {
    return index_of(cell) + half * u32(job.cells.x * job.cells.y);
}

fn openness(cell: vec2i) -> f32 {
    let damping = f32(textureLoad(dampings, cell, 0).r);
    // Some drivers rearrange the sum, and a wall must come to exactly 0.
    return select((WALL * WALL - damping * damping) / (WALL * WALL), 0.0, damping == WALL);
}

@compute @workgroup_size(CELL_GROUP.x, CELL_GROUP.y)
fn scroll_and_land(@builtin(global_invocation_id) id: vec3u) {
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
    if job.first_pass > 0 {
        return sums[sum_index(cell, job.sums_from)];
    }
    let wet = f32(openness(cell) > 0.0);
    let height = state[index_of(cell)].x * wet;
    return vec4f(height, wet, term(job.term_count - 1) * height, 0.0);
}

// The same four, each as a vector along the row.
fn load_row(at: vec2i) -> mat4x4f {
    return transpose(mat4x4f(load_cell(at), load_cell(at + vec2i(1, 0)), load_cell(at + vec2i(2, 0)), load_cell(at + vec2i(3, 0))));
}

// What cells add to those on their left and right. `around` is the sum of their upper and lower neighbours.
fn contribution_of(h: vec4f, around: vec4f) -> vec4f {
    return EDGE * h + CORNER * around;
}

fn column_contribution(block: mat4x4f, above: vec4f, below: vec4f, x: u32) -> vec4f {
    let h = vec4f(block[0][x], block[1][x], block[2][x], block[3][x]);
    return contribution_of(h, vec4f(above[x], h.xyz) + vec4f(h.yzw, below[x]));
}

fn stencil_row(h: vec4f, around: vec4f, left: f32, right: f32) -> vec4f {
    let contribution = contribution_of(h, around);
    return vec4f(left, contribution.xyz) + vec4f(contribution.yzw, right) + EDGE * (around - h);
}

// Threads on the tile's rim read some other thread's cells. That is wrong, but only in the halo.
fn stencil(h: mat4x4f, me: u32) -> mat4x4f {
    rim_rows[me] = h[0];
    rim_rows[me + THREADS] = h[3];
    workgroupBarrier();
    let above = rim_rows[me + THREADS - ACROSS];
    let below = rim_rows[me + ACROSS];
    contributions[me] = column_contribution(h, above, below, 0u);
    contributions[me + THREADS] = column_contribution(h, above, below, 3u);
    workgroupBarrier();
    let left = contributions[me + THREADS - 1u];
    let right = contributions[me + 1u];
    return mat4x4f(
        stencil_row(h[0], above + h[1], left.x, right.x),
        stencil_row(h[1], h[0] + h[2], left.y, right.y),
        stencil_row(h[2], h[1] + h[3], left.z, right.z),
        stencil_row(h[3], h[2] + below, left.w, right.w),
    );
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

// `held` is as `load_cell` gives it.
fn store_cell(cell: vec2i, core: vec4i, held: vec4f) {
    if !inside(cell, core) {
        return;
    }
    if job.first_pass + job.passes < job.term_count {
        sums[sum_index(cell, 1u - job.sums_from)] = held;
    } else {
        let foam = state[index_of(cell)].z * job.foam_keep;
        next_state[index_of(cell)] = vec4f(held.w + openness(cell) * job.keep * held.z, held.x, foam, 0.0);
    }
}

fn store_row(at: vec2i, core: vec4i, row: mat4x4f) {
    let cells = transpose(row);
    store_cell(at, core, cells[0]);
    store_cell(at + vec2i(1, 0), core, cells[1]);
    store_cell(at + vec2i(2, 0), core, cells[2]);
    store_cell(at + vec2i(3, 0), core, cells[3]);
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
        let spread = times(stencil(last, thread.y * ACROSS + thread.x), wet);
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
    store_row(at, core, mat4x4f(heights[0], wet[0], last[0], older[0]));
    store_row(at + NEXT_ROW, core, mat4x4f(heights[1], wet[1], last[1], older[1]));
    store_row(at + 2 * NEXT_ROW, core, mat4x4f(heights[2], wet[2], last[2], older[2]));
    store_row(at + 3 * NEXT_ROW, core, mat4x4f(heights[3], wet[3], last[3], older[3]));
}

fn shown(cell: vec2i) -> vec4f {
    let now = state[index_of(cell)];
    if job.share > 0.0 {
        return now + (next_state[index_of(cell)] - now) * job.share;
    }
    return now;
}

fn height(cell: vec2i) -> f32 {
    return shown(within(cell)).x;
}

@compute @workgroup_size(CELL_GROUP.x, CELL_GROUP.y)
fn resolve(@builtin(global_invocation_id) id: vec3u) {
    let cell = vec2i(id.xy);
    if all(cell < job.cells) {
        let before = vec2f(height(cell - vec2i(1, 0)), height(cell - vec2i(0, 1)));
        let after = vec2f(height(cell + vec2i(1, 0)), height(cell + vec2i(0, 1)));
        textureStore(field, cell, field_texel(height(cell), before, after, job.scale));
        textureStore(foam, cell, vec4f(shown(cell).z));
        if job.share > 0.0 {
            sums[index_of(cell)] = shown(cell);
        }
    }
}
