// Reads the depth that a grab copied. `picture` is the grab's colour, which has the same size and rectangle.

import package::shared::picture::Picture;

// From the picture's UV to its pixels, moved by `shift` and kept inside it.
fn pixel_at(picture: Picture, uv: vec2f, shift: f32) -> vec2f {
    return clamp(uv * picture.size + shift, vec2f(0.5), picture.size - 0.5);
}

fn depth_of_pixel(depths: texture_2d<u32>, picture: Picture, pixel: vec2f) -> f32 {
    return bitcast<f32>(textureLoad(depths, vec2i(picture.corner + pixel), 0).r);
}

fn depth_at(depths: texture_2d<u32>, picture: Picture, uv: vec2f) -> f32 {
    return depth_of_pixel(depths, picture, pixel_at(picture, uv, 0.0));
}

// The nearest depth of the four pixels that a bilinear lookup at `uv` mixes.
fn nearest_depth_at(depths: texture_2d<u32>, picture: Picture, uv: vec2f, reversed_z: bool) -> f32 {
    let reach = vec4f(pixel_at(picture, uv, -0.499), pixel_at(picture, uv, 0.499));
    let around = vec4f(
        depth_of_pixel(depths, picture, reach.xy),
        depth_of_pixel(depths, picture, reach.zw),
        depth_of_pixel(depths, picture, reach.zy),
        depth_of_pixel(depths, picture, reach.xw),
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
