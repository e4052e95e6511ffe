// Spray that a gale tears off the whitecaps. Each cell of a grid about the eye has one puff, which shows while the
// foam under it is fresh, so spray has no state of its own.

import package::shared::color::to_target;
import package::shared::math::{ease, square_corner};
import package::water::base::{base_at, is_dry_land};
import package::water::bindings::{noise, repeated, water};
import package::water::camera::{UP, camera, eye_distance, view_at};
import package::water::hulls::is_in_a_hull;
import package::water::light::bindings::day;
import package::water::light::day::BRIGHTEST;
import package::water::light::fog::fogged;
import package::water::light::sky::sun_light;
import package::water::patterns::cell_noise;
import package::water::switches::ENCODE;
import package::water::waves::spectral::{displace, squall_at, whitecap_at};

// Along a side of that grid.
const SPRAY_CELLS = 96u;
// In wave heights: the side of a cell, and how far a puff flies and how wide it grows.
const SPRAY_CELL = 0.3;
const SPRAY_FLIGHT = 1.5;
const SPRAY_WIDTH = 0.55;
// Puffs fade between these shares of the grid's side from the eye, and these wave heights from it.
const SPRAY_RIM = vec2f(0.35, 0.5);
const SPRAY_NEAR = vec2f(0.2, 1.0);
// They rise from foam between these strengths, over this share of their life. A fainter one than the last is not drawn.
const SPRAYING_FOAM = vec2f(0.25, 0.7);
const SPRAY_ONSET = 0.15;
const FAINTEST_PUFF = 0.004;
// The least that a puff climbs in its flight, and how much more it may.
const SPRAY_CLIMB = vec2f(0.1, 0.25);
// A puff starts at this share of its width, is this high for its width, and spans this much of the noise.
const PUFF_START = 0.35;
const PUFF_HEIGHT = 0.6;
const PUFF_NOISE = vec2f(0.09, 0.16);
// Its wisps are three lookups at these scales, with these weights.
const WISP_SCALES = vec3f(1.0, 3.3, 11.0);
const WISP_WEIGHTS = vec3f(0.5, 0.3, 0.2);
// What its body and its wisps add to its cover, what is taken off, and the gain on the rest.
const PUFF_COVER = vec4f(0.9, 2.6, 1.65, 2.4);
// It takes this much light from the sky and from the sun, and drops scatter this much more onwards, with this power.
const SPRAY_LIGHT = vec4f(1.2, 0.55, 0.8, 4.0);

struct Puff {
    @builtin(position) position: vec4f,
    @location(0) world: vec3f,
    // From -1 to 1 across it, and where it lies in the noise.
    @location(1) corner: vec4f,
    @location(2) density: f32,
}

@vertex
fn spray_vertex(@builtin(vertex_index) vertex: u32) -> Puff {
    let instance = vertex / 6u;
    let sea = water.waves;
    // A power of two, so that the grid stays put while the waves grow.
    let side = exp2(round(log2(SPRAY_CELL * sea.height)));
    let place = vec2f(vec2u(instance % SPRAY_CELLS, instance / SPRAY_CELLS)) - f32(SPRAY_CELLS / 2u);
    let cell = floor((water.focus + camera.origin) / side) + place;
    let random = cell_noise(bitcast<vec3u>(vec3i(vec2i(cell), 7)));
    let rest = cell * side - camera.origin + random.xy * side;
    let age = fract(sea.spray_phase + random.z);
    let nearness = ease(SPRAY_RIM.y, SPRAY_RIM.x, distance(rest, water.focus) / (side * f32(SPRAY_CELLS)));
    let density = ease(SPRAYING_FOAM.x, SPRAYING_FOAM.y, whitecap_at(rest, 0.0, squall_at(rest).y)) * sea.spray * nearness * ease(0.0, SPRAY_ONSET, age) * (1.0 - age) * (1.0 - age);
    var puff: Puff;
    if density > FAINTEST_PUFF && !is_dry_land(rest) {
        let flight = vec3f(sea.wind.x * age, (SPRAY_CLIMB.x + SPRAY_CLIMB.y * random.w) * sqrt(age) * (1.0 - 0.5 * age), sea.wind.y * age);
        let base = base_at(rest);
        let center = vec3f(rest.x, base.height, rest.y) + displace(rest, vec2f(0.0), side, base) + flight * SPRAY_FLIGHT * sea.height;
        let view = view_at(center);
        let right = normalize(cross(UP, view) + vec3f(1e-6, 0.0, 0.0));
        let corner = square_corner(vertex) * 2.0 - 1.0;
        let across = right * corner.x + cross(view, right) * corner.y * PUFF_HEIGHT;
        // The wind draws it out.
        let drawn = across + vec3f(sea.wind.x, 0.0, sea.wind.y) * dot(across.xz, sea.wind) * age;
        puff.world = center + drawn * SPRAY_WIDTH * sea.height * mix(PUFF_START, 1.0, age);
        puff.position = camera.clip_from_world * vec4f(puff.world, 1.0);
        puff.corner = vec4f(corner, corner * PUFF_NOISE + random.xw);
        puff.density = density * ease(SPRAY_NEAR.x, SPRAY_NEAR.y, eye_distance(center) / sea.height + 1.0 - camera.eye.w);
    }
    return puff;
}

@fragment
fn spray_fragment(in: Puff) -> @location(0) vec4f {
    let wisps = vec3f(
        textureSample(noise, repeated, in.corner.zw * WISP_SCALES.x).g,
        textureSample(noise, repeated, in.corner.zw * WISP_SCALES.y).b,
        textureSample(noise, repeated, in.corner.wz * WISP_SCALES.z).g,
    );
    let body = saturate(1.0 - length(in.corner.xy));
    let shape = saturate(body * PUFF_COVER.x + dot(wisps, WISP_WEIGHTS) * PUFF_COVER.y - PUFF_COVER.z) * sqrt(body);
    let cover = shape * in.density * PUFF_COVER.w * select(1.0, 0.0, is_in_a_hull(in.world, (1u << water.hull_count) - 1u));
    let onward = pow(saturate(-dot(view_at(in.world), day.sun)), SPRAY_LIGHT.w);
    let light = day.ambient * SPRAY_LIGHT.x + sun_light(in.world) * (SPRAY_LIGHT.y + SPRAY_LIGHT.z * onward);
    return to_target(vec4f(min(fogged(light, vec3f(1.0), in.world), vec3f(BRIGHTEST)), 1.0) * saturate(cover), ENCODE);
}
