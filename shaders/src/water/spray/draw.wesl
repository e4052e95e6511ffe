// The one draw of all spray: which quad a vertex is of, and how each looks in the host's light.

import package::shared::color::{LUMA, to_target};
import package::shared::math::ease;
import package::water::bindings::{noise, repeated, water};
import package::water::camera::{camera, eye_distance, view_at};
import package::water::hulls::is_in_a_hull;
import package::water::light::bindings::day;
import package::water::light::day::BRIGHTEST;
import package::water::light::fog::fogged;
import package::water::light::lamps::lamps_around;
import package::water::light::scene::scene_at;
import package::water::light::sky::{sky_light, sun_light};
import package::water::optics::fresnel;
import package::water::patterns::{NOISE_TEXELS, cell_noise};
import package::water::spray::fall::fall;
@if(spectral) import package::water::spray::gale::gale;
import package::water::spray::mote::{Burst, CROWN, Corner, DROP, FALL, FILM, FROTH, GALE, JET, MIST, PLUME, RAINDROPS, SCATTERED, THROWN, surface_under};
import package::water::spray::raindrops::raindrop_jet;
import package::water::spray::splash::{crown, jet, plume, splashed_drop};
import package::water::spray::thrown::thrown;
import package::water::switches::{BACKDROP, DEPTHLESS, DIVING, ENCODE, FIELD, SURF};

// A fainter quad is not drawn.
const FAINTEST = 0.0009;
// Spray takes this much light from the sky, which is this much greyer in it, and this much from the sun.
const SPRAY_SKY = vec2f(1.35, 0.4);
const SPRAY_SUN = vec2f(0.58, 0.4);
// Drops scatter this much more of the sun onwards, with this power.
const ONWARD_LIGHT = vec2f(0.7, 4.0);

struct Sprayed {
    @builtin(position) position: vec4f,
    @location(0) world: vec3f,
    @location(1) place: vec4f,
    @location(2) light: vec3f,
    @location(3) normal: vec3f,
    // Its opacity, how torn it is, its softness, and its height over the water.
    @location(4) state: vec4f,
    @location(5) @interpolate(flat) look: u32,
}

fn corner_of(given: Burst, vertex: u32) -> Corner {
    var burst = given;
    let quad = vertex / 4u;
    if burst.size <= 0.0 {
        return Corner();
    }
    if burst.kind == THROWN && burst.seed == 0u {
        // A coast wrote it, in the host's world, and did not know what is in view.
        burst.seed = u32(cell_noise(bitcast<vec3u>(burst.at * vec3f(1.0, 0.0, 1.0))).x * 256.0) + 256u * (bitcast<u32>(burst.at.x) >> 8u);
        burst.at -= water.host_origin;
        burst.air = 1.0;
        let clip = camera.clip_from_world * vec4f(burst.at, 1.0);
        let reach = 2.0 * burst.size + burst.velocity.y * burst.velocity.y / 5.0;
        if abs(clip.x) > clip.w + reach * (1.0 + length(transpose(camera.clip_from_world)[0].xyz)) {
            return Corner();
        }
    }
    switch burst.kind {
        case THROWN: { return thrown(burst, quad, vertex); }
        case CROWN: { return crown(burst, quad, vertex); }
        case JET: { return jet(burst, quad, vertex); }
        case SCATTERED: { return splashed_drop(burst, quad, vertex); }
        case PLUME: { return plume(burst, quad, vertex); }
        case RAINDROPS: { return raindrop_jet(burst, quad, vertex); }
        default: {}
    }
    if (FIELD || SURF) && burst.kind == FALL {
        return fall(burst, quad, vertex);
    }
    @if(spectral) if burst.kind == GALE {
        return gale(burst, quad, vertex);
    }
    return Corner();
}

@vertex
fn spray_vertex(burst: Burst, @builtin(vertex_index) vertex: u32) -> Sprayed {
    let corner = corner_of(burst, vertex);
    var out: Sprayed;
    // Drops that have gone under would show to a diver.
    let is_diving = DIVING && camera.eye.w != 0.0 && camera.eye.y < surface_under(water.focus).x;
    if corner.opacity > FAINTEST && !is_diving {
        let onward = pow(saturate(-dot(view_at(corner.world), day.sun)), ONWARD_LIGHT.y);
        let sunward = dot(corner.normal, day.sun) / max(length(corner.normal), 1.0);
        let sky = mix(day.ambient, vec3f(dot(day.ambient, LUMA)), SPRAY_SKY.y) * SPRAY_SKY.x;
        let light = sky + sun_light(corner.world) * (SPRAY_SUN.x + SPRAY_SUN.y * sunward + ONWARD_LIGHT.x * onward) + 0.5 * lamps_around(corner.world);
        let height = select(1.0, (corner.world.y - corner.floor) / corner.softness, corner.softness > 0.0);
        // A puff that the eye is in would fill the frame.
        let distant = saturate((eye_distance(corner.world) + 1e3 * (1.0 - camera.eye.w)) / (3.0 * corner.softness + 1e-3) - 0.7);
        let state = vec4f(corner.opacity * distant, corner.torn, corner.softness, height);
        out = Sprayed(camera.clip_from_world * vec4f(corner.world, 1.0), corner.world, corner.place, light, corner.normal, state, corner.look);
    }
    return out;
}

