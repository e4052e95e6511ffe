// What all spray is made of. A burst is an instance of `QUADS` quads, each a function of its age alone.

import package::water::base::{base_at, coast_at};
import package::water::bindings::water;
import package::water::camera::{UP, camera, view_at};
import package::water::field::{field_level, field_motion};
import package::water::patterns::cell_noise;
import package::water::surf::LEANING;
import package::water::switches::{BACKDROP, FIELD, SURF, WAVES};
import package::water::waves::source::displace;

const QUADS = 64u;
// At each quality, this many are drawn of each of a coast's many bursts.
const THROWN_QUADS = vec3f(8.0, 16.0, 24.0);
const FALLING = vec3f(0.0, -9.81, 0.0);

// The kinds of burst.
const THROWN = 0u;
const CROWN = 1u;
const JET = 2u;
const SCATTERED = 3u;
const PLUME = 4u;
const FALL = 5u;
const GALE = 6u;
const RAINDROPS = 7u;

struct Burst {
    @location(0) at: vec3f,
    @location(1) age: f32,
    @location(2) velocity: vec3f,
    @location(3) size: f32,
    @location(4) kind: u32,
    // Which of several of its kind it is.
    @location(5) part: u32,
    @location(6) seed: u32,
    @location(7) air: f32,
}

// The looks of a quad.
const DROP = 0u;
const FROTH = 1u;
const MIST = 2u;
const FILM = 3u;

// A corner of a quad. One with no opacity is not drawn.
struct Corner {
    world: vec3f,
    // From -1 to 1 across a mote, and where it lies in the noise. A film has its whiteness and its way from edge to edge there.
    place: vec4f,
    look: u32,
    opacity: f32,
    // From 0 while it is whole, to 1 when it has torn to nothing.
    torn: f32,
    // The length over which it fades into the scene and into the water.
    softness: f32,
    // The y of that water.
    floor: f32,
    // Of a film. Of the rest, how the light falls on it.
    normal: vec3f,
}

fn dice(burst: Burst, quad: u32, throws: u32) -> vec4f {
    return cell_noise(vec3u(burst.seed, burst.part * QUADS + quad, throws + 16u * burst.kind));
}

// The waves that spray fades into are those that cells of this side can carry.
const SPRAYED_CELL = 1.0;

// About the y of the surface there, and its foam. Of surf, the second is the solver's, and else 1.
fn surface_under(at: vec2f) -> vec2f {
    if SURF && coast_at(at).surf > 0.5 {
        let motion = field_motion(at);
        return vec2f(field_level(at - motion.xy * LEANING.x), motion.z);
    }
    let base = base_at(at);
    return vec2f(base.height + select(0.0, displace(at, vec2f(0.5), SPRAYED_CELL, base).y, WAVES && !FIELD), 1.0);
}

// A quad's four vertices are numbered in rows.
fn quad_corner(vertex: u32) -> vec2f {
    return vec2f(vec2u(vertex, vertex >> 1u) & vec2u(1u));
}

// Where something is after `age` seconds, if the air takes `drag` of its speed a second.
fn flown(velocity: vec3f, age: f32, drag: f32) -> vec3f {
    let carried = (1.0 - exp(-drag * age)) / drag;
    return velocity * carried + FALLING * (age - carried) / drag;
}

// With no backdrop the frame's height is not known, and it is taken to be this.
const USUAL_PIXELS = 900.0;
// A drop is drawn at least this many pixels in radius, and fainter for it. It smears over this many seconds.
const LEAST_DROP = 0.7;
const SHUTTER = 0.004;

fn pixel_length(world: vec3f) -> f32 {
    let from_world = camera.clip_from_world;
    let scale = length(vec3f(from_world[0].y, from_world[1].y, from_world[2].y));
    return 2.0 * abs((from_world * vec4f(world, 1.0)).w) / (scale * select(USUAL_PIXELS, camera.picture.size.y, BACKDROP));
}

// A corner of an ellipse that faces the eye, and reaches `along` further both ways.
fn facing_the_eye(center: vec3f, radius: f32, along: vec3f, corner: vec2f) -> vec3f {
    let view = view_at(center);
    let seen = along - view * dot(along, view) + (UP - view * view.y + vec3f(0.01, 0.0, 0.0)) * (1e-3 * radius);
    let way = normalize(seen);
    return center + cross(way, view) * (radius * corner.x) + (seen + way * radius) * corner.y;
}

fn droplet(center: vec3f, velocity: vec3f, radius: f32, opacity: f32, vertex: u32) -> Corner {
    let drawn = max(radius, LEAST_DROP * pixel_length(center));
    // One triangle round it. The fourth vertex is the third again, so the other has no area.
    let corner = select(vec2f(select(-1.732, 1.732, vertex % 4u == 1u), -1.0), vec2f(0.0, 2.0), vertex % 4u >= 2u);
    // It glints, so it fades more slowly than its area does.
    let left = radius / drawn * sqrt(radius / (drawn + length(velocity) * SHUTTER));
    return Corner(facing_the_eye(center, drawn, velocity * SHUTTER, corner), vec4f(corner, 0.0, 0.0), DROP, opacity * left, 0.0, 0.0, 0.0, UP);
}

// A puff spans this much of the noise.
const PUFF_NOISE = 0.11;

// Of mist or froth. `along` draws it out.
fn puff(look: u32, center: vec3f, radius: f32, along: vec3f, opacity: f32, torn: f32, floor: f32, random: vec4f, vertex: u32) -> Corner {
    let corner = quad_corner(vertex) * 2.0 - 1.0;
    let world = facing_the_eye(center, radius, along, corner);
    let normal = (world - center) / (radius + length(along)) + (random.xyz - 0.5) * 1.6;
    return Corner(world, vec4f(corner, corner * PUFF_NOISE + random.xw), look, opacity, torn, 0.4 * radius, floor, normal);
}
