// The classic mirrored sines. `waves/classic.rs` is the twin on the CPU.

import package::water::base::{Base, calmed_share};
import package::water::bindings::water;
import package::water::facet::Facet;

fn classic_angle(uv: vec2f) -> vec2f {
    return abs(2.0 * uv - 1.0) * water.waves.frequency + water.waves.phase;
}

fn displace(rest: vec2f, uv: vec2f, cell: f32, base: Base) -> vec3f {
    let w = sin(classic_angle(uv));
    return vec3f(0.0, water.waves.height * calmed_share(base) * (w.x + w.y) / 2.0, 0.0);
}

// The slope is along u and v.
fn wave_facet(rest: vec2f, uv: vec2f, longest: f32, base: Base) -> Facet {
    var facet: Facet;
    facet.slope = water.waves.height * calmed_share(base) * cos(classic_angle(uv)) * water.waves.frequency * sign(2.0 * uv - 1.0);
    return facet;
}
