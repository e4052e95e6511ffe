// Shows the picture through the water. But for a shore, every term is 0 where the water is flat.

import package::shared::bicubic::bicubic;
import package::shared::color::to_target;
import package::shared::inspect::{INSPECT, inspect};
import package::shared::math::{covering_triangle, direction_of, ease, uv_to_ndc};
import package::shared::picture::{Picture, look_up, look_up_fringed, picture_level};

override ENCODE: bool = false;
override CLASSIC: bool = false;
override MASK: bool = false;
override FRINGE: bool = false;
override LIGHT: bool = false;
override SKY: bool = false;
// The grid is coarse beside its finest ripples.
override BICUBIC: bool = false;
// The water lies below a horizon.
override SHORE: bool = false;
override HARD_PIXELS: bool = false;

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
    water_color: vec4f,
    wind_phases: vec4f,
    // The picture's, as shares of the longer one.
    sides: vec2f,
    pixels: vec2f,
    // The v of the grid's far edge, and of the horizon.
    top: f32,
    horizon: f32,
    mirror: f32,
    wind: f32,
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

fn whole_pixel(uv: vec2f) -> vec2f {
    return select(uv, (floor(uv * look.pixels) + 0.5) / look.pixels, HARD_PIXELS);
}

// The wind's slope on the water that shows at `uv`. `drop` runs from 0 at the horizon to 1 at the lower edge, and grows
// by `pixel` from one row to the next.
fn wind_slope(uv: vec2f, drop: f32, pixel: f32) -> vec2f {
    // Radians in a side of the picture: across, and away from the eye.
    const ACROSS = vec4f(2.3, -6.1, 9.7, -19.0);
    const AWAY = vec4f(7.0, 17.0, 37.0, 83.0);
    let at = vec2f((uv.x - 0.5) * look.sides.x, 1.0) / drop;
    let angles = at.x * ACROSS + at.y * AWAY + look.wind_phases;
    // Each crest wanders with a second train, or the water would look ruled.
    let slopes = cos(angles + 1.4 * sin(at.x * ACROSS.yzwx * 1.7 + at.y * AWAY * 0.23 - look.wind_phases.wxyz));
    // Waves under three rows long would flicker.
    let seen = slopes * saturate(2.0 - AWAY * pixel / (drop * drop));
    return vec2f(dot(seen, ACROSS / AWAY), dot(seen, vec4f(1.0))) * 0.035 * look.wind;
}

// The picture above the horizon as the water mirrors it, over `bed`.
fn mirror_picture(bed: vec4f, uv: vec2f, slope: vec2f, offset: vec2f, level: f32) -> vec4f {
    // With more water than sky, what there is of the sky is stretched.
    let below = (uv.y + offset.y - look.horizon) * min(1.0, look.horizon / (1.0 - look.horizon));
    let mirrored = look_up(image, bilinear, look.picture, whole_pixel(vec2f(uv.x + offset.x, look.horizon - abs(below))), level);
    const SLOPE_GAIN = 0.35;
    let fresnel = 0.02 + 0.98 * pow(1.0 - saturate((uv.y - look.horizon) * look.sides.y + slope.y * SLOPE_GAIN) * 0.9999, 5.0);
    // Even at the horizon, water is a little darker than what it mirrors.
    const MOST = 0.85;
    let body = over(bed, look.water_color.rgb, look.water_color.a);
    return body * (1.0 - mirrored.a * fresnel * MOST) + mirrored * fresnel * MOST;
}

@fragment
fn fragment(in: Varyings) -> @location(0) vec4f {
    let level = select(picture_level(look.picture, dpdx(in.uv), dpdy(in.uv)), 0.0, HARD_PIXELS);
    let uv = whole_pixel(in.uv);
    let pixel = max(fwidth(in.uv), select(vec2f(0.0), 1.0 / look.pixels, HARD_PIXELS));
    var on_grid = uv;
    if SHORE {
        on_grid.y = (uv.y - look.top) / (1.0 - look.top);
    }
    let nearness = max(1.0 - look.perspective + 2.0 * look.perspective * on_grid.y, 1e-3);
    let middle = vec2f(0.5, 0.0);
    let water_uv = middle + (on_grid - middle) * (1.0 + vec2f(-look.perspective, look.perspective)) / nearness;
    var cells_a_pixel = max(length(dpdx(water_uv) * look.cells), length(dpdy(water_uv) * look.cells));
    if HARD_PIXELS {
        cells_a_pixel = pixel.y * look.cells.y * (1.0 - look.perspective * look.perspective) / (nearness * nearness * (1.0 - look.top));
    }

    var wave = textureSampleLevel(field, field_sampler, water_uv, 0.0);
    if BICUBIC {
        wave = bicubic(field, field_sampler, water_uv);
    }
    if SHORE {
        // Far rings are flat. Their sides, where the slope runs across the picture, can be seen long after their fronts.
        let across = pixel.x * look.cells.x * (1.0 - look.perspective) / nearness;
        cells_a_pixel = length(direction_of(wave.gb) * vec2f(across, cells_a_pixel)) * 0.7;
    }
    if !CLASSIC {
        // Ripples only a pixel or two long would flicker.
        wave *= ease(0.6, 0.25, cells_a_pixel / look.wavelength);
    }
    var wet = 1.0;
    if SHORE {
        let drop = max(uv.y - look.horizon, 1e-4) / (1.0 - look.horizon);
        wave = wave * ease(0.0, 0.05, on_grid.y) + vec4f(0.0, wind_slope(uv, drop, pixel.y / (1.0 - look.horizon)), 0.0);
        wet = saturate((uv.y - look.horizon) / pixel.y + 0.5);
    }
    if MASK {
        wet *= wetness(uv);
    }
    wave *= wet;
    var offset = wave.gb * look.refraction * nearness;
    if MASK {
        // Dry land must not be pulled into the water.
        offset *= wetness(uv + offset);
    }
    if INSPECT != 0u {
        return to_target(inspect(wave.r, wave.gb, offset), ENCODE);
    }

    var color: vec4f;
    if FRINGE && !HARD_PIXELS {
        color = look_up_fringed(image, bilinear, look.picture, uv + offset, offset * look.fringe, level);
    } else {
        color = look_up(image, bilinear, look.picture, whole_pixel(uv + offset), level);
    }
    if SHORE && look.mirror * wet > 0.0 {
        color = mix(color, mirror_picture(color, uv, wave.gb, offset, level), look.mirror * wet);
    }
    if LIGHT {
        color = light_water(color, wave.gb, wave.a);
    }
    return to_target(color, ENCODE);
}
