// Sine rings on a sprite. Lengths are in units of the sprite's shorter side.

import package::shared::color::{LUMA, shade_slope, to_target};
import package::shared::inspect::{INSPECT, inspect};
import package::shared::math::{TAU, direction_of, ease};
import package::shared::picture::{Picture, look_up, picture_level};

override ENCODE: bool = false;
override SHAPED: bool = false;
override SHADING: bool = false;
override TINTED: bool = false;
override CUT_OFF: bool = false;

const TILES = 16u;

struct Sprite {
    clip_from_uv: mat4x4f,
    picture: Picture,
    tint: vec4f,
    // The left, top, right and bottom of all the rings, in UV.
    bounds: vec4f,
    size: vec2f,
    frequency: f32,
    chirp: f32,
    speed: f32,
    amplitude: f32,
    softness: f32,
    waves: f32,
    shading: f32,
    grey: f32,
    cutoff: f32,
    // How many words of a tile's mask can hold a ring.
    words: u32,
}

struct Rings {
    // Centre, age from 0 to 1, and strength.
    rings: array<vec4f, 256>,
    // For each word and then each tile, a bit for every ring that crosses the tile.
    masks: array<vec4u, 512>,
}

@group(0) @binding(0) var<uniform> sprite: Sprite;
@group(0) @binding(1) var<uniform> live: Rings;
@group(0) @binding(2) var image: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = vec2f(f32((0x32u >> index) & 1u), f32((0x2cu >> index) & 1u));
    return Varyings(sprite.clip_from_uv * vec4f(uv, 0.0, 1.0), uv);
}

// One ring's offset, in units of the amplitude, and in z the height of a surface with that slope.
fn ring_at(ring: vec4f, position: vec2f) -> vec3f {
    let c = position - ring.xy;
    let r = length(c);
    let frequency = sprite.frequency + sprite.chirp * ring.z;
    let phase = r * frequency - sprite.speed * ring.z;
    if phase > 0.0 {
        return vec3f(0.0);
    }
    var wave = ring.w;
    if SHAPED {
        let behind = -phase / TAU;
        // The centre is eased too, where the direction turns about within a pixel.
        wave *= ease(0.0, sprite.softness, behind) * ease(0.0, sprite.softness, r * frequency / TAU);
        wave *= select(1.0, ease(sprite.waves, sprite.waves * 0.3, behind), sprite.waves > 0.0);
    }
    return vec3f(direction_of(c) * sin(phase), -cos(phase)) * wave;
}

fn rings_at(uv: vec2f) -> vec3f {
    let tile = min(vec2u(saturate(uv) * f32(TILES)), vec2u(TILES - 1u));
    var sum = vec3f(0.0);
    for (var word = 0u; word < sprite.words; word++) {
        let index = (word * TILES + tile.y) * TILES + tile.x;
        var bits = live.masks[index / 4u][index % 4u];
        while bits != 0u {
            let lowest = bits & (~bits + 1u);
            bits ^= lowest;
            // A float's exponent gives the bit's index; WebGL2 has no instruction for it.
            let bit = (bitcast<u32>(f32(lowest)) >> 23u) - 127u;
            sum += ring_at(live.rings[word * 32u + bit], uv * sprite.size);
        }
    }
    return sum;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let level = picture_level(sprite.picture, dpdx(in.uv), dpdy(in.uv));
    var wave = vec3f(0.0);
    var offset = vec2f(0.0);
    if all(in.uv >= sprite.bounds.xy) & all(in.uv <= sprite.bounds.zw) {
        wave = rings_at(in.uv);
        offset = wave.xy * sprite.amplitude / sprite.size;
    }
    if INSPECT != 0u {
        return to_target(inspect(wave.z, wave.xy, offset), ENCODE);
    }
    var color = look_up(image, bilinear, sprite.picture, in.uv + offset, level);
    if SHADING {
        color = shade_slope(color, wave.xy * sprite.shading);
    }
    if TINTED {
        color = vec4f(mix(color.rgb, vec3f(dot(color.rgb, LUMA)), sprite.grey), color.a) * sprite.tint;
    }
    if CUT_OFF && color.a < sprite.cutoff {
        discard;
    }
    return to_target(color, ENCODE);
}
