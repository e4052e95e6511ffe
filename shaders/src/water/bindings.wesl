// What the water's own shaders bind. Rust gets its layout from here, and from `camera` and `light/bindings`.

import package::water::waves::uniforms::Waves;

struct Water {
    // Where a shader branches on a uniform buffer, Mesa 22's software driver bakes in the buffer's first word. If that
    // is read, it compiles the shader again at each draw, and leaks it.
    unread: vec4f,
    world_from_mesh: mat4x4f,
    // Turns the normals of a host's mesh.
    normal_from_mesh: mat3x3f,
    // From a point that the water mirrors to where `mirror` shows it, in clip space.
    mirror_from_world: mat4x4f,
    // The endless mesh's blocks, a byte each: see `mesh/rings.rs`.
    blocks: array<vec4u, 10>,
    // The middle of each of its rings, and by how many cells that lies off the middle of the next.
    rings: array<vec4f, 14>,
    // For each of two phases, the UV offsets of the two normal layers.
    scroll: array<vec4f, 2>,
    // See `patterns.wesl`.
    layer_shifts: array<vec4f, 14>,
    noise_shifts: array<vec4f, 7>,
    // From world x and z to UV: a scale and an offset.
    disturbance_area: vec4f,
    flow_area: vec4f,
    bed_area: vec4f,
    // The least and the greatest x and z at which surf shows.
    surf_area: vec4f,
    // See `splashes.wesl`.
    splashes: array<vec4f, 2u * MAX_SPLASHES>,
    // Where the camera's origin is in the host's world.
    host_origin: vec3f,
    splash_count: u32,
    // The share of a round of the spray's and the rain's clock that has gone, and the seconds in one.
    clock: vec2f,
    // In mm an hour.
    rain: f32,
    // How far the sea stands above the level that its bed was measured from.
    tide: f32,
    // In metres a second.
    wind: vec2f,
    // The lives of a rain's ring that have gone in this round of that clock, and how many there are in one.
    raining: vec2f,
    // See `rain.wesl`.
    stipple: vec2f,
    rain_variance: f32,
    unspent: f32,
    // Of a field: where its first texel lies, with the y that is added to its levels, and its cells.
    field_first: vec3f,
    field_cell: f32,
    field_cells: vec2f,
    // How far the eye is above or below all of it, and how far from the eye its mesh first grows coarser.
    field_gap: f32,
    field_range: f32,
    specular_color: vec3f,
    specular_power: f32,
    shallow: vec3f,
    // One over the clarity.
    murkiness: f32,
    // The logarithm, to base 2, of the light that comes through one unit of water.
    absorption: vec3f,
    // Water may run up land that stands this high.
    run_up: f32,
    deep: vec3f,
    depth: f32,
    // The current where there is no flow map.
    current: vec2f,
    // How far each phase has flowed.
    flowed: vec2f,
    // Where the endless mesh is densest.
    focus: vec2f,
    // The plane that touches calm water under the camera: its slope, and its y at the origin.
    calm_slope: vec2f,
    calm_height: f32,
    // The y of the plane in which `mirror` was drawn.
    mirror_height: f32,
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
    // 1 if `mirror` shows what is above the water, and -1 if what is below.
    mirror_side: f32,
    // An eye among the waves sees them from both sides, and the mirror shows only one. There this falls to 0.
    mirror_trust: f32,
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
    hull_count: u32,
    // The weights of the two phases, whose squares add up to 1.
    phase_weights: vec2f,
    // As `foam`, for that of a disturbance.
    wake_foam: f32,
    unused: f32,
    // Each wave source has its own.
    @align(16) waves: Waves,
}

struct Hulls {
    // A sphere round each hull, and in x and y its first plane and the one after its last.
    bounds: array<vec4f, MAX_HULLS>,
    faces: array<vec4u, MAX_HULLS>,
    // They face outwards.
    planes: array<vec4f, MAX_PLANES>,
}

// Of the splashes in view, those that stand out most mark the surface.
const MAX_SPLASHES = 16u;

// Of the hulls in view, the nearest are taken until either limit is reached.
const MAX_HULLS = 16u;
const MAX_PLANES = 256u;

// Mesa 22's software driver crashes on a branch that only depends on the fourth uniform buffer, or on a later one.
// So `water`, `camera` and `lights` come first.
@group(0) @binding(0) var<uniform> water: Water;
@group(0) @binding(10) var<uniform> hulls: Hulls;
@group(0) @binding(11) var repeated: sampler;
@group(0) @binding(12) var one_level: sampler;
@group(0) @binding(13) var normal_map: texture_2d<f32>;
@group(0) @binding(14) var noise: texture_2d<f32>;
@group(0) @binding(15) var flow_map: texture_2d<f32>;
@group(0) @binding(16) var bed_map: texture_2d<f32>;
@group(0) @binding(17) var disturbance: texture_2d<f32>;
@group(0) @binding(18) var wake_foam: texture_2d<f32>;
@group(0) @binding(19) var grab: texture_2d<f32>;
@group(0) @binding(20) var mirror: texture_2d<f32>;
// A spectral sea's cascades.
@group(0) @binding(21) var cascades: texture_2d_array<f32>;
// What `lens_map.wesl` and `under/shafts.wesl` drew.
@group(0) @binding(22) var lens_map: texture_2d<f32>;
@group(0) @binding(23) var shaft_map: texture_2d<f32>;
@group(0) @binding(24) var field_levels: texture_2d<u32>;
