// The colour of the water's surface.

// What a pixel of water sees of the host's frame.
struct Behind {
    // How far the eye's ray runs on beyond the surface, before it is bent.
    thickness: f32,
    // Where the bent ray ends, and the colour there.
    point: vec3f,
    color: vec3f,
}

// Under this many `clarity` of water, nothing shows.
const OPAQUE_DEPTH = 8.0;

fn look_behind(in: Varyings, view: vec3f, slope: vec2f) -> Behind {
    var behind: Behind;
    if BACKDROP {
        behind.point = scene_at(in.position.xy);
        behind.thickness = distance(behind.point, in.world);
        if behind.thickness * max(view.y, 0.2) * water.murkiness < OPAQUE_DEPTH {
            let seen = refracted(in, behind.point, slope, behind.thickness, false);
            behind.point = seen.point;
            behind.color = frame_at(seen.pixel);
        }
    }
    return behind;
}

// The surface is a height over x and z, so it is their turn on the screen that tells its two sides apart.
fn is_seen_from_below(in: Varyings) -> bool {
    let turn = determinant(mat2x2f(dpdx(in.world.xz), dpdy(in.world.xz)));
    // Far away, a triangle is too thin for that.
    const THIN = 300.0;
    let side = select(turn * water.handedness, water.eye.y - water.level, eye_distance(in.world) > THIN);
    return DIVING && (side < 0.0 || water.is_sunk != 0u);
}

// Thin crests glow this much from any side, and this much more against the sun.
const CREST_GLOW = 0.12;
const BACKLIT_GLOW = 0.5;
// The light in the water changes by this much for a slope of 1 towards the sun, within this range.
const SUNWARD_GAIN = 1.3;
const SUNWARD_RANGE = vec2f(0.45, 1.8);
// Refraction steepens the eye's ray, to at most about this length for each unit of depth.
const LONGEST_SLANT = 1.6;
// Bubbles under foam make the water glow.
const BUBBLE_GLOW = 0.55;
const LAMP_SCATTERING = 0.7;

// The share of the sun in the water that the eye looks into. Light scatters on into a shadow, which softens it.
fn sunlit_below(world: vec3f, view: vec3f, lit: f32, path: f32) -> f32 {
    if !SHADOW || ROUGH {
        return lit;
    }
    let step = refract(-view, UP, 1.0 / WATER_INDEX) * min(path, 0.5 / water.murkiness) * 0.25;
    let entry = sun_entry(step, 0.0);
    let along = vec3f(entry.x, 0.0, entry.y);
    if FINE {
        return (lit + sunlit(world + along) + sunlit(world + 2.0 * along) + sunlit(world + 3.0 * along)) / 4.0;
    }
    return (lit + sunlit(world + 1.5 * along) + sunlit(world + 3.0 * along)) / 3.0;
}

// With no backdrop, the water is taken to be `depth` deep.
fn assumed_path(view: vec3f) -> f32 {
    return water.depth * (1.5 - 0.4 * view.y);
}

// The light that comes up out of the water. `lit` is the sun's share at the surface.
fn body_color(in: Varyings, view: vec3f, surface: Surface, behind: Behind, lit: f32, lamps: vec3f, foam: f32) -> Shade {
    // From 0 in a trough to 1 on a crest, and of small waves, less.
    let crest = saturate(0.25 + (in.world.y - select(in.rest.y, water.level, ENDLESS)) * water.per_crest);
    let tall = saturate(water.wave_height);
    let backlit = CREST_GLOW + BACKLIT_GLOW * saturate(-dot(view.xz, day.sun.xz)) * lit;
    let glow = saturate(crest * crest * tall * backlit * saturate(1.35 - view.y) + BUBBLE_GLOW * foam * foam);
    // Slopes that face the sun take in more of its light, which gives deep water its shape from above.
    let facing = 1.0 - SUNWARD_GAIN * dot(surface.slope, day.sun.xz) + 0.5 * (crest - 0.25) * tall;
    let sunward = clamp(facing, SUNWARD_RANGE.x, SUNWARD_RANGE.y);

    var path = assumed_path(view);
    var shade = Shade(vec3f(0.0), vec3f(0.0), vec3f(dot(transmittance(path), LUMA)));
    if BACKDROP {
        let depth = max(in.world.y - behind.point.y, 0.0);
        path = LEG * (depth + max(min(behind.thickness, depth * LONGEST_SLANT), behind.thickness * 0.2));
        shade.through = transmittance(path);
        shade.taken = behind.color * shade.through * caustics_at(behind.point, depth, path, surface.blur, surface.flow);
    }
    let light = daylight(sunlit_below(in.world, view, lit, path)) * sunward + lamps * LAMP_SCATTERING;
    shade.own = scattered(path, glow) * light;
    return shade;
}

