// What splashes leave on the surface: rings, foam and a cloud of bubbles. `spray/burst.rs` sizes them.
//
// Each is two vectors: its place and the radius of its crater, and then its age, its reach, and its share of air.

import package::shared::math::{ease, ramp};
import package::water::bindings::water;

const SPLASH_GRAVITY = 9.81;
// The steepest of its rings, and one over their wave number, in radii of the crater.
const RINGING = vec2f(1.0, 0.3);
// In units of the time in which water falls by the crater's radius: how long its marks last, and its bubbles.
const MARKED = 34.0;
const BUBBLING = 7.0;
// The foam spreads to this many of those radii.
const FOAM_SPREAD = 2.6;

// The slope along x and z, the foam, and the bubbles.
fn splashes_at(world: vec3f, footprint: f32) -> vec4f {
    var marks = vec4f(0.0);
    for (var index = 0u; index < water.splash_count; index++) {
        let splash = water.splashes[2u * index];
        let course = water.splashes[2u * index + 1u];
        let away = world.xz - splash.xz;
        if dot(away, away) < course.y * course.y && abs(world.y - splash.y) < course.y + water.wave_height {
            let radius = splash.w;
            let distance = length(away) + 0.05 * radius;
            let age = course.x * sqrt(SPLASH_GRAVITY / radius);
            let left = saturate(1.0 - age / MARKED);
            // Long waves outrun short ones. These are the ones that have come this far by now.
            let phase = age * age * radius / (4.0 * distance);
            let shortness = phase / distance * radius * RINGING.y;
            let ring = shortness * exp(1.0 - shortness) * sin(phase) * inverseSqrt(1.0 + distance / radius);
            let shown = ramp(2.0, 0.7, phase / distance * footprint) * ease(1.0, 0.7, distance / course.y);
            let spread = distance / (radius * mix(FOAM_SPREAD, 1.0, exp(-age / BUBBLING)));
            let air = course.z * saturate(2.0 * age) * left;
            marks += vec4f(away / distance * (RINGING.x * ring * shown * left), 0.0, 0.0);
            marks = vec4f(marks.xy, max(marks.zw, air * vec2f(1.3 * ease(1.5, 0.4, spread) * exp(-0.5 * age / BUBBLING), ease(1.4, 0.4, spread) * exp(-0.5 * age / BUBBLING))));
        }
    }
    return marks;
}
