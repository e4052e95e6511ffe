// What the water learns from the host's frame: the bed under it, and the light on that bed.

fn screen_uv(world: vec3f) -> vec2f {
    let clip = water.clip_from_world * vec4f(world, 1.0);
    return ndc_to_uv(clip.xy / clip.w);
}

// The point in the world at this place and depth on screen. A sky at infinity comes out merely very far.
fn unproject(uv: vec2f, depth: f32) -> vec3f {
    let point = water.world_from_clip * vec4f(uv_to_ndc(uv), depth, 1.0);
    return point.xyz / max(point.w, 1e-7);
}

fn near_point(uv: vec2f) -> vec3f {
    return unproject(uv, water.near);
}

// Further than any water is clear or any mesh reaches.
const BEYOND = 1e7;

fn scene_at(uv: vec2f) -> vec3f {
    // At the pixel's centre, where its depth was taken.
    let pixel = pixel_at(water.picture, uv, 0.0);
    let center = (floor(pixel) + 0.5) / water.picture.size;
    let depth = depth_of_pixel(depths, water.picture, pixel);
    let point = unproject(center, depth);
    // Where nothing was drawn, the far plane is no bed.
    if depth == 1.0 - water.near && water.eye.w != 0.0 {
        return water.eye.xyz + normalize(point - water.eye.xyz) * BEYOND;
    }
    return point;
}

fn frame_at(uv: vec2f) -> vec3f {
    return look_up(grab, one_level, water.picture, uv, 0.0).rgb;
}

// Water turns a ray by this share of the slope. Beds further than this would scatter the lookups.
const BEND = 1.0 - 1.0 / WATER_INDEX;
const FURTHEST_BENT = 2.5;

fn refraction_shift(slope: vec2f, thickness: f32) -> vec3f {
    return vec3f(slope.x, 0.5 * (slope.x + slope.y), slope.y) * water.refraction * BEND * min(thickness, FURTHEST_BENT);
}

// Where on screen to look for what shows through the water at `in`. It never lands on the eye's own side.
fn refracted_uv(in: Varyings, uv: vec2f, slope: vec2f, thickness: f32, from_below: bool) -> vec2f {
    let offset = screen_uv(in.world + refraction_shift(slope, thickness)) - uv;
    for (var share = 1.0; share > 0.2; share *= 0.5) {
        let at = uv + offset * share;
        let depth = nearest_depth_at(depths, water.picture, at, is_reversed_z());
        let is_above = unproject(at, depth).y > in.world.y;
        if !is_nearer(depth, in.position.z, is_reversed_z()) && is_above == from_below {
            return at;
        }
    }
    return uv;
}

// Caustics are drawn as if ripples were this much steeper than they are, up to those of a full-strength normal map.
const LENS_GAIN = 4.0;
const DISTURBANCE_LENS_GAIN = 1.5;
// In tiles of the normal map: the finest ripple that focuses light, and how far a slope of 1 moves a ray.
const FINEST_LENS = 0.012;
const LENS_LEVER = 0.085;
// Rays reach their first focus at about this depth.
const FOCUS_DEPTH = 0.25;
// The sun is no point, which keeps a focus from being brighter than 1 / sqrt(this).
const FOCUS_BLUR = 0.03;

// The slopes that focus sunlight, blurred to `blur` units of length.
fn lens_slope(at: vec2f, blur: f32, flow: vec2f) -> vec2f {
    var slope = vec2f(0.0);
    if NORMALS {
        slope = slope_of(blurred_normal(at * water.normal_tiles, blur * water.normal_tiles, flow));
        slope *= min(water.normal_strength * LENS_GAIN, 1.0);
    }
    if DISTURBED {
        slope += disturbance_at(at).yz * water.disturbance_slope * DISTURBANCE_LENS_GAIN;
    }
    return slope;
}

// The brightness of the sunlight on the bed, about 1 on average: the inverse of how much the surface above has
// stretched it, which is the determinant of the refracted rays' Jacobian.
fn focus_at(bed: vec3f, depth: f32, footprint: f32, flow: vec2f) -> f32 {
    let entry = bed.xz + sunbeam().xz * depth / sunbeam().y;
    let step = max(FINEST_LENS / water.normal_tiles, footprint * 1.5);
    // Past the first focus the rays cross, which one lookup cannot follow, so the lever stops growing there.
    let lever = LENS_LEVER / water.normal_tiles * (1.0 - exp(-depth / FOCUS_DEPTH));
    let slope = lens_slope(entry, step, flow);
    let along_x = (lens_slope(entry + vec2f(step, 0.0), step, flow) - slope) * lever / step;
    let along_z = (lens_slope(entry + vec2f(0.0, step), step, flow) - slope) * lever / step;
    let area = (1.0 + along_x.x) * (1.0 + along_z.y) - along_x.y * along_z.x;
    return sqrt((1.0 + FOCUS_BLUR) / (area * area + FOCUS_BLUR));
}

// No caustics show through more than this many `clarity`.
const CAUSTICS_REACH = 3.0;
// The bed casts a shadow on itself, so the shadow is looked up this far above it.
const BED_CLEARANCE = 0.15;

// What multiplies the colour of a thing `depth` under the surface, seen through `path`.
fn caustics_at(bed: vec3f, depth: f32, path: f32, footprint: f32, flow: vec2f) -> f32 {
    if !CAUSTICS || path * water.murkiness > CAUSTICS_REACH {
        return 1.0;
    }
    // Only the sun's share of the light is focused, and little of a low sun gets in.
    let sun = dot(day.sun_color, LUMA) * saturate(day.sun.y * 4.0);
    let share = sun / max(sun + dot(day.ambient, LUMA), 1e-30) * sunlit(bed + (day.sun + UP) * BED_CLEARANCE, 1u);
    return max(mix(1.0, focus_at(bed, depth, footprint, flow), water.caustics * 0.6 * share), 0.0);
}
