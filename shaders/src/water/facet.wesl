import package::water::base::Base;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) world: vec3f,
    // Where this water lies when it is calm.
    @location(1) rest: vec3f,
    @location(2) uv: vec2f,
    @location(5) base_slope: vec2f,
    // The lamps' light on a level white surface.
    @location(3) lamp_light: vec3f,
    // A bit for each lamp that may glint near here, and for each hull that may be near.
    @location(4) @interpolate(flat) near: vec2u,
}

// The surface that a pixel sees.
struct Facet {
    // How fast the height rises along x and z, with the base's own slope.
    slope: vec2f,
    // The variance of the slopes too fine for this pixel.
    variance: f32,
    // From 0 to about 1.
    foam: f32,
    // From 0 to 1: how milky a splash has left the water.
    bubbles: f32,
    // The length of water that the pixel covers, its logarithm, and the logarithm of its longer side.
    footprint: f32,
    blur: f32,
    longest: f32,
    base: Base,
}
