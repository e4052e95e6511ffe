const WATER_INDEX = 1.333;

// The largest f16, less some room for blending.
const BRIGHTEST = 60000.0;

// The light of the sun and the sky, which is the same for every pixel. `daylight.wesl` works it out.
struct Daylight {
    // Towards the sun.
    sun: vec3f,
    // Brighter sky than this is a sun or a moon, which `glitter` draws.
    brightest_sky: f32,
    sun_color: vec3f,
    // Of the light that goes into the water, the sun's share, which ripples focus.
    sun_share: f32,
    // What a level white surface shows under the sky alone.
    ambient: vec3f,
    // How much of `sun_color` goes into the water.
    sun_taken_in: f32,
    // Sunlight goes down through level water by this much along x and z for each unit of y.
    slant: vec2f,
    // About the sun's way along x and z, in steps.
    heading: vec2f,
}
