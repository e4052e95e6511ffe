// A simulated base: water over land, in the textures of a `Field`.

import package::shared::math::ramp;
import package::water::bindings::{bed_map, field_levels, flow_map, one_level, water};

// Water fades in between these shares of wet cells round about. A quarter is the middle of a straight bank's first cell.
const FIELD_RIM = vec2f(0.13, 0.26);

// Between these slopes water leaves its cliff, and spray draws it. This much stays on the rock.
const SHEER = vec3f(2.3, 4.2, 0.15);

// The land's cells are texels 1 to `field_cells`.
fn field_texel(at: vec2f) -> vec2f {
    return (at - water.field_first.xz) / water.field_cell;
}

fn on_the_land(at: vec2f) -> vec2f {
    return clamp(field_texel(at), vec2f(1.0), water.field_cells);
}

fn is_beside_the_land(at: vec2f) -> bool {
    return any(abs(field_texel(at) - on_the_land(at)) > vec2f(0.51));
}

fn field_uv(at: vec2f) -> vec2f {
    return (on_the_land(at) + 0.5) / vec2f(textureDimensions(flow_map));
}

// The flow along x and z, the foam and the depth. A field takes the place of a flow map and of a bed.
fn field_motion(at: vec2f) -> vec4f {
    return textureSampleLevel(flow_map, one_level, field_uv(at), 0.0);
}

// The slope along x and z, and the share of wet cells.
fn field_shape(at: vec2f) -> vec3f {
    return textureSampleLevel(bed_map, one_level, field_uv(at), 0.0).xyz;
}

fn clinging_share(slope: f32) -> f32 {
    return mix(1.0, SHEER.z, ramp(SHEER.x, SHEER.y, slope));
}

fn field_cover(at: vec2f) -> f32 {
    let shape = field_shape(at);
    return ramp(FIELD_RIM.x, FIELD_RIM.y, shape.z) * clinging_share(length(shape.xy));
}

fn level_of(texel: vec2i) -> f32 {
    return bitcast<f32>(textureLoad(field_levels, texel, 0).r) + water.field_first.y;
}

// Not every device filters f32.
fn field_level(at: vec2f) -> f32 {
    let place = on_the_land(at);
    let first = vec2i(place);
    let sides = mix(vec2f(level_of(first), level_of(first + vec2i(0, 1))), vec2f(level_of(first + vec2i(1, 0)), level_of(first + 1)), fract(place.x));
    return mix(sides.x, sides.y, fract(place.y));
}

// From the eye, as `mesh/blocks.rs` measures it, in units of the distance at which the mesh first grows coarser.
fn field_distance(at: vec2f) -> f32 {
    return length(vec3f(at - water.focus, water.field_gap)) / water.field_range;
}

// Whether nothing shows in this pixel or in the three that it shares its derivatives with.
fn is_far_from_water(at: vec2f) -> bool {
    let own = field_shape(at).z;
    let pair = own + fwidth(own);
    return pair + fwidth(pair) == 0.0;
}
