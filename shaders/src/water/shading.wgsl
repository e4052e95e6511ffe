// The colour of the water.

const WATER_INDEX = 1.333;

// What a pixel of water sees of the host's frame.
struct Behind {
    // How far the eye's ray runs on beyond the surface, before it is bent.
    thickness: f32,
    // Where the bent ray ends, and the colour there.
    point: vec3f,
    color: vec3f,
    // Along the reflected ray: see `mirrored_scene`.
    mirrored: vec4f,
}

fn look_behind(in: Varyings, slope: vec2f, reflected: vec3f, mirrors: bool) -> Behind {
    var behind: Behind;
    if BACKDROP {
        let uv = screen_uv(in.world);
        behind.thickness = select(distance(scene_at(uv), in.world), 1.5, water.from_below != 0u);
        let bent_uv = refracted_uv(in, uv, slope, behind.thickness);
        behind.point = scene_at(bent_uv);
        behind.color = look_up(grab, one_level, water.picture, bent_uv, 0.0).rgb;
        if MIRROR && mirrors {
            behind.mirrored = mirrored_scene(in.world, reflected);
        }
    }
    return behind;
}

// From below, the sky shows within a window 97 degrees wide, and outside it the surface mirrors the deep.
fn color_from_below(in: Varyings, view: vec3f, down: vec3f, ray: vec3f, behind: Behind) -> vec4f {
    let out = refract(-view, down, WATER_INDEX);
    let sun = water.sun_color * water.glitter * 6.0 * pow(max(dot(out, water.sun), 1e-4), 200.0);
    var above = sky_light(out + vec3f(0.0, 1e-4, 0.0), 0.03) + sun;
    if BACKDROP {
        above = mix(above, behind.color, ease(60.0, 30.0, distance(behind.point, in.world)));
    }
    let deep = scattered(1e3, 0.05 + 0.75 * saturate(1.0 + ray.y * 1.6) * saturate(-ray.y * 5.0));
    let mirrored = mix(deep, behind.mirrored.rgb, behind.mirrored.a);
    let color = mix(above, mirrored, fresnel(sqrt(saturate(-dot(out, down))) * 0.8));
    let path = distance(water.eye.xyz, in.world) * water.eye.w * 0.5;
    return vec4f(color * transmittance(path) + scattered(path, 0.15), 1.0);
}

// The light that comes up out of the water. `crest` runs from 0 in a trough to 1 on a crest.
fn body_color(in: Varyings, view: vec3f, surface: Surface, crest: f32, behind: Behind) -> vec4f {
    // Thin crests glow with the light behind them.
    let backlit = 0.12 + 0.5 * saturate(-dot(view.xz, water.sun.xz));
    let glow = crest * crest * saturate(water.wave_height) * backlit * saturate(1.35 - view.y);
    // Slopes that face the sun take in more of its light, which gives deep water its shape from above.
    let raised = 0.5 * (crest - 0.25) * saturate(water.wave_height);
    let sunward = clamp(1.0 - 1.3 * dot(surface.slope, water.sun.xz) + raised, 0.45, 1.8);
    if !BACKDROP {
        let path = water.depth * (1.5 - 0.4 * view.y);
        return vec4f(scattered(path, glow) * sunward, 1.0 - dot(transmittance(path), LUMA));
    }

    // Sunlight goes down to the bed and comes back along a ray that refraction has steepened.
    let depth = max(in.world.y - behind.point.y, 0.0);
    let path = depth * 0.6 + max(min(behind.thickness, depth * 1.6), behind.thickness * 0.2) * 0.6;
    var bed = behind.color;
    if CAUSTICS && path * water.murkiness < 3.0 {
        let focus = caustics_at(behind.point, depth, surface.footprint, surface.flow);
        bed *= max(mix(1.0, focus, water.caustics * 0.5 * saturate(water.sun.y * 4.0)), 0.0);
    }
    return vec4f(bed * transmittance(path) + scattered(path, glow) * sunward, 1.0);
}

fn natural_color(in: Varyings, view: vec3f) -> vec4f {
    let surface = surface_at(in);
    // A highlight narrower than the normal's change across the pixel would sparkle.
    let change = vec4f(dpdx(surface.slope), dpdy(surface.slope));
    let variance = water.roughness * water.roughness + surface.variance + 2e-4;
    let normal = normalize(vec3f(-surface.slope.x, 1.0, -surface.slope.y));
    // At a glance, only the ripples that lean towards the eye show, so far water is darker than the horizon.
    let lean = sqrt(variance) * (1.0 - saturate(view.y)) + max(0.04 - dot(normal, view), 0.0);
    let facing = normalize(normal + view * lean);
    let reflectance = 1.0 - pow(max(1.0 - fresnel(dot(facing, view)), 1e-6), water.reflection);

    let from_below = water.from_below != 0u;
    var ray = reflect(-view, select(facing, normal, from_below));
    ray.y = select(max(abs(ray.y), 0.01), ray.y, from_below);
    let behind = look_behind(in, surface.slope, ray, from_below | (reflectance > 0.015));
    if from_below {
        return color_from_below(in, view, -normal, ray, behind);
    }

    let crest = saturate(0.25 + (in.world.y - in.rest.y) / max(water.wave_height, 0.25));
    let open_sky = sky_light(ray, max(sqrt(variance) * 0.5, length(change) * 0.7));
    let mirrored = select(open_sky, mix(open_sky, behind.mirrored.rgb, behind.mirrored.a), BACKDROP && MIRROR);
    var color = mix(body_color(in, view, surface, crest, behind), vec4f(mirrored, 1.0), reflectance);
    var light = glitter(normal, view, variance + min(0.4 * dot(change, change), 0.05));
    if ACCENTS {
        light += mirrored * rim_light(normal, view) * water.rim + specular(normal, view) * water.specular_color;
    }
    color = vec4f(color.rgb + light, max(color.a, saturate(dot(light, LUMA))));

    // The water's depth at the shore.
    let gap = behind.thickness * max(view.y, 0.2);
    if FOAM {
        let on_crest = ease(0.2, 0.66, surface.squeeze + 0.25 * (crest - 0.6));
        let on_shore = select(0.0, exp(-gap / (0.08 + 0.3 * water.wave_height)), BACKDROP);
        color = add_foam(color, in.rest.xz, surface, water.foam * max(on_crest, on_shore));
    }
    // The last few pixels under the horizon fade into the sky, as distant water does in the air's haze.
    let hazy = distance(water.eye.xyz, in.world) * water.eye.w - 20.0;
    if ENDLESS && hazy > 0.0 {
        let horizon = sky_light(vec3f(-view.x, 0.03, -view.z), 0.05);
        color = mix(color, vec4f(horizon, 1.0), 0.8 * (1.0 - exp(-hazy / 1500.0)));
    }
    return color * select(1.0, ease(0.0, water.shore, gap), BACKDROP);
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
        let surface = surface_at(in);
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
