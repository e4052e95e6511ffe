// The colours of the host's frame.

import package::shared::picture::decode_texel;
import package::water::bindings::{grab, one_level};
import package::water::camera::camera;
import package::water::light::scene::within_grab;

fn frame_at(pixel: vec2f) -> vec3f {
    return decode_texel(textureSampleLevel(grab, one_level, within_grab(pixel) * (2.0 * camera.picture.half_texel), 0.0)).rgb;
}
