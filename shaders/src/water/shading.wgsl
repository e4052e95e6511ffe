// The colour of the water.

const WATER_INDEX = 1.333;

fn rim_light(normal: vec3f, view: vec3f) -> f32 {
    return pow(max(1.0 - saturate(dot(normal, view)), 1e-9), 1.5);
}

fn specular(normal: vec3f, view: vec3f) -> f32 {
    return pow(max(saturate(dot(normal, normalize(water.sun + view + vec3f(0.0, 1e-6, 0.0)))), 1e-9), water.specular_power);
}

fn classic_normal(in: Varyings) -> vec3f {
    // The mesh's own tangents, whatever its shape, and then the rise that the displacement adds to them.
    let duv_dx = dpdx(in.uv);
    let duv_dy = dpdy(in.uv);
    let determinant = duv_dx.x * duv_dy.y - duv_dx.y * duv_dy.x;
    let inverse = 1.0 / select(determinant, 1e-20, determinant == 0.0);
    let rise = water.wave_height * cos(classic_angle(in.uv)) * water.wave_frequency * sign(2.0 * in.uv - 1.0);
    let along_u = (dpdx(in.rest) * duv_dy.y - dpdy(in.rest) * duv_dx.y) * inverse + vec3f(1e-9, rise.x, 0.0);
    let along_v = (dpdy(in.rest) * duv_dx.x - dpdx(in.rest) * duv_dy.x) * inverse + vec3f(0.0, rise.y, 1e-9);
    var up = cross(normalize(along_v), normalize(along_u));
    up = normalize(up) * select(1.0, -1.0, up.y < 0.0);

    let detail = seen_normal(in.uv * water.normal_tiles, flow_at(in.rest.xz));
    var normal = (normalize(along_u) * detail.x + normalize(along_v) * detail.y) * water.normal_strength + up * max(detail.z, 1e-3);
    if DISTURBED {
        let slope = disturbance_at(in.world.xz).yz * water.disturbance_slope;
        normal -= vec3f(slope.x, 0.0, slope.y);
    }
    return normalize(normal);
}

fn classic_color(in: Varyings, view: vec3f) -> vec4f {
    let normal = classic_normal(in) * select(1.0, -1.0, water.from_below != 0u);
    let rim = rim_light(normal, view);
    let spec = specular(normal, view);
    let color = textureSample(sky, clamped, reflect(-view, normal)).rgb * rim * water.rim + spec * water.specular_color;
    let alpha = saturate(saturate(rim + 0.5) + spec);
    return vec4f(min(color, vec3f(65000.0)) * alpha, alpha);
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
    let halfway = normalize(water.sun + view + vec3f(0.0, 1e-6, 0.0));
    let cosine = max(dot(normal, halfway), 1e-2);
    let cosine2 = cosine * cosine;
    let density = exp((cosine2 - 1.0) / (cosine2 * variance)) / (variance * cosine2 * cosine2);
    let light = density * fresnel(dot(view, halfway)) / (4.0 * max(dot(normal, view), 0.25)) * ease(-0.02, 0.05, water.sun.y);
    return water.sun_color * min(light * water.glitter * 0.5, 24.0);
}

// The light that falls on level water.
fn daylight() -> vec3f {
    return min(textureSampleLevel(sky, clamped, vec3f(0.0, 1.0, 0.0), 7.0).rgb, vec3f(1.0)) * 0.6 + water.sun_color * (0.25 + 0.65 * saturate(water.sun.y));
}

// The share of the light that comes through `path` units of water.
fn transmittance(path: f32) -> vec3f {
    return exp(max(water.absorption * path, vec3f(-60.0)));
}

// The light that the water itself scatters along that path.
fn scattered(path: f32, glow: f32) -> vec3f {
    return mix(water.deep, water.shallow * 0.45, glow) * daylight() * (1.0 - exp(-1.3 * path * water.murkiness));
}

// `scale` turns `at` into the texture's UV, and `blur` is the logarithm of a pixel's length before that.
fn noise_at(at: vec2f, scale: f32, blur: f32) -> vec4f {
    // A level sharper than the pixel, as a blurred pattern would lose its foam.
    return textureSampleLevel(noise, repeated, at * scale, blur + log2(scale * 128.0));
}

