//! water, through its public API.

mod pool;
mod surface;

#[test]
fn every_struct_matches_its_twin_in_wgsl() {
    use minamo_shaders::*;
    minamo_testkit::check_layouts(&[WATER_CLASSIC, WATER_GERSTNER], minamo_water::LAYOUTS);
}
