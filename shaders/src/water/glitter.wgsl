// The reflections of the sun and of lamps, in slopes that are normally distributed about the pixel's (Cox and Munk).

// Waves hide each other at a glance, which keeps the light finite there.
const LEAST_FACING = 0.25;
// A facet flashes for this share of the slopes that the whole lobe spans, by area.
const FLASH_SHARE = 0.22;
// In pixels: the least side of a facet, and the radius of its flash.
const FACET_PIXELS = 2.4;
const SPARKLE_RADIUS = 1.45;
// Between these lengths of water in a pixel, sparkles merge into a smooth path.
const MERGING_FOOTPRINT = vec2f(0.4, 12.0);
// Nearer, this share of the light is a smooth sheen between the sparkles. It stays under this share of the sun.
const SHEEN_SHARE = 0.035;
const BRIGHTEST_SHEEN = 0.55;
const BRIGHTEST_SPARKLE = 6.0;

// How far the slope that would mirror `light` is from `slope`, and what a density of slopes there is worth.
struct Glint {
    miss: vec2f,
    weight: f32,
}

fn glint(slope: vec2f, light: vec3f, view: vec3f) -> Glint {
    let halfway = halfway_between(light, view);
    let upright = max(halfway.y, 0.05);
    let facing = max(dot(normalize(vec3f(-slope.x, 1.0, -slope.y)), view), LEAST_FACING);
    let weight = water.glitter * fresnel(dot(view, halfway)) / (4.0 * facing * pow(upright, 4.0));
    return Glint(-halfway.xz / upright - slope, weight);
}

// The density of slopes, times π.
fn slope_density(miss: vec2f, variance: f32) -> f32 {
    return exp(-dot(miss, miss) / variance) / variance;
}

// Four numbers from 0 to 1 for each cell.
fn cell_noise(cell: vec3u) -> vec4f {
    var bits = (cell.x * 0x9e3779b1u) ^ (cell.y * 0x85ebca77u) ^ (cell.z * 0xc2b2ae3du);
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12u)) * 0x297a2d39u;
    bits ^= bits >> 15u;
    return (vec4f((vec4u(bits) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(255u)) + 0.5) / 256.0;
}

// The same light on average, but as sparkles. The water is cut into facets a few pixels wide, which stay where they
// are in the world. Each has a slope of its own that circles, and flashes as that passes the one that mirrors the sun.
fn sparkle(rest: vec2f, pixel: mat2x2f, sun: Glint, variance: f32) -> f32 {
    // Glitter lies towards the sun, so that is the way in which the view foreshortens it.
    let angle = round(atan2(day.sun.z, day.sun.x + 1e-6) * (16.0 / PI)) * (PI / 16.0);
    let turn = mat2x2f(cos(angle), -sin(angle), sin(angle), cos(angle));
    let turned = turn * pixel;
    let footprint = max(sqrt(turned[0] * turned[0] + turned[1] * turned[1]), vec2f(1e-6));
    let level = ceil(log2(footprint * FACET_PIXELS));
    let at = turn * rest * exp2(-level);
    let random = cell_noise(bitcast<vec3u>(vec3i(vec2i(floor(at)), i32(level.x * 64.0 + level.y))));

    let side = exp2(level) / footprint;
    let off_center = fract(at) * side - mix(vec2f(1.0), side - 1.0, random.xy);
    let spot = saturate(1.0 - dot(off_center, off_center) / (SPARKLE_RADIUS * SPARKLE_RADIUS));
    let spot_area = PI * SPARKLE_RADIUS * SPARKLE_RADIUS / 3.0;

    let phase = random.z * TAU + water.twinkle * select(2.0, -3.0, fract(random.z * 16.0) < 0.4);
    let facet = sqrt(-log(random.w) * variance * (1.0 - FLASH_SHARE)) * vec2f(cos(phase), sin(phase));
    // Cut off, as the faint tail of every flash would add up to a white sheet.
    let flash = saturate(1.0 - dot(sun.miss - facet, sun.miss - facet) / (3.0 * FLASH_SHARE * variance));
    // Capped before it is shaped, so that it keeps a soft rim and a slow fade.
    let peak = sun.weight / (FLASH_SHARE * variance) * side.x * side.y / spot_area;
    return min(peak, BRIGHTEST_SPARKLE) * flash * flash * spot * spot;
}

// The share of the sun's light that the pixel sends to the eye. `pixel` is the derivative of `rest` on the screen.
fn glitter(rest: vec2f, pixel: mat2x2f, slope: vec2f, view: vec3f, variance: f32) -> f32 {
    let sun = glint(slope, day.sun, view);
    let smooth_light = slope_density(sun.miss, variance) * sun.weight;
    if smooth_light < 1e-4 {
        return 0.0;
    }
    let merged = ease(log2(MERGING_FOOTPRINT.x), log2(MERGING_FOOTPRINT.y), log2(max(length(pixel[0]), length(pixel[1]))));
    let sheen = smooth_light * mix(SHEEN_SHARE, 1.0, merged * merged);
    return sheen / (1.0 + sheen / BRIGHTEST_SHEEN) + sparkle(rest, pixel, sun, variance) * pow(1.0 - merged, 2.0);
}

struct Lamplight {
    // Mirrored towards the eye.
    streaks: vec3f,
    // On a level white surface.
    level: vec3f,
}

fn lamplight(world: vec3f, slope: vec2f, view: vec3f, variance: f32) -> Lamplight {
    var sum: Lamplight;
    for (var i = 0u; LAMPS && i < host.lamp_count; i++) {
        let lamp = host.lamps[i];
        let distance = max(distance(lamp.position, world), 1e-3);
        let towards = (lamp.position - world) / distance;
        let light = lamp_light(lamp, world) * ease(0.0, 0.01, towards.y);
        // Its reflection can be seen from any distance, so only the pool of light under it ends at its range.
        let reach = saturate(1.0 - pow(distance / lamp.range, 4.0));
        sum.level += light * towards.y * reach * reach;
        // A mirror turns a ray by twice its slope.
        let size = lamp.radius / distance / 2.0;
        let mirror = glint(slope, towards, view);
        sum.streaks += light * slope_density(mirror.miss, variance + size * size) * mirror.weight;
    }
    return sum;
}
