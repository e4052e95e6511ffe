// Copies pixels from a texture that can be sampled but not copied.

import package::shared::covering::Covering;

@group(0) @binding(0) var source: texture_2d<f32>;

@fragment
fn fragment(in: Covering) -> @location(0) vec4f {
    return textureLoad(source, vec2i(in.position.xy), 0);
}
