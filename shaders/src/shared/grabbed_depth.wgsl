// Reads the depth that a grab copied. `picture` is the grab's colour, which has the same size and rectangle.

fn depth_at(depths: texture_2d<u32>, picture: Picture, uv: vec2f) -> f32 {
    let size = picture.rect.zw * picture.texels;
    let pixel = picture.rect.xy * picture.texels + clamp(uv * size, vec2f(0.5), size - 0.5);
    return bitcast<f32>(textureLoad(depths, vec2i(pixel), 0).r);
}

// The nearest depth of the four pixels that a bilinear lookup at `uv` mixes.
fn nearest_depth_at(depths: texture_2d<u32>, picture: Picture, uv: vec2f, reversed_z: bool) -> f32 {
    let half = 0.499 / (picture.rect.zw * picture.texels);
    let around = vec4f(
        depth_at(depths, picture, uv - half),
        depth_at(depths, picture, uv + half),
        depth_at(depths, picture, uv + vec2f(half.x, -half.y)),
        depth_at(depths, picture, uv - vec2f(half.x, -half.y)),
    );
    let flip = select(1.0, -1.0, reversed_z);
    let pairs = min(around.xy * flip, around.zw * flip);
    return min(pairs.x, pairs.y) * flip;
}

fn is_nearer(depth: f32, than: f32, reversed_z: bool) -> bool {
    return select((depth < than), (depth > than), reversed_z);
}

// The distance from the camera's plane, with `terms` from `Camera::depth_terms`. It is finite even at infinity.
fn view_distance(depth: f32, terms: vec4f) -> f32 {
    return abs(terms.x * depth + terms.y) / max(abs(terms.z * depth + terms.w), 1e-9);
}
