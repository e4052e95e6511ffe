#![doc = include_str!("../README.md")]

mod buoyancy;
mod daylight;
mod effect;
mod floating;
mod horizon_mesh;
mod host;
mod hull;
mod lens_map;
mod lighting;
mod math;
mod mirror;
mod noise;
mod params;
mod patch;
mod patch_reader;
mod programs;
mod ripples;
mod screen_mirror;
mod sea;
mod shared;
mod sun_finder;
mod surface;
mod uniform;
mod view;
mod waves;

pub use buoyancy::{Buoyancy, Motion, Push};
pub use effect::Water;
pub use hull::Hull;
pub use lighting::{Falloff, Fog, Lamp, Lighting, MAX_CASCADES, MAX_LAMPS, PlanarReflection, SunShadow};
pub use minamo_core::{Camera, Color, Encoding, Error, Inspect, Params, Result, Target, Viewport};
pub use minamo_renderer::{Backdrop, Geometry, Green, Image, Pixels, Sky, Sun};
pub use mirror::MirrorCamera;
pub use params::{Model, Quality, Solver, WaterParams};
pub use patch::Patch;
pub use ripples::Ripples;
pub use view::WaterView;
pub use waves::{SurfacePoint, Waves};
pub use {glam, wgpu};

const GRAVITY: f32 = 9.81;

#[doc(hidden)]
pub const LAYOUTS: &[minamo_renderer::gpu::StructLayout] = &[
    uniform::WaterUniform::LAYOUT,
    daylight::DayInputs::LAYOUT,
    daylight::DaylightUniform::LAYOUT,
    host::HostUniform::LAYOUT,
    host::LampUniform::LAYOUT,
    screen_mirror::MirrorUniform::LAYOUT,
    waves::ClassicUniform::LAYOUT,
    waves::SpectralUniform::LAYOUT,
    sea::StepUniform::LAYOUT,
    waves::FourWaves::LAYOUT,
];
