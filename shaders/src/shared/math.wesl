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

// A vertex of the two triangles of the unit square, which come again after every six. Instances so small would leave
// most of a GPU idle.
fn square_corner(index: u32) -> vec2f {
    return vec2f((vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u));
}

// The place of the lowest bit that is set, from its exponent as a float. WebGL2 cannot count bits.
fn lowest_bit(bits: u32) -> u32 {
    return (bitcast<u32>(f32(bits & (0u - bits))) >> 23u) - 127u;
}

// From 0 at `start` to 1 at `end`, in a straight line. With constant edges it is one instruction.
fn ramp(start: f32, end: f32, x: f32) -> f32 {
    return saturate(x * (1.0 / (end - start)) - start / (end - start));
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
