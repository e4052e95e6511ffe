// Runs a batch of steps in one dispatch. Its twin is `solver/cpu_tile.rs`.
//
// A workgroup loads a tile of 64 x 64 cells into registers, 4 x 4 to a thread, and steps it there. Wrong values creep
// in from the tile's rim by one cell a step, so only the core inside a halo is stored, and tiles overlap.
// A texel holds four cells of a row. A `mat4x4f` holds 4 x 4 cells, indexed by row.

override WRAP: bool = false;
override CLASSIC: bool = false;
// Whether the batch has any stamps. Without their code, a thread needs fewer registers.
override STAMPS: bool = false;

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

// Where neighbouring threads swap their rims: all of the 16 KB that WebGPU promises.
var<workgroup> columns: array<vec4f, THREADS * 2u>;
var<workgroup> lent_rows: array<vec4f, THREADS * 2u>;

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

fn load_texel(cell: vec2i) -> Row {
    let texel = clamp(vec2i(cell.x >> 2u, cell.y), vec2i(0), (batch.cells - 1) >> vec2u(2u, 0u));
    let held = inside(cell, batch.held);
    return Row(
        select(vec4f(0.0), textureLoad(heights, texel, 0), held),
        select(vec4f(0.0), textureLoad(previous, texel, 0), held),
        // Beyond a grid that does not wrap, cells need no walls: its own rim keeps them 0.
        textureLoad(damping, texel, 0).r,
    );
}

fn load_row(cell: vec2i) -> Row {
    if !WRAP {
        return load_texel(cell);
    }
    // The halo is no wider than the grid, so one turn makes the coordinates positive.
    let wrapped = (cell + batch.cells) % batch.cells;
    if (wrapped.x & 3) == 0 && wrapped.x + 4 <= batch.cells.x {
        return load_texel(wrapped);
    }
    var row: Row;
    for (var i = 0; i < 4; i++) {
        let x = (wrapped.x + i) % batch.cells.x;
        let source = load_texel(vec2i(x & ~3, wrapped.y));
        let lane = vec4f(vec4i(x & 3) == vec4i(0, 1, 2, 3));
        let level = source.levels >> (8u * u32(x & 3));
        row = Row(vec4f(row.h.yzw, dot(source.h, lane)), vec4f(row.p.yzw, dot(source.p, lane)), (row.levels >> 8u) | (level << 24u));
    }
    return row;
}

fn block_of(a: Row, b: Row, c: Row, d: Row) -> Block {
    return Block(mat4x4f(a.h, b.h, c.h, d.h), mat4x4f(a.p, b.p, c.p, d.p), vec4u(a.levels, b.levels, c.levels, d.levels));
}

fn load_block(cell: vec2i) -> Block {
    return block_of(load_row(cell), load_row(cell + vec2i(0, 1)), load_row(cell + vec2i(0, 2)), load_row(cell + vec2i(0, 3)));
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

// The sum of each cell's left and right neighbours.
fn beside(h: vec4f, left: f32, right: f32) -> vec4f {
    return vec4f(left, h.xyz) + vec4f(h.yzw, right);
}

// What a row adds to the rows above and below it.
fn lend(h: vec4f, left: f32, right: f32) -> vec4f {
    return batch.corner * beside(h, left, right) + batch.edge * h;
}

fn step_row(h: vec4f, p: vec4f, left: f32, right: f32, lent: vec4f) -> vec4f {
    let next = lent + batch.edge * beside(h, left, right) + batch.center * h - batch.back * p;
    if CLASSIC {
        return clamp(next, vec4f(-batch.limit), vec4f(batch.limit));
    }
    return next;
}

// Most blocks are open water, and skip this.
fn damp(rows: mat4x4f, levels: vec4u) -> mat4x4f {
    if all(levels == vec4u(0u)) {
        return rows;
    }
    return mat4x4f(rows[0] * openness(levels.x), rows[1] * openness(levels.y), rows[2] * openness(levels.z), rows[3] * openness(levels.w));
}

fn step_block(block: Block, me: u32) -> Block {
    // Threads on the tile's rim read from its far side. That is wrong, but only in the halo.
    let h = block.h;
    columns[me] = column(h, 0u);
    columns[me + THREADS] = column(h, 3u);
    workgroupBarrier();
    let left = columns[(me + THREADS - 1u) % THREADS + THREADS];
    let right = columns[(me + 1u) % THREADS];
    lent_rows[me] = lend(h[0], left.x, right.x);
    lent_rows[me + THREADS] = lend(h[3], left.w, right.w);
    workgroupBarrier();
    let above = lent_rows[(me + THREADS - ACROSS) % THREADS + THREADS];
    let below = lent_rows[(me + ACROSS) % THREADS];

    let p = damp(block.p, block.levels);
    let lent = mat4x4f(lend(h[0], left.x, right.x), lend(h[1], left.y, right.y), lend(h[2], left.z, right.z), lend(h[3], left.w, right.w));
    let next = mat4x4f(
        step_row(h[0], p[0], left.x, right.x, above + lent[1]),
        step_row(h[1], p[1], left.y, right.y, lent[0] + lent[2]),
        step_row(h[2], p[2], left.z, right.z, lent[1] + lent[3]),
        step_row(h[3], p[3], left.w, right.w, lent[2] + below),
    );
    return Block(damp(next, block.levels), h, block.levels);
}

// Stamps what is due before `step`, and moves `next` past it.
fn stamp_due(block: Block, cell: vec2i, tile: u32, step: u32, next: ptr<function, u32>) -> Block {
    var stamped = block;
    for (; STAMPS && *next < batch.end_stamp && stamps[*next].tile == tile && stamps[*next].step == step; *next += 1u) {
        stamped = stamp_block(stamped, cell, stamps[*next]);
    }
    return stamped;
}

@compute @workgroup_size(THREADS)
fn advance(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) me: u32) {
    let core_size = TILE - 2 * batch.halo;
    let core_corner = batch.stored.xy + vec2i(group.xy) * core_size;
    let cell = core_corner - batch.halo + vec2i(vec2u(me % ACROSS, me / ACROSS) * 4u);
    var block = load_block(cell);

    let tile = (group.y << 16u) | group.x;
    var stamp = 0u;
    if STAMPS {
        stamp = first_stamp_of(tile);
    }
    // Two steps a turn bring `h` and `p` back to their own registers, with nothing to move.
    for (var step = 0u; step < batch.steps; step += 2u) {
        block = step_block(stamp_due(block, cell, tile, step, &stamp), me);
        if step + 1u == batch.steps {
            break;
        }
        block = step_block(stamp_due(block, cell, tile, step + 1u, &stamp), me);
    }
    store_block(cell, vec4i(core_corner, core_corner + core_size), block);
}
