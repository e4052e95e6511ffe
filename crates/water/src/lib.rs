#![doc = include_str!("../README.md")]

mod base;
mod buoyancy;
mod effect;
mod hull;
mod lens_map;
mod light;
mod math;
mod mesh;
mod mirror;
mod moment;
mod noise;
mod params;
mod patches;
mod sea;
mod shared;
mod spray;
mod state;
mod textures;
mod view;
mod viewpoint;
mod waves;

pub use base::Depths;
pub use buoyancy::{Buoyancy, Motion, Push};
pub use effect::Water;
pub use hull::Hull;
pub use light::lighting::{Falloff, Fog, Lamp, Lighting, MAX_CASCADES, MAX_LAMPS, PlanarReflection, SunShadow};
pub use minamo_core::{Camera, Color, Encoding, Error, Inspect, Params, Result, Solver, Target, Viewport};
pub use minamo_renderer::{Backdrop, Field, Geometry, Green, Image, OpenSea, Pixels, SeaState, Sky, Sun};
pub use mirror::MirrorCamera;
pub use params::{Model, Quality, WaterParams};
pub use patches::patch::Patch;
pub use patches::ripples::Ripples;
pub use spray::{Burst, BurstKind};
pub use view::WaterView;
pub use waves::{SurfacePoint, Waves};
pub use {glam, wgpu};

#[doc(hidden)]
pub const LAYOUTS: &[minamo_renderer::gpu::StructLayout] = &[
    view::camera::CameraUniform::LAYOUT,
    view::uniform::WaterUniform::LAYOUT,
    view::hulls::HullsUniform::LAYOUT,
    view::screen_mirror::MirrorUniform::LAYOUT,
    light::daylight::DayInputs::LAYOUT,
    light::daylight::DaylightUniform::LAYOUT,
    light::uniform::LightsUniform::LAYOUT,
    light::uniform::LampUniform::LAYOUT,
    waves::classic::ClassicUniform::LAYOUT,
    waves::gerstner::FourWaves::LAYOUT,
    waves::spectral::SpectralUniform::LAYOUT,
    sea::StepUniform::LAYOUT,
];