// The sun's disc alone spreads a glint over slopes of this variance, and ripples that no map holds add the rest.
const LEAST_VARIANCE = 2e-4;
// Wind also raises ripples that only show by how they glitter. This is their variance at a `normal_strength` of 1.
const GLITTER_VARIANCE = 0.014;
// This share of them also blurs what the water mirrors.
const BLURRING_SHARE = 0.5;
// A ripple that is edge on is taken to face the eye this much, or its back would be one flat patch of sky.
const LEAST_LEAN = 0.07;

fn reflectance(cosine: f32) -> f32 {
    return 1.0 - pow(max(1.0 - fresnel(cosine), 1e-6), water.reflection);
}

fn natural_color(in: Varyings, view: vec3f) -> vec4f {
    let surface = surface_at(in);
    let pixel = mat2x2f(dpdx(in.rest.xz), dpdy(in.rest.xz));
    let change = vec4f(dpdx(surface.slope), dpdy(surface.slope));
    let lens = select(0.0, meniscus(in.position.z, fwidth(in.position.z)), DIVING);
    let variance = water.roughness * water.roughness + surface.variance + LEAST_VARIANCE;
    let blurring = variance + BLURRING_SHARE * GLITTER_VARIANCE * water.normal_strength * water.normal_strength;
    if is_seen_from_below(in) {
        return vec4f(add_meniscus(color_from_below(in, view, surface, blurring), lens), 1.0);
    }

    let normal = normalize(vec3f(-surface.slope.x, 1.0, -surface.slope.y));
    // At a glance, only the ripples that lean towards the eye show, so far water is darker than the horizon.
    let cosine = dot(normal, view);
    let lean = sqrt(variance) * (1.0 - saturate(view.y)) + (length(vec2f(cosine, 2.0 * LEAST_LEAN)) - cosine) / 2.0;
    let facing = normalize(normal + view * lean);
    var ray = reflect(-view, facing);
    ray.y = max(abs(ray.y), 0.01);

    let behind = look_behind(in, view, surface.slope);
    // The water's depth at the shore.
    let gap = behind.thickness * max(view.y, 0.2);
    let surf = select(0.0, exp(-gap * water.per_surf), BACKDROP);
    let foaminess = select(0.0, water.foam * max(surface.foam, surf), FOAM);
    let lit = sunlit(in.world);
    // A highlight narrower than the normal's change across the pixel would flicker.
    let flicker = min(0.4 * dot(change, change), 0.05);
    let glint_variance = variance + GLITTER_VARIANCE * water.normal_strength + flicker;
    let lamps = lamplight(in, surface.slope, view, cosine, blurring + flicker);

    let share = reflectance(dot(facing, view));
    let scene = mirrored(in.world, ray, blurring, share);
    let open_sky = sky_light(ray, blurring) * (1.0 - scene.a);
    var shade = cover_with(body_color(in, view, surface, behind, lit, lamps.level, saturate(foaminess)), open_sky, share);
    // Whatever the water mirrors also hides the sun.
    var light = day.sun_color * lit * (1.0 - scene.a) * glitter(in.rest.xz, pixel, surface, view, cosine, glint_variance);
    light += lamps.streaks;
    if ACCENTS {
        light += (open_sky + scene.rgb) * rim_light(normal, view) * water.rim + specular(normal, view) * lit * water.specular_color;
    }
    shade.own += light;
    // With no backdrop, blending would add the frame in place of the reflection.
    shade.taken += select(vec3f(0.0), scene.rgb * share, BACKDROP);
    shade.own += select(scene.rgb * share, vec3f(0.0), BACKDROP);
    shade.through += select(0.0, scene.a * share, BACKDROP);
    if FOAM {
        let foam = foam_at(in.rest.xz, surface, foaminess);
        if foam.cover > 0.0 {
            shade = cover_with(shade, foam_color(foam, normal, day.sun_color * lit, lamps.level), foam.cover);
        }
    }
    shade = apply_fog(shade, in.world, view);

    var color = min(shade.own + shade.taken, vec3f(BRIGHTEST));
    if DIVING {
        color = min(add_meniscus(color, lens), vec3f(BRIGHTEST));
    }
    if BACKDROP {
        return vec4f(color, 1.0) * ease(0.0, 1.0, gap * water.per_shore);
    }
    return vec4f(color, 1.0 - shade.through.g);
}

fn view_at(world: vec3f) -> vec3f {
    return normalize(water.eye.xyz - world * water.eye.w);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let view = view_at(in.world);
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
    if is_in_a_hull(in.world, in.near.y) {
        discard;
    }
    if ENCODE {
        return blend_as_linear(color, in.world, view);
    }
    return color;
}
