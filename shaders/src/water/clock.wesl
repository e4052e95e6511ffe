// The clock of spray. Whatever repeats does so a whole number of times in a round, so a loop has no seam.

import package::water::bindings::water;

// Of something that repeats about this often: how far through it is, and which time this is.
fn cycle_of(seconds: f32, offset: f32) -> vec2f {
    let count = max(round(water.clock.y / seconds), 1.0);
    let gone = water.clock.x * count + offset;
    return vec2f(fract(gone), floor(gone) % count);
}
