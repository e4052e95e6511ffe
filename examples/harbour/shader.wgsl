// A plain forward renderer, in physical units: a sun with two shadow cascades, lamps, a sky and fog.

struct Frame {
    clip_from_world: mat4x4f,
    direction_from_clip: mat4x4f,
    cascades: array<mat4x4f, 2>,
    lamps: array<vec4f, 20>,
    eye: vec3f,
    exposure: f32,
    sun: vec3f,
    sky_brightness: f32,
    sun_color: vec3f,
    fog: f32,
    fog_color: vec3f,
    lamp_count: u32,
    lamp_color: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var sky: texture_cube<f32>;
@group(0) @binding(2) var trilinear: sampler;
@group(0) @binding(3) var shadows: texture_depth_2d_array;
@group(0) @binding(4) var comparer: sampler_comparison;

struct Corner {
    @location(0) position: vec3f,
    @location(1) color: vec4f,
    @location(2) x: vec4f,
    @location(3) y: vec4f,
    @location(4) z: vec4f,
    @location(5) origin: vec4f,
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) world: vec3f,
    // Alpha is 1 for a thing that shines.
    @location(1) @interpolate(flat) color: vec4f,
}

@vertex
fn vertex(corner: Corner) -> Varyings {
    let world = mat4x4f(corner.x, corner.y, corner.z, corner.origin) * vec4f(corner.position, 1.0);
    return Varyings(frame.clip_from_world * world, world.xyz, corner.color);
}

fn sunlit(at: vec3f) -> f32 {
    for (var cascade = 0; cascade < 2; cascade++) {
        let clip = (frame.cascades[cascade] * vec4f(at, 1.0)).xyz;
        if all(abs(clip.xy) < vec2f(0.99)) {
            return textureSampleCompareLevel(shadows, comparer, clip.xy * vec2f(0.5, -0.5) + 0.5, cascade, clip.z - 6e-4);
        }
    }
    return 1.0;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    var normal = normalize(cross(dpdx(in.world), dpdy(in.world)));
    normal *= sign(dot(normal, frame.eye - in.world));
    var light = textureSampleLevel(sky, trilinear, normal + vec3f(0.0, 0.6, 0.0), 9.0).rgb * frame.sky_brightness * (0.6 + 0.2 * normal.y);
    light += frame.sun_color * max(dot(normal, frame.sun), 0.0) * sunlit(in.world + normal * 0.06);
    for (var i = 0u; i < frame.lamp_count; i++) {
        let to_lamp = frame.lamps[i].xyz - in.world;
        light += frame.lamp_color.rgb * max(dot(normal, normalize(to_lamp)), 0.0) / (dot(to_lamp, to_lamp) + 0.1);
    }
    let color = (in.color.rgb * light + frame.lamp_color.rgb * in.color.a * 2.0) * frame.exposure;
    return vec4f(mix(frame.fog_color, color, exp(-frame.fog * distance(frame.eye, in.world))), 1.0);
}

struct Sky {
    @builtin(position) position: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> Sky {
    let ndc = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Sky(vec4f(ndc, 0.0, 1.0), (frame.direction_from_clip * vec4f(ndc, 0.5, 1.0)).xyz);
}

@fragment
fn sky_fragment(in: Sky) -> @location(0) vec4f {
    let color = textureSample(sky, trilinear, in.direction).rgb * frame.sky_brightness * frame.exposure;
    // The fog lies 5 m deep.
    return vec4f(mix(frame.fog_color, color, exp(-frame.fog * 5.0 / max(normalize(in.direction).y, 1e-4))), 1.0);
}
