// Foam: lace from the noise texture, which fills in and heaps up as there is more of it.

// Cells of the coarsest lace in a tile of the normal map.
const FOAM_CELLS = 9.0;
// Between these lengths of a cell in a pixel, the lace blurs into a plain tint.
const FOAM_BLUR = vec2f(0.15, 0.9);
// Less than this would not show.
const LEAST_FOAM = 0.07;

struct Foam {
    // How much of the water it hides.
    cover: f32,
    // From 0 for a film to 1 for a heap.
    thickness: f32,
    // How far its side is turned to the sun, from about -1 to 1.
    sunward: f32,
}

// `scale` turns `at` into the texture's UV, and `blur` is the logarithm of a pixel's length before that.
fn noise_at(at: vec2f, scale: f32, blur: f32) -> vec4f {
    // A level sharper than the pixel, as a blurred pattern would lose its foam.
    return textureSampleLevel(noise, repeated, at * scale, blur + log2(scale * 128.0));
}

fn foam_pattern(at: vec2f, amount: f32, surface: Surface) -> Foam {
    let scale = FOAM_CELLS * water.normal_tiles;
    let blur = surface.blur + water.tile_level + log2(FOAM_CELLS);
    // The lookups have no common period, so the foam does not tile.
    let swirl = noise_at(at * scale, 1.3 / NOISE_CELLS, blur).gb;
    let p = at * scale + swirl * 0.55;
    let curls = noise_at(p, 4.7 / NOISE_CELLS, blur).gb;
    let fine = noise_at(p.yx + curls * 0.09, 2.7 / LACE_CELLS, blur);
    let bubbles = noise_at(p + fine.gb * 0.04, 9.3 / LACE_CELLS, blur).r;
    let lace = noise_at(p + curls * 0.17, 1.0 / LACE_CELLS, blur).r * 0.26 + fine.r * 0.24 + bubbles * 0.16;
    let heap = lace + swirl.y * 0.18 + curls.x * 0.16 - mix(0.76, 0.16, saturate(amount));

    let blurred = ease(FOAM_BLUR.x, FOAM_BLUR.y, surface.footprint * scale);
    // Its edges are a film that the water shows through.
    let cover = (0.35 * ease(-0.1, 0.06, heap) + 0.65 * ease(0.02, 0.3, heap)) * ease(LEAST_FOAM, 0.2, amount);
    var lump = 0.0;
    if !ROUGH && (heap > 0.0 || blurred > 0.0) {
        lump = noise_at(p, 3.7 / NOISE_CELLS, blur).b - noise_at(p + day.sun.xz * 0.09, 3.7 / NOISE_CELLS, blur).b;
    }
    return Foam(mix(cover, saturate(amount * amount) * 0.85, blurred), mix(saturate(heap * 2.2), 0.7, blurred), lump * 3.0);
}

// `amount` runs from 0 to about 1.
fn foam_at(at: vec2f, surface: Surface, amount: f32) -> Foam {
    var foam: Foam;
    if amount > LEAST_FOAM {
        foam = foam_pattern(at - surface.flow * water.flowed.x, amount, surface);
        if TWO_PHASES && any(surface.flow * water.flowed != vec2f(0.0)) {
            let second = foam_pattern(at - surface.flow * water.flowed.y, amount, surface);
            let mixed = mix(vec3f(foam.cover, foam.thickness, foam.sunward), vec3f(second.cover, second.thickness, second.sunward), water.phase_blend);
            foam = Foam(mixed.x, mixed.y, mixed.z);
        }
    }
    return foam;
}

// A film of bubbles and a heap of them are this white.
const FOAM_ALBEDO = vec2f(0.5, 0.9);

fn foam_color(foam: Foam, normal: vec3f, sun: vec3f, lamps: vec3f) -> vec3f {
    // Light wraps round bubbles, so their far side is not dark.
    let diffuse = saturate(0.3 + 0.75 * dot(normal, day.sun) + 0.3 * foam.sunward * foam.thickness);
    let ambient = mix(day.ambient, vec3f(dot(day.ambient, LUMA)), 0.4) * 1.4;
    return (ambient + sun * diffuse + lamps) * mix(FOAM_ALBEDO.x, FOAM_ALBEDO.y, foam.thickness);
}
