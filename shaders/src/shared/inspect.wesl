// The debug views. The numbers are those of `Inspect` in Rust.

import package::shared::color::srgb_to_linear;

override INSPECT: u32 = 0u;

// `height` runs from about -1 to 1, `slope` is along u and v, and `offset` is in UV.
fn inspect(height: f32, slope: vec2f, offset: vec2f) -> vec4f {
    var shown = vec3f(height);
    if INSPECT == 2u {
        shown = normalize(vec3f(-slope.x, slope.y, 1.0));
    } else if INSPECT == 3u {
        shown = vec3f(offset * 40.0, 0.0);
    }
    return vec4f(srgb_to_linear(saturate(shown * 0.5 + 0.5)), 1.0);
}
