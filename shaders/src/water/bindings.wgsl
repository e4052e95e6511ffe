// What the water's shaders share.

override ENCODE: bool = false;
// `quality` is low, or high.
override ROUGH: bool = false;
override FINE: bool = false;
override REVERSED_Z: bool = false;
override ENDLESS: bool = false;
override WAVES: bool = false;
override NORMALS: bool = false;
override TWO_PHASES: bool = false;
override FLOW_MAP: bool = false;
override DISTURBED: bool = false;
// The disturbance has foam.
override WAKE: bool = false;
override BACKDROP: bool = false;
override FOAM: bool = false;
override CAUSTICS: bool = false;
override ACCENTS: bool = false;
// The scene is mirrored, from the host's planar reflection or from the screen.
override MIRROR: bool = false;
override MIRROR_ENCODED: bool = false;
override FOG: bool = false;
override SHADOW: bool = false;
override SHADOW_LAYERS: bool = false;
override LAMPS: bool = false;
// The mesh is fine enough for its vertices to take in the light under the lamps.
override POOLS_BY_VERTEX: bool = false;
override HULLS: bool = false;
// Some of the near plane may be under water.
override DIVING: bool = false;

struct Water {
    world_from_mesh: mat4x4f,
    clip_from_world: mat4x4f,
    world_from_clip: mat4x4f,
    // To and from x and y in the grab's pixels, and depth.
    pixel_from_world: mat4x4f,
    world_from_pixel: mat4x4f,
    // From a point that the water mirrors to where `mirror` shows it, in clip space.
    mirror_from_world: mat4x4f,
    sky_from_world: mat3x3f,
    // The endless mesh's blocks, a byte each: see `horizon_mesh.rs`.
    blocks: array<vec4u, 10>,
    // For each of two phases, the UV offsets of the two normal layers.
    scroll: array<vec4f, 2>,
    // From world x and z to UV: a scale and an offset.
    disturbance_area: vec4f,
    flow_area: vec4f,
    // The share of the light that fog lets through at distance d is saturate(x + y d) exp(-z d - (w d)²).
    fog_terms: vec4f,
    picture: Picture,
    // The eye's position with w = 1, or for parallel rays the direction to it with w = 0.
    eye: vec4f,
    // The least and the greatest x and y of the grab's pixels at which it may be looked up.
    grabbed: vec4f,
    specular_color: vec3f,
    specular_power: f32,
    shallow: vec3f,
    // One over the clarity.
    murkiness: f32,
    // The logarithm, to base 2, of the light that comes through one unit of water.
    absorption: vec3f,
    // The sky's mip level on which a texel spans a radian.
    sky_level: f32,
    deep: vec3f,
    depth: f32,
    fog_color: vec3f,
    // Exposed, as are the lamps.
    sky_gain: f32,
    // The current where there is no flow map.
    current: vec2f,
    // How far each phase has flowed.
    flowed: vec2f,
    // Where the endless mesh is densest.
    focus: vec2f,
    // The second phase's weight.
    phase_blend: f32,
    // Of a host's own mesh, nothing is known, and this is huge.
    finest_cell: f32,
    wave_height: f32,
    // An angle that turns as fast as sparkles come and go.
    twinkle: f32,
    // Normal map tiles in a unit of length, or in classic across the mesh.
    normal_tiles: f32,
    normal_strength: f32,
    disturbance_height: f32,
    disturbance_slope: f32,
    reflection: f32,
    rim: f32,
    refraction: f32,
    // One over the depth in which the water fades in.
    per_shore: f32,
    foam: f32,
    caustics: f32,
    // The depth of the near plane: 1 with reversed Z, and else 0.
    near: f32,
    // -1 for a camera that sees the world mirrored, and else 1.
    handedness: f32,
    // 1 if `mirror` shows what is above the water, and -1 if what is below.
    mirror_side: f32,
    // An eye among the waves sees them from both sides, and the mirror shows only one. There this falls to 0.
    mirror_trust: f32,
    // The world's y of calm water.
    level: f32,
    // 1 if all of the near plane is surely under water.
    is_sunk: u32,
    // Along a side of a block of the endless mesh.
    block_cells: f32,
    // One over the depth in which foam lies at a shore, and over the height of a crest.
    per_surf: f32,
    per_crest: f32,
    // Hardly any ripple is steeper.
    steepest: f32,
    glitter: f32,
    roughness: f32,
    // The logarithms of `normal_tiles`, and of the normal map's texels in a unit of length.
    tile_level: f32,
    map_level: f32,
    // The weights of the two phases, whose squares add up to 1.
    phase_weights: vec2f,
    // Each wave source has its own.
    @align(16) waves: Waves,
}

