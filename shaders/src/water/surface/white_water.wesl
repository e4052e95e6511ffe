// The foam of a field: billows that are as large as its cells allow, which break up into lace and bubbles.
//
// Two phases ride the flow and take turns. They are mixed before the foam is cut out of them, so it stays crisp.

import package::shared::math::{direction_of, ease, ramp};
import package::water::base::Base;
import package::water::bindings::water;
import package::water::camera::camera;
import package::water::clock::cycle_of;
import package::water::facet::Facet;
import package::water::light::bindings::day;
import package::water::patterns::{LACE_CELLS, NOISE_CELLS, noise_at};
import package::water::surface::foam::{Foam, LEAST_FOAM, foam_at};
import package::water::switches::{BED, FIELD, ROUGH, SPECTRAL, SURF};

// Whether the foam is that of surf, or of the breakers that stand in for it.
fn is_salty() -> bool {
    return SURF || (BED && SPECTRAL);
}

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
// The foam of salt water lasts, and so has time to draw together into lace.
fn billow_weights() -> vec3f {
    return select(vec3f(0.36, 0.34, 0.0), vec3f(0.42, 0.26, 0.0), is_salty());
}

fn froth_weights() -> vec3f {
    return select(vec3f(0.3, 0.34, 0.0), vec3f(0.5, 0.16, 0.0), is_salty());
}

const BUBBLE_WEIGHTS = vec3f(0.18, 0.26, 0.0);
// The height that shows, with the least foam and with the most.
const WHITE_LINE = vec2f(0.33, -0.3);
const SURF_LINE = vec2f(0.27, -0.36);
// Its edge is this soft, and this much softer once the lace has blurred away between the next two lengths of a pixel.
const WHITE_EDGE = vec2f(0.13, 0.12);
const SURF_EDGE = vec2f(0.065, 0.17);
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
    var froth = vec3f(dot(billows, billow_weights()) + dot(lace, froth_weights()), billows.gb * WHITE_LEAN.x + lace.gb * WHITE_LEAN.y);
    let size = lace_size() * BUBBLES_IN_LACE;
    if !ROUGH && facet.footprint < size {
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

// A breaker's face tumbles between these amounts of foam, and these slopes.
const ROLLER = vec4f(0.35, 0.8, 0.08, 0.3);
// Its lumps are this many metres wide, and roll down it at this many a second. They add this much to the foam's
// height, and lean this far.
const TUMBLE = vec4f(0.3, 1.6, 0.75, 5.0);

// As `froth_at`. They are laid on from the front, where the flow would draw them out into streaks.
fn tumbling(at: vec3f, facet: Facet) -> vec3f {
    let size = TUMBLE.x * NOISE_CELLS * max(sqrt(water.wave_height), 0.5);
    let place = vec2f(at.x + 0.4 * at.y, 0.5 * at.z + 1.6 * at.y) + vec2f(0.0, size * cycle_of(size / TUMBLE.y, 0.0).x);
    let lumps = noise_at(place, 1.0 / size, facet.blur).gb + 0.7 * noise_at(place, 3.0 / size, facet.blur).bg - 0.85;
    return vec3f(lumps.x * TUMBLE.z, direction_of(day.sun.xz) * (lumps.y + lumps.x) * 0.5 * TUMBLE.w);
}

// Eddies of these two sizes in metres draw the lace of surf out, by the third number times their size, and gather it.
const EDDIES = vec4f(11.0, 3.1, 0.55, 2.2);

// Less foam than this is drawn too thin to show in surf.
const LEAST_LACE = 0.13;

// `amount` runs from 0 to about 1.
fn foam_of(rest: vec3f, facet: Facet, amount: f32) -> Foam {
    if !FIELD && !is_salty() {
        return foam_at(rest.xz, facet, amount);
    }
    let least = select(LEAST_FOAM, LEAST_LACE, is_salty());
    if amount <= least {
        return Foam();
    }
    var at = rest + vec3f(camera.origin.x, 0.0, camera.origin.y);
    var gathered = amount;
    if is_salty() {
        let eddies = noise_at(at.xz, 1.0 / (EDDIES.x * NOISE_CELLS), facet.blur).gb - 0.5;
        let swirls = noise_at(at.zx + eddies * EDDIES.x, 1.0 / (EDDIES.y * NOISE_CELLS), facet.blur).gb - 0.5;
        at += (vec3f(eddies.x, 0.0, eddies.y) * EDDIES.x + vec3f(swirls.x, 0.0, swirls.y) * EDDIES.y) * EDDIES.z;
        gathered += (eddies.y + swirls.x) * EDDIES.w * amount * saturate(1.0 - amount);
    }
    let steep = select(0.0, steepness(facet.base), FIELD);
    var froth = vec3f(0.0);
    if steep < 1.0 {
        froth = flowing_froth(vec4f(at.xz, facet.base.flow), facet) * sqrt(1.0 - steep);
    }
    if FIELD && steep > 0.0 {
        froth += flowing_froth(from_the_side(at, facet.base), facet) * sqrt(steep);
    }
    if is_salty() {
        let rolling = ramp(ROLLER.x, ROLLER.y, amount) * ramp(ROLLER.z, ROLLER.w, length(facet.slope));
        if rolling > 0.0 {
            froth += tumbling(at, facet) * rolling;
        }
    }
    let line = select(WHITE_LINE, SURF_LINE, is_salty());
    let height = froth.x - mix(line.x, line.y, saturate(gathered));
    let edges = select(WHITE_EDGE, SURF_EDGE, is_salty());
    let edge = edges.x + edges.y * ramp(LACE_BLUR.x, LACE_BLUR.y, facet.footprint / lace_size());
    let cover = ease(-edge, 1.6 * edge, height) * ramp(least, least + LEAST_FOAM, amount);
    return Foam(cover, saturate(height * WHITE_THICKENING), clamp(dot(froth.yz, day.sun.xz), -1.5, 1.0));
}
