//! Keys, loops and the built-in taps, as frames follow each other.

use minamo::player::{Output, Player};
use minamo::scene::{Scene, Track, parse_touch};
use minamo_core::{Color, Encoding, Random, Value};
use minamo_testkit::{Rig, Shot, check, secs};

use crate::command::Folder;

const SIZE: [u32; 2] = [64, 40];

struct Job {
    rig: Rig,
    player: Player,
    scene: Scene,
    track: Track,
}

impl Job {
    fn new(scene: &Scene) -> Self {
        let (gpu, rig) = crate::gpu();
        let mut player = Player::new(&gpu, Output::Linear);
        player.load(scene).unwrap();
        Self { rig, player, scene: scene.clone(), track: Track::from_gestures([parse_touch("0.45,0.55@0.1").unwrap()]) }
    }

    fn at(&mut self, seconds: f64) -> Shot {
        let view = self.player.render(&self.scene, &self.track, SIZE, secs(seconds)).unwrap();
        self.rig.shot(&view, Encoding::Linear)
    }

    /// The root mean square of how fast the surface rises, over frames a 20th of a second apart.
    fn heaving(&mut self, starts: impl Iterator<Item = f64>) -> f32 {
        let mut squares = vec![];
        for start in starts {
            let [before, after] = [start, start + 0.05].map(|time| {
                self.at(time);
                self.player.heights(SIZE).unwrap().values
            });
            squares.extend(before.iter().zip(after).map(|(a, b)| (a - b).powi(2)));
        }
        (squares.iter().sum::<f32>() / squares.len() as f32).sqrt()
    }
}

fn scene(target: &str, assignments: &[&str]) -> Scene {
    let mut scene = Scene::from_targets(&[target.into()]).unwrap();
    assignments.iter().for_each(|assignment| scene.set(assignment).unwrap());
    scene
}

/// Gives every parameter that takes keys two of them, part of the way from its own value to a random one.
fn key_everything(scene: &mut Scene, random: &mut Random) {
    let pane = &mut scene.panes[0];
    let keyable: Vec<_> = pane.settings.iter().filter(|(spec, _)| pane.check_keyable(spec).is_ok()).collect();
    for (spec, own) in keyable {
        for seconds in [random.range(0.0, 0.4), random.range(0.6, 2.0)] {
            let value = match own {
                Value::Number(own) => Value::Number(own + (random.range(spec.range.0, spec.range.1) - own) * 0.15),
                _ => Value::Color(Color([random.unit(), random.unit(), random.unit(), 1.0])),
            };
            pane.set_key(spec, seconds.into(), value);
        }
    }
}

#[test]
fn any_keyed_scene_is_the_same_alone_and_at_any_rate() {
    let small: &[&str] = &["resolution=64"];
    let targets = [
        ("water:storm", &[][..]),
        ("water:river", &[]),
        ("water:classic", &[]),
        ("click-wave", small),
        ("click-wave:rain", small),
        ("click-wave:classic", small),
        ("grab-ripple", &[]),
        ("touch-ripple", &[]),
        ("pond", small),
        ("flow:dam-break", small),
    ];
    for (seed, (target, assignments)) in (0..).zip(targets) {
        let mut random = Random::new(11, seed);
        let mut scene = scene(target, assignments);
        key_everything(&mut scene, &mut random);
        let (mut clip, last) = (Job::new(&scene), 1.0 + f64::from(random.unit()) * 0.3);
        let earlier = [0.0, 1.0 / 3.0, f64::from(random.range(0.4, 0.9))].map(|time| clip.at(time));
        let frame = clip.at(last);
        check!(frame.largest_gap(&Job::new(&scene).at(last)), == 0.0, "{target}");
        check!(frame.largest_gap(&earlier[1]), > 1.0, "{target}");
    }
}

#[test]
fn a_rising_storm_joins_after_its_first_foam_is_gone() {
    let scene = scene("water:storm", &["wind_speed=3@0:30@10"]);
    let mut clip = Job::new(&scene);
    [2.0, 5.5, 8.75].into_iter().for_each(|time| _ = clip.at(time));
    check!(clip.at(9.0).largest_gap(&Job::new(&scene).at(9.0)), == 0.0);
}

