fn hash(cell: vec2i) -> f32 {
    var bits = bitcast<u32>(cell.x) * 0x9e3779b1u + bitcast<u32>(cell.y) * 0x85ebca77u;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return f32(bits >> 8u) / 16777216.0;
}

// Smooth noise from 0 to 1, with features one unit apart.
fn value_noise(p: vec2f) -> f32 {
    let cell = vec2i(floor(p));
    let f = fract(p);
    let t = f * f * (3.0 - 2.0 * f);
    let top = mix(hash(cell), hash(cell + vec2i(1, 0)), t.x);
    let bottom = mix(hash(cell + vec2i(0, 1)), hash(cell + vec2i(1, 1)), t.x);
    return mix(top, bottom, t.y);
}
