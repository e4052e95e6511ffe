// flow's scheme in three plain passes, a thread to a cell. The grid has a rim of walls two cells wide.

struct Numbers {
    side: f32,
    ratio: f32,
    drag: f32,
    unused: f32,
}

@group(0) @binding(0) var<uniform> numbers: Numbers;
@group(0) @binding(1) var<storage> ground: array<f32>;
@group(0) @binding(2) var<storage, read_write> depth: array<f32>;
@group(0) @binding(3) var<storage> speeds: array<vec2f>;
@group(0) @binding(4) var<storage, read_write> next_speeds: array<vec2f>;
@group(0) @binding(5) var<storage, read_write> discharges: array<vec2f>;

fn index_of(thread: vec2u) -> u32 {
    return (thread.y + 2u) * (u32(numbers.side) + 4u) + thread.x + 2u;
}

fn half_slope(a: f32, b: f32) -> f32 {
    return 0.5 * max(min(a, b), min(max(a, b), 0.0));
}

fn discharge(i: u32, on: u32, speed: f32) -> f32 {
    let climb = ground[i] - ground[i - on];
    let sill = climb - half_slope(ground[i - on] - ground[i - 2u * on], climb) - half_slope(climb, ground[i + on] - ground[i]);
    let rise = depth[i] - depth[i - on];
    if speed > 0.0 {
        return speed * max(depth[i - on] + half_slope(depth[i - on] - depth[i - 2u * on], rise) - max(sill, 0.0), 0.0);
    }
    return speed * max(depth[i] - half_slope(rise, depth[i + on] - depth[i]) + min(sill, 0.0), 0.0);
}

@compute @workgroup_size(32, 8)
fn plain_discharge(@builtin(global_invocation_id) thread: vec3u) {
    let i = index_of(thread.xy);
    discharges[i] = vec2f(discharge(i, 1u, speeds[i].x), discharge(i, u32(numbers.side) + 4u, speeds[i].y));
}

@compute @workgroup_size(32, 8)
fn plain_mass(@builtin(global_invocation_id) thread: vec3u) {
    let i = index_of(thread.xy);
    let below = i + u32(numbers.side) + 4u;
    depth[i] -= numbers.ratio * (discharges[i + 1u].x - discharges[i].x + discharges[below].y - discharges[i].y);
}

fn accelerate(i: u32, on: u32, aside: u32, axis: u32) -> f32 {
    let other = 1u - axis;
    let own = speeds[i][axis];
    let behind = speeds[i - on][axis];
    let ahead = speeds[i + on][axis];
    let per_depths = 1.0 / max(depth[i - on] + depth[i], 2e-4);
    let from_behind = select(max(discharges[i - on][axis] + discharges[i][axis], 0.0) * per_depths, 0.5 * (own + behind), own > behind && behind >= 0.0);
    let from_ahead = select(min(discharges[i][axis] + discharges[i + on][axis], 0.0) * per_depths, 0.5 * (own + ahead), own < ahead && ahead <= 0.0);
    let sideways = max(discharges[i - on][other] + discharges[i][other], 0.0) * (speeds[i - aside][axis] - own)
        - min(discharges[i - on + aside][other] + discharges[i + aside][other], 0.0) * (speeds[i + aside][axis] - own);
    let climb = ground[i] - ground[i - on];
    let free = own + numbers.ratio * (from_behind * (behind - own) - from_ahead * (ahead - own) + sideways * per_depths - 9.81 * (depth[i] - depth[i - on] + climb));
    let upwind = select(depth[i] + min(climb, 0.0), depth[i - on] - max(climb, 0.0), free > 0.0);
    let crossing = 0.25 * (speeds[i - on][other] + speeds[i][other] + speeds[i - on + aside][other] + speeds[i + aside][other]);
    let slowed = free / (1.0 + numbers.drag * length(vec2f(free, crossing)) * pow(max(upwind, 1e-4), -4.0 / 3.0));
    return select(0.0, clamp(slowed, -0.24 / numbers.ratio, 0.24 / numbers.ratio), upwind > 1e-4);
}

@compute @workgroup_size(32, 8)
fn plain_speed(@builtin(global_invocation_id) thread: vec3u) {
    let i = index_of(thread.xy);
    let stride = u32(numbers.side) + 4u;
    next_speeds[i] = vec2f(accelerate(i, 1u, stride, 0u), accelerate(i, stride, 1u, 1u));
}
