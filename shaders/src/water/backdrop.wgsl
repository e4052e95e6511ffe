// What the water learns from the host's frame: what lies behind it.

fn screen_uv(world: vec3f) -> vec2f {
    let clip = water.clip_from_world * vec4f(world, 1.0);
    return ndc_to_uv(clip.xy / clip.w);
}

fn near_point(uv: vec2f) -> vec3f {
    let point = water.world_from_clip * vec4f(uv_to_ndc(uv), water.near, 1.0);
    return point.xyz / point.w;
}

// Further than any water is clear or any mesh reaches.
const BEYOND = 1e7;

// The point in the world at this pixel of the grab and this depth. Where nothing was drawn, the far plane is no bed.
fn unproject(pixel: vec2f, depth: f32) -> vec3f {
    let point = water.world_from_pixel * vec4f(pixel, depth, 1.0);
    if depth == 1.0 - water.near && water.eye.w != 0.0 {
        return water.eye.xyz + normalize(point.xyz - water.eye.xyz * point.w) * BEYOND;
    }
    return point.xyz / max(point.w, 1e-7);
}

fn grabbed_depth(texel: vec2i) -> f32 {
    return bitcast<f32>(textureLoad(depths, texel, 0).r);
}

fn within_grab(pixel: vec2f) -> vec2f {
    return clamp(pixel, water.grabbed.xy, water.grabbed.zw);
}

// What shows at the centre of a pixel.
fn scene_at(pixel: vec2f) -> vec3f {
    return unproject(pixel, grabbed_depth(vec2i(within_grab(pixel))));
}

fn frame_at(pixel: vec2f) -> vec3f {
    return decode_texel(textureSampleLevel(grab, one_level, within_grab(pixel) * (2.0 * water.picture.half_texel), 0.0)).rgb;
}

// The nearest depth of the four pixels that `frame_at` mixes.
fn depth_of_lookup(pixel: vec2f) -> f32 {
    if ROUGH {
        return grabbed_depth(vec2i(within_grab(pixel)));
    }
    let first = vec2i(within_grab(pixel) - 0.5);
    let around = vec4f(grabbed_depth(first), grabbed_depth(first + vec2i(1, 0)), grabbed_depth(first + vec2i(0, 1)), grabbed_depth(first + 1));
    return select(min(min(around.x, around.y), min(around.z, around.w)), max(max(around.x, around.y), max(around.z, around.w)), REVERSED_Z);
}

// Water turns a ray by this share of the slope. Beds further than this would scatter the lookups.
const BEND = 1.0 - 1.0 / WATER_INDEX;
const FURTHEST_BENT = 2.5;

fn refraction_shift(slope: vec2f, thickness: f32) -> vec3f {
    return vec3f(slope.x, 0.5 * (slope.x + slope.y), slope.y) * water.refraction * BEND * min(thickness, FURTHEST_BENT);
}

// A place in the grab, and the point of the scene that shows there.
struct Sighting {
    pixel: vec2f,
    point: vec3f,
    // Whether it lies beyond the water, and not on the eye's own side.
    is_beyond: bool,
}

fn sight(in: Varyings, pixel: vec2f, from_below: bool) -> Sighting {
    let depth = depth_of_lookup(pixel);
    let point = unproject(pixel, depth);
    // That depth is of a pixel beside this place, which may lie this much higher or lower.
    let to_world = water.world_from_pixel;
    let doubt = (abs(to_world[0].y) + abs(to_world[1].y)) / max((to_world * vec4f(pixel, depth, 1.0)).w, 1e-7);
    let clearance = select(in.world.y - point.y, point.y - in.world.y, from_below);
    return Sighting(pixel, point, !is_nearer(depth, in.position.z, REVERSED_Z) && clearance > doubt);
}

// What shows through the water at `in`, where `straight` would if rays did not bend.
fn refracted(in: Varyings, straight: vec3f, slope: vec2f, thickness: f32, from_below: bool) -> Sighting {
    let shifted = water.pixel_from_world * vec4f(in.world + refraction_shift(slope, thickness), 1.0);
    var seen = sight(in, shifted.xy / shifted.w, from_below);
    if !seen.is_beyond {
        seen = sight(in, mix(in.position.xy, seen.pixel, 0.35), from_below);
        if !seen.is_beyond {
            return Sighting(in.position.xy, straight, true);
        }
    }
    return seen;
}
