// A dozen Gerstner waves. `waves/gerstner.rs` is the twin on the CPU.

import package::shared::math::ease;
import package::water::base::{Base, calmed_share};
import package::water::bindings::water;
import package::water::facet::Facet;
import package::water::switches::FIELD;
import package::water::waves::uniforms::FourWaves;

// A crest begins to foam where it has squeezed the water to the first share of its area, and is white at the second.
const BREAKING_AREA = vec2f(0.8, 0.3);

// A wave fades out between these angles in a pixel.
const FADING = vec2f(1.33, 3.55);

// The mesh carries the share x - y * angle of a wave that turns through that angle in a cell.
const CARRIED = vec2f(2.4, 0.9);

// No crest is taken to squeeze the water to less of its area.
const LEAST_AREA = 0.05;

// Waves that cells this large cannot carry are left out, so the far mesh does not swim.
fn gerstner_offset(waves: FourWaves, at: vec2f, cell: f32) -> vec3f {
    let angle = waves.x * at.x + waves.z * at.y - waves.phase;
    let carried = saturate(CARRIED.x - CARRIED.y * waves.number * cell);
    let sideways = waves.sway * carried * cos(angle);
    return vec3f(dot(sideways, waves.x), dot(waves.lift * carried, sin(angle)), dot(sideways, waves.z));
}

fn displace(rest: vec2f, uv: vec2f, cell: f32, base: Base) -> vec3f {
    return (gerstner_offset(water.waves[0], rest, cell) + gerstner_offset(water.waves[1], rest, cell)) * calmed_share(base);
}

// The first column is the rise along x and z and the variance left out. The second is the derivatives xx, xz and zz
// of the sideways motion, which only the first `moving` waves have.
fn gerstner_terms(waves: FourWaves, at: vec2f, pixel: f32, fades: bool, moving: i32) -> mat2x3f {
    let angle = waves.x * at.x + waves.z * at.y - waves.phase;
    // By the pixel's longer side: a wave that runs across the view would else show alone to the horizon, as a fan.
    let shown = select(saturate(FADING.y / (FADING.y - FADING.x) - waves.number * (pixel / (FADING.y - FADING.x))), vec4f(1.0), !fades);
    let rise = shown * cos(angle);
    let slopes = vec3f(dot(rise, waves.rise[0]), dot(rise, waves.rise[1]), select(dot(waves.variance, 1.0 - shown * shown), 0.0, !fades));
    let sines = shown * sin(angle);
    // Spelled out, as no compiler may drop a product with 0.
    var stretch = vec3f(0.0);
    if moving == 4 {
        stretch = sines * mat3x4f(waves.stretch[0], waves.stretch[1], waves.stretch[2]);
    } else if moving == 2 {
        stretch = sines.xy * mat3x2f(waves.stretch[0].xy, waves.stretch[1].xy, waves.stretch[2].xy);
    }
    return mat2x3f(slopes, stretch);
}

fn all_terms(at: vec2f, pixel: f32, fades: bool) -> mat2x3f {
    let longer = gerstner_terms(water.waves[0], at, pixel, fades, 4) + gerstner_terms(water.waves[1], at, pixel, fades, 2);
    if FIELD {
        // The shortest would stand still among ripples of their own size that ride the flow.
        return longer;
    }
    return longer + gerstner_terms(water.waves[2], at, pixel, fades, 0);
}

// The exact slope of the Gerstner waves, where `longest` is the logarithm of a pixel's length.
fn wave_facet(at: vec2f, uv: vec2f, longest: f32, base: Base) -> Facet {
    let pixel = exp2(longest);
    var sum: mat2x3f;
    // Nearby every wave shows in full, and this way the compiler knows it.
    if water.waves[2].number.w * pixel < FADING.x {
        sum = all_terms(at, pixel, false);
    } else {
        sum = all_terms(at, pixel, true);
    }
    sum *= calmed_share(base);
    let rise = sum[0].xy;
    let stretch = sum[1] + vec3f(1.0, 0.0, 1.0);
    let area = max(stretch.x * stretch.z - stretch.y * stretch.y, LEAST_AREA);
    let slope = vec2f(stretch.z * rise.x - stretch.y * rise.y, stretch.x * rise.y - stretch.y * rise.x) / area;
    var facet: Facet;
    facet.slope = slope;
    facet.variance = sum[0].z;
    facet.foam = ease(BREAKING_AREA.x, BREAKING_AREA.y, area);
    return facet;
}
