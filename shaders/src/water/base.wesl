// What the waves lie on. `base/mod.rs` is the twin on the CPU.

import package::water::bindings::{bed_map, flow_map, one_level, water};
import package::water::camera::BEYOND;
import package::water::field::{field_level, field_motion, field_shape, is_beside_the_land};
import package::water::switches::{BED, FIELD, FLOW_MAP, SLOPED};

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
}

// The bed's slope is measured over this many texels.
const BED_STEP = 2.0;
// Waves that have no shore of their own die down from a depth of this many times their height.
const CALMING_DEPTH = 2.0;
// Water is drawn this many texels into the land, as the host's ground is finer than the bed.
const SHORE_OVERLAP = 1.5;

fn depth_of_bed(at: vec2f) -> f32 {
    return textureSampleLevel(bed_map, one_level, at * water.bed_area.xy + water.bed_area.zw, 0.0).r;
}

fn bed_texel() -> vec2f {
    return 1.0 / (water.bed_area.xy * vec2f(textureDimensions(bed_map)));
}

// On a host's mesh, the height and the slope are only true near the camera. Its vertices bring their own.
fn base_at(rest: vec2f) -> Base {
    if FIELD {
        let motion = field_motion(rest);
        return Base(field_level(rest), field_shape(rest).xy, select(motion.w, 0.0, is_beside_the_land(rest)), vec2f(0.0), motion.xy, motion.z);
    }
    var base = Base(water.calm_height, vec2f(0.0), BEYOND, vec2f(0.0), water.current, 0.0);
    if SLOPED {
        base.slope = water.calm_slope;
        base.height += dot(water.calm_slope, rest);
    }
    if BED {
        let step = BED_STEP * bed_texel();
        base.depth = depth_of_bed(rest);
        base.deepening = (vec2f(depth_of_bed(rest + vec2f(step.x, 0.0)), depth_of_bed(rest + vec2f(0.0, step.y))) - base.depth) / step;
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
    let step = SHORE_OVERLAP * bed_texel();
    let across = vec2f(step.x, -step.y);
    let deepest = max(max(depth_of_bed(rest + step), depth_of_bed(rest - step)), max(depth_of_bed(rest + across), depth_of_bed(rest - across)));
    return deepest <= -water.run_up;
}