// The noise is looked up at these scales, which are whole so that a crown closes.
const WISP_SCALES = vec3f(1.0, 4.0, 15.0);
// What each adds to mist, to froth and to a film.
const MIST_WISPS = vec3f(0.5, 0.3, 0.2);
const FROTH_WISPS = vec3f(0.3, 0.22, 0.48);
const FILM_WISPS = vec3f(0.4, 0.33, 0.27);
// What mist's body and its wisps add to its cover, what is taken off, and the gain on the rest.
const MIST_COVER = vec4f(0.9, 2.6, 1.65, 2.4);
// Froth shows where its wisps and this much of its body stand over a line, which rises as it tears, with this edge.
const FROTH_BODY = 0.42;
const FROTH_LINE = vec2f(0.62, 0.95);
const FROTH_EDGE = vec2f(-0.04, 0.22);
// What its clumps hide while it is whole and once it is torn, and what the haze between them does.
const FROTH_COVER = vec3f(0.95, 0.5, 0.3);
// A film's holes have edges this soft, and this soft once it is white and torn.
const FILM_EDGE = vec2f(0.04, 0.17);
// A clear film hides this much, and mirrors a cone of the sky with this variance.
const CLEAR_FILM = vec2f(0.22, 0.02);

// Premultiplied.
fn film_color(in: Sprayed, wisps: vec3f) -> vec4f {
    let thickness = dot(wisps, FILM_WISPS);
    let whole = ease(-1.0, 1.0, (thickness - mix(0.15, 0.8, in.state.y)) / mix(FILM_EDGE.x, FILM_EDGE.y, saturate(in.place.x * in.state.y * 2.0)));
    let white = ease(0.0, 0.35, in.place.x - mix(1.0, -0.3, thickness) * 1.05) * mix(0.55, 1.0, wisps.z);
    let view = view_at(in.world);
    let normal = normalize(normalize(in.normal) + (wisps - 0.5) * 0.9);
    let mirrored = min(2.5 * fresnel(abs(dot(normal, view))), 1.0);
    let ray = reflect(-view, normal);
    let glint = pow(saturate(dot(ray, day.sun)), 60.0);
    let clear = vec4f(mix(water.shallow, vec3f(1.0), 0.5) * in.light * 0.5, 1.0) * CLEAR_FILM.x;
    let glass = mix(clear, vec4f(sky_light(vec3f(ray.x, abs(ray.y), ray.z), CLEAR_FILM.y), 1.0), mirrored) + vec4f(in.light * glint, 0.0);
    return mix(glass, vec4f(in.light * mix(0.4, 1.05, ease(0.25, 0.7, thickness)), 1.0), white) * whole;
}

// Of all but a drop. `change` is how far the noise moves from one pixel to the next.
fn cloud_color(in: Sprayed, body: f32, change: f32) -> vec4f {
    let level = log2(change * NOISE_TEXELS + 1e-6) - 1.0 + log2(WISP_SCALES);
    let wisps = vec3f(
        textureSampleLevel(noise, repeated, in.place.zw * WISP_SCALES.x, level.x).g,
        textureSampleLevel(noise, repeated, in.place.zw * WISP_SCALES.y, level.y).b,
        textureSampleLevel(noise, repeated, in.place.zw * WISP_SCALES.z, level.z).g,
    );
    if in.look == MIST {
        return vec4f(in.light, 1.0) * (saturate(body * MIST_COVER.x + dot(wisps, MIST_WISPS) * MIST_COVER.y - MIST_COVER.z) * sqrt(body) * MIST_COVER.w);
    }
    if in.look == FROTH {
        let dense = dot(wisps, FROTH_WISPS) + FROTH_BODY * sqrt(body) - mix(FROTH_LINE.x, FROTH_LINE.y, in.state.y);
        let clumps = ease(FROTH_EDGE.x, FROTH_EDGE.y, dense) * mix(FROTH_COVER.x, FROTH_COVER.y, in.state.y);
        return vec4f(in.light * mix(0.7, 1.1, wisps.y), 1.0) * ((clumps + FROTH_COVER.z * body * saturate(1.0 - in.state.y)) * saturate(6.0 * body));
    }
    return film_color(in, wisps);
}

@fragment
fn spray_fragment(in: Sprayed) -> @location(0) vec4f {
    let change = fwidth(in.place.zw);
    let body = saturate(1.0 - length(in.place.xy));
    var color = vec4f(in.light, 1.0) * (saturate(2.2 * body) * in.state.x);
    if in.look == FILM || (in.look != DROP && body > 0.0) {
        color = cloud_color(in, body, max(change.x, change.y)) * (in.state.x * saturate(in.state.w));
        color /= max(color.a, 1.0);
    }
    if BACKDROP && (in.look != DROP || DEPTHLESS) && color.a > 0.0 {
        color *= saturate(dot(in.world - scene_at(in.position.xy), view_at(in.world)) / max(in.state.z, 1e-3));
    }
    color *= f32(!is_in_a_hull(in.world, (1u << water.hull_count) - 1u));
    return to_target(vec4f(min(fogged(color.rgb, vec3f(color.a), in.world), vec3f(BRIGHTEST)), color.a), ENCODE);
}
