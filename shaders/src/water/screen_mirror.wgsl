// What level water would mirror of the host's frame, at half its size. Rays from a plane stay side by side, so the
// result has no stipple, and the water ripples it as it does a planar reflection.

struct Mirror {
    clip_from_world: mat4x4f,
    world_from_clip: mat4x4f,
    depth_terms: vec4f,
    picture: Picture,
    level: f32,
    // 1 for an eye above the water, and -1 below.
    side: f32,
    // The depth of the near plane.
    near: f32,
    // The side of a block, in pixels. It is even.
    block: f32,
}

@group(0) @binding(0) var<uniform> mirror: Mirror;
@group(0) @binding(1) var bilinear: sampler;
@group(0) @binding(2) var grab: texture_2d<f32>;
@group(0) @binding(3) var depths: texture_2d<u32>;
// The least and the greatest distance of what stands clear of the water in each block.
@group(0) @binding(4) var blocks: texture_2d<u32>;

// A thing is taken to be this thick, as a share of its distance.
const THICKNESS = 0.08;
// Reflections fade over this share of the screen at its edges.
const EDGE = 0.05;
const FURTHEST = 1e4;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(uv_to_ndc(covering_triangle(index)), 0.0, 1.0);
}

// Only one pixel of each four is looked at.
fn sampled_pixel(at: vec2f) -> vec2f {
    return min(floor(at / 2.0) * 2.0 + 0.5, mirror.picture.size - 0.5);
}

fn unproject(pixel: vec2f, depth: f32) -> vec4f {
    return mirror.world_from_clip * vec4f(uv_to_ndc(pixel / mirror.picture.size), depth, 1.0);
}

@fragment
fn measure_block(@builtin(position) block: vec4f) -> @location(0) vec2u {
    var range = vec2f(1e30, 0.0);
    for (var y = 0.0; y < mirror.block; y += 2.0) {
        for (var x = 0.0; x < mirror.block; x += 2.0) {
            let pixel = sampled_pixel(floor(block.xy) * mirror.block + vec2f(x, y));
            let depth = depth_of_pixel(depths, mirror.picture, pixel);
            let point = unproject(pixel, depth);
            if depth != 1.0 - mirror.near && (point.y - mirror.level * point.w) * mirror.side > 0.0 {
                let distance = view_distance(depth, mirror.depth_terms);
                range = vec2f(min(range.x, distance), max(range.y, distance));
            }
        }
    }
    return bitcast<vec2u>(range);
}

// A ray on the screen: pixels in x and y, and depth in z. All three are linear in the distance along it in pixels.
struct Line {
    start: vec3f,
    step: vec3f,
    length: f32,
}

fn on_screen(clip: vec4f) -> vec3f {
    return vec3f(ndc_to_uv(clip.xy / clip.w) * mirror.picture.size, clip.z / clip.w);
}

fn reflected_line(pixel: vec2f) -> Line {
    let near = unproject(pixel, mirror.near);
    let further = unproject(pixel, 0.5);
    let direction = normalize(further.xyz * near.w - near.xyz * further.w);
    let to_water = (mirror.level - near.y / near.w) / direction.y;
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

// Whether the line, between two distances along it, is within things that lie in `range` from the camera.
fn meets(line: Line, along: vec2f, range: vec2f) -> bool {
    let depth = line.start.z + line.step.z * min(along, vec2f(line.length));
    let a = view_distance(depth.x, mirror.depth_terms);
    let b = view_distance(depth.y, mirror.depth_terms);
    return max(a, b) >= range.x && min(a, b) <= range.y * (1.0 + THICKNESS);
}

@fragment
fn reflect_frame(@builtin(position) texel: vec4f) -> @location(0) vec4f {
    let line = reflected_line(texel.xy * mirror.picture.size / ceil(mirror.picture.size / 2.0));
    let heading = select(line.step.xy, vec2f(1e-6), abs(line.step.xy) < vec2f(1e-6));
    var along = 0.0;
    for (var i = 0; i < 256 && along < line.length; i++) {
        let block = floor((line.start.xy + heading * along) / mirror.block);
        let walls = ((block + step(vec2f(0.0), heading)) * mirror.block - line.start.xy) / heading;
        let leaves = min(max(min(walls.x, walls.y), along) + 0.01, line.length);
        if meets(line, vec2f(along - 2.0, leaves + 2.0), bitcast<vec2f>(textureLoad(blocks, vec2i(block), 0).xy)) {
            for (var at = ceil(along / 2.0) * 2.0; at < leaves; at += 2.0) {
                let pixel = sampled_pixel(line.start.xy + heading * at);
                let depth = depth_of_pixel(depths, mirror.picture, pixel);
                let distance = view_distance(depth, mirror.depth_terms);
                if depth != 1.0 - mirror.near && meets(line, vec2f(max(at - 2.0, 0.0), at + 1.0), vec2f(distance)) {
                    let uv = pixel / mirror.picture.size;
                    let color = look_up(grab, bilinear, mirror.picture, uv, 0.0).rgb;
                    return vec4f(min(color, vec3f(60000.0)), 1.0) * ease(0.0, EDGE, min(uv.y, 1.0 - uv.y));
                }
            }
        }
        along = leaves;
    }
    return vec4f(0.0);
}
