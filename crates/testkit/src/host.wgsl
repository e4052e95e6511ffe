// Unlit solids, and a sky behind them.

struct Draw {
    clip_from_mesh: mat4x4f,
    color: vec4f,
}

@group(0) @binding(0) var<uniform> draw: Draw;
@group(0) @binding(1) var sky: texture_cube<f32>;
@group(0) @binding(2) var bilinear: sampler;

@vertex
fn vertex(@location(0) position: vec3f) -> @builtin(position) vec4f {
    return draw.clip_from_mesh * vec4f(position, 1.0);
}

@fragment
fn fragment() -> @location(0) vec4f {
    return draw.color;
}

struct Sky {
    @builtin(position) position: vec4f,
    @location(0) direction: vec3f,
}

// Here the matrix runs from clip space to a direction.
@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> Sky {
    let position = vec4f(vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.5, 1.0);
    return Sky(position, (draw.clip_from_mesh * position).xyz);
}

@fragment
fn sky_fragment(in: Sky) -> @location(0) vec4f {
    return textureSampleLevel(sky, bilinear, in.direction, 0.0) * draw.color;
}
