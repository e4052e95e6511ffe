// The effects draw premultiplied colour, and Bevy's sprites and materials take straight alpha.

@group(0) @binding(0) var drawn: texture_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let color = textureLoad(drawn, vec2u(position.xy), 0);
    return vec4f(color.rgb / max(color.a, 1e-6), color.a);
}
