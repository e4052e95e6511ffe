// From the spectrum to the sea at one moment. `waves/spectral/transform.rs` is the twin on the CPU.
//
// A job is one cascade, or after those the pinch of the foam's cascade at up to eight ticks. Either has eight real
// fields, carried as four complex ones in two vectors.

const SIDE = 256u;
const THREADS = 64u;
const TICK_JOB = 4u;
const FOAM_CASCADE = 1u;
const PHASE_BITS = 12u;
// Of the foam: what a tick leaves, and what counts as none.
const FOAM_KEPT = exp(-1.0 / 30.0);
const FOAM_GONE = exp(-4.0);

struct Step {
    // Shares of the spectrum's period, of 2³².
    tick_turns: array<vec4u, 2>,
    tiles: vec4f,
    most_waves: vec4u,
    turn: u32,
    chop: f32,
    foam_gain: f32,
    foam_threshold: f32,
    ticks: u32,
    first_job: u32,
    // 0 to start the foam afresh.
    foam_kept: f32,
    foam_left: f32,
}

@group(0) @binding(0) var<uniform> step: Step;
// The bits of half of each wave's amplitude, and its timing.
@group(0) @binding(1) var<storage> waves: array<vec2u>;
@group(0) @binding(2) var<storage, read_write> fields: array<mat2x4f>;
@group(0) @binding(3) var<storage, read_write> foam: array<f32>;
@group(0) @binding(4) var level_0: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(5) var level_1: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(6) var level_2: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(7) var level_3: texture_storage_2d_array<rgba16float, write>;

var<workgroup> front: array<vec4f, SIDE>;
var<workgroup> back: array<vec4f, SIDE>;

fn times_i(a: mat2x4f) -> mat2x4f {
    const SIGNS = vec4f(-1.0, 1.0, -1.0, 1.0);
    return mat2x4f(a[0].yxwz * SIGNS, a[1].yxwz * SIGNS);
}

fn turned(a: mat2x4f, by: vec2f) -> mat2x4f {
    return a * by.x + times_i(a) * by.y;
}

fn product(a: vec2f, b: vec2f) -> vec2f {
    return a * b.x + vec2f(-a.y, a.x) * b.y;
}

// Stockham's inverse transform of radix 4. Before and after, a thread holds elements `thread + 64 i`.
fn fft(thread: u32, held: ptr<function, array<mat2x4f, 4>>) {
    for (var span = 1u; span < SIDE; span *= 4u) {
        let place = thread % span;
        let angle = TAU * f32(place) / f32(4u * span);
        let once = vec2f(cos(angle), sin(angle));
        let twice = product(once, once);
        let b = turned((*held)[1], once);
        let c = turned((*held)[2], twice);
        let d = turned((*held)[3], product(once, twice));
        let even = array((*held)[0] + c, (*held)[0] - c);
        let odd = array(b + d, times_i(b - d));
        *held = array(even[0] + odd[0], even[1] + odd[1], even[0] - odd[0], even[1] - odd[1]);
        if span < THREADS {
            for (var i = 0u; i < 4u; i++) {
                let to = (thread - place) * 4u + place + i * span;
                front[to] = (*held)[i][0];
                back[to] = (*held)[i][1];
            }
            workgroupBarrier();
            for (var i = 0u; i < 4u; i++) {
                (*held)[i] = mat2x4f(front[thread + i * THREADS], back[thread + i * THREADS]);
            }
            workgroupBarrier();
        }
    }
}

fn signed_index(index: u32) -> i32 {
    return i32(index << 24u) >> 24u;
}

fn cascade_of(job: u32) -> u32 {
    return select(job, FOAM_CASCADE, job == TICK_JOB);
}

fn has_waves(job: u32, index: u32) -> bool {
    return u32(abs(signed_index(index))) <= step.most_waves[cascade_of(job)];
}

// Whole numbers wrap exactly, so the phase is as good after a month as at the start.
fn phasor(wave: vec2u, turn: u32) -> vec2f {
    let angle = f32(bitcast<i32>((wave.y << (32u - PHASE_BITS)) - (wave.y >> PHASE_BITS) * turn)) * (TAU / 4294967296.0);
    return bitcast<f32>(wave.x) * vec2f(cos(angle), sin(angle));
}

fn height_of(forth: vec2u, opposite: vec2u, turn: u32) -> vec2f {
    return phasor(forth, turn) + phasor(opposite, turn) * vec2f(1.0, -1.0);
}

