// What the water's shaders share.

override ENCODE: bool = false;
override ENDLESS: bool = false;
override WAVES: bool = false;
override NORMALS: bool = false;
override TWO_PHASES: bool = false;
override FLOW_MAP: bool = false;
override DISTURBED: bool = false;
override BACKDROP: bool = false;
override FOAM: bool = false;
override CAUSTICS: bool = false;
override MIRROR: bool = false;
override ACCENTS: bool = false;

struct Water {
    world_from_mesh: mat4x4f,
    clip_from_world: mat4x4f,
    world_from_clip: mat4x4f,
    // The endless mesh's blocks, a byte each: see `horizon_mesh.rs`.
    blocks: array<vec4u, 10>,
    // For each of two phases, the UV offsets of the two normal layers.
    scroll: array<vec4f, 2>,
    // From world x and z to UV: a scale and an offset.
    disturbance_area: vec4f,
    flow_area: vec4f,
    depth_terms: vec4f,
    picture: Picture,
    // The eye's position with w = 1, or for parallel rays the direction to it with w = 0.
    eye: vec4f,
    sun: vec3f,
    glitter: f32,
    sun_color: vec3f,
    roughness: f32,
    specular_color: vec3f,
    specular_power: f32,
    shallow: vec3f,
    // One over the clarity.
    murkiness: f32,
    // The logarithm of the light that comes through one unit of water.
    absorption: vec3f,
    // In texels.
    sky_side: f32,
    deep: vec3f,
    depth: f32,
    // The current where there is no flow map.
    current: vec2f,
    // How far each phase has flowed.
    flowed: vec2f,
    // Where the endless mesh is densest.
    focus: vec2f,
    // The second phase's weight.
    phase_blend: f32,
    finest_cell: f32,
    wave_height: f32,
    unused: f32,
    spare: vec2f,
    // Normal map tiles in a unit of length, or in classic across the mesh.
    normal_tiles: f32,
    normal_strength: f32,
    disturbance_height: f32,
    disturbance_slope: f32,
    reflection: f32,
    rim: f32,
    refraction: f32,
    shore: f32,
    foam: f32,
    caustics: f32,
    reversed_z: u32,
    from_below: u32,
    // Each wave source has its own.
    @align(16) waves: Waves,
}

@group(0) @binding(0) var<uniform> water: Water;
@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(2) var repeated: sampler;
@group(0) @binding(3) var one_level: sampler;
@group(0) @binding(4) var sky: texture_cube<f32>;
@group(0) @binding(5) var normal_map: texture_2d<f32>;
@group(0) @binding(6) var noise: texture_2d<f32>;
@group(0) @binding(7) var flow_map: texture_2d<f32>;
@group(0) @binding(8) var disturbance: texture_2d<f32>;
@group(0) @binding(9) var grab: texture_2d<f32>;
@group(0) @binding(10) var depths: texture_2d<u32>;

// Cells across the noise texture: of the lace in red, and of the smooth noise in green and blue.
const LACE_CELLS = 8.0;
const NOISE_CELLS = 16.0;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) world: vec3f,
    // Where this water lies when it is calm.
    @location(1) rest: vec3f,
    @location(2) uv: vec2f,
}
