// The sky, ground and props around the effects: one sun with a shadow map, light from the sky, and fog.

import package::scenery::noise::{hash, value_noise};
import package::shared::color::{LUMA, to_target};
import package::shared::math::{covering_triangle, ease, ndc_to_uv, uv_to_ndc};

override ENCODE: bool = false;

// The numbers of `Material` in Rust.
const MATTE = 0;
const GLOSSY = 1;
const ROCK = 2;
const GROUND = 3;
const TILES = 4;
const PAVING = 5;
const LEAF = 6;
const FLOOR = 7;
const CHEQUER = 8;

struct World {
    clip_from_world: mat4x4f,
    direction_from_clip: mat4x4f,
    shadow_from_world: mat4x4f,
    // From world x and z to the UV of the ripples, the bed's picture, the earthworks and the field: a scale and an offset.
    ripple_area: vec4f,
    bed_area: vec4f,
    land_area: vec4f,
    field_area: vec4f,
    eye: vec3f,
    fog: f32,
    sun: vec3f,
    shadow_texel: f32,
    sun_color: vec3f,
    ripple_height: f32,
    // The user's own part of the density has this colour. The rest is haze, in that of the horizon.
    fog_color: vec3f,
    grey_fog: f32,
    // The cosine and sine of the sky's turn.
    sky_turn: vec2f,
    // Light is worked out for a summer day, and then multiplied by these.
    brightness: f32,
    exposure: f32,
    // x is 1 where the bed is the user's picture, which no sand or silt should hide. y is 1 in a valley or on a coast,
    // whose water has no one level. z is 1 where bare ground is rock, and w on a coast, whose sand is darker than its foam.
    kind: vec4f,
}

@group(0) @binding(0) var<uniform> world: World;
@group(0) @binding(1) var repeated: sampler;
@group(0) @binding(2) var ripples: texture_2d<f32>;
@group(0) @binding(3) var earthworks: texture_2d<f32>;
@group(0) @binding(4) var sky: texture_cube<f32>;
@group(0) @binding(5) var bed: texture_2d<f32>;
@group(0) @binding(6) var field_shape: texture_2d<f32>;
@group(0) @binding(7) var field_motion: texture_2d<f32>;
@group(0) @binding(8) var shadow_map: texture_depth_2d;
@group(0) @binding(9) var shadow_sampler: sampler_comparison;

struct Corner {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // With the material in alpha.
    @location(2) color: vec4f,
    // The columns of the prop's transform. The first one's w is how closely the prop follows the ripples.
    @location(3) x: vec4f,
    @location(4) y: vec4f,
    @location(5) z: vec4f,
    @location(6) origin: vec4f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) world: vec3f,
    // With MSAA, a pixel's centre may lie outside a thin triangle, where these would run on past their corners' values.
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) color: vec3f,
    @location(3) @interpolate(flat) material: i32,
    // About how far edits have moved the ground, here or close by.
    @location(4) worked: f32,
}

// Nothing, beyond the texture's edge.
fn laid_on(texture: texture_2d<f32>, area: vec4f, at: vec2f) -> vec4f {
    let uv = at * area.xy + area.zw;
    let rim = 0.5 / vec2f(textureDimensions(texture));
    return textureSampleLevel(texture, repeated, clamp(uv, rim, 1.0 - rim), 0.0) * f32(all(abs(uv - 0.5) < vec2f(0.501)));
}

fn raised_at(at: vec2f) -> f32 {
    return laid_on(earthworks, world.land_area, at).r;
}

