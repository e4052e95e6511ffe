// Turns heights into the public texture of height, slope and curvature. Its twin is `solver/cpu_field.rs`.

import package::click_wave::field_texel::field_texel;
import package::click_wave::state::texel_of;
import package::shared::math::inside;

struct Resolve {
    // The cells that `heights` holds, and those to write: left, top, right, bottom.
    held: vec4i,
    written: vec4i,
    cells: vec2i,
    // Cells in one unit of length.
    scale: f32,
    wrap: u32,
}

@group(0) @binding(0) var<uniform> job: Resolve;
@group(0) @binding(1) var heights: texture_2d<f32>;
@group(0) @binding(2) var field: texture_storage_2d<rgba16float, write>;

fn height(at: vec2i) -> f32 {
    var cell = clamp(at, vec2i(0), job.cells - 1);
    if job.wrap != 0u {
        cell = at + select(vec2i(0), job.cells, at < cell) - select(vec2i(0), job.cells, at > cell);
    }
    let four = textureLoad(heights, texel_of(cell, job.cells), 0);
    let two = select(four.xy, four.zw, (cell.x & 2) != 0);
    return select(0.0, select(two.x, two.y, (cell.x & 1) != 0), inside(cell, job.held));
}

@compute @workgroup_size(16, 8)
fn resolve(@builtin(global_invocation_id) id: vec3u) {
    let cell = job.written.xy + vec2i(id.xy);
    if !inside(cell, job.written) {
        return;
    }
    let before = vec2f(height(cell - vec2i(1, 0)), height(cell - vec2i(0, 1)));
    let after = vec2f(height(cell + vec2i(1, 0)), height(cell + vec2i(0, 1)));
    textureStore(field, cell, field_texel(height(cell), before, after, job.scale));
}
