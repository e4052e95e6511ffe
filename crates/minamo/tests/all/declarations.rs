//! Parameters and presets. None of these needs a device.

use minamo_click_wave::{ClickWaveParams, Edges};
use minamo_core::{Color, Params, Settings};
use minamo_stage::Effect;
use minamo_testkit::{assert_fails, updating};
use minamo_water::WaterParams;

#[test]
fn every_preset_is_in_range_and_survives_a_file() {
    for schema in Effect::SCHEMAS {
        for (name, _) in schema.presets {
            let settings = Settings::preset(schema, name).unwrap();
            settings.iter().for_each(|(spec, value)| spec.check(value).unwrap());
            assert_eq!(Settings::from_toml(&settings.to_toml(), &Effect::SCHEMAS).unwrap(), settings);
        }
    }
    assert_eq!(
        serde_json::from_str::<WaterParams>(&serde_json::to_string(&WaterParams::OCEAN).unwrap()).unwrap(),
        WaterParams::OCEAN
    );
}

#[test]
fn settings_of_another_effect_or_kind_are_refused() {
    assert_fails(Settings::new(WaterParams::SCHEMA).to_params::<ClickWaveParams>(), "of water, not of click-wave");
    assert_fails(ClickWaveParams::from_values(&[minamo_core::Value::Flag(true)]), "`model`");
}

fn files_of(module: std::path::PathBuf) -> Vec<std::path::PathBuf> {
    match std::fs::read_dir(&module) {
        Ok(folder) => folder.flat_map(|entry| files_of(entry.unwrap().path())).collect(),
        Err(_) => vec![module.with_extension("rs")],
    }
}

#[test]
fn the_commands_modules_import_one_way() {
    let order = ["example", "cli", "bench", "studio", "export", "player", "scene", "media", "gpu", "interrupt"];
    let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for (index, module) in order.iter().enumerate() {
        for file in files_of(source.join(module)) {
            let text = std::fs::read_to_string(&file).unwrap();
            for path in text.split("crate::").skip(1) {
                let names = path
                    .strip_prefix('{')
                    .map_or(path.split(|c: char| !c.is_alphanumeric()).next(), |list| list.split('}').next());
                assert!(
                    names.unwrap().split(", ").all(|name| !order[..index].contains(&name)),
                    "{file:?} imports {names:?}"
                );
            }
        }
    }
}

#[test]
fn presets_are_read_as_people_type_them() {
    let typed = "\u{feff}Effect = 'Click-Wave'\r\npreset = \"RAIN\"\r\n[params]\r\nfade = 2\r\nresolution = 256.0\r\nedges = \"Wrap\"\r\ndrop-size = \"0.05\"\r\n";
    let expected =
        ClickWaveParams { fade: 2.0, resolution: 256, edges: Edges::Wrap, drop_size: 0.05, ..ClickWaveParams::RAIN };
    assert_eq!(ClickWaveParams::from_toml(typed).unwrap(), expected);
    for color in ["'#F80'", "'ff8800'", "0xff8800", "[255, 136, 0]", "[1, 0.53333336, 0.0]"] {
        assert_eq!(
            WaterParams::from_toml(&format!("effect = 'water'\nparams.deep_color = {color}")).unwrap().deep_color,
            Color::hex(0xff8800)
        );
    }
    let with = |line: &str| WaterParams::from_toml(&format!("effect = 'water'\n[params]\n{line}"));
    assert_fails(
        with("wave_hieght = 1"),
        "line 3: there is no water parameter `wave_hieght`; did you mean `wave_height`?",
    );
    assert_fails(with("foam = 7"), "line 3: `foam` must be a number from 0 to 2");
    assert_fails(with("foam =\u{a0}1"), "no-break space");
    assert_fails(with("foam = nan"), "from 0 to 2");
    assert_fails(with("deep_color = #123456"), "put a colour in quotes");
    assert_fails(with("foam = 1\nFoam = 0"), "twice");
    assert_fails(WaterParams::from_toml("version = 3\neffect = 'water'\nnew = 1"), "format version 3");
}

#[test]
fn settings_are_copied_as_rust_and_as_a_command() {
    let mut settings = Settings::preset(ClickWaveParams::SCHEMA, "classic-strong").unwrap();
    [("edges", "wrap"), ("rain", "3")].into_iter().for_each(|(name, value)| settings.set(name, value).unwrap());
    assert_eq!(
        minamo::scene::as_rust(&settings),
        "ClickWaveParams {\n    edges: Edges::Wrap,\n    rain: 3.0,\n    ..ClickWaveParams::CLASSIC_STRONG\n}"
    );
    let mut files = minamo::scene::InputFiles::default();
    files[minamo::scene::Role::Image] = Some("it's $(x).png".into());
    let command = minamo::scene::as_command(&settings.into(), &files);
    assert_eq!(
        command,
        r"minamo show click-wave:classic-strong '--image=it'\''s $(x).png' --set edges=wrap --set rain=3"
    );
}

#[test]
fn each_readme_has_the_current_parameter_table() {
    let effects = Effect::SCHEMAS[..4].iter().map(|schema| (schema.effect, *schema));
    let readmes = effects
        .chain([("flow", minamo_flow::FlowParams::SCHEMA)])
        .map(|(name, schema)| (format!("crates/{name}/README.md"), schema));
    for (page, schema) in readmes.chain([("docs/coasts.md".into(), minamo_flow::CoastParams::SCHEMA)]) {
        let path = format!("{}/../../{page}", env!("CARGO_MANIFEST_DIR"));
        let text = std::fs::read_to_string(&path).unwrap();
        let (before, after) =
            (text.split_once("<!-- parameters -->").unwrap().0, text.split_once("<!-- /parameters -->").unwrap().1);
        let current = format!(
            "{before}<!-- parameters -->\n\n{}\n<!-- /parameters -->{after}",
            minamo::cli::markdown_table(schema)
        );
        if updating() {
            std::fs::write(&path, &current).unwrap();
        }
        assert!(updating() || text == current, "{path} is out of date; run UPDATE=1 scripts/test");
    }
}
