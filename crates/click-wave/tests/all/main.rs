//! click-wave, through its public API.

mod bad_input;
mod bodies;
mod dispersion;
mod field;
mod look;
mod measure;
mod pace;
mod placement;
mod shore;
mod solvers;

#[test]
fn every_struct_matches_its_twin_in_wgsl() {
    use minamo_shaders::*;
    minamo_testkit::check_layouts(
        &[CLICK_WAVE_STEP, CLICK_WAVE_FIELD, CLICK_WAVE_RETIME, CLICK_WAVE_DISPERSIVE, CLICK_WAVE_DRAW],
        minamo_click_wave::LAYOUTS,
    );
}
