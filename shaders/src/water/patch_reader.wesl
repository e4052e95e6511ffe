// Copies a patch's red and green into a texture of a known size and format, to be read back.

import package::shared::covering::Covering;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;

@fragment
fn fragment(in: Covering) -> @location(0) vec4f {
    return textureSampleLevel(source, bilinear, in.uv, 0.0);
}
