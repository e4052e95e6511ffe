// A cell's height, slopes and curvature, from a solver's own `height` and `job.scale`.
fn field_texel(cell: vec2i) -> vec4f {
    let h = height(cell);
    let before = vec2f(height(cell - vec2i(1, 0)), height(cell - vec2i(0, 1)));
    let after = vec2f(height(cell + vec2i(1, 0)), height(cell + vec2i(0, 1)));
    let slope = (after - before) * 0.5 * job.scale;
    let curvature = (before.x + before.y + after.x + after.y - 4.0 * h) * job.scale * job.scale;
    return clamp(vec4f(h, slope, curvature), vec4f(-6e4), vec4f(6e4));
}
