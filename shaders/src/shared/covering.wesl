// The vertex stage of a pass that covers its target.

import package::shared::math::{covering_triangle, uv_to_ndc};

struct Covering {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn covering_vertex(@builtin(vertex_index) index: u32) -> Covering {
    let uv = covering_triangle(index);
    return Covering(vec4f(uv_to_ndc(uv), 0.0, 1.0), uv);
}
