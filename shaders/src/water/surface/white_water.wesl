// The foam of a field: billows that are as large as its cells allow, which break up into lace and bubbles.
//
// Two phases ride the flow and take turns. They are mixed before the foam is cut out of them, so it stays crisp.

import package::shared::math::{ease, ramp};
import package::water::base::Base;
import package::water::bindings::water;
import package::water::camera::camera;
import package::water::facet::Facet;
import package::water::light::bindings::day;
import package::water::patterns::{LACE_CELLS, noise_at};
import package::water::surface::foam::{Foam, LEAST_FOAM};
import package::water::switches::ROUGH;

// A billow is this many of the field's cells wide, and in full foam stands this many high.
const BILLOW = vec2f(7.0, 1.1);
// The lace is halfway in scale from the billows to this many metres, and the bubbles are this share of it.
const FINEST_FROTH = 0.11;
const BUBBLES_IN_LACE = 0.19;
// The means of the noise's lace, and of its two smooth channels.
const NOISE_MEANS = vec3f(0.62, 0.5, 0.5);
// How far the billows bend the lace, in its cells.
const LACE_BEND = 0.9;
// What each of those three adds to the foam's height: in the billows, in the lace and in the bubbles.
const BILLOW_WEIGHTS = vec3f(0.36, 0.34, 0.0);
const FROTH_WEIGHTS = vec3f(0.3, 0.34, 0.0);
const BUBBLE_WEIGHTS = vec3f(0.18, 0.26, 0.0);
// The height that shows, with the least foam and with the most.
const WHITE_LINE = vec2f(0.33, -0.3);
// Its edge is this soft, and this much softer once the lace has blurred away between the next two lengths of a pixel.
const WHITE_EDGE = vec2f(0.13, 0.12);
const LACE_BLUR = vec2f(0.1, 0.7);
// How fast it thickens, and how far the billows, the lace and the bubbles lean.
const WHITE_THICKENING = 1.7;
const WHITE_LEAN = vec3f(2.6, 2.2, 1.6);

// The noise about its mean, with lace of this `size`. The two phases lie far apart in it.
fn octave_at(at: vec2f, size: f32, phase: f32, blur: f32) -> vec3f {
    return noise_at(at + phase * size * 3.7, 1.0 / (size * LACE_CELLS), blur).rgb - NOISE_MEANS;
}

fn billows_at(at: vec2f, phase: f32, blur: f32) -> vec3f {
    return octave_at(at, BILLOW.x * water.field_cell, phase, blur);
}

fn lace_size() -> f32 {
    return sqrt(BILLOW.x * water.field_cell * FINEST_FROTH);
}

// How far white water heaves above its mean level.
fn heaving(rest: vec2f, flow: vec2f, foam: f32, cell: f32) -> f32 {
    if foam <= LEAST_FOAM {
        return 0.0;
    }
    let at = rest + camera.origin;
    let billows = vec2f(billows_at(at - flow * water.flowed.x, 0.0, log2(cell)).g, billows_at(at - flow * water.flowed.y, 1.0, log2(cell)).g);
    return dot(billows, water.phase_weights) * BILLOW.y * water.field_cell * ramp(LEAST_FOAM, 1.0, foam);
}

// The height of the foam about its mean, and how it leans along x and z.
fn froth_at(at: vec2f, phase: f32, facet: Facet) -> vec3f {
    let billows = billows_at(at, phase, facet.blur);
    let lace = octave_at(at.yx + billows.gb * LACE_BEND * lace_size(), lace_size(), phase, facet.blur);
    var froth = vec3f(dot(billows, BILLOW_WEIGHTS) + dot(lace, FROTH_WEIGHTS), billows.gb * WHITE_LEAN.x + lace.gb * WHITE_LEAN.y);
    if !ROUGH {
        let size = lace_size() * BUBBLES_IN_LACE;
        let bubbles = octave_at(at + lace.gb * LACE_BEND * size, size, phase, facet.blur);
        froth += vec3f(dot(bubbles, BUBBLE_WEIGHTS), bubbles.gb * WHITE_LEAN.z);
    }
    return froth;
}

// Between these slopes, patterns come to be laid on from the side, or they would stretch without end.
const STEEP = vec2f(0.7, 1.3);
// There they fall at most this many metres a second, and are drawn out to one over this times their length.
const FASTEST_FALL = 5.0;
const STREAKING = 0.5;

fn steepness(base: Base) -> f32 {
    return ramp(STEEP.x * STEEP.x, STEEP.y * STEEP.y, dot(base.slope, base.slope));
}

// Where patterns are then looked up, and how they flow there.
fn from_the_side(rest: vec3f, base: Base) -> vec4f {
    let falling = clamp(dot(base.slope, base.flow), -FASTEST_FALL, FASTEST_FALL) * STREAKING;
    return vec4f(select(rest.x, rest.z, abs(base.slope.x) > abs(base.slope.y)), rest.y * STREAKING, 0.0, falling);
}

fn flowing_froth(place: vec4f, facet: Facet) -> vec3f {
    return froth_at(place.xy - place.zw * water.flowed.x, 0.0, facet) * water.phase_weights.x
        + froth_at(place.xy - place.zw * water.flowed.y, 1.0, facet) * water.phase_weights.y;
}

// `amount` runs from 0 to about 1.
fn white_water(rest: vec3f, facet: Facet, amount: f32) -> Foam {
    if amount <= LEAST_FOAM {
        return Foam();
    }
    let at = rest + vec3f(camera.origin.x, 0.0, camera.origin.y);
    let steep = steepness(facet.base);
    var froth = vec3f(0.0);
    if steep < 1.0 {
        froth = flowing_froth(vec4f(at.xz, facet.base.flow), facet) * sqrt(1.0 - steep);
    }
    if steep > 0.0 {
        froth += flowing_froth(from_the_side(at, facet.base), facet) * sqrt(steep);
    }
    let height = froth.x - mix(WHITE_LINE.x, WHITE_LINE.y, saturate(amount));
    let edge = WHITE_EDGE.x + WHITE_EDGE.y * ramp(LACE_BLUR.x, LACE_BLUR.y, facet.footprint / lace_size());
    let cover = ease(-edge, 1.6 * edge, height) * ramp(LEAST_FOAM, 2.0 * LEAST_FOAM, amount);
    return Foam(cover, saturate(height * WHITE_THICKENING), clamp(dot(froth.yz, day.sun.xz), -1.5, 1.0));
}
