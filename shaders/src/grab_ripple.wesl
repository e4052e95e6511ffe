// One triangle a ripple, all over one grab. A pixel adds up every ripple that covers it, and the first draws it.

import package::shared::color::{shade_slope, to_target};
import package::shared::grabbed_depth::{depth_at, is_nearer, nearest_depth_at, view_distance};
import package::shared::inspect::{INSPECT, inspect};
import package::shared::math::{TAU, direction_of, ease, ndc_to_uv};
import package::shared::picture::{Picture, look_up, look_up_fringed};

override ENCODE: bool = false;
override CLASSIC: bool = false;
override DEPTH: bool = false;
override FRINGE: bool = false;
override TURBULENT: bool = false;

const TILES = vec2u(24u, 16u);
const RECORD_ROW = 256u;
const RECORD_TEXELS = 8u;
const LIST_ROW = 1024u;

struct Bend {
    picture: Picture,
    depth_terms: vec4f,
    radius: f32,
    power: f32,
    period: f32,
    detail: f32,
    // speed * t / 20, less whole turns.
    travel: f32,
    // The phase of the turbulence.
    churn: f32,
    turbulence: f32,
    width: f32,
    shading: f32,
    fringe: f32,
    reversed_z: u32,
    unused: u32,
}

@group(0) @binding(0) var<uniform> bend: Bend;
// For each ripple, nearest first: see `Record` in Rust.
@group(0) @binding(1) var records: texture_2d<f32>;
// Where each tile's list starts, and then the lists of the ripples that reach each tile.
@group(0) @binding(2) var lists: texture_2d<u32>;
@group(0) @binding(3) var grab: texture_2d<f32>;
@group(0) @binding(4) var bilinear: sampler;
@group(0) @binding(5) var depths: texture_2d<u32>;

fn record(ripple: u32, texel: u32) -> vec4f {
    let index = ripple * RECORD_TEXELS + texel;
    return textureLoad(records, vec2u(index % RECORD_ROW, index / RECORD_ROW), 0);
}

fn list(index: u32) -> u32 {
    return textureLoad(lists, vec2u(index % LIST_ROW, index / LIST_ROW), 0).r;
}

struct Varyings {
    @builtin(position) position: vec4f,
    // Divided by w for each pixel, as screen position is not linear across a slanted triangle.
    @location(0) clip: vec3f,
    @location(1) @interpolate(flat) ripple: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) ripple: u32) -> Varyings {
    // The triangle around the unit circle, with a little to spare.
    let angle = f32(index) * TAU / 3.0;
    let corner = vec2f(sin(angle), -cos(angle)) * 2.02;
    let clip = record(ripple, 4u) * corner.x + record(ripple, 5u) * corner.y + record(ripple, 6u);
    return Varyings(clip, clip.xyw, ripple);
}

// In screen UV. `disc` is `c / radius`.
fn classic_offset(disc: vec2f) -> vec2f {
    let r = length(disc) * bend.radius;
    let phase = (10.0 * bend.period * r - bend.travel) % TAU;
    return 2.0 * direction_of(disc) * sin(phase / max(r * bend.detail, 1e-5)) * (bend.power / 100.0) * (bend.radius - r);
}

// In the ripple's own plane, up to about 1. `age` runs from 0 to 1, and is negative for a ripple that lasts.
fn smooth_wave(disc: vec2f, age: f32, pixel: f32) -> vec2f {
    let r = length(disc);
    let radians = 10.0 * bend.period * bend.radius;
    let crowding = bend.detail / 25.0;
    let spread = r * (1.0 + crowding) / (1.0 + crowding * r);
    var wave = sin(radians * spread - bend.travel);
    if age >= 0.0 {
        let behind = 1.0 - (1.0 - age) * (1.0 - age) - r;
        wave = sin(radians * behind * (1.0 + crowding * behind)) * ease(0.0, 0.06, behind) * ease(bend.width, 0.0, behind) * 2.0;
    }
    var sum = direction_of(disc) * wave * ease(0.0, 0.2, r);
    if TURBULENT {
        let p = disc * radians * 0.5;
        let warp = sin(p.yx * vec2f(0.61, 0.83) + bend.churn * vec2f(2.0, 1.0)) + sin(p.x * 1.37 - p.y * 0.47 - bend.churn) * 0.6;
        sum = mix(sum, sin(vec2f(1.0, 1.31) * p.y + warp * 1.7 + bend.churn * vec2f(4.0, 5.0)) * 0.8, bend.turbulence);
    }
    // Rings only a pixel or two apart would flicker.
    return sum * (1.0 - r * r) * (1.0 - r * r) * ease(2.5, 1.0, radians * pixel);
}

