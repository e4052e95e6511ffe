// Foam: lace from the noise texture, which fills in as there is more of it.

// `scale` turns `at` into the texture's UV, and `blur` is the logarithm of a pixel's length before that.
fn noise_at(at: vec2f, scale: f32, blur: f32) -> vec4f {
    // A level sharper than the pixel, as a blurred pattern would lose its foam.
    return textureSampleLevel(noise, repeated, at * scale, blur + log2(scale * 128.0));
}

// How much of the pixel is foam, where `amount` runs from 0 to about 1.
fn foam_cover(at: vec2f, slope: vec2f, amount: f32, footprint: f32) -> f32 {
    let scale = 9.0 * water.normal_tiles;
    let blur = log2(max(footprint * scale, 1e-9));
    // The four lookups have no common period, so the foam does not tile.
    let p = at * scale + slope * 0.8 + noise_at(at * scale, 1.7 / NOISE_CELLS, blur).gb * 0.7;
    let lace = noise_at(p, 1.0 / LACE_CELLS, blur).r * 0.42 + noise_at(p.yx, 2.9 / LACE_CELLS, blur).r * 0.3;
    let pattern = lace + noise_at(p, 0.45 / NOISE_CELLS, blur).g * 0.28;
    let sharp = ease(0.98 - amount * 0.7, 1.16 - amount * 0.6, pattern);
    return mix(sharp, saturate(amount * amount) * 0.8, ease(0.08, 0.5, footprint * scale));
}

fn add_foam(color: vec4f, at: vec2f, surface: Surface, amount: f32) -> vec4f {
    if amount <= 0.01 {
        return color;
    }
    var cover = foam_cover(at - surface.flow * water.flowed.x, surface.slope, amount, surface.footprint);
    if TWO_PHASES {
        let second = foam_cover(at - surface.flow * water.flowed.y, surface.slope, amount, surface.footprint);
        cover = mix(cover, second, water.phase_blend);
    }
    return mix(color, vec4f(mix(daylight(), vec3f(dot(daylight(), LUMA)), 0.5) * 0.95, 1.0), cover);
}
