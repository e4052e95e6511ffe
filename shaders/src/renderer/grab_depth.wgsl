// Copies depth into an integer texture, which even WebGL2 can render to. A multisampled source keeps its nearest
// sample, so that a pixel with any foreground in it counts as foreground.

override REVERSED_Z: bool = false;

// A plain load would do, but WebGL2 reads 0 from a depth texture unless its sampler says not to filter.
@group(0) @binding(0) var unfiltered: sampler;
@group(0) @binding(1) var single: texture_2d<f32>;
@group(0) @binding(2) var multisampled: texture_multisampled_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(uv_to_ndc(covering_triangle(index)), 0.0, 1.0);
}

@fragment
fn from_single(@builtin(position) pixel: vec4f) -> @location(0) u32 {
    return bitcast<u32>(textureSampleLevel(single, unfiltered, pixel.xy / vec2f(textureDimensions(single)), 0.0).r);
}

@fragment
fn from_multisampled(@builtin(position) pixel: vec4f) -> @location(0) u32 {
    var nearest = textureLoad(multisampled, vec2i(pixel.xy), 0).r;
    for (var i = 1; i < i32(textureNumSamples(multisampled)); i++) {
        let depth = textureLoad(multisampled, vec2i(pixel.xy), i).r;
        nearest = select(min(nearest, depth), max(nearest, depth), REVERSED_Z);
    }
    return bitcast<u32>(nearest);
}
