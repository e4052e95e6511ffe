// A sea from four tiling cascades, which `sea/transform.wesl` fills. `waves/spectral` is the twin on the CPU.

import package::shared::math::{direction_of, ease};
import package::water::base::Base;
import package::water::bindings::{cascades, noise, repeated, water};
import package::water::camera::camera;
import package::water::facet::Facet;
import package::water::patterns::{NOISE_CELLS, noise_at};
import package::water::sea::cascades::{FOAM_CASCADE, LEVELS};
import package::water::switches::{BED, FOAM};
import package::water::waves::shore::{RISING_DEPTHS, above_the_bed, breaker_at, surviving};

fn sea_uv(rest: vec2f, cascade: i32) -> vec2f {
    return rest * water.waves.tiles[cascade] + vec2f(water.waves.anchors[0][cascade], water.waves.anchors[1][cascade]);
}

// The mip level of each cascade whose texels are `length` long.
fn sea_levels(length: f32) -> vec4f {
    return max(water.waves.texel_levels + log2(max(length, 1e-9)), vec4f(0.0));
}

// Loops over the cascades would not be unrolled, as wgpu adds a guard to each.
fn cascade_offset(rest: vec2f, cascade: i32, level: f32, weight: f32) -> vec3f {
    if weight <= 0.0 {
        return vec3f(0.0);
    }
    return textureSampleLevel(cascades, repeated, sea_uv(rest, cascade), cascade, level).xyz * weight;
}

fn displace(rest: vec2f, uv: vec2f, cell: f32, base: Base) -> vec3f {
    let levels = sea_levels(cell);
    let weights = water.waves.moving * saturate(f32(LEVELS) - levels) * surviving(base, 0.0);
    var offset = cascade_offset(rest, 0, levels.x, weights.x) + cascade_offset(rest, 1, levels.y, weights.y)
        + cascade_offset(rest, 2, levels.z, weights.z) + cascade_offset(rest, 3, levels.w, weights.w);
    if BED && base.coast.near < 1.0 {
        offset.y = mix(above_the_bed(offset.y + breaker_at(rest, base.coast.depth, base.deepening).height * base.coast.standing_in, base), offset.y, base.coast.near);
    }
    return offset;
}

// Patches of stronger wind are about this wide, and roughen short waves and whiten crests within these ranges.
const SQUALL_WIDTH = 190.0;
const SQUALL_SLOPES = vec2f(0.7, 1.3);
const SQUALL_FOAM = vec2f(0.3, 1.7);

fn squall_at(rest: vec2f) -> vec2f {
    return textureSampleLevel(noise, repeated, (rest + camera.origin) / (SQUALL_WIDTH * NOISE_CELLS), 0.0).gb;
}

fn whitecap_at(rest: vec2f, level: f32, squall: f32) -> f32 {
    let foam = textureSampleLevel(cascades, repeated, sea_uv(rest, i32(FOAM_CASCADE)), FOAM_CASCADE, level).w;
    return foam * water.waves.whitecaps * mix(SQUALL_FOAM.x, SQUALL_FOAM.y, squall);
}

// In metres: the clumps of a fresh whitecap, and the length and width of the streaks that old foam is drawn into.
const CLUMP = 1.7;
const STREAK = vec2f(9.0, 0.8);
// A gale lays foam in rows this much larger, between the whitecaps too.
const WINDROW = vec2f(9.0, 5.0);
// Whitecaps stand up, so they show further than the slopes that they lie on. Beyond these mip levels they would flicker.
const FOAM_FADING_LEVELS = vec2f(5.0, 7.5);

// Nearly all of the sea is clear. A coarse level tells where, before any of the pattern is looked up.
const FOAM_SCOUT_LEVEL = 3.0;

// In metres: how far clumps bend the rows, clumps and rows the streaks, and clumps and streaks the whitecaps.
const ROW_BEND = 1.5;
const STREAK_BENDS = vec2f(0.6, 1.8);
const WHITECAP_BENDS = vec2f(1.6, 3.0);
// The least that fresh foam, old foam and a windrow have, and what their patterns add.
const FRESH_FOAM = vec2f(0.7, 1.4);
const OLD_FOAM = vec2f(0.15, 1.1);
const WINDROW_FOAM = vec2f(0.35, 0.6);
// A windrow lies where its noise is within this much of a half.
const WINDROW_WIDTH = 0.12;
// Foam gathers where short waves squeeze the water: by this much, and at most by the second number.
const GATHERING = vec2f(0.9, 0.4);

