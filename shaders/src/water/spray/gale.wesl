// Mist that a gale tears off the whitecaps. Each cell of a grid about the eye has one puff, which shows while the
// foam under it is fresh.

import package::shared::math::ease;
import package::water::base::{base_at, is_dry_land};
import package::water::bindings::water;
import package::water::camera::{camera, eye_distance};
import package::water::clock::cycle_of;
import package::water::patterns::cell_noise;
import package::water::spray::mote::{Burst, Corner, MIST, QUADS, puff};
import package::water::waves::shore::surviving;
import package::water::waves::spectral::{displace, squall_at, whitecap_at};

// Along a side of that grid.
const GALE_CELLS = 96u;
// In seconds.
const GALE_LIFE = 1.25;
// In wave heights: the side of a cell, and how far a puff flies and how wide it grows.
const GALE_CELL = 0.3;
const GALE_FLIGHT = 1.5;
const GALE_WIDTH = 0.33;
// Puffs fade between these shares of the grid's side from the eye, and these wave heights from it.
const GALE_RIM = vec2f(0.35, 0.5);
const GALE_NEAR = vec2f(0.2, 1.0);
// They rise from foam between these strengths, over this share of their life.
const SPRAYING_FOAM = vec2f(0.25, 0.7);
const GALE_ONSET = 0.15;
// The least that a puff climbs in its flight, and how much more it may.
const GALE_CLIMB = vec2f(0.1, 0.25);
// A puff starts at this share of its width.
const PUFF_START = 0.35;

fn gale(burst: Burst, quad: u32, vertex: u32) -> Corner {
    let index = burst.part * QUADS + quad;
    let sea = water.waves;
    // A power of two, so that the grid stays put while the waves grow.
    let side = exp2(round(log2(GALE_CELL * sea.height)));
    let place = vec2f(vec2u(index % GALE_CELLS, index / GALE_CELLS)) - f32(GALE_CELLS / 2u);
    let cell = floor((water.focus + camera.origin) / side) + place;
    let random = cell_noise(bitcast<vec3u>(vec3i(vec2i(cell), 7)));
    let rest = cell * side - camera.origin + random.xy * side;
    let age = cycle_of(GALE_LIFE, random.z).x;
    let nearness = ease(GALE_RIM.y, GALE_RIM.x, distance(rest, water.focus) / (side * f32(GALE_CELLS)));
    let density = ease(SPRAYING_FOAM.x, SPRAYING_FOAM.y, whitecap_at(rest, 0.0, squall_at(rest).y)) * sea.spray * nearness * ease(0.0, GALE_ONSET, age) * (1.0 - age) * (1.0 - age);
    if density <= 0.0 || is_dry_land(rest) {
        return Corner();
    }
    let wind = vec3f(sea.wind.x, 0.0, sea.wind.y);
    let flight = wind * age + vec3f(0.0, (GALE_CLIMB.x + GALE_CLIMB.y * random.w) * sqrt(age) * (1.0 - 0.5 * age), 0.0);
    let base = base_at(rest);
    let start = vec3f(rest.x, base.height, rest.y) + displace(rest, vec2f(0.0), side, base);
    let center = start + flight * GALE_FLIGHT * sea.height;
    let radius = GALE_WIDTH * sea.height * mix(PUFF_START, 1.0, age);
    let opacity = density * surviving(base, 0.0).y * ease(GALE_NEAR.x, GALE_NEAR.y, eye_distance(center) / sea.height + 1.0 - camera.eye.w);
    // The wind draws it out.
    return puff(MIST, center, radius, wind * (radius * (0.7 + 1.6 * age)), opacity, 0.0, start.y - radius, random, vertex);
}
