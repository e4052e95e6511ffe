//! What finishes a shot: moving stencils, water alone, and WebP.

use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, Rgba, RgbaImage};
use minamo_testkit::check;

use crate::command::{Folder, mean_gap};

/// A white block that crosses the left half of a black frame in a second.
fn with_a_moving_block() -> Folder {
    let folder = Folder::new();
    for frame in 0..10 {
        let is_inside = |x: u32, y: u32| (4 + 3 * frame..20 + 3 * frame).contains(&x) && (22..40).contains(&y);
        let block =
            RgbaImage::from_fn(97, 61, |x, y| if is_inside(x, y) { Rgba([255; 4]) } else { Rgba([0, 0, 0, 255]) });
        block.save(folder.path(&format!("block{frame}.png"))).unwrap();
    }
    folder.ffmpeg("-framerate 10 -i block%d.png -c:v png block.mov");
    folder
}

#[test]
fn obstacles_from_a_video_push_the_water_at_any_frame_rate() {
    let folder = with_a_moving_block();
    for preset in ["default", "stone", "classic"] {
        let scene = format!("render click-wave:{preset} --image in.png --no-touches --set resolution=128");
        folder.run(&format!("{scene} --obstacles block7.png --time 0.75 -o still.png"));
        folder.run(&format!("{scene} --obstacles block.mov --time 0.75 -o alone.png"));
        folder.run(&format!("{scene} --obstacles block.mov --fps 8 -o {preset}%d.png"));
        check!(mean_gap(&folder.open("alone.png"), &folder.open("still.png")), > 0.1);
        assert!(folder.open("alone.png") == folder.open(&format!("{preset}6.png")), "{preset}");
        assert!(!folder.path(&format!("{preset}8.png")).exists(), "the clip is as long as the video");
    }
}

#[test]
fn a_mask_from_a_video_moves() {
    let folder = with_a_moving_block();
    let changed_columns = |time: f32| {
        folder.run(&format!("render click-wave:shore --image in.png --set horizon=0.2 --no-touches --mask block.mov --time {time} -o out.png"));
        let (out, plain) = (folder.open("out.png"), folder.open("in.png"));
        let changed: Vec<u32> =
            (0..97).filter(|x| (0..3).any(|c| out[(*x, 30)][c].abs_diff(plain[(*x, 30)][c]) > 2)).collect();
        [changed[0], changed[changed.len() - 1]]
    };
    assert_eq!([0.0, 0.9].map(changed_columns), [[4, 19], [31, 46]]);
}

#[test]
fn water_alone_has_alpha_and_leaves_a_plate_as_it_is() {
    let folder = Folder::new();
    folder.run("render water --scenery none --size 97x61 -o alone.png");
    folder.run("render water --scenery none --image in.png -o over.png");
    let [alone, over, plate] = ["alone.png", "over.png", "in.png"].map(|name| folder.open(name));
    assert!((0..97).all(|x| alone[(x, 5)][3] == 0 && (128..255).contains(&alone[(x, 58)][3].min(254))));
    assert!((0..97).any(|x| alone[(x, 58)][3] < 250), "shallow water lets the plate through");
    assert!(
        (0..97).all(|x| over[(x, 5)] == plate[(x, 5)] && over[(x, 58)] != plate[(x, 58)] && over[(x, 58)][3] == 255)
    );

    RgbaImage::from_fn(97, 61, |x, _| Rgba([if x < 48 { 255 } else { 0 }, 0, 0, 255]))
        .save(folder.path("red.png"))
        .unwrap();
    folder.run("render water:lake --scenery none --image red.png --camera 0,0,10 -o mirrored.png");
    let mirrored = folder.open("mirrored.png");
    assert!(mirrored[(20, 38)][0] > 120 && mirrored[(80, 38)][0] < 60, "the water mirrors the plate");
}

#[test]
fn a_webp_plays_the_same_frames_with_their_alpha_and_timing() {
    let folder = Folder::new();
    let ramp = |x: u32, y: u32, alpha: u8| {
        Rgba([(x / 2) as u8, (y * 3) as u8, (128.0 + 100.0 * (x as f32 / 3.0).sin()) as u8, alpha])
    };
    for has_alpha in [false, true] {
        let picture = RgbaImage::from_fn(401, 81, |x, y| ramp(x, y, if has_alpha && x > 30 { 100 } else { 255 }));
        picture.save(folder.path("ramp.png")).unwrap();
        let clip = "render touch-ripple:tap --image ramp.png --touch 0.05,0.3@0.1 --duration 0.5 --fps 12";
        ["clip.webp", "frame%d.png"].iter().for_each(|out| drop(folder.run(&format!("{clip} -o {out}"))));
        let file = std::fs::read(folder.path("clip.webp")).unwrap();
        let frames = WebPDecoder::new(std::io::Cursor::new(&file)).unwrap().into_frames().collect_frames().unwrap();
        let delays: Vec<u32> = frames.iter().map(|frame| frame.delay().numer_denom_ms().0).collect();
        assert_eq!(delays, [83, 84, 83, 83, 84, 83]);
        for (index, frame) in frames.iter().enumerate() {
            check!(mean_gap(frame.buffer(), &folder.open(&format!("frame{index}.png"))), < 5.0);
        }
        assert!(frames[0].buffer() != frames[5].buffer() && (frames[5].buffer()[(100, 70)][3] == 100) == has_alpha);
    }
}

#[test]
fn a_webp_leaves_out_what_has_not_changed() {
    let folder = Folder::new();
    let [one, ten] = [0.1, 1.0].map(|seconds| {
        folder
            .run(&format!("render click-wave --no-touches --size 256x256 --duration {seconds} --fps 10 -o calm.webp"));
        std::fs::metadata(folder.path("calm.webp")).unwrap().len()
    });
    check!(ten, < one * 3 / 2);
}

#[test]
fn fog_comes_in_from_nothing_with_no_jump() {
    let folder = Folder::new();
    for target in ["water:ocean --camera 0,14,60", "water:lake"] {
        let [clear, barely] = ["0", "0.000001"].map(|density| {
            folder.run(&format!("render {target} --size 160x90 --fog {density} -o out.png"));
            folder.open("out.png")
        });
        check!(mean_gap(&clear, &barely), < 0.1);
    }
}
