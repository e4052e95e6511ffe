// The jet that leaps from the middle of each of rain's rings, near the eye.

import package::shared::math::ease;
import package::water::base::base_at;
import package::water::camera::{UP, camera};
import package::water::rain::{RAIN_CELL, RING_LIFE, rain_turn, raindrop_in};
import package::water::spray::mote::{Burst, Corner, QUADS, SHUTTER, droplet};
import package::water::surface::shape::offset_at;

// The cells along a side of the grid about a burst's place.
const JET_CELLS = 56u;
// In metres and seconds: the height and the radius of a large drop's jet, and how long it stands.
const RAIN_JET = vec3f(0.038, 0.0032, 0.19);

// A burst's seed is its layer of rings. Its velocity is the middle of the water, which reaches its size along x and its air along z.
fn raindrop_jet(burst: Burst, quad: u32, vertex: u32) -> Corner {
    let index = burst.part * QUADS + quad;
    let turn = rain_turn(burst.seed);
    let place = vec2f(vec2u(index % JET_CELLS, index / JET_CELLS)) - f32(JET_CELLS / 2u);
    let cell = floor(turn * (burst.at.xz + camera.origin)) + place;
    let drop = raindrop_in(cell, burst.seed);
    let life = drop.age * RING_LIFE / RAIN_JET.z;
    if life >= 1.0 || drop.size == 0.0 {
        return Corner();
    }
    let rest = (cell + 0.5 + drop.off) * turn * (RAIN_CELL * RAIN_CELL) - camera.origin;
    let base = base_at(rest);
    let half = 2.0 * RAIN_JET.x * drop.size * life * (1.0 - life);
    let center = vec3f(rest.x, base.height + half, rest.y) + offset_at(rest, vec2f(0.5), 0.0);
    let opacity = ease(0.5, 0.35, length(place) / f32(JET_CELLS)) * f32(base.depth > 0.0 && all(abs(rest - burst.velocity.xz) <= vec2f(burst.size, burst.air)));
    var jet = droplet(center, UP * (half / SHUTTER), RAIN_JET.y * drop.size, opacity, vertex);
    // It stands still, so its length is no smear.
    jet.opacity = saturate(jet.opacity * sqrt(1.0 + half / RAIN_JET.y));
    return jet;
}
