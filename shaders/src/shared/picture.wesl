// Looks up a picture, whatever its encoding and alpha, and never outside its rectangle.

import package::shared::color::{srgb_to_linear, unpremultiply};

override PICTURE_ENCODED: bool = false;
override PICTURE_STRAIGHT_ALPHA: bool = false;
override PICTURE_MIPMAPPED: bool = false;

struct Picture {
    // Corner and size in the texture's UV, and then in its texels.
    rect: vec4f,
    corner: vec2f,
    size: vec2f,
    // Half a texel in the texture's UV.
    half_texel: vec2f,
    // The coarsest mip level in which no texel reaches out of the rectangle.
    max_level: f32,
    unused: f32,
}

// The mip level for a pixel across which the picture's UV changes by `dx` and `dy`.
fn picture_level(picture: Picture, dx: vec2f, dy: vec2f) -> f32 {
    if !PICTURE_MIPMAPPED {
        return 0.0;
    }
    let a = dot(dx * picture.size, dx * picture.size);
    let b = dot(dy * picture.size, dy * picture.size);
    // Halving the longer axis keeps a slanted picture sharp; the bias offsets the blur of trilinear filtering.
    return clamp(0.5 * log2(max(max(min(a, b), max(a, b) * 0.25), 1e-12)) - 0.35, 0.0, picture.max_level);
}

fn decode_texel(texel: vec4f) -> vec4f {
    if PICTURE_ENCODED {
        let color = select(unpremultiply(texel), texel.rgb, PICTURE_STRAIGHT_ALPHA);
        return vec4f(srgb_to_linear(color) * texel.a, texel.a);
    }
    return vec4f(texel.rgb * select(1.0, texel.a, PICTURE_STRAIGHT_ALPHA), texel.a);
}

// From the picture's UV to its texture's, far enough inside the rectangle that filtering stays in it.
fn texture_uv(picture: Picture, uv: vec2f, level: f32) -> vec2f {
    let margin = min(exp2(ceil(level)) * picture.half_texel, picture.rect.zw * 0.5);
    return picture.rect.xy + clamp(uv * picture.rect.zw, margin, picture.rect.zw - margin);
}

// Linear, premultiplied colour at `uv`, which clamps at the picture's edge.
fn look_up(image: texture_2d<f32>, bilinear: sampler, picture: Picture, uv: vec2f, level: f32) -> vec4f {
    let at = texture_uv(picture, uv, level);
    let texel = textureSampleLevel(image, bilinear, at, level);
    if !PICTURE_STRAIGHT_ALPHA || texel.a > 0.999999 || texel.a <= 0.0 {
        return decode_texel(texel);
    }

    // The sampler has mixed in the colour of transparent texels, often black, or a flame's and far above white.
    // Premultiply first instead.
    let nearest_level = round(level);
    let size = max(floor(round(0.5 / picture.half_texel) / exp2(nearest_level)), vec2f(1.0));
    let position = at * size - 0.5;
    let t = fract(position);
    var sum = vec4f(0.0);
    for (var i = 0u; i < 4u; i++) {
        let corner = vec2f(f32(i & 1u), f32(i >> 1u));
        let weight = mix(1.0 - t, t, corner);
        let center = (floor(position) + corner + 0.5) / size;
        sum += weight.x * weight.y * decode_texel(textureSampleLevel(image, bilinear, center, nearest_level));
    }
    return sum;
}

// As look_up, with red bent less and blue more than green, as by a prism.
fn look_up_fringed(
    image: texture_2d<f32>, bilinear: sampler, picture: Picture, uv: vec2f, spread: vec2f, level: f32,
) -> vec4f {
    let green = look_up(image, bilinear, picture, uv, level);
    let red = look_up(image, bilinear, picture, uv - spread, level);
    let blue = look_up(image, bilinear, picture, uv + spread, level);
    // All channels share green's alpha, so where a neighbour is more transparent, green's colour fills in.
    let own = unpremultiply(green);
    return vec4f(vec3f(red.r + own.r * (1.0 - red.a), own.g, blue.b + own.b * (1.0 - blue.a)) * green.a, green.a);
}