fn place(corner: Corner) -> Varyings {
    let turn = mat3x3f(corner.x.xyz, corner.y.xyz, corner.z.xyz);
    var offset = turn * corner.position;
    var normal = normalize(turn * corner.normal);
    if corner.x.w > 0.0 {
        let wave = textureSampleLevel(ripples, repeated, corner.origin.xz * world.ripple_area.xy + world.ripple_area.zw, 0.0);
        let lean = wave.gb * corner.x.w;
        offset += vec3f(-lean.x * offset.y, wave.r * world.ripple_height + dot(lean, offset.xz), -lean.y * offset.y);
        normal -= vec3f(lean.x, 0.0, lean.y) * 2.0;
    }
    var at = corner.origin.xyz + offset;
    let raised = raised_at(at.xz);
    var worked = abs(raised);
    if raised != 0.0 {
        let step = vec2f(1.0 / (world.land_area.x * f32(textureDimensions(earthworks).x)), 0.0);
        let rise = vec2f(raised_at(at.xz + step) - raised_at(at.xz - step), raised_at(at.xz + step.yx) - raised_at(at.xz - step.yx)) / (2.0 * step.x);
        at.y += raised;
        worked += length(rise) * step.x;
        normal = normalize(normal - vec3f(rise.x, 0.0, rise.y) * normal.y);
    }
    return Varyings(world.clip_from_world * vec4f(at, 1.0), at, normal, corner.color.rgb, i32(corner.color.a), worked);
}

@vertex
fn vertex(corner: Corner) -> Varyings {
    return place(corner);
}

@vertex
fn cast_shadow(corner: Corner) -> @builtin(position) vec4f {
    return world.shadow_from_world * vec4f(place(corner).world, 1.0);
}

struct SkyVaryings {
    @builtin(position) position: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> SkyVaryings {
    let ndc = uv_to_ndc(covering_triangle(index));
    return SkyVaryings(vec4f(ndc, 0.0, 1.0), (world.direction_from_clip * vec4f(ndc, 0.5, 1.0)).xyz);
}

// The fog is this deep overhead.
const FOG_HEIGHT = 25.0;

fn in_sky(direction: vec3f) -> vec3f {
    let turn = world.sky_turn;
    return vec3f(turn.x * direction.x - turn.y * direction.z, direction.y, turn.y * direction.x + turn.x * direction.z);
}

fn sky_at(direction: vec3f, level: f32) -> vec3f {
    return textureSampleLevel(sky, repeated, in_sky(direction), level).rgb / world.brightness;
}

fn expose(color: vec3f) -> vec4f {
    return to_target(vec4f(min(color * world.brightness * world.exposure, vec3f(60000.0)), 1.0), ENCODE);
}

@fragment
fn sky_fragment(in: SkyVaryings) -> @location(0) vec4f {
    let up = normalize(in.direction).y;
    let color = min(textureSample(sky, repeated, in_sky(in.direction)).rgb / world.brightness, vec3f(16.0));
    let hazy = mix(color, fog_color(in.direction), saturate(world.fog * 40.0) * ease(0.12, 0.0, up));
    return expose(mix(world.fog_color, hazy, exp(-world.grey_fog * FOG_HEIGHT / max(up, 1e-4))));
}

fn fog_color(direction: vec3f) -> vec3f {
    let level = log2(f32(textureDimensions(sky).x)) - 4.0;
    let horizon = sky_at(normalize(vec3f(direction.x, 0.0, direction.z + 1e-6)) + vec3f(0.0, 0.04, 0.0), level);
    return mix(min(horizon, vec3f(1.0)), world.fog_color, world.grey_fog / max(world.fog, 1e-9));
}

fn sunlit(at: vec3f, normal: vec3f) -> f32 {
    let clip = (world.shadow_from_world * vec4f(at + (normal * 4.0 + world.sun * 4.0) * world.shadow_texel, 1.0)).xyz;
    let texel = 1.0 / f32(textureDimensions(shadow_map).x);
    var lit = 0.0;
    for (var i = 0; i < 4; i++) {
        let tap = (vec2f(f32(i & 1), f32(i >> 1u)) - 0.5) * 1.4 * texel;
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, ndc_to_uv(clip.xy) + tap, clip.z) / 4.0;
    }
    return mix(lit, 1.0, ease(0.9, 1.0, max(abs(clip.x), abs(clip.y))));
}

// Noise that fades to its mean where a pixel, `blur` wide, cannot show it.
fn mottle(p: vec2f, frequency: f32, blur: f32) -> f32 {
    return (value_noise(p * frequency) - 0.5) * ease(1.0, 0.3, blur * frequency);
}

fn solid_mottle(p: vec3f, frequency: f32, blur: f32) -> f32 {
    let layer = p.z * frequency;
    let at = p.xy + floor(layer) * 17.0 / frequency;
    return mix(mottle(at, frequency, blur), mottle(at + 17.0 / frequency, frequency, blur), ease(0.0, 1.0, fract(layer)));
}

