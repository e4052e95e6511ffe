// Foam: lace from the noise texture, which fills in and heaps up as there is more of it.

import package::shared::color::LUMA;
import package::shared::math::ease;
import package::water::bindings::water;
import package::water::facet::Facet;
import package::water::light::bindings::day;
import package::water::patterns::{BUBBLES, COARSE_LACE, CURLS, FINE_LACE, LACE_CELLS, LUMPS, NOISE_CELLS, SWIRLS, shifted_noise};
import package::water::switches::{ROUGH, TWO_PHASES};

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

// Lookups of the noise, in its cells to a cell of the coarsest lace. They have no common period, so foam does not tile.
const SWIRL_SCALE = 1.3;
const CURL_SCALE = 4.7;
const FINE_LACE_SCALE = 2.7;
const BUBBLE_SCALE = 9.3;
const LUMP_SCALE = 3.7;
// How far swirls bend all of it, curls the coarse and the fine lace, and that the bubbles.
const FOAM_BENDS = vec4f(0.55, 0.17, 0.09, 0.04);
// What the coarse lace, the fine lace and the bubbles add to its height, and what swirls and curls do.
const LACE_WEIGHTS = vec3f(0.26, 0.24, 0.16);
const HEAP_WEIGHTS = vec2f(0.18, 0.16);
// The height that shows, with the least foam and with the most.
const FOAM_WATERLINE = vec2f(0.76, 0.16);
// Its edges are a film that hides this much, between these heights. The rest closes between the next two.
const FILM_COVER = 0.35;
const FILM_HEIGHTS = vec2f(-0.1, 0.06);
const HEAP_HEIGHTS = vec2f(0.02, 0.3);
// From this amount on, thin foam no longer fades.
const FULL_FOAM = 0.2;
const THICKENING = 2.2;
// Lumps are lit by the difference over this step towards the sun, times the second number.
const LUMP_LIGHTING = vec2f(0.09, 3.0);
// What blurred foam hides at the most, and how thick it looks.
const BLURRED_FOAM = vec2f(0.85, 0.7);

fn foam_pattern(at: vec2f, amount: f32, facet: Facet) -> Foam {
    let cells = at * (FOAM_CELLS * water.normal_tiles);
    let blur = facet.blur + water.tile_level + log2(FOAM_CELLS);
    let swirl = shifted_noise(SWIRLS, cells, SWIRL_SCALE / NOISE_CELLS, blur).gb;
    let p = cells + swirl * FOAM_BENDS.x;
    let curls = shifted_noise(CURLS, p, CURL_SCALE / NOISE_CELLS, blur).gb;
    let coarse = shifted_noise(COARSE_LACE, p + curls * FOAM_BENDS.y, 1.0 / LACE_CELLS, blur).r;
    let fine = shifted_noise(FINE_LACE, p.yx + curls * FOAM_BENDS.z, FINE_LACE_SCALE / LACE_CELLS, blur);
    let bubbles = shifted_noise(BUBBLES, p + fine.gb * FOAM_BENDS.w, BUBBLE_SCALE / LACE_CELLS, blur).r;
    let heap = dot(vec3f(coarse, fine.r, bubbles), LACE_WEIGHTS) + dot(vec2f(swirl.y, curls.x), HEAP_WEIGHTS)
        - mix(FOAM_WATERLINE.x, FOAM_WATERLINE.y, saturate(amount));

    let blurred = ease(FOAM_BLUR.x, FOAM_BLUR.y, facet.footprint * FOAM_CELLS * water.normal_tiles);
    let closed = mix(ease(HEAP_HEIGHTS.x, HEAP_HEIGHTS.y, heap), ease(FILM_HEIGHTS.x, FILM_HEIGHTS.y, heap), FILM_COVER);
    let cover = closed * ease(LEAST_FOAM, FULL_FOAM, amount);
    var lump = 0.0;
    if !ROUGH && (heap > 0.0 || blurred > 0.0) {
        let sunward = p + day.sun.xz * LUMP_LIGHTING.x;
        lump = shifted_noise(LUMPS, p, LUMP_SCALE / NOISE_CELLS, blur).b - shifted_noise(LUMPS, sunward, LUMP_SCALE / NOISE_CELLS, blur).b;
    }
    let thickness = mix(saturate(heap * THICKENING), BLURRED_FOAM.y, blurred);
    return Foam(mix(cover, saturate(amount * amount) * BLURRED_FOAM.x, blurred), thickness, lump * LUMP_LIGHTING.y);
}

// `amount` runs from 0 to about 1.
fn foam_at(at: vec2f, facet: Facet, amount: f32) -> Foam {
    var foam: Foam;
    if amount > LEAST_FOAM {
        foam = foam_pattern(at - facet.base.flow * water.flowed.x, amount, facet);
        if TWO_PHASES && any(facet.base.flow * water.flowed != vec2f(0.0)) {
            let second = foam_pattern(at - facet.base.flow * water.flowed.y, amount, facet);
            let mixed = mix(vec3f(foam.cover, foam.thickness, foam.sunward), vec3f(second.cover, second.thickness, second.sunward), water.phase_blend);
            foam = Foam(mixed.x, mixed.y, mixed.z);
        }
    }
    return foam;
}

// A film of bubbles and a heap of them are this white.
const FOAM_ALBEDO = vec2f(0.5, 0.9);
// Light wraps round bubbles. Foam takes this much sun from any side, this much by its normal, and this much by its lumps.
const FOAM_DIFFUSE = vec3f(0.3, 0.75, 0.3);
// The sky's light on it is this much greyer, and this much brighter.
const FOAM_AMBIENT = vec2f(0.4, 1.4);

fn foam_color(foam: Foam, normal: vec3f, sun: vec3f, lamps: vec3f) -> vec3f {
    let diffuse = saturate(dot(FOAM_DIFFUSE, vec3f(1.0, dot(normal, day.sun), foam.sunward * foam.thickness)));
    let ambient = mix(day.ambient, vec3f(dot(day.ambient, LUMA)), FOAM_AMBIENT.x) * FOAM_AMBIENT.y;
    return (ambient + sun * diffuse + lamps) * mix(FOAM_ALBEDO.x, FOAM_ALBEDO.y, foam.thickness);
}
