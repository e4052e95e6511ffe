// The classic model: rim light and specular over alpha blending.

import package::water::base::{base_at, square_side};
import package::water::bindings::water;
import package::water::disturbance::disturbance_at;
import package::water::facet::Varyings;
import package::water::light::day::BRIGHTEST;
import package::water::light::fog::fogged;
import package::water::light::sky::sharp_sky;
import package::water::optics::{rim_light, specular};
import package::water::patterns::{MAIN_PAIR, shifts_of};
import package::water::surface::ripples::seen_normal;
import package::water::surface::shape::is_seen_from_below;
import package::water::switches::{DISTURBED, FIELD};
import package::water::waves::source::wave_facet;

fn classic_normal(in: Varyings) -> vec3f {
    // The mesh's own tangents, whatever its shape, and then the rise that the displacement adds to them.
    let duv_dx = dpdx(in.uv);
    let duv_dy = dpdy(in.uv);
    let determinant = duv_dx.x * duv_dy.y - duv_dx.y * duv_dy.x;
    let inverse = 1.0 / select(determinant, 1e-20, determinant == 0.0);
    let base = base_at(in.rest.xz);
    let rise = wave_facet(in.rest.xz, in.uv, 0.0, base).slope;
    let along_u = (dpdx(in.rest) * duv_dy.y - dpdy(in.rest) * duv_dx.y) * inverse + vec3f(1e-9, rise.x, 0.0);
    let along_v = (dpdy(in.rest) * duv_dx.x - dpdx(in.rest) * duv_dy.x) * inverse + vec3f(0.0, rise.y, 1e-9);
    var up = cross(normalize(along_v), normalize(along_u));
    up = normalize(up) * select(1.0, -1.0, up.y < 0.0);

    let detail = seen_normal(in.uv * water.normal_tiles, base.flow / select(1.0, square_side(), FIELD), 0.0, shifts_of(MAIN_PAIR));
    let lean = normalize(along_u) * detail.x + normalize(along_v) * detail.y;
    var normal = lean * water.normal_strength + up * max(detail.z, 1e-3);
    if DISTURBED {
        let slope = disturbance_at(in.world.xz).yz * water.disturbance_slope;
        normal -= vec3f(slope.x, 0.0, slope.y);
    }
    return normalize(normal);
}

fn classic_color(in: Varyings, view: vec3f) -> vec4f {
    let normal = classic_normal(in) * select(1.0, -1.0, is_seen_from_below(in));
    let rim = rim_light(normal, view);
    let spec = specular(normal, view);
    let color = sharp_sky(reflect(-view, normal)) * rim * water.rim + spec * water.specular_color;
    let alpha = saturate(saturate(rim + 0.5) + spec);
    return vec4f(fogged(min(color, vec3f(BRIGHTEST)), vec3f(1.0), in.world) * alpha, alpha);
}
