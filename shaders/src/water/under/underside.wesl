// The surface, seen from below.

import package::shared::math::ease;
import package::water::bindings::water;
import package::water::camera::{BEYOND, UP, near_point, screen_uv};
import package::water::facet::{Facet, Varyings};
import package::water::grab::frame_at;
import package::water::hulls::dry_run;
import package::water::light::bindings::day;
import package::water::light::day::WATER_INDEX;
import package::water::light::scene::scene_at;
import package::water::light::shadow::sunlit;
import package::water::light::sky::{daylight, sky_light, sun_light};
import package::water::mirror::mirrored;
import package::water::optics::{LEG, fresnel, scattered, transmittance};
import package::water::surface::refraction::refracted;
import package::water::surface::foams::foam_of;
import package::water::switches::{BACKDROP, FIELD, FOAM};
import package::water::under::through::{GLOW_SINE, through_water};

// Foam lets this share of the daylight down.
const FOAM_FROM_BELOW = 0.3;
// White water is bubbles that hang in the light: this many times as bright, and more by its thickness and its lumps.
const CHURNED = vec3f(1.1, 1.6, 0.6);
// The sun's disc seen from below is this sharp, and this bright beside the sun on a white surface.
const SUN_POWER = 300.0;
const SUN_GAIN = 8.0;
// Things in the air show through the window out to these distances.
const SEEN_ABOVE = vec2f(60.0, 30.0);
// They sway as if through this much water, and the sky is blurred by at least this variance.
const SWAY_ABOVE = 1.5;
const WINDOW_BLUR = 1e-3;
// Rays that stay near the surface cross its brightest water, which glows this much.
const GRAZING_GLOW = 0.4;
// What is mirrored is taken to be a bed at `depth`, down a ray at least this steep, and at most this many `clarity` away.
const MIRRORED_BED = vec2f(0.05, 2.5);

// From below, the sky shows within a window 97 degrees wide, and outside it the surface mirrors the deep.
fn color_from_below(in: Varyings, view: vec3f, facet: Facet, variance: f32) -> vec3f {
    let down = normalize(vec3f(facet.slope.x, -1.0, facet.slope.y));
    let out = refract(-view, down, WATER_INDEX);
    // Fresnel's law goes by the angle in the air, and outside the window there is none.
    let reflectance = fresnel(-dot(out, down));
    let sun = water.glitter * SUN_GAIN * pow(max(dot(out, day.sun), 1e-4), SUN_POWER);
    var above = sky_light(out + UP * 1e-4, variance + WINDOW_BLUR) + sun * sun_light(in.world);
    if BACKDROP && reflectance < 1.0 {
        let seen = refracted(in, scene_at(in.position.xy), facet.slope - facet.base.slope, SWAY_ABOVE, true);
        above = mix(above, frame_at(seen.pixel), ease(SEEN_ABOVE.x, SEEN_ABOVE.y, distance(seen.point, in.world)));
    }
    var ray = reflect(-view, down);
    ray.y = -abs(ray.y);
    let grazing = ease(-GLOW_SINE, 0.0, ray.y);
    let deep = scattered(BEYOND, GRAZING_GLOW * grazing * grazing) * daylight(sunlit(in.world));
    let scene = mirrored(in.world, in.base_slope, ray, variance, reflectance);
    let seen = transmittance(LEG * min(select(water.depth, max(facet.base.depth, 0.0), FIELD) * (1.0 + 1.0 / max(-ray.y, MIRRORED_BED.x)), MIRRORED_BED.y / water.murkiness));
    var color = mix(above, deep * (1.0 - scene.a * seen) + scene.rgb * seen, reflectance);
    if FOAM {
        let foam = foam_of(in, facet, facet.foam);
        let churned = select(1.0, CHURNED.x + CHURNED.y * foam.thickness + CHURNED.z * foam.sunward, FIELD);
        color = mix(color, daylight(1.0) * FOAM_FROM_BELOW * churned, foam.cover);
    }

    let uv = screen_uv(in.world);
    let near = near_point(uv);
    let length = distance(near, in.world);
    let dry = min(dry_run(near, -view), length);
    return through_water(color, near - view * dry, -view, length - dry, uv);
}
