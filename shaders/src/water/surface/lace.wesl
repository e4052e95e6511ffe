// The foam of surf. Salt water's lasts, and so has time to draw together into lace. A breaker's face tumbles.
//
// As in `white_water.wesl`, two phases ride the flow and take turns.

import package::shared::math::{direction_of, ease, ramp};
import package::water::bindings::water;
import package::water::camera::camera;
import package::water::clock::cycle_of;
import package::water::facet::Facet;
import package::water::light::bindings::day;
import package::water::patterns::{NOISE_CELLS, noise_at};
import package::water::surface::foam::Foam;
import package::water::surface::white_water::octave_at;
import package::water::switches::ROUGH;

// Less foam than this would not show, and it shows in full from the second number.
const LEAST_LACE = vec2f(0.07, 0.14);
// In metres: the holes of the coarse lace, of the fine lace, and the bubbles.
const LACE_SIZES = vec3f(3.3, 0.62, 0.12);
// What the lace and the smooth noise add to the foam's height in each of those.
const COARSE_WEIGHTS = vec2f(0.42, 0.3);
const FINE_WEIGHTS = vec2f(0.5, 0.16);
const BUBBLY_WEIGHTS = vec2f(0.18, 0.26);
// How far each leans, and how far the coarse one bends the others, in metres.
const LACE_LEANS = vec3f(2.6, 2.2, 1.6);
const LACE_BENDING = 0.6;
// Eddies of this many metres draw it out by the second number, and gather it by the third.
const EDDIES = vec3f(6.5, 4.6, 2.0);
// The height that shows, with the least foam and with the most.
const LACE_LINE = vec2f(0.27, -0.36);
// Its edge is this soft, and this much softer once the fine lace has blurred away between the next two lengths of a pixel.
const LACE_EDGE = vec4f(0.065, 0.17, 0.06, 0.45);
const LACE_THICKENING = 1.7;

// A breaker's face tumbles between these amounts of foam, and these slopes.
const ROLLER = vec4f(0.35, 0.8, 0.08, 0.3);
// Its lumps are this many metres wide, and roll down it at this many a second. They add this much to the foam's
// height, and lean this far.
const TUMBLE = vec4f(0.24, 1.6, 0.85, 3.0);

// The foam's height, and how it leans along x and z. Lumps are laid on from the front, where the flow would draw
// them out into streaks.
fn tumbling(at: vec3f, blur: f32) -> vec3f {
    let size = TUMBLE.x * NOISE_CELLS * max(sqrt(water.wave_height), 0.5);
    let place = vec2f(at.x + 0.4 * at.y, 0.5 * at.z + 1.6 * at.y + size * cycle_of(size / TUMBLE.y, 0.0).x);
    let lumps = noise_at(place, 1.0 / size, blur).gb - 0.5;
    return vec3f(lumps.x * TUMBLE.z, direction_of(day.sun.xz) * ((lumps.x + lumps.y) * TUMBLE.w));
}

fn weighed(octave: vec3f, weights: vec2f, lean: f32) -> vec3f {
    return vec3f(dot(octave.rg, weights), octave.gb * lean);
}

// `amount` runs from 0 to about 1. `world` is where the water that rests at `rest` is.
fn lace(rest: vec2f, world: vec3f, facet: Facet, amount: f32) -> Foam {
    if amount <= LEAST_LACE.x {
        return Foam();
    }
    let eddies = noise_at(rest + camera.origin, 1.0 / (EDDIES.x * NOISE_CELLS), facet.blur).gb - 0.5;
    let at = (rest + camera.origin + eddies * EDDIES.y).xyxy - facet.base.flow.xyxy * water.flowed.xxyy;
    let first = octave_at(at.xy, LACE_SIZES.x, 0.0, facet.blur);
    let second = octave_at(at.zw, LACE_SIZES.x, 1.0, facet.blur);
    let phases = water.phase_weights;
    var froth = weighed(first * phases.x + second * phases.y, COARSE_WEIGHTS, LACE_LEANS.x);
    if facet.footprint < LACE_SIZES.y {
        let bent = at.yxwz + vec4f(first.gb, second.gb) * LACE_BENDING;
        let fine = octave_at(bent.xy, LACE_SIZES.y, 0.0, facet.blur) * phases.x + octave_at(bent.zw, LACE_SIZES.y, 1.0, facet.blur) * phases.y;
        froth += weighed(fine, FINE_WEIGHTS, LACE_LEANS.y);
    }
    if !ROUGH && facet.footprint < 0.5 * LACE_SIZES.z {
        // Too fine to be followed by the eye, they need only ride with the stronger phase.
        let bubbles = octave_at(select(at.xy, at.zw, phases.y > phases.x), LACE_SIZES.z, 0.0, facet.blur);
        froth += weighed(bubbles, BUBBLY_WEIGHTS, LACE_LEANS.z) * sqrt(abs(phases.x - phases.y));
    }
    let rolling = ramp(ROLLER.x, ROLLER.y, amount) * ramp(ROLLER.z, ROLLER.w, length(facet.slope));
    if rolling > 0.0 {
        froth += tumbling(world + vec3f(camera.origin.x, 0.0, camera.origin.y), facet.blur) * rolling;
    }
    let gathered = amount + (eddies.x + eddies.y) * EDDIES.z * amount * saturate(1.0 - amount);
    let height = froth.x - mix(LACE_LINE.x, LACE_LINE.y, saturate(gathered));
    let edge = LACE_EDGE.x + LACE_EDGE.y * ramp(LACE_EDGE.z, LACE_EDGE.w, facet.footprint);
    let cover = ease(-edge, 1.6 * edge, height) * ramp(LEAST_LACE.x, LEAST_LACE.y, amount);
    return Foam(cover, saturate(height * LACE_THICKENING), clamp(dot(froth.yz, day.sun.xz), -1.5, 1.0));
}
