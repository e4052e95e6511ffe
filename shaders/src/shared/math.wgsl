const PI = 3.14159265359;
const TAU = 6.28318530718;

// A direction at distance 0 is 0.
fn direction_of(v: vec2f) -> vec2f {
    return v / max(length(v), 1e-12);
}

fn ndc_to_uv(ndc: vec2f) -> vec2f {
    return ndc * vec2f(0.5, -0.5) + 0.5;
}

fn uv_to_ndc(uv: vec2f) -> vec2f {
    return (uv - 0.5) * vec2f(2.0, -2.0);
}

// The UV of vertex 0, 1 or 2 of a triangle that covers the unit square.
fn covering_triangle(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
}

// As smoothstep, but the edges may be equal or in either order.
fn ease(start: f32, end: f32, x: f32) -> f32 {
    let span = end - start;
    let t = saturate((x - start) / select(span, 1e-12, span == 0.0));
    return t * t * (3.0 - 2.0 * t);
}

// Whether `cell` lies in the rectangle with this left, top, right and bottom. The last two are outside it.
fn inside(cell: vec2i, rect: vec4i) -> bool {
    return all(cell >= rect.xy) & all(cell < rect.zw);
}
