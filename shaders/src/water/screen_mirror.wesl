// What level water would mirror of the host's frame, at half its size. Rays from a plane stay side by side, so the
// result has no stipple, and the water ripples it as it does a planar reflection.
//
// One pass measures the depths in each block of the frame. The other draws a square for each block, whose vertices
// follow one wide ray through those measures. Most squares meet nothing and are not drawn, and in the rest each texel
// follows its own ray over the stretch where that one did.

import package::shared::covering::Covering;
import package::shared::grabbed_depth::depth_of_pixel;
import package::shared::math::{ease, ndc_to_uv, square_corner, uv_to_ndc};
import package::shared::picture::{Picture, look_up};

struct Mirror {
    clip_from_world: mat4x4f,
    world_from_clip: mat4x4f,
    // Times a pixel's x, y, depth and 1, this is above 0 for what stands clear of the water on the eye's side.
    clearance: vec4f,
    picture: Picture,
    // From a thing's farness to that of its back: a factor and a term.
    thickness: vec2f,
    // How many blocks the frame is wide.
    columns: u32,
    // The y of the water.
    height: f32,
    // The depth of the near plane.
    near: f32,
    // The side of a block, in pixels. It is a multiple of four.
    block: f32,
    unused: vec2f,
}

@group(0) @binding(0) var<uniform> mirror: Mirror;
@group(0) @binding(1) var bilinear: sampler;
@group(0) @binding(2) var grab: texture_2d<f32>;
@group(0) @binding(3) var depths: texture_2d<u32>;
// The least and the greatest farness of what stands clear of the water in each block.
@group(0) @binding(4) var blocks: texture_2d<u32>;

// Reflections fade over this share of the screen at its edges.
const EDGE = 0.05;
const FURTHEST = 1e4;
// As a share of the frame's height.
const BURIED = 0.01;

// Only one pixel of each four is looked at.
fn sampled_pixel(at: vec2f) -> vec2f {
    return min(floor(at / 2.0) * 2.0 + 0.5, mirror.picture.size - 0.5);
}

fn unproject(pixel: vec2f, depth: f32) -> vec4f {
    return mirror.world_from_clip * vec4f(uv_to_ndc(pixel / mirror.picture.size), depth, 1.0);
}

// Depth, turned so that it grows with distance.
fn farness(depth: f32) -> f32 {
    return depth * (1.0 - 2.0 * mirror.near);
}

fn back_of(front: f32) -> f32 {
    return front * mirror.thickness.x + mirror.thickness.y;
}

// The farness of a pixel's front and back, or if it has nothing to mirror, a range that holds nothing.
fn range_at(at: vec2f) -> vec2f {
    let pixel = sampled_pixel(at);
    let depth = depth_of_pixel(depths, mirror.picture, pixel);
    let stands = depth != 1.0 - mirror.near && dot(mirror.clearance, vec4f(pixel, depth, 1.0)) > 0.0;
    return select(vec2f(9.0, -9.0), vec2f(farness(depth), back_of(farness(depth))), stands);
}

fn joined(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(min(a.x, b.x), max(a.y, b.y));
}

@fragment
fn measure_block(in: Covering) -> @location(0) vec2u {
    var range = vec2f(9.0, -9.0);
    for (var y = 0.0; y < mirror.block; y += 4.0) {
        for (var x = 0.0; x < mirror.block; x += 4.0) {
            let at = floor(in.position.xy) * mirror.block + vec2f(x, y);
            // Each column and each row that rays look at is measured.
            range = joined(range, joined(range_at(at), range_at(at + 2.0)));
        }
    }
    return bitcast<vec2u>(range);
}

fn range_of_block(block: vec2f) -> vec2f {
    return bitcast<vec2f>(textureLoad(blocks, clamp(vec2i(block), vec2i(0), vec2i(textureDimensions(blocks)) - 1), 0).xy);
}

// A ray on the screen: pixels in x and y, and farness in z. All three are linear in the distance along it in pixels.
struct Line {
    start: vec3f,
    step: vec3f,
    length: f32,
}

fn on_screen(clip: vec4f) -> vec3f {
    return vec3f(ndc_to_uv(clip.xy / clip.w) * mirror.picture.size, farness(clip.z / clip.w));
}

fn reflected_line(pixel: vec2f) -> Line {
    let near = unproject(pixel, mirror.near);
    let further = unproject(pixel, 0.5);
    let direction = normalize(further.xyz * near.w - near.xyz * further.w);
    let to_water = (mirror.height - near.y / near.w) / direction.y;
    if !(to_water > 0.0 && to_water < FURTHEST) {
        return Line();
    }
    let start = mirror.clip_from_world * vec4f(near.xyz / near.w + direction * to_water, 1.0);
    let stride = mirror.clip_from_world * vec4f(direction * vec3f(1.0, -1.0, 1.0), 0.0);
    // How far the ray runs before it leaves the view, through a side or through the near or the far plane.
    let room = mat2x3f(start.w - start.xyz, start.xyz + start.w * vec3f(1.0, 1.0, 0.0));
    let closing = mat2x3f(stride.xyz - stride.w, -stride.xyz - stride.w * vec3f(1.0, 1.0, 0.0));
    let exits = min(room[0] / max(closing[0], vec3f(1e-12)), room[1] / max(closing[1], vec3f(1e-12)));
    let span = on_screen(start + stride * clamp(min(exits.x, min(exits.y, exits.z)), 0.0, FURTHEST)) - on_screen(start);
    return Line(on_screen(start), span / max(length(span.xy), 1e-3), length(span.xy));
}

