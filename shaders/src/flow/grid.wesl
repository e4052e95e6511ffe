// What flow's kernels share. `gpu/mod.rs` lays the buffers out.
//
// A cell holds its depth, the speeds on its faces towards -x and -z, and its ground. A ring of cells that stay dry lies
// round the land, and beyond that there is padding, so no lookup needs a check.

struct Pass {
    // Of the land.
    cells: vec2u,
    tiles: vec2u,
    stride: u32,
    // `SERIALS` for each tick so far, and then the step within this one.
    serial: u32,
    // Which of `hastes` the last tick wrote.
    turn: u32,
    // Odd, so that a tick always ends in the other buffer.
    most_steps: u32,
    cell: f32,
    // The square of Manning's n.
    friction: f32,
    // In metres, for this step or these traces.
    rain: f32,
    // Tiles that were busy within this many serials take part.
    since: u32,
    // The changes to make. For the field, the tile to start from and the room in the outbox.
    first: u32,
    count: u32,
    // Of a coast: by how many cells its grid moves.
    shift: vec2i,
    // The sea's level, how far it has come from one frame of its nodes to the next, and where each of those starts.
    level: f32,
    blend: f32,
    frames: vec2u,
    // The nodes in a row, and the cells from one to the next.
    nodes: u32,
    node_step: u32,
    unused: vec2u,
}

struct Tile {
    // The serial of the last step that has to run here, and of the last traces that changed.
    stirred: atomic<u32>,
    marked: atomic<u32>,
    // 1 until the CPU has been sent its field.
    unsent: atomic<u32>,
}

struct Control {
    // The bits of the greatest haste in three ticks: the last, this one and the next.
    hastes: array<atomic<u32>, 4>,
    tiles: array<Tile>,
}

@group(0) @binding(0) var<uniform> job: Pass;
@group(0) @binding(1) var<storage, read_write> control: Control;
@group(0) @binding(2) var<storage> cells: array<vec4f>;

// The water is the surf of a coast.
override SURF: bool = false;

const GRAVITY = 9.81;
const TICKS_A_SECOND = 60.0;
const SERIALS = 64u;
const TILE = 30u;
const PADDING = 4u;
// The ground of the padding and of a wall. No water gets over it.
const WALL = 1e6;

fn index_of(cell: vec2u) -> u32 {
    return (cell.y + PADDING) * job.stride + cell.x + PADDING;
}

// A serial may lie a tick ahead, and they wrap round.
fn is_recent(serial: u32) -> bool {
    return serial - job.serial + job.since <= job.since + SERIALS;
}

fn was_busy(tile: u32) -> bool {
    return is_recent(atomicLoad(&control.tiles[tile].stirred)) || is_recent(atomicLoad(&control.tiles[tile].marked));
}

fn stir(tile: vec2i, until: u32) {
    if all(vec2u(tile) < job.tiles) {
        atomicStore(&control.tiles[u32(tile.y) * job.tiles.x + u32(tile.x)].stirred, until);
    }
}
