import package::water::camera::{camera, near_point, screen_uv};
import package::water::light::bindings::lights;
import package::water::switches::FOG;

// The share of the light from `world` that reaches the eye through the air.
fn clear_air(world: vec3f) -> f32 {
    if !FOG {
        return 1.0;
    }
    let terms = lights.fog_terms;
    let d = distance(camera.eye.xyz * camera.eye.w + near_point(screen_uv(world)) * (1.0 - camera.eye.w), world);
    return saturate(terms.x + terms.y * d) * exp(-terms.z * d - terms.w * d * terms.w * d);
}

// `color` at `world`, as the eye sees it. Fog gives `cover` of a pixel its own colour.
fn fogged(color: vec3f, cover: vec3f, world: vec3f) -> vec3f {
    return select(color, mix(lights.fog_color * cover, color, clear_air(world)), FOG);
}
