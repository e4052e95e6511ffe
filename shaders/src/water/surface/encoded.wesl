// Blending into an encoded target, as nearly as can be to how a linear one would.
//
// Over a background b, linear blending gives encode(color + (1 - alpha) decode(b)). Blending can only give a straight
// line in b, with one slope for all three channels. So a cheap draw first scales each channel of the background.

import package::shared::color::{LUMA, linear_to_srgb};
import package::water::bindings::water;
import package::water::camera::UP;
import package::water::light::sky::{daylight, sky_light};
import package::water::optics::{assumed_path, reflectance, scattered, transmittance};
import package::water::surface::shade::{Shade, cover_with};
import package::water::switches::TINTED;

// The line meets the curve at these two backgrounds.
const BEHIND = vec2f(0.06, 0.55);
const BEHIND_ENCODED = vec2f(0.2717, 0.7674);

// Calm water is taken to mirror a cone of the sky this wide, and to face the eye this much more than it does.
const TINT_CONE = 0.2;
const TINT_LEAN = 0.05;
// Water with more alpha than this hides the background.
const OPAQUE_ALPHA = 0.998;

// The line's value in the middle, and its slope.
fn blend_line(color: vec4f) -> mat2x3f {
    let dark = linear_to_srgb(color.rgb + BEHIND.x * (1.0 - color.a));
    let bright = linear_to_srgb(color.rgb + BEHIND.y * (1.0 - color.a));
    return mat2x3f((dark + bright) / 2.0, (bright - dark) / (BEHIND_ENCODED.y - BEHIND_ENCODED.x));
}

// What the first draw multiplies by, worked out for calm water.
fn background_tint(world: vec3f, view: vec3f) -> vec3f {
    if !TINTED {
        return vec3f(1.0);
    }
    let path = assumed_path(view.y, water.depth);
    let body = Shade(scattered(path, 0.0) * daylight(1.0), vec3f(0.0), vec3f(dot(transmittance(path), LUMA)));
    let shade = cover_with(body, sky_light(reflect(-view, UP), TINT_CONE * TINT_CONE), reflectance(abs(view.y) + TINT_LEAN));
    let slope = blend_line(vec4f(shade.own, min(1.0 - shade.through.g, 0.999)))[1];
    return slope / max(max(slope.r, slope.g), max(slope.b, 1e-9));
}

fn blend_as_linear(color: vec4f, world: vec3f, view: vec3f) -> vec4f {
    if color.a > OPAQUE_ALPHA && !TINTED {
        return vec4f(linear_to_srgb(color.rgb), 1.0);
    }
    let line = blend_line(color);
    let tint = background_tint(world, view);
    let through = dot(line[1], tint) / max(dot(tint, tint), 1e-9);
    return vec4f(line[0] - through * tint * (BEHIND_ENCODED.x + BEHIND_ENCODED.y) / 2.0, 1.0 - through);
}
