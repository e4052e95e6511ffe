// One step of the shallow-water equations on a staggered grid, after Stelling and Duinmeijer (2003). `cpu/step.rs` is
// the twin.
//
// A workgroup steps a tile, and works out one more cell on each side. A thread has four cells of a column, as a vec4f.

import package::flow::grid::{GRAVITY, SERIALS, TICKS_A_SECOND, TILE, cells, control, index_of, is_recent, job, stir};

@group(0) @binding(3) var<storage, read_write> next: array<vec4f>;

// In metres. Shallower water does not move, nor does a surface that is this nearly level.
const DRY = 1e-4;
const STILL = 1e-6;
// In cells a step. Under a quarter, no cell can lose more than it holds.
const FASTEST = 0.24;
// The square of the cells that a wave may cross in a step. Deeper water feels less gravity, and so stays stable.
const FASTEST_WAVE = 0.25;
// Haste is the square of the cell's side over the step that the water asks for: this times the square of its speed, or
// the second times its depth. Both leave it room to speed up.
const HASTE = vec2f(25.0, 44.0);

struct Pace {
    // The step over the cell's side.
    ratio: f32,
    // Gravity, times the step and the square of Manning's n.
    drag: f32,
}

struct Cells {
    depth: vec4f,
    x: vec4f,
    z: vec4f,
    ground: vec4f,
}

fn cells_at(index: u32) -> Cells {
    let rows = transpose(mat4x4f(cells[index], cells[index + job.stride], cells[index + 2u * job.stride], cells[index + 3u * job.stride]));
    return Cells(rows[0], rows[1], rows[2], rows[3]);
}

fn one_up(above: f32, own: vec4f) -> vec4f {
    return vec4f(above, own.xyz);
}

fn one_down(own: vec4f, below: f32) -> vec4f {
    return vec4f(own.yzw, below);
}

fn cells_up(above: vec4f, own: Cells) -> Cells {
    return Cells(one_up(above.x, own.depth), one_up(above.y, own.x), one_up(above.z, own.z), one_up(above.w, own.ground));
}

fn cells_down(own: Cells, below: vec4f) -> Cells {
    return Cells(one_down(own.depth, below.x), one_down(own.x, below.y), one_down(own.z, below.z), one_down(own.ground, below.w));
}

const ZERO = vec4f(0.0);

fn minmod(a: vec4f, b: vec4f) -> vec4f {
    return max(min(a, b), min(max(a, b), ZERO));
}

// The depth that a step moves through the face between `b` and `c`.
fn moved(a: Cells, b: Cells, c: Cells, d: Cells, speed: vec4f, pace: Pace) -> vec4f {
    let is_onward = speed > ZERO;
    let climb = c.ground - b.ground;
    let sill = climb - 0.5 * (minmod(b.ground - a.ground, climb) + minmod(climb, d.ground - c.ground));
    let slope = 0.5 * minmod(select(d.depth - c.depth, b.depth - a.depth, is_onward), c.depth - b.depth);
    let upwind = select(c.depth - slope + min(sill, ZERO), b.depth + slope - max(sill, ZERO), is_onward);
    // Rounded to the digits that both cells have, so that one gains just what the other loses. Without the `max`,
    // a driver would cancel the sum.
    let both = b.depth + c.depth;
    return max(pace.ratio * speed * max(upwind, ZERO) + both, ZERO) - both;
}

// A face, and what lies round it.
struct Face {
    speed: vec4f,
    // The speeds on the faces before and after it, and on those to either side.
    behind: vec4f,
    ahead: vec4f,
    left: vec4f,
    right: vec4f,
    // Twice what has moved from behind and on ahead, and the same from left to right.
    moved_behind: vec4f,
    moved_ahead: vec4f,
    moved_left: vec4f,
    moved_right: vec4f,
    // Four times the speed across it.
    crossing: vec4f,
    depth_behind: vec4f,
    depth_ahead: vec4f,
    climb: vec4f,
}

