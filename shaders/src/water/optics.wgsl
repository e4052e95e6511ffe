// What water does to light: at its surface, and on the way through.

fn rim_light(normal: vec3f, view: vec3f) -> f32 {
    return pow(max(1.0 - saturate(dot(normal, view)), 1e-9), 1.5);
}

fn specular(normal: vec3f, view: vec3f) -> f32 {
    return pow(max(saturate(dot(normal, normalize(day.sun + view + UP * 1e-6))), 1e-9), water.specular_power);
}

// Schlick's approximation. Water reflects 2% head on.
fn fresnel(cosine: f32) -> f32 {
    let m = 1.0 - saturate(cosine);
    return 0.02 + 0.98 * m * m * m * m * m;
}

// Where the sunlight that reaches `point` came into level water at this height.
fn sun_entry(point: vec3f, level: f32) -> vec2f {
    return point.xz + day.slant * (level - point.y);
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

// The share of the light on the water that it scatters back along `path`. `glow` runs from 0 to 1.
fn scattered(path: f32, glow: f32) -> vec3f {
    return mix(water.deep, water.shallow * GLOW, glow) * (1.0 - exp(-SCATTERING * path * water.murkiness));
}
