// The vertex stage of a pass that covers its target, and wants the uv of each pixel.

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = covering_triangle(index);
    return Varyings(vec4f(uv_to_ndc(uv), 0.0, 1.0), uv);
}