// How much of the pixel is foam, where `amount` runs from 0 to about 1.
fn foam_cover(at: vec2f, slope: vec2f, amount: f32, footprint: f32) -> f32 {
    if amount <= 0.01 {
        return 0.0;
    }
    let scale = 9.0 * water.normal_tiles;
    let blur = log2(max(footprint * scale, 1e-9));
    // The four lookups have no common period, so the foam does not tile.
    let p = at * scale + slope * 0.8 + noise_at(at * scale, 1.7 / NOISE_CELLS, blur).gb * 0.7;
    let lace = noise_at(p, 1.0 / LACE_CELLS, blur).r * 0.42 + noise_at(p.yx, 2.9 / LACE_CELLS, blur).r * 0.3;
    let pattern = lace + noise_at(p, 0.45 / NOISE_CELLS, blur).g * 0.28;
    let sharp = ease(0.98 - amount * 0.7, 1.16 - amount * 0.6, pattern);
    return mix(sharp, saturate(amount * amount) * 0.8, ease(0.08, 0.5, footprint * scale));
}

// From below, the sky shows within a window 97 degrees wide, and outside it the surface mirrors the deep.
fn color_from_below(in: Varyings, view: vec3f, surface: Surface) -> vec4f {
    let down = -normalize(vec3f(-surface.slope.x, 1.0, -surface.slope.y));
    let out = refract(-view, down, WATER_INDEX);
    var above = sky_light(out + vec3f(0.0, 1e-4, 0.0), 0.03) + water.sun_color * water.glitter * 6.0 * pow(max(dot(out, water.sun), 1e-4), 200.0);
    if BACKDROP {
        let uv = refracted_uv(in, screen_uv(in.world), surface.slope, 1.5);
        let is_object = ease(60.0, 30.0, distance(scene_at(uv), in.world));
        above = mix(above, look_up(grab, one_level, water.picture, uv, 0.0).rgb, is_object);
    }
    let ray = reflect(-view, down);
    var mirrored = scattered(1e3, 0.05 + 0.75 * saturate(1.0 + ray.y * 1.6) * saturate(-ray.y * 5.0));
    if BACKDROP && MIRROR {
        let scene = mirrored_scene(in.world, ray);
        mirrored = mix(mirrored, scene.rgb, scene.a);
    }
    let color = mix(above, mirrored, fresnel(sqrt(saturate(-dot(out, down))) * 0.8));
    let path = distance(water.eye.xyz, in.world) * water.eye.w * 0.5;
    return vec4f(color * transmittance(path) + scattered(path, 0.15), 1.0);
}

