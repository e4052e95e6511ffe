// The host's lamps. Vertices tell the pixels which of them may glint, and on a fine mesh also sum their soft light.

import package::shared::math::{lowest_bit, ramp};
import package::water::bindings::water;
import package::water::camera::{camera, eye_distance, view_at};
import package::water::facet::Varyings;
import package::water::light::bindings::lights;
import package::water::light::lamps::{lamp_light, pool_of_light};
import package::water::surface::glitter::{FURTHEST_MISS, glint_weight, mirroring_slope};
import package::water::switches::{LAMPS, POOLS_BY_VERTEX};

struct Lamplight {
    // Mirrored towards the eye.
    streaks: vec3f,
    // On a level white surface.
    pooled: vec3f,
}

// In slopes: how much further than a bulb's own size its glint may reach.
const BULB_REACH = 1.5;
// A lamp sets over this sine of its height.
const LAMP_SETTING = 0.01;

struct LampsNear {
    pooled: vec3f,
    glinting: u32,
}

// For the triangles of side `cell` about a vertex.
fn lamps_near(world: vec3f, cell: f32) -> LampsNear {
    var near: LampsNear;
    let view = view_at(world);
    for (var i = 0u; LAMPS && i < lights.lamp_count; i++) {
        let lamp = lights.lamps[i];
        if POOLS_BY_VERTEX {
            near.pooled += pool_of_light(lamp, world);
        }
        let nearness = inverseSqrt(dot(lamp.position - world, lamp.position - world) + 1e-6);
        let halfway = (lamp.position - world) * nearness + view;
        let turning = cell * (nearness + camera.eye.w / max(eye_distance(world), 1e-3));
        let steepest = water.steepest + BULB_REACH * lamp.radius * nearness;
        near.glinting |= u32(length(halfway.xz) < steepest * max(halfway.y, 0.0) + turning) << i;
    }
    return near;
}

fn lamplight(in: Varyings, slope: vec2f, view: vec3f, facing: f32, variance: f32) -> Lamplight {
    var sum: Lamplight;
    if POOLS_BY_VERTEX {
        sum.pooled = max(in.lamp_light, vec3f(0.0));
    }
    for (var i = 0u; LAMPS && !POOLS_BY_VERTEX && i < lights.lamp_count; i++) {
        sum.pooled += pool_of_light(lights.lamps[i], in.world);
    }
    for (var left = in.near.x; LAMPS && left != 0u; left &= left - 1u) {
        let index = lowest_bit(left);
        let to_lamp = lights.lamps[index].position - in.world;
        let nearness = inverseSqrt(dot(to_lamp, to_lamp) + 1e-6);
        let towards = to_lamp * nearness;
        let miss = mirroring_slope(towards, view) - slope;
        // A mirror turns a ray by twice its slope.
        let size = lights.lamps[index].radius * nearness / 2.0;
        let spread = variance + size * size;
        if dot(miss, miss) < FURTHEST_MISS * spread {
            // Lamps are bright enough for the end of the tail to show.
            let density = (exp(-dot(miss, miss) / spread) - exp(-FURTHEST_MISS)) / spread;
            sum.streaks += lamp_light(lights.lamps[index], in.world) * (ramp(0.0, LAMP_SETTING, towards.y) * density * glint_weight(towards, view, facing));
        }
    }
    return sum;
}
