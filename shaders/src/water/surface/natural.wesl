// The colour of the water's surface, in the natural and the spectral model.

import package::shared::color::LUMA;
import package::shared::math::ease;
import package::water::base::{depth_under, normal_of};
import package::water::bindings::water;
import package::water::camera::{BEYOND, UP};
import package::water::caustics::caustics_at;
import package::water::facet::{Facet, Varyings};
import package::water::field::field_cover;
import package::water::grab::frame_at;
import package::water::light::bindings::day;
import package::water::light::day::{BRIGHTEST, WATER_INDEX};
import package::water::light::scene::scene_at;
import package::water::light::shadow::sunlit;
import package::water::light::sky::{daylight, sky_light};
import package::water::mirror::mirrored;
import package::water::optics::{LAMP_SCATTERING, LEG, assumed_path, reflectance, rim_light, scattered, specular, sun_entry, transmittance};
import package::water::surf::{LIFTED_DEPTHS, surf_cover};
import package::water::surface::foam::foam_color;
import package::water::surface::glitter::glitter;
import package::water::surface::foams::foam_of;
import package::water::surface::lamplight::lamplight;
import package::water::surface::refraction::refracted;
import package::water::surface::shade::{Shade, apply_fog, cover_with};
import package::water::surface::shape::{facet_at, is_seen_from_below};
import package::water::switches::{ACCENTS, BACKDROP, DIVING, ENDLESS, FIELD, FINE, FOAM, ROUGH, SHADOW, SLOPED, SPLASHED, SURF};
import package::water::under::through::{add_meniscus, meniscus};
import package::water::under::underside::color_from_below;

// What a pixel of water sees of the host's frame.
struct Behind {
    // How far the eye's ray runs on beyond the surface, before it is bent.
    thickness: f32,
    // Where the bent ray ends, and the colour there.
    point: vec3f,
    color: vec3f,
}

// Under this many `clarity` of water, nothing shows.
const OPAQUE_DEPTH = 8.0;
// Refraction keeps a ray in the water at least this steep.
const LEAST_DESCENT = 0.2;
// Water is hidden by what stands this many of its pixels' lengths before it.
const BEHIND_THE_GROUND = 2.0;

// The host's sand may lie this many metres off that of the surf.
const SHEET_DOUBT = 0.03;
// Surf fades in over one over this depth, and not over `shore`.
const PER_SHEET = 120.0;

// The cosine between the eye and the normal of the base.
fn uprightness(in: Varyings, view: vec3f) -> f32 {
    return select(view.y, dot(normal_of(in.base_slope), view), SLOPED);
}

// The grabbed depth is of somewhere within the pixel, so it cannot tell water that is shallower than that is long.
// A field knows that there is at least this much.
fn known_depth(facet: Facet) -> f32 {
    return clamp(facet.base.depth, 0.0, exp2(facet.longest) + select(0.0, SHEET_DOUBT, SURF));
}

fn look_behind(in: Varyings, view: vec3f, facet: Facet) -> Behind {
    var behind: Behind;
    if BACKDROP {
        behind.point = scene_at(in.position.xy);
        behind.thickness = distance(behind.point, in.world);
        if FIELD || (SURF && facet.base.depth < LIFTED_DEPTHS.x) {
            // A coarse mesh may be drawn where its water is behind the ground.
            let along = dot(in.world - behind.point, view);
            let known = known_depth(facet) / max(uprightness(in, view), LEAST_DESCENT);
            behind.thickness = max(along, select(known, 0.0, along < -BEHIND_THE_GROUND * exp2(facet.longest) - select(0.0, SHEET_DOUBT / max(view.y, 0.02), SURF)));
        }
        if behind.thickness * max(uprightness(in, view), LEAST_DESCENT) * water.murkiness < OPAQUE_DEPTH {
            let seen = refracted(in, behind.point, facet.slope - facet.base.slope, behind.thickness, false);
            behind.point = seen.point;
            behind.color = frame_at(seen.pixel);
        }
    }
    return behind;
}

// Thin crests glow this much from any side, and this much more against the sun.
const CREST_GLOW = 0.12;
const BACKLIT_GLOW = 0.5;
// The light in the water changes by this much for a slope of 1 towards the sun, within this range.
const SUNWARD_GAIN = 1.3;
const SUNWARD_RANGE = vec2f(0.45, 1.8);
// Refraction steepens the eye's ray, to at most about this length for each unit of depth.
const LONGEST_SLANT = 1.6;
// Bubbles under foam make the water glow.
const BUBBLE_GLOW = 0.55;
// A cloud of them is this much whiter than `shallow_color`, and this bright. Under the foam of surf, it hides this much.
const MILK = vec2f(0.4, 0.62);
const AERATION = 0.7;
// Calm water is this far up from a trough to a crest, and a crest takes in this much more light.
const CALM_CREST = 0.25;
const CREST_GAIN = 0.5;
// Crests glow in full up to a cosine of this less 1 between the eye and the base's normal.
const GLANCING_GLOW = 1.35;
// A shadow is softened over at most this share of `clarity`.
const SHADOW_SOFTENING = 0.5;

