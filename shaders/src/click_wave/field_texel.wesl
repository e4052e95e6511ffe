// The largest f16, with some room.
const LARGEST = 6e4;

// A cell's height, slopes and curvature. `before` and `after` are its neighbours' heights along x and y, and `scale` is
// the cells in one unit of length.
fn field_texel(h: f32, before: vec2f, after: vec2f, scale: f32) -> vec4f {
    let slope = (after - before) * 0.5 * scale;
    let curvature = (before.x + before.y + after.x + after.y - 4.0 * h) * scale * scale;
    return clamp(vec4f(h, slope, curvature), vec4f(-LARGEST), vec4f(LARGEST));
}
