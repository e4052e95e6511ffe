// Shows the picture through the water. Every term is 0 where the water is flat.

override ENCODE: bool = false;
override CLASSIC: bool = false;
override MASK: bool = false;
override FRINGE: bool = false;
override LIGHT: bool = false;
override SKY: bool = false;
// The grid is coarse beside its finest ripples.
override BICUBIC: bool = false;

struct Look {
    clip_from_mesh: mat4x4f,
    picture: Picture,
    // Towards the eye, and halfway between the eye and the light: x right, y down the picture, z out of the water.
    view: vec3f,
    highlight: f32,
    halfway: vec3f,
    reflection: f32,
    // From a slope to an offset in the picture's UV.
    refraction: vec2f,
    cells: vec2f,
    // How much wider the far edge of tilted water is: see `Grid::to_water`.
    perspective: f32,
    // The length of a typical ripple, in cells.
    wavelength: f32,
    fringe: f32,
    caustics: f32,
}

@group(0) @binding(0) var<uniform> look: Look;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;
@group(0) @binding(3) var field: texture_2d<f32>;
@group(0) @binding(4) var field_sampler: sampler;
@group(0) @binding(5) var mask: texture_2d<f32>;
@group(0) @binding(6) var sky: texture_cube<f32>;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn fill_viewport(@builtin(vertex_index) index: u32) -> Varyings {
    let uv = covering_triangle(index);
    return Varyings(vec4f(uv_to_ndc(uv), 0.0, 1.0), uv);
}

@vertex
fn place_mesh(@location(0) position: vec3f, @location(1) uv: vec2f) -> Varyings {
    return Varyings(look.clip_from_mesh * vec4f(position, 1.0), uv);
}

fn wetness(uv: vec2f) -> f32 {
    return textureSampleLevel(mask, bilinear, uv, 0.0).r;
}

// A thin lens of water maps a patch of light to one `1 + depth * curvature` times its area, and brightness is the
// inverse. The sun's width blurs the focus, where that area is 0.
fn focusing(curvature: f32) -> f32 {
    const BLUR = 0.16;
    let area = 1.0 + look.caustics * curvature;
    return sqrt((1.0 + BLUR) / (area * area + BLUR));
}

fn sky_color(direction: vec3f) -> vec3f {
    if SKY {
        let upright = vec3f(direction.x, abs(direction.z), direction.y);
        return min(textureSampleLevel(sky, bilinear, upright, 2.0).rgb, vec3f(2.0));
    }
    return mix(vec3f(0.72, 0.88, 1.0), vec3f(0.3, 0.55, 0.95), saturate(direction.z * 1.4));
}

// Lays light or shade over a premultiplied colour, so that ripples show over transparency too.
fn over(color: vec4f, light: vec3f, coverage: f32) -> vec4f {
    return color * (1.0 - coverage) + vec4f(light, 1.0) * coverage;
}

fn light_water(bed: vec4f, slope: vec2f, curvature: f32) -> vec4f {
    let focus = focusing(curvature);
    var color = over(vec4f(bed.rgb * max(focus, 1.0), bed.a), vec3f(0.0), saturate(1.0 - focus));

    // Slopes that lean away from the eye mirror more sky than flat water does, and the others less.
    // Steep slopes are eased, or a fresh drop would turn to chrome.
    let normal = normalize(vec3f(-slope * 0.9 / (1.0 + 1.1 * length(slope)), 1.0));
    let mirrored = pow(1.0 - saturate(dot(normal, look.view)) * 0.9999, 2.5);
    let gain = (mirrored - pow(1.0 - look.view.z, 2.5)) * look.reflection;
    color = over(color, sky_color(reflect(-look.view, normal)), saturate(gain) * 0.55);
    color = over(color, vec3f(0.0), saturate(-gain * 3.0) * 0.7);

    const SHININESS = 220.0;
    let glint = pow(max(dot(normal, look.halfway), 1e-4), SHININESS) - pow(look.halfway.z, SHININESS);
    return over(color, vec3f(1.0, 0.98, 0.94), saturate(glint * look.highlight));
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let level = picture_level(look.picture, dpdx(in.uv), dpdy(in.uv));
    let nearness = 1.0 - look.perspective + 2.0 * look.perspective * in.uv.y;
    let middle = vec2f(0.5, 0.0);
    let water_uv = middle + (in.uv - middle) * (1.0 + vec2f(-look.perspective, look.perspective)) / nearness;
    let cells_a_pixel = max(length(dpdx(water_uv) * look.cells), length(dpdy(water_uv) * look.cells));

    var wave = textureSampleLevel(field, field_sampler, water_uv, 0.0);
    if BICUBIC {
        wave = bicubic(field, field_sampler, water_uv);
    }
    if !CLASSIC {
        // Ripples only a pixel or two long would flicker.
        wave *= ease(0.6, 0.25, cells_a_pixel / look.wavelength);
    }
    if MASK {
        wave *= wetness(in.uv);
    }
    var offset = wave.gb * look.refraction * nearness;
    if MASK {
        // Dry land must not be pulled into the water.
        offset *= wetness(in.uv + offset);
    }
    if INSPECT != 0u {
        return to_target(inspect(wave.r, wave.gb, offset), ENCODE);
    }

    var color: vec4f;
    if FRINGE {
        color = look_up_fringed(image, bilinear, look.picture, in.uv + offset, offset * look.fringe, level);
    } else {
        color = look_up(image, bilinear, look.picture, in.uv + offset, level);
    }
    if LIGHT {
        color = light_water(color, wave.gb, wave.a);
    }
    return to_target(color, ENCODE);
}
