// The light that reaches the water. Shading reads it only through this file. Nothing here is capped at a fixed
// brightness, so twice the light gives twice the colour.

// The largest f16, less some room for blending.
const BRIGHTEST = 60000.0;

struct Daylight {
    // Towards the sun.
    sun: vec3f,
    sun_color: vec3f,
    // What a level white surface shows under the sky alone.
    ambient: vec3f,
    // Brighter sky than this is a sun or a moon, which `glitter` draws.
    brightest_sky: f32,
}

var<private> day: Daylight;

// The share of its own colour that the sky gives a level surface. The rest of a real sky's light is near its sun.
const AMBIENT_SHARE = 0.6;
// The brightest cloud, beside a white surface in the sun and beside the blue sky.
const CLOUD_OVER_SUN = 1.6;
const CLOUD_OVER_BLUE = 8.0;
// The sines of the heights between which the sun sets.
const SUNSET = vec2f(-0.05, 0.03);

fn sky_texel(direction: vec3f, level: f32) -> vec3f {
    return min(textureSampleLevel(sky, clamped, water.sky_from_world * direction, level).rgb, vec3f(BRIGHTEST)) * water.sky_gain;
}

// Every fragment shader calls this first.
fn find_daylight() {
    day.sun = water.sun;
    day.sun_color = water.sun_color;
    if SUN_FROM_SKY {
        day.sun = bitcast<vec3f>(textureLoad(found_sun, vec2i(0, 0), 0).xyz) * water.sky_from_world;
        day.sun_color = bitcast<vec3f>(textureLoad(found_sun, vec2i(1, 0), 0).xyz) * water.sky_gain;
    }
    day.sun_color *= ease(SUNSET.x, SUNSET.y, day.sun.y);
    // With its back to the sun, and on a level of four texels a side.
    let away = direction_of(vec2f(1e-3, 0.0) - day.sun.xz);
    let blue = sky_texel(vec3f(away.x, 1.2, away.y), log2(water.sky_side / 4.0));
    day.ambient = blue * AMBIENT_SHARE;
    day.brightest_sky = max(CLOUD_OVER_SUN * dot(day.sun_color, LUMA), CLOUD_OVER_BLUE * dot(blue, LUMA));
}

// The sky over a cone about `spread` radians wide.
fn sky_light(direction: vec3f, spread: f32) -> vec3f {
    // A face spans π / 2 radians.
    let light = sky_texel(direction, log2(max(spread * water.sky_side * (2.0 / PI), 1.0)));
    return light * min(1.0, day.brightest_sky / max(dot(light, LUMA), 1e-30));
}

fn shadow_texel(uv: vec2f, cascade: u32, depth: f32) -> f32 {
    if SHADOW_LAYERS {
        return textureSampleCompareLevel(shadow_layers, shadow_sampler, uv, host.first_layer + cascade, depth);
    }
    return textureSampleCompareLevel(shadow_map, shadow_sampler, uv, depth);
}

// The share of the sun that reaches `world`, by the first cascade that holds it. `taps` is 1, or 4 for a soft edge.
fn sunlit(world: vec3f, taps: u32) -> f32 {
    for (var cascade = 0u; SHADOW && cascade < host.cascade_count; cascade++) {
        let clip = host.shadow_from_world[cascade] * vec4f(world, 1.0);
        let at = clip.xyz / clip.w;
        let outwards = max(abs(at.x), abs(at.y));
        let is_last = cascade + 1u == host.cascade_count;
        // Beyond the last cascade's far plane, whatever it holds still casts its shadow.
        if outwards < 0.99 && (is_last || at.z == saturate(at.z)) {
            let side = select(textureDimensions(shadow_map).x, textureDimensions(shadow_layers).x, SHADOW_LAYERS);
            var sum = 0.0;
            for (var i = 0u; i < taps; i++) {
                let corner = (vec2f(f32(i & 1u), f32(i >> 1u)) - 0.5) * f32(taps - 1u) * 0.45;
                sum += shadow_texel(ndc_to_uv(at.xy) + corner / f32(side), cascade, saturate(at.z));
            }
            return mix(sum / f32(taps), 1.0, select(0.0, ease(0.9, 0.99, outwards), is_last));
        }
    }
    return 1.0;
}

