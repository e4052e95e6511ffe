//! The command's tests draw the places.

#[test]
fn every_struct_matches_its_twin_in_wgsl() {
    use minamo_shaders::*;
    minamo_testkit::check_layouts(&[SCENERY], minamo_scenery::LAYOUTS);
}
