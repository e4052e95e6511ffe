// The benchmark's baselines: the classic effects as they are usually written.

import package::shared::math::{PI, TAU, covering_triangle, direction_of, inside, uv_to_ndc};

// What each holds is said where it is used.
@group(0) @binding(0) var<uniform> items: array<vec4f, 128>;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;
@group(0) @binding(3) var state: texture_2d<f32>;
@group(0) @binding(4) var next_state: texture_storage_2d<rgba32float, write>;
@group(0) @binding(5) var<storage> heights: array<f32>;
@group(0) @binding(6) var<storage, read_write> previous: array<f32>;
@group(0) @binding(7) var<storage> wet: array<f32>;
@group(0) @binding(8) var<storage> now: array<f32>;
@group(0) @binding(9) var<storage, read_write> speeds: array<f32>;

fn is_within_rim(cell: vec2u) -> bool {
    return all(cell >= vec2u(1u)) && all(cell < vec2u(items[0].xy) - 1u);
}

fn stencil(i: u32) -> f32 {
    let above = i - u32(items[0].x);
    let below = i + u32(items[0].x);
    return (heights[above] + heights[below] + heights[i - 1u] + heights[i + 1u] - heights[i]) * 0.25
        + (heights[above - 1u] + heights[above + 1u] + heights[below - 1u] + heights[below + 1u]) * 0.0625;
}

// One term of the dispersive series. items[0]: width, height, keep, blur. items[1]: the pass.
@compute @workgroup_size(32, 8)
fn plain_term(@builtin(global_invocation_id) id: vec3u) {
    if is_within_rim(id.xy) {
        let i = id.y * u32(items[0].x) + id.x;
        let sum = wet[i] * dot(items[1].xyz, vec3f(now[i], stencil(i), -previous[i]));
        previous[i] = sum;
        if items[1].w > 0.0 {
            speeds[i] = sum - speeds[i];
        }
    }
}

// Adds the blurred speeds, which are in `heights`.
@compute @workgroup_size(32, 8)
fn plain_finish(@builtin(global_invocation_id) id: vec3u) {
    if is_within_rim(id.xy) {
        let i = id.y * u32(items[0].x) + id.x;
        previous[i] += wet[i] * items[0].z * mix(heights[i], stencil(i), items[0].w);
    }
}

// One step a dispatch, written over the older heights. items[0]: width, height, 1 - loss.
@compute @workgroup_size(32, 8)
fn plain_step(@builtin(global_invocation_id) id: vec3u) {
    let size = vec2u(items[0].xy);
    if any(id.xy < vec2u(1u)) || any(id.xy >= size - 1u) {
        return;
    }
    let i = id.y * size.x + id.x;
    let above = i - size.x;
    let below = i + size.x;
    let sum = heights[above - 1u] + heights[above] + heights[above + 1u] + heights[i - 1u] + heights[i + 1u]
        + heights[below - 1u] + heights[below] + heights[below + 1u];
    previous[i] = clamp(sum / 4.0 - previous[i], -1.0, 1.0) * items[0].z;
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat) item: vec4f,
}

@vertex
fn full_screen(@builtin(vertex_index) index: u32, @builtin(instance_index) item: u32) -> Varyings {
    let uv = covering_triangle(index);
    return Varyings(vec4f(uv_to_ndc(uv), 0.0, 1.0), uv, items[item]);
}

// The state is the height in red and the one before it in green. `center` is a cell.
fn dropped(cell: vec2i, center: vec2f) -> vec4f {
    let old = textureLoad(state, cell, 0);
    let r = distance(vec2f(cell), center);
    return vec4f(select(old.r, cos(PI * r / 20.0), r < 20.0), old.gba);
}

fn stepped(cell: vec2i) -> vec4f {
    if !inside(cell, vec4i(1, 1, vec2i(textureDimensions(state)) - 1)) {
        return vec4f(0.0);
    }
    let old = textureLoad(state, cell, 0);
    let sum = height(cell, -1, -1) + height(cell, 0, -1) + height(cell, 1, -1) + height(cell, -1, 0) + height(cell, 1, 0)
        + height(cell, -1, 1) + height(cell, 0, 1) + height(cell, 1, 1);
    return vec4f(clamp(sum / 4.0 - old.g, -1.0, 1.0) * 0.9975, old.r, 0.0, 0.0);
}

fn height(cell: vec2i, x: i32, y: i32) -> f32 {
    return textureLoad(state, cell + vec2i(x, y), 0).r;
}

@fragment
fn drop_pass(in: Varyings) -> @location(0) vec4f {
    return dropped(vec2i(in.position.xy), in.item.xy);
}

@fragment
fn step_pass(in: Varyings) -> @location(0) vec4f {
    return stepped(vec2i(in.position.xy));
}

@compute @workgroup_size(16, 16)
fn drop_dispatch(@builtin(global_invocation_id) id: vec3u) {
    textureStore(next_state, id.xy, dropped(vec2i(id.xy), items[0].xy));
}

@compute @workgroup_size(16, 16)
fn step_dispatch(@builtin(global_invocation_id) id: vec3u) {
    textureStore(next_state, id.xy, stepped(vec2i(id.xy)));
}

@fragment
fn refract_pass(in: Varyings) -> @location(0) vec4f {
    let cell = vec3f(1.0 / vec2f(textureDimensions(state)), 0.0);
    let before = vec2f(textureSample(state, bilinear, in.uv - cell.xz).r, textureSample(state, bilinear, in.uv - cell.zy).r);
    let after = vec2f(textureSample(state, bilinear, in.uv + cell.xz).r, textureSample(state, bilinear, in.uv + cell.zy).r);
    return textureSampleLevel(image, bilinear, in.uv + 0.025 * (before - after) / 2.0, 0.0);
}

@fragment
fn picture_pass(in: Varyings) -> @location(0) vec4f {
    return textureSample(image, bilinear, in.uv);
}

// An item is a centre, an age and an amplitude.
@fragment
fn ring_pass(in: Varyings) -> @location(0) vec4f {
    let size = vec2f(textureDimensions(image)) / f32(textureDimensions(image).y);
    let c = (in.uv - in.item.xy) * size;
    let phase = length(c) * 120.0 - 24.0 * in.item.z;
    let offset = direction_of(c) * sin(phase) * in.item.w * (1.0 - in.item.z) / size;
    return textureSampleLevel(image, bilinear, in.uv + select(vec2f(0.0), offset, phase <= 0.0), 0.0);
}

// An item is a centre and a radius along each axis, in screen UV.
@vertex
fn ripple_triangle(@builtin(vertex_index) index: u32, @builtin(instance_index) item: u32) -> Varyings {
    let angle = f32(index) * TAU / 3.0;
    let disc = vec2f(sin(angle), -cos(angle)) * 2.0;
    return Varyings(vec4f(uv_to_ndc(items[item].xy + disc * items[item].zw), 0.0, 1.0), disc, items[item]);
}

// The classic ripple at time 0, with power 2, period 12 and detail 10.
@fragment
fn ripple_pass(in: Varyings) -> @location(0) vec4f {
    let r = length(in.uv) * 0.2;
    if r >= 0.2 {
        discard;
    }
    let offset = 2.0 * direction_of(in.uv) * sin(120.0 * r % TAU / max(r * 10.0, 1e-5)) * 0.02 * (0.2 - r);
    return textureSampleLevel(image, bilinear, in.item.xy + in.uv * in.item.zw + offset, 0.0);
}
