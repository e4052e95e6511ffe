// The shape of the water: how far it moves from its base, and the slopes that a pixel sees.

import package::water::base::{Base, base_at, depth_under};
import package::water::bindings::water;
import package::water::camera::{camera, eye_distance};
import package::water::disturbance::{disturbance_at, seen_disturbance};
import package::water::facet::{Facet, Varyings};
import package::water::field::field_distance;
import package::water::rain::rain_at;
import package::water::splashes::splashes_at;
import package::water::surf::{surf_offset, surf_slope, swash_foam};
import package::water::surface::ripples::ripples_at;
import package::water::surface::white_water::{from_the_side, heaving, steepness};
import package::water::switches::{DISTURBED, DIVING, FIELD, FOAM, NORMALS, RAIN, SLOPED, SPLASHED, SURF, WAVES};
import package::water::waves::source::{displace, wave_facet};

// White water sinks by at most this share of its depth.
const HEAVING_SHARE = 0.5;

// Of the water that rests at `rest`, on a mesh with cells of side `cell`.
fn offset_at(rest: vec2f, uv: vec2f, cell: f32) -> vec3f {
    return offset_over(base_at(rest), rest, uv, cell);
}

fn offset_over(base: Base, rest: vec2f, uv: vec2f, cell: f32) -> vec3f {
    var offset = vec3f(0.0);
    if WAVES {
        offset = displace(rest, uv, cell, base);
    }
    if SURF {
        offset += surf_offset(rest, cell, base);
    }
    if (FIELD || SURF) && FOAM {
        let heave = heaving(rest, base.flow, base.foam * water.foam, max(cell, water.field_cell));
        offset.y += clamp(heave, -HEAVING_SHARE * max(base.depth, 0.0), max(base.depth, 0.0));
    }
    if DISTURBED {
        offset.y += disturbance_at(rest + offset.xz).x * water.disturbance_height;
    }
    return offset;
}

// On a field, ripples are this steep on still water and this steep at the third number of m/s. Foam adds the fourth.
const STIRRING = vec4f(0.22, 1.0, 1.6, 0.9);

fn stirred(base: Base) -> f32 {
    return mix(STIRRING.x, STIRRING.y, saturate(length(base.flow) / STIRRING.z)) + STIRRING.w * base.foam;
}

fn facet_at(in: Varyings) -> Facet {
    let across = dpdx(in.rest.xz);
    let down = dpdy(in.rest.xz);
    // The squares of the pixel's sides.
    var sides = max(vec2f(dot(across, across), dot(down, down)), vec2f(1e-16));
    if FIELD {
        let rises = vec2f(dpdx(in.rest.y), dpdy(in.rest.y));
        sides += rises * rises;
    }
    let longest = 0.5 * log2(max(sides.x, sides.y));
    var base = base_at(in.rest.xz);
    if SLOPED {
        base.height = in.rest.y;
        base.slope = select(in.base_slope, base.slope, FIELD);
    }
    var facet: Facet;
    if WAVES {
        facet = wave_facet(in.rest.xz, in.uv, longest, base);
    }
    facet.blur = 0.25 * log2(sides.x * sides.y);
    facet.footprint = exp2(facet.blur);
    facet.longest = longest;
    facet.base = base;
    facet.foam = select(facet.foam, max(facet.foam, base.foam), FIELD || SURF) * water.foam;
    if SURF && base.coast.surf > 0.0 {
        facet.slope += surf_slope(in.rest.xz) * base.coast.surf;
        facet.foam = max(facet.foam, swash_foam(base) * water.foam);
    }
    if SLOPED {
        facet.slope += base.slope;
    }
    if NORMALS {
        var laid = facet;
        var place = vec4f(in.rest.xz, base.flow);
        if FIELD {
            place = select(place, from_the_side(in.rest, base), steepness(base) > 0.5);
            laid.base.flow = place.zw;
        }
        let ripples = ripples_at(place.xy, laid, select(1.0, stirred(base), FIELD));
        facet.slope += ripples.xy;
        facet.variance += ripples.z;
    }
    if DISTURBED {
        let disturbed = seen_disturbance(in.world.xz, facet.footprint);
        facet.slope += disturbed.xy;
        facet.foam = max(facet.foam, water.wake_foam * disturbed.z);
    }
    if RAIN {
        let rain = rain_at(in.rest.xz, mat2x2f(across, down), longest);
        facet.slope += rain.xy;
        facet.variance += rain.z;
    }
    if SPLASHED {
        let marks = splashes_at(in.world, facet.footprint);
        facet.slope += marks.xy;
        facet.foam = max(facet.foam, marks.z);
        facet.bubbles = marks.w;
    }
    return facet;
}

// Beyond this distance, a triangle is too thin on the screen to tell its side.
const THIN_DISTANCE = 300.0;
// Nor can a field's coarse mesh, whose pixels are moved.
const COARSE_DISTANCE = 0.75;

// The surface is a height over x and z, so it is their turn on the screen that tells its two sides apart.
fn is_seen_from_below(in: Varyings) -> bool {
    let turn = determinant(mat2x2f(dpdx(in.world.xz), dpdy(in.world.xz)));
    let is_thin = eye_distance(in.world) > THIN_DISTANCE || (FIELD && field_distance(in.rest.xz) > COARSE_DISTANCE);
    let side = select(turn * camera.handedness, -depth_under(in.rest, in.base_slope, camera.eye.xyz), is_thin);
    // The back of a steep wave shows at its edge, even from the air.
    if FIELD && DIVING && side < 0.0 {
        let base = base_at(water.focus);
        return base.depth > 0.0 && camera.eye.y < base.height + water.field_cell + water.wave_height;
    }
    if SURF && DIVING && side < 0.0 && water.is_sunk == 0u {
        return base_at(water.focus).depth > 0.0 && camera.eye.y < water.calm_height + offset_at(water.focus, vec2f(0.5), 0.0).y + water.field_cell;
    }
    return DIVING && (side < 0.0 || water.is_sunk != 0u);
}