// The sun's light at `world`, on a white surface that faces it.
fn sun_light(world: vec3f) -> vec3f {
    return day.sun_color * sunlit(world, 4u);
}

// The light that goes into level water, of which `lit` is in the sun. Waves catch some even of a low sun.
fn daylight(lit: f32) -> vec3f {
    const LOW_SUN = 0.25;
    const HIGH_SUN = 0.9;
    return day.ambient + day.sun_color * lit * mix(LOW_SUN, HIGH_SUN, saturate(day.sun.y));
}

// A lamp's light at `world`, on a white surface that faces it.
fn lamp_light(lamp: Lamp, world: vec3f) -> vec3f {
    let away = world - lamp.position;
    let distance2 = dot(away, away) + lamp.radius * lamp.radius + 1e-6;
    let cone = saturate(dot(lamp.cone, vec4f(away * inverseSqrt(distance2), 1.0)));
    return lamp.color * cone * cone / distance2;
}

// How far from a point of the water, as a share of its distance from the eye, the things that it mirrors are taken
// to stand. The further, the more ripples shift them.
const MIRRORED_DISTANCE = 0.22;

fn mirror_texel(world: vec3f) -> vec4f {
    let clip = water.mirror_from_world * vec4f(world, 1.0);
    let texel = textureSampleLevel(mirror, one_level, ndc_to_uv(clip.xy / max(clip.w, 1e-4)), 0.0);
    if water.mirror_is_encoded != 0u {
        return vec4f(srgb_to_linear(unpremultiply(texel)) * texel.a, texel.a);
    }
    return vec4f(texel.rgb, saturate(texel.a));
}

// The host's scene along a reflected ray, premultiplied by how much of the sky it hides. Ripples too fine to see
// tilt the ray by about `spread`, which smears it up and down.
fn mirrored(world: vec3f, ray: vec3f, spread: f32) -> vec4f {
    if !MIRROR || ray.y * water.mirror_side < 0.0 {
        return vec4f(0.0);
    }
    let reach = 0.3 + MIRRORED_DISTANCE * eye_distance(world);
    let at = world + ray * reach;
    let smear = UP * spread * reach / 2.0;
    // A mesh that runs downhill leaves the plane of the mirror.
    var is_level = ease(0.8, 0.3, abs(world.y - water.level) - water.wave_height);
    // An eye among the waves sees them from both sides, and the mirror shows only one.
    is_level *= mix(1.0, ease(0.0, 0.6 * water.wave_height + 0.01, abs(water.eye.y - water.level)), water.eye.w);
    return (mirror_texel(at + smear) + mirror_texel(at) * 2.0 + mirror_texel(at - smear)) / 4.0 * is_level;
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

// With no fog from the host, endless water fades into the sky just under the horizon, as it does in real haze.
const HAZE_START = 20.0;
const HAZE_DISTANCE = 1500.0;
const THICKEST_HAZE = 0.8;
// In radians under the horizon.
const HAZE_HEIGHT = 0.07;

fn apply_fog(shade: Shade, world: vec3f, view: vec3f) -> Shade {
    if FOG {
        return Shade(mix(water.fog_color * (1.0 - shade.through), shade.own, clear_air(world)), shade.taken, shade.through);
    }
    let hazy = eye_distance(world) - HAZE_START;
    if ENDLESS && hazy > 0.0 {
        let level = vec3f(-view.x, 0.03, -view.z);
        let scene = mirrored(world, level, 0.0);
        let horizon = sky_light(level, 0.05) * (1.0 - scene.a) + scene.rgb;
        return cover_with(shade, horizon, THICKEST_HAZE * (1.0 - exp(-hazy / HAZE_DISTANCE)) * exp(-abs(view.y) / HAZE_HEIGHT));
    }
    return shade;
}
