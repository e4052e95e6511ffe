// What water does to the view from within it.

import package::shared::math::ease;
import package::water::base::base_at;
import package::water::bindings::water;
import package::water::camera::camera;
import package::water::light::bindings::day;
import package::water::light::lamps::lamps_around;
import package::water::light::sky::daylight;
import package::water::optics::{LAMP_SCATTERING, LEG, scattered, transmittance};
import package::water::switches::BACKDROP;
import package::water::under::shafts::shafts;

// Water glows this much straight up, and this much more towards the sun, within a lobe of this power.
const GLOW_UP = 0.6;
const GLOW_SUNWARD = 0.4;
const SUNWARD_POWER = 4.0;
// The glow turns from none to all between this sine downwards and upwards.
const GLOW_SINE = 0.9;
// The water round a deep eye is dimmed as by this share of its depth.
const DIMMING = 0.22;

// `color` at the end of `length` of water, as it is seen from `start`. Looking down from just under the surface, this
// is what `body_color` gives from just above it.
fn through_water(color: vec3f, start: vec3f, direction: vec3f, length: f32, uv: vec2f) -> vec3f {
    let upward = ease(-GLOW_SINE, GLOW_SINE, direction.y);
    let glow = GLOW_UP * upward * upward + GLOW_SUNWARD * upward * pow(saturate(dot(direction, normalize(vec3f(day.slant.x, 1.0, day.slant.y)))), SUNWARD_POWER);
    let path = LEG * length * (1.0 + max(-direction.y, 0.0));
    let dimmed = transmittance(DIMMING * max(base_at(start.xz).height - start.y, 0.0));
    let light = daylight(shafts(uv, length)) + lamps_around(start + direction * min(length, 1.0 / water.murkiness)) * LAMP_SCATTERING;
    return color * transmittance(LEG * length) + scattered(path, glow) * light * dimmed;
}

// The waterline on the lens is this many pixels wide for each of the frame's height.
const MENISCUS_WIDTH = 0.012;
// With no backdrop that height is not known, and it is this many.
const MENISCUS_PIXELS = 6.0;
// A steep lip of water is this dark from this far in, with a thread this bright between these two places at its edge.
const MENISCUS_SHADE = vec2f(0.7, 0.6);
const MENISCUS_THREAD = vec3f(0.3, 0.7, 0.95);

// 1 where the surface meets the near plane, and 0 beyond the water that clings to the lens there.
fn meniscus(depth: f32, change: f32) -> f32 {
    let width = select(MENISCUS_PIXELS, MENISCUS_WIDTH * camera.picture.size.y, BACKDROP);
    return saturate(1.0 - abs(depth - camera.near) / max(change * width, 1e-12));
}

fn add_meniscus(color: vec3f, nearness: f32) -> vec3f {
    return color * (1.0 - MENISCUS_SHADE.x * ease(0.0, MENISCUS_SHADE.y, nearness)) + daylight(1.0) * MENISCUS_THREAD.x * ease(MENISCUS_THREAD.y, MENISCUS_THREAD.z, nearness);
}
