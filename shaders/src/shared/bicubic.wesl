// A cubic B-spline from four bilinear lookups. Magnified, it shows none of the creases that one lookup has.
fn bicubic(image: texture_2d<f32>, bilinear: sampler, uv: vec2f) -> vec4f {
    let size = vec2f(textureDimensions(image));
    let corner = floor(uv * size - 0.5);
    let t = uv * size - 0.5 - corner;
    let u = 1.0 - t;
    let inner = mat2x2f(4.0 - t * t * (6.0 - 3.0 * t), 4.0 - u * u * (6.0 - 3.0 * u));
    let share = (inner[1] + t * t * t) / 6.0;
    let low = (corner - 0.5 + inner[0] / (6.0 - 6.0 * share)) / size;
    let high = (corner + 1.5 + t * t * t / (6.0 * share)) / size;
    let above = mix(textureSampleLevel(image, bilinear, low, 0.0), textureSampleLevel(image, bilinear, vec2f(high.x, low.y), 0.0), share.x);
    let below = mix(textureSampleLevel(image, bilinear, vec2f(low.x, high.y), 0.0), textureSampleLevel(image, bilinear, high, 0.0), share.x);
    return mix(above, below, share.y);
}
