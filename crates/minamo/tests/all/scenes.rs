//! The ready-made panes: parameters, time, loops and snapshots.

use minamo::player::{Output, Player};
use minamo::scene::{Scene, Track, parse_drag, parse_touch};
use minamo_core::{Encoding, Kind, Value};
use minamo_stage::Effect;
use minamo_testkit::{Rig, Shot, check, secs};

const SIZE: [u32; 2] = [128, 80];

struct Show {
    rig: Rig,
    player: Player,
    scene: Scene,
    track: Track,
}

impl Show {
    fn new(target: &str, output: Output) -> Self {
        let (gpu, rig) = crate::gpu();
        let track = Track::from_gestures([
            parse_touch("0.45,0.55@0.1").unwrap(),
            parse_drag("0.1,0.3@0.2:0.12,0.32@0.6").unwrap(),
        ]);
        Self { player: Player::new(&gpu, output), scene: Scene::from_targets(&[target.into()]).unwrap(), track, rig }
    }

    fn at(&mut self, seconds: f64) -> Shot {
        self.player.load(&self.scene).unwrap();
        let view = self.player.render(&self.scene, &self.track, SIZE, secs(seconds)).unwrap();
        self.rig.shot(&view, Encoding::of(view.texture().format()))
    }

    fn afresh(&mut self, seconds: f64) -> Shot {
        self.player.rewind();
        self.at(seconds)
    }
}

/// Each parameter goes to both ends of its range. It must change the picture under one of `bases`, and make no NaN.
fn sweep(effect: Effect, bases: &[(&str, &[&str])], without_a_look: &[&str]) {
    let mut unseen: Vec<&str> = effect.schema().specs.iter().map(|spec| spec.name).collect();
    for (target, assignments) in bases {
        let mut show = Show::new(target, Output::Linear);
        assignments.iter().for_each(|assignment| show.scene.set(assignment).unwrap());
        let (base, usual) = (show.scene.clone(), show.at(1.0));
        for spec in effect.schema().specs.iter().filter(|spec| unseen.contains(&spec.name)).collect::<Vec<_>>() {
            let ends = match spec.kind {
                // The largest grids would take minutes here. The benchmark runs them.
                _ if spec.name == "resolution" => vec![Value::Number(spec.range.0), Value::Number(700.0)],
                Kind::Number | Kind::Whole => vec![Value::Number(spec.range.0), Value::Number(spec.range.1)],
                Kind::Flag => vec![Value::Flag(false), Value::Flag(true)],
                Kind::Color => [0.0, 1.0].map(|level| Value::Color(minamo_core::Color([level; 4]))).into(),
                Kind::Choice { names, .. } => {
                    (0..names.len()).filter(|index| names[*index] != "gpu").map(Value::Choice).collect()
                }
            };
            for end in ends {
                show.scene = base.clone();
                show.scene.panes[0].settings.set_value(spec.name, end).unwrap();
                let shot = show.afresh(1.0);
                assert!(shot.is_finite(), "{target} with {} = {end:?}", spec.name);
                unseen.retain(|name| *name != spec.name || shot.largest_gap(&usual) < 2.0);
            }
        }
    }
    assert_eq!(unseen, without_a_look);
}

#[test]
fn every_click_wave_parameter_shows() {
    sweep(
        Effect::ClickWave,
        &[
            ("click-wave:stone", &["resolution=96", "size=0.5"]),
            ("click-wave", &["rain=9", "resolution=200"]),
            ("click-wave:classic-strong", &[]),
            ("click-wave:shore", &["resolution=200"]),
        ],
        &["solver"],
    );
}

#[test]
fn every_grab_ripple_parameter_shows() {
    sweep(Effect::GrabRipple, &[("grab-ripple", &["power=60", "period=6"])], &[]);
}

#[test]
fn every_touch_ripple_parameter_shows() {
    sweep(Effect::TouchRipple, &[("touch-ripple", &["tint=#ffffffc0"])], &[]);
}

#[test]
fn every_water_parameter_shows() {
    // `disturbance` only matters with a texture, which the water tests give it.
    sweep(
        Effect::Water,
        &[("water", &["specular_gain=1"]), ("water:classic", &[]), ("water:ocean", &[])],
        &["solver", "disturbance"],
    );
}

