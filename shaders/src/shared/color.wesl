// Colour conversions. Light is computed in linear colour, premultiplied by alpha.

const LUMA = vec3f(0.2126, 0.7152, 0.0722);

fn srgb_to_linear(encoded: vec3f) -> vec3f {
    let curve = pow((max(encoded, vec3f(0.0)) + 0.055) / 1.055, vec3f(2.4));
    return select(curve, encoded / 12.92, encoded <= vec3f(0.04045));
}

fn linear_to_srgb(linear: vec3f) -> vec3f {
    let curve = 1.055 * pow(max(linear, vec3f(1e-6)), vec3f(1.0 / 2.4)) - 0.055;
    return select(curve, linear * 12.92, linear <= vec3f(0.0031308));
}

fn unpremultiply(color: vec4f) -> vec3f {
    return color.rgb / max(color.a, 1e-6);
}

// An encoded target holds encode(colour) * alpha, as canvases and compositors expect.
fn to_target(color: vec4f, encode: bool) -> vec4f {
    if encode {
        return vec4f(linear_to_srgb(unpremultiply(color)) * color.a, color.a);
    }
    return color;
}

// Lights a slope from the top left: a sheen on the near side and shade on the far one. A flat one is unchanged.
fn shade_slope(color: vec4f, slope: vec2f) -> vec4f {
    let lit = clamp(dot(slope, vec2f(0.6, 0.8)), -1.0, 1.0);
    let sheen = max(lit, 0.0) * max(lit, 0.0) * 0.2;
    return vec4f(mix(color.rgb * exp2(lit * 1.1), vec3f(color.a), sheen), color.a);
}
