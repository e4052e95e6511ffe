// The shape of the water: how far it moves from its base, and the slopes that a pixel sees.

import package::water::base::{Base, base_at, depth_under};
import package::water::bindings::water;
import package::water::camera::{camera, eye_distance};
import package::water::disturbance::{disturbance_at, seen_disturbance};
import package::water::facet::{Facet, Varyings};
import package::water::field::field_distance;
import package::water::surface::ripples::ripples_at;
import package::water::switches::{DISTURBED, DIVING, FIELD, NORMALS, SLOPED, WAVES};
import package::water::waves::source::{displace, wave_facet};

// Of the water that rests at `rest`, on a mesh with cells of side `cell`.
fn offset_at(rest: vec2f, uv: vec2f, cell: f32) -> vec3f {
    var offset = vec3f(0.0);
    if WAVES {
        offset = displace(rest, uv, cell, base_at(rest));
    }
    if DISTURBED {
        offset.y += disturbance_at(rest + offset.xz).x * water.disturbance_height;
    }
    return offset;
}

// Steeper water has its patterns laid on from the side, or they would stretch. They fall at most this fast, in m/s.
const STEEP = 1.3;
const FASTEST_FALL = 5.0;

// Where patterns are looked up, and how they flow there.
fn upright_place(rest: vec3f, base: Base) -> vec4f {
    let falling = clamp(dot(base.slope, base.flow), -FASTEST_FALL, FASTEST_FALL);
    let sideways = select(vec4f(rest.xy, base.flow.x, falling), vec4f(rest.yz, falling, base.flow.y), abs(base.slope.x) > abs(base.slope.y));
    return select(vec4f(rest.xz, base.flow), sideways, dot(base.slope, base.slope) > STEEP * STEEP);
}

// On a field, ripples are this steep on still water and this steep at the third number of m/s. Foam adds the fourth.
const STIRRING = vec4f(0.22, 1.0, 1.6, 0.9);

fn stirred(base: Base) -> f32 {
    return mix(STIRRING.x, STIRRING.y, saturate(length(base.flow) / STIRRING.z)) + STIRRING.w * base.foam;
}

fn facet_at(in: Varyings) -> Facet {
    let across = dpdx(vec3f(in.rest.xz, select(0.0, in.rest.y, FIELD)));
    let down = dpdy(vec3f(in.rest.xz, select(0.0, in.rest.y, FIELD)));
    // The squares of the pixel's sides.
    let sides = max(vec2f(dot(across, across), dot(down, down)), vec2f(1e-16));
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
    facet.place = in.rest.xz;
    if FIELD {
        let upright = upright_place(in.rest, base);
        facet.place = upright.xy;
        facet.base.flow = upright.zw;
        facet.foam = max(facet.foam, base.foam);
    }
    facet.foam *= water.foam;
    if SLOPED {
        facet.slope += base.slope;
    }
    if NORMALS {
        let ripples = ripples_at(facet.place, facet, select(1.0, stirred(base), FIELD));
        facet.slope += ripples.xy;
        facet.variance += ripples.z;
    }
    if DISTURBED {
        let disturbed = seen_disturbance(in.world.xz, facet.footprint);
        facet.slope += disturbed.xy;
        facet.foam = max(facet.foam, water.wake_foam * disturbed.z);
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
    return DIVING && (side < 0.0 || water.is_sunk != 0u);
}
