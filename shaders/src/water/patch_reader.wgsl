// Copies a patch's red and green into a texture of a known size and format, to be read back.

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = covering_triangle(index);
    return Varyings(vec4f(uv_to_ndc(uv), 0.0, 1.0), uv);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    return textureSampleLevel(source, bilinear, in.uv, 0.0);
}
