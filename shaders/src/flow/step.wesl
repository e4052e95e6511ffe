// One step in one dispatch, on the tiles where anything moves.
//
// A thread walks down a few cells of a column, and keeps the rows behind it in registers. It swaps one value a row with
// its neighbours. The threads at either side, and a row before and after, only serve the others.

import package::flow::grid::{GRAVITY, SERIALS, TICKS_A_SECOND, TILE, cells, control, index_of, is_recent, job, stir};
import package::flow::scheme::{Face, Pace, haste_of, moved, next_speed};

@group(0) @binding(3) var<storage, read_write> next: array<vec4f>;

// Longer walks repeat less work, and shorter ones keep a small grid from waiting. A workgroup has two lines of threads.
const WALK = 5u;
const LINES = 2u;
const GROUPS_A_TILE = 3u;
const ACROSS = TILE + 2u;
const THREADS = ACROSS * LINES;

// What has moved into a cell along x and z, and the new depth of the cell before it. Rows use the two halves in turn.
var<workgroup> swapped: array<vec4f, 2u * THREADS + 2u>;
// The steps in this tick, or 0 if the tile has nothing to do.
var<workgroup> steps: u32;
var<workgroup> haste: atomic<u32>;
// A bit for each of the nine tiles round here that the next step has to run.
var<workgroup> stirring: atomic<u32>;

struct Row {
    own: vec4f,
    west: vec4f,
    east: vec4f,
    // Through the faces of the cell itself and of its western neighbour, and through its eastern face.
    moved: vec2f,
    moved_west: vec2f,
    moved_east: f32,
}

struct Walk {
    // Of the row that comes next.
    cell: vec2u,
    // In `swapped`.
    place: u32,
    is_own: bool,
    older: Row,
    old: Row,
    coming: vec4f,
    further: vec4f,
    // The new one of `older`.
    depth: f32,
    haste: f32,
    change: f32,
}

// Takes in a row, which completes the one before it.
fn walk_on(before: Walk, pace: Pace, turn: u32, writes: bool) -> Walk {
    var walk = before;
    let index = index_of(walk.cell);
    walk.coming = before.further;
    walk.further = cells[index + 2u * job.stride];
    let north = before.older;
    let row = before.old;
    var south = Row(before.coming, cells[index - 1u], cells[index + 1u], vec2f(), vec2f(), 0.0);
    south.moved = vec2f(
        moved(cells[index - 2u].xw, south.west.xw, south.own.xw, south.east.xw, south.own.y, pace),
        moved(north.own.xw, row.own.xw, south.own.xw, before.further.xw, south.own.z, pace),
    );
    let gain = (row.moved.x - row.moved_east) + (row.moved.y - south.moved.y) + job.rain;
    walk.depth = select(0.0, max(row.own.x + gain, 0.0), all(walk.cell - vec2u(1u, 2u) < job.cells));

    let place = walk.place + turn * THREADS;
    swapped[place] = vec4f(south.moved, walk.depth, 0.0);
    workgroupBarrier();
    let west = swapped[place - 1u];
    south.moved_west = west.xy;
    south.moved_east = swapped[place + 1u].x;

    if writes {
        let along_x = Face(
            row.own.y,
            vec4f(row.west.y, row.east.y, north.own.y, south.own.y),
            vec4f(row.moved_west.x, row.moved_east, row.moved_west.y, south.moved_west.y) + vec4f(row.moved.xxy, south.moved.y),
            (row.own.z + row.west.z) + (south.own.z + south.west.z),
            vec2f(west.z, walk.depth),
            row.own.w - row.west.w,
        );
        let along_z = Face(
            row.own.z,
            vec4f(north.own.z, south.own.z, row.west.z, row.east.z),
            vec4f(north.moved.y, south.moved.y, north.moved.x, north.moved_east) + vec4f(row.moved.yyx, row.moved_east),
            (north.own.y + north.east.y) + (row.own.y + row.east.y),
            vec2f(before.depth, walk.depth),
            row.own.w - north.own.w,
        );
        let speeds = vec2f(next_speed(along_x, pace), next_speed(along_z, pace));
        if walk.is_own {
            next[index - job.stride] = vec4f(walk.depth, speeds, row.own.w);
        }
        walk.haste = max(walk.haste, haste_of(speeds, walk.depth));
        walk.change += abs(row.own.y) + abs(row.own.z) + abs(walk.depth - row.own.x);
    }
    walk.older = row;
    walk.old = south;
    walk.cell.y++;
    return walk;
}

