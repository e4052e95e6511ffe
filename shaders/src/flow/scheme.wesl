// The shallow-water equations on a staggered grid, after Stelling and Duinmeijer (2003). `cpu/step.rs` is the twin.

import package::flow::grid::{GRAVITY, SURF};

// In metres. Shallower water does not move, nor does a surface that is this nearly level.
const DRY = 1e-4;
const STILL = 1e-6;
// In cells a step. Under a quarter, no cell can lose more than it holds.
const FASTEST = 0.24;
// The square of the cells that a wave may cross in a step. Deeper water feels less gravity, and so stays stable.
const FASTEST_WAVE = 0.25;
// Haste is the square of the cell's side over the step that the water asks for: this times the square of its speed, or
// the second times its depth. Both leave it room to speed up.
const HASTE = vec2f(25.0, 44.0);

// A breaker's front would ring from cell to cell. Water that is squeezed takes this many times the step's share of a cell
// of its neighbour's speed, and at most the second number.
const VISCOSITY = vec2f(1.6, 0.2);

struct Pace {
    // The step over the cell's side.
    ratio: f32,
    // Gravity, times the step and the square of Manning's n.
    drag: f32,
}

fn minmod(a: f32, b: f32) -> f32 {
    return max(min(a, b), min(max(a, b), 0.0));
}

// The depth that a step moves through the face between `b` and `c`. Each holds a depth and its ground.
fn moved(a: vec2f, b: vec2f, c: vec2f, d: vec2f, speed: f32, pace: Pace) -> f32 {
    let is_onward = speed > 0.0;
    let climb = c.y - b.y;
    let sill = climb - 0.5 * (minmod(b.y - a.y, climb) + minmod(climb, d.y - c.y));
    let slope = 0.5 * minmod(select(d.x - c.x, b.x - a.x, is_onward), c.x - b.x);
    let upwind = select(c.x - slope + min(sill, 0.0), b.x + slope - max(sill, 0.0), is_onward);
    // Rounded to the digits that both cells have, so that one gains just what the other loses. Without the `abs`,
    // a driver would cancel the sum.
    let both = b.x + c.x;
    return abs(pace.ratio * speed * max(upwind, 0.0) + both) - both;
}

// A face, and what lies round it.
struct Face {
    speed: f32,
    // The speeds on the faces behind and ahead of it, and on those to its left and right.
    around: vec4f,
    // Twice what has moved onward through those four sides: from behind to ahead, and from left to right.
    moved: vec4f,
    // Four times the speed across it.
    crossing: f32,
    // Behind and ahead.
    depths: vec2f,
    climb: f32,
}

fn next_speed(face: Face, pace: Pace) -> f32 {
    let own = face.speed;
    let behind = face.around.x;
    let ahead = face.around.y;
    let per_depths = 1.0 / max(face.depths.x + face.depths.y, 2.0 * DRY);
    // Water that comes in brings its momentum, or where it speeds up its energy.
    var shares = saturate(face.moved * vec4f(1.0, -1.0, 1.0, -1.0) * per_depths);
    shares.x = select(shares.x, (own + behind) * (0.5 * pace.ratio), (own > behind) & (behind >= 0.0));
    shares.y = select(shares.y, (own + ahead) * (-0.5 * pace.ratio), (own < ahead) & (ahead <= 0.0));
    if SURF {
        shares += vec4f(clamp(vec2f(behind - own, own - ahead) * (VISCOSITY.x * pace.ratio), vec2f(0.0), vec2f(VISCOSITY.y)), 0.0, 0.0);
    }
    let pull = min(GRAVITY * pace.ratio, per_depths * (2.0 * FASTEST_WAVE / pace.ratio));
    let free = own + dot(shares, face.around - own) - pull * ((face.depths.y - face.depths.x) + face.climb);

    let upwind = select(face.depths.y + min(face.climb, 0.0), face.depths.x - max(face.climb, 0.0), free > 0.0);
    let thinness = exp2(log2(max(upwind, DRY)) * (-4.0 / 3.0));
    let slowed = free / (1.0 + pace.drag * sqrt(free * free + face.crossing * face.crossing / 16.0) * thinness);
    let moves = (upwind > DRY) & (abs(slowed) > STILL * GRAVITY * pace.ratio);
    return select(0.0, min(max(slowed, -FASTEST / pace.ratio), FASTEST / pace.ratio), moves);
}

fn haste_of(speeds: vec2f, depth: f32) -> f32 {
    let speed = max(abs(speeds.x), abs(speeds.y));
    return select(0.0, max(HASTE.x * speed * speed, HASTE.y * depth), speed > 0.0);
}
