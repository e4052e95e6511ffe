//! A parameter that the others leave with nothing to do is not offered, and `--set` says so.

use minamo_core::Settings;
use minamo_stage::Effect;

use crate::command::Folder;

#[test]
fn a_parameter_is_idle_only_when_its_condition_is_unmet() {
    let cases = [
        ("click-wave", "stone", "speed", ("time_scale", "0")),
        ("click-wave", "rain", "speed", ("model", "smooth")),
        ("click-wave", "wake", "speed", ("time_scale", "0")),
        ("click-wave", "classic", "speed", ("model", "dispersive")),
        ("click-wave", "shore", "light_angle", ("highlight", "1")),
        ("click-wave", "default", "loss", ("model", "classic")),
    ];
    for (effect, preset, name, (other, value)) in cases {
        let mut settings = Settings::preset(Effect::find(effect).unwrap().schema(), preset).unwrap();
        let index = settings.schema().find(name).unwrap();
        assert!(settings.unmet_condition(index).is_some(), "{name} on {preset}");
        settings.set(other, value).unwrap();
        assert_eq!(settings.unmet_condition(index), None, "{name} on {preset} with {other} = {value}");
    }
}

#[test]
fn setting_an_idle_parameter_says_so() {
    let folder = Folder::new();
    for (line, idle) in [
        ("click-wave:stone --set speed=0.5", Some("speed")),
        ("click-wave:stone --set speed=0.5 --set time_scale=0", None),
        ("click-wave:stone click-wave --set speed=0.5", None),
        ("click-wave --set seed=3 --set rain=0@0:9@1", None),
        ("click-wave:shore --set mirror=0 --set water_color=#ff0000", Some("water_color")),
        ("click-wave --set hard_pixels=on --set fringe=1", Some("fringe")),
        ("pond --set model=classic --set pond.fade=2", Some("fade")),
    ] {
        let output = folder.minamo(&format!("render {line} --size 32x32 --time 0 --out out.png")).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        let named = said.split_once("` does nothing").and_then(|(before, _)| before.rsplit('`').next());
        assert!(output.status.success() && named == idle, "{line}: {said}");
    }
}