// The ground's own shadow would speckle a sheet of water that lies on it, so that is looked up from this many metres above it.
const SHADOW_CLEARANCE = 0.25;

fn clear_of_the_bed(world: vec3f, facet: Facet) -> vec3f {
    return world + (UP + day.sun) * select(0.0, clamp(SHADOW_CLEARANCE - facet.base.depth, 0.0, SHADOW_CLEARANCE), SURF);
}

// The share of the sun in the water that the eye looks into. Light scatters on into a shadow, which softens it.
fn sunlit_below(world: vec3f, view: vec3f, lit: f32, path: f32) -> f32 {
    if !SHADOW || ROUGH {
        return lit;
    }
    let step = refract(-view, UP, 1.0 / WATER_INDEX) * min(path, SHADOW_SOFTENING / water.murkiness) * 0.25;
    let entry = sun_entry(step, 0.0);
    let along = vec3f(entry.x, 0.0, entry.y);
    if FINE {
        return (lit + sunlit(world + along) + sunlit(world + 2.0 * along) + sunlit(world + 3.0 * along)) / 4.0;
    }
    return (lit + sunlit(world + 1.5 * along) + sunlit(world + 3.0 * along)) / 3.0;
}

// The light that comes up out of the water. `lit` is the sun's share at the surface.
fn body_color(in: Varyings, view: vec3f, facet: Facet, behind: Behind, lit: f32, lamps: vec3f, foam: f32) -> Shade {
    // From 0 in a trough to 1 on a crest, and of small waves, less.
    let crest = saturate(CALM_CREST + (in.world.y - select(in.rest.y, water.calm_height, ENDLESS)) * water.per_crest);
    let tall = saturate(water.wave_height);
    let backlit = CREST_GLOW + BACKLIT_GLOW * saturate(-dot(view.xz, day.sun.xz)) * lit;
    let glow = saturate(crest * crest * tall * backlit * saturate(GLANCING_GLOW - uprightness(in, view)) + BUBBLE_GLOW * foam * foam);
    // Slopes that face the sun take in more of its light, which gives deep water its shape from above.
    let facing = 1.0 - SUNWARD_GAIN * dot(facet.slope, day.sun.xz) + CREST_GAIN * (crest - CALM_CREST) * tall;
    let sunward = clamp(facing, SUNWARD_RANGE.x, SUNWARD_RANGE.y);

    var path = assumed_path(uprightness(in, view), select(water.depth, clamp(facet.base.depth, 0.0, select(BEYOND, water.depth, SURF)), FIELD || SURF));
    var shade = Shade(vec3f(0.0), vec3f(0.0), vec3f(dot(transmittance(path), LUMA)));
    if BACKDROP {
        let depth = max(depth_under(in.world, in.base_slope, behind.point), select(0.0, known_depth(facet), FIELD || SURF));
        path = LEG * (depth + max(min(behind.thickness, depth * LONGEST_SLANT), behind.thickness * LEAST_DESCENT));
        shade.through = transmittance(path);
        shade.taken = behind.color * shade.through * caustics_at(behind.point, depth, path, facet.blur, facet.base.flow);
    }
    let light = daylight(sunlit_below(clear_of_the_bed(in.world, facet), view, lit, path)) * sunward + lamps * LAMP_SCATTERING;
    shade.own = scattered(path, glow) * light;
    if SPLASHED || SURF {
        let milkiness = max(facet.bubbles, select(0.0, AERATION * facet.base.foam * saturate(facet.base.depth), SURF));
        shade = cover_with(shade, mix(water.shallow, vec3f(1.0), MILK.x) * light * MILK.y, milkiness);
    }
    return shade;
}

// The sun's disc alone spreads a glint over slopes of this variance, and ripples that no map holds add the rest.
const LEAST_VARIANCE = 2e-4;
// Wind also raises ripples that only show by how they glitter. This is their variance at a `normal_strength` of 1.
const GLITTER_VARIANCE = 0.014;
// This share of them also blurs what the water mirrors.
const BLURRING_SHARE = 0.5;
// A ripple that is edge on is taken to face the eye this much, or its back would be one flat patch of sky.
const LEAST_LEAN = 0.07;
// A mirrored ray climbs at least this steeply from the base.
const LEAST_CLIMB = 0.01;
// Light comes through a breaker, so its foam is lit as if it faced up this much more.
const GLOWING_THROUGH = 1.5;
// A highlight narrower than the normal's change across the pixel would flicker. This share of the square of that change
// widens it, up to the second number.
const STEADYING = vec2f(0.4, 0.05);

