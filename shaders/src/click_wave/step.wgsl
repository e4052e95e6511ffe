// Runs a batch of up to eight steps in one dispatch. Its twin is `solver/cpu.rs`.
//
// A workgroup loads a tile of 128 x 64 cells into registers, 4 x 8 to a thread, and steps it there. Wrong values creep
// in from the tile's rim by one cell a step, so only the core inside a halo is stored, and tiles overlap.
// A texel holds four cells of a row. A `mat4x4f` holds 4 x 4 cells, indexed by row.

override WRAP: bool = false;
override CLASSIC: bool = false;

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
@group(0) @binding(2) var damping: texture_2d<f32>;
@group(0) @binding(3) var heights: texture_2d<f32>;
@group(0) @binding(4) var previous: texture_2d<f32>;
@group(0) @binding(5) var next_heights: texture_storage_2d<rgba32float, write>;
@group(0) @binding(6) var next_previous: texture_storage_2d<rgba32float, write>;

const ACROSS = 32u;
const DOWN = 8u;
const THREADS = ACROSS * DOWN;
const TILE = vec2i(i32(ACROSS) * 4, i32(DOWN) * 8);

// Where neighbouring threads swap their rims: all of the 16 KB that WebGPU promises.
var<workgroup> rims: array<vec4f, THREADS * 4u>;

struct Row {
    h: vec4f,
    p: vec4f,
    open: vec4f,
}

struct Block {
    h: mat4x4f,
    p: mat4x4f,
    // 1 in open water, 0 in a wall, and between them where waves are absorbed.
    open: mat4x4f,
}

fn load_texel(cell: vec2i) -> Row {
    let texel = clamp(vec2i(cell.x >> 2u, cell.y), vec2i(0), vec2i(batch.cells.x - 1, batch.cells.y - 1) >> vec2u(2u, 0u));
    let level = textureLoad(damping, texel, 0);
    let in_grid = all(cell >= vec2i(0)) & all(cell < batch.cells);
    let held = inside(cell, batch.held);
    return Row(
        select(vec4f(0.0), textureLoad(heights, texel, 0), held),
        select(vec4f(0.0), textureLoad(previous, texel, 0), held),
        select(vec4f(0.0), 1.0 - level * level, in_grid),
    );
}

fn load_row(cell: vec2i) -> Row {
    if !WRAP {
        return load_texel(cell);
    }
    // The halo is narrower than the grid, so one turn makes the coordinates positive.
    let wrapped = (cell + batch.cells) % batch.cells;
    if (wrapped.x & 3) == 0 && wrapped.x + 4 <= batch.cells.x {
        return load_texel(wrapped);
    }
    var row: Row;
    for (var i = 0; i < 4; i++) {
        let x = (wrapped.x + i) % batch.cells.x;
        let source = load_texel(vec2i(x & ~3, wrapped.y));
        let lane = vec4f(vec4i(x & 3) == vec4i(0, 1, 2, 3));
        let shifted = vec3f(dot(source.h, lane), dot(source.p, lane), dot(source.open, lane));
        row = Row(vec4f(row.h.yzw, shifted.x), vec4f(row.p.yzw, shifted.y), vec4f(row.open.yzw, shifted.z));
    }
    return row;
}

fn load_block(cell: vec2i) -> Block {
    let a = load_row(cell);
    let b = load_row(cell + vec2i(0, 1));
    let c = load_row(cell + vec2i(0, 2));
    let d = load_row(cell + vec2i(0, 3));
    return Block(mat4x4f(a.h, b.h, c.h, d.h), mat4x4f(a.p, b.p, c.p, d.p), mat4x4f(a.open, b.open, c.open, d.open));
}

fn store_row(cell: vec2i, h: vec4f, p: vec4f) {
    if cell.y < batch.stored.w {
        textureStore(next_heights, vec2i(cell.x >> 2u, cell.y), h);
        textureStore(next_previous, vec2i(cell.x >> 2u, cell.y), p);
    }
}

fn store_block(cell: vec2i, core: vec4i, block: Block) {
    if inside(cell, core) && inside(cell, batch.stored) {
        store_row(cell, block.h[0], block.p[0]);
        store_row(cell + vec2i(0, 1), block.h[1], block.p[1]);
        store_row(cell + vec2i(0, 2), block.h[2], block.p[2]);
        store_row(cell + vec2i(0, 3), block.h[3], block.p[3]);
    }
}

fn stamp_row(h: vec4f, p: vec4f, open: vec4f, distance2: vec4f, stamp: Stamp) -> Row {
    let radius2 = stamp.radius * stamp.radius;
    if CLASSIC {
        let bump = stamp.height * cos(PI * sqrt(distance2) / stamp.radius);
        return Row(select(h, bump, (distance2 < vec4f(radius2)) & (open > vec4f(0.0))), p, open);
    }
    // The Laplacian of (1 - s)^6: smooth, and with as much water in its moat as in its peak.
    let s = min(distance2 * (1.0 / radius2), vec4f(1.0));
    let fall = (1.0 - s) * (1.0 - s);
    let bump = stamp.height * fall * fall * (1.0 - 6.0 * s) * open;
    return Row(h + bump, p + bump, open);
}

