//! The command's target `coast`, and its crates.

use image::{Rgb, Rgb32FImage};
use minamo_testkit::check;

use crate::command::Folder;
use crate::flow::floats;

/// In metres: a beach of 48 x 160 pixels, whose sea is at the top.
fn ground(row: u32) -> f32 {
    0.07 * (row as f32 - 130.0)
}

fn with_a_beach() -> Folder {
    let folder = Folder::new();
    Rgb32FImage::from_fn(48, 160, |_, y| Rgb([ground(y); 3])).save(folder.path("beach.exr")).unwrap();
    folder
}

const BEACH: &str = "render coast --terrain beach.exr --size 64x36";

#[test]
fn the_state_covers_the_terrain_cell_for_cell_however_little_is_simulated() {
    let folder = with_a_beach();
    for (options, level) in
        [("", 0.0), ("--set reach=20 --set cell=0.7", 0.0), ("--set sea_level=-1.5 --set solver=gpu", -1.5)]
    {
        folder.run(&format!("{BEACH} {options} --state-out out.exr"));
        let state = floats(&folder, "out.exr");
        assert_eq!(state.dimensions(), (48, 160));
        let mut highest = 0.0_f32;
        for (_, y, Rgb([depth, ..])) in state.enumerate_pixels() {
            let still = level - ground(y);
            assert!(still < 0.6 || (*depth > 0.0 && (depth - still).abs() < 1.5), "{options}: {depth} m in row {y}");
            assert!(still > -1.5 || *depth == 0.0, "{options}: row {y}");
            highest = highest.max(if still > 5.0 { (depth - still).abs() } else { 0.0 });
        }
        check!(highest, > 0.15, "{options}: the open sea has its waves");
    }
}

#[test]
fn jobs_join_with_a_tide_a_camera_that_moves_rain_and_a_crate() {
    let folder = with_a_beach();
    let keyed = "--set sea_level=0@0:0.4@3 --set look_v=0.5@0:0.8@3 --set reach=40 --set swell_height=1@0:2@3";
    for options in ["", keyed] {
        let clip = format!("{BEACH} {options} --set rain=20 --drop 0,20,2@2 --camera 20,30,60 --duration 3 --fps 3.5");
        folder.run(&format!("{clip} --out whole%d.png"));
        folder.run(&format!("{clip} --frames 8-9 --out part%d.png"));
        let read = |name: &str| std::fs::read(folder.path(name)).unwrap();
        assert!(read("whole9.png") == read("part9.png") && read("part8.png") != read("part9.png"), "{options}");
    }
}

#[test]
fn a_loop_of_surf_has_no_seam() {
    let folder = with_a_beach();
    // The step from the last frame to the first, beside the largest of the others.
    let seam = |options: &str| {
        folder.run(&format!("{BEACH} --duration 7 --fps 3 {options} --height-out %d.exr"));
        let frames: Vec<_> = (0..21).map(|frame| floats(&folder, &format!("{frame}.exr"))).collect();
        let step = |frame: usize| {
            let pairs = frames[frame].enumerate_pixels().zip(frames[(frame + 1) % 21].pixels());
            pairs.filter(|((_, y, _), _)| *y > 95).map(|((_, _, a), b)| (a[0] - b[0]).abs()).sum::<f32>()
        };
        step(20) / (0..20).map(step).fold(0.0, f32::max)
    };
    check!(seam("--loop"), < 1.1);
    check!(seam(""), > 1.5);
}

#[test]
fn a_crate_falls_splashes_and_floats_also_from_a_scene_file() {
    let folder = Folder::new();
    let pool = "render water:pool --size 96x54";
    let scene = "[[pane]]\neffect = 'water'\npreset = 'pool'\ndrops = ['0,0,0.6,4@2']";
    std::fs::write(folder.path("scene.toml"), scene).unwrap();
    let changed = [0.5, 2.3, 30.0].map(|time| {
        folder.run(&format!("{pool} --time {time} --out without.png"));
        folder.run(&format!("{pool} --time {time} --drop 0,0@2 --out with.png"));
        folder.run(&format!("render scene.toml --size 96x54 --time {time} --out scene.png"));
        let [without, with, saved] = ["without.png", "with.png", "scene.png"].map(|name| floats(&folder, name));
        assert!(with == saved);
        without.pixels().zip(with.pixels()).filter(|(a, b)| (a[0] - b[0]).abs() > 0.1).count()
    });
    assert!(changed[0] == 0 && changed[2] > 10 && changed[1] > 2 * changed[2], "{changed:?}");
    folder.refuses(&format!("{pool} --drop 0,0,50@1 --out x.png"), 2, "a size from 0.01 to 20");
    image::GrayImage::new(8, 8).save(folder.path("flat.png")).unwrap();
    folder.refuses("render coast --terrain flat.png --size 16x16 --out x.png", 0, "raise `sea_level`");
    folder.refuses("render click-wave --drop 0,0@1 --out x.png", 1, "--drop is only for");
    folder.refuses("render coast --set cell=0.5@0:1@1 --out x.png", 1, "starts the water afresh");
}
