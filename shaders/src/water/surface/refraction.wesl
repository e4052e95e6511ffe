// What shows through the surface.

import package::shared::grabbed_depth::is_nearer;
import package::water::base::depth_under;
import package::water::bindings::water;
import package::water::camera::camera;
import package::water::facet::Varyings;
import package::water::light::day::WATER_INDEX;
import package::water::light::scene::{grabbed_depth, unproject, within_grab};
import package::water::switches::{REVERSED_Z, ROUGH};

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
// A bent ray that meets something in front of the water is tried again with this share of its bend.
const SECOND_TRY = 0.35;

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
    let to_world = camera.world_from_pixel;
    let doubt = (abs(to_world[0].y) + abs(to_world[1].y)) / max((to_world * vec4f(pixel, depth, 1.0)).w, 1e-7);
    let clearance = depth_under(in.world, in.base_slope, point) * select(1.0, -1.0, from_below);
    return Sighting(pixel, point, !is_nearer(depth, in.position.z, REVERSED_Z) && clearance > doubt);
}

// What shows through the water at `in`, where `straight` would if rays did not bend. `slope` is beside the base's.
fn refracted(in: Varyings, straight: vec3f, slope: vec2f, thickness: f32, from_below: bool) -> Sighting {
    let shifted = camera.pixel_from_world * vec4f(in.world + refraction_shift(slope, thickness), 1.0);
    var seen = sight(in, shifted.xy / shifted.w, from_below);
    if !seen.is_beyond {
        seen = sight(in, mix(in.position.xy, seen.pixel, SECOND_TRY), from_below);
        if !seen.is_beyond {
            return Sighting(in.position.xy, straight, true);
        }
    }
    return seen;
}