struct Lamp {
    position: vec3f,
    radius: f32,
    // What a white surface shows at 1 m.
    color: vec3f,
    range: f32,
    // The cone's light is saturate(dot(cone, (direction from the lamp, 1)))².
    cone: vec4f,
}

// What the host has in its scene.
struct Host {
    shadow_from_world: array<mat4x4f, 4>,
    lamps: array<Lamp, 32>,
    // A sphere round each hull, and in x and y its first plane and the one after its last.
    hull_bounds: array<vec4f, 16>,
    hull_faces: array<vec4u, 16>,
    // They face outwards.
    planes: array<vec4f, 256>,
    cascade_count: u32,
    lamp_count: u32,
    hull_count: u32,
    first_layer: u32,
}

@group(0) @binding(0) var<uniform> water: Water;
@group(0) @binding(1) var<uniform> host: Host;
@group(0) @binding(2) var clamped: sampler;
@group(0) @binding(3) var repeated: sampler;
@group(0) @binding(4) var one_level: sampler;
@group(0) @binding(5) var shadow_sampler: sampler_comparison;
@group(0) @binding(6) var sky: texture_cube<f32>;
@group(0) @binding(7) var normal_map: texture_2d<f32>;
@group(0) @binding(8) var noise: texture_2d<f32>;
@group(0) @binding(9) var flow_map: texture_2d<f32>;
@group(0) @binding(10) var disturbance: texture_2d<f32>;
@group(0) @binding(11) var grab: texture_2d<f32>;
@group(0) @binding(12) var mirror: texture_2d<f32>;
@group(0) @binding(13) var depths: texture_2d<u32>;
@group(0) @binding(14) var<uniform> day: Daylight;
// OpenGL cannot take a texture of one layer for an array.
@group(0) @binding(15) var shadow_map: texture_depth_2d;
@group(0) @binding(16) var shadow_layers: texture_depth_2d_array;
// A spectral sea's cascades, and the depth of its bed.
@group(0) @binding(17) var sea: texture_2d_array<f32>;
@group(0) @binding(18) var bed_map: texture_2d<f32>;
@group(0) @binding(19) var wake_foam: texture_2d<f32>;
// What `lens_map.wgsl` and `shafts.wgsl` drew.
@group(0) @binding(20) var lens_map: texture_2d<f32>;
@group(0) @binding(21) var shaft_map: texture_2d<f32>;

// Cells across the noise texture: of the lace in red, and of the smooth noise in green and blue.
const LACE_CELLS = 8.0;
const NOISE_CELLS = 16.0;

const UP = vec3f(0.0, 1.0, 0.0);

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) world: vec3f,
    // Where this water lies when it is calm.
    @location(1) rest: vec3f,
    @location(2) uv: vec2f,
    // The lamps' light on a level white surface.
    @location(3) lamp_light: vec3f,
    // A bit for each lamp that may glint near here, and for each hull that may be near.
    @location(4) @interpolate(flat) near: vec2u,
}

// For parallel rays, 0.
fn eye_distance(world: vec3f) -> f32 {
    return length(water.eye.xyz - world * water.eye.w) * water.eye.w;
}

// The surface that a pixel sees.
struct Surface {
    // How fast the height rises along x and z.
    slope: vec2f,
    // The variance of the slopes too fine for this pixel.
    variance: f32,
    // From 0 to about 1.
    foam: f32,
    // The length of water that the pixel covers, its logarithm, and the logarithm of its longer side.
    footprint: f32,
    blur: f32,
    longest: f32,
    flow: vec2f,
}
