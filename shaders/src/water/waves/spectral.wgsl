// A sea from four tiling cascades, which `sea/transform.wgsl` fills. `waves/spectral` is the twin on the CPU.

const CLASSIC = false;
const SEA_TEXELS = 256.0;
const FOAM_CASCADE = 1;

struct SpectralWaves {
    // One over each cascade's side.
    tiles: vec4f,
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
    return log2(max(water.waves.tiles * SEA_TEXELS * length, vec4f(1.0)));
}

fn displace(rest: vec2f, uv: vec2f, cell: f32) -> vec3f {
    let levels = sea_levels(cell);
    let bed = bed_at(rest);
    let weights = water.waves.moving * saturate(4.0 - levels) * surviving(bed.depth);
    var offset = UP * breaker_at(rest, bed).height;
    for (var cascade = 0; cascade < 4; cascade++) {
        if weights[cascade] > 0.0 {
            offset += textureSampleLevel(sea, repeated, sea_uv(rest, cascade), cascade, levels[cascade]).xyz * weights[cascade];
        }
    }
    return offset;
}

// Patches of stronger wind are about this wide, and roughen short waves and whiten crests within these ranges.
const SQUALL_WIDTH = 190.0;
const SQUALL_SLOPES = vec2f(0.7, 1.3);
const SQUALL_FOAM = vec2f(0.3, 1.7);

fn squall_at(rest: vec2f) -> vec2f {
    return textureSampleLevel(noise, repeated, rest / (SQUALL_WIDTH * NOISE_CELLS), 0.0).gb;
}

fn whitecap_at(rest: vec2f, level: f32) -> f32 {
    let foam = textureSampleLevel(sea, repeated, sea_uv(rest, FOAM_CASCADE), FOAM_CASCADE, level).w;
    return foam * water.waves.whitecaps * mix(SQUALL_FOAM.x, SQUALL_FOAM.y, squall_at(rest).y);
}

// In metres: the clumps of a fresh whitecap, and the length and width of the streaks that old foam is drawn into.
const CLUMP = 1.7;
const STREAK = vec2f(9.0, 0.8);
// A gale lays foam in rows this much larger, between the whitecaps too.
const WINDROW = vec2f(9.0, 5.0);
// Whitecaps stand up, so they show further than the slopes that they lie on. Beyond these mip levels they would flicker.
const FOAM_FADING_LEVELS = vec2f(5.0, 7.5);

fn open_sea_foam(rest: vec2f, level: f32, squeeze: f32) -> f32 {
    let wind = water.waves.wind;
    let downwind = vec2f(dot(rest, wind), dot(rest, vec2f(-wind.y, wind.x)));
    let clumps = textureSample(noise, repeated, rest / (CLUMP * NOISE_CELLS)).gb;
    let rows = textureSample(noise, repeated, (downwind + clumps.yx * 1.5) / (STREAK * WINDROW * NOISE_CELLS)).gb;
    let streaks = textureSample(noise, repeated, (downwind + (clumps + rows * 3.0) * 0.6) / (STREAK * NOISE_CELLS)).g;
    // The lookup wanders, which hides the cascade's texels.
    let laid = whitecap_at(rest + (clumps - 0.5) * 1.6 + wind * (streaks - 0.5) * 3.0, max(level - 1.0, 0.0));
    let fresh = laid * (0.7 + 1.4 * clumps.x);
    let old = sqrt(laid) * (0.15 + 1.1 * streaks * streaks);
    let windrows = water.waves.spray * ease(0.12, 0.0, abs(rows.x - 0.5)) * rows.y * (0.35 + 0.6 * streaks);
    // It gathers where short waves squeeze the water.
    return max(max(fresh, old), windrows) * clamp(1.0 + 0.9 * squeeze, 0.6, 1.4) * ease(FOAM_FADING_LEVELS.y, FOAM_FADING_LEVELS.x, level);
}

// A cascade fades out between these mip levels, by the pixel's longer side.
const FADING_LEVELS = vec2f(3.4, 4.8);

fn wave_surface(rest: vec2f, uv: vec2f, pixel: f32) -> Surface {
    let levels = sea_levels(pixel);
    let bed = bed_at(rest);
    let squall = mix(SQUALL_SLOPES.x, SQUALL_SLOPES.y, squall_at(rest).x);
    let weights = surviving(bed.depth + 0.3) * vec4f(1.0, 1.0, squall, squall);
    var sum = vec4f(0.0);
    var surface: Surface;
    surface.variance = water.waves.unresolved * squall * weights.w;
    for (var cascade = 0; cascade < 4; cascade++) {
        let shown = ease(FADING_LEVELS.y, FADING_LEVELS.x, levels[cascade]);
        sum += textureSample(sea, repeated, sea_uv(rest, cascade), 4 + cascade) * shown * weights[cascade];
        // Between the two levels that it lies between.
        let lost = dot(water.waves.lost_slopes[cascade], saturate(1.0 - abs(min(levels[cascade], 4.0) - vec4f(1.0, 2.0, 3.0, 4.0))));
        surface.variance += lost * weights[cascade] * weights[cascade];
    }
    surface.slope = sum.xy / max(1.0 + sum.zw, vec2f(0.35));

    if FOAM {
        surface.foam = open_sea_foam(rest, levels[FOAM_CASCADE], -sum.z - sum.w) * weights[FOAM_CASCADE];
    }
    if BED {
        const STEP = 0.05;
        let breaker = breaker_at(rest, bed);
        let deeper = breaker_at(rest, Bed(bed.depth + STEP * length(bed.gradient), bed.gradient));
        surface.slope += direction_of(bed.gradient) * (deeper.height - breaker.height) / STEP * ease(12.0, 3.0, pixel);
        surface.foam = max(surface.foam, breaker.foam);
    }
    return surface;
}
