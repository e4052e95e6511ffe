// The water's shader: the surface's fragment stage, and with it each pass that shares its bindings.

import package::shared::grabbed_depth::is_nearer;
import package::shared::inspect::{INSPECT, inspect};
import package::water::base::is_dry_land;
import package::water::bindings::water;
import package::water::camera::{screen_uv, view_at};
import package::water::facet::Varyings;
import package::water::field::{field_cover, is_far_from_water};
import package::water::hulls::is_in_a_hull;
import package::water::light::scene::grabbed_depth;
import package::water::spray::draw::spray_fragment;
import package::water::surface::classic::{classic_color, classic_normal};
import package::water::surface::encoded::{background_tint, blend_as_linear};
import package::water::surface::field_mesh::{is_off_the_field, on_the_field};
import package::water::surface::mesh::vertex;
import package::water::surface::natural::natural_color;
import package::water::surface::refraction::refraction_shift;
import package::water::surface::shape::facet_at;
import package::water::switches::{BACKDROP, CLASSIC, DEPTHLESS, ENCODE, FIELD, REVERSED_Z, SURF};
import package::water::under::submerged::underwater_fragment;

// The debug view of heights shows at least this many metres either way.
const LEAST_INSPECTED = 0.02;

fn is_left_out(in: Varyings, is_land: bool) -> bool {
    let is_hidden = DEPTHLESS && BACKDROP && is_nearer(grabbed_depth(vec2i(in.position.xy)), in.position.z, REVERSED_Z);
    return is_hidden || is_in_a_hull(in.world, in.near.y) || is_land || (FIELD && (field_cover(in.rest.xz) <= 0.0 || is_off_the_field(in.rest)));
}

// Whether land lies under this pixel and under the three that it shares its derivatives with.
fn is_far_inland(is_land: bool) -> bool {
    let own = f32(!is_land);
    let pair = own + fwidth(own);
    return pair + fwidth(pair) == 0.0;
}

@fragment
fn tint_fragment(in: Varyings) -> @location(0) vec4f {
    if is_left_out(in, is_dry_land(in.rest.xz)) {
        discard;
    }
    return vec4f(background_tint(in.world, view_at(in.world)), 1.0);
}

@fragment
fn fragment(drawn: Varyings) -> @location(0) vec4f {
    let view = view_at(drawn.world);
    var in = drawn;
    if FIELD {
        in = on_the_field(drawn, view);
        if is_far_from_water(in.rest.xz) {
            discard;
        }
    }
    let is_land = is_dry_land(in.rest.xz);
    if SURF && is_far_inland(is_land) {
        discard;
    }
    var color: vec4f;
    if INSPECT != 0u {
        let facet = facet_at(in);
        let normal = classic_normal(in);
        let slope = select(facet.slope, -normal.xz / normal.y, CLASSIC);
        let offset = screen_uv(in.world + refraction_shift(slope, 1.0)) - screen_uv(in.world);
        color = inspect((in.world.y - in.rest.y) / max(water.wave_height, LEAST_INSPECTED), slope, offset);
    } else if CLASSIC {
        color = classic_color(in, view);
    } else {
        color = natural_color(in, view);
    }
    if is_left_out(in, is_land) {
        discard;
    }
    if ENCODE {
        return blend_as_linear(color, in.world, view);
    }
    return color;
}
