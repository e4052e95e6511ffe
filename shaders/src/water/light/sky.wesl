// The light of the sky and the sun. Nothing is capped at a fixed brightness, so twice the light gives twice the colour.

import package::shared::color::LUMA;
import package::water::light::bindings::{day, lights, sky, sky_sampler};
import package::water::light::day::BRIGHTEST;
import package::water::light::shadow::sunlit;

// The sky in one direction, as sharp as the pixel can show it.
fn sharp_sky(direction: vec3f) -> vec3f {
    return textureSample(sky, sky_sampler, lights.sky_from_world * direction).rgb * lights.sky_gain;
}

// The sky over a cone whose width in radians has this square.
fn sky_light(direction: vec3f, variance: f32) -> vec3f {
    let texel = textureSampleLevel(sky, sky_sampler, lights.sky_from_world * direction, 0.5 * log2(variance) + lights.sky_level);
    let light = min(texel.rgb, vec3f(BRIGHTEST));
    return light * min(lights.sky_gain, day.brightest_sky / max(dot(light, LUMA), 1e-30));
}

// The sun's light at `world`, on a white surface that faces it.
fn sun_light(world: vec3f) -> vec3f {
    return day.sun_color * sunlit(world);
}

// The light that goes into level water, of which `lit` is in the sun.
fn daylight(lit: f32) -> vec3f {
    return day.ambient + day.sun_color * (lit * day.sun_taken_in);
}
