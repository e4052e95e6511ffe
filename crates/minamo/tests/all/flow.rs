//! The command's target `flow`.

use glam::Vec3;
use image::{ImageBuffer, Luma, Rgb, Rgb32FImage};
use minamo::player::{Output, Player};
use minamo::scene::{Role, Scene, Track, parse_drag};
use minamo_core::Encoding;
use minamo_stage::{Action, Pointer};
use minamo_testkit::{check, secs};

use crate::command::{Folder, mean_gap};

/// From 0 to 1: a valley of 40 x 24 pixels that falls along x.
fn valley(x: u32, y: u32) -> f32 {
    0.5 * (1.0 - x as f32 / 40.0) + 0.5 * ((y as f32 - 11.5) / 12.0).powi(2)
}

fn with_a_valley() -> Folder {
    let folder = Folder::new();
    let deep = ImageBuffer::from_fn(40, 24, |x, y| Luma([(valley(x, y) * 65535.0).round() as u16]));
    deep.save(folder.path("valley.png")).unwrap();
    folder
}

pub fn floats(folder: &Folder, name: &str) -> Rgb32FImage {
    image::open(folder.path(name)).unwrap().into_rgb32f()
}

fn volume(folder: &Folder, name: &str) -> f32 {
    floats(folder, name).pixels().map(|pixel| pixel[0]).sum()
}

const VALLEY: &str = "render flow --terrain valley.png --set terrain_height=4 --size 48x32";

#[test]
fn heights_are_read_with_all_their_digits_from_each_kind_of_file() {
    let folder = with_a_valley();
    ImageBuffer::from_fn(40, 24, |x, y| Luma([(valley(x, y) * 255.0).round() as u8]))
        .save(folder.path("coarse.png"))
        .unwrap();
    Rgb32FImage::from_fn(40, 24, |x, y| Rgb([900.0 + 4.0 * valley(x, y), 0.0, 0.0]))
        .save(folder.path("high.exr"))
        .unwrap();
    let survey = |name: &str, no_data: &str, hole: f32| {
        let mut file = tiff::encoder::TiffEncoder::new(std::fs::File::create(folder.path(name)).unwrap()).unwrap();
        let mut image = file.new_image::<tiff::encoder::colortype::Gray32Float>(40, 24).unwrap();
        image.encoder().write_tag(tiff::tags::Tag::GdalNodata, no_data).unwrap();
        let height = |i: u32| if i == 500 || i == 501 { hole } else { 4.0 * valley(i % 40, i / 40) - 20.0 };
        image.write_data(&(0..960).map(height).collect::<Vec<_>>()).unwrap();
    };
    [("tagged.tif", "-500", -500.0), ("nan.tif", "nan", f32::NAN), ("bare.tif", "", -9999.0)]
        .iter()
        .for_each(|(name, tag, hole)| survey(name, tag, *hole));

    let cases = [("valley.png", 0.0, 1e-4), ("coarse.png", 0.0, 0.01), ("high.exr", 900.0, 1e-4)];
    for (name, lowest, bound) in
        cases.into_iter().chain(["tagged.tif", "nan.tif", "bare.tif"].map(|name| (name, -20.0, 0.03)))
    {
        folder.run(&format!("render flow --terrain {name} --set terrain_height=4 --size 16x16 --height-out out.exr"));
        let heights = floats(&folder, "out.exr");
        assert_eq!(heights.dimensions(), (40, 24));
        let worst = heights.enumerate_pixels().map(|(x, y, height)| (height[0] - lowest - 4.0 * valley(x, y)).abs());
        check!(worst.fold(0.0, f32::max), < bound, "{name}");
    }
}

#[test]
fn metres_can_be_scaled_and_a_setting_that_does_nothing_is_told_of() {
    let folder = Folder::new();
    Rgb32FImage::from_pixel(9000, 2, Rgb([0.5; 3])).save(folder.path("long.exr")).unwrap();
    let line = "render flow --terrain long.exr --size 16x16 --set height_scale=30 --set terrain_height=9 --terrain-out out.exr";
    folder.refuses(line, 1, "lower its resolution");
    folder.refuses(&format!("{line} --set resolution=90"), 0, "`terrain_height` does nothing here");
    assert_eq!(floats(&folder, "out.exr")[(89, 0)][0], 15.0);
}

