// From the spectrum to the sea at one moment. `waves/spectral/transform.rs` is the twin on the CPU.
//
// A job is one cascade, or after those the pinch of the foam's cascade at up to eight ticks. Either has eight real
// fields, carried as four complex ones in two vectors.

import package::shared::math::TAU;
import package::water::sea::cascades::{FOAM_CASCADE, FOAM_LIVES, FOAM_TICKS, PHASE_BITS, SIDE};

const THREADS = 64u;
const TICK_JOB = 4u;
// Of the foam: what a tick leaves, and what counts as none.
const FOAM_KEPT = exp(-1.0 / FOAM_TICKS);
const FOAM_GONE = exp(-FOAM_LIVES);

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

var<workgroup> front: array<vec4f, SIDE + SIDE / 8u>;
var<workgroup> back: array<vec4f, SIDE + SIDE / 8u>;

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

// A thread's elements `thread + 64 i`. They are spelled out, as an array that a loop indexes would leave the registers.
struct Four {
    a: mat2x4f,
    b: mat2x4f,
    c: mat2x4f,
    d: mat2x4f,
}

fn butterfly(held: Four, thread: u32, span: u32) -> Four {
    let angle = TAU * f32(thread & (span - 1u)) / f32(4u * span);
    let once = vec2f(cos(angle), sin(angle));
    let twice = product(once, once);
    let b = turned(held.b, once);
    let c = turned(held.c, twice);
    let d = turned(held.d, product(once, twice));
    let even = array(held.a + c, held.a - c);
    let odd = array(b + d, times_i(b - d));
    return Four(even[0] + odd[0], even[1] + odd[1], even[0] - odd[0], even[1] - odd[1]);
}

// Every eighth place is left out, or the threads that write together would all hit the same banks of memory.
fn padded(index: u32) -> u32 {
    return index + (index >> 3u);
}

fn put(index: u32, element: mat2x4f) {
    front[padded(index)] = element[0];
    back[padded(index)] = element[1];
}

fn taken(index: u32) -> mat2x4f {
    return mat2x4f(front[padded(index)], back[padded(index)]);
}

fn stage(held: Four, thread: u32, span: u32) -> Four {
    let out = butterfly(held, thread, span);
    let first = (thread & ~(span - 1u)) * 4u + (thread & (span - 1u));
    workgroupBarrier();
    put(first, out.a);
    put(first + span, out.b);
    put(first + 2u * span, out.c);
    put(first + 3u * span, out.d);
    workgroupBarrier();
    return Four(taken(thread), taken(thread + THREADS), taken(thread + 2u * THREADS), taken(thread + 3u * THREADS));
}

// Stockham's inverse transform of radix 4.
fn fft(held: Four, thread: u32) -> Four {
    return butterfly(stage(stage(stage(held, thread, 1u), thread, 4u), thread, 16u), thread, 64u);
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

// The heights at four of the ticks. Those beyond the last are worked out too, and never read.
fn pinches(forth: vec2u, opposite: vec2u, half: u32) -> vec4f {
    if half * 4u >= step.ticks {
        return vec4f(0.0);
    }
    let turns = step.tick_turns[half];
    let first = pair(height_of(forth, opposite, turns.x), height_of(forth, opposite, turns.y));
    return vec4f(first, pair(height_of(forth, opposite, turns.z), height_of(forth, opposite, turns.w)));
}

fn terms(job: u32, x: u32, z: u32) -> mat2x4f {
    let first = cascade_of(job) * SIDE * SIDE;
    let forth = waves[first + x * SIDE + z];
    let opposite = waves[first + (SIDE - x) % SIDE * SIDE + (SIDE - z) % SIDE];
    let k = vec2f(vec2i(signed_index(x), signed_index(z))) * TAU / step.tiles[cascade_of(job)];
    let number = max(length(k), 1e-9);
    if job == TICK_JOB {
        return mat2x4f(pinches(forth, opposite, 0u), pinches(forth, opposite, 1u)) * number;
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
    let z = thread + vec4u(0u, 1u, 2u, 3u) * THREADS;
    let x = group.x;
    let held = fft(Four(terms(job, x, z.x), terms(job, x, z.y), terms(job, x, z.z), terms(job, x, z.w)), thread);
    fields[field_index(job, x, z.x)] = held.a;
    fields[field_index(job, x, z.y)] = held.b;
    fields[field_index(job, x, z.z)] = held.c;
    fields[field_index(job, x, z.w)] = held.d;
}

fn born(pinch: f32) -> f32 {
    return saturate(pinch * step.foam_gain - step.foam_threshold);
}

fn load_field(job: u32, x: u32, z: u32) -> mat2x4f {
    if has_waves(job, x) {
        return fields[field_index(job, x, z)];
    }
    return mat2x4f();
}

fn finish(job: u32, x: u32, z: u32, cell: mat2x4f) {
    if job != TICK_JOB {
        fields[field_index(job, x, z)] = cell;
        return;
    }
    var laid = foam[z * SIDE + x] * step.foam_kept;
    var left = cell;
    for (var tick = 0u; tick < step.ticks; tick++) {
        laid = max(laid * FOAM_KEPT, born(left[0].x));
        left = mat2x4f(vec4f(left[0].yzw, left[1].x), left[1].yzwx);
    }
    foam[z * SIDE + x] = laid;
}

@compute @workgroup_size(THREADS)
fn along_x(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
    let job = group.y + step.first_job;
    let x = thread + vec4u(0u, 1u, 2u, 3u) * THREADS;
    let z = group.x;
    let held = fft(Four(load_field(job, x.x, z), load_field(job, x.y, z), load_field(job, x.z, z), load_field(job, x.w, z)), thread);
    finish(job, x.x, z, held.a);
    finish(job, x.y, z, held.b);
    finish(job, x.z, z, held.c);
    finish(job, x.w, z, held.d);
}

fn mean_of_four(corner: u32, step: u32) -> vec4f {
    return (front[corner] + front[corner + step] + front[corner + 8u * step] + front[corner + 9u * step]) / 4.0;
}

fn store_texel(at: vec2u, layer: u32) -> vec4f {
    var texel = fields[field_index(layer % 4u, at.x, at.y)][layer / 4u];
    if layer == FOAM_CASCADE {
        texel.w = max(max(born(texel.w), foam[at.y * SIDE + at.x] * step.foam_left) - FOAM_GONE, 0.0) / (1.0 - FOAM_GONE);
    }
    textureStore(level_0, at, layer, texel);
    return texel;
}

// A thread stores four texels, and a workgroup all the levels of a block of 16 x 16.
@compute @workgroup_size(8, 8)
fn store(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
    let at = id.xy * 2u;
    let upper = store_texel(at, id.z) + store_texel(at + vec2u(1u, 0u), id.z);
    let sum = (upper + store_texel(at + vec2u(0u, 1u), id.z) + store_texel(at + 1u, id.z)) / 4.0;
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