fn natural_color(in: Varyings, view: vec3f) -> vec4f {
    let dx = dpdx(in.rest.xz);
    let dy = dpdy(in.rest.xz);
    let footprint = sqrt(length(dx) * length(dy));
    let flow = flow_at(in.rest.xz);
    let surface = surface_at(in, dx, dy, flow);
    // A highlight narrower than the normal's change across the pixel would sparkle.
    let change = vec4f(dpdx(surface.slope), dpdy(surface.slope));
    let variance = water.roughness * water.roughness + surface.variance + 2e-4;
    if water.from_below != 0u {
        return color_from_below(in, view, surface);
    }

    let normal = normalize(vec3f(-surface.slope.x, 1.0, -surface.slope.y));
    // At a glance, only the ripples that lean towards the eye show, so far water is darker than the horizon.
    let facing = normalize(normal + view * (sqrt(variance) * (1.0 - saturate(view.y)) + max(0.04 - dot(normal, view), 0.0)));
    var ray = reflect(-view, facing);
    ray.y = max(abs(ray.y), 0.01);
    var mirrored = sky_light(ray, max(sqrt(variance) * 0.5, length(change) * 0.7));
    let reflectance = 1.0 - pow(max(1.0 - fresnel(dot(facing, view)), 1e-6), water.reflection);
    // Thin crests glow with the light behind them.
    let crest = saturate(0.25 + (in.world.y - in.rest.y) / max(water.wave_height, 0.25));
    let glow = crest * crest * saturate(water.wave_height) * (0.12 + 0.5 * saturate(-dot(view.xz, water.sun.xz))) * saturate(1.35 - view.y);

    // Slopes that face the sun take in more of its light, which gives deep water its shape from above.
    let sunward = clamp(1.0 - 1.3 * dot(surface.slope, water.sun.xz) + 0.5 * (crest - 0.25) * saturate(water.wave_height), 0.45, 1.8);

    var body: vec4f;
    var edge = 1.0;
    var foam = water.foam * ease(0.2, 0.66, surface.squeeze + 0.25 * (crest - 0.6));
    if BACKDROP {
        let uv = screen_uv(in.world);
        let thickness = distance(scene_at(uv), in.world);
        let bent_uv = refracted_uv(in, uv, surface.slope, thickness);
        let bed = scene_at(bent_uv);
        let depth = max(in.world.y - bed.y, 0.0);
        var color = look_up(grab, one_level, water.picture, bent_uv, 0.0).rgb;
        // Sunlight goes down to the bed and comes back along a ray that refraction has steepened.
        let path = depth * 0.6 + max(min(thickness, depth * 1.6), thickness * 0.2) * 0.6;
        if CAUSTICS && path * water.murkiness < 3.0 {
            color *= max(mix(1.0, caustics_at(bed, depth, footprint, flow), water.caustics * 0.5 * saturate(water.sun.y * 4.0)), 0.0);
        }
        body = vec4f(color * transmittance(path) + scattered(path, glow) * sunward, 1.0);

        let gap = thickness * max(view.y, 0.2);
        edge = ease(0.0, water.shore, gap);
        foam = max(foam, water.foam * exp(-gap / (0.08 + 0.3 * water.wave_height)));
        if MIRROR && reflectance > 0.015 {
            let scene = mirrored_scene(in.world, ray);
            mirrored = mix(mirrored, scene.rgb, scene.a);
        }
    } else {
        let path = water.depth * (1.5 - 0.4 * view.y);
        body = vec4f(scattered(path, glow) * sunward, 1.0 - dot(transmittance(path), LUMA));
    }

    var color = mix(body, vec4f(mirrored, 1.0), reflectance);
    var light = glitter(normal, view, variance + min(0.4 * dot(change, change), 0.05));
    if ACCENTS {
        light += mirrored * rim_light(normal, view) * water.rim + specular(normal, view) * water.specular_color;
    }
    color = vec4f(color.rgb + light, max(color.a, saturate(dot(light, LUMA))));
    if FOAM {
        var cover = foam_cover(in.rest.xz - flow * water.flowed.x, surface.slope, foam, footprint);
        if TWO_PHASES {
            cover = mix(cover, foam_cover(in.rest.xz - flow * water.flowed.y, surface.slope, foam, footprint), water.phase_blend);
        }
        color = mix(color, vec4f(mix(daylight(), vec3f(dot(daylight(), LUMA)), 0.5) * 0.95, 1.0), cover);
    }
    // The last few pixels under the horizon fade into the sky, as distant water does in the air's haze.
    let hazy = distance(water.eye.xyz, in.world) * water.eye.w - 20.0;
    if ENDLESS && hazy > 0.0 {
        let horizon = sky_light(vec3f(-view.x, 0.03, -view.z), 0.05);
        color = mix(color, vec4f(horizon, 1.0), 0.8 * (1.0 - exp(-hazy / 1500.0)));
    }
    return color * edge;
}

// An encoded target blends encoded colour, which darkens. This output makes it give what linear blending would
// over a dark and a bright background, and nearly that between them.
fn blend_as_linear(color: vec4f) -> vec4f {
    const BEHIND = vec2f(0.06, 0.55);
    const BEHIND_ENCODED = vec2f(0.2717, 0.7674);
    let dark = linear_to_srgb(color.rgb + BEHIND.x * (1.0 - color.a));
    let bright = linear_to_srgb(color.rgb + BEHIND.y * (1.0 - color.a));
    let through = dot(bright - dark, vec3f(1.0 / 3.0)) / (BEHIND_ENCODED.y - BEHIND_ENCODED.x);
    return vec4f((dark + bright - through * (BEHIND_ENCODED.x + BEHIND_ENCODED.y)) / 2.0, 1.0 - through);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let view = normalize(water.eye.xyz - in.world * water.eye.w);
    var color: vec4f;
    if INSPECT != 0u {
        let surface = surface_at(in, dpdx(in.rest.xz), dpdy(in.rest.xz), flow_at(in.rest.xz));
        let normal = classic_normal(in);
        let slope = select(surface.slope, -normal.xz / normal.y, CLASSIC);
        let offset = screen_uv(in.world + refraction_shift(slope, 1.0)) - screen_uv(in.world);
        color = inspect((in.world.y - in.rest.y) / max(water.wave_height, 0.02), slope, offset);
    } else if CLASSIC {
        color = classic_color(in, view);
    } else {
        color = natural_color(in, view);
    }
    if ENCODE {
        return blend_as_linear(color);
    }
    return color;
}
