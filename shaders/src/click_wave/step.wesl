// Runs a batch of steps in one dispatch. Its twins are `step.rs` and `stamp.rs` in `nine_point/cpu`.
//
// A workgroup loads a tile of 64 x 64 cells into registers, 4 x 4 to a thread, and steps it there. Wrong values creep
// in from the tile's rim by one cell a step, so only the core inside a halo is stored, and tiles overlap.
// The textures have room for whole blocks. A `mat4x4f` holds a block, indexed by row.
//
// Speed hangs on the registers that a thread needs: at 80 or fewer, NVIDIA's cores hold three workgroups, not two.
// Arithmetic on whole matrices, or on more rows before a barrier, takes it past that.

import package::click_wave::state::texel_of;
import package::shared::math::{PI, inside};

override WRAP: bool = false;
override CLASSIC: bool = false;
// The steps in one turn of the loop. Only 1 lands stamps. After 2, `h` and `p` are back in their own registers, with
// nothing to move. With 8 there is no loop: that is fastest on a large grid, but slow to compile and to start.
override TURN: u32 = 1u;

struct Batch {
    // The cells that the source textures hold, and those to store: left, top, right, bottom. All others are 0.
    held: vec4i,
    stored: vec4i,
    cells: vec2i,
    halo: i32,
    steps: u32,
    // Weights of the four edge neighbours, the four corner ones, the cell itself, and the cell one step ago.
    edge: f32,
    corner: f32,
    center: f32,
    back: f32,
    limit: f32,
    first_stamp: u32,
    end_stamp: u32,
    unused: u32,
}

// An impulse as one tile sees it. A batch's stamps are sorted by tile and then by step.
struct Stamp {
    tile: u32,
    step: u32,
    center: vec2f,
    radius: f32,
    height: f32,
}

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage> stamps: array<Stamp>;
@group(0) @binding(2) var damping: texture_2d<u32>;
@group(0) @binding(3) var heights: texture_2d<f32>;
@group(0) @binding(4) var previous: texture_2d<f32>;
@group(0) @binding(5) var next_heights: texture_storage_2d<rgba32float, write>;
@group(0) @binding(6) var next_previous: texture_storage_2d<rgba32float, write>;

const ACROSS = 16u;
const DOWN = 16u;
const THREADS = ACROSS * DOWN;
const TILE = vec2i(i32(ACROSS) * 4, i32(DOWN) * 4);

// Where neighbouring threads swap their rims: nearly all of the 16,352 bytes that downlevel devices promise.
// The last row of threads has nobody below it.
var<workgroup> rim_rows: array<vec4f, THREADS * 2u - ACROSS>;
var<workgroup> contributions: array<vec4f, THREADS * 2u>;

struct Row {
    h: vec4f,
    p: vec4f,
    levels: u32,
}

struct Block {
    h: mat4x4f,
    p: mat4x4f,
    // The damping levels, a byte for each cell. As floats they would crowd the heights out of the registers.
    levels: vec4u,
}

// 1 in open water, 0 in a wall, and between them where waves are absorbed.
fn openness(levels: u32) -> vec4f {
    let level = vec4f((vec4u(levels) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u));
    return (65025.0 - level * level) * (1.0 / 65025.0);
}

fn block_of(a: Row, b: Row, c: Row, d: Row) -> Block {
    let levels = vec4u(a.levels, b.levels, c.levels, d.levels);
    return Block(mat4x4f(a.h, b.h, c.h, d.h), mat4x4f(a.p, b.p, c.p, d.p), levels);
}

// Four cells of a row, one by one, for a block that wraps round the grid's edge.
fn gather_row(start: vec2i) -> Row {
    var row: Row;
    for (var i = 0; i < 4; i++) {
        let cell = (start + vec2i(i, 0)) % batch.cells;
        let texel = texel_of(cell, batch.cells);
        let lane = vec4f(vec4i(cell.x & 3) == vec4i(0, 1, 2, 3)) * f32(inside(cell, batch.held));
        row.h = vec4f(row.h.yzw, dot(textureLoad(heights, texel, 0), lane));
        row.p = vec4f(row.p.yzw, dot(textureLoad(previous, texel, 0), lane));
        let level = textureLoad(damping, texel, 0).r >> (8u * u32(cell.x & 3));
        row.levels = (row.levels >> 8u) | (level << 24u);
    }
    return row;
}

// The texel of row `y` of the block at `cell`, which starts on a multiple of four.
fn texel_in(cell: vec2i, y: i32) -> vec2i {
    return (cell >> vec2u(2u)) + texel_of(vec2i(0, y), batch.cells);
}

