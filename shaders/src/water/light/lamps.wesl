// The host's point and spot lights.

import package::water::light::bindings::{Lamp, lights};
import package::water::switches::LAMPS;

// A lamp's light at `world`, on a white surface that faces it.
fn lamp_light(lamp: Lamp, world: vec3f) -> vec3f {
    let away = world - lamp.position;
    let distance2 = dot(away, away) + lamp.radius * lamp.radius + 1e-6;
    let nearness = inverseSqrt(distance2);
    let cone = saturate(dot(lamp.cone.xyz, away) * nearness + lamp.cone.w) * nearness;
    return lamp.color * (cone * cone);
}

// A lamp's reflection can be seen from any distance, so only the pool of light under it ends at its range.
fn pool_of_light(lamp: Lamp, world: vec3f) -> vec3f {
    let to_lamp = lamp.position - world;
    let out = dot(to_lamp, to_lamp) / (lamp.range * lamp.range);
    let reach = saturate(1.0 - out * out);
    return lamp_light(lamp, world) * max(to_lamp.y * inverseSqrt(dot(to_lamp, to_lamp) + 1e-6), 0.0) * reach * reach;
}

// The light of all the lamps at a point, from every side.
fn lamps_around(world: vec3f) -> vec3f {
    var sum = vec3f(0.0);
    for (var i = 0u; LAMPS && i < lights.lamp_count; i++) {
        sum += lamp_light(lights.lamps[i], world);
    }
    return sum;
}
