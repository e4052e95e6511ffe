// The shape of the water: how far it moves from its base, and the slopes that a pixel sees.

import package::water::base::{base_at, depth_under};
import package::water::bindings::water;
import package::water::camera::{camera, eye_distance};
import package::water::disturbance::{disturbance_at, seen_disturbance};
import package::water::facet::{Facet, Varyings};
import package::water::surface::ripples::ripples_at;
import package::water::switches::{DISTURBED, DIVING, NORMALS, SLOPED, WAVES};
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

fn facet_at(in: Varyings) -> Facet {
    let across = dpdx(in.rest.xz);
    let down = dpdy(in.rest.xz);
    // The squares of the pixel's sides.
    let sides = max(vec2f(dot(across, across), dot(down, down)), vec2f(1e-16));
    let longest = 0.5 * log2(max(sides.x, sides.y));
    var base = base_at(in.rest.xz);
    if SLOPED {
        base.height = in.rest.y;
        base.slope = in.base_slope;
    }
    var facet: Facet;
    if WAVES {
        facet = wave_facet(in.rest.xz, in.uv, longest, base);
    }
    facet.blur = 0.25 * log2(sides.x * sides.y);
    facet.footprint = exp2(facet.blur);
    facet.longest = longest;
    facet.base = base;
    facet.foam *= water.foam;
    if SLOPED {
        facet.slope += base.slope;
    }
    if NORMALS {
        let ripples = ripples_at(in.rest.xz, facet);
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

// The surface is a height over x and z, so it is their turn on the screen that tells its two sides apart.
fn is_seen_from_below(in: Varyings) -> bool {
    let turn = determinant(mat2x2f(dpdx(in.world.xz), dpdy(in.world.xz)));
    let side = select(turn * camera.handedness, -depth_under(in.rest, in.base_slope, camera.eye.xyz), eye_distance(in.world) > THIN_DISTANCE);
    return DIVING && (side < 0.0 || water.is_sunk != 0u);
}
