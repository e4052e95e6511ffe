// Copies pixels from a texture that can be sampled but not copied.

@group(0) @binding(0) var source: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(uv_to_ndc(covering_triangle(index)), 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return textureLoad(source, vec2i(pixel.xy), 0);
}