#[test]
fn springs_drains_and_rain_add_what_they_say_where_they_say() {
    let folder = with_a_valley();
    let walled = format!("{VALLEY} --set edges=wall --state-out out.exr");
    for solver in ["cpu", "gpu"] {
        folder.run(&format!("{walled} --set solver={solver} --spring 0.25,0.5,2 --time 3"));
        check!((volume(&folder, "out.exr") - 6.0).abs(), < 1e-3);
        let state = floats(&folder, "out.exr");
        let Rgb([depth, along, across]) = state[(13, 11)];
        assert!(depth > 0.02 && along > 0.5 && across.abs() < 0.3 * along && state[(35, 11)][0] == 0.0);
    }
    folder.run(&format!("{walled} --set rain=3600 --set size=80 --set resolution=20 --time 10"));
    assert_eq!(floats(&folder, "out.exr").dimensions(), (20, 12));
    check!((volume(&folder, "out.exr") / 240.0 - 0.01).abs(), < 1e-5);
    folder.run(&format!("{walled} --spring 0.8,0.5,3 --spring 0.99,0.5,-1 --time 30"));
    check!((volume(&folder, "out.exr") - 64.0).abs(), < 4.0);
}

#[test]
fn a_state_goes_on_where_it_was_written() {
    let folder = with_a_valley();
    let river = format!("{VALLEY} --spring 0.2,0.5,2");
    folder.run(&format!("{river} --time 4 --duration 4 --fps 0.5 --state-out at%d.exr"));
    folder.run(&format!("{river} --state at0.exr --time 2 --state-out resumed.exr"));
    let [first, later, resumed] = ["at0.exr", "at1.exr", "resumed.exr"].map(|name| floats(&folder, name));
    let gap = |other: &Rgb32FImage| later.pixels().zip(other.pixels()).map(|(a, b)| (a[0] - b[0]).abs()).sum::<f32>();
    check!(gap(&resumed), < 0.2 * gap(&first));
}

#[test]
fn what_does_not_fit_is_refused_with_its_cause() {
    let folder = with_a_valley();
    Rgb32FImage::new(41, 24).save(folder.path("wide.exr")).unwrap();
    Rgb32FImage::from_pixel(40, 24, Rgb([f32::NAN; 3])).save(folder.path("nan.exr")).unwrap();
    let cases = [
        (format!("{VALLEY} --state wide.exr"), 1, "41 x 24 pixels and the land 40 x 24"),
        (format!("{VALLEY} --state nan.exr"), 1, "cell 0, 0 is NaN m deep"),
        (format!("{VALLEY} --state valley.png"), 1, "must be in floats"),
        (format!("{VALLEY} --spring 120,80,3"), 2, "from 0 to 1"),
        (format!("{VALLEY} --dig 15,40@1"), 2, "from 0 to 1"),
        (format!("{VALLEY} --time 4000"), 1, "at most an hour"),
        (format!("{VALLEY} --set size=40@0:80@1"), 1, "cannot be keyed"),
        ("render flow --terrain nan.exr".into(), 1, "no heights"),
        ("render water --spring 0.5,0.5,1".into(), 1, "only for the targets flow and coast"),
        ("render water --state-out out.exr".into(), 1, "needs flow"),
    ];
    cases.iter().for_each(|(line, status, words)| folder.refuses(&format!("{line} -o out.png"), *status, words));
}

#[test]
fn strokes_pour_dig_and_build_on_the_land_wherever_the_camera_is() {
    let folder = with_a_valley();
    let strokes = "--build 0.5,0.1@0:0.5,0.9@0.5 --dig 0.8,0.5@0.2 --touch 0.2,0.5@0.3 --set edges=wall --time 1";
    folder.run(&format!("{VALLEY} {strokes} --terrain-out a.exr --state-out water.exr"));
    folder.run(&format!("{VALLEY} {strokes} --camera 77,10,9 --terrain-out b.exr"));
    let heights = floats(&folder, "a.exr");
    let raised = |x: u32, y: u32| heights[(x, y)][0] - 4.0 * valley(x, y);
    assert!(raised(20, 6) > 1.0 && raised(32, 12) < -0.4 && raised(26, 3).abs() < 1e-3);
    check!((heights[(20, 12)][0] - heights[(20, 6)][0]).abs(), < 0.01, "a dam's top is level");
    assert!(heights == floats(&folder, "b.exr") && volume(&folder, "water.exr") > 1.0);
}

