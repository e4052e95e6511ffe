// The mesh of a field: blocks whose cells double with distance, and slide into the next size, so none pops or cracks.
// `mesh/blocks.rs` chooses them.

import package::shared::math::{direction_of, ramp};
import package::water::base::square_side;
import package::water::bindings::water;
import package::water::camera::{camera, view_at};
import package::water::facet::Varyings;
import package::water::field::{field_distance, field_level, field_motion, field_shape};
import package::water::surface::mesh::placed;

// Along a side of a block.
const BLOCK_CELLS = 16u;
// A block's cells begin to slide at this share of the distance where the next size starts.
const SLIDING = 0.78;
// A coarse mesh cuts through hills, so it is drawn this many of its cells nearer than it is.
const COARSE_LEAD = 3.0;
// Dry vertices sink by this many cells, out to this share of that distance.
const DRY_SINKING = 1.5;
const SINKING_DISTANCE = 0.7;

// `block` is its first texel, and the texels in a cell.
@vertex
fn field_vertex(@location(1) uv: vec2f, @location(2) block: vec3f) -> Varyings {
    let within = round(uv * f32(BLOCK_CELLS));
    let unslid = water.field_first.xz + (block.xy + within * block.z) * water.field_cell;
    let slid = ramp(SLIDING, 1.0, field_distance(unslid) / block.z);
    let texel = clamp(block.xy + (within - fract(within / 2.0) * 2.0 * slid) * block.z, vec2f(0.5), water.field_cells + 0.5);
    let at = water.field_first.xz + texel * water.field_cell;
    let distance = field_distance(at);
    let shape = field_shape(at);
    // Where the mesh is fine, its dry parts hide under the ground, and cost no pixels.
    let sunk = f32(shape.z == 0.0) * DRY_SINKING * water.field_cell * ramp(SLIDING, SINKING_DISTANCE, distance);
    var out = placed(vec3f(at.x, field_level(at) - sunk, at.y), shape.xy, texel * water.field_cell / square_side(), max(distance, 1.0) * water.field_cell);
    out.world += standing_off(at, shape.xy);
    out.position = camera.clip_from_world * vec4f(out.world + view_at(out.world) * coarse_reach(distance), 1.0);
    return out;
}

// A sheet on a cliff is thinner than the ground's own triangles are true, so it is drawn this many cells out from it.
// That sets in between these slopes, and these metres a second of falling.
const STANDING_OFF = 0.85;
const CLIFF = vec2f(0.6, 2.5);
const POURING = vec2f(0.3, 2.0);

fn standing_off(at: vec2f, slope: vec2f) -> vec3f {
    let share = ramp(CLIFF.x, CLIFF.y, length(slope)) * ramp(POURING.x, POURING.y, -dot(slope, field_motion(at).xy));
    let way = -direction_of(slope) * (STANDING_OFF * water.field_cell * share);
    return vec3f(way.x, 0.0, way.y);
}

// How far along the eye's ray the mesh may be from the true surface.
fn coarse_reach(distance: f32) -> f32 {
    return COARSE_LEAD * water.field_cell * distance * ramp(SLIDING, 1.0, distance);
}

// Moves a pixel of a coarse mesh along its ray, to the true surface.
fn on_the_field(coarse: Varyings, view: vec3f) -> Varyings {
    var in = coarse;
    let reach = coarse_reach(field_distance(in.rest.xz));
    if reach > 0.0 {
        let rise = view.y - dot(field_shape(in.rest.xz).xy, view.xz);
        let way = view * clamp((field_level(in.rest.xz) - in.rest.y) / select(rise, 1e-3, abs(rise) < 1e-3), -reach, reach);
        in.rest += way;
        in.world += way;
    }
    return in;
}

// Such a pixel may still be this many cells off the surface, and on a slope this many more for each unit of it.
const COARSE_DOUBT = vec2f(0.4, 2.0);

// Whether its ray has missed the water, as where a coarse triangle spans from a lake to the top of a cliff.
fn is_off_the_field(rest: vec3f) -> bool {
    if field_distance(rest.xz) <= SLIDING {
        return false;
    }
    return abs(field_level(rest.xz) - rest.y) > water.field_cell * dot(COARSE_DOUBT, vec2f(1.0, length(field_shape(rest.xz).xy)));
}
