// Waves that come in over a shelving bed. `waves/spectral/shore.rs` is the twin on the CPU.
//
// In shallows a wave's speed depends on the depth alone, so its crest comes to lie along the bed's contours. The open
// sea dies down there, and breakers whose phase is a function of the depth take its place.

override BED: bool = false;

// Their wave length is right on a beach of this slope. On one twice as steep they begin to fade, and a wall has none.
const USUAL_SLOPE = 0.04;

struct Bed {
    depth: f32,
    gradient: vec2f,
}

fn depth_of_bed(at: vec2f) -> f32 {
    return textureSampleLevel(bed_map, one_level, at * water.waves.bed_area.xy + water.waves.bed_area.zw, 0.0).r;
}

fn bed_at(at: vec2f) -> Bed {
    if !BED {
        return Bed(BEYOND, vec2f(0.0));
    }
    let step = 2.0 / (water.waves.bed_area.xy * vec2f(textureDimensions(bed_map)));
    let depth = depth_of_bed(at);
    return Bed(depth, (vec2f(depth_of_bed(at + vec2f(step.x, 0.0)), depth_of_bed(at + vec2f(0.0, step.y))) - depth) / step);
}

// The share of each cascade that is left at this depth. Long waves feel the bed first.
fn surviving(depth: f32) -> vec4f {
    return select(vec4f(1.0), saturate(depth / water.waves.height * vec4f(0.17, 0.25, 0.6, 2.0)), BED);
}

struct Breaker {
    height: f32,
    foam: f32,
}

fn breaker_at(at: vec2f, bed: Bed) -> Breaker {
    let sea = water.waves;
    let shallowness = bed.depth / sea.height;
    if !BED || shallowness > 6.0 {
        return Breaker(0.0, 0.0);
    }
    // No crest is straight, or as high all along.
    let along = dot(at, vec2f(-sea.main_direction.y, sea.main_direction.x)) / sea.height;
    let wander = sin(along * 0.031) + 0.6 * sin(along * 0.074 + sea.set_phase);
    // The root of the depth, made to run on smoothly up the sand.
    let lag = sea.shore_rate * bed.depth / sqrt(abs(bed.depth) + 0.3);
    let cycle = fract((sea.shore_phase + lag + 0.7 * wander) / TAU);
    // The face takes this share of a cycle to pass, and steepens as the wave comes in.
    let front = 0.12 + 0.36 * ease(1.0, 3.5, shallowness);
    let back = 1.0 - ease(front, 1.0, cycle);
    let shape = ease(0.0, front, cycle) * back * back;
    let exposure = 0.65 - 0.35 * dot(bed.gradient / (length(bed.gradient) + 1e-3), sea.main_direction);
    let group = 0.78 + 0.22 * sin(sea.set_phase + lag / 3.0 + wander);
    // A wave breaks until it is about 0.6 of the depth high, and what is left runs up the sand.
    let limit = min(0.9 * sea.height, 0.22 * sea.height + 0.6 * max(bed.depth, 0.0));
    let strength = exposure * group * min(2.0 * USUAL_SLOPE / (length(bed.gradient) + 1e-6), 1.0);
    let broken = ease(1.55, 1.1, shallowness / max(strength, 0.05));
    // The crest breaks first, and then the white spills down the face. It leaves lace behind it.
    let white = ease(front * (1.0 - broken) * 0.9, front * (1.2 - broken), cycle) * exp(-max(cycle - front, 0.0) * 4.5);
    return Breaker((shape - 0.35) * limit * strength * ease(6.0, 2.5, shallowness), broken * (0.3 + 0.8 * white));
}
