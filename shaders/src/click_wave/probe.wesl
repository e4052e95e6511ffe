// Replaces each point's UV with the field there.

@group(0) @binding(0) var field: texture_2d<f32>;
@group(0) @binding(1) var bilinear: sampler;
@group(0) @binding(2) var<storage, read_write> points: array<vec4f>;

@compute @workgroup_size(64)
fn probe(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&points) {
        points[id.x] = textureSampleLevel(field, bilinear, points[id.x].xy, 0.0);
    }
}
