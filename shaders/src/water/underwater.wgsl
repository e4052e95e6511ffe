// The view from under the surface.

// Water glows this much straight up, and this much more towards the sun.
const GLOW_UP = 0.6;
const GLOW_SUNWARD = 0.4;
// The water round a deep eye is dimmed as by this share of its depth.
const DIMMING = 0.22;
const SHAFT_SAMPLES = 10;
// Shafts are about this many tiles of the normal map wide, and are followed for this many `clarity`.
const SHAFT_WIDTH = 0.16;
const SHAFT_REACH = 2.0;
// The mesh is within this share of the wave height of the true surface, near the eye.
const WATERLINE_DOUBT = 0.05;
// Foam lets this share of the daylight down.
const FOAM_FROM_BELOW = 0.3;

// How much sun is in the water along a ray: 1 on average in the open, more in a shaft, and 0 in shadow.
fn shafts(start: vec3f, direction: vec3f, length: f32, pixel: vec2f) -> f32 {
    // Neighbouring pixels sample between each other's steps.
    let jitter = fract(dot(pixel, vec2f(0.7548777, 0.5698403)));
    let reach = min(length, SHAFT_REACH / water.murkiness);
    let beam = sunbeam();
    var sum = 0.0;
    for (var i = 0; i < SHAFT_SAMPLES; i++) {
        // More samples lie near, where more light comes from.
        let along = (f32(i) + jitter) / f32(SHAFT_SAMPLES);
        let at = start + direction * reach * along * (0.4 + 0.6 * along);
        let entry = at + beam * (water.level - at.y) / beam.y;
        let uv = entry.xz * water.normal_tiles / (SHAFT_WIDTH * NOISE_CELLS);
        let drift = mix(water.scroll[0], water.scroll[1], select(0.0, water.phase_blend, TWO_PHASES));
        let crossing = textureSampleLevel(noise, repeated, uv + drift.xy, 0.0).g
            * textureSampleLevel(noise, repeated, uv.yx + drift.wz, 0.0).b;
        // The square of a product of two noises with a mean of a half has a mean of about a twelfth.
        let focus = crossing * crossing * 12.0;
        sum += mix(1.0, focus, saturate(water.caustics * 0.4 + 0.3) * saturate(water.normal_strength * 3.0)) * sunlit(entry, 1u);
    }
    return sum / f32(SHAFT_SAMPLES);
}

// `color` at the end of `length` of water, as it is seen from `start`. Looking down from just under the surface, this
// is what `body_color` gives from just above it.
fn through_water(color: vec3f, start: vec3f, direction: vec3f, length: f32, pixel: vec2f) -> vec3f {
    let upward = ease(-0.9, 0.9, direction.y);
    let glow = GLOW_UP * upward * upward + GLOW_SUNWARD * upward * pow(saturate(-dot(direction, sunbeam())), 4.0);
    let path = LEG * length * (1.0 + max(-direction.y, 0.0));
    let dimmed = transmittance(DIMMING * max(water.level - start.y, 0.0));
    var light = daylight(shafts(start, direction, length, pixel));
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
fn color_from_below(in: Varyings, view: vec3f, surface: Surface, spread: f32) -> vec3f {
    let down = normalize(vec3f(surface.slope.x, -1.0, surface.slope.y));
    let out = refract(-view, down, WATER_INDEX);
    // Fresnel's law goes by the angle in the air, and outside the window there is none.
    let reflectance = fresnel(-dot(out, down));
    let sun = water.glitter * SUN_GAIN * pow(max(dot(out, day.sun), 1e-4), SUN_POWER);
    var above = sky_light(out + UP * 1e-4, spread + 0.02) + sun * sun_light(in.world);
    if BACKDROP {
        let uv = refracted_uv(in, screen_uv(in.world), surface.slope, 1.5, true);
        above = mix(above, frame_at(uv), ease(SEEN_ABOVE.x, SEEN_ABOVE.y, distance(scene_at(uv), in.world)));
    }
    var ray = reflect(-view, down);
    ray.y = -abs(ray.y);
    // Rays that stay near the surface cross its brightest water.
    let deep = scattered(1e3, 0.4 * ease(-0.9, 0.0, ray.y) * ease(-0.9, 0.0, ray.y)) * daylight(sunlit(in.world, 1u));
    let scene = mirrored(in.world, ray, spread);
    // What is mirrored is taken to be a bed at `depth`, or no further than one can see.
    let seen = transmittance(LEG * min(water.depth * (1.0 + 1.0 / max(-ray.y, 0.05)), 2.5 / water.murkiness));
    var color = mix(above, deep * (1.0 - scene.a * seen) + scene.rgb * seen, reflectance);
    if FOAM {
        color = mix(color, daylight(1.0) * FOAM_FROM_BELOW, foam_at(in.rest.xz, surface, water.foam * surface.foam).cover);
    }

    let near = near_point(screen_uv(in.world));
    let length = distance(near, in.world);
    let dry = min(dry_run(near, -view), length);
    return through_water(color, near - view * dry, -view, length - dry, in.position.xy);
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

// The scene in one pixel of the frame, seen through the water from `start`.
fn submerged_at(uv: vec2f, start: vec3f, footprint: f32, pixel: vec2f) -> vec3f {
    let end = scene_at(uv);
    let length = distance(start, end);
    let depth = max(water.level - end.y, 0.0);
    let caustics = caustics_at(end, depth, LEG * (depth + length), footprint * min(length, 1e3), flow_at(end.xz));
    return through_water(frame_at(uv) * caustics * transmittance(LEG * depth), start, (end - start) / length, length, pixel);
}

// An edge is where the next pixel is this many times as far away.
const EDGE_RATIO = 1.15;

@fragment
fn underwater_fragment(@builtin(position) position: vec4f) -> Submerged {
    find_daylight();
    let uv = (position.xy - water.picture.corner) / water.picture.size;
    let near = near_point(uv);
    let end = scene_at(uv);
    let direction = normalize(end - near);
    let length = distance(near, end);
    let angle = distance(dpdx(direction), vec3f(0.0));
    let dry = dry_run(near, direction);
    let start = near + direction * min(dry, length);

    // This pixel only shows if no surface lies between its two ends, so either tells its side. The mesh cuts corners
    // off the waves, which makes the end that is further from the surface the surer.
    let heights = vec2f(height_above(start), select(height_above(end), end.y - water.level, length > 1e3));
    let is_surer = abs(heights.x) > min(abs(heights.y), WATERLINE_DOUBT * water.wave_height);
    if dry >= length || select(heights.y, heights.x, is_surer) > 0.0 {
        discard;
    }

    // On an edge, MSAA has mixed a near colour with a far one, which would glow. Its two neighbours are pure.
    var outwards = vec2f(0.0);
    for (var i = 0; i < 4; i++) {
        let step = select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), i > 1) * select(1.0, -1.0, (i & 1) == 1) / water.picture.size;
        outwards += step * f32(distance(near, scene_at(uv + step)) > length * EDGE_RATIO);
    }
    let sides = select(1, 2, any(outwards != vec2f(0.0)));
    var color = vec3f(0.0);
    for (var i = 0; i < sides; i++) {
        color += submerged_at(uv + outwards * f32(2 * i - 1), start, angle, position.xy) / f32(sides);
    }
    return Submerged(to_target(vec4f(min(color, vec3f(BRIGHTEST)), 1.0), ENCODE), depth_at(depths, water.picture, uv));
}