// A step reads cells this far away.
const REACH = 4u;

// For the walk that starts at this cell of a tile.
fn tiles_near(start: vec2u) -> u32 {
    let columns = 2u | u32(start.x < REACH) | (u32(start.x + REACH >= TILE) << 2u);
    return columns * (8u | u32(start.y < REACH) | (u32(start.y + WALK + REACH > TILE) << 6u));
}

fn plan(tile: vec2u) {
    let asked = ceil(sqrt(bitcast<f32>(atomicLoad(&control.hastes[job.turn]))) / (job.cell * TICKS_A_SECOND));
    let count = min(u32(asked) | 1u, job.most_steps);
    let is_awake = is_recent(atomicLoad(&control.tiles[tile.y * job.tiles.x + tile.x].stirred)) | (job.rain > 0.0);
    steps = select(0u, count, is_awake && job.serial % SERIALS < count);
    atomicStore(&haste, 0u);
    atomicStore(&stirring, 0u);
    if all(tile == vec2u(0u)) {
        atomicStore(&control.hastes[(job.turn + 2u) % 3u], 0u);
    }
}

@compute @workgroup_size(ACROSS, LINES)
fn step(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_id) thread: vec3u, @builtin(local_invocation_index) number: u32) {
    let tile = vec2u(group.x, group.y / GROUPS_A_TILE);
    if number == 0u {
        plan(tile);
    }
    let count = workgroupUniformLoad(&steps);
    if count == 0u {
        return;
    }
    let seconds = 1.0 / (TICKS_A_SECOND * f32(count));
    let pace = Pace(seconds / job.cell, GRAVITY * seconds * job.friction);
    let start = vec2u(thread.x - 1u, (group.y % GROUPS_A_TILE * LINES + thread.y) * WALK);

    var walk: Walk;
    walk.cell = tile * TILE + start - vec2u(0u, 1u);
    walk.place = number + 1u;
    walk.is_own = start.x < TILE;
    let index = index_of(walk.cell);
    walk.older.own = cells[index - 2u * job.stride];
    walk.old.own = cells[index - job.stride];
    walk.coming = cells[index];
    walk.further = cells[index + job.stride];
    // Spelled out, as wgpu's guard keeps a loop from being unrolled.
    walk = walk_on(walk_on(walk, pace, 0u, false), pace, 1u, false);
    walk = walk_on(walk_on(walk, pace, 0u, true), pace, 1u, true);
    walk = walk_on(walk_on(walk, pace, 0u, true), pace, 1u, true);
    walk = walk_on(walk, pace, 0u, true);

    // Where nothing moves and nothing has changed, both buffers agree, and the next step would do nothing.
    if walk.is_own && walk.haste + walk.change > 0.0 {
        atomicMax(&haste, bitcast<u32>(walk.haste));
        atomicOr(&stirring, tiles_near(start));
    }
    workgroupBarrier();
    let is_last = job.serial % SERIALS + 1u == count;
    if number < 9u && ((atomicLoad(&stirring) >> number) & 1u) != 0u {
        stir(vec2i(tile + vec2u(number % 3u, number / 3u)) - 1, select(job.serial, job.serial | (SERIALS - 1u), is_last) + 1u);
    }
    if number == 9u && is_last {
        atomicMax(&control.hastes[(job.turn + 1u) % 3u], atomicLoad(&haste));
    }
}