// Square tiles of side 1: x is the share of the pixel that is grout, and y a random number for the tile.
fn tiling(p: vec2f, grout: f32, blur: f32) -> vec2f {
    let inset = 0.5 - abs(fract(p) - 0.5);
    let joint = ease(grout + blur, grout - blur, min(inset.x, inset.y));
    return mix(vec2f(joint, hash(vec2i(floor(p)))), vec2f(grout * 4.0, 0.5), ease(0.1, 0.6, blur));
}

// `awash` is 1 where a valley's water is too deep for grass.
fn ground(in: Varyings, normal: vec3f, pebbles: vec3f, blur: f32, awash: f32) -> vec3f {
    let p = in.world.xz;
    let patches = mottle(p, 0.6, blur) + 0.5 * mottle(p, 2.3, blur);
    let grain = 0.25 * mottle(p, 9.0, blur) + 0.3 * mottle(p, 47.0, blur);
    let sand = vec3f(0.72, 0.6, 0.4) * mix(1.0, 0.68, world.kind.w) * (1.0 + 0.6 * grain + 0.15 * patches);
    // The vertex colour holds how sandy, how green and how rocky the ground is.
    // Silt dulls the pebbles, which lets the light on them show.
    var color = mix(mix(pebbles, vec3f(0.42, 0.37, 0.26) * (0.35 + 2.4 * dot(pebbles, LUMA)), 0.5), sand, ease(0.35, 0.65, in.color.r + patches * 0.35 + grain * 0.4 - (dot(pebbles, LUMA) - 0.2) * 0.3));
    color = mix(color, pebbles, world.kind.x * mix(ease(0.05, -0.1, in.world.y), 1.0, world.kind.y));
    color *= mix(1.0, 0.7, ease(0.12, 0.03, in.world.y) * ease(-0.25, 0.0, in.world.y) * (1.0 - world.kind.y));
    let grass = mix(vec3f(0.07, 0.17, 0.025), vec3f(0.22, 0.31, 0.05), saturate(0.5 + patches + mottle(p, 0.08, blur))) * (1.0 + 1.6 * grain);
    // In a valley, steep ground is bare rock.
    let steep = world.kind.y * ease(0.8, 0.62, normal.y + 0.12 * patches);
    let stony = max(steep, world.kind.z);
    if stony > 0.0 {
        let stone = solid_mottle(in.world, 0.7, blur) + solid_mottle(in.world, 3.1, blur) + solid_mottle(in.world, 13.0, blur) + solid_mottle(in.world, 41.0, blur);
        color = mix(color, vec3f(0.33, 0.3, 0.26) * (1.0 + 0.6 * stone), stony);
    }
    color = mix(color, grass, ease(0.4, 0.6, in.color.g - 0.6 * max(awash, steep) + patches * 0.25 + grain * 0.5));
    color = mix(color, vec3f(0.025, 0.06, 0.025) * (1.0 + patches), in.color.b);
    let earth = vec3f(0.2, 0.135, 0.08) * (1.0 + 1.5 * grain + 0.5 * patches);
    return mix(color, earth, ease(0.02, 0.12, in.worked));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let to_eye = world.eye - in.world;
    let view = normalize(to_eye);
    var normal = normalize(in.normal);
    let dx = dpdx(in.world);
    let dy = dpdy(in.world);
    let blur = max(length(dx), length(dy)) * 0.6;
    // The plane that the surface is closest to.
    let facing = abs(normal);
    let plane = select(select(in.world.xy, in.world.zy, facing.x > facing.z), in.world.xz, facing.y > 0.6);

    let field = laid_on(field_shape, world.field_area, in.world.xz);
    let depth = laid_on(field_motion, world.field_area, in.world.xz).w;
    var albedo = in.color;
    var gloss = 0.0;
    if in.material == GROUND || in.material == FLOOR {
        let scale = world.bed_area.xy;
        let texel = textureSampleGrad(bed, repeated, in.world.xz * scale + world.bed_area.zw, dx.xz * scale, dy.xz * scale);
        // Beside a flame's texels, which are far above white, filtered straight colour would flare.
        albedo = mix(vec3f(0.5), select(saturate(texel.rgb), texel.rgb, texel.a > 0.999999), texel.a);
        if in.material == GROUND {
            albedo = ground(in, normal, albedo, blur, ease(0.12, 0.7, depth));
            // Shallow water flattens and muddies what it runs over.
            albedo = mix(albedo, vec3f(0.15, 0.135, 0.09), 0.6 * in.color.g * ease(0.0, 0.04, depth) * ease(0.7, 0.12, depth));
        }
    } else if in.material == ROCK {
        let p = in.world * mat3x3f(0.0, 0.8, 0.6, -0.8, 0.36, -0.48, -0.6, -0.48, 0.64);
        let coarse = solid_mottle(p, 2.5, blur) + solid_mottle(in.world, 6.3, blur) * 0.7;
        let fine = vec2f(solid_mottle(p, 16.0, blur), solid_mottle(p.zxy, 55.0, blur)) * 1.2;
        normal = normalize(normal + vec3f(fine.x, coarse * 0.5, fine.y) * 0.3);
        albedo *= 1.0 + 0.55 * coarse + 0.4 * (fine.x + fine.y);
        let wet = ease(0.1, 0.04, in.world.y + coarse * 0.06) * (1.0 - world.kind.y);
        albedo *= 1.0 - 0.45 * wet;
        gloss = 0.3 * wet * step(0.0, in.world.y);
    } else if in.material == TILES {
        let tile = tiling(plane * 5.0 + 0.5, 0.035, blur * 5.0);
        albedo = mix(albedo * mix(vec3f(0.55, 0.75, 0.9), vec3f(1.15), tile.y), vec3f(0.85), tile.x);
    } else if in.material == PAVING || in.material == CHEQUER {
        let tile = tiling(plane + 0.5, 0.012, blur);
        let dark = f32(i32(floor(plane.x + 0.5) + floor(plane.y + 0.5)) & 1) * f32(in.material == CHEQUER) - 0.5;
        albedo *= (0.9 + 0.2 * tile.y + 0.12 * mottle(plane, 21.0, blur)) * (1.0 - 0.7 * tile.x) * (1.0 - 0.6 * dark * ease(0.5, 0.1, blur));
    } else if in.material == GLOSSY {
        gloss = 1.0;
    }

    if in.material == GROUND || in.material == ROCK {
        // Light that a film of water traps meets the ground again.
        albedo = mix(albedo, 0.51 * albedo / (1.0 - 0.475 * saturate(albedo)), field.w);
        gloss = max(gloss, select(0.07, 0.3, in.material == ROCK) * field.w * ease(0.8, 0.4, field.z));
        // Sand that a wave has just left is a mirror.
        gloss = max(gloss, f32(in.material == GROUND) * ease(0.9, 1.4, in.color.r) * ease(0.6, 0.98, field.w) * ease(0.05, 0.01, depth));
    }

    var diffuse = max(dot(normal, world.sun), 0.0);
    if in.material == LEAF {
        // Light shines through a leaf.
        normal *= sign(dot(normal, world.sun));
        diffuse = 0.35 + 0.65 * dot(normal, world.sun);
    }
    let sun = world.sun_color * sunlit(in.world, normal);
    let widest = log2(f32(textureDimensions(sky).x));
    let ambient = min(sky_at(normal, widest), vec3f(0.7)) * 0.6 + vec3f(0.15, 0.135, 0.11);
    var color = albedo * (ambient + sun * diffuse * 1.35);
    if gloss > 0.0 {
        let mirrored = min(sky_at(reflect(-view, normal), 3.0), vec3f(2.0));
        color = mix(color, mirrored, gloss * (0.04 + 0.7 * pow(1.0 - saturate(dot(normal, view)) * 0.999, 4.0)));
        color += sun * gloss * select(1.5, 0.25, in.material == GROUND) * pow(max(dot(normal, normalize(view + world.sun)), 1e-4), 180.0);
    }
    color = mix(fog_color(-view), color, exp(-world.fog * length(to_eye)));
    return expose(color);
}
