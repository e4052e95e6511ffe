// Works out the `Daylight`, four numbers to a texel. They are copied into the water's uniform.

import package::shared::color::LUMA;
import package::shared::covering::Covering;
import package::shared::math::{PI, direction_of, ease};
import package::water::light::day::{BRIGHTEST, Daylight, WATER_INDEX};

// The host's light. Colours are exposed.
struct DayInputs {
    sky_from_world: mat3x3f,
    sun: vec3f,
    sky_gain: f32,
    sun_color: vec3f,
    // 1 to take the sun that `sun_finder.wesl` found.
    sun_from_sky: u32,
}

@group(0) @binding(0) var<uniform> given: DayInputs;
@group(0) @binding(1) var sky: texture_cube<f32>;
@group(0) @binding(2) var trilinear: sampler;
@group(0) @binding(3) var found_sun: texture_2d<u32>;

// The share of its own colour that the sky gives a level surface. The rest of a real sky's light is near its sun.
const AMBIENT_SHARE = 0.6;
// The brightest cloud, beside a white surface in the sun and beside the blue sky.
const CLOUD_OVER_SUN = 1.6;
const CLOUD_OVER_BLUE = 8.0;
// The sines of the heights between which the sun sets.
const SUNSET = vec2f(-0.05, 0.03);
// Water takes in this much of a sun on the horizon, as waves catch some, and of one overhead.
const TAKEN_IN = vec2f(0.25, 0.9);

fn find_daylight() -> Daylight {
    var day: Daylight;
    // A branch on the uniform would make Mesa 22's software driver compile this again at each draw, and leak it.
    let takes_found = given.sun_from_sky != 0u;
    let found = bitcast<vec3f>(textureLoad(found_sun, vec2i(0, 0), 0).xyz) * given.sky_from_world;
    let found_color = bitcast<vec3f>(textureLoad(found_sun, vec2i(1, 0), 0).xyz) * given.sky_gain;
    day.sun = select(given.sun, found, takes_found);
    day.sun_color = select(given.sun_color, found_color, takes_found);
    day.sun_color *= ease(SUNSET.x, SUNSET.y, day.sun.y);
    // With its back to the sun, and on a level of four texels a side.
    let away = direction_of(vec2f(1e-3, 0.0) - day.sun.xz);
    let level = log2(f32(textureDimensions(sky).x) / 4.0);
    let texel = textureSampleLevel(sky, trilinear, given.sky_from_world * vec3f(away.x, 1.2, away.y), level).rgb;
    let blue = min(texel, vec3f(BRIGHTEST)) * given.sky_gain;
    day.ambient = blue * AMBIENT_SHARE;
    day.brightest_sky = max(CLOUD_OVER_SUN * dot(day.sun_color, LUMA), CLOUD_OVER_BLUE * dot(blue, LUMA));
    day.sun_taken_in = mix(TAKEN_IN.x, TAKEN_IN.y, saturate(day.sun.y));
    // Little of a low sun is focused.
    let focused = dot(day.sun_color, LUMA) * saturate(day.sun.y * 4.0);
    day.sun_share = focused / max(focused + dot(day.ambient, LUMA), 1e-30);
    let beam = refract(-vec3f(day.sun.x, max(day.sun.y, 0.0), day.sun.z), vec3f(0.0, 1.0, 0.0), 1.0 / WATER_INDEX);
    day.slant = beam.xz / beam.y;
    let angle = round(atan2(day.sun.z, day.sun.x + 1e-6) * (16.0 / PI)) * (PI / 16.0);
    day.heading = vec2f(cos(angle), sin(angle));
    return day;
}

@fragment
fn fragment(in: Covering) -> @location(0) vec4u {
    let day = find_daylight();
    var texels = array(
        vec4f(day.sun, day.brightest_sky),
        vec4f(day.sun_color, day.sun_share),
        vec4f(day.ambient, day.sun_taken_in),
        vec4f(day.slant, day.heading),
    );
    return bitcast<vec4u>(texels[u32(in.position.x)]);
}
