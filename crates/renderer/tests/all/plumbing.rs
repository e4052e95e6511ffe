use minamo_renderer::gpu::{Pipelines, Recipe, slot};
use minamo_testkit::{Rig, plain_target};

#[test]
fn clones_compile_each_pipeline_once() {
    let first = Pipelines::new(&Rig::new().device, &[slot::UNIFORM, slot::TEXTURE, slot::SAMPLER]);
    let get = |pipelines: &Pipelines, samples, tone_map| {
        let recipe = Recipe { switches: &[("TONE_MAP", tone_map)], ..Recipe::covering() };
        pipelines.get(minamo_shaders::PRESENT, &plain_target().samples(samples), &recipe).unwrap()
    };
    let (second, usual) = (first.clone(), get(&first, 1, false));
    assert!(get(&second, 1, false) == usual && get(&second, 4, false) != usual && get(&second, 1, true) != usual);
}
