// Copies depth into an integer texture, which even WebGL2 can render to. A multisampled source keeps its nearest
// sample, so that a pixel with any foreground in it counts as foreground.

import package::shared::covering::Covering;

override REVERSED_Z: bool = false;

// A plain load would do, but WebGL2 reads 0 from a depth texture unless its sampler says not to filter.
@group(0) @binding(0) var unfiltered: sampler;
@group(0) @binding(1) var single: texture_2d<f32>;
@group(0) @binding(2) var multisampled: texture_multisampled_2d<f32>;

@fragment
fn from_single(in: Covering) -> @location(0) u32 {
    return bitcast<u32>(textureSampleLevel(single, unfiltered, in.position.xy / vec2f(textureDimensions(single)), 0.0).r);
}

fn nearer(a: f32, b: f32) -> f32 {
    return select(min(a, b), max(a, b), REVERSED_Z);
}

fn nearer_of_two(pixel: vec2i, first: i32) -> f32 {
    return nearer(textureLoad(multisampled, pixel, first).r, textureLoad(multisampled, pixel, first + 1).r);
}

@fragment
fn from_multisampled(in: Covering) -> @location(0) u32 {
    let pixel = vec2i(in.position.xy);
    let count = i32(textureNumSamples(multisampled));
    // The usual four are loaded at once. In a loop, each load would wait for the last.
    var nearest = nearer(nearer_of_two(pixel, 0), nearer_of_two(pixel, min(count, 4) - 2));
    for (var i = 4; i < count; i += 2) {
        nearest = nearer(nearest, nearer_of_two(pixel, i));
    }
    return bitcast<u32>(nearest);
}
