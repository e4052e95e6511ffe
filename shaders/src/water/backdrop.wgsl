// What the water learns from the host's frame: the bed under it, the light on that bed, and what it mirrors.

fn screen_uv(world: vec3f) -> vec2f {
    let clip = water.clip_from_world * vec4f(world, 1.0);
    return ndc_to_uv(clip.xy / clip.w);
}

// The point in the world at this place and depth on screen. A sky at infinity comes out merely very far.
fn unproject(uv: vec2f, depth: f32) -> vec3f {
    let point = water.world_from_clip * vec4f(uv_to_ndc(uv), depth, 1.0);
    return point.xyz / max(point.w, 1e-7);
}

fn scene_at(uv: vec2f) -> vec3f {
    // At the pixel's centre, where its depth was taken.
    let pixel = pixel_at(water.picture, uv, 0.0);
    return unproject((floor(pixel) + 0.5) / water.picture.size, depth_of_pixel(depths, water.picture, pixel));
}

// Water turns a ray by about a quarter of the slope. Far beds would scatter the lookups, so thickness is capped.
fn refraction_shift(slope: vec2f, thickness: f32) -> vec3f {
    return vec3f(slope.x, 0.5 * (slope.x + slope.y), slope.y) * water.refraction * 0.25 * min(thickness, 2.5);
}

// Where on screen to look for what shows through the water at `in`. It never lands on something out of the water.
fn refracted_uv(in: Varyings, uv: vec2f, slope: vec2f, thickness: f32) -> vec2f {
    let reversed_z = water.reversed_z != 0u;
    let offset = screen_uv(in.world + refraction_shift(slope, thickness)) - uv;
    for (var share = 1.0; share > 0.2; share *= 0.5) {
        let at = uv + offset * share;
        let depth = nearest_depth_at(depths, water.picture, at, reversed_z);
        let is_above = unproject(at, depth).y > in.world.y;
        if !is_nearer(depth, in.position.z, reversed_z) && is_above == (water.from_below != 0u) {
            return at;
        }
    }
    return uv;
}

// The slopes that focus sunlight, blurred to `blur` units of length.
fn lens_slope(at: vec2f, blur: f32, flow: vec2f) -> vec2f {
    var slope = vec2f(0.0);
    if NORMALS {
        slope = slope_of(blurred_normal(at * water.normal_tiles, blur * water.normal_tiles, flow));
        slope *= min(water.normal_strength * 4.0, 1.0);
    }
    if DISTURBED {
        slope += disturbance_at(at).yz * water.disturbance_slope * 1.5;
    }
    return slope;
}

// The brightness of the sunlight on the bed, about 1 on average: the inverse of how much the surface above has
// stretched it, which is the determinant of the refracted rays' Jacobian.
fn caustics_at(bed: vec3f, depth: f32, footprint: f32, flow: vec2f) -> f32 {
    let ray = refract(-water.sun, vec3f(0.0, 1.0, 0.0), 0.75);
    let entry = bed.xz + ray.xz * depth / ray.y;
    let step = max(0.012 / water.normal_tiles, footprint * 1.5);
    // Past the first focus the rays cross, which one lookup cannot follow, so the lever stops growing there.
    let lever = 0.085 / water.normal_tiles * (1.0 - exp(-depth * 4.0));
    let slope = lens_slope(entry, step, flow);
    let along_x = (lens_slope(entry + vec2f(step, 0.0), step, flow) - slope) * lever / step;
    let along_z = (lens_slope(entry + vec2f(0.0, step), step, flow) - slope) * lever / step;
    let area = (1.0 + along_x.x) * (1.0 + along_z.y) - along_x.y * along_z.x;
    return sqrt(1.03 / (area * area + 0.03));
}

// The scene's colour along a reflected ray, and how sure that is. What is off screen is left to the sky.
fn mirrored_scene(origin: vec3f, direction: vec3f) -> vec4f {
    let start = water.clip_from_world * vec4f(origin, 1.0);
    let stride = water.clip_from_world * vec4f(direction, 0.0);
    // How far the ray runs before it leaves the view, through a side or through the near or the far plane.
    let room = mat2x3f(start.w - start.xyz, start.xyz + start.w * vec3f(1.0, 1.0, 0.0));
    let closing = mat2x3f(stride.xyz - stride.w, -stride.xyz - stride.w * vec3f(1.0, 1.0, 0.0));
    let exits = min(room[0] / max(closing[0], vec3f(1e-12)), room[1] / max(closing[1], vec3f(1e-12)));
    let exit = min(exits.x, min(exits.y, exits.z));
    // The distance from the camera's plane is linear along the ray.
    let away = vec2f(dot(water.depth_terms.xy, start.zw), dot(water.depth_terms.xy, stride.zw));

    var clear = 0.0;
    var reach = 0.02 * sqrt(abs(away.x) + 1.0);
    var blocked = -1.0;
    var gap = 0.0;
    var uv = vec2f(0.0);
    // Steps grow until one ends behind the scene, and five more halve that step.
    var halvings = 0;
    for (var i = 0; i < 30 && halvings < 6 && reach < exit; i++) {
        let clip = start.xyw + stride.xyw * reach;
        let at = ndc_to_uv(clip.xy / clip.z);
        let scene = view_distance(depth_at(depths, water.picture, at), water.depth_terms);
        let behind = abs(away.x + away.y * reach) - scene;
        // A ray far behind a surface has passed it by.
        if behind > 0.0 && behind < reach * 0.6 + 0.1 {
            blocked = reach;
            gap = behind;
            uv = at;
        } else {
            clear = reach;
        }
        halvings += i32(blocked > 0.0);
        reach = select(reach * 1.32, (clear + blocked) / 2.0, blocked > 0.0);
    }
    if blocked < 0.0 {
        return vec4f(0.0);
    }
    let inset = min(uv, 1.0 - uv);
    let sure = ease(0.0, 0.04, min(inset.x, inset.y)) * ease(0.35, 0.15, gap / (blocked + 0.3));
    return vec4f(look_up(grab, one_level, water.picture, uv, 0.0).rgb, sure);
}