fn load_rows(plane: texture_2d<f32>, cell: vec2i) -> mat4x4f {
    return mat4x4f(
        textureLoad(plane, texel_in(cell, 0), 0),
        textureLoad(plane, texel_in(cell, 1), 0),
        textureLoad(plane, texel_in(cell, 2), 0),
        textureLoad(plane, texel_in(cell, 3), 0),
    );
}

fn load_block(corner: vec2i) -> Block {
    // The halo is no wider than the grid, so one turn makes the coordinates positive.
    let cell = select(corner, (corner + batch.cells) % batch.cells, WRAP);
    if WRAP && any(((cell & vec2i(3)) != vec2i(0)) | (cell + 4 > batch.cells)) {
        let down = vec2i(0, 1);
        let top = gather_row(cell);
        return block_of(top, gather_row(cell + down), gather_row(cell + 2 * down), gather_row(cell + 3 * down));
    }
    var block: Block;
    // Beyond a grid that does not wrap, cells need no walls: its own rim shuts them out.
    if inside(cell, vec4i(0, 0, batch.cells)) {
        block.levels = vec4u(
            textureLoad(damping, texel_in(cell, 0), 0).r,
            textureLoad(damping, texel_in(cell, 1), 0).r,
            textureLoad(damping, texel_in(cell, 2), 0).r,
            textureLoad(damping, texel_in(cell, 3), 0).r,
        );
    }
    // With `select`, both the loaded and the chosen values would hold registers.
    if inside(cell, batch.held) {
        block.h = load_rows(heights, cell);
        block.p = load_rows(previous, cell);
    }
    return block;
}

fn store_row(texel: vec2i, h: vec4f, p: vec4f) {
    textureStore(next_heights, texel, h);
    textureStore(next_previous, texel, p);
}

fn store_block(cell: vec2i, block: Block) {
    store_row(texel_in(cell, 0), block.h[0], block.p[0]);
    store_row(texel_in(cell, 1), block.h[1], block.p[1]);
    store_row(texel_in(cell, 2), block.h[2], block.p[2]);
    store_row(texel_in(cell, 3), block.h[3], block.p[3]);
}

fn stamp_row(row: Row, distance2: vec4f, stamp: Stamp) -> Row {
    let radius2 = stamp.radius * stamp.radius;
    let open = openness(row.levels);
    if CLASSIC {
        let bump = stamp.height * cos(PI * sqrt(distance2) / stamp.radius);
        return Row(select(row.h, bump, (distance2 < vec4f(radius2)) & (open > vec4f(0.0))), row.p, row.levels);
    }
    // The Laplacian of (1 - s)^6: smooth, and with as much water in its moat as in its peak.
    let s = min(distance2 * (1.0 / radius2), vec4f(1.0));
    let fall = (1.0 - s) * (1.0 - s);
    let bump = stamp.height * fall * fall * (1.0 - 6.0 * s) * open;
    return Row(row.h + bump, row.p + bump, row.levels);
}

fn stamp_block(block: Block, cell: vec2i, stamp: Stamp) -> Block {
    let corner = vec2f(cell) - stamp.center;
    if any(abs(corner + 1.5) > vec2f(stamp.radius + 1.5)) {
        return block;
    }
    let dx = corner.x + vec4f(0.0, 1.0, 2.0, 3.0);
    let dy = corner.y + vec4f(0.0, 1.0, 2.0, 3.0);
    return block_of(
        stamp_row(Row(block.h[0], block.p[0], block.levels.x), dx * dx + dy.x * dy.x, stamp),
        stamp_row(Row(block.h[1], block.p[1], block.levels.y), dx * dx + dy.y * dy.y, stamp),
        stamp_row(Row(block.h[2], block.p[2], block.levels.z), dx * dx + dy.z * dy.z, stamp),
        stamp_row(Row(block.h[3], block.p[3], block.levels.w), dx * dx + dy.w * dy.w, stamp),
    );
}

