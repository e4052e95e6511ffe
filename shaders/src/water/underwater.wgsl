// The view from under the surface.

override MULTISAMPLED: bool = false;

// Water glows this much straight up, and this much more towards the sun.
const GLOW_UP = 0.6;
const GLOW_SUNWARD = 0.4;
// The water round a deep eye is dimmed as by this share of its depth.
const DIMMING = 0.22;
// The mesh is within this share of the wave height of the true surface, near the eye.
const WATERLINE_DOUBT = 0.05;
// Foam lets this share of the daylight down.
const FOAM_FROM_BELOW = 0.3;

// `color` at the end of `length` of water, as it is seen from `start`. Looking down from just under the surface, this
// is what `body_color` gives from just above it.
fn through_water(color: vec3f, start: vec3f, direction: vec3f, length: f32, uv: vec2f) -> vec3f {
    let upward = ease(-0.9, 0.9, direction.y);
    let glow = GLOW_UP * upward * upward + GLOW_SUNWARD * upward * pow(saturate(dot(direction, normalize(vec3f(day.slant.x, 1.0, day.slant.y)))), 4.0);
    let path = LEG * length * (1.0 + max(-direction.y, 0.0));
    let dimmed = transmittance(DIMMING * max(water.level - start.y, 0.0));
    var light = daylight(shafts(uv, length));
    for (var i = 0u; LAMPS && i < host.lamp_count; i++) {
        light += lamp_light(host.lamps[i], start + direction * min(length, 1.0 / water.murkiness)) * LAMP_SCATTERING;
    }
    return color * transmittance(LEG * length) + scattered(path, glow) * light * dimmed;
}

// The waterline on the lens is this many pixels wide for each of the frame's height.
const MENISCUS_WIDTH = 0.012;

// 1 where the surface meets the near plane, and 0 beyond the water that clings to the lens there.
fn meniscus(depth: f32, change: f32) -> f32 {
    let width = select(6.0, MENISCUS_WIDTH * water.picture.size.y, BACKDROP);
    return saturate(1.0 - abs(depth - water.near) / max(change * width, 1e-12));
}

// A steep lip of water is dark, with a bright thread along its edge.
fn add_meniscus(color: vec3f, nearness: f32) -> vec3f {
    return color * (1.0 - 0.7 * ease(0.0, 0.6, nearness)) + daylight(1.0) * 0.3 * ease(0.7, 0.95, nearness);
}

// The sun's disc seen from below is this sharp, and this bright beside the sun on a white surface.
const SUN_POWER = 300.0;
const SUN_GAIN = 8.0;
// Things in the air show through the window out to these distances.
const SEEN_ABOVE = vec2f(60.0, 30.0);

// From below, the sky shows within a window 97 degrees wide, and outside it the surface mirrors the deep.
fn color_from_below(in: Varyings, view: vec3f, surface: Surface, variance: f32) -> vec3f {
    let down = normalize(vec3f(surface.slope.x, -1.0, surface.slope.y));
    let out = refract(-view, down, WATER_INDEX);
    // Fresnel's law goes by the angle in the air, and outside the window there is none.
    let reflectance = fresnel(-dot(out, down));
    let sun = water.glitter * SUN_GAIN * pow(max(dot(out, day.sun), 1e-4), SUN_POWER);
    var above = sky_light(out + UP * 1e-4, variance + 1e-3) + sun * sun_light(in.world);
    if BACKDROP && reflectance < 1.0 {
        let seen = refracted(in, scene_at(in.position.xy), surface.slope, 1.5, true);
        above = mix(above, frame_at(seen.pixel), ease(SEEN_ABOVE.x, SEEN_ABOVE.y, distance(seen.point, in.world)));
    }
    var ray = reflect(-view, down);
    ray.y = -abs(ray.y);
    // Rays that stay near the surface cross its brightest water.
    let deep = scattered(1e3, 0.4 * ease(-0.9, 0.0, ray.y) * ease(-0.9, 0.0, ray.y)) * daylight(sunlit(in.world));
    let scene = mirrored(in.world, ray, variance, reflectance);
    // What is mirrored is taken to be a bed at `depth`, or no further than one can see.
    let seen = transmittance(LEG * min(water.depth * (1.0 + 1.0 / max(-ray.y, 0.05)), 2.5 / water.murkiness));
    var color = mix(above, deep * (1.0 - scene.a * seen) + scene.rgb * seen, reflectance);
    if FOAM {
        color = mix(color, daylight(1.0) * FOAM_FROM_BELOW, foam_at(in.rest.xz, surface, water.foam * surface.foam).cover);
    }

    let uv = screen_uv(in.world);
    let near = near_point(uv);
    let length = distance(near, in.world);
    let dry = min(dry_run(near, -view), length);
    return through_water(color, near - view * dry, -view, length - dry, uv);
}

