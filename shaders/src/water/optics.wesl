// What water does to light: at its surface, and on the way through.

import package::water::bindings::water;
import package::water::camera::UP;
import package::water::light::bindings::day;

fn rim_light(normal: vec3f, view: vec3f) -> f32 {
    const RIM_POWER = 1.5;
    return pow(max(1.0 - saturate(dot(normal, view)), 1e-9), RIM_POWER);
}

fn specular(normal: vec3f, view: vec3f) -> f32 {
    return pow(max(saturate(dot(normal, normalize(day.sun + view + UP * 1e-6))), 1e-9), water.specular_power);
}

const HEAD_ON_REFLECTANCE = 0.02;

// Schlick's approximation.
fn fresnel(cosine: f32) -> f32 {
    let m = 1.0 - saturate(cosine);
    return HEAD_ON_REFLECTANCE + (1.0 - HEAD_ON_REFLECTANCE) * m * m * m * m * m;
}

fn reflectance(cosine: f32) -> f32 {
    return 1.0 - pow(max(1.0 - fresnel(cosine), 1e-6), water.reflection);
}

// Where the sunlight that reaches `point` came into level water at this height.
fn sun_entry(point: vec3f, height: f32) -> vec2f {
    return point.xz + day.slant * (height - point.y);
}

// Light goes down to a thing and comes back to the eye. Each leg counts this much, so that `clarity` is about how far
// down one sees.
const LEG = 0.6;

// The share of the light that comes through `path` units of water.
fn transmittance(path: f32) -> vec3f {
    return exp2(water.absorption * min(path, 1e6));
}

// At a path of one `clarity`, the water shows 1 - exp(-this) of its full colour.
const SCATTERING = 1.3;
// Water that the sun shines through takes on this much of `shallow_color`.
const GLOW = 0.45;

// Lamps light the water this much beside the day.
const LAMP_SCATTERING = 0.7;

// The path through water of a depth of 1 at a glance, and how much shorter it is from straight above.
const ASSUMED_PATH = vec2f(1.5, 0.4);

// For water with no backdrop. The eye stands at this cosine from its normal.
fn assumed_path(uprightness: f32, depth: f32) -> f32 {
    return depth * (ASSUMED_PATH.x - ASSUMED_PATH.y * uprightness);
}

// The share of the light on the water that it scatters back along `path`. `glow` runs from 0 to 1.
fn scattered(path: f32, glow: f32) -> vec3f {
    return mix(water.deep, water.shallow * GLOW, glow) * (1.0 - exp(-SCATTERING * path * water.murkiness));
}
