// What the waves lie on. `base/mod.rs` is the twin on the CPU.

import package::shared::math::ease;
import package::water::bindings::{bed_map, flow_map, one_level, water};
import package::water::camera::BEYOND;
import package::water::field::{field_level, field_motion, field_shape, is_beside_the_land};
import package::water::switches::{BED, FIELD, FLOW_MAP, SLOPED, SURF};

struct Base {
    // Of calm water: its y, and how fast that rises along x and z.
    height: f32,
    slope: vec2f,
    // Less than 0 on land. With no bed, waves feel no floor.
    depth: f32,
    deepening: vec2f,
    // In units of `flow_speed`, or on a field in metres a second.
    flow: vec2f,
    foam: f32,
    coast: Coast,
}

// What a sea finds near land.
struct Coast {
    // Of calm water.
    depth: f32,
    // From 0 where breakers only stand in for surf, to 1 where it is simulated.
    near: f32,
    // The field's share of the surface.
    surf: f32,
    // The share of the waves that no land keeps off.
    exposure: f32,
    // The share of the breakers that stand in for surf.
    standing_in: f32,
}

// The bed's slope is measured over this many texels.
const BED_STEP = 2.0;
// It only matters to breakers, in up to this many wave heights of water, and to the edge of surf, in up to this many metres.
const SLOPING_DEPTHS = vec2f(6.0, 0.06);
// Waves that have no shore of their own die down from a depth of this many times their height.
const CALMING_DEPTH = 2.0;
// Water is drawn this many texels into the land, as the host's ground is finer than the bed.
const SHORE_OVERLAP = 1.5;

// Surf fades in over this many cells, and between these places in the band over which the sea is fed into it.
const SURF_FADING = 50.0;
const HANDING_OVER = vec2f(0.95, 0.4);
// Between these metres beyond the land's edge, it sinks to this depth, and its lee goes.
const OPEN_SEA = vec3f(25.0, 350.0, 40.0);
// The bed there is only a guess, and breakers on it would be ruled lines. From this many metres within the edge they end,
// but along a shore, between these depths.
const GUESSED_BED = vec3f(25.0, 1.5, 3.5);

fn bed_uv(at: vec2f) -> vec2f {
    return at * water.bed_area.xy + water.bed_area.zw;
}

// How far beyond the edge of a coast's land, or below 0 within it.
fn beyond_the_land(at: vec2f) -> f32 {
    let beyond = (abs(bed_uv(at) - 0.5) - 0.5) / water.bed_area.xy;
    return max(beyond.x, beyond.y);
}

fn depth_of_bed(at: vec2f) -> f32 {
    let depth = textureSampleLevel(bed_map, one_level, bed_uv(at), 0.0).r;
    return select(depth, mix(depth + water.tide, OPEN_SEA.z, ease(OPEN_SEA.x, OPEN_SEA.y, beyond_the_land(at))), SURF);
}

fn coast_at(rest: vec2f) -> Coast {
    let chart = textureSampleLevel(bed_map, one_level, bed_uv(rest), 0.0);
    let inset = min(rest - water.surf_area.xy, water.surf_area.zw - rest);
    let near = ease(0.0, SURF_FADING * water.field_cell, min(inset.x, inset.y));
    let beyond = beyond_the_land(rest);
    let charted = mix(vec2f(chart.r + water.tide, chart.g), vec2f(OPEN_SEA.z, 1.0), ease(OPEN_SEA.x, OPEN_SEA.y, beyond));
    let guessed = saturate(1.0 + beyond / GUESSED_BED.x) * ease(GUESSED_BED.y, GUESSED_BED.z, charted.x);
    return Coast(charted.x, near, near * ease(HANDING_OVER.x, HANDING_OVER.y, chart.b), charted.y, (1.0 - near) * charted.y * (1.0 - guessed));
}

fn bed_texel() -> vec2f {
    return 1.0 / (water.bed_area.xy * vec2f(textureDimensions(bed_map)));
}

// On a host's mesh, the height and the slope are only true near the camera. Its vertices bring their own.
fn base_at(rest: vec2f) -> Base {
    if FIELD {
        let motion = field_motion(rest);
        return Base(field_level(rest), field_shape(rest).xy, select(motion.w, 0.0, is_beside_the_land(rest)), vec2f(0.0), motion.xy, motion.z, Coast(0.0, 0.0, 0.0, 1.0, 1.0));
    }
    var base = Base(water.calm_height, vec2f(0.0), BEYOND, vec2f(0.0), water.current, 0.0, Coast(BEYOND, 0.0, 0.0, 1.0, 1.0));
    if SLOPED {
        base.slope = water.calm_slope;
        base.height += dot(water.calm_slope, rest);
    }
    if SURF {
        base.coast = coast_at(rest);
        base.depth = base.coast.depth;
        base.flow = vec2f(0.0);
        if base.coast.surf > 0.0 {
            let motion = field_motion(rest);
            base.flow = motion.xy * base.coast.surf;
            base.foam = motion.z * base.coast.surf;
            base.depth = mix(base.depth, motion.w, base.coast.surf);
        }
    } else if BED {
        base.coast.depth = depth_of_bed(rest);
        base.depth = base.coast.depth;
    }
    if BED && base.depth < select(SLOPING_DEPTHS.x * water.wave_height, SLOPING_DEPTHS.y, base.coast.near == 1.0) {
        let step = BED_STEP * bed_texel();
        base.deepening = (vec2f(depth_of_bed(rest + vec2f(step.x, 0.0)), depth_of_bed(rest + vec2f(0.0, step.y))) - base.coast.depth) / step;
    }
    if FLOW_MAP {
        base.flow = textureSampleLevel(flow_map, one_level, rest * water.flow_area.xy + water.flow_area.zw, 0.0).rg * 2.0 - 1.0;
    }
    return base;
}

// Of the square that the classic model lays its waves and ripples on, which a field repeats.
fn square_side() -> f32 {
    return length(water.world_from_mesh[0].xyz);
}

fn normal_of(slope: vec2f) -> vec3f {
    return normalize(vec3f(-slope.x, 1.0, -slope.y));
}

// How far `point` lies under the plane through `on` that has the base's slope.
fn depth_under(on: vec3f, slope: vec2f, point: vec3f) -> f32 {
    return on.y - point.y + select(0.0, dot(slope, point.xz - on.xz), SLOPED);
}

// The share of such waves that is left over this base.
fn calmed_share(base: Base) -> f32 {
    return select(1.0, saturate(base.depth / (CALMING_DEPTH * water.wave_height + 1e-6)), BED || FIELD);
}

// Whether this is land that no wave reaches.
fn is_dry_land(rest: vec2f) -> bool {
    if !BED || depth_of_bed(rest) > -water.run_up {
        return false;
    }
    if SURF && coast_at(rest).surf > 0.0 {
        return all(field_motion(rest) == vec4f(0.0));
    }
    let step = SHORE_OVERLAP * bed_texel();
    let across = vec2f(step.x, -step.y);
    let deepest = max(max(depth_of_bed(rest + step), depth_of_bed(rest - step)), max(depth_of_bed(rest + across), depth_of_bed(rest - across)));
    return deepest <= -water.run_up;
}
