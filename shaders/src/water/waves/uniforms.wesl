// What each wave source keeps at the end of the water's uniform.

@if(classic)
struct ClassicWaves {
    height: f32,
    frequency: f32,
    phase: f32,
    unused: f32,
}

// Four Gerstner waves, one in each lane. The longest move the mesh, and the rest only turn its normals.
@if(gerstner)
struct FourWaves {
    // The wave vector and its length.
    x: vec4f,
    z: vec4f,
    number: vec4f,
    phase: vec4f,
    // How far the mesh rises, and how far it moves sideways for each unit of the wave vector.
    lift: vec4f,
    sway: vec4f,
    // The steepest slope along x and z, the slope's variance, and the steepest xx, xz and zz of the sideways motion.
    rise: array<vec4f, 2>,
    variance: vec4f,
    stretch: array<vec4f, 3>,
}

@if(spectral)
struct SpectralWaves {
    // One over each cascade's side.
    tiles: vec4f,
    // The mip level of each whose texels are a metre long.
    texel_levels: vec4f,
    // 1 for each cascade that is high enough to move the mesh.
    moving: vec4f,
    // The share of each that goes on in the surf of a coast.
    fed: vec4f,
    // For each cascade, the variance of the slopes that are lost at mip levels 1 to 4.
    lost_slopes: array<vec4f, 4>,
    // Where the camera's origin lies in each cascade's u, and in its v.
    anchors: array<vec4f, 2>,
    wind: vec2f,
    // Where the waves that reach a shore run to.
    main_direction: vec2f,
    // The variance of the slopes that are finer than the last cascade.
    unresolved: f32,
    whitecaps: f32,
    height: f32,
    // How the breakers' phase grows with the root of the depth, that phase, and the phase of their sets.
    shore_rate: f32,
    shore_phase: f32,
    set_phase: f32,
    // From 0 to 1.
    spray: f32,
    unused: f32,
}

@if(classic) alias Waves = ClassicWaves;
@if(gerstner) alias Waves = array<FourWaves, 3>;
@if(spectral) alias Waves = SpectralWaves;