fn open_sea_foam(rest: vec2f, longest: f32, level: f32, squeeze: f32, squall: f32) -> f32 {
    if water.waves.spray == 0.0 && whitecap_at(rest, FOAM_SCOUT_LEVEL, 1.0) < 1e-4 {
        return 0.0;
    }
    let wind = water.waves.wind;
    let at = rest + camera.origin;
    let downwind = vec2f(dot(at, wind), dot(at, vec2f(-wind.y, wind.x)));
    let blur = longest - 1.0;
    let clumps = noise_at(at, 1.0 / (CLUMP * NOISE_CELLS), blur).gb;
    let rows = noise_at((downwind + clumps.yx * ROW_BEND) * vec2f(STREAK.y * WINDROW.y) / (STREAK * WINDROW), 1.0 / (STREAK.y * WINDROW.y * NOISE_CELLS), blur).gb;
    let streaks = noise_at((downwind + clumps * STREAK_BENDS.x + rows * STREAK_BENDS.y) * STREAK.y / STREAK, 1.0 / (STREAK.y * NOISE_CELLS), blur).g;
    // The lookup wanders, which hides the cascade's texels.
    let laid = whitecap_at(rest + (clumps - 0.5) * WHITECAP_BENDS.x + wind * (streaks - 0.5) * WHITECAP_BENDS.y, max(level - 1.0, 0.0), squall);
    let fresh = laid * (FRESH_FOAM.x + FRESH_FOAM.y * clumps.x);
    let old = sqrt(laid) * (OLD_FOAM.x + OLD_FOAM.y * streaks * streaks);
    let windrows = water.waves.spray * ease(WINDROW_WIDTH, 0.0, abs(rows.x - 0.5)) * rows.y * (WINDROW_FOAM.x + WINDROW_FOAM.y * streaks);
    let gathered = 1.0 + clamp(GATHERING.x * squeeze, -GATHERING.y, GATHERING.y);
    return max(max(fresh, old), windrows) * gathered * ease(FOAM_FADING_LEVELS.y, FOAM_FADING_LEVELS.x, level);
}

// A cascade fades out between these mip levels, by the pixel's longer side.
const FADING_LEVELS = vec2f(3.4, 4.8);
// Ripples outlast the waves that carry them, as if the water were this much deeper.
const RIPPLING_DEPTH = 0.3;
// No crest is taken to squeeze the water to less of its length.
const LEAST_STRETCH = 0.35;
// A breaker's slope is measured over this step, and fades between these lengths of a pixel.
const BREAKER_STEP = 0.05;
const BREAKER_FADING = vec2f(3.0, 12.0);

// The variance of the slopes that a cascade has lost at this level, from the two levels that it lies between.
fn lost_at(by_level: vec4f, level: f32) -> f32 {
    return dot(by_level, saturate(1.0 - abs(min(level, 4.0) - vec4f(1.0, 2.0, 3.0, 4.0))));
}

// Where a cascade does not show, one texel is looked up for all pixels. That costs next to nothing, where its real
// lookup would be the dearest.
fn cascade_slopes(rest: vec2f, cascade: i32, weight: f32) -> vec4f {
    return textureSample(cascades, repeated, sea_uv(rest, cascade) * f32(weight > 0.0), 4 + cascade) * weight;
}

fn wave_facet(rest: vec2f, uv: vec2f, longest: f32, base: Base) -> Facet {
    let levels = max(water.waves.texel_levels + longest, vec4f(0.0));
    let squalls = squall_at(rest);
    let squall = mix(SQUALL_SLOPES.x, SQUALL_SLOPES.y, squalls.x);
    let weights = surviving(base, RIPPLING_DEPTH) * vec4f(1.0, 1.0, squall, squall);
    let shown = smoothstep(vec4f(0.0), vec4f(1.0), (FADING_LEVELS.y - levels) / (FADING_LEVELS.y - FADING_LEVELS.x)) * weights;
    let sum = cascade_slopes(rest, 0, shown.x) + cascade_slopes(rest, 1, shown.y) + cascade_slopes(rest, 2, shown.z)
        + cascade_slopes(rest, 3, shown.w);
    let by_level = water.waves.lost_slopes;
    let lost = vec4f(lost_at(by_level[0], levels.x), lost_at(by_level[1], levels.y), lost_at(by_level[2], levels.z), lost_at(by_level[3], levels.w));
    var facet: Facet;
    facet.variance = water.waves.unresolved * squall * weights.w + dot(lost, weights * weights);
    facet.slope = sum.xy / max(1.0 + sum.zw, vec2f(LEAST_STRETCH));

    if FOAM && base.coast.surf < 1.0 {
        facet.foam = open_sea_foam(rest, longest, levels[FOAM_CASCADE], -sum.z - sum.w, squalls.y) * weights[FOAM_CASCADE] * (1.0 - base.coast.surf);
    }
    if BED && base.coast.standing_in > 0.0 && base.coast.depth < RISING_DEPTHS.x * water.waves.height {
        let breaker = breaker_at(rest, base.coast.depth, base.deepening);
        let deeper = breaker_at(rest, base.coast.depth + BREAKER_STEP * length(base.deepening), base.deepening);
        let shown = ease(BREAKER_FADING.y, BREAKER_FADING.x, exp2(longest)) * base.coast.standing_in;
        facet.slope += direction_of(base.deepening) * (deeper.height - breaker.height) / BREAKER_STEP * shown;
        facet.foam = max(facet.foam, breaker.foam * base.coast.standing_in);
    }
    return facet;
}