#[test]
fn a_frame_is_the_same_at_any_frame_rate_and_after_scrubbing_back() {
    for target in ["click-wave:rain", "click-wave:classic", "touch-ripple", "grab-ripple"] {
        let mut show = Show::new(target, Output::Screen);
        let alone = show.at(0.25);
        for fps in [24, 60, 144] {
            show.at(0.7);
            let last = (0..=fps / 4).map(|frame| show.at(f64::from(frame) / f64::from(fps))).last().unwrap();
            assert!(last == alone, "{target} at {fps}");
        }
    }
}

#[test]
fn a_new_layout_keeps_the_waves() {
    let mut show = Show::new("click-wave", Output::Screen);
    let alone = show.at(0.8);
    show.scene.panes.push(show.scene.panes[0].clone());
    show.afresh(0.8);
    show.scene.layout = minamo::scene::Layout::Single(0);
    assert!(show.at(0.8) == alone);
}

#[test]
fn motion_is_as_smooth_after_thirty_days() {
    const MONTH: f64 = 30.0 * 86_400.0;
    for target in ["click-wave:rain", "touch-ripple", "grab-ripple", "water:ocean", "water:classic"] {
        let mut show = Show::new(target, Output::Linear);
        show.player.replay = secs(0.0);
        let mut steps = |start: f64| {
            show.track = Track::from_gestures([parse_touch(&format!("0.5,0.5@{start}")).unwrap()]);
            show.player.rewind();
            let shots = [0.0, 1.0, 2.0].map(|frame| show.at(start + 0.7 + frame / 60.0));
            [shots[0].mean_gap(&shots[1]), shots[1].mean_gap(&shots[2])]
        };
        let ([early, _], late) = (steps(5.0), steps(MONTH));
        assert!(
            late.iter().all(|step| (0.4..2.5).contains(&(step / early))),
            "{target}: {early} at first, then {late:?}"
        );
    }
}

#[test]
fn a_loop_ends_where_it_began() {
    for target in [
        "click-wave:rain",
        "touch-ripple",
        "grab-ripple:heat-haze",
        "grab-ripple:classic",
        "water:river",
        "water:classic",
        "water:storm",
        "pond:rain",
    ] {
        let mut show = Show::new(target, Output::Screen);
        (show.player.loop_period, show.track) =
            (Some(secs(1.5)), Track::from_gestures([parse_drag("0.5,0.5@1.1:0.6,0.5@1.2").unwrap()]).looped(secs(1.5)));
        let [first, middle, again] = [12.0, 12.7, 13.5].map(|time| show.at(time));
        check!(first.mean_gap(&again), < 0.05 * first.mean_gap(&middle), "{target}");
    }
}

#[test]
fn the_pond_answers_a_touch_rain_and_its_ducks() {
    let mut show = Show::new("pond", Output::Screen);
    show.scene.set("wakes=off").unwrap();
    let touched = show.at(1.0);
    show.track = Track::default();
    let calm = show.afresh(1.0);
    check!(touched.largest_gap(&calm), > 10.0);
    let still = show.scene.clone();
    for assignment in ["wakes=on", "rain=50"] {
        show.scene = still.clone();
        show.scene.set(assignment).unwrap();
        check!(show.afresh(1.0).largest_gap(&calm), > 10.0, "{assignment}");
    }
}

#[test]
fn no_scene_holds_negative_light() {
    for target in ["pond", "water", "water:river", "water:lake", "water:pool", "water:ocean", "grab-ripple"] {
        let darkest = Show::new(target, Output::Linear)
            .at(1.0)
            .pixels
            .iter()
            .map(|pixel| pixel.min_element())
            .fold(1.0, f32::min);
        check!(darkest, >= 0.0, "{target}");
    }
}

#[test]
fn snapshots() {
    for target in ["click-wave", "grab-ripple", "touch-ripple", "water", "pond"] {
        let mut show = Show::new(target, Output::Screen);
        let shot = show.at(0.9);
        let path = format!("{}/tests/snapshots/{target}.png", env!("CARGO_MANIFEST_DIR"));
        shot.check_snapshot(&path, &show.at(1.6));
    }
}
