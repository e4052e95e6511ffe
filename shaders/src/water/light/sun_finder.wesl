// Finds the sun of a cubemap: its direction in the first texel, and its colour in the second. The twin of `find_sun`
// in the renderer's `sky.rs`, for a sky that is only on the GPU.

import package::shared::color::LUMA;
import package::shared::covering::Covering;

@group(0) @binding(0) var sky: texture_cube<f32>;
@group(0) @binding(1) var trilinear: sampler;

const SUN_OVER_SKY = 2.6;
const GOLDEN_ANGLE = 2.399963;

// Point `index` of `count` that spread evenly over the cap about y that reaches down to `lowest`.
fn spiral(index: i32, count: i32, lowest: f32) -> vec3f {
    let y = mix(1.0, lowest, (f32(index) + 0.5) / f32(count));
    let angle = f32(index) * GOLDEN_ANGLE;
    return vec3f(cos(angle), 0.0, sin(angle)) * sqrt(1.0 - y * y) + vec3f(0.0, y, 0.0);
}

// On a level with `side` texels.
fn sky_at(direction: vec3f, side: f32) -> vec3f {
    return min(textureSampleLevel(sky, trilinear, direction, log2(f32(textureDimensions(sky).x) / side)).rgb, vec3f(65000.0));
}

@fragment
fn fragment(in: Covering) -> @location(0) vec4u {
    var peak = vec3f(0.0, 1.0, 0.0);
    var brightest = vec3f(1e-9);
    var logarithms = 0.0;
    for (var i = 0; i < 512; i++) {
        let direction = spiral(i, 512, 0.03);
        let color = sky_at(direction, 16.0);
        logarithms += log(max(dot(color, LUMA), 1e-9));
        if dot(color - brightest, vec3f(1.0)) > 0.0 {
            brightest = color;
            peak = direction;
        }
    }
    if in.position.x > 1.0 {
        let strength = SUN_OVER_SKY * exp(logarithms / 512.0);
        return bitcast<vec4u>(vec4f(brightest / max(brightest.r, max(brightest.g, brightest.b)) * strength, 0.0));
    }
    let across = normalize(vec3f(-peak.z, 0.0, peak.x + 1e-6));
    let about_peak = mat3x3f(across, peak, cross(across, peak));
    var sum = peak * 1e-9;
    for (var i = 0; i < 128; i++) {
        let direction = about_peak * spiral(i, 128, 0.98);
        sum += direction * pow(max(dot(sky_at(direction, 64.0), vec3f(1.0)) / dot(brightest, vec3f(1.0)), 1e-4), 4.0);
    }
    return bitcast<vec4u>(vec4f(normalize(sum), 0.0));
}