#[test]
fn no_key_races_the_waves_late_in_a_clip() {
    let cases =
        [("water", "wave_length=3.5@600:3.85@601", "size=60"), ("water:ocean", "depth=12@600:10@601", "size=300")];
    for (target, keys, size) in cases {
        let [keyed, plain] = [&[keys, size][..], &[keys.split('@').next().unwrap(), size]]
            .map(|assignments| Job::new(&scene(target, assignments)).heaving([600.5].into_iter()));
        check!((keyed / plain - 1.0).abs(), < 0.2, "{keys}");
    }
}

#[test]
fn a_keyed_flow_runs_at_its_present_speed_and_starts_with_no_jump() {
    let at = |assignment: &str, time| Job::new(&scene("water:river", &[assignment])).at(time);
    check!(at("flow_speed=0@0:2@1", 1.3).largest_gap(&at("flow_speed=2", 1.3)), == 0.0);
    let mut starting = Job::new(&scene("water:river", &["flow_speed=0@1.2:2@3", "glitter=0"]));
    let [a, b, c] = [1.18, 1.2, 1.22].map(|time| starting.at(time));
    check!(c.mean_gap(&b), < 1.3 * b.mean_gap(&a));
}

#[test]
fn a_loop_keeps_its_pace() {
    for (target, assignments) in
        [("water:storm", &["size=900"][..]), ("water:classic", &[]), ("water", &["wave_length=90", "size=900"])]
    {
        let mut job = Job::new(&scene(target, assignments));
        // After any cross-fade.
        let starts = || [1.7, 2.7, 3.7].into_iter();
        let free = job.heaving(starts());
        job.player.loop_period = Some(secs(4.0));
        check!((job.heaving(starts()) / free - 1.0).abs(), < 0.2, "{target}");
    }
}

#[test]
fn a_cross_faded_loop_has_no_seam_and_shows_the_free_motion_after_its_fade() {
    let scene = scene("water", &["wave_length=90", "wave_height=1"]);
    let (mut looped, mut free) = (Job::new(&scene), Job::new(&scene));
    looped.player.loop_period = Some(secs(2.0));
    let [middle, before, last, first] = [1.5, 1.9, 1.95, 2.0].map(|time| looped.at(time));
    check!(middle.largest_gap(&free.at(1.5)), == 0.0);
    check!(first.mean_gap(&last), < 1.3 * last.mean_gap(&before));
    // Blending rounds to a half float.
    check!(first.largest_gap(&free.at(2.0)), < 0.2);
    check!(first.mean_gap(&free.at(0.0)), > 5.0);
}

#[test]
fn the_built_in_taps_play_only_where_nothing_else_moves() {
    let folder = Folder::new();
    let is_tapped = |line: &str| {
        let [usual, untouched] = ["", "--no-touches"].map(|option| {
            folder.run(&format!("render {line} --image in.png --time 0.5 {option} -o out.png"));
            folder.open("out.png")
        });
        usual != untouched
    };
    let frame = |x: u32| image::Frame::new(image::RgbaImage::from_fn(16, 8, |u, _| [255 * u8::from(u == x); 4].into()));
    let title = std::fs::File::create(folder.path("title.gif")).unwrap();
    image::codecs::gif::GifEncoder::new(title).encode_frames([frame(1), frame(2)]).unwrap();
    for line in [
        "click-wave:rain",
        "click-wave:shore",
        "click-wave --set rain=0@0:9@1",
        "click-wave --obstacles title.gif",
        "grab-ripple:heat-haze",
    ] {
        assert!(!is_tapped(line), "{line}");
    }
    for line in ["click-wave", "touch-ripple", "grab-ripple:shockwave"] {
        assert!(is_tapped(line), "{line}");
    }
}

#[test]
fn the_ponds_ducks_keep_their_speed_in_a_loop_and_leave_no_wake_when_left_out() {
    let place = |seconds, period| minamo_scenery::pond::duck(0, minamo_core::Phases::new(secs(seconds), period)).0;
    let swum = |period| {
        (0..100)
            .map(|step| place(0.12 * f64::from(step), period).distance(place(0.12 * f64::from(step + 1), period)))
            .sum::<f32>()
    };
    check!((swum(Some(secs(4.0))) / swum(None) - 1.0).abs(), < 0.05);

    let empty = |assignments: &[&str]| {
        let mut scene = scene("pond", assignments);
        scene.panes[0].light.props = false;
        scene.track = Some(Default::default());
        Job::new(&scene).at(1.0)
    };
    check!(empty(&["resolution=64"]).largest_gap(&empty(&["resolution=64", "wakes=false"])), == 0.0);
}