fn first_stamp_of(tile: u32) -> u32 {
    var low = batch.first_stamp;
    var high = batch.end_stamp;
    while low < high {
        let middle = (low + high) / 2u;
        if stamps[middle].tile < tile {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

fn column(h: mat4x4f, x: u32) -> vec4f {
    return vec4f(h[0][x], h[1][x], h[2][x], h[3][x]);
}

// What cells add to those on their left and right. `around` is the sum of their upper and lower neighbours.
fn contribution_of(h: vec4f, around: vec4f) -> vec4f {
    return batch.corner * around + batch.edge * h;
}

fn column_contribution(h: vec4f, above: f32, below: f32) -> vec4f {
    return contribution_of(h, vec4f(above, h.xyz) + vec4f(h.yzw, below));
}

// `left` and `right` are what the neighbouring blocks contribute.
fn step_row(h: vec4f, p: vec4f, around: vec4f, left: f32, right: f32) -> vec4f {
    let contribution = contribution_of(h, around);
    let next = vec4f(left, contribution.xyz) + vec4f(contribution.yzw, right) + batch.edge * around + batch.center * h - batch.back * p;
    if CLASSIC {
        return clamp(next, vec4f(-batch.limit), vec4f(batch.limit));
    }
    return next;
}

fn step_rows(h: mat4x4f, p: mat4x4f, above: vec4f, below: vec4f, me: u32) -> mat4x4f {
    let left = contributions[me + THREADS - 1u];
    let right = contributions[me + 1u];
    return mat4x4f(
        step_row(h[0], p[0], above + h[1], left.x, right.x),
        step_row(h[1], p[1], h[0] + h[2], left.y, right.y),
        step_row(h[2], p[2], h[1] + h[3], left.z, right.z),
        step_row(h[3], p[3], h[2] + below, left.w, right.w),
    );
}

// Most blocks are open water, and skip this.
fn damp(rows: mat4x4f, levels: vec4u) -> mat4x4f {
    if all(levels == vec4u(0u)) {
        return rows;
    }
    return mat4x4f(
        rows[0] * openness(levels.x),
        rows[1] * openness(levels.y),
        rows[2] * openness(levels.z),
        rows[3] * openness(levels.w),
    );
}

fn step_block(block: Block, me: u32) -> Block {
    // Threads on the tile's rim read some other thread's cells. That is wrong, but only in the halo.
    let h = block.h;
    rim_rows[me] = h[0];
    if me < THREADS - ACROSS {
        rim_rows[me + THREADS] = h[3];
    }
    workgroupBarrier();
    let above = rim_rows[me + THREADS - ACROSS];
    let below = rim_rows[me + ACROSS];
    contributions[me] = column_contribution(column(h, 0u), above.x, below.x);
    contributions[me + THREADS] = column_contribution(column(h, 3u), above.w, below.w);
    workgroupBarrier();

    var next: mat4x4f;
    // One branch is cheaper than the two in `damp`, but doubles the code.
    if TURN == 8u && all(block.levels == vec4u(0u)) {
        next = step_rows(h, block.p, above, below, me);
    } else {
        next = damp(step_rows(h, damp(block.p, block.levels), above, below, me), block.levels);
    }
    return Block(next, h, block.levels);
}

// Stamps what is due before `step`, and moves `next` past it.
fn stamp_due(block: Block, cell: vec2i, tile: u32, step: u32, next: ptr<function, u32>) -> Block {
    var stamped = block;
    for (; TURN == 1u && *next < batch.end_stamp && stamps[*next].tile == tile && stamps[*next].step == step; *next += 1u) {
        stamped = stamp_block(stamped, cell, stamps[*next]);
    }
    return stamped;
}

// The first cell of a thread's block, from the corner of its tile's core.
fn offset_of(me: u32) -> vec2i {
    return vec2i(vec2u(me % ACROSS, me / ACROSS) * 4u) - batch.halo;
}

@compute @workgroup_size(THREADS)
fn advance(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) me: u32) {
    let core_size = TILE - 2 * batch.halo;
    let core_corner = batch.stored.xy + vec2i(group.xy) * core_size;
    let cell = core_corner + offset_of(me);
    var block = load_block(cell);

    let tile = (group.y << 16u) | group.x;
    var stamp = 0u;
    if TURN == 1u {
        stamp = first_stamp_of(tile);
    }
    var step = 0u;
    loop {
        block = step_block(stamp_due(block, cell, tile, step, &stamp), me);
        if TURN >= 2u {
            block = step_block(block, me);
        }
        if TURN == 8u {
            block = step_block(step_block(step_block(block, me), me), me);
            block = step_block(step_block(step_block(block, me), me), me);
        }
        step += TURN;
        if TURN == 8u || step >= batch.steps {
            break;
        }
    }
    // The same cell, but worked out from the loop's count, so that no register has to keep it until here.
    let place = core_corner + offset_of(me + step - batch.steps);
    if inside(place, vec4i(core_corner, min(core_corner + core_size, batch.stored.zw))) {
        store_block(place, block);
    }
}
