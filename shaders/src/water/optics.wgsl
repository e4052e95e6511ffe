// What water does to light: at its surface, and on the way through.

const WATER_INDEX = 1.333;

fn rim_light(normal: vec3f, view: vec3f) -> f32 {
    return pow(max(1.0 - saturate(dot(normal, view)), 1e-9), 1.5);
}

fn halfway_between(light: vec3f, view: vec3f) -> vec3f {
    return normalize(light + view + UP * 1e-6);
}

fn specular(normal: vec3f, view: vec3f) -> f32 {
    return pow(max(saturate(dot(normal, halfway_between(day.sun, view))), 1e-9), water.specular_power);
}

// Schlick's approximation. Water reflects 2% head on.
fn fresnel(cosine: f32) -> f32 {
    let m = 1.0 - saturate(cosine);
    return 0.02 + 0.98 * m * m * m * m * m;
}

// The direction in which sunlight goes down through level water.
fn sunbeam() -> vec3f {
    return refract(-vec3f(day.sun.x, max(day.sun.y, 0.0), day.sun.z), UP, 1.0 / WATER_INDEX);
}

// Light goes down to a thing and comes back to the eye. Each leg counts this much, so that `clarity` is about how far
// down one sees.
const LEG = 0.6;

// The share of the light that comes through `path` units of water.
fn transmittance(path: f32) -> vec3f {
    return exp(max(water.absorption * path, vec3f(-60.0)));
}

// At a path of one `clarity`, the water shows 1 - exp(-this) of its full colour.
const SCATTERING = 1.3;
// Water that the sun shines through takes on this much of `shallow_color`.
const GLOW = 0.45;

// The share of the light on the water that it scatters back along `path`. `glow` runs from 0 to 1.
fn scattered(path: f32, glow: f32) -> vec3f {
    return mix(water.deep, water.shallow * GLOW, glow) * (1.0 - exp(-SCATTERING * path * water.murkiness));
}
