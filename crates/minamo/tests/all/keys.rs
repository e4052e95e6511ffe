//! Keyframes.

use minamo::scene::Scene;

use crate::command::Folder;

fn gap(folder: &Folder, a: &str, b: &str) -> u8 {
    let [a, b] = [a, b].map(|line| {
        folder.run(&format!("render {line} --size 96x64 -o out.png"));
        folder.open("out.png")
    });
    a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

#[test]
fn halfway_between_two_keys_is_the_plain_value_between_them() {
    let folder = Folder::new();
    let keyed = "water --time 1 --set clarity=1@0:3@2 --set deep_color=#000000@0:#0088aa@2 --camera 0,20,8@0:60,30,12@2 --sun 0,10@0:90,30@2";
    let plain = "water --time 1 --set clarity=2 --set deep_color=#004455 --camera 30,25,10 --sun 45,20";
    assert!(gap(&folder, keyed, plain) <= 1 && gap(&folder, keyed, "water --time 1") > 50);
}

#[test]
fn a_keyed_speed_changes_the_pace_and_not_the_phase() {
    // Easing from 0 to 100 in 2 s and going on for 1 s goes as far as 100 does in 2 s.
    let (folder, ripple) = (Folder::new(), "grab-ripple --image in.png --no-touches");
    assert!(
        gap(
            &folder,
            &format!("{ripple} --set speed=0@0:100@2 --time 3"),
            &format!("{ripple} --set speed=100 --time 2")
        ) <= 1
    );
    assert!(
        gap(&folder, &format!("{ripple} --set speed=100 --time 3"), &format!("{ripple} --set speed=100 --time 2")) > 5
    );
}

#[test]
fn a_keyed_simulation_is_the_same_alone_and_in_a_clip() {
    let (folder, keys) =
        (Folder::new(), "click-wave --size 96x64 --set resolution=96 --set rain=0@0:40@1 --set fade=5@0:1@1");
    folder.run(&format!("render {keys} --duration 1 --fps 24 -o clip%d.png"));
    folder.run(&format!("render {keys} --duration 1 --fps 24 --frames 23-23 -o alone%d.png"));
    assert!(
        folder.open("clip23.png") == folder.open("alone23.png")
            && folder.open("clip23.png") != folder.open("clip0.png")
    );
}

#[test]
fn keys_are_saved_and_wrong_ones_are_named() {
    let folder = Folder::new();
    let mut scene = Scene::from_targets(&["water".into()]).unwrap();
    for (name, keys) in
        [("deep-color", "#102030@0:#405060@1.5"), ("camera", "0,20,9@0:70,12,14@1"), ("fog", "0@0:0.5@2")]
    {
        scene.panes[0].set_keys(name, keys).unwrap();
    }
    scene.save(&folder.path("s.toml")).unwrap();
    assert_eq!(Scene::from_targets(&[folder.path("s.toml").display().to_string()]).unwrap().panes, scene.panes);

    let wrong = [
        ("click-wave --set resolution=64@0:128@1", "cannot be keyed"),
        ("water --set foam=0@1:1@1", "later than"),
        ("water --set foam=0@0:9@1", "from 0 to 2"),
        ("water --set foam=0@0:1", "VALUE@SECONDS"),
        ("water --set wave_speed=0@0:1@1 --loop", "in a loop"),
    ];
    wrong.iter().for_each(|(line, words)| folder.refuses(&format!("render {line} -o out.gif"), 1, words));
}

#[test]
fn a_preset_file_holds_keys_in_a_table_or_in_place_of_values() {
    let folder = Folder::new();
    let files = [("a.toml", "[params]\namplitude = '0@0:0.06@1'"), ("b.toml", "[keys]\namplitude = '0@0:0.06@1'")];
    for (name, text) in files {
        std::fs::write(folder.path(name), format!("effect = 'touch-ripple'\n{text}")).unwrap();
        assert_eq!(gap(&folder, &format!("{name} --time 0.5"), "touch-ripple --set amplitude=0.03 --time 0.5"), 0);
        let pane = &Scene::from_targets(&[folder.path(name).display().to_string()]).unwrap().panes[0];
        assert!(minamo::scene::as_preset(pane).ends_with("[keys]\namplitude = \"0@0:0.06@1\"\n"));
    }
}
