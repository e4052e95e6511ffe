//! Saving over a scene or a preset that someone has typed.

use minamo::scene::{Layout, Role, Scene, Track, parse_touch};
use minamo_core::Settings;
use minamo_stage::{Effect, Pointer};
use proptest::prelude::*;

use crate::command::Folder;

const TYPED: &str = r##"# The title shot.

Size = '3840x2160'   # for the cinema
focus = 3
# The logo.
image = "./in.png"
touches = ["0.3,0.4@0.5"]   # on the beat
pointer = [
    # Recorded.
    [1.0, "press", 0, 0.5, 0.5], # down
    [3.0, "lift", 0, 0.5, 0.5] # up
]

# Left.
[[pane]]
preset = "pool"
effect = "click-wave"
params = { rain = 3.0 }

# Middle.
[[pane]]
effect = "touch-ripple"
[pane.params]
tint = [51, 128, 255] # the brand's
# It swells.
amplitude = "0@0:0.06@1"

# Right.
[[pane]]
effect = "water"
camera = "0,20,9@0:70,12,14@4"
params.Wave-Height = 0.050 # calm
light.fog = 0.01
# The end.
"##;

fn open(folder: &Folder, name: &str) -> Scene {
    Scene::from_targets(&[folder.path(name).display().to_string()]).unwrap()
}

/// What `text` becomes after an edit. It must then open as what was saved.
fn resaved(text: &str, edit: impl FnOnce(&mut Scene)) -> String {
    let folder = Folder::new();
    let path = folder.path("s.toml");
    std::fs::write(&path, text).unwrap();
    let mut scene = open(&folder, "s.toml");
    edit(&mut scene);
    if scene.source_of(None).is_some() { scene.save(&path) } else { scene.save_preset(0, &path) }.unwrap();
    let (again, text) = (open(&folder, "s.toml"), std::fs::read_to_string(path).unwrap());
    assert!(again == scene, "{text}");
    text
}

/// The edit must make these replacements in the text, and no others.
#[track_caller]
fn changes(text: &str, edit: impl FnOnce(&mut Scene), replacements: &[(&str, &str)]) {
    let wanted = replacements.iter().fold(text.to_string(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    });
    let saved = resaved(text, edit);
    assert!(saved == wanted, "{saved}");
}

fn set(assignment: &str) -> impl FnOnce(&mut Scene) {
    move |scene| scene.set(assignment).unwrap()
}

fn touch(scene: &mut Scene, text: &str) {
    let track = scene.track.get_or_insert_default();
    parse_touch(text).unwrap().into_iter().for_each(|event| track.insert(Pointer { finger: 0, ..event }));
}

#[test]
fn line_endings_and_a_byte_order_mark_are_kept() {
    for text in [TYPED.into(), format!("\u{feff}{}", TYPED.replace('\n', "\r\n"))] {
        changes(text.trim_end(), |_| {}, &[]);
        changes(&text, set("wave_height=0.2"), &[("0.050", "0.2")]);
    }
}

#[test]
fn an_edit_changes_only_its_own_line() {
    changes(TYPED, |scene| scene.size = Some([640, 360]), &[("'3840x2160'", "\"640x360\"")]);
    changes(TYPED, set("click-wave.fade=2"), &[("3.0 }", "3.0, fade = 2 }")]);
    changes(TYPED, set("water.foam=0.25"), &[("# calm\n", "# calm\nparams.foam = 0.25\n")]);
    changes(TYPED, |scene| scene.files[Role::Image] = None, &[("image = \"./in.png\"\n", "")]);
    changes(
        "# Mine.\n\n[[pane]]\neffect = 'pond'\n",
        |scene| scene.size = Some([8, 8]),
        &[("[[", "size = \"8x8\"\n[[")],
    );
}

#[test]
fn keys_change_where_they_stand() {
    changes(TYPED, |scene| scene.panes[1].move_key("amplitude", 1, 2.5), &[("0.06@1", "0.06@2.5")]);
    changes(TYPED, |scene| scene.panes[2].remove_key("camera", 0), &[("0,20,9@0:", "")]);
    changes(TYPED, |scene| scene.panes[1].remove_keys("amplitude"), &[("amplitude = \"0@0:0.06@1\"\n", "")]);
    changes(TYPED, set("amplitude=0.01"), &[("amplitude = \"0@0:0.06@1\"\n", "amplitude = 0.01\n")]);
    changes(TYPED, set("decay=1@0:2@1"), &[("# Right", "[pane.keys]\ndecay = \"1@0:2@1\"\n\n# Right")]);
}

