// Watches a few of a coast's cells, and notes when a breaker throws water up at one. `cpu/sea.rs` is the twin.

import package::flow::grid::{GRAVITY, TICKS_A_SECOND, cells, index_of, job};
import package::shared::math::direction_of;

struct Site {
    cell: vec2u,
    // Away from the rock that it lies at, or else 0.
    outward: vec2f,
    // The world's x and z.
    at: vec2f,
    width: f32,
    // Its number before the last shift, if it had one.
    before: u32,
}

struct Throw {
    at: vec3f,
    age: f32,
    velocity: vec3f,
    width: f32,
    kind: vec4f,
}

@group(0) @binding(3) var<storage> sites: array<Site>;
@group(0) @binding(4) var<storage> unshifted: array<Throw>;
@group(0) @binding(5) var<storage, read_write> throws: array<Throw>;

const SITES_A_GROUP = 64u;
const NO_SITE = 4294967295u;

// Water leaves at this many times the mean of the speeds of a wave and of its face's rise.
const THROWING = 1.5;
// It does so from this many m/s, and at most at the first number in the open, and the second at a rock.
const SLOWEST_THROW = 1.7;
const FASTEST_THROW = vec2f(5.0, 17.0);
// A throw may still grow for this many seconds, and its mist hangs for this many after it has landed.
const GROWING = 0.2;
const HANGING = 0.9;
// In the open, only a face that rises at this share of the wave's speed throws any.
const BROKEN = 0.14;
// It goes on at this share of that speed, or comes back off a rock at this share of its own.
const ONWARD = 0.7;
const REBOUND = 0.1;

fn level_at(index: u32) -> f32 {
    return cells[index].x + cells[index].w;
}

fn next_throw(old: Throw, site: Site) -> Throw {
    let index = index_of(site.cell);
    let own = cells[index];
    let far = vec2f(cells[index + 1u].y, cells[index + job.stride].z);
    let rise = max(dot(own.yz - far, vec2f(own.x / job.cell)), 0.0);
    let is_rock = any(site.outward != vec2f(0.0));
    let wave_speed = sqrt(GRAVITY * own.x);
    let fastest = select(FASTEST_THROW.x * f32(rise > BROKEN * wave_speed), FASTEST_THROW.y, is_rock);
    let speed = min(sqrt(rise * wave_speed) * THROWING, fastest);
    let downhill = vec2f(level_at(index - 1u) - level_at(index + 1u), level_at(index - job.stride) - level_at(index + job.stride));
    let sideways = select(direction_of(downhill) * (wave_speed * ONWARD), site.outward * (speed * REBOUND), is_rock);
    let velocity = vec3f(sideways.x, speed, sideways.y);
    let age = old.age + 1.0 / TICKS_A_SECOND;
    let is_over = old.width == 0.0 || age > 2.0 * old.velocity.y / GRAVITY + HANGING;
    if is_over {
        return Throw(vec3f(site.at.x, own.w + own.x, site.at.y), 0.0, velocity, select(0.0, site.width, speed > SLOWEST_THROW), vec4f());
    }
    if age < GROWING && speed > old.velocity.y {
        return Throw(vec3f(old.at.x, own.w + own.x, old.at.z), age, velocity, old.width, vec4f());
    }
    return Throw(old.at, age, old.velocity, old.width, vec4f());
}

// `job.first` is 1 after a shift.
@compute @workgroup_size(SITES_A_GROUP)
fn watch(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x >= job.count {
        return;
    }
    let site = sites[thread.x];
    var old = Throw();
    if job.first == 0u {
        old = throws[thread.x];
    } else if site.before != NO_SITE {
        old = unshifted[site.before];
    }
    throws[thread.x] = next_throw(old, site);
}
