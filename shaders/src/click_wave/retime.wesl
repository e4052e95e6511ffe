// Rewrites the older heights for a step of another length. Its twin is `retime` in `nine_point/cpu`.

// The weights of the heights, and of those one step ago.
struct Retime {
    now: f32,
    before: f32,
    unused: vec2u,
}

@group(0) @binding(0) var<uniform> weights: Retime;
@group(0) @binding(1) var heights: texture_2d<f32>;
@group(0) @binding(2) var previous: texture_2d<f32>;
@group(0) @binding(3) var next_heights: texture_storage_2d<rgba32float, write>;
@group(0) @binding(4) var next_previous: texture_storage_2d<rgba32float, write>;

@compute @workgroup_size(16, 8)
fn retime(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(heights)) {
        let h = textureLoad(heights, id.xy, 0);
        textureStore(next_heights, id.xy, h);
        textureStore(next_previous, id.xy, weights.now * h + weights.before * textureLoad(previous, id.xy, 0));
    }
}
