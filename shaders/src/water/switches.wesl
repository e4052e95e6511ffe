// What a pipeline of the water is compiled for. `view/switches.rs` sets them.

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
// Or each pixel traces its own ray over the screen, as water with no one level must.
override TRACED: bool = false;
override FOG: bool = false;
override SHADOW: bool = false;
override SHADOW_LAYERS: bool = false;
override LAMPS: bool = false;
// The mesh is fine enough for its vertices to take in the light under the lamps.
override POOLS_BY_VERTEX: bool = false;
override HULLS: bool = false;
// Some of the near plane may be under water.
override DIVING: bool = false;
// The base may slope, and has a map of its depths.
override SLOPED: bool = false;
override BED: bool = false;
// The base is a `Field`.
override FIELD: bool = false;
// A `Field` holds the surf of a sea, and the bed is its chart.
override SURF: bool = false;
override RAIN: bool = false;
override SPLASHED: bool = false;
override MULTISAMPLED: bool = false;
// The target has no depth, so the water hides behind the grabbed one by itself.
override DEPTHLESS: bool = false;
// A first draw has scaled the background: see `surface/encoded.wesl`.
override TINTED: bool = false;

// The wave source. The classic waves come with a look of their own.
@if(classic) const CLASSIC = true;
@if(!classic) const CLASSIC = false;
@if(spectral) const SPECTRAL = true;
@if(!spectral) const SPECTRAL = false;