fn next_speed(face: Face, pace: Pace) -> vec4f {
    let own = face.speed;
    let per_depths = 1.0 / max(face.depth_behind + face.depth_ahead, vec4f(2.0 * DRY));
    // Where water speeds up it keeps its energy, and elsewhere its momentum.
    let from_behind = select(max(face.moved_behind, ZERO) * per_depths, (own + face.behind) * (0.5 * pace.ratio), (own > face.behind) & (face.behind >= ZERO));
    let from_ahead = select(min(face.moved_ahead, ZERO) * per_depths, (own + face.ahead) * (0.5 * pace.ratio), (own < face.ahead) & (face.ahead <= ZERO));
    let sideways = max(face.moved_left, ZERO) * (face.left - own) - min(face.moved_right, ZERO) * (face.right - own);
    let pull = min(vec4f(GRAVITY * pace.ratio), per_depths * (2.0 * FASTEST_WAVE / pace.ratio));
    let free = own + from_behind * (face.behind - own) - from_ahead * (face.ahead - own) + sideways * per_depths
        - pull * ((face.depth_ahead - face.depth_behind) + face.climb);

    let upwind = select(face.depth_ahead + min(face.climb, ZERO), face.depth_behind - max(face.climb, ZERO), free > ZERO);
    let thinness = exp2(log2(max(upwind, vec4f(DRY))) * (-4.0 / 3.0));
    let slowed = free / (1.0 + pace.drag * sqrt(free * free + face.crossing * face.crossing / 16.0) * thinness);
    let moves = (upwind > vec4f(DRY)) & (abs(slowed) > vec4f(STILL * GRAVITY * pace.ratio));
    return select(ZERO, clamp(slowed, vec4f(-FASTEST / pace.ratio), vec4f(FASTEST / pace.ratio)), moves);
}

fn haste_of(x: vec4f, z: vec4f, depth: vec4f) -> vec4f {
    let speed = max(abs(x), abs(z));
    return select(ZERO, max(HASTE.x * speed * speed, HASTE.y * depth), speed > ZERO);
}

const ACROSS = TILE + 2u;
const DOWN = ACROSS / 4u;
// The threads at the rim read past their neighbours, and what they work out from that is not used.
const SPARE = ACROSS + 1u;
const SHARED = ACROSS * DOWN + 2u * SPARE;

var<workgroup> moved_x: array<vec4f, SHARED>;
var<workgroup> moved_z: array<vec4f, SHARED>;
var<workgroup> depths: array<vec4f, SHARED>;
// The steps in this tick, or 0 if the tile has nothing to do.
var<workgroup> steps: u32;
var<workgroup> haste: atomic<u32>;
// A bit for each of the nine tiles round here that the next step has to run.
var<workgroup> stirring: atomic<u32>;

// A step reads cells this far away.
const REACH = 4u;

fn tiles_near(thread: vec2u) -> u32 {
    let columns = 2u | u32(thread.x <= REACH) | (u32(thread.x > TILE - REACH) << 2u);
    return columns * (8u | u32(4u * thread.y <= REACH) | (u32(4u * thread.y + 3u > TILE - REACH) << 6u));
}

fn plan(tile: vec2u) {
    let asked = ceil(sqrt(bitcast<f32>(atomicLoad(&control.hastes[job.turn]))) / (job.cell * TICKS_A_SECOND));
    let count = min(u32(asked) | 1u, job.most_steps);
    let is_awake = is_recent(atomicLoad(&control.tiles[tile.y * job.tiles.x + tile.x].stirred)) || job.rain > 0.0;
    steps = select(0u, count, is_awake && job.serial % SERIALS < count);
    atomicStore(&haste, 0u);
    atomicStore(&stirring, 0u);
    if all(tile == vec2u(0u)) {
        atomicStore(&control.hastes[(job.turn + 2u) % 3u], 0u);
    }
}

