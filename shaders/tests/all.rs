//! Every shader, for the platforms that no test here runs on.

#[test]
fn every_shader_bakes_and_translates_to_msl_and_hlsl() {
    use naga::back::{hlsl, msl};
    for ((name, source), value) in minamo_shaders::ALL.iter().flat_map(|shader| [(shader, 0), (shader, 1)]) {
        let overrides = naga::front::wgsl::parse_str(source).unwrap().overrides;
        let values: Vec<_> = overrides.iter().map(|(_, declared)| (declared.name.as_deref().unwrap(), value)).collect();
        let module = naga::front::wgsl::parse_str(&minamo_shaders::bake(source, &values)).unwrap();
        assert!(module.overrides.is_empty(), "{name}");
        let info = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default())
            .validate(&module)
            .unwrap();

        let options = msl::Options { lang_version: (2, 1), ..Default::default() };
        let (_, metal) = msl::write_string(&module, &info, &options, &Default::default()).expect(name);
        let (options, pipeline) = Default::default();
        let direct3d = hlsl::Writer::new(String::new(), &options, &pipeline).write(&module, &info, None).expect(name);
        assert!(
            metal.entry_point_names.iter().all(Result::is_ok) && direct3d.entry_point_names.iter().all(Result::is_ok),
            "{name}"
        );
    }
}
