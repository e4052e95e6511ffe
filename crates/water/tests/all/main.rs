//! water, through its public API.

mod base;
mod buoyancy;
mod coast;
mod far;
mod field;
mod floating;
mod light;
mod mirrors;
mod pool;
mod quality;
mod sea;
mod spray;
mod surface;
mod underwater;
mod warm_up;

#[test]
fn every_struct_matches_its_twin_in_wgsl() {
    use minamo_shaders::*;
    minamo_testkit::check_layouts(
        &[WATER_CLASSIC, WATER_GERSTNER, WATER_SPECTRAL, SEA_TRANSFORM, WATER_SCREEN_MIRROR, WATER_DAYLIGHT],
        minamo_water::LAYOUTS,
    );
}
