// A dozen Gerstner waves. `waves/gerstner.rs` is the twin on the CPU.

const CLASSIC = false;

// A crest begins to foam where it has squeezed the water to the first share of its area, and is white at the second.
const BREAKING_AREA = vec2f(0.8, 0.3);

// Four Gerstner waves, one in each lane. The longest move the mesh, and the rest only turn its normals.
struct FourWaves {
    // The wave vector and its length.
    x: vec4f,
    z: vec4f,
    number: vec4f,
    phase: vec4f,
    // How far the mesh rises, and how far it moves sideways for each unit of the wave vector.
    lift: vec4f,
    sway: vec4f,
    // The steepest slope along x and z, the slope's variance, and the steepest xx, xz and zz of the sideways motion.
    rise: array<vec4f, 2>,
    variance: vec4f,
    stretch: array<vec4f, 3>,
}

alias Waves = array<FourWaves, 3>;

// Waves that cells this large cannot carry are left out, so the far mesh does not swim.
fn gerstner_offset(waves: FourWaves, at: vec2f, cell: f32) -> vec3f {
    let angle = waves.x * at.x + waves.z * at.y - waves.phase;
    let carried = saturate(2.4 - 0.9 * waves.number * cell);
    let sideways = waves.sway * carried * cos(angle);
    return vec3f(dot(sideways, waves.x), dot(waves.lift * carried, sin(angle)), dot(sideways, waves.z));
}

fn displace(rest: vec2f, uv: vec2f, cell: f32) -> vec3f {
    return gerstner_offset(water.waves[0], rest, cell) + gerstner_offset(water.waves[1], rest, cell);
}

// The first column is the rise along x and z and the variance left out. The second is the derivatives xx, xz and zz
// of the sideways motion, which only the first `moving` waves have.
fn gerstner_terms(waves: FourWaves, at: vec2f, pixel: f32, moving: i32) -> mat2x3f {
    let angle = waves.x * at.x + waves.z * at.y - waves.phase;
    // By the pixel's longer side: a wave that runs across the view would else show alone to the horizon, as a fan.
    let shown = saturate(1.6 - waves.number * (0.45 * pixel));
    let rise = shown * cos(angle);
    let slopes = vec3f(dot(rise, waves.rise[0]), dot(rise, waves.rise[1]), dot(waves.variance, 1.0 - shown * shown));
    let sines = select(vec4f(0.0), shown * sin(angle), vec4i(0, 1, 2, 3) < vec4i(moving));
    return mat2x3f(slopes, sines * mat3x4f(waves.stretch[0], waves.stretch[1], waves.stretch[2]));
}

// The exact slope of the Gerstner waves, where a pixel is `pixel` long.
fn wave_surface(at: vec2f, uv: vec2f, pixel: f32) -> Surface {
    let sum = gerstner_terms(water.waves[0], at, pixel, 4) + gerstner_terms(water.waves[1], at, pixel, 2)
        + gerstner_terms(water.waves[2], at, pixel, 0);
    let rise = sum[0].xy;
    let stretch = sum[1] + vec3f(1.0, 0.0, 1.0);
    let area = max(stretch.x * stretch.z - stretch.y * stretch.y, 0.05);
    let slope = vec2f(stretch.z * rise.x - stretch.y * rise.y, stretch.x * rise.y - stretch.y * rise.x) / area;
    return Surface(slope, sum[0].z, ease(BREAKING_AREA.x, BREAKING_AREA.y, area), 0.0, vec2f(0.0));
}