// Whether the line, between two distances along it, is within things whose farness lies in `range`.
fn meets(line: Line, along: vec2f, range: vec2f) -> bool {
    let ends = line.start.z + line.step.z * along;
    return max(ends.x, ends.y) >= range.x && min(ends.x, ends.y) <= range.y;
}

// Where along their lines the rays from the block about `middle` may meet something.
fn stretch_of_block(middle: vec2f) -> vec2f {
    let line = reflected_line(middle);
    let side = mirror.block;
    if line.length < 2.0 * side {
        // At the horizon and the frame's edge, the middle ray does not speak for the others.
        let half = vec2f(side, -side) / 2.0;
        let longest = max(
            max(reflected_line(middle + half.xx).length, reflected_line(middle + half.xy).length),
            max(reflected_line(middle + half.yx).length, reflected_line(middle + half.yy).length),
        );
        return vec2f(0.0, select(0.0, FURTHEST, longest > 0.0));
    }
    var stretch = vec2f(FURTHEST, 0.0);
    for (var along = 0.0; along < line.length + side; along += side) {
        let corner = floor((line.start.xy + line.step.xy * along) / side - 0.5);
        let upper = joined(range_of_block(corner), range_of_block(corner + vec2f(1.0, 0.0)));
        let range = joined(upper, joined(range_of_block(corner + vec2f(0.0, 1.0)), range_of_block(corner + 1.0)));
        // A ray that starts half a block lower is as far as this one is a whole block earlier.
        let reach = along + vec2f(-2.0, 2.0) * side;
        if meets(line, reach, range) {
            stretch = joined(stretch, reach);
        }
    }
    return stretch;
}

struct Square {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) stretch: vec2f,
}

@vertex
fn place_square(@builtin(vertex_index) vertex: u32) -> Square {
    let block = vertex / 6u;
    let first = vec2f(vec2u(block % mirror.columns, block / mirror.columns)) * mirror.block;
    let stretch = stretch_of_block(first + mirror.block / 2.0);
    let corner = first + square_corner(vertex) * mirror.block * f32(stretch.y > stretch.x);
    return Square(vec4f(uv_to_ndc(corner / mirror.picture.size), 0.0, 1.0), stretch);
}

// Whether the line is behind something, at this distance along it.
fn is_hidden(line: Line, along: f32) -> bool {
    let point = line.start + line.step * along;
    return range_at(clamp(point.xy, vec2f(0.0), mirror.picture.size)).x < point.z;
}

// Whether the line starts under land, and comes to its hit from within. Water behind that land looks here, and must not
// mirror it. Just inside, the hit stands, or ripples would show the sky at the foot of a rock.
fn is_buried(line: Line, hit: f32) -> bool {
    return is_hidden(line, -BURIED * mirror.picture.size.y) && is_hidden(line, hit - 2.0);
}

// How far along the line it first meets something within `stretch`, or less than 0.
fn first_hit(line: Line, stretch: vec2f) -> f32 {
    let heading = select(line.step.xy, vec2f(1e-6), abs(line.step.xy) < vec2f(1e-6));
    let end = min(line.length, stretch.y);
    var along = max(stretch.x, 0.0);
    while along < end {
        let block = floor((line.start.xy + heading * along) / mirror.block);
        let walls = ((block + step(vec2f(0.0), heading)) * mirror.block - line.start.xy) / heading;
        let leaves = min(max(min(walls.x, walls.y), along) + 0.01, end);
        // Only the part of the block in which the ray is as far away as something there.
        let range = range_of_block(block);
        let crossing = (range - line.start.z) / select(line.step.z, 1e-20, line.step.z == 0.0);
        let last = min(leaves, max(crossing.x, crossing.y) + 2.0);
        for (var at = ceil(max(along, min(crossing.x, crossing.y) - 1.0) / 2.0) * 2.0; range.x <= range.y && at < last; at += 2.0) {
            if meets(line, vec2f(max(at - 2.0, 0.0), at + 1.0), range_at(line.start.xy + heading * at)) {
                return at;
            }
        }
        along = leaves;
    }
    return -1.0;
}

@fragment
fn reflect_frame(in: Square) -> @location(0) vec4f {
    let line = reflected_line(in.position.xy * mirror.picture.size / ceil(mirror.picture.size / 2.0));
    let hit = first_hit(line, in.stretch);
    if hit < 0.0 || is_buried(line, hit) {
        return vec4f(0.0);
    }
    let uv = sampled_pixel(line.start.xy + line.step.xy * hit) / mirror.picture.size;
    let color = look_up(grab, bilinear, mirror.picture, uv, 0.0).rgb;
    return vec4f(min(color, vec3f(60000.0)), 1.0) * ease(0.0, EDGE, min(uv.y, 1.0 - uv.y));
}