fn natural_color(in: Varyings, view: vec3f) -> vec4f {
    let facet = facet_at(in);
    let pixel = mat2x2f(dpdx(in.rest.xz), dpdy(in.rest.xz));
    let change = vec4f(dpdx(facet.slope), dpdy(facet.slope));
    let lens = select(0.0, meniscus(in.position.z, fwidth(in.position.z)), DIVING);
    let variance = water.roughness * water.roughness + facet.variance + LEAST_VARIANCE;
    let blurring = variance + BLURRING_SHARE * GLITTER_VARIANCE * water.normal_strength * water.normal_strength;
    if is_seen_from_below(in) {
        return vec4f(add_meniscus(color_from_below(in, view, facet, blurring), lens), 1.0);
    }

    let normal = normal_of(facet.slope);
    // At a glance, only the ripples that lean towards the eye show, so far water is darker than the horizon.
    let cosine = dot(normal, view);
    let lean = sqrt(variance) * (1.0 - saturate(uprightness(in, view))) + (length(vec2f(cosine, 2.0 * LEAST_LEAN)) - cosine) / 2.0;
    let facing = normalize(normal + view * lean);
    var ray = reflect(-view, facing);
    if SLOPED {
        let up = normal_of(in.base_slope);
        ray += up * (max(abs(dot(ray, up)), LEAST_CLIMB) - dot(ray, up));
    } else {
        ray.y = max(abs(ray.y), LEAST_CLIMB);
    }

    let behind = look_behind(in, view, facet);
    // The water's depth at the shore.
    let gap = behind.thickness * max(uprightness(in, view), LEAST_DESCENT);
    let surf = select(0.0, exp(-gap * water.per_surf) * (1.0 - facet.base.coast.surf), BACKDROP && !FIELD);
    let foaminess = select(0.0, max(facet.foam, water.foam * surf), FOAM);
    let lit = sunlit(clear_of_the_bed(in.world, facet));
    let flicker = min(STEADYING.x * dot(change, change), STEADYING.y);
    let glint_variance = variance + GLITTER_VARIANCE * water.normal_strength + flicker;
    let lamps = lamplight(in, facet.slope, view, cosine, blurring + flicker);

    let share = reflectance(dot(facing, view));
    let scene = mirrored(in.world, in.base_slope, ray, blurring, share);
    let open_sky = sky_light(ray, blurring) * (1.0 - scene.a);
    var shade = cover_with(body_color(in, view, facet, behind, lit, lamps.pooled, saturate(foaminess)), open_sky, share);
    // Whatever the water mirrors also hides the sun.
    var light = day.sun_color * lit * (1.0 - scene.a) * glitter(in.rest.xz, pixel, facet, view, cosine, glint_variance);
    light += lamps.streaks;
    if ACCENTS {
        light += (open_sky + scene.rgb) * rim_light(normal, view) * water.rim + specular(normal, view) * lit * water.specular_color;
    }
    shade.own += light;
    // With no backdrop, blending would add the frame in place of the reflection.
    shade.taken += select(vec3f(0.0), scene.rgb * share, BACKDROP);
    shade.own += select(scene.rgb * share, vec3f(0.0), BACKDROP);
    shade.through += select(0.0, scene.a * share, BACKDROP);
    if FOAM {
        let foam = foam_of(in, facet, foaminess);
        if foam.cover > 0.0 {
            shade = cover_with(shade, foam_color(foam, select(normal, normalize(normal + GLOWING_THROUGH * UP), SURF), day.sun_color * lit, lamps.pooled), foam.cover);
        }
    }
    shade = apply_fog(shade, in.world, view);

    var color = min(shade.own + shade.taken, vec3f(BRIGHTEST));
    if DIVING {
        color = min(add_meniscus(color, lens), vec3f(BRIGHTEST));
    }
    var cover = select(1.0, field_cover(in.rest.xz), FIELD);
    var per_shore = water.per_shore;
    if SURF {
        cover = surf_cover(facet.base);
        per_shore = mix(per_shore, PER_SHEET, facet.base.coast.surf);
    }
    if BACKDROP {
        return vec4f(color, 1.0) * ease(0.0, 1.0, gap * per_shore) * cover;
    }
    return vec4f(color, 1.0 - shade.through.g) * select(1.0, ease(0.0, 1.0, facet.base.depth * per_shore), FIELD) * cover;
}