// Shortens `offset` until it no longer reaches something in front of `depth`.
fn keep_behind(uv: vec2f, offset: vec2f, depth: f32) -> vec2f {
    let reversed_z = bend.reversed_z != 0u;
    for (var share = 1.0; share > 0.2; share -= 0.25) {
        var clear = true;
        for (var channel = -f32(FRINGE); channel <= f32(FRINGE); channel += 1.0) {
            let at = uv + offset * share * (1.0 + channel * bend.fringe);
            clear = clear && !is_nearer(nearest_depth_at(depths, bend.picture, at, reversed_z), depth, reversed_z);
        }
        if clear {
            return offset * share;
        }
    }
    return vec2f(0.0);
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let ndc = vec3f(in.clip.xy / in.clip.z, 1.0);
    let uv = ndc_to_uv(ndc.xy);
    let pixel = 2.0 / bend.picture.size;
    let tile = min(vec2u(saturate(uv) * vec2f(TILES)), TILES - 1u);
    let tile_index = tile.y * TILES.x + tile.x;
    var scene_distance = 0.0;
    if DEPTH {
        scene_distance = view_distance(depth_at(depths, bend.picture, uv), bend.depth_terms);
    }

    var offset = vec2f(0.0);
    var slope = vec2f(0.0);
    var first_depth = -1.0;
    let end = list(tile_index + 1u);
    for (var entry = list(tile_index); entry < end; entry++) {
        let ripple = list(entry);
        let x = record(ripple, 0u);
        let y = record(ripple, 1u);
        let w = record(ripple, 2u);
        let nearness = dot(w.xyz, ndc);
        let disc = vec2f(dot(x.xyz, ndc), dot(y.xyz, ndc)) / nearness;
        if nearness <= 0.0 || dot(disc, disc) >= 1.0 {
            continue;
        }
        let depth = dot(record(ripple, 3u).xyz, ndc);
        var strength = x.w;
        if DEPTH && w.w > 0.0 {
            // A ripple fades out where it cuts into the scene, and is hidden beyond.
            strength *= ease(0.0, w.w, scene_distance - view_distance(depth, bend.depth_terms));
        }
        if strength == 0.0 || depth < 0.0 || depth > 1.0 {
            continue;
        }
        // Near its rim two triangles may round differently, so both draw there, and they draw the same.
        if ripple < in.ripple && dot(disc, disc) < 0.98 {
            discard;
        }
        first_depth = select(first_depth, depth, first_depth < 0.0);

        if CLASSIC {
            offset += classic_offset(disc) * strength;
        } else {
            // How the disc changes across the screen. Its inverse carries an offset from the disc to the screen.
            let across = (x.xy - disc.x * w.xy) / nearness;
            let down = (y.xy - disc.y * w.xy) / nearness;
            let wave = smooth_wave(disc, y.w, max(length(across * pixel), length(down * pixel))) * strength;
            let on_screen = vec2f(down.y * wave.x - across.y * wave.y, across.x * wave.y - down.x * wave.x)
                / (across.x * down.y - across.y * down.x) * vec2f(0.5, -0.5);
            offset += on_screen * bend.power / 400.0;
            slope += direction_of(on_screen / pixel) * length(wave);
        }
    }
    if first_depth < 0.0 {
        discard;
    }

    if DEPTH {
        offset = keep_behind(uv, offset, first_depth);
    }
    if INSPECT != 0u {
        // A ripple has no height, so that view shows how far it bends.
        return to_target(inspect(length(offset) * 40.0, select(slope, offset * 40.0, CLASSIC), offset), ENCODE);
    }
    var color: vec4f;
    if FRINGE {
        color = look_up_fringed(grab, bilinear, bend.picture, uv + offset, offset * bend.fringe, 0.0);
    } else {
        color = look_up(grab, bilinear, bend.picture, uv + offset, 0.0);
    }
    return to_target(shade_slope(color, slope * bend.shading), ENCODE);
}
