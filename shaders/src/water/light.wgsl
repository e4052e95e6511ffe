// The terms of the light: what the surface reflects, and what the water lets through and scatters.

fn rim_light(normal: vec3f, view: vec3f) -> f32 {
    return pow(max(1.0 - saturate(dot(normal, view)), 1e-9), 1.5);
}

// The direction between the sun and the eye.
fn halfway_to(view: vec3f) -> vec3f {
    return normalize(water.sun + view + vec3f(0.0, 1e-6, 0.0));
}

fn specular(normal: vec3f, view: vec3f) -> f32 {
    return pow(max(saturate(dot(normal, halfway_to(view))), 1e-9), water.specular_power);
}

// The sky over a cone about `spread` radians wide. Its sun is left to `glitter`, which does not sparkle.
fn sky_light(direction: vec3f, spread: f32) -> vec3f {
    let level = log2(max(spread * water.sky_side * 0.64, 1.0));
    let light = textureSampleLevel(sky, clamped, direction, level).rgb;
    return light * min(1.0, 1.6 / max(dot(light, LUMA), 1e-3));
}

// Schlick's approximation. Water reflects 2% head on.
fn fresnel(cosine: f32) -> f32 {
    let m = 1.0 - saturate(cosine);
    return 0.02 + 0.98 * m * m * m * m * m;
}

// The sun's reflection in slopes that are normally distributed about `normal` (Cox and Munk).
fn glitter(normal: vec3f, view: vec3f, variance: f32) -> vec3f {
    let halfway = halfway_to(view);
    let cosine = max(dot(normal, halfway), 1e-2);
    let cosine2 = cosine * cosine;
    let density = exp((cosine2 - 1.0) / (cosine2 * variance)) / (variance * cosine2 * cosine2);
    let light = density * fresnel(dot(view, halfway)) / (4.0 * max(dot(normal, view), 0.25));
    return water.sun_color * min(light * ease(-0.02, 0.05, water.sun.y) * water.glitter * 0.5, 24.0);
}

// The light that falls on level water.
fn daylight() -> vec3f {
    let overhead = textureSampleLevel(sky, clamped, vec3f(0.0, 1.0, 0.0), 7.0).rgb;
    return min(overhead, vec3f(1.0)) * 0.6 + water.sun_color * (0.25 + 0.65 * saturate(water.sun.y));
}

// The share of the light that comes through `path` units of water.
fn transmittance(path: f32) -> vec3f {
    return exp(max(water.absorption * path, vec3f(-60.0)));
}

// The light that the water itself scatters along that path.
fn scattered(path: f32, glow: f32) -> vec3f {
    return mix(water.deep, water.shallow * 0.45, glow) * daylight() * (1.0 - exp(-1.3 * path * water.murkiness));
}
