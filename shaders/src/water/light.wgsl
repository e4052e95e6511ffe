// The light that reaches the water. Shading reads it only through this file. Nothing here is capped at a fixed
// brightness, so twice the light gives twice the colour.

// The sky over a cone whose width in radians has this square.
fn sky_light(direction: vec3f, variance: f32) -> vec3f {
    let texel = textureSampleLevel(sky, clamped, water.sky_from_world * direction, 0.5 * log2(variance) + water.sky_level);
    let light = min(texel.rgb, vec3f(BRIGHTEST));
    return light * min(water.sky_gain, day.brightest_sky / max(dot(light, LUMA), 1e-30));
}

fn shadow_texel(uv: vec2f, cascade: u32, depth: f32) -> f32 {
    if SHADOW_LAYERS {
        return textureSampleCompareLevel(shadow_layers, shadow_sampler, uv, host.first_layer + cascade, depth);
    }
    return textureSampleCompareLevel(shadow_map, shadow_sampler, uv, depth);
}

// Where `world` lies in the first cascade that holds it: clip x, y and depth, and the cascade. Beyond the last one's far plane,
// whatever that holds still casts its shadow.
fn in_shadow_map(world: vec3f) -> vec4f {
    var cascade = 0u;
    var clip = host.shadow_from_world[0] * vec4f(world, 1.0);
    while SHADOW_LAYERS && cascade + 1u < host.cascade_count && !is_held(clip) {
        cascade++;
        clip = host.shadow_from_world[cascade] * vec4f(world, 1.0);
    }
    return vec4f(clip.xyz / clip.w, f32(cascade));
}

fn is_held(clip: vec4f) -> bool {
    return max(abs(clip.x), abs(clip.y)) < 0.99 * clip.w && clip.z >= 0.0 && clip.z <= clip.w;
}

// The share of the sun that reaches `world`. Shadows fade out at the edge of the last cascade.
fn sunlit(world: vec3f) -> f32 {
    if !SHADOW {
        return 1.0;
    }
    let at = in_shadow_map(world);
    let outwards = max(abs(at.x), abs(at.y));
    let is_last = !SHADOW_LAYERS || u32(at.w) + 1u == host.cascade_count;
    return max(shadow_texel(ndc_to_uv(at.xy), u32(at.w), saturate(at.z)), select(0.0, saturate(outwards * 11.0 - 9.9), is_last));
}

// The sun's light at `world`, on a white surface that faces it.
fn sun_light(world: vec3f) -> vec3f {
    return day.sun_color * sunlit(world);
}

// The light that goes into level water, of which `lit` is in the sun.
fn daylight(lit: f32) -> vec3f {
    return day.ambient + day.sun_color * (lit * day.sun_taken_in);
}

// A lamp's light at `world`, on a white surface that faces it.
fn lamp_light(lamp: Lamp, world: vec3f) -> vec3f {
    let away = world - lamp.position;
    let distance2 = dot(away, away) + lamp.radius * lamp.radius + 1e-6;
    let nearness = inverseSqrt(distance2);
    let cone = saturate(dot(lamp.cone.xyz, away) * nearness + lamp.cone.w) * nearness;
    return lamp.color * (cone * cone);
}

// How far from a point of the water, as a share of its distance from the eye, the things that it mirrors are taken
// to stand. The further, the more ripples shift them.
const MIRRORED_DISTANCE = 0.22;

// A smear is not drawn where the water mirrors less than this share of the light.
const FAINT_MIRROR = vec2f(0.05, 0.09);

fn mirror_texel(uv: vec2f) -> vec4f {
    let texel = textureSampleLevel(mirror, one_level, uv, 0.0);
    if MIRROR_ENCODED {
        return vec4f(srgb_to_linear(unpremultiply(texel)) * texel.a, texel.a);
    }
    return vec4f(texel.rgb, saturate(texel.a));
}

// The host's scene along a reflected ray, premultiplied by how much of the sky it hides. Ripples too fine to see
// tilt the ray with this `variance`, which smears it up and down. `share` of it will show.
fn mirrored(world: vec3f, ray: vec3f, variance: f32, share: f32) -> vec4f {
    if !MIRROR || ray.y * water.mirror_side < 0.0 {
        return vec4f(0.0);
    }
    let reach = 0.3 + MIRRORED_DISTANCE * eye_distance(world);
    let clip = water.mirror_from_world * vec4f(world + ray * reach, 1.0);
    let scale = 1.0 / max(clip.w, 1e-4);
    let uv = ndc_to_uv(clip.xy * scale);
    var scene = mirror_texel(uv);
    if !ROUGH && share > FAINT_MIRROR.x {
        let up = water.mirror_from_world[1];
        let smear = (up.xy - clip.xy * scale * up.w) * vec2f(0.25, -0.25) * scale * sqrt(variance) * reach;
        scene = mix(scene, (mirror_texel(uv + smear) + mirror_texel(uv - smear)) / 2.0, 0.5 * ramp(FAINT_MIRROR.x, FAINT_MIRROR.y, share));
    }
    // A mesh that runs downhill leaves the plane of the mirror.
    let is_level = select(ramp(0.8, 0.3, abs(world.y - water.level) - water.wave_height), 1.0, ENDLESS);
    return scene * is_level * water.mirror_trust;
}

// The share of the light from `world` that reaches the eye through the air.
fn clear_air(world: vec3f) -> f32 {
    if !FOG {
        return 1.0;
    }
    let terms = water.fog_terms;
    let d = distance(water.eye.xyz * water.eye.w + near_point(screen_uv(world)) * (1.0 - water.eye.w), world);
    return saturate(terms.x + terms.y * d) * exp(-terms.z * d - terms.w * d * terms.w * d);
}

// A pixel of water. What it takes from the host's frame is exposed and fogged already, so it is kept apart.
struct Shade {
    own: vec3f,
    taken: vec3f,
    // The share of the pixel that comes from the frame. With no backdrop, blending adds it.
    through: vec3f,
}

// Hides `cover` of it behind the water's own light.
fn cover_with(shade: Shade, light: vec3f, cover: f32) -> Shade {
    return Shade(mix(shade.own, light, cover), shade.taken * (1.0 - cover), shade.through * (1.0 - cover));
}

// Endless water fades into the sky just under the horizon, as it does in real haze.
const HAZE_START = 20.0;
const HAZE_DISTANCE = 1500.0;
const THICKEST_HAZE = 0.8;
// In radians under the horizon.
const HAZE_HEIGHT = 0.07;

fn apply_haze(shade: Shade, world: vec3f, view: vec3f) -> Shade {
    let hazy = eye_distance(world) - HAZE_START;
    if ENDLESS && hazy > 0.0 {
        let level = vec3f(-view.x, 0.03, -view.z);
        let scene = mirrored(world, level, 0.0, 0.0);
        let horizon = sky_light(level, 0.05 * 0.05) * (1.0 - scene.a) + scene.rgb;
        return cover_with(shade, horizon, THICKEST_HAZE * (1.0 - exp(-hazy / HAZE_DISTANCE)) * exp(-abs(view.y) / HAZE_HEIGHT));
    }
    return shade;
}

// Fog lies over the haze, so that it can thin to nothing with no jump.
fn apply_fog(clear: Shade, world: vec3f, view: vec3f) -> Shade {
    let shade = apply_haze(clear, world, view);
    if FOG {
        return Shade(mix(water.fog_color * (1.0 - shade.through), shade.own, clear_air(world)), shade.taken, shade.through);
    }
    return shade;
}