// How far `world` is above the surface.
fn height_above(world: vec3f) -> f32 {
    // The water that is here now rests a little to one side.
    var offset = vec3f(0.0);
    for (var i = 0; i < 4; i++) {
        offset = offset_at(world.xz - offset.xz, vec2f(0.5), 0.0);
    }
    return world.y - water.level - offset.y;
}

@vertex
fn underwater_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    // The CPU only knows that the near plane is among the waves. Where it is clear of them, nothing need be drawn.
    var lowest = BEYOND;
    for (var corner = 0u; corner < 4u; corner++) {
        lowest = min(lowest, height_above(near_point(covering_triangle(corner) / 2.0)));
    }
    let is_dry = water.eye.w != 0.0 && lowest > 2.0 * WATERLINE_DOUBT * water.wave_height + 100.0 * water.disturbance_height;
    return vec4f(uv_to_ndc(covering_triangle(index)), 0.5, 1.0) * f32(!is_dry);
}

struct Submerged {
    @location(0) color: vec4f,
    // The scene's own, so that this draw hides behind the surface whichever is drawn first.
    @builtin(frag_depth) depth: f32,
}

// The point `end` of the scene, which shows in `pixel`, seen through the water from `start`.
fn submerged_at(pixel: vec2f, start: vec3f, end: vec3f, angle: f32) -> vec3f {
    let length = distance(start, end);
    let depth = max(water.level - end.y, 0.0);
    let caustics = caustics_at(end, depth, LEG * (depth + length), log2(angle * min(length, 1e3)), flow_at(end.xz));
    let uv = (pixel - water.picture.corner) / water.picture.size;
    return through_water(frame_at(pixel) * caustics * transmittance(LEG * depth), start, (end - start) / length, length, uv);
}

// Whether the water lies between the two ends of a pixel's ray.
fn is_under_water(start: vec3f, end: vec3f, length: f32) -> bool {
    if water.is_sunk != 0u {
        // Endless water will be drawn over whatever is well above it.
        let is_covered = end.y - water.level > 2.0 * water.wave_height + 100.0 * water.disturbance_height + 0.02 * length;
        return !(ENDLESS && !HULLS && is_covered);
    }
    // This pixel only shows if no surface lies between its two ends, so either tells its side. The mesh cuts corners
    // off the waves, which makes the end that is further from the surface the surer.
    let near = height_above(start);
    if abs(near) > WATERLINE_DOUBT * water.wave_height {
        return near <= 0.0;
    }
    let far = select(height_above(end), end.y - water.level, length > 1e3);
    return select(far, near, abs(near) > abs(far)) <= 0.0;
}

// An edge is where the next pixel is this many times as far away.
const EDGE_RATIO = 1.15;

// The steps on the screen towards those of a pixel's neighbours that lie beyond an edge.
fn way_off_edge(pixel: vec2f, near: vec3f, length: f32) -> vec2f {
    const STEP = vec2f(1.0, 0.0);
    let around = array(scene_at(pixel + STEP), scene_at(pixel + STEP.yx), scene_at(pixel - STEP), scene_at(pixel - STEP.yx));
    let lengths = vec4f(distance(near, around[0]), distance(near, around[1]), distance(near, around[2]), distance(near, around[3]));
    let beyond = vec4f(lengths > vec4f(length * EDGE_RATIO));
    return beyond.xy - beyond.zw;
}

@fragment
fn underwater_fragment(@builtin(position) position: vec4f) -> Submerged {
    let pixel = position.xy;
    let near = unproject(pixel, water.near);
    let end = scene_at(pixel);
    let direction = normalize(end - near);
    let length = distance(near, end);
    let angle = distance(dpdx(direction), vec3f(0.0));
    let dry = dry_run(near, direction);
    let start = near + direction * min(dry, length);
    if dry >= length || !is_under_water(start, end, length) {
        discard;
    }

    // On an edge, MSAA has mixed a near colour with a far one, which would glow. Its two neighbours are pure.
    var outwards = vec2f(0.0);
    if MULTISAMPLED {
        outwards = way_off_edge(pixel, near, length);
    }
    var color: vec3f;
    if all(outwards == vec2f(0.0)) {
        color = submerged_at(pixel, start, end, angle);
    } else {
        for (var side = -1.0; side < 2.0; side += 2.0) {
            color += submerged_at(pixel + outwards * side, start, scene_at(pixel + outwards * side), angle) / 2.0;
        }
    }
    return Submerged(to_target(vec4f(min(color, vec3f(BRIGHTEST)), 1.0), ENCODE), grabbed_depth(vec2i(pixel)));
}