@compute @workgroup_size(ACROSS, DOWN)
fn step(@builtin(workgroup_id) tile: vec3u, @builtin(local_invocation_id) thread: vec3u, @builtin(local_invocation_index) number: u32) {
    if number == 0u {
        plan(tile.xy);
    }
    let count = workgroupUniformLoad(&steps);
    if count == 0u {
        return;
    }
    let seconds = 1.0 / (TICKS_A_SECOND * f32(count));
    let pace = Pace(seconds / job.cell, GRAVITY * seconds * job.friction);
    let cell = tile.xy * TILE + vec2u(thread.x, 4u * thread.y) - 1u;
    let index = index_of(cell);
    let place = number + SPARE;

    let own = cells_at(index);
    let west = cells_at(index - 1u);
    let east = cells_at(index + 1u);
    let north = cells_up(cells[index - job.stride], own);
    let south = cells_down(own, cells[index + 4u * job.stride]);
    let west_moved = moved(cells_at(index - 2u), west, own, east, own.x, pace);
    let north_moved = moved(cells_up(cells[index - 2u * job.stride], north), north, own, south, own.z, pace);
    moved_x[place] = west_moved;
    moved_z[place] = north_moved;
    let crossing_x = own.z + south.z + west.z + one_down(west.z, cells[index + 4u * job.stride - 1u].z);
    let crossing_z = own.x + north.x + east.x + one_up(cells[index - job.stride + 1u].y, east.x);
    workgroupBarrier();

    let east_moved = moved_x[place + 1u];
    let south_moved = one_down(north_moved, moved_z[place + ACROSS].x);
    let rows = vec4u(0u, 1u, 2u, 3u);
    let is_land = vec4(cell.x - 1u < job.cells.x) & (cell.y - 1u + rows < vec4u(job.cells.y));
    let gain = (west_moved - east_moved) + (north_moved - south_moved) + job.rain;
    let depth = select(ZERO, max(own.depth + gain, ZERO), is_land);
    depths[place] = depth;
    workgroupBarrier();

    let beside = moved_z[place - 1u];
    let x = next_speed(Face(
        own.x, west.x, east.x, north.x, south.x,
        moved_x[place - 1u] + west_moved, west_moved + east_moved,
        beside + north_moved, one_down(beside, moved_z[place + ACROSS - 1u].x) + south_moved,
        crossing_x, depths[place - 1u], depth, own.ground - west.ground,
    ), pace);
    let z = next_speed(Face(
        own.z, north.z, south.z, west.z, east.z,
        one_up(moved_z[place - ACROSS].w, north_moved) + north_moved, north_moved + south_moved,
        one_up(moved_x[place - ACROSS].w, west_moved) + west_moved, one_up(moved_x[place - ACROSS + 1u].w, east_moved) + east_moved,
        crossing_z, one_up(depths[place - ACROSS].w, depth), depth, own.ground - north.ground,
    ), pace);

    let is_own = vec4(thread.x - 1u < TILE) & (4u * thread.y - 1u + rows < vec4u(TILE));
    if is_own.x { next[index] = vec4f(depth.x, x.x, z.x, own.ground.x); }
    if is_own.y { next[index + job.stride] = vec4f(depth.y, x.y, z.y, own.ground.y); }
    if is_own.z { next[index + 2u * job.stride] = vec4f(depth.z, x.z, z.z, own.ground.z); }
    if is_own.w { next[index + 3u * job.stride] = vec4f(depth.w, x.w, z.w, own.ground.w); }

    // Where nothing moves and nothing has changed, both buffers agree, and the next step would do nothing.
    let hastes = select(ZERO, haste_of(x, z, depth), is_own);
    let most = max(max(hastes.x, hastes.y), max(hastes.z, hastes.w));
    if most > 0.0 || any(is_own & (abs(own.x) + abs(own.z) + abs(depth - own.depth) > ZERO)) {
        atomicMax(&haste, bitcast<u32>(most));
        atomicOr(&stirring, tiles_near(thread.xy));
    }
    workgroupBarrier();

    let is_last = job.serial % SERIALS + 1u == count;
    if number < 9u && ((atomicLoad(&stirring) >> number) & 1u) != 0u {
        stir(vec2i(tile.xy + vec2u(number % 3u, number / 3u)) - 1, select(job.serial, job.serial | (SERIALS - 1u), is_last) + 1u);
    }
    if number == 9u && is_last {
        atomicMax(&control.hastes[(job.turn + 1u) % 3u], atomicLoad(&haste));
    }
}
