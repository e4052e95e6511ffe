// The classic mirrored sines. `waves/classic.rs` is the twin on the CPU.

// These waves come with a look of their own.
const CLASSIC = true;
const SPECTRAL = false;

struct ClassicWaves {
    height: f32,
    frequency: f32,
    phase: f32,
    unused: f32,
}

alias Waves = ClassicWaves;

fn classic_angle(uv: vec2f) -> vec2f {
    return abs(2.0 * uv - 1.0) * water.waves.frequency + water.waves.phase;
}

fn displace(rest: vec2f, uv: vec2f, cell: f32) -> vec3f {
    let w = sin(classic_angle(uv));
    return vec3f(0.0, water.waves.height * (w.x + w.y) / 2.0, 0.0);
}

// The slope is along u and v.
fn wave_surface(rest: vec2f, uv: vec2f, longest: f32) -> Surface {
    var surface: Surface;
    surface.slope = water.waves.height * cos(classic_angle(uv)) * water.waves.frequency * sign(2.0 * uv - 1.0);
    return surface;
}
