import package::water::camera::eye_distance;
import package::water::light::fog::fogged;
import package::water::light::sky::sky_light;
import package::water::mirror::mirrored;
import package::water::switches::ENDLESS;

// A pixel of water. What it takes from the host's frame is exposed and fogged already, so it is kept apart.
struct Shade {
    own: vec3f,
    taken: vec3f,
    // The share of the pixel that comes from the frame. With no backdrop, blending adds it.
    through: vec3f,
}

// Hides `cover` of it behind the water's own light.
fn cover_with(shade: Shade, light: vec3f, cover: f32) -> Shade {
    return Shade(mix(shade.own, light, cover), shade.taken * (1.0 - cover), shade.through * (1.0 - cover));
}

// Endless water fades into the sky just under the horizon, as it does in real haze.
const HAZE_START = 20.0;
const HAZE_DISTANCE = 1500.0;
const THICKEST_HAZE = 0.8;
// In radians under the horizon.
const HAZE_HEIGHT = 0.07;
// It takes the sky from this far above the horizon, over a cone of this width.
const HAZE_SKY = vec2f(0.03, 0.05);

fn apply_haze(shade: Shade, world: vec3f, view: vec3f) -> Shade {
    let hazy = eye_distance(world) - HAZE_START;
    if ENDLESS && hazy > 0.0 {
        let onward = vec3f(-view.x, HAZE_SKY.x, -view.z);
        let scene = mirrored(world, vec2f(0.0), onward, 0.0, 0.0);
        let horizon = sky_light(onward, HAZE_SKY.y * HAZE_SKY.y) * (1.0 - scene.a) + scene.rgb;
        return cover_with(shade, horizon, THICKEST_HAZE * (1.0 - exp(-hazy / HAZE_DISTANCE)) * exp(-abs(view.y) / HAZE_HEIGHT));
    }
    return shade;
}

// Fog lies over the haze, so that it can thin to nothing with no jump.
fn apply_fog(clear: Shade, world: vec3f, view: vec3f) -> Shade {
    let shade = apply_haze(clear, world, view);
    return Shade(fogged(shade.own, 1.0 - shade.through, world), shade.taken, shade.through);
}