// Two real fields as one complex one.
fn pair(a: vec2f, b: vec2f) -> vec2f {
    return a + vec2f(-b.y, b.x);
}

fn terms(job: u32, x: u32, z: u32) -> mat2x4f {
    let first = cascade_of(job) * SIDE * SIDE;
    let forth = waves[first + x * SIDE + z];
    let opposite = waves[first + (SIDE - x) % SIDE * SIDE + (SIDE - z) % SIDE];
    let k = vec2f(vec2i(signed_index(x), signed_index(z))) * TAU / step.tiles[cascade_of(job)];
    let number = max(length(k), 1e-9);
    if job == TICK_JOB {
        var pinches: array<vec2f, 8>;
        for (var tick = 0u; tick < step.ticks; tick++) {
            pinches[tick] = height_of(forth, opposite, step.tick_turns[tick / 4u][tick % 4u]) * number;
        }
        return mat2x4f(
            vec4f(pair(pinches[0], pinches[1]), pair(pinches[2], pinches[3])),
            vec4f(pair(pinches[4], pinches[5]), pair(pinches[6], pinches[7])),
        );
    }
    let height = height_of(forth, opposite, step.turn);
    let rise = vec2f(-height.y, height.x);
    let sideways = k * step.chop / number;
    return mat2x4f(
        vec4f(pair(rise * sideways.x, height), pair(rise * sideways.y, height * number)),
        vec4f(pair(rise * k.x, rise * k.y), pair(height * -sideways.x * k.x, height * -sideways.y * k.y)),
    );
}

fn field_index(job: u32, x: u32, z: u32) -> u32 {
    return (job * SIDE + z) * SIDE + x;
}

@compute @workgroup_size(THREADS)
fn along_z(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let job = group.y + step.first_job;
    if !has_waves(job, group.x) {
        return;
    }
    var held: array<mat2x4f, 4>;
    for (var i = 0u; i < 4u; i++) {
        held[i] = terms(job, group.x, thread + i * THREADS);
    }
    fft(thread, &held);
    for (var i = 0u; i < 4u; i++) {
        fields[field_index(job, group.x, thread + i * THREADS)] = held[i];
    }
}

fn born(pinch: f32) -> f32 {
    return saturate(pinch * step.foam_gain - step.foam_threshold);
}

@compute @workgroup_size(THREADS)
fn along_x(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let job = group.y + step.first_job;
    var held: array<mat2x4f, 4>;
    for (var i = 0u; i < 4u; i++) {
        if has_waves(job, thread + i * THREADS) {
            held[i] = fields[field_index(job, thread + i * THREADS, group.x)];
        }
    }
    fft(thread, &held);
    for (var i = 0u; i < 4u; i++) {
        let x = thread + i * THREADS;
        if job != TICK_JOB {
            fields[field_index(job, x, group.x)] = held[i];
            continue;
        }
        var pinches = held[i];
        var laid = foam[group.x * SIDE + x] * step.foam_kept;
        for (var tick = 0u; tick < step.ticks; tick++) {
            laid = max(laid * FOAM_KEPT, born(pinches[tick / 4u][tick % 4u]));
        }
        foam[group.x * SIDE + x] = laid;
    }
}

fn mean_of_four(corner: u32, step: u32) -> vec4f {
    return (front[corner] + front[corner + step] + front[corner + 8u * step] + front[corner + 9u * step]) / 4.0;
}

// A thread stores four texels, and a workgroup all the levels of a block of 16 x 16.
@compute @workgroup_size(8, 8)
fn store(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    var sum = vec4f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let at = id.xy * 2u + vec2u(i & 1u, i >> 1u);
        var texel = fields[field_index(id.z % 4u, at.x, at.y)][id.z / 4u];
        if id.z == FOAM_CASCADE {
            texel.w = max(max(born(texel.w), foam[at.y * SIDE + at.x] * step.foam_left) - FOAM_GONE, 0.0) / (1.0 - FOAM_GONE);
        }
        textureStore(level_0, at, id.z, texel);
        sum += texel / 4.0;
    }
    textureStore(level_1, id.xy, id.z, sum);
    front[thread] = sum;
    workgroupBarrier();
    if all(id.xy % 2u == vec2u(0u)) {
        front[thread] = mean_of_four(thread, 1u);
        textureStore(level_2, id.xy / 2u, id.z, front[thread]);
    }
    workgroupBarrier();
    if all(id.xy % 4u == vec2u(0u)) {
        textureStore(level_3, id.xy / 4u, id.z, mean_of_four(thread, 2u));
    }
}
