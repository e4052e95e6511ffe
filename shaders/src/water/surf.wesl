// The part of a sea that is simulated: how high it stands, how it slopes, and where it ends on the sand.

import package::shared::math::{ease, ramp};
import package::water::base::Base;
import package::water::bindings::water;
import package::water::field::{clinging_share, field_level, level_of, on_the_land};
import package::water::switches::TWO_PHASES;

// A dry vertex stands at most this slope above the water beside it, or a coarse mesh would pitch a tent on each rock.
const TENTING = 0.15;
// A crest is drawn this many seconds ahead of its trough, so its face leans. That sets in between these depths.
const LEANING = vec3f(0.34, 0.15, 0.7);

// Of a vertex on a mesh with cells of side `cell`.
fn surf_offset(rest: vec2f, cell: f32, base: Base) -> vec3f {
    if base.coast.surf <= 0.0 {
        return vec3f(0.0);
    }
    var level = field_level(rest);
    if base.depth <= 0.0 {
        let step = vec2f(max(cell, water.field_cell), 0.0);
        let lowest = min(min(field_level(rest + step), field_level(rest - step)), min(field_level(rest + step.yx), field_level(rest - step.yx)));
        level = min(level, lowest + TENTING * step.x);
    }
    let ahead = base.flow * (LEANING.x * ramp(LEANING.y, LEANING.z, base.depth) * ramp(-0.5, -0.2, base.coast.depth));
    return vec3f(ahead.x, (level - water.calm_height) * base.coast.surf, ahead.y);
}

// The surface is taken to be no steeper, so that a rock's top does not tilt the water at its foot.
const STEEPEST_SURF = 1.3;

// The slope of a quadratic spline through the levels. No texture is left to hold it.
fn surf_slope(rest: vec2f) -> vec2f {
    let place = on_the_land(rest);
    let middle = vec2i(place + 0.5);
    let rows = array(levels_about(middle - vec2i(0, 1)), levels_about(middle), levels_about(middle + vec2i(0, 1)));
    let share = place + 0.5 - vec2f(middle);
    let before = 0.5 * (1.0 - share) * (1.0 - share);
    let after = 0.5 * share * share;
    let row = rows[1] + (rows[0] - rows[1]) * before.y + (rows[2] - rows[1]) * after.y;
    let across = vec3f(before.x, 1.0 - before.x - after.x, after.x);
    let rises = vec4f(row.y - row.x, dot(rows[1] - rows[0], across), row.z - row.y, dot(rows[2] - rows[1], across));
    return clamp(mix(rises.xy, rises.zw, share) / water.field_cell, vec2f(-STEEPEST_SURF), vec2f(STEEPEST_SURF));
}

fn levels_about(texel: vec2i) -> vec3f {
    return vec3f(level_of(texel - vec2i(1, 0)), level_of(texel), level_of(texel + vec2i(1, 0)));
}

// In metres: a sheet of water fades in between these depths.
const SHEET = vec2f(0.002, 0.012);
// Between these slopes, the host's own rock cuts the water, which is drawn on into it.
const ROCKY = vec2f(0.35, 0.7);

fn surf_cover(base: Base) -> f32 {
    let at_a_rock = ramp(ROCKY.x, ROCKY.y, length(base.deepening)) * f32(base.depth != 0.0);
    // Only rivers flow in two phases, and only they have falls.
    let clinging = select(1.0, clinging_share(length(base.deepening)), TWO_PHASES && base.coast.depth < -water.wave_height);
    return mix(1.0, max(ease(SHEET.x, SHEET.y, base.depth), at_a_rock) * clinging, base.coast.surf);
}

// A sheet pushes a line of foam up the sand: this much, between these depths, from this many metres a second.
const SWASH_FOAM = vec4f(0.95, 0.06, 0.012, 0.25);

fn swash_foam(base: Base) -> f32 {
    let climbing = -dot(base.flow, base.deepening) / (length(base.deepening) + 1e-4);
    return SWASH_FOAM.x * ramp(SWASH_FOAM.y, SWASH_FOAM.z, base.depth) * ramp(-SWASH_FOAM.w, SWASH_FOAM.w, climbing) * base.coast.surf;
}

// A sheet is thinner than a coarse mesh is true, so it is drawn as if it stood this many metres higher, and this share of a cell.
const SHEET_LIFT = vec2f(0.02, 0.05);
const LIFTED_DEPTHS = vec2f(0.5, 0.1);
const FLATTEST_LIFT = 0.04;

// How much nearer to the eye such a vertex is drawn.
fn sheet_lead(base: Base, cell: f32, view: vec3f) -> f32 {
    return base.coast.surf * ramp(LIFTED_DEPTHS.x, LIFTED_DEPTHS.y, base.depth) * (SHEET_LIFT.x + SHEET_LIFT.y * cell) / max(view.y, FLATTEST_LIFT);
}