#[test]
fn a_loop_of_a_rising_lake_has_no_jump_and_starts_at_its_time() {
    let folder = with_a_valley();
    let lake = format!("{VALLEY} --set edges=wall --spring 0.8,0.5,9 --time 5");
    folder.run(&format!("{lake} --duration 2 --fps 10 --loop -o %d.png --state-out %d.exr"));
    let step = |frame: u32| {
        mean_gap(&folder.open(&format!("{frame}.png")), &folder.open(&format!("{}.png", (frame + 1) % 20)))
    };
    check!(step(19), < 1.5 * step(18).max(step(0)));
    check!(step(19), > 0.0);
    assert!(
        [("10.exr", 54.0), ("0.exr", 63.0)]
            .iter()
            .all(|(name, expected)| (volume(&folder, name) - expected).abs() < 0.01)
    );
}

#[test]
fn seeks_back_and_forth_give_the_same_water_and_the_same_picture() {
    let folder = with_a_valley();
    for solver in ["cpu", "gpu"] {
        let mut scene = Scene::from_targets(&["flow".into()]).unwrap();
        scene.files[Role::Terrain] = Some(folder.path("valley.png"));
        ["terrain_height=4", "rain=0@0:900@5", &format!("solver={solver}")]
            .iter()
            .for_each(|set| scene.set(set).unwrap());
        scene.panes[0].camera = Some(minamo_scenery::Orbit::new(10.0, 48.0, 54.0));
        let mut building = parse_drag("0.6,0.2@1.5:0.6,0.8@4.7").unwrap();
        building[0].action = Action::Build;
        // The fingers mostly rest, as no checkpoint is taken while an edit waits.
        let jerky = |events: Vec<Pointer>| events.into_iter().step_by(370).collect();
        let track = Track::from_gestures([parse_drag("0.2,0.5@0.2:0.3,0.5@5.1").unwrap(), building].map(jerky));
        let (gpu, rig) = crate::gpu();
        let [straight, winding] = [&[5.5][..], &[0.77, 2.01, 7.0, 3.3, 1.0, 9.0, 5.5]].map(|times| {
            let mut player = Player::new(&gpu, Output::Linear);
            player.load(&scene).unwrap();
            let frames = times
                .iter()
                .map(|time| rig.shot(&player.render(&scene, &track, [48, 32], secs(*time)).unwrap(), Encoding::Linear));
            (frames.collect::<Vec<_>>().pop().unwrap(), player.heights([1, 1]).unwrap().water)
        });
        assert!(straight.1 == winding.1 && straight.1.iter().sum::<Vec3>().x > 10.0, "{solver}");
        check!(straight.0.largest_gap(&winding.0), == 0.0, "{solver}");
    }
}

#[test]
fn a_scene_keeps_its_terrain_and_its_springs() {
    let folder = with_a_valley();
    let text = "terrain = 'valley.png'\n[[pane]]\neffect = 'flow'\nsprings = [[0.25, 0.5, 2], '0.5, 0.5, 1']\nparams.edges = 'wall'\n";
    std::fs::write(folder.path("typed.toml"), text).unwrap();
    let mut scene = Scene::from_targets(&[folder.path("typed.toml").display().to_string()]).unwrap();
    scene.sources.clear();
    scene.save(&folder.path("saved.toml")).unwrap();
    folder.run("render saved.toml --size 16x16 --time 2 --state-out out.exr");
    check!((volume(&folder, "out.exr") - 6.0).abs(), < 1e-3);
}

#[test]
fn the_dam_holds_until_it_breaks_and_the_ground_darkens_where_water_has_been() {
    let folder = with_a_valley();
    folder.run("render flow:dam-break --set resolution=100 --size 16x16 --duration 12 --fps 0.125 --state-out %d.exr");
    let [held, broken] = ["0.exr", "1.exr"].map(|name| floats(&folder, name)[(30, 47)][0]);
    assert!(held < 1.0 && broken > held + 0.5, "{held}, then {broken}");

    let [dry, wet] = [0, 100].map(|rain| {
        folder.run(&format!("{VALLEY} --set rain={rain} --time 20 --camera 0,90,12 --set look_v=0.2 -o out.png"));
        folder.open("out.png")[(24, 16)][1]
    });
    check!(wet + 10, < dry);
}
