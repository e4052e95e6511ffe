// What the sea's transform and its readers agree on.

// Texels along a side of a cascade, and waves along a side of its spectrum.
const SIDE = 256u;
// A cascade's waves are all gone from the mip level after these.
const LEVELS = 4u;
// The cascade whose crests make whitecaps.
const FOAM_CASCADE = 1u;
// The bits of a wave's timing that hold its phase.
const PHASE_BITS = 12u;
// Foam shrinks by e in this many ticks, and is gone after that has happened this many times.
const FOAM_TICKS = 30.0;
const FOAM_LIVES = 4.0;
