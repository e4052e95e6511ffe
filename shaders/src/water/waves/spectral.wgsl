// A sea from four tiling cascades, which `sea/transform.wgsl` fills. `waves/spectral` is the twin on the CPU.

const CLASSIC = false;
const SPECTRAL = true;
const SEA_TEXELS = 256.0;
const FOAM_CASCADE = 1;

struct SpectralWaves {
    // One over each cascade's side.
    tiles: vec4f,
    // The mip level of each whose texels are a metre long.
    texel_levels: vec4f,
    // 1 for each cascade that is high enough to move the mesh.
    moving: vec4f,
    // For each cascade, the variance of the slopes that are lost at mip levels 1 to 4.
    lost_slopes: array<vec4f, 4>,
    bed_area: vec4f,
    wind: vec2f,
    // Where the waves that reach a shore run to.
    main_direction: vec2f,
    // The variance of the slopes that are finer than the last cascade.
    unresolved: f32,
    whitecaps: f32,
    height: f32,
    // How the breakers' phase grows with the root of the depth, that phase, and the phase of their sets.
    shore_rate: f32,
    shore_phase: f32,
    set_phase: f32,
    // From 0 to 1, and the share of its flight that a puff has behind it.
    spray: f32,
    spray_phase: f32,
}

alias Waves = SpectralWaves;

fn sea_uv(rest: vec2f, cascade: i32) -> vec2f {
    return rest * water.waves.tiles[cascade] + 0.5 / SEA_TEXELS;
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
    return textureSampleLevel(sea, repeated, sea_uv(rest, cascade), cascade, level).xyz * weight;
}

fn displace(rest: vec2f, uv: vec2f, cell: f32) -> vec3f {
    let levels = sea_levels(cell);
    let bed = bed_at(rest);
    let weights = water.waves.moving * saturate(4.0 - levels) * surviving(bed.depth);
    return UP * breaker_at(rest, bed).height + cascade_offset(rest, 0, levels.x, weights.x) + cascade_offset(rest, 1, levels.y, weights.y)
        + cascade_offset(rest, 2, levels.z, weights.z) + cascade_offset(rest, 3, levels.w, weights.w);
}

// Patches of stronger wind are about this wide, and roughen short waves and whiten crests within these ranges.
const SQUALL_WIDTH = 190.0;
const SQUALL_SLOPES = vec2f(0.7, 1.3);
const SQUALL_FOAM = vec2f(0.3, 1.7);

fn squall_at(rest: vec2f) -> vec2f {
    return textureSampleLevel(noise, repeated, rest / (SQUALL_WIDTH * NOISE_CELLS), 0.0).gb;
}

fn whitecap_at(rest: vec2f, level: f32, squall: f32) -> f32 {
    let foam = textureSampleLevel(sea, repeated, sea_uv(rest, FOAM_CASCADE), FOAM_CASCADE, level).w;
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

fn open_sea_foam(rest: vec2f, longest: f32, level: f32, squeeze: f32, squall: f32) -> f32 {
    if water.waves.spray == 0.0 && whitecap_at(rest, FOAM_SCOUT_LEVEL, 1.0) < 1e-4 {
        return 0.0;
    }
    let wind = water.waves.wind;
    let downwind = vec2f(dot(rest, wind), dot(rest, vec2f(-wind.y, wind.x)));
    let blur = longest - 1.0;
    let clumps = noise_at(rest, 1.0 / (CLUMP * NOISE_CELLS), blur).gb;
    let rows = noise_at((downwind + clumps.yx * 1.5) * vec2f(STREAK.y * WINDROW.y) / (STREAK * WINDROW), 1.0 / (STREAK.y * WINDROW.y * NOISE_CELLS), blur).gb;
    let streaks = noise_at((downwind + (clumps + rows * 3.0) * 0.6) * STREAK.y / STREAK, 1.0 / (STREAK.y * NOISE_CELLS), blur).g;
    // The lookup wanders, which hides the cascade's texels.
    let laid = whitecap_at(rest + (clumps - 0.5) * 1.6 + wind * (streaks - 0.5) * 3.0, max(level - 1.0, 0.0), squall);
    let fresh = laid * (0.7 + 1.4 * clumps.x);
    let old = sqrt(laid) * (0.15 + 1.1 * streaks * streaks);
    let windrows = water.waves.spray * ease(0.12, 0.0, abs(rows.x - 0.5)) * rows.y * (0.35 + 0.6 * streaks);
    // It gathers where short waves squeeze the water.
    return max(max(fresh, old), windrows) * clamp(1.0 + 0.9 * squeeze, 0.6, 1.4) * ease(FOAM_FADING_LEVELS.y, FOAM_FADING_LEVELS.x, level);
}

// A cascade fades out between these mip levels, by the pixel's longer side.
const FADING_LEVELS = vec2f(3.4, 4.8);

// The variance of the slopes that a cascade has lost at this level, from the two levels that it lies between.
fn lost_at(by_level: vec4f, level: f32) -> f32 {
    return dot(by_level, saturate(1.0 - abs(min(level, 4.0) - vec4f(1.0, 2.0, 3.0, 4.0))));
}

// Where a cascade does not show, one texel is looked up for all pixels. That costs next to nothing, where its real
// lookup would be the dearest.
fn cascade_slopes(rest: vec2f, cascade: i32, weight: f32) -> vec4f {
    return textureSample(sea, repeated, sea_uv(rest, cascade) * f32(weight > 0.0), 4 + cascade) * weight;
}

fn wave_surface(rest: vec2f, uv: vec2f, longest: f32) -> Surface {
    let levels = max(water.waves.texel_levels + longest, vec4f(0.0));
    let bed = bed_at(rest);
    let squalls = squall_at(rest);
    let squall = mix(SQUALL_SLOPES.x, SQUALL_SLOPES.y, squalls.x);
    let weights = surviving(bed.depth + 0.3) * vec4f(1.0, 1.0, squall, squall);
    let shown = smoothstep(vec4f(0.0), vec4f(1.0), (FADING_LEVELS.y - levels) / (FADING_LEVELS.y - FADING_LEVELS.x)) * weights;
    let sum = cascade_slopes(rest, 0, shown.x) + cascade_slopes(rest, 1, shown.y) + cascade_slopes(rest, 2, shown.z)
        + cascade_slopes(rest, 3, shown.w);
    let by_level = water.waves.lost_slopes;
    let lost = vec4f(lost_at(by_level[0], levels.x), lost_at(by_level[1], levels.y), lost_at(by_level[2], levels.z), lost_at(by_level[3], levels.w));
    var surface: Surface;
    surface.variance = water.waves.unresolved * squall * weights.w + dot(lost, weights * weights);
    surface.slope = sum.xy / max(1.0 + sum.zw, vec2f(0.35));

    if FOAM {
        surface.foam = open_sea_foam(rest, longest, levels[FOAM_CASCADE], -sum.z - sum.w, squalls.y) * weights[FOAM_CASCADE];
    }
    if BED {
        const STEP = 0.05;
        let breaker = breaker_at(rest, bed);
        let deeper = breaker_at(rest, Bed(bed.depth + STEP * length(bed.gradient), bed.gradient));
        surface.slope += direction_of(bed.gradient) * (deeper.height - breaker.height) / STEP * ease(12.0, 3.0, exp2(longest));
        surface.foam = max(surface.foam, breaker.foam);
    }
    return surface;
}
