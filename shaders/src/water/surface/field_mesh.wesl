// The mesh of a field: blocks whose cells double with distance, and slide into the next size, so none pops or cracks.
// `mesh/blocks.rs` chooses them.

import package::shared::math::ramp;
import package::water::bindings::water;
import package::water::camera::{camera, view_at};
import package::water::facet::Varyings;
import package::water::field::{field_distance, field_level, field_shape};
import package::water::surface::mesh::placed;

// Along a side of a block.
const BLOCK_CELLS = 16u;
// A block's cells begin to slide at this share of the distance where the next size starts.
const SLIDING = 0.78;
// A coarse mesh cuts through hills, so it is drawn this many of its cells nearer than it is.
const COARSE_LEAD = 3.0;

// `block` is its first texel, and the texels in a cell.
@vertex
fn field_vertex(@location(1) uv: vec2f, @location(2) block: vec3f) -> Varyings {
    let within = round(uv * f32(BLOCK_CELLS));
    let unslid = water.field_first.xz + (block.xy + within * block.z) * water.field_cell;
    let slid = ramp(SLIDING, 1.0, field_distance(unslid) / block.z);
    let texel = clamp(block.xy + (within - fract(within / 2.0) * 2.0 * slid) * block.z, vec2f(0.5), water.field_cells + 0.5);
    let at = water.field_first.xz + texel * water.field_cell;
    let distance = field_distance(at);
    var out = placed(vec3f(at.x, field_level(at), at.y), field_shape(at).xy, (texel - 0.5) / water.field_cells, max(distance, 1.0) * water.field_cell);
    out.position = camera.clip_from_world * vec4f(out.world + view_at(out.world) * coarse_reach(distance), 1.0);
    return out;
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
        let way = view * clamp((field_level(in.rest.xz) - in.rest.y) / select(view.y, 1e-3, abs(view.y) < 1e-3), -reach, reach);
        in.rest += way;
        in.world += way;
    }
    return in;
}