#[test]
fn new_touches_join_the_old_ones() {
    let new = "# down\n    [2, \"press\", 0, 0.1, 0.2],\n    [2, \"lift\", 0, 0.1, 0.2],\n";
    changes(TYPED, |scene| touch(scene, "0.1,0.2@2"), &[("# down\n", new), ("] # up", "], # up")]);
}

#[test]
fn the_other_panes_keep_their_comments_when_one_goes() {
    let middle = &TYPED[TYPED.find("# Middle").unwrap()..TYPED.find("# Right").unwrap()];
    changes(TYPED, |scene| scene.remove_pane(1), &[(middle, ""), ("focus = 3\n", "")]);
}

#[test]
fn a_preset_that_is_saved_over_changes_only_where_it_was_edited() {
    let text = "# Ours.\nversion = 1\neffect = 'pond' # the garden's\n\n[params]\n# Drizzle.\nRAIN = 2.0 # a second\n";
    changes(text, |_| {}, &[]);
    changes(text, set("rain=5"), &[("2.0", "5")]);
}

#[test]
fn a_copy_in_another_folder_keeps_the_comments_and_finds_the_inputs() {
    let folder = Folder::new();
    std::fs::write(folder.path("s.toml"), TYPED).unwrap();
    open(&folder, "s.toml").save(&folder.path("new/s.toml")).unwrap();
    assert_eq!(std::fs::read_to_string(folder.path("new/s.toml")).unwrap(), TYPED.replace("./in.png", "../in.png"));
}

fn edit_at_random(scene: &mut Scene, kind: u8, choice: usize) {
    let (count, index) = (scene.panes.len(), choice % scene.panes.len());
    let (pane, choice) = (&mut scene.panes[index], choice / count);
    let schema = pane.settings.schema();
    let [spec, other] = [&schema.specs[choice % schema.specs.len()], &schema.specs[0]];
    match kind {
        0 => *pane = Settings::new(Effect::SCHEMAS[choice % Effect::SCHEMAS.len()]).into(),
        1 => pane.settings = Settings::preset(schema, schema.presets[choice % schema.presets.len()].0).unwrap(),
        2 => [spec, other].iter().for_each(|spec| drop(pane.settings.set(spec.name, &spec.range.1.to_string()))),
        3 => drop(pane.set_keys(spec.name, &format!("{}@2", spec.range.0))),
        4 => pane.keys.clear(),
        5 => pane.frame(1.0, minamo_scenery::Orbit::new(10.0, 20.0, 5.0)),
        6 => pane.camera = Some(minamo_scenery::Orbit::new(1.0, 2.0, 3.0)),
        7 => (pane.light.sun_angle, pane.light.fog) = (12.0, 0.0),
        8 => pane.set_keys("sun_height", "5@0:50@1").unwrap(),
        9 => scene.panes.push(scene.panes[index].clone()),
        10 if count > 1 => {
            scene.remove_pane(index);
            scene.layout = Layout::Grid;
        }
        11 => scene.layout = Layout::Wipe { left: index, at: 0.25 },
        12 => scene.track = (choice % 2 == 0).then(Track::default),
        _ => touch(scene, &format!("0.5,0.5@{}", choice % 8 / 2)),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::with_cases(400) })]

    #[test]
    fn any_edits_to_any_way_of_writing_a_scene_are_saved_whole(
        text in proptest::sample::select(&[
            TYPED,
            "version = 1\n[pane]\neffect = 'pond'\n[pane.light]\nsun_angle = 40\nfog = '0@0:0.1@1'",
            "pane.effect = 'water'\npane.params.foam = '0@0:1@1'\ndrags = '0,0@0:1,1@0.1'",
            "pane = { effect = 'water', scenery = 'pool', keys.fog = '0@1' }\npointer = '1,press,0,0,0'",
            "pane = [{ effect = 'grab-ripple' }, { effect = 'pond', params = {} }]\ntouches = []",
        ]),
        edits in proptest::collection::vec((0..14u8, 0..10_000usize), 1..8),
    ) {
        let saved = resaved(text, |scene| edits.into_iter().for_each(|(kind, choice)| edit_at_random(scene, kind, choice)));
        prop_assert!(text != TYPED || ["# The title shot.", "# The logo.", "# on the beat", "# The end."].iter().all(|comment| saved.contains(comment)));
    }
}