fn stamp_block(block: Block, cell: vec2i, stamp: Stamp) -> Block {
    let corner = vec2f(cell) - stamp.center;
    if any(abs(corner + 1.5) > vec2f(stamp.radius + 1.5)) {
        return block;
    }
    let dx = corner.x + vec4f(0.0, 1.0, 2.0, 3.0);
    let dy = corner.y + vec4f(0.0, 1.0, 2.0, 3.0);
    let a = stamp_row(block.h[0], block.p[0], block.open[0], dx * dx + dy.x * dy.x, stamp);
    let b = stamp_row(block.h[1], block.p[1], block.open[1], dx * dx + dy.y * dy.y, stamp);
    let c = stamp_row(block.h[2], block.p[2], block.open[2], dx * dx + dy.z * dy.z, stamp);
    let d = stamp_row(block.h[3], block.p[3], block.open[3], dx * dx + dy.w * dy.w, stamp);
    return Block(mat4x4f(a.h, b.h, c.h, d.h), mat4x4f(a.p, b.p, c.p, d.p), block.open);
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

// The sum of each cell's left and right neighbours.
fn beside(h: mat4x4f, left: vec4f, right: vec4f) -> mat4x4f {
    return mat4x4f(
        vec4f(left.x, h[0].xyz) + vec4f(h[0].yzw, right.x),
        vec4f(left.y, h[1].xyz) + vec4f(h[1].yzw, right.y),
        vec4f(left.z, h[2].xyz) + vec4f(h[2].yzw, right.z),
        vec4f(left.w, h[3].xyz) + vec4f(h[3].yzw, right.w),
    );
}

// What a row adds to the rows above and below it.
fn lend(h: vec4f, sides: vec4f) -> vec4f {
    return batch.corner * sides + batch.edge * h;
}

fn step_row(h: vec4f, p: vec4f, open: vec4f, sides: vec4f, lent: vec4f) -> vec4f {
    let next = lent + batch.edge * sides + batch.center * h - batch.back * (open * p);
    if CLASSIC {
        return open * clamp(next, vec4f(-batch.limit), vec4f(batch.limit));
    }
    return open * next;
}

fn step_block(block: Block, sides: mat4x4f, above: vec4f, below: vec4f) -> Block {
    let h = block.h;
    let lent = mat4x4f(lend(h[0], sides[0]), lend(h[1], sides[1]), lend(h[2], sides[2]), lend(h[3], sides[3]));
    let next = mat4x4f(
        step_row(h[0], block.p[0], block.open[0], sides[0], above + lent[1]),
        step_row(h[1], block.p[1], block.open[1], sides[1], lent[0] + lent[2]),
        step_row(h[2], block.p[2], block.open[2], sides[2], lent[1] + lent[3]),
        step_row(h[3], block.p[3], block.open[3], sides[3], lent[2] + below),
    );
    return Block(next, h, block.open);
}

@compute @workgroup_size(THREADS)
fn advance(
    @builtin(workgroup_id) group: vec3u,
    @builtin(local_invocation_index) me: u32,
) {
    let core_size = TILE - 2 * batch.halo;
    let core_corner = batch.stored.xy + vec2i(group.xy) * core_size;
    let upper_cell = core_corner - batch.halo + vec2i(vec2u(me % ACROSS * 4u, me / ACROSS * 8u));
    let lower_cell = upper_cell + vec2i(0, 4);
    var upper = load_block(upper_cell);
    var lower = load_block(lower_cell);

    // Threads on the tile's rim read from the far side. That is wrong, but only in the halo.
    let left = (me + THREADS - 1u) % THREADS;
    let right = (me + 1u) % THREADS;
    let up = (me + THREADS - ACROSS) % THREADS;
    let down = (me + ACROSS) % THREADS;

    let tile = (group.y << 16u) | group.x;
    var stamp = first_stamp_of(tile);
    for (var step = 0u; step < batch.steps; step++) {
        for (; stamp < batch.end_stamp && stamps[stamp].tile == tile && stamps[stamp].step == step; stamp++) {
            upper = stamp_block(upper, upper_cell, stamps[stamp]);
            lower = stamp_block(lower, lower_cell, stamps[stamp]);
        }

        rims[me] = column(upper.h, 0u);
        rims[me + THREADS] = column(upper.h, 3u);
        rims[me + THREADS * 2u] = column(lower.h, 0u);
        rims[me + THREADS * 3u] = column(lower.h, 3u);
        workgroupBarrier();
        let upper_sides = beside(upper.h, rims[left + THREADS], rims[right]);
        let lower_sides = beside(lower.h, rims[left + THREADS * 3u], rims[right + THREADS * 2u]);
        workgroupBarrier();
        rims[me] = lend(upper.h[0], upper_sides[0]);
        rims[me + THREADS] = lend(lower.h[3], lower_sides[3]);
        workgroupBarrier();
        let above = rims[up + THREADS];
        let below = rims[down];
        workgroupBarrier();

        let lent_down = lend(upper.h[3], upper_sides[3]);
        upper = step_block(upper, upper_sides, above, lend(lower.h[0], lower_sides[0]));
        lower = step_block(lower, lower_sides, lent_down, below);
    }

    let core = vec4i(core_corner, core_corner + core_size);
    store_block(upper_cell, core, upper);
    store_block(lower_cell, core, lower);
}
