// A sea as it is usually made: a pass for the spectrum, one for each radix-2 stage of the transform, and one to store.
// It has the same four cascades of eight fields, packed in pairs, but no mip levels.

import package::shared::math::PI;

const SIDE = 256u;

struct Stage {
    // The distance between the two outputs of a butterfly, and between neighbours along the axis.
    span: u32,
    stride: u32,
    time: f32,
    unused: u32,
}

@group(0) @binding(0) var<uniform> stage: Stage;
@group(0) @binding(1) var<storage> source: array<mat2x4f>;
@group(0) @binding(2) var<storage, read_write> fields: array<mat2x4f>;
@group(0) @binding(3) var<storage> amplitudes: array<vec4f>;
@group(0) @binding(4) var maps: texture_storage_2d_array<rgba16float, write>;
@group(0) @binding(5) var<storage, read_write> foam: array<f32>;

fn turned(a: vec4f, angle: f32) -> vec4f {
    return a * cos(angle) + a.yxwz * vec4f(-1.0, 1.0, -1.0, 1.0) * sin(angle);
}

fn index_of(id: vec3u) -> u32 {
    return (id.z * SIDE + id.y) * SIDE + id.x;
}

@compute @workgroup_size(32, 8)
fn spectrum(@builtin(global_invocation_id) id: vec3u) {
    let k = (vec2f(id.xy) - 127.5) * 0.02 * exp2(2.0 * f32(id.z));
    let both = turned(amplitudes[index_of(id)], sqrt(9.81 * length(k)) * stage.time);
    let h = both.xy + both.zw * vec2f(1.0, -1.0);
    let i_h = vec2f(-h.y, h.x);
    let n = normalize(k);
    fields[index_of(id)] = mat2x4f(
        vec4f(i_h * (n.x + 1.0), i_h * (n.y + length(k))),
        vec4f(i_h * k.x - h * k.y, -h * n.x * k.x - i_h * n.y * k.y),
    );
}

// Stockham's order, so that no pass has to reverse bits. `id.x` runs along memory for both axes.
@compute @workgroup_size(32, 8)
fn butterfly(@builtin(global_invocation_id) id: vec3u) {
    let along = select(id.y, id.x, stage.stride == 1u);
    let line = id.z * SIDE * SIDE + select(id.x, id.y * SIDE, stage.stride == 1u);
    let place = along % stage.span;
    let a = source[line + along * stage.stride];
    let b = source[line + (along + SIDE / 2u) * stage.stride];
    let angle = PI * f32(place) / f32(stage.span);
    let twisted = mat2x4f(turned(b[0], angle), turned(b[1], angle));
    let first = line + ((along - place) * 2u + place) * stage.stride;
    fields[first] = a + twisted;
    fields[first + stage.span * stage.stride] = a - twisted;
}

@compute @workgroup_size(32, 8)
fn store(@builtin(global_invocation_id) id: vec3u) {
    var cell = source[index_of(id)];
    if id.z == 1u {
        cell[0].w = max(foam[id.y * SIDE + id.x] * 0.99, saturate(cell[0].w - 0.5));
        foam[id.y * SIDE + id.x] = cell[0].w;
    }
    textureStore(maps, id.xy, id.z, cell[0]);
    textureStore(maps, id.xy, id.z + 4u, cell[1]);
}
